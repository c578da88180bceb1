//! What the layouts with a chart share: its colours, labels and range.

use domain::content::{self, Notation};

use super::highlight::highlighted;
use super::page::{Page, widest};
use crate::palette::Color;
use crate::scene::{CELL_PADDING, Chart, Datum, Plot, Rect, Series};
use crate::text::{Align, Block, Para, Run, clean, fit_alike, font};
use crate::wording::Label;

pub const SMALLEST_LABEL: f32 = 11.0;

/// A chart of the page's rows that fills `rect`, with nothing in it yet.
pub fn blank(page: &Page, kind: Plot, rect: Rect, notation: &Notation) -> Chart {
    let (view, exhibit) = (page.view, &page.exhibit);
    let name = Some(view.plain(&page.slide.lead.label)).filter(|name| !name.is_empty());
    let rows = std::iter::once(&exhibit.columns)
        .chain(&exhibit.rows)
        .map(|row| row.join(" ").trim().to_owned());
    let rows = name.into_iter().chain(rows).filter(|row| !row.is_empty()).collect::<Vec<_>>();
    Chart {
        rect,
        plot: rect,
        kind,
        axis: clean(&exhibit.columns[0]),
        categories: exhibit.names().into_iter().map(clean).collect(),
        labels: Vec::new(),
        text_size: 14.0,
        series: Vec::new(),
        notation: notation.clone(),
        range: (0.0, 1.0),
        step: None,
        bar_share: 0.62,
        alt: clean(&rows.join(&view.say(Label::Semicolon))),
    }
}

/// Sets the categories under the plot, which gives up the room for them.
pub fn label_below(chart: &mut Chart) {
    let label = |name: &String| {
        [Para::new(name.as_str(), 15.0, Color::Body).down_to(12.0).align(Align::Center).lines(1)]
    };
    let (mut labels, band): (Vec<_>, _) =
        (chart.categories.iter().map(label).collect(), chart.band(0).w);
    // The periods of a line can be told from every second or third.
    // LibreOffice skips none, so they first shrink.
    let needed = (widest(labels.iter().flatten()) * 0.8 + 8.0).min(120.0);
    let every = if chart.kind == Plot::Line { (needed / band).ceil().max(1.0) as usize } else { 1 };
    for (_, skipped) in labels.iter_mut().enumerate().filter(|(at, _)| at % every > 0) {
        *skipped = label(&String::new());
    }
    chart.labels = fit_alike(
        &labels,
        band * every as f32 - if chart.kind == Plot::Line { 8.0 } else { 4.0 },
        52.0,
    );
    chart.plot.h -= chart.labels.iter().map(Block::height).fold(0.0, f32::max) + 10.0;
}

/// Likewise to its left.
pub fn label_beside(chart: &mut Chart) {
    let label = |name: &String| {
        [Para::new(name.as_str(), 16.0, Color::Body).down_to(14.0).align(Align::Right).lines(1)]
    };
    let labels: Vec<_> = chart.categories.iter().map(label).collect();
    let width = widest(labels.iter().flatten()).clamp(24.0, chart.rect.w * 0.34);
    chart.labels = fit_alike(&labels, width, chart.band(0).h);
    chart.plot = chart.plot.split_left(width + 2.0 * CELL_PADDING, 0.0).1;
}

/// From the least to the most, with zero, and with this share of the plot free beyond the longest bars.
pub fn range_from_zero(values: impl Iterator<Item = f64>, free: f32) -> (f64, f64) {
    let (least, most) =
        values.fold((0.0, 0.0), |(least, most), value| (value.min(least), value.max(most)));
    let (free, sides) =
        (f64::from(free.min(0.35)), if least < 0.0 && most > 0.0 { 2.0 } else { 1.0 });
    let margin = (most - least) * free / (1.0 - sides * free);
    match (least < 0.0, most > 0.0) {
        (false, false) => (0.0, 1.0),
        (falls, rises) => {
            (if falls { least - margin } else { 0.0 }, if rises { most + margin } else { 0.0 })
        }
    }
}

/// The series that the slide is about: the one whose heading is bold, or else the first that is no target.
pub fn subject(page: &Page, series: &[content::Series]) -> usize {
    let is_bold = |own: &content::Series| {
        page.slide.columns.get(own.column).is_some_and(|name| name.is_bold())
    };
    series
        .iter()
        .position(is_bold)
        .or_else(|| series.iter().position(|own| !own.is_target()))
        .unwrap_or(0)
}

