//! XLSX workbooks.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::Arc;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::{COLUMNS, Header, ROWS_ABOVE_HEADER, Row, Table};
use crate::archive::is_within_limit;
use crate::error::{Cause, Place, Problem};
use crate::fields::LONGEST_NAME_BYTES;
use crate::material::package::WORKBOOK;
use crate::raw::RawChat;
use crate::time::from_serial;

pub(crate) type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

const DAYS_FROM_1900_TO_1904: f64 = 1462.0;
/// Bounds memory, with room for the tops of a hundred sheets.
const MOST_OPENING_ROWS: usize = 100 * ROWS_ABOVE_HEADER;

/// The rows that may be headers, from the top of each sheet.
pub(crate) fn opening(bytes: &[u8]) -> Result<Vec<Vec<String>>, Problem> {
    check_archive(bytes)?;
    let (mut workbook, sheets) = open(bytes)?;
    let mut rows = Vec::new();
    for sheet in sheets {
        let last = rows.len() + ROWS_ABOVE_HEADER;
        each_row(&mut workbook, &sheet, |cells, _| {
            let names = cells.iter().filter(|cell| (1..=LONGEST_NAME_BYTES).contains(&cell.len()));
            rows.push(names.map(|name| (*name).to_owned()).collect());
            Ok(if rows.len() > last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if rows.len() > MOST_OPENING_ROWS {
            break;
        }
    }
    Ok(rows)
}

pub(super) fn read(bytes: &[u8], table: &Table) -> Result<RawChat, Problem> {
    let (mut workbook, sheets) = open(bytes)?;
    let mut found: Option<(String, RawChat)> = None;
    for sheet in sheets {
        let Some(chat) = read_sheet(&mut workbook, &sheet, table)? else { continue };
        match &found {
            Some((_, held)) if !held.is_empty() && chat.is_empty() => {}
            Some((first, held)) if !held.is_empty() => {
                return Err(Cause::TwoChats(first.clone(), sheet).into());
            }
            _ => found = Some((sheet, chat)),
        }
    }
    Ok(found.ok_or(Cause::NoHeader)?.1)
}

/// With the names of its visible sheets.
fn open(bytes: &[u8]) -> Result<(Workbook<'_>, Vec<String>), Cause> {
    let workbook: Workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
    Ok((workbook, sheets.into_iter().map(|sheet| sheet.name).collect()))
}

/// The days that its dates lag behind the usual count.
pub(crate) fn epoch(workbook: &Workbook) -> f64 {
    if workbook.has_1904_epoch() { DAYS_FROM_1900_TO_1904 } else { 0.0 }
}

fn broken(error: impl Display) -> Cause {
    Cause::BrokenWorkbook(error.to_string())
}

fn check_archive(bytes: &[u8]) -> Result<(), Cause> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let holds = |part| archive.index_for_name(part).is_some();
    if holds("word/document.xml") {
        return Err(Cause::OtherKind("a Word document"));
    } else if holds("ppt/presentation.xml") {
        return Err(Cause::OtherKind("a PowerPoint deck"));
    } else if !holds(WORKBOOK) {
        return Err(Cause::OtherKind(
            "a ZIP archive with no workbook, WhatsApp chat or Slack export",
        ));
    }
    if is_within_limit(&mut archive).map_err(broken)? { Ok(()) } else { Err(Cause::InflatesTooFar) }
}

/// `None` for a sheet with no such header.
fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    table: &Table,
) -> Result<Option<RawChat>, Problem> {
    let mut header: Option<Header> = None;
    let mut rows_above = 0;
    let mut chat = RawChat::default();
    each_row(workbook, name, |cells, place| {
        match &header {
            Some(header) => table.read_row(&Row { header, cells, place }, &mut chat)?,
            None if rows_above > ROWS_ABOVE_HEADER => return Ok(ControlFlow::Break(())),
            None => {
                header = (table.header)(cells);
                rows_above += 1;
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(header.map(|_| chat))
}

/// The filled rows. Cells are streamed, since a stray one in a far corner would make the sheet's
/// whole range huge.
fn each_row(
    workbook: &mut Workbook,
    name: &str,
    mut visit: impl FnMut(&[&str], &Place) -> Result<ControlFlow<()>, Problem>,
) -> Result<(), Problem> {
    let epoch = epoch(workbook);
    let sheet: Arc<str> = name.into();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(broken)?;
    let mut next = cells.next_cell().map_err(broken)?;
    while let Some(index) = next.as_ref().map(|cell| cell.get_position().0) {
        let place = Place::Row { sheet: sheet.clone(), row: index as usize + 1 };
        let mut row: Vec<Cow<str>> = Vec::new();
        while let Some(cell) = next.take_if(|cell| cell.get_position().0 == index) {
            let column = cell.get_position().1 as usize;
            let text = cell_text(cell.get_value(), epoch);
            if column < COLUMNS && !text.is_empty() {
                row.resize(row.len().max(column + 1), Cow::Borrowed(""));
                row[column] = text;
            }
            next = cells.next_cell().map_err(|error| broken(error).at(&place))?;
        }
        let row: Vec<&str> = row.iter().map(|cell| &**cell).collect();
        if !row.is_empty() && visit(&row, &place)?.is_break() {
            break;
        }
    }
    Ok(())
}

pub(crate) fn cell_text<'a>(value: &DataRef<'a>, epoch: f64) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone().into()
        }
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => number.to_string().into(),
        DataRef::Bool(truth) => truth.to_string().into(),
        DataRef::Error(error) => error.to_string().into(),
        DataRef::DateTime(serial) => date_text(serial.as_f64(), epoch).into(),
    }
}

fn date_text(days: f64, epoch: f64) -> String {
    let format = match days {
        ..1.0 => "%H:%M:%S",
        _ if days.fract() == 0.0 => "%Y-%m-%d",
        _ => "%Y-%m-%d %H:%M:%S",
    };
    from_serial(days + epoch).map_or_else(|| days.to_string(), |t| t.strftime(format).to_string())
}
