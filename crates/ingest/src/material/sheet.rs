//! A sheet as it is stored, whatever the file's format, and as it is shown.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use domain::limits::{TABLE_CELLS, TABLE_ROWS, TOOL_ROWS};
use domain::material::{LEFT_OUT, Locator, Merged, Omission, Unreadable};

use super::grid::{Rows, set, side_by_side};
use super::number::{Format, Precision};
use super::runs::{RunStyle, RunText, Runs};
use super::{COLUMNS, Outcome, Parts};

/// A long text counts as a cell for each so many bytes.
const CELL_BYTES: usize = 64;

/// Each run has a setting of its own, or else its cell's.
pub(super) type Rich = Rc<[(String, Option<RunStyle>)]>;

pub(super) enum Value {
    Number(f64),
    Plain(Box<str>),
    Rich(Rich),
}

#[derive(Clone, Default)]
pub(super) struct Style {
    pub format: Format,
    pub setting: RunStyle,
}

struct Cell {
    row: usize,
    column: usize,
    style: usize,
    value: Value,
}

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Sheet {
    pub name: String,
    cells: Vec<Cell>,
    pub hidden_rows: HashSet<usize>,
    pub hidden_columns: HashSet<usize>,
    /// Their rows and their columns.
    pub merges: Vec<[RangeInclusive<usize>; 2]>,
    /// The lines of its text boxes.
    pub notes: Vec<(Locator, String)>,
}

pub(super) struct Shown {
    name: String,
    /// Each with its first cell.
    tables: Vec<(Locator, Rows)>,
    notes: Vec<(Locator, String)>,
}

impl Parts {
    /// Whether this many more cells may be kept.
    fn has_room(&mut self, cells: usize) -> Outcome<bool> {
        self.cells = self.cells.saturating_add(cells);
        match self.cells > TABLE_CELLS {
            true if self.exact => return Err(Unreadable::TooLarge),
            true => self.omit(Omission::Cells),
            false => {}
        }
        Ok(self.cells <= TABLE_CELLS)
    }
}

impl Cell {
    fn run_text(&self, style: &Style, precision: Precision) -> RunText {
        let mut runs = Runs::default();
        match &self.value {
            _ if style.format.hides_all() => {}
            Value::Number(number) => {
                runs.push(&style.format.show(*number, precision), style.setting)
            }
            Value::Plain(text) => runs.push(text, style.setting),
            Value::Rich(rich) => {
                rich.iter().for_each(|(text, own)| runs.push(text, own.unwrap_or(style.setting)));
            }
        }
        runs.run_text()
    }
}

impl Sheet {
    pub fn put(
        &mut self,
        row: usize,
        column: usize,
        style: usize,
        value: Value,
        parts: &mut Parts,
    ) -> Outcome {
        let bytes = match &value {
            Value::Number(_) => 1,
            Value::Plain(text) => text.len(),
            Value::Rich(runs) => runs.iter().map(|(text, _)| text.len()).sum(),
        };
        if bytes > 0 && column >= COLUMNS {
            parts.omit(Omission::Cells);
        } else if bytes > 0 && parts.has_room(bytes.div_ceil(CELL_BYTES))? {
            self.cells.push(Cell { row, column, style, value });
        }
        Ok(())
    }

    pub fn hide_columns(&mut self, first: usize, last: usize) {
        self.hidden_columns.extend(first..=last.min(COLUMNS));
    }

    /// For what a reader finds, after it has put them, to be no values.
    pub fn remove(&mut self, cells: &HashSet<(usize, usize)>) {
        self.cells.retain(|cell| !cells.contains(&(cell.row, cell.column)));
    }

    pub fn shown(mut self, styles: &[Style], parts: &mut Parts) -> Outcome<Shown> {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        let top = self.cells.first().map_or(0, |cell| cell.row);
        // A tool finds a row that a filter hides, as it would in Feishu.
        if parts.exact {
            self.hidden_rows.clear();
        }
        let mut rows = self.rows(top, styles, parts)?;
        self.merge(&mut rows, top, parts)?;
        for (at, row) in rows.iter_mut().enumerate() {
            let is_hidden = self.hidden_rows.contains(&(top + at));
            for (column, cell) in row.iter_mut().enumerate() {
                if (is_hidden || self.hidden_columns.contains(&column)) && !cell.is_empty() {
                    cell.clear();
                    parts.omit(Omission::Hidden);
                }
            }
            if is_hidden {
                *row = vec![LEFT_OUT.to_owned()];
            }
        }
        let tables =
            if parts.exact { vec![(0, rows)] } else { side_by_side(rows, &self.hidden_columns) };
        let tables = tables.into_iter().map(|(left, rows)| {
            (Locator::Cell { sheet: self.name.clone(), row: top + 1, column: left + 1 }, rows)
        });
        Ok(Shown { tables: tables.collect(), name: self.name, notes: self.notes })
    }

