//! Cutting a material to what a task may hold of it.

use super::{Material, PartBody};
use crate::guard::personal::redact;
use crate::limits::{SOURCE_PARTS, SOURCE_TEXT_BYTES, TABLE_CELLS, TABLE_COLUMNS, TABLE_ROWS};

/// What even a blank cell counts for.
const LEAST_BYTES: usize = 4;
/// A long cell counts once for each so many bytes.
const CELL_BYTES: usize = 64;
/// Rows above a table's first record: its title, its unit and its header.
const LEADING_ROWS: usize = 10;

fn first_filled(row: &[String]) -> Option<usize> {
    row.iter().position(|cell| !cell.trim().is_empty())
}

/// Where the rows start that are mostly totalled, and not shown.
fn tail(rows: &[Vec<String>]) -> usize {
    let mut filled = (0..rows.len()).filter(|at| first_filled(&rows[*at]).is_some());
    filled.nth(LEADING_ROWS + TABLE_ROWS).unwrap_or(rows.len())
}

fn narrow(rows: &mut [Vec<String>]) -> bool {
    let margin = rows.iter().filter_map(|row| first_filled(row)).min().unwrap_or_default();
    let width = margin + TABLE_COLUMNS;
    let wider = rows.iter().any(|row| row.get(width..).and_then(first_filled).is_some());
    for row in rows {
        row.truncate(width);
        row.shrink_to_fit();
    }
    wider
}

impl Material {
    /// Drops what is past the limits for one source. Returns whether there was any.
    pub fn abridge(&mut self) -> bool {
        let (mut room, mut cut) = (SOURCE_TEXT_BYTES, self.parts.len() > SOURCE_PARTS);
        self.parts.truncate(SOURCE_PARTS);
        self.parts.retain_mut(|part| {
            let size = |text: &String| text.len().max(LEAST_BYTES);
            let bytes: usize = match &mut part.body {
                PartBody::Table(rows) => {
                    cut |= narrow(rows);
                    rows[..tail(rows)].iter().flatten().map(size).sum()
                }
                PartBody::Heading(text) | PartBody::Text(text) => size(text),
                PartBody::Omitted(_) => return true,
            };
            let fits = bytes <= room;
            if let (false, PartBody::Text(text)) = (fits, &mut part.body) {
                *text = text[..text.floor_char_boundary(room)].to_owned();
            }
            let kept = fits || room > 0 && matches!(part.body, PartBody::Text(_));
            (room, cut) = (room.saturating_sub(bytes), cut || !fits);
            kept
        });
        self.parts.shrink_to_fit();
        let mut cells = TABLE_CELLS;
        self.keep_cells(&mut cells) || cut
    }

    fn tables(&mut self) -> impl Iterator<Item = &mut Vec<Vec<String>>> {
        self.parts.iter_mut().filter_map(|part| match &mut part.body {
            PartBody::Table(rows) => Some(rows),
            _ => None,
        })
    }

    /// Keeps the later rows of long tables that fit in `room` cells, and takes them off it. Returns
    /// whether there were more.
    pub fn keep_cells(&mut self, room: &mut usize) -> bool {
        let mut cut = false;
        for rows in self.tables() {
            let fits = |row: &&Vec<String>| {
                let cells = row.iter().map(|cell| cell.len().div_ceil(CELL_BYTES).max(1)).sum();
                room.checked_sub(cells).map(|left| *room = left).is_some()
            };
            let start = tail(rows);
            let kept = start + rows[start..].iter().take_while(fits).count();
            cut |= kept < rows.len();
            rows.truncate(kept);
            rows.shrink_to_fit();
        }
        cut
    }

    /// Takes personal data out of the later rows of long tables for good. Masking it would put a
    /// whole list of customers in the vault.
    pub fn redact_long_tables(&mut self) {
        for rows in self.tables() {
            let start = tail(rows);
            rows[start..].iter_mut().flatten().for_each(|cell| *cell = redact(cell));
        }
    }
}
