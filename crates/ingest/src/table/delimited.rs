//! CSV, and its kin with tabs, semicolons or bars.

use csv::{ReaderBuilder, StringRecord};

use super::{COLUMNS, ROWS_ABOVE_HEADER, Table};
use crate::error::{Cause, Place, Problem};
use crate::raw::RawChat;

const HEADER_WITHIN_BYTES: usize = 64 * 1024;

/// The separator under which one of the first rows is a header, if there is one.
pub(super) fn separator(text: &str, table: &Table) -> Option<u8> {
    let opening = &text[..text.floor_char_boundary(HEADER_WITHIN_BYTES)];
    let header_row = |separator| {
        let mut rows = rows(opening, separator).take(ROWS_ABOVE_HEADER + 1);
        Some((rows.position(|row| (table.header)(&row.cells()).is_some())?, separator))
    };
    b",\t;|".iter().copied().filter_map(header_row).min().map(|(_, separator)| separator)
}

pub(super) fn read(text: &str, separator: u8, table: &Table) -> Result<RawChat, Problem> {
    let mut rows = rows(text, separator);
    let header = rows.find_map(|row| (table.header)(&row.cells())).ok_or(Cause::NoHeader)?;
    let width = header.names.len();
    let mut chat = RawChat::default();
    for row in rows {
        let (cells, place) = (row.cells(), Place::Line(row.line));
        if row.has_open_quote() {
            return Err(Cause::OpenQuote.at(&place));
        }
        let overflows = cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
        let lacks_text = header.text >= cells.len();
        if lacks_text && row.source.starts_with('#') {
            continue;
        }
        if overflows || lacks_text {
            return Err(Cause::RaggedRow { found: cells.len(), expected: width }.at(&place));
        }
        table.read_row(&super::Row { header: &header, cells: &cells, place: &place }, &mut chat)?;
    }
    Ok(chat)
}

pub(crate) struct Row<'a> {
    pub line: usize,
    pub source: &'a str,
    pub record: StringRecord,
}

impl Row<'_> {
    /// The csv crate accepts this, and would swallow the later rows.
    pub fn has_open_quote(&self) -> bool {
        self.source.contains('\n') && self.source.matches('"').count() % 2 == 1
    }

    pub fn cells(&self) -> Vec<&str> {
        self.record.iter().take(COLUMNS).collect()
    }
}

/// The rows that hold anything.
pub(crate) fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let mut reader = builder.from_reader(text.as_bytes());
    let all = std::iter::from_fn(move || {
        let start = reader.position().clone();
        let mut record = StringRecord::new();
        // Valid UTF-8 in memory, with rows of any length, leaves the reader no error to give.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let consumed = &text[start.byte() as usize..reader.position().byte() as usize];
        let blank_lines = consumed.bytes().take_while(|&byte| byte == b'\n').count();
        let line = start.line() as usize + blank_lines;
        Some(Row { line, source: consumed.trim_matches('\n'), record })
    });
    all.filter(|row| !row.record.as_slice().trim().is_empty())
}
