//! The sheet's XML is changed in place, and every other part is copied as it is. A library that loads
//! and saves the workbook would drop what it does not know, such as pivot tables.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use domain::material::{Unreadable, column_letters};
use domain::tools::{Edit, Entry, Fault};
use jiff::civil::date;
use roxmltree::Node;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::material::package::{Element, Package, Splice, WORKBOOK, parse, spliced};

/// `x:` where the file writes `<x:row>`.
fn prefix<'a>(text: &'a str, node: Node) -> &'a str {
    let tag = &text[node.range().start + 1..];
    &tag[..tag.find(node.tag_name().name()).unwrap_or_default()]
}

fn escaped(text: &str) -> String {
    let allowed = text.replace(
        |c: char| c.is_control() && !c.is_whitespace() || c > '\u{fffd}' && c < '\u{10000}',
        "",
    );
    html_escape::encode_text(&allowed).replace("_x", "_x005F_x")
}

fn column_of(cell: Node) -> Option<usize> {
    let letters = cell.attribute("r")?.bytes().take_while(u8::is_ascii_uppercase);
    Some(letters.fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1))
}

fn cell_splice(text: &str, row: Node, edit: &Edit, in_1904: bool) -> Result<Splice, Fault> {
    let (name, x) = (format!("{}{}", column_letters(edit.column), edit.row), prefix(text, row));
    let cells: Option<Vec<_>> = row.all("c").map(|cell| Some((column_of(cell)?, cell))).collect();
    let cells = cells.ok_or(Unreadable::Unsupported)?;
    let old = cells.iter().find(|(column, _)| *column == edit.column).map(|(_, cell)| *cell);
    if old.is_some_and(|cell| cell.at(&["f"]).is_some()) {
        return Err(Fault::Formula(name));
    }
    let number = |number: f64| format!("><{x}v>{number}</{x}v>");
    let words = |words: &str| {
        format!(
            r#" t="inlineStr"><{x}is><{x}t xml:space="preserve">{}</{x}t></{x}is>"#,
            escaped(words)
        )
    };
    // Only a cell that holds a number is known to have a date's format.
    let is_serial = old.is_some_and(|cell| {
        cell.at(&["v"]).is_some() && cell.attribute("t").is_none_or(|t| t == "n")
    });
    let content = match &edit.entry {
        Entry::Number(value) => number(*value),
        Entry::Day(day) if is_serial => {
            let epoch = if in_1904 { date(1904, 1, 1) } else { date(1899, 12, 30) };
            number((day.duration_since(epoch).as_hours() / 24) as f64)
        }
        Entry::Day(day) => words(&day.to_string()),
        Entry::Text(text) => words(text),
    };
    let style = old.and_then(|cell| cell.attribute("s")?.parse::<u32>().ok());
    let style = style.map(|style| format!(r#" s="{style}""#)).unwrap_or_default();
    let next =
        cells.iter().find(|(column, _)| *column > edit.column).map(|(_, cell)| cell.range().start);
    let at = next.or(cells.last().map(|(_, cell)| cell.range().end)).ok_or(Fault::NoRow)?;
    Ok((
        old.map_or(at..at, |cell| cell.range()),
        format!(r#"<{x}c r="{name}"{style}{content}</{x}c>"#),
    ))
}

/// Formulas lose their saved results, which may now be wrong, and are worked out when the file opens.
fn sheet(text: &str, mut edits: Vec<&Edit>, in_1904: bool) -> Result<String, Fault> {
    let document = parse(text)?;
    let Some(data) = document.root_element().at(&["sheetData"]) else { return Ok(text.to_owned()) };
    let formulas =
        data.all("row").flat_map(|row| row.all("c")).filter(|cell| cell.at(&["f"]).is_some());
    let mut splices: Vec<_> =
        formulas.filter_map(|cell| Some((cell.at(&["v"])?.range(), String::new()))).collect();
    edits.sort_by_key(|edit| edit.column);
    for edit in edits {
        let row = data.all("row").find(|row| row.attribute("r") == Some(&edit.row.to_string()));
        splices.push(cell_splice(text, row.ok_or(Unreadable::Unsupported)?, edit, in_1904)?);
    }
    Ok(spliced(text, splices))
}

fn repacked(bytes: &[u8], changed: &HashMap<String, String>) -> zip::result::ZipResult<Vec<u8>> {
    let (mut old, mut new) =
        (ZipArchive::new(Cursor::new(bytes))?, ZipWriter::new(Cursor::new(Vec::new())));
    for at in 0..old.len() {
        let part = old.by_index_raw(at)?;
        match changed.get_key_value(&*String::from_utf8_lossy(part.name_raw())) {
            Some((name, text)) => {
                new.start_file(name, SimpleFileOptions::default())?;
                new.write_all(text.as_bytes())?;
            }
            None => new.raw_copy_file(part)?,
        }
    }
    Ok(new.finish()?.into_inner())
}

pub(super) fn edit(bytes: &[u8], edits: &[Edit]) -> Result<Vec<u8>, Fault> {
    let mut package = Package::open(bytes)?;
    let (text, links) = (package.text(WORKBOOK)?, package.links(WORKBOOK)?);
    let document = parse(&text)?;
    let root = document.root_element();
    let epoch = root.at(&["workbookPr"]).and_then(|settings| settings.attribute("date1904"));
    let mut changed = HashMap::new();
    for listed in root.at(&["sheets"]).ok_or(Unreadable::Corrupt)?.all("sheet") {
        let Some(part) = listed.value("id").and_then(|id| links.get(id)) else { continue };
        let own = edits.iter().filter(|edit| listed.attribute("name") == Some(&edit.sheet));
        let edited =
            sheet(&package.text(part)?, own.collect(), matches!(epoch, Some("1" | "true")))?;
        changed.insert(part.clone(), edited);
    }
    if let Some(settings) = root.at(&["calcPr"]) {
        let at = settings.range().start + "<calcPr".len() + prefix(&text, settings).len();
        let old = settings.attribute_node("fullCalcOnLoad").map_or(at..at, |old| old.range());
        changed.insert(
            WORKBOOK.to_owned(),
            spliced(&text, vec![(old, r#" fullCalcOnLoad="1""#.to_owned())]),
        );
    }
    Ok(repacked(bytes, &changed).map_err(|_| Unreadable::Corrupt)?)
}
