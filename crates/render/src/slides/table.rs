//! A native table whose columns take the width that their text needs.

use domain::content::{is_gap, is_number};

use super::highlight::{bold_rows, highlighted};
use super::page::{Page, strong, widest};
use super::style::Style;
use crate::columns::{self, Column};
use crate::palette::Color;
use crate::scene::{CELL_PADDING, Rect, Row, Shape, Stroke, Table};
use crate::text::{Align, Para, Rich, fit, fit_alike};

pub const HEADER_HEIGHT: f32 = 34.0;
/// Cells wrap rather than be set smaller, while there is room for that.
const SMALLEST: u8 = 16;
const TALLEST_ROW: f32 = 112.0;

#[derive(Default)]
pub struct Rows {
    /// Empty for a table with no header.
    pub header: Vec<(Rich, Align)>,
    /// By row and column, the paragraphs of each cell.
    pub cells: Vec<Vec<Vec<Para>>>,
    /// Of each row, as far as given.
    pub fills: Vec<Option<Color>>,
    pub stress: Stress,
    /// If none are given, they follow the text.
    pub widths: Vec<f32>,
}

/// What stands out among a table's columns.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stress {
    #[default]
    None,
    /// They name options of equal weight.
    Headings,
    Column(usize),
}

/// The size of text that suits so many rows.
pub fn size_for(rows: usize) -> f32 {
    match rows {
        ..=4 => 20.0,
        5 | 6 => 18.0,
        _ => 16.0,
    }
}

impl Rows {
    /// The first column is bold, numbers are set right, and the marked rows have the accent.
    pub fn of_columns(columns: Vec<Column>, marks: &[bool], size: f32) -> Self {
        let count = columns.first().map_or(0, |column| column.cells.len());
        let is_marked = |row: usize| marks.get(row) == Some(&true);
        let fills = (0..count).map(|row| is_marked(row).then_some(Color::Tint)).collect();
        let mut rows = Self { cells: vec![Vec::new(); count], fills, ..Self::default() };
        for (at, Column { heading, cells }) in columns.into_iter().enumerate() {
            let is_numeric =
                cells.iter().map(Rich::plain).all(|words| is_gap(&words) || is_number(&words));
            let align = if is_numeric { Align::Right } else { Align::Left };
            // Words keep their distance from numbers that are set right against them.
            let is_close =
                !is_numeric && rows.header.last().is_some_and(|(_, align)| *align == Align::Right);
            rows.header.push((heading.into(), align));
            for (row, text) in cells.into_iter().enumerate() {
                let para = match at {
                    _ if text.is_blank() => Para::new("–", size, Color::Muted),
                    _ if is_marked(row) && (at == 0 || is_numeric) => {
                        Para::new(text, size, Color::Accent).bold()
                    }
                    0 => strong(text, size),
                    _ => Para::new(text, size, Color::Body),
                };
                rows.cells[row].push(vec![
                    para.down_to(14.0).lines(2).align(align).indent(if is_close {
                        20.0
                    } else {
                        0.0
                    }),
                ]);
            }
        }
        rows
    }

    /// As [`Self::of_columns`], all at the largest size that keeps each cell to a line.
    pub fn within(width: f32, columns: &[Column], marks: &[bool], largest: f32) -> Self {
        Self::largest(width, largest, |size| Self::of_columns(columns.to_vec(), marks, size))
    }

    pub fn largest(width: f32, largest: f32, set: impl Fn(f32) -> Self) -> Self {
        let at = |size: u8| set(size.into());
        let mut sized = (SMALLEST + 1..=largest as u8).rev().map(at);
        sized
            .find(|rows| rows.wanted().iter().sum::<f32>() <= width)
            .unwrap_or_else(|| at(SMALLEST))
    }

    fn heading(&self, at: usize, is_filled: bool) -> Option<Para> {
        let (words, align) = self.header.get(at)?;
        let (size, color) = match self.stress {
            Stress::Column(own) => {
                (18.0, if own == at || is_filled { Color::White } else { Color::Ink })
            }
            Stress::Headings => (18.0, Color::White),
            Stress::None => (14.0, if is_filled { Color::White } else { Color::Muted }),
        };
        let indent =
            self.cells.first().and_then(|row| row[at].first()).map_or(0.0, Para::indentation);
        Some(
            Para::new(words.clone(), size, color).down_to(12.0).bold().align(*align).indent(indent),
        )
    }

