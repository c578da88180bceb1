//! Horizontal bars, each with its value, and any note on it at the right.

use super::highlight::highlighted;
use super::page::{Page, widest};
use super::plot;
use crate::palette::Color;
use crate::scene::{Anchor, Plot, Rect};
use crate::text::Para;

pub fn draw(page: &mut Page) {
    let series = page.exhibit.series();
    let colors = plot::colors(page, &series, highlighted(page).contains(&true));
    let (name, legend) = plot::key(&series, &colors);
    let area = page.room(&name, &legend);
    let note =
        |row| vec![Para::new(plot::note(page, &series, row), 16.0, Color::Body).down_to(14.0)];
    let notes: Vec<_> = (0..page.items.len()).map(note).collect();
    let width = widest(notes.iter().flatten()).min(area.w * 0.36);
    let (left, right) = area.split_left(area.w - width, 0.0);
    page.scene.texts(right.rows(notes.len(), 0.0), Anchor::Middle, &notes);

    let mut chart = plot::blank(
        page,
        Plot::Bars { stacked: false },
        Rect { w: left.w - 8.0, ..left },
        &series[0].notation,
    );
    plot::label_beside(&mut chart);
    let (band, count) = (chart.band(0).h, series.len() as f32);
    chart.bar_share = (56.0 * count / band).min(if series.len() > 1 { 0.8 } else { 0.62 });
    let size = (band * 0.8 / count / 1.1).min(if series.len() > 1 { 16.0 } else { 20.0 });
    chart.series = plot::bars(page, &series, &colors, size.max(plot::SMALLEST_LABEL));
    // Labels on bars this thin would run into each other.
    let subject = plot::subject(page, &series);
    for (_, own) in
        chart.series.iter_mut().enumerate().filter(|(at, _)| size < 9.0 && *at != subject)
    {
        own.data.iter_mut().for_each(|datum| datum.label = None);
    }
    let free = (plot::widest_value(&series) * size.max(plot::SMALLEST_LABEL) + 16.0) / chart.plot.w;
    chart.range = plot::range_from_zero(series.iter().flat_map(|own| own.numbers()), free);
    page.scene.chart(chart);
}
