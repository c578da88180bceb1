//! Only the changed rows are written anew. The separator and the line ends stay.

use domain::material::{Unreadable, column_letters};
use domain::tools::{Edit, Entry, Fault};

use crate::material::csv::csv_rows;
use crate::material::decoded;
use crate::material::number::general;

/// A spreadsheet program would run text that begins so.
const FORMULA_MARKS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub(super) fn edit(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, Fault> {
    let text = decoded(bytes, None)?;
    let (separator, rows) = csv_rows(&text);
    let decimal_mark = if separator == b';' && !text.contains('.') { "," } else { "." };
    let (mut edited, mut end) = (String::new(), 0);
    for (at, row) in rows.filter(|(at, _)| edits.iter().any(|edit| edit.row == at + 1)) {
        let mut cells: Vec<_> = row.record.iter().map(str::to_owned).collect();
        for Edit { column, entry, .. } in edits.iter().filter(|edit| edit.row == at + 1) {
            cells.resize(cells.len().max(*column), String::new());
            let cell = &mut cells[column - 1];
            if cell.starts_with('=') {
                return Err(Fault::Formula(format!("{}{}", column_letters(*column), at + 1)));
            }
            *cell = match entry {
                Entry::Text(text) if text.trim_start().starts_with(FORMULA_MARKS) => {
                    format!("'{text}")
                }
                Entry::Text(text) => text.clone(),
                Entry::Number(share) if cell.trim_end().ends_with('%') => {
                    general(share * 100.0).replace('.', decimal_mark) + "%"
                }
                Entry::Number(number) => number.to_string().replace('.', decimal_mark),
                Entry::Day(day) => day.to_string(),
            };
        }
        let mut writer = ::csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(&cells).map_err(|_| Unreadable::Corrupt)?;
        let line = writer.into_inner().map_err(|_| Unreadable::Corrupt)?;
        let start = row.source.as_ptr().addr() - text.as_ptr().addr();
        edited += &text[end..start];
        edited += String::from_utf8_lossy(&line).trim_end_matches('\n');
        end = start + row.source.len();
    }
    edited += &text[end..];
    let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
    let edited = if bytes.contains(&b'\r') { edited.replace('\n', "\r\n") } else { edited };
    Ok([if has_mark { "\u{feff}" } else { "" }, &edited].concat().into_bytes())
}
