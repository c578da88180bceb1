//! Columns of parts, each with its total over it.

use domain::content;

use super::highlight::highlighted;
use super::page::Page;
use super::plot;
use crate::palette::Color;
use crate::scene::{Anchor, Datum, Plot, Rect, Series};
use crate::text::{Align, Para, Run, clean};

const LABEL_SIZE: f32 = 14.0;
const TOTAL_HEIGHT: f32 = 30.0;

pub fn draw(page: &mut Page) {
    let (series, marks) = (page.exhibit.series(), highlighted(page));
    let subject = plot::subject(page, &series);
    let mut greys = [Color::Control, Color::Pale, Color::Body].into_iter().cycle();
    let color =
        |at| if at == subject { Color::Accent } else { greys.next().unwrap_or(Color::Pale) };
    let colors: Vec<_> = (0..series.len()).map(color).collect();
    let (name, legend) = plot::key(&series, &colors);
    let area = page.room(&name, &legend);
    let totals: Vec<f64> =
        (0..marks.len()).map(|row| series.iter().filter_map(|own| own.values[row]).sum()).collect();

    let mut chart = plot::blank(page, Plot::Columns { stacked: true }, area, &series[0].notation);
    plot::label_below(&mut chart);
    chart.plot = chart.plot.split_top(TOTAL_HEIGHT, 0.0).1;
    chart.range = plot::range_from_zero(totals.iter().copied(), 0.0);
    chart.bar_share = (140.0 / chart.band(0).w).min(0.7);
    let width = chart.band(0).w * chart.bar_share;
    let part = |(own, color): (&content::Series, &Color)| {
        let ink = if *color == Color::Pale { Color::Ink } else { Color::Surface };
        let datum = |(value, words): (&Option<f64>, &String)| {
            let label = Run::new(words.clone(), LABEL_SIZE, true, ink);
            let height = chart.plot.bottom() - chart.along(value.unwrap_or_default());
            let fits = height >= LABEL_SIZE + 4.0 && label.width() + 4.0 <= width;
            Datum { value: *value, label: fits.then_some(label), ..Datum::default() }
        };
        let data = own.values.iter().zip(&own.words).map(datum).collect();
        Series { name: clean(&own.name), color: Some(*color), data }
    };
    chart.series = series.iter().zip(&colors).map(part).collect();
    page.scene.chart(chart.clone());

    let finest = series.iter().map(|own| &own.notation);
    let Some(notation) = finest.min_by(|a, b| a.precision().total_cmp(&b.precision())) else {
        return;
    };
    for (at, (total, is_marked)) in totals.into_iter().zip(marks).enumerate() {
        let ink = if is_marked { Color::Accent } else { Color::Ink };
        let label = Para::new(notation.write(total), 20.0, ink).down_to(12.0).bold().lines(1);
        let y = chart.along(total) - TOTAL_HEIGHT;
        let place = Rect { y, h: TOTAL_HEIGHT - 2.0, ..chart.band(at) };
        page.scene.annotate(place, Anchor::Bottom, &[label.align(Align::Center)]);
    }
}
