//! Columns from left to right. Under an actual and its target stands the gap between them.

use domain::content::Series;

use super::highlight::highlighted;
use super::page::Page;
use super::plot;
use crate::palette::Color;
use crate::scene::{Anchor, Chart, Plot, Rect};
use crate::text::{Align, Para};
use crate::wording::Label;

pub fn draw(page: &mut Page) {
    let series = page.exhibit.series();
    let colors = plot::colors(page, &series, highlighted(page).contains(&true));
    let (name, legend) = plot::key(&series, &colors);
    let area = page.room(&name, &legend);
    let count = page.items.len();
    let notes: Vec<_> = (0..count).map(|row| plot::note(page, &series, row)).collect();
    let pair =
        page.exhibit.against_target().filter(|(_, target)| series.len() == 2 && target.is_target());
    let (rect, under) =
        area.split_bottom(if notes.iter().all(String::is_empty) { 0.0 } else { 42.0 }, 0.0);
    let (rect, gaps) = rect.split_bottom(if pair.is_some() { 30.0 } else { 0.0 }, 0.0);
    let rect = rect.split_left(if pair.is_some() { 40.0 } else { 0.0 }, 0.0).1;

    let mut chart = plot::blank(page, Plot::Columns { stacked: false }, rect, &series[0].notation);
    plot::label_below(&mut chart);
    let (band, bars) = (chart.band(0).w, series.len() as f32);
    chart.bar_share = (96.0 * bars / band).min(if series.len() > 1 { 0.78 } else { 0.62 });
    let slot = if series.len() > 1 { band * chart.bar_share / bars } else { band - 4.0 };
    let size = ((slot - 2.0) / plot::widest_value(&series)).min(if series.len() > 1 {
        16.0
    } else {
        20.0
    });
    chart.series = plot::bars(page, &series, &colors, size);
    chart.range =
        plot::range_from_zero(series.iter().flat_map(Series::numbers), 32.0 / chart.plot.h);
    if size < plot::SMALLEST_LABEL {
        // Bars with no values need a scale.
        let (step, range) = plot::round_range(chart.range.0, chart.range.1);
        (chart.step, chart.range) = (Some(step), range);
        chart.plot = chart
            .rect
            .inset(0.0, 8.0)
            .split_left(plot::widest_value(&series).min(8.0) * 14.0 + 12.0, 0.0)
            .1;
        plot::label_below(&mut chart);
    }
    if let Some((actual, target)) = &pair {
        page.scene.rule(gaps, gaps.y, Color::Rule, 1.0);
        page.scene.text(
            Rect { w: 40.0, ..gaps },
            Anchor::Middle,
            &[page.label(Label::Gap, 14.0, Color::Muted)],
        );
        let gap =
            |at: usize| Some(actual.notation.write_signed(actual.values[at]? - target.values[at]?));
        row(page, &chart, gaps, (0..count).map(|at| gap(at).unwrap_or_default()).collect());
    }
    row(page, &chart, under, notes);
    page.scene.chart(chart);
}

/// Words under each column.
fn row(page: &mut Page, chart: &Chart, area: Rect, words: Vec<String>) {
    let stack = |(words, is_marked): (String, bool)| {
        let para = Para::new(words, 15.0, if is_marked { Color::Accent } else { Color::Body });
        let para = para.down_to(12.0).align(Align::Center);
        vec![if is_marked { para.bold() } else { para }]
    };
    let stacks: Vec<_> = words.into_iter().zip(highlighted(page)).map(stack).collect();
    let places = (0..stacks.len()).map(|at| Rect { y: area.y, h: area.h, ..chart.band(at) });
    page.scene.texts(places, Anchor::Middle, &stacks);
}
