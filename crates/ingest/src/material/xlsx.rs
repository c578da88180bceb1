//! XLSX workbooks. They are read here, since calamine tells neither what is hidden nor which runs
//! of a text are raised or struck out.

use std::collections::{HashMap, HashSet};

use domain::language::patterns::{pattern, patterns};
use domain::material::{Locator, Omission, Unreadable};
use quick_xml::events::{BytesStart, Event};
use regex::Captures;
use roxmltree::Node;

use super::number::{Format, built_in};
use super::package::{Element, Package, WORKBOOK, is_on, is_true, parse};
use super::runs::RunStyle;
use super::sheet::{self, Rich, Sheet, Style, Value};
use super::{Outcome, Parts, drawing};

const LAST_ROW: usize = 1 << 20;

patterns! { pattern:
    ESCAPE = "_x([0-9A-Fa-f]{4})_";
}

pub(super) fn read(package: &mut Package, parts: &mut Parts) -> Outcome {
    let (text, relations) = (package.text(WORKBOOK)?, package.relations(WORKBOOK)?);
    let document = parse(&text)?;
    let workbook = document.root_element();
    let is_set = |element, name| is_true(workbook.at(&[element]).and_then(|own| own.value(name)));
    let mut part = |kind| package.related(WORKBOOK, kind);
    let styles = part("styles")?.map(|text| styles(&text, is_set("workbookPr", "date1904")));
    let styles = styles.transpose()?.unwrap_or_default();
    let strings =
        part("sharedStrings")?.map(|text| strings(&text)).transpose()?.unwrap_or_default();
    let mut sheets = Vec::new();
    for entry in workbook.all("sheets").flat_map(|list| list.all("sheet")) {
        let link = relations.iter().find(|link| Some(&*link.id) == entry.value("id"));
        let is_shown = matches!(entry.value("state"), None | Some("visible"));
        let Some(link) = link.filter(|link| is_shown && link.kind() == "worksheet") else {
            continue;
        };
        let mut reader = SheetReader { strings: &strings, ..SheetReader::default() };
        walk(&package.text(&link.target)?, |step| reader.take(step, parts))?;
        let SheetReader { mut sheet, zeros, has_results, .. } = reader;
        // Some libraries save 0 for every formula, and leave the work to whoever opens the file.
        if is_set("calcPr", "fullCalcOnLoad") && !has_results && !zeros.is_empty() {
            sheet.remove(&zeros);
            parts.omit(Omission::Formulas);
        }
        sheet.name = entry.value("name").unwrap_or_default().to_owned();
        read_drawings(package, &link.target, &mut sheet, parts)?;
        sheets.push(sheet.shown(&styles, parts)?);
    }
    sheet::add(sheets, parts)
}

/// A chart is passed over, since its data is in the cells.
fn read_drawings(
    package: &mut Package,
    part: &str,
    sheet: &mut Sheet,
    parts: &mut Parts,
) -> Outcome {
    for link in package.relations(part)? {
        if matches!(link.kind(), "ctrlProp" | "control" | "oleObject" | "package") {
            parts.omit(Omission::Objects);
        }
        if link.kind() != "drawing" || !package.has(&link.target) {
            continue;
        }
        let (text, links) = (package.text(&link.target)?, package.links(&link.target)?);
        let document = parse(&text)?;
        for node in document.descendants().filter(|node| drawing::is_shown(*node)) {
            let lines = match node.name() {
                "sp" => drawing::lines(node),
                "relIds" => drawing::diagram(node, package, &links, parts)?,
                _ => {
                    drawing::note_unread(node, parts.last_block(), package, &links, parts);
                    continue;
                }
            };
            let from = node.ancestors().find_map(|above| above.at(&["from"]));
            let [row, column] = ["row", "col"].map(|name| {
                let number = from.and_then(|from| from.at(&[name])?.text()?.parse::<u32>().ok());
                number.unwrap_or_default() as usize + 1
            });
            let at = Locator::Cell { sheet: sheet.name.clone(), row, column };
            sheet.notes.extend(lines.into_iter().map(|line| (at.clone(), line)));
        }
    }
    Ok(())
}

