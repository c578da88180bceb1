//! Two totals, and the changes that lead from one to the other.

use domain::content::Notation;

use super::highlight::highlighted;
use super::page::Page;
use super::plot;
use crate::palette::Color;
use crate::scene::{Anchor, Chart, Plot, Rect, Stroke};
use crate::text::{Align, Para};

pub fn draw(page: &mut Page) {
    let all = page.exhibit.series();
    let (series, marks) = (&all[0], highlighted(page));
    let (area, last) = (page.room(&series.name, &[]), marks.len() - 1);
    let values: Vec<f64> = series.numbers().collect();
    let mut level = 0.0;
    let span = |(at, value): (usize, &f64)| {
        let from = if at == last { 0.0 } else { level };
        level = from + value;
        (from, level)
    };
    let spans: Vec<(f64, f64)> = values.iter().enumerate().map(span).collect();
    let notes: Vec<_> = (0..=last).map(|row| plot::note(page, &all[..1], row)).collect();
    let (rect, under) =
        area.split_bottom(if notes.iter().all(String::is_empty) { 0.0 } else { 42.0 }, 0.0);

    let mut chart = plot::blank(page, Plot::Columns { stacked: true }, rect, &series.notation);
    plot::label_below(&mut chart);
    chart.plot = chart.plot.split_top(30.0, 0.0).1;
    chart.range = plot::range_from_zero(spans.iter().map(|span| span.1), 0.0);
    chart.range.0 = floor(&spans).unwrap_or(chart.range.0);
    // A bar that crosses zero is one part above it and one below.
    let ends = || spans.iter().map(|(from, to)| (from.min(*to), from.max(*to)));
    let (lift, above) = (
        ends().map(|(low, high)| low.max(0.0) + high.min(0.0)),
        ends().map(|(low, high)| high.max(0.0) - low.max(0.0)),
    );
    chart.series = vec![
        plot::plain(page, " ", None, lift),
        plot::plain(page, &series.name, Some(Color::Pale), above),
    ];
    if chart.range.0 < 0.0 {
        let below = ends().map(|(low, high)| low.min(0.0) - high.min(0.0));
        chart.series.push(plot::plain(page, &series.name, Some(Color::Pale), below));
    }
    for own in &mut chart.series[1..] {
        for total in [0, last] {
            own.data[total].color.get_or_insert(Color::Control);
        }
    }
    page.scene.chart(chart.clone());

    // Between two shares, a step is in points.
    let suffix = series.notation.suffix.trim_end_matches('%').to_owned();
    let steps = Notation { suffix, ..series.notation.clone() };
    for (at, (from, to)) in spans.iter().enumerate() {
        let (band, is_total) = (chart.band(at), at == 0 || at == last);
        let words = if is_total {
            series.words[at].replace('-', "−")
        } else {
            steps.write_signed(values[at])
        };
        if is_total && chart.range.0 > 0.0 {
            mark_cut(page, &chart, at);
        }
        let label = Para::new(words, 20.0, if marks[at] { Color::Accent } else { Color::Ink });
        let place = Rect { y: chart.along(from.max(*to)) - 30.0, h: 28.0, ..band };
        page.scene.annotate(
            place,
            Anchor::Bottom,
            &[label.down_to(12.0).bold().align(Align::Center).lines(1)],
        );
        if at < last {
            let (y, reach) = (chart.along(*to), band.w * (1.0 - chart.bar_share) / 2.0);
            page.scene.line(
                (band.right() - reach, y),
                (band.right() + reach, y),
                Stroke::solid(Color::Control, 0.75),
            );
        }
    }
    let note = |words: String| {
        vec![Para::new(words, 14.0, Color::Muted).down_to(12.0).align(Align::Center)]
    };
    page.scene.texts(
        under.columns(last + 1, 4.0),
        Anchor::Top,
        &notes.into_iter().map(note).collect::<Vec<_>>(),
    );
}

/// Where the totals are cut off, if their steps would otherwise be slivers.
fn floor(spans: &[(f64, f64)]) -> Option<f64> {
    let levels = || spans.iter().map(|span| span.1);
    let (least, most) = (levels().fold(f64::MAX, f64::min), levels().fold(f64::MIN, f64::max));
    (most > least && most - least < most * 0.25).then_some(least - (most - least))
}

/// Two slanted gaps across the foot of a total, the usual sign of a cut axis.
fn mark_cut(page: &mut Page, chart: &Chart, at: usize) {
    let band = chart.band(at);
    let bar = band.inset(band.w * (1.0 - chart.bar_share) / 2.0 - 1.0, 0.0);
    for y in [18.0, 27.0].map(|height| chart.plot.bottom() - height) {
        page.scene.line((bar.x, y), (bar.right(), y - 10.0), Stroke::solid(Color::Surface, 3.5));
    }
}