    /// A row whose name is struck out joins the hidden ones.
    fn rows(&mut self, top: usize, styles: &[Style], parts: &mut Parts) -> Outcome<Rows> {
        let stored = std::mem::take(&mut self.cells);
        let lines = stored.chunk_by(|a, b| a.row == b.row);
        let precision = match lines.clone().count() {
            _ if parts.exact => Precision::Stored,
            count if count > TABLE_ROWS => Precision::Unrounded,
            _ => Precision::Shown,
        };
        let (mut rows, plain) = (Rows::new(), Style::default());
        for line in lines {
            let (at, width) = (line[0].row - top, line[line.len() - 1].column + 1);
            if parts.exact && at >= TOOL_ROWS {
                return Err(Unreadable::TooLarge);
            }
            // Blanks take room too. What is stored was counted already, and is kept if it has few.
            let blanks = at - rows.len() + width.saturating_sub(line.len());
            if blanks > 0 && !parts.has_room(blanks)? && blanks > line.len() {
                break;
            }
            let mut is_first = true;
            for cell in line {
                let run_text = cell.run_text(styles.get(cell.style).unwrap_or(&plain), precision);
                let is_shown = !self.hidden_columns.contains(&cell.column);
                if is_first && is_shown && run_text.is_struck {
                    self.hidden_rows.insert(cell.row);
                    parts.omit(Omission::Hidden);
                }
                is_first &= !is_shown || run_text.text.trim().is_empty() && !run_text.is_struck;
                set(&mut rows, at, cell.column, run_text.text.trim().to_owned());
            }
        }
        Ok(rows)
    }

    /// What is left in view of a merged cell shows its text.
    fn merge(&self, rows: &mut Rows, top: usize, parts: &mut Parts) -> Outcome {
        for [down, across] in &self.merges {
            let first = down.start().checked_sub(top).and_then(|at| rows.get(at));
            let text = first.and_then(|row| row.get(*across.start()));
            let Some(text) = text.filter(|text| !text.is_empty()).cloned() else { continue };
            let merged = Merged::new(&text);
            let down = *down.start()..=(top + rows.len() - 1).min(*down.end());
            let across = *across.start()..=(COLUMNS - 1).min(*across.end());
            let size = down.clone().count() * across.clone().count();
            if !parts.has_room(size * text.len().div_ceil(CELL_BYTES))? {
                break;
            }
            let down = down.filter(|row| !self.hidden_rows.contains(row));
            let across = across.filter(|column| !self.hidden_columns.contains(column));
            for (lower, row) in down.enumerate() {
                for (further, column) in across.clone().enumerate() {
                    let own = merged.at(lower, further);
                    let own = if parts.exact && own != text { "" } else { own };
                    set(rows, row - top, column, own.to_owned());
                }
            }
        }
        Ok(())
    }
}

/// Of several sheets, each is a section.
pub(super) fn add(mut sheets: Vec<Shown>, parts: &mut Parts) -> Outcome {
    let is_filled = |rows: &Rows| rows.iter().flatten().any(|cell| !cell.trim().is_empty());
    sheets.retain(|sheet| {
        !sheet.notes.is_empty() || sheet.tables.iter().any(|(_, rows)| is_filled(rows))
    });
    let several = sheets.len() > 1;
    for Shown { name, tables, notes } in sheets {
        if let Some((at, _)) = tables.first().filter(|_| several) {
            parts.text(at.clone(), Some(1), &name)?;
        }
        tables.into_iter().for_each(|(at, rows)| parts.table(at, rows));
        for (at, line) in notes {
            parts.text(at, None, &line)?;
        }
    }
    Ok(())
}
