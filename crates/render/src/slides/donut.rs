//! Parts of a whole as a ring, beside a table of their sizes and shares.

use domain::content::Notation;

use super::highlight::highlighted;
use super::page::Page;
use super::plot;
use super::table::{self, Rows};
use super::values::large;
use crate::columns::Column;
use crate::palette::Color;
use crate::scene::{Anchor, Chart, Datum, Plot, Rect, Series};
use crate::text::{Align, Piece, Rich, Run, clean};
use crate::wording::Label;

/// A smaller part has no room for its label.
const LEAST_LABELLED: f64 = 0.06;

pub fn draw(page: &mut Page) {
    let series = page.exhibit.series().remove(0);
    let (area, marks) = (page.room("", &[]), highlighted(page));
    let count = page.exhibit.total().unwrap_or(marks.len());
    let parts: Vec<f64> = series.numbers().take(count).collect();
    let total: f64 = parts.iter().sum();
    let mut greys = [Color::Control, Color::Pale, Color::Body, Color::Rule].into_iter().cycle();
    let color = |is_marked: &bool| {
        if *is_marked { Color::Accent } else { greys.next().unwrap_or(Color::Pale) }
    };
    let colors: Vec<Color> = marks[..count].iter().map(color).collect();
    let (left, right) = area.split_left(area.h.min(area.w * 0.38), 32.0);

    let mut chart = plot::blank(
        page,
        Plot::Donut,
        Rect::around(left.center(), left.w, left.w),
        &series.notation,
    );
    chart.plot = chart.rect.inset(4.0, 4.0);
    chart.categories.truncate(count);
    // Rounded as Office rounds, and to a decimal if whole numbers would not come to 100.
    let whole = |part: f64| (100.0 * part / total).round();
    let share = |part: f64| match parts.iter().copied().map(whole).sum::<f64>() == 100.0 {
        true => Notation::percent(0).write(whole(part)),
        false => Notation::percent(1).write(100.0 * part / total),
    };
    let datum = |(part, color): (&f64, &Color)| {
        let ink =
            if matches!(color, Color::Pale | Color::Rule) { Color::Ink } else { Color::Surface };
        let label =
            (part / total >= LEAST_LABELLED).then(|| Run::new(share(*part), 16.0, true, ink));
        Datum { value: Some(*part), color: Some(*color), label, is_under: false }
    };
    let data = parts.iter().zip(&colors).map(datum).collect();
    chart.series = vec![Series { name: clean(&series.name), color: Some(Color::Pale), data }];
    let hole = Rect::around(
        chart.plot.center(),
        chart.plot.w * Chart::HOLE * 0.86,
        chart.plot.w * Chart::HOLE * 0.7,
    );
    page.scene.chart(chart);
    let mut columns = vec![page.column(0), page.column(series.column)];
    if !series.is_percent() {
        let sum = series.words.get(count).cloned().unwrap_or_else(|| series.notation.write(total));
        let middle = [
            large(&sum, true, 30.0, Color::Ink).down_to(14.0),
            page.label(Label::Total, 14.0, Color::Muted),
        ];
        page.scene.annotate(hole, Anchor::Middle, &middle.map(|para| para.align(Align::Center)));
        let shares = parts.iter().chain([&total]).take(marks.len()).map(|part| share(*part));
        columns.push((page.view.say(Label::Share), shares.collect()));
    }
    columns.extend(page.columns_but(&[0, series.column]));
    let mut columns: Vec<Column> = columns.into_iter().map(Column::of_words).collect();
    for (name, color) in columns[0].cells.iter_mut().zip(colors) {
        *name = Rich::from(Piece::new("■ ").color(color)).then(name.clone());
    }
    let height = right.h.min(table::HEADER_HEIGHT + 64.0 * marks.len() as f32);
    let rows = Rows::within(right.w, &columns, &marks, 18.0);
    table::place(page, Rect::around(right.center(), right.w, height), rows);
}