    /// The width that each column needs for its text to stay on one line.
    pub fn wanted(&self) -> Vec<f32> {
        let width = |at: usize| {
            widest(self.cells.iter().flat_map(|row| &row[at]).chain(&self.heading(at, false)))
        };
        (0..self.cells.first().map_or(0, Vec::len))
            .map(|at| width(at) + 2.5 * CELL_PADDING)
            .collect()
    }
}

/// Fills the area. Returns the place of each row under the header.
pub fn place(page: &mut Page, area: Rect, rows: Rows) -> Vec<Rect> {
    // Beside a chart, a filled header would stop halfway across the page.
    let is_filled = Style::of(page.view.theme).fills_headers && area.w == page.body.w
        || rows.stress == Stress::Headings;
    let widths = if rows.widths.is_empty() {
        columns::share(area.w, &rows.wanted())
    } else {
        rows.widths.clone()
    };
    let has_header = !rows.header.is_empty();
    let top = if has_header {
        HEADER_HEIGHT + if rows.stress == Stress::None { 0.0 } else { 12.0 }
    } else {
        0.0
    };
    let bands = area.split_top(top, 0.0).1.rows(rows.cells.len(), 0.0);
    let row = |height, color| Row {
        height,
        rule: Stroke::solid(color, 1.0),
        cells: Vec::new(),
        fills: Vec::new(),
    };
    let (mut header, mut body) = (
        row(top, Color::Ink),
        bands.iter().map(|band| row(band.h, Color::Rule)).collect::<Vec<_>>(),
    );
    for (at, width) in widths.iter().map(|width| width - 2.0 * CELL_PADDING).enumerate() {
        let is_marked = rows.stress == Stress::Column(at);
        header.cells.push(fit(&Vec::from_iter(rows.heading(at, is_filled)), width, top));
        header.fills.push(is_marked.then_some(Color::Brand).or(is_filled.then_some(Color::Night)));
        let stacks: Vec<_> = rows.cells.iter().map(|row| &row[at]).collect();
        for (position, cell) in fit_alike(&stacks, width, bands[0].h - 2.0).into_iter().enumerate()
        {
            body[position].cells.push(cell);
            body[position].fills.push(
                rows.fills.get(position).copied().flatten().or(is_marked.then_some(Color::Tint)),
            );
        }
    }
    let mut rows: Vec<Row> = has_header.then_some(header).into_iter().chain(body).collect();
    rows.iter_mut()
        .flat_map(|row| &mut row.cells)
        .for_each(|cell| page.scene.cut.append(&mut cell.cut));
    let alt = page.view.plain(&page.slide.title);
    page.scene.shapes.push(Shape::Table(Table {
        rect: area,
        columns: widths,
        padding: CELL_PADDING,
        has_header,
        rows,
        alt,
    }));
    bands
}

/// No taller than suits so many rows.
pub fn trimmed(area: Rect, rows: usize) -> Rect {
    Rect { h: area.h.min(HEADER_HEIGHT + TALLEST_ROW * rows as f32), ..area }
}

/// Mostly empty columns are folded away.
pub fn draw(page: &mut Page, area: Rect, columns: Vec<Column>) {
    let columns = columns::fold(page.view, columns);
    let count = columns.first().map_or(0, |column| column.cells.len());
    let rows = Rows::within(area.w, &columns, &bold_rows(page), size_for(count));
    place(page, trimmed(area, count), rows);
}

/// A table at the right, whose rules and highlights run on under a chart. Returns the chart's place,
/// in which each band is level with its row.
pub fn beside_chart(page: &mut Page, area: Rect, columns: Vec<(String, Vec<String>)>) -> Rect {
    let marks = highlighted(page);
    let rows = Rows::of_columns(
        columns.into_iter().map(Column::of_words).collect(),
        &marks,
        size_for(marks.len()).min(18.0),
    );
    let width = (rows.wanted().iter().sum::<f32>() + 24.0).clamp(area.w * 0.36, area.w * 0.58);
    let (left, right) = area.split_left(area.w - width, 0.0);
    let (top, rect) = left.split_top(HEADER_HEIGHT, 0.0);
    for (band, is_marked) in rect.rows(marks.len(), 0.0).into_iter().zip(marks) {
        if is_marked {
            page.scene.fill(band, Color::Tint);
        }
        page.scene.rule(band, band.bottom(), Color::Rule, 1.0);
    }
    page.scene.rule(top, top.bottom(), Color::Ink, 1.0);
    place(page, right, rows);
    rect
}
