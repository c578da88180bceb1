//! XLSX and CSV.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use domain::material::{Locator, Unreadable};

use super::{COLUMNS, Outcome, Parts};
use crate::table::delimited::{self, Row};
use crate::table::workbook::{Workbook, cell_text, epoch};

const SAMPLE_ROWS: usize = 30;

fn corrupt<E>(_: E) -> Unreadable {
    Unreadable::Corrupt
}

pub(super) fn set(rows: &mut Vec<Vec<String>>, row: usize, column: usize, text: String) {
    rows.resize(rows.len().max(row + 1), Vec::new());
    let cells = &mut rows[row];
    cells.resize(cells.len().max(column + 1), String::new());
    cells[column] = text;
}

pub(super) fn xlsx(bytes: &[u8], parts: &mut Parts) -> Outcome {
    let mut workbook: Workbook = Xlsx::new(Cursor::new(bytes)).map_err(corrupt)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
    let mut filled = Vec::new();
    for sheet in sheets {
        let (top, rows) = read_sheet(&mut workbook, &sheet.name, parts)?;
        let at = Locator::Cell { sheet: sheet.name.clone(), row: top + 1, column: 1 };
        filled.extend((!rows.is_empty()).then_some((sheet.name, at, rows)));
    }
    let several = filled.len() > 1;
    for (name, at, rows) in filled {
        if several {
            parts.text(at.clone(), Some(1), &name)?;
        }
        parts.table(at, rows);
    }
    Ok(())
}

/// The rows from the first that holds anything, and that one's position.
fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    parts: &mut Parts,
) -> Outcome<(usize, Vec<Vec<String>>)> {
    let epoch = epoch(workbook);
    let (mut top, mut rows) = (None, Vec::new());
    let mut cells = workbook.worksheet_cells_reader(name).map_err(corrupt)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(corrupt)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let format = match (parts.exact, format.contains('%')) {
            (true, true) => "%",
            (true, false) => "",
            (false, _) => format,
        };
        let text = match cell.get_value() {
            DataRef::Float(number) => shown(*number, format).into(),
            DataRef::Int(number) => shown(*number as f64, format).into(),
            other => cell_text(other, epoch),
        };
        let (row, column) = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        if text.trim().is_empty() || column >= COLUMNS {
            continue;
        }
        let row = row.saturating_sub(*top.get_or_insert(row));
        if !parts.keeps(row)? {
            break;
        }
        parts.charge(&text)?;
        set(&mut rows, row, column, text.into());
    }
    drop(cells);
    let (top, height) = (top.unwrap_or_default(), rows.len());
    for merged in workbook.merge_cells_by_sheet_name(name).map_err(corrupt)? {
        let Some(first) = (merged.start.0 as usize).checked_sub(top) else { continue };
        let left = merged.start.1 as usize;
        let Some(text) = rows.get(first).and_then(|row| row.get(left)).cloned() else { continue };
        for row in first..height.min((merged.end.0 as usize + 1).saturating_sub(top)) {
            for column in left..COLUMNS.min(merged.end.1 as usize + 1) {
                parts.charge(&text)?;
                set(&mut rows, row, column, text.clone());
            }
        }
    }
    Ok((top, rows))
}

/// A number as its format shows it, so far as that bears on its meaning: its percent sign, its
/// currency and its decimals.
pub(crate) fn shown(number: f64, format: &str) -> String {
    let format = format.split(';').next().unwrap_or_default();
    let is_share = format.contains('%');
    let size = number.abs() * if is_share { 100.0 } else { 1.0 };
    let decimals = format.split_once("0.").map_or("", |(_, decimals)| decimals);
    let places = decimals.chars().take_while(|c| matches!(c, '0' | '#')).count();
    let digits = if format.contains('0') && !format.contains("E+") {
        format!("{size:.places$}")
    } else {
        format!("{size:.9}").trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    let whole = digits.find('.').unwrap_or(digits.len());
    let grouped = digits.chars().enumerate().flat_map(|(at, digit)| {
        let breaks = format.contains("#,#") && 0 < at && at < whole && (whole - at) % 3 == 0;
        breaks.then_some(',').into_iter().chain([digit])
    });
    // In [$¥-804] the first dollar only opens the tag.
    let currency = format.replace("[$", "[").chars().find(|c| "$¥￥€£".contains(*c));
    let before = (number < 0.0).then_some('-').into_iter().chain(currency);
    before.chain(grouped).chain(is_share.then_some('%')).collect()
}

/// The separator, and each row with its position.
pub(crate) fn csv_rows(text: &str) -> (u8, impl Iterator<Item = (usize, Row<'_>)>) {
    // A decimal comma splits some rows, and the true separator splits most of them alike.
    let evenness = |separator: &u8| {
        let sample = delimited::rows(text, *separator).take(SAMPLE_ROWS);
        let widths: Vec<usize> = sample.map(|row| row.cells().len()).filter(|w| *w > 1).collect();
        widths.iter().map(|width| widths.iter().filter(|other| *other == width).count()).max()
    };
    let separator = b",|;\t".iter().copied().max_by_key(evenness).unwrap_or(b',');
    let mut wrapped = 0;
    let rows = delimited::rows(text, separator).map(move |row| {
        let at = row.line - 1 - wrapped;
        wrapped += row.source.matches('\n').count();
        (at, row)
    });
    (separator, rows)
}

pub(super) fn csv(text: &str, parts: &mut Parts) -> Outcome {
    let mut rows = Vec::new();
    for (at, row) in csv_rows(text).1 {
        if row.has_open_quote() {
            return Err(Unreadable::Corrupt);
        }
        if !parts.keeps(at)? {
            break;
        }
        if row.source.starts_with("# ") || row.source.starts_with("sep=") {
            continue;
        }
        for (column, cell) in row.cells().into_iter().enumerate().take(COLUMNS) {
            set(&mut rows, at, column, cell.trim().to_owned());
        }
    }
    parts.table(Locator::Cell { sheet: String::new(), row: 1, column: 1 }, rows);
    Ok(())
}
