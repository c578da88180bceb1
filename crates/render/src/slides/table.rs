//! A native table whose columns take the width that their text needs.

use super::page::{Page, widest};
use crate::palette::Color;
use crate::scene::{CELL_PADDING, Rect, Row, Shape, Stroke, Table};
use crate::text::{Para, fit, fit_alike};
use crate::wording::Label;

pub const HEADER_HEIGHT: f32 = 36.0;

pub struct Column {
    pub heading: Label<'static>,
    pub cells: Vec<Para>,
    /// The most that its text may take. Columns with no limit share what is left.
    pub limit: Option<f32>,
}

/// `disputed` has an entry for each row.
pub fn draw(page: &mut Page, area: Rect, columns: &[Column], disputed: &[bool]) {
    let headings: Vec<Para> = columns
        .iter()
        .map(|column| page.label(column.heading, 14.0, Color::Muted).bold())
        .collect();
    let widths = widths(area.w, columns, &headings);
    let height = (area.h - HEADER_HEIGHT) / disputed.len() as f32;
    let row = |height, fill, color| Row {
        height,
        fill,
        rule: Stroke::solid(color, 1.0),
        cells: Vec::new(),
    };
    let mut rows = vec![row(HEADER_HEIGHT, None, Color::Ink)];
    rows.extend(
        disputed
            .iter()
            .map(|disputed| row(height, disputed.then_some(Color::AmberWash), Color::Rule)),
    );
    for ((column, heading), width) in columns.iter().zip(headings).zip(&widths) {
        let width = width - 2.0 * CELL_PADDING;
        let stacks: Vec<_> = column.cells.iter().map(std::slice::from_ref).collect();
        let cells = [fit(&[heading], width, HEADER_HEIGHT)].into_iter().chain(fit_alike(
            &stacks,
            width,
            height - 4.0,
        ));
        for (row, mut cell) in rows.iter_mut().zip(cells) {
            page.scene.cut.append(&mut cell.cut);
            row.cells.push(cell);
        }
    }
    let alt = page.view.plain(&page.slide.title);
    page.scene.shapes.push(Shape::Table(Table {
        rect: area,
        columns: widths,
        padding: CELL_PADDING,
        rows,
        alt,
    }));
}

fn widths(total: f32, columns: &[Column], headings: &[Para]) -> Vec<f32> {
    let wanted = columns.iter().zip(headings).map(|(column, heading)| {
        let text = widest(&column.cells).min(column.limit.unwrap_or(total / 2.0));
        text.max(heading.width()) + 2.0 * CELL_PADDING
    });
    let wanted: Vec<f32> = wanted.collect();
    let sum = |limited: bool| -> f32 {
        columns
            .iter()
            .zip(&wanted)
            .filter(|(column, _)| column.limit.is_some() == limited)
            .map(|(_, width)| width)
            .sum()
    };
    let spare = total - sum(true) - sum(false);
    let weight = |column: &Column| if column.limit.is_some() { 1.0 } else { 4.0 };
    let weights: f32 = columns.iter().map(weight).sum();
    let share = |(column, width): (&Column, &f32)| match column.limit {
        _ if spare >= 0.0 => width + spare * weight(column) / weights,
        Some(_) => *width,
        None => width + spare * width / sum(false),
    };
    columns.iter().zip(&wanted).map(share).collect()
}
