//! Chats with a row for each message, under a header row.

pub(crate) mod delimited;
pub(crate) mod workbook;

use crate::error::{Cause, Place, Problem};
use crate::fields::{Field, Fields};
use crate::formats::{Format, Input};
use crate::raw::RawChat;

/// How many filled rows, such as a title and export details, may stand above the header.
const ROWS_ABOVE_HEADER: usize = 30;
/// Cells further right are not read.
const COLUMNS: usize = 1024;

/// How one format lays a chat out in a CSV file or a workbook.
pub(crate) struct Table {
    /// The header, if this row is it.
    pub header: fn(&[&str]) -> Option<Header>,
    pub row: fn(&Row, &mut RawChat) -> Result<(), Problem>,
}

impl Format for Table {
    fn recognises(&self, input: &Input) -> bool {
        match input {
            Input::Json { .. } => false,
            Input::Text(text) => delimited::separator(text, self).is_some(),
            Input::Workbook { opening, .. } => opening.iter().any(|row| {
                (self.header)(&row.iter().map(String::as_str).collect::<Vec<_>>()).is_some()
            }),
        }
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        if let Input::Workbook { bytes, .. } = input {
            return workbook::read(bytes, self);
        }
        let separator = delimited::separator(input.text(), self).ok_or(Cause::NoHeader)?;
        delimited::read(input.text(), separator, self)
    }
}

impl Table {
    fn read_row(&self, row: &Row, chat: &mut RawChat) -> Result<(), Problem> {
        if row.is_decoration() { Ok(()) } else { (self.row)(row, chat) }
    }
}

pub(crate) struct Header {
    names: Vec<String>,
    columns: Fields<usize>,
    /// The column of the message's text.
    text: usize,
}

impl Header {
    /// A row that names a sender and a text column in any of the usual ways.
    pub(crate) fn usual(row: &[&str]) -> Option<Self> {
        let columns = Fields::pick(row.iter().copied().zip(0..));
        let text = *columns.get(Field::Text).filter(|_| columns.make_a_message())?;
        Some(Self { names: row.iter().map(|name| name.trim().into()).collect(), columns, text })
    }

    /// A row that names the column `text` and all the `others`.
    pub(crate) fn naming(row: &[&str], text: &str, others: &[&str]) -> Option<Self> {
        let column =
            |name: &str| row.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
        let text = column(text).filter(|_| others.iter().all(|name| column(name).is_some()))?;
        let columns = Fields::pick(row.iter().copied().zip(0..));
        Some(Self { names: row.iter().map(|name| name.trim().into()).collect(), columns, text })
    }
}

pub(crate) struct Row<'a> {
    header: &'a Header,
    cells: &'a [&'a str],
    pub place: &'a Place,
}

impl Row<'_> {
    fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", |cell| cell.trim())
    }

    pub(crate) fn text(&self) -> &str {
        self.cell(Some(self.header.text))
    }

    pub(crate) fn field(&self, field: Field) -> &str {
        self.cell(self.header.columns.get(field).copied())
    }

    /// The first filled cell under one of these names.
    pub(crate) fn first(&self, names: &[&str]) -> &str {
        let column = |name| self.header.names.iter().position(|own| own.eq_ignore_ascii_case(name));
        let mut cells = names.iter().map(|name| self.cell(column(name)));
        cells.find(|cell| !cell.is_empty()).unwrap_or_default()
    }

    /// Whether it is no message: a ruled line, or the header again, in any language.
    fn is_decoration(&self) -> bool {
        let cells = [self.field(Field::Sender), self.text()];
        let ruled = |cell: &&str| !cell.is_empty() && cell.chars().all(|c| "-=: ".contains(c));
        let names = Fields::pick(cells.map(|cell| (cell, ())));
        let has_time = self.field(Field::Time).contains(|c: char| c.is_ascii_digit());
        let is_header = self.header.names.iter().eq(self.cells);
        is_header || cells.iter().all(ruled) || (!has_time && names.make_a_message())
    }
}