/// By their position, which cells give.
fn styles(text: &str, in_1904: bool) -> Outcome<Vec<Style>> {
    let document = parse(text)?;
    let listed = |list, name| document.root_element().all(list).flat_map(move |l| l.all(name));
    let number = |node: Node, name| node.value(name)?.parse::<u32>().ok();
    let codes: HashMap<_, _> = listed("numFmts", "numFmt")
        .filter_map(|format| Some((number(format, "numFmtId")?, format.value("formatCode")?)))
        .collect();
    let setting = |font: Node| RunStyle::new(is_on(font.at(&["strike"])), None);
    let fonts: Vec<_> = listed("fonts", "font").map(setting).collect();
    let mut formats = HashMap::new();
    let style = |style: Node| {
        let id = number(style, "numFmtId").unwrap_or_default();
        let code = codes.get(&id).copied().unwrap_or_else(|| built_in(id));
        let font = number(style, "fontId").and_then(|font| fonts.get(font as usize));
        let format = formats.entry(id).or_insert_with(|| Format::new(code, in_1904)).clone();
        Style { format, setting: font.copied().unwrap_or_default() }
    };
    Ok(listed("cellXfs", "xf").map(style).collect())
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

/// Sheets and their strings are too large to hold as trees.
fn walk(text: &str, mut take: impl FnMut(Step) -> Outcome) -> Outcome {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0_usize);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(|_| Unreadable::Corrupt)? {
            Event::Start(tag) => {
                depth += 1;
                take(Step::Open(tag.local_name().as_ref(), &tag))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                take(Step::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => take(Step::Text(&text.xml10_content()))?,
            Event::CData(text) => take(Step::Text(&text))?,
            Event::GeneralRef(name) => {
                let written = format!("&{};", &*name);
                let text =
                    quick_xml::escape::unescape(&written).map_err(|_| Unreadable::Corrupt)?;
                take(Step::Text(&text))?;
            }
            Event::Eof => return if depth == 0 { Ok(()) } else { Err(Unreadable::Corrupt) },
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}

fn number<T: std::str::FromStr>(tag: &BytesStart, name: &str) -> Option<T> {
    attribute(tag, name)?.parse().ok()
}

/// The row and column of `B3`.
fn position(name: &str) -> Option<(usize, usize)> {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let letters =
        Some(letters.bytes().filter(u8::is_ascii_uppercase)).filter(|_| letters.len() < 6)?;
    let column = letters.fold(0_usize, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1);
    Some((digits.parse::<usize>().ok()?.checked_sub(1)?.min(LAST_ROW), column.checked_sub(1)?))
}

fn unescaped(text: &str) -> String {
    let own = |found: &Captures| {
        let code = u32::from_str_radix(&found[1], 16).ok().and_then(char::from_u32);
        code.filter(|c| !c.is_control() || matches!(c, '\n' | '\t'))
            .map(String::from)
            .unwrap_or_default()
    };
    ESCAPE.replace_all(text, own).into_owned()
}

#[derive(Default)]
struct RichReader {
    runs: Vec<(String, Option<RunStyle>)>,
    setting: Option<RunStyle>,
    in_text: bool,
    /// A guide to pronunciation.
    in_ruby: bool,
}

impl RichReader {
    fn take(&mut self, step: Step) {
        match step {
            Step::Open("rPr", _) => self.setting = Some(RunStyle::Plain),
            Step::Open("strike", tag)
                if is_true(attribute(tag, "val").as_deref().or(Some("1"))) =>
            {
                self.setting = Some(RunStyle::Struck);
            }
            Step::Open("vertAlign", tag) => {
                let is_struck = self.setting == Some(RunStyle::Struck);
                self.setting = Some(RunStyle::new(is_struck, attribute(tag, "val").as_deref()));
            }
            Step::Open("t", _) if !self.in_ruby => {
                self.in_text = true;
                self.runs.push((String::new(), self.setting.take()));
            }
            Step::Open("rPh", _) => self.in_ruby = true,
            Step::Close("rPh") => self.in_ruby = false,
            Step::Close("t" | "r") => (self.in_text, self.setting) = (false, None),
            Step::Text(text) if self.in_text => {
                self.runs.last_mut().into_iter().for_each(|(run, _)| run.push_str(text));
            }
            _ => {}
        }
    }

    fn finish(&mut self) -> Rich {
        self.runs.drain(..).map(|(text, setting)| (unescaped(&text), setting)).collect()
    }
}

fn strings(text: &str) -> Outcome<Vec<Rich>> {
    let (mut strings, mut reader) = (Vec::new(), RichReader::default());
    walk(text, |step| {
        match step {
            Step::Close("si") => strings.push(reader.finish()),
            step => reader.take(step),
        }
        Ok(())
    })?;
    Ok(strings)
}

#[derive(Default)]
struct SheetReader<'a> {
    strings: &'a [Rich],
    sheet: Sheet,
    /// The formulas whose saved value is 0, and whether any has another.
    zeros: HashSet<(usize, usize)>,
    has_results: bool,
    /// Those of the next cell, which need not say where it is.
    row: usize,
    column: usize,
    cell: CellReader,
}

#[derive(Default)]
struct CellReader {
    kind: String,
    style: usize,
    is_formula: bool,
    value: Option<String>,
    in_value: bool,
    inline: RichReader,
}

impl SheetReader<'_> {
    fn take(&mut self, step: Step, parts: &mut Parts) -> Outcome {
        let is_hidden = |tag, size| {
            is_true(attribute(tag, "hidden").as_deref()) || number(tag, size) == Some(0.0)
        };
        match step {
            Step::Open("col", tag) if is_hidden(tag, "width") => {
                let [first, last] =
                    ["min", "max"].map(|end| number::<usize>(tag, end).unwrap_or(1));
                self.sheet.hide_columns(first.saturating_sub(1), last.saturating_sub(1));
            }
            Step::Open("row", tag) => {
                let row = number::<usize>(tag, "r").and_then(|row| row.checked_sub(1));
                (self.row, self.column) = (row.unwrap_or(self.row).min(LAST_ROW), 0);
                self.sheet.hidden_rows.extend(is_hidden(tag, "ht").then_some(self.row));
            }
            Step::Close("row") => self.row += 1,
            Step::Open("c", tag) => {
                let at = attribute(tag, "r").and_then(|name| position(&name));
                (self.row, self.column) = at.unwrap_or((self.row, self.column));
                let (kind, style) = (attribute(tag, "t"), number(tag, "s").unwrap_or_default());
                self.cell =
                    CellReader { kind: kind.unwrap_or_default(), style, ..Default::default() };
            }
            Step::Open("f", _) => self.cell.is_formula = true,
            Step::Open("v", _) => {
                (self.cell.value, self.cell.in_value) = (Some(String::new()), true)
            }
            Step::Close("v") => self.cell.in_value = false,
            Step::Text(text) if self.cell.in_value => {
                self.cell.value.get_or_insert_default().push_str(text)
            }
            Step::Close("c") => {
                if let Some(value) = self.value(parts)? {
                    self.sheet.put(self.row, self.column, self.cell.style, value, parts)?;
                }
                self.column += 1;
            }
            Step::Open("mergeCell", tag) => {
                let name = attribute(tag, "ref").unwrap_or_default();
                let ends = name.split_once(':').and_then(|(a, b)| position(a).zip(position(b)));
                self.sheet.merges.extend(ends.map(|(a, b)| [a.0..=b.0, a.1..=b.1]));
            }
            step => self.cell.inline.take(step),
        }
        Ok(())
    }

    fn value(&mut self, parts: &mut Parts) -> Outcome<Option<Value>> {
        let CellReader { kind, is_formula, value, inline, .. } = &mut self.cell;
        if !inline.runs.is_empty() {
            return Ok(Some(Value::Rich(inline.finish())));
        }
        let saved =
            value.as_deref().map(str::trim).filter(|text| kind == "str" || !text.is_empty());
        let Some(text) = saved else {
            if *is_formula {
                parts.omit(Omission::Formulas);
            }
            return Ok(None);
        };
        match *is_formula {
            true if text == "0" => self.zeros.extend([(self.row, self.column)]),
            is_formula => self.has_results |= is_formula,
        }
        Ok(Some(match kind.as_str() {
            "s" => {
                let shared = text.parse().ok().and_then(|at: usize| self.strings.get(at));
                Value::Rich(shared.ok_or(Unreadable::Corrupt)?.clone())
            }
            "b" => Value::Plain(if is_true(Some(text)) { "TRUE" } else { "FALSE" }.into()),
            "d" => {
                let time = text.trim_end_matches('Z').trim_end_matches("T00:00:00");
                Value::Plain(time.replace('T', " ").into())
            }
            "" | "n" if let Ok(number) = text.parse() => Value::Number(number),
            _ => Value::Plain(unescaped(text).into()),
        }))
    }
}