/// A colour for each series. Only one has the accent, and only if no row has.
pub fn colors(page: &Page, series: &[content::Series], has_a_row: bool) -> Vec<Color> {
    let (subject, mut others) = (subject(page, series), [Color::Pale, Color::Body].into_iter());
    let main = if has_a_row || series.len() == 1 { Color::Control } else { Color::Accent };
    let color = |(at, own): (usize, &content::Series)| match () {
        () if at == subject => main,
        // Beside grey actuals, a target must look like none of them.
        () if series.len() == 2 && own.is_target() => Color::Rule,
        () => others.next().unwrap_or(Color::Rule),
    };
    series.iter().enumerate().map(color).collect()
}

/// The name of a chart that the slide leaves unnamed, and its legend.
pub fn key(series: &[content::Series], colors: &[Color]) -> (String, Vec<(String, Color)>) {
    match series {
        [only] => (only.name.clone(), Vec::new()),
        _ => (
            String::new(),
            series.iter().map(|own| own.name.clone()).zip(colors.iter().copied()).collect(),
        ),
    }
}

/// The width of its widest value, in ems.
pub fn widest_value(series: &[content::Series]) -> f32 {
    series.iter().flat_map(|own| &own.words).map(|words| font::ems(words, true)).fold(0.0, f32::max)
}

/// Bars side by side, each with its value at this size. Where that would be too small to read, only
/// the highlighted have one.
pub fn bars(page: &Page, series: &[content::Series], colors: &[Color], size: f32) -> Vec<Series> {
    let (subject, marks) = (subject(page, series), highlighted(page));
    let convert = |(position, own): (usize, &content::Series)| {
        let datum = |at: usize| {
            let is_marked = marks[at] && position == subject;
            let ink = match () {
                () if is_marked => Color::Accent,
                () if position == subject => Color::Ink,
                () => Color::Muted,
            };
            let label = Run::new(
                own.words[at].clone(),
                size.floor().max(SMALLEST_LABEL),
                position == subject,
                ink,
            );
            Datum {
                value: own.values[at],
                color: is_marked.then_some(Color::Accent),
                label: (own.values[at].is_some() && (size >= SMALLEST_LABEL || is_marked))
                    .then_some(label),
                is_under: false,
            }
        };
        Series {
            name: clean(&own.name),
            color: Some(colors[position]),
            data: (0..marks.len()).map(datum).collect(),
        }
    };
    series.iter().enumerate().map(convert).collect()
}

/// A series with no labels, in which the highlighted rows have the accent.
pub fn plain(
    page: &Page,
    name: &str,
    color: Option<Color>,
    values: impl IntoIterator<Item = f64>,
) -> Series {
    let datum = |(value, is_marked): (f64, bool)| Datum {
        value: Some(value),
        color: (is_marked && color.is_some()).then_some(Color::Accent),
        ..Datum::default()
    };
    Series {
        name: clean(name),
        color,
        data: values.into_iter().zip(highlighted(page)).map(datum).collect(),
    }
}

/// A round step that divides the span into about four, and the range that it then covers.
pub fn round_range(least: f64, most: f64) -> (f64, (f64, f64)) {
    let span = if most > least { most - least } else { most.abs().max(1.0) };
    let unit = 10_f64.powf((span / 4.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|times| times * unit)
        .into_iter()
        .find(|step| span / step <= 4.5)
        .unwrap_or(10.0 * unit);
    // Labels stand over and under the points.
    let (low, high) = (
        ((least - span * 0.12) / step).floor() * step,
        ((most + span * 0.12) / step).ceil() * step,
    );
    // Values that come close to 100 and stop are shares, and a line at 120 would be absurd.
    let high = if (90.0..=100.0).contains(&most) { high.min(100.0 + step * 0.49) } else { high };
    (step, (if least >= 0.0 { low.max(0.0) } else { low }, high))
}

/// What the columns of words say of a row.
pub fn note(page: &Page, series: &[content::Series], row: usize) -> String {
    let cells = page.exhibit.rows[row].iter().enumerate().skip(1);
    let words = cells
        .filter(|(at, cell)| !content::is_gap(cell) && series.iter().all(|own| own.column != *at));
    words.map(|(_, cell)| cell.as_str()).collect::<Vec<_>>().join(" · ")
}
