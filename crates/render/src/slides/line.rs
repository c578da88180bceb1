//! Lines over time, with a note where they turn.

use std::cmp::Ordering;

use domain::content;

use super::highlight::highlighted;
use super::page::Page;
use super::plot;
use crate::palette::Color;
use crate::scene::{Anchor, Chart, Datum, Plot, Rect, Series, Stroke};
use crate::text::{Align, Para, Run, clean};

const NOTE_HEIGHT: f32 = 28.0;
/// Past this many points, a label on each would hide the line.
const MOST_LABELLED: usize = 8;

pub fn draw(page: &mut Page) {
    let (series, count) = (page.exhibit.series(), page.items.len());
    let (subject, mut colors) = (plot::subject(page, &series), plot::colors(page, &series, false));
    // A pale line would be lost in the grid.
    for color in &mut colors {
        *color = match *color {
            Color::Pale => Color::Control,
            Color::Rule => Color::Pale,
            other => other,
        };
    }
    colors[subject] = Color::Accent;
    let (name, legend) = plot::key(&series, &colors);
    let area = page.room(&name, &legend);
    let notes = (0..count)
        .map(|row| (row, plot::note(page, &series, row)))
        .filter(|(_, note)| !note.is_empty());
    let notes: Vec<_> = notes.collect();
    let (top, rect) = area.split_top(
        if notes.is_empty() { 0.0 } else { NOTE_HEIGHT * notes.len().min(2) as f32 },
        0.0,
    );

    let mut chart = plot::blank(page, Plot::Line, rect, &series[0].notation);
    let numbers = || series.iter().flat_map(content::Series::numbers);
    let (step, range) =
        plot::round_range(numbers().fold(f64::MAX, f64::min), numbers().fold(f64::MIN, f64::max));
    (chart.step, chart.range) = (Some(step), range);
    let ems = plot::widest_value(&series).min(8.0);
    chart.plot = rect.inset(0.0, 8.0).split_left(ems * 14.0 + 20.0, 0.0).1;
    chart.plot.w -= ems * 8.0;
    plot::label_below(&mut chart);

    let (marks, is_roomy) = (highlighted(page), ems * 15.0 + 8.0 < chart.band(0).w);
    let line = |(position, own): (usize, &content::Series)| {
        let is_limit =
            position != subject && own.values.iter().all(|value| *value == own.values[0]);
        // A limit is named where the subject is farthest from it.
        let distance = |at: &usize| Some((series[subject].values[*at]? - own.values[*at]?).abs());
        let named = match is_limit {
            true => (0..count)
                .filter(|at| !marks[*at] && notes.iter().all(|(row, _)| row != at))
                .max_by(|a, b| distance(a).partial_cmp(&distance(b)).unwrap_or(Ordering::Equal)),
            false => own.values.iter().rposition(Option::is_some),
        };
        let datum = |at: usize| {
            let value = own.values[at]?;
            let is_marked =
                position == subject && (marks[at] || notes.iter().any(|(row, _)| *row == at));
            let neighbours =
                [at.checked_sub(1), Some(at + 1)].map(|other| *own.values.get(other?)?);
            let is_alone = neighbours == [None, None];
            let is_shown = is_marked
                || is_alone
                || Some(at) == named
                || is_roomy && series.len() == 1 && count <= MOST_LABELLED;
            // A label stands away from the nearest other line, or else from its own.
            let others = series
                .iter()
                .filter(|other| other.column != own.column)
                .filter_map(|other| other.values[at]);
            let nearest = others.min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()));
            let mut around = Vec::from_iter(nearest);
            if around.is_empty() {
                around.extend(neighbours.into_iter().flatten());
            }
            let is_under = around.iter().sum::<f64>() > value * around.len() as f64
                && chart.plot.bottom() - chart.along(value) > 24.0;
            let ink = match () {
                () if is_marked || position == subject && series.len() > 1 => Color::Accent,
                () => Color::Body,
            };
            let label = Run::new(
                own.words[at].clone(),
                if is_marked { 20.0 } else { 15.0 },
                position == subject,
                ink,
            );
            Some(Datum {
                value: Some(value),
                color: (is_shown && !is_limit).then_some(colors[position]),
                label: is_shown.then_some(label),
                is_under,
            })
        };
        let data = (0..count).map(|at| datum(at).unwrap_or_default()).collect();
        Series { name: clean(&own.name), color: Some(colors[position]), data }
    };
    chart.series = series.iter().enumerate().map(line).collect();
    annotate(page, &chart, subject, top, &notes);
    page.scene.chart(chart);
}

/// Each note stands over its point, in a row of its own.
fn annotate(page: &mut Page, chart: &Chart, subject: usize, area: Rect, notes: &[(usize, String)]) {
    let (shown, left_out) = notes.split_at(notes.len().min(2));
    page.scene.cut.extend(left_out.iter().map(|(_, note)| note.clone()));
    for ((row, note), band) in shown.iter().zip(area.rows(shown.len(), 0.0)) {
        let para = Para::new(note.as_str(), 16.0, Color::Ink).down_to(14.0).bold();
        let (x, width) = (chart.band(*row).center().0, (para.width() + 8.0).min(band.w));
        let left = (x - width / 2.0).min(band.right() - width).max(band.x);
        page.scene.text(
            Rect { x: left, w: width, ..band },
            Anchor::Middle,
            &[para.align(Align::Center)],
        );
        let datum = &chart.series[subject].data[*row];
        let end = datum.value.map_or(chart.plot.bottom(), |value| {
            chart.along(value) - if datum.is_under { 8.0 } else { 32.0 }
        });
        // It starts under its own note, unless the next one is in the way.
        let is_clear = |(other, note): &(usize, String)| {
            let width = Para::new(note.as_str(), 16.0, Color::Ink).bold().width();
            other <= row || (chart.band(*other).center().0 - x).abs() > width
        };
        let start = if shown.iter().all(is_clear) { band.bottom() } else { area.bottom() };
        if end > start {
            page.scene.line((x, start), (x, end), Stroke::dashed(Color::Control, 1.0));
        }
    }
}
