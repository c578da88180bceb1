//! Chats with a row for each message, under a header row.

pub(crate) mod delimited;
pub(crate) mod workbook;

use crate::draft::Drafts;
use crate::error::{Place, Problem};
use crate::fields::{Field, Fields};

/// How many filled rows, such as a title and export details, may stand above the header.
const ROWS_ABOVE_HEADER: usize = 30;
/// Cells further right are not read.
const COLUMNS: usize = 1024;

struct Header {
    columns: Fields<usize>,
    width: usize,
}

impl Header {
    fn recognise<S: AsRef<str>>(row: &[S]) -> Option<Self> {
        let columns = Fields::pick(row.iter().map(S::as_ref).zip(0..));
        columns.make_a_message().then_some(Self { columns, width: row.len() })
    }

    fn cell<'a, S: AsRef<str>>(&self, row: &'a [S], field: Field) -> &'a str {
        self.columns.get(field).and_then(|&column| row.get(column)).map_or("", S::as_ref)
    }

    /// Whether the row only dresses the table: a ruled line, or the header again, in any language.
    fn is_repeated_by<S: AsRef<str>>(&self, row: &[S]) -> bool {
        let cells = [Field::Sender, Field::Text].map(|field| self.cell(row, field));
        let ruled = |cell: &&str| !cell.is_empty() && cell.chars().all(|c| "-=: ".contains(c));
        let names = Fields::pick(cells.map(|cell| (cell, ())));
        let has_time = self.cell(row, Field::Time).contains(|c: char| c.is_ascii_digit());
        cells.iter().all(ruled) || (!has_time && names.make_a_message())
    }

    fn read_row<S: AsRef<str>>(
        &self,
        row: &[S],
        place: &Place,
        drafts: &mut Drafts,
    ) -> Result<(), Problem> {
        if self.is_repeated_by(row) {
            return Ok(());
        }
        drafts.push_record(place, |field| Ok(self.cell(row, field)))
    }
}
