//! Workbooks of Excel 97 to 2003, by the records of [MS-XLS]. calamine gives their values without
//! formats or fonts, and does not tell what is hidden.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use domain::material::{Omission, Unreadable};

use super::number::{Format, built_in};
use super::runs::RunStyle;
use super::sheet::{self, Rich, Sheet, Style, Value};
use super::{Outcome, Parts};

const FORMULA: u16 = 0x06;
const EOF: u16 = 0x0A;
const DATE_1904: u16 = 0x22;
const FILE_PASS: u16 = 0x2F;
const FONT: u16 = 0x31;
const CONTINUE: u16 = 0x3C;
const OBJ: u16 = 0x5D;
const COL_INFO: u16 = 0x7D;
const BOUND_SHEET: u16 = 0x85;
const MUL_RK: u16 = 0xBD;
const XF: u16 = 0xE0;
const MERGE_CELLS: u16 = 0xE5;
const SST: u16 = 0xFC;
const LABEL_SST: u16 = 0xFD;
const NUMBER: u16 = 0x203;
const LABEL: u16 = 0x204;
const BOOL_ERR: u16 = 0x205;
const STRING: u16 = 0x207;
const ROW: u16 = 0x208;
const RK: u16 = 0x27E;
const FORMAT: u16 = 0x41E;
const BOF: u16 = 0x809;
const BIFF8: usize = 0x600;

/// What is left of a record, and of those that continue it, last first.
struct Record<'a> {
    kind: u16,
    data: &'a [u8],
    more: Vec<&'a [u8]>,
}

fn split(stream: &[u8]) -> Option<(u16, &[u8], &[u8])> {
    let ([a, b, c, d], rest) = stream.split_first_chunk()?;
    let (data, rest) = rest.split_at_checked(u16::from_le_bytes([*c, *d]).into())?;
    Some((u16::from_le_bytes([*a, *b]), data, rest))
}

fn next_record<'a>(stream: &mut &'a [u8]) -> Outcome<Record<'a>> {
    let (kind, data, rest) = split(stream).ok_or(Unreadable::Corrupt)?;
    let mut more = Vec::new();
    *stream = rest;
    while let Some((CONTINUE, data, rest)) = split(stream) {
        more.push(data);
        *stream = rest;
    }
    more.reverse();
    Ok(Record { kind, data, more })
}

impl Record<'_> {
    fn bytes<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            while self.data.is_empty() {
                self.data = self.more.pop().ok_or(Unreadable::Corrupt)?;
            }
            (*byte, self.data) = (self.data[0], &self.data[1..]);
        }
        Ok(bytes)
    }

    fn byte(&mut self) -> Outcome<u8> {
        Ok(self.bytes::<1>()?[0])
    }

    fn shorts<const N: usize>(&mut self) -> Outcome<[usize; N]> {
        let mut shorts = [0; N];
        for short in &mut shorts {
            *short = u16::from_le_bytes(self.bytes()?).into();
        }
        Ok(shorts)
    }

    fn long(&mut self) -> Outcome<u32> {
        Ok(u32::from_le_bytes(self.bytes()?))
    }

    /// Where a text goes on in a further record, that says anew how wide its characters are.
    fn units(&mut self, count: usize, mut flags: u8) -> Outcome<Vec<u16>> {
        let mut units = Vec::new();
        while units.len() < count {
            if self.data.is_empty() {
                flags = self.byte()?;
            }
            units.push(match flags & 1 {
                0 => self.byte()?.into(),
                _ => u16::from_le_bytes(self.bytes()?),
            });
        }
        Ok(units)
    }

    fn text_of(&mut self, count: usize) -> Outcome<String> {
        let flags = if count == 0 { 0 } else { self.byte()? };
        Ok(String::from_utf16_lossy(&self.units(count, flags)?))
    }

    fn text(&mut self) -> Outcome<String> {
        let [count] = self.shorts()?;
        self.text_of(count)
    }

    fn rich(&mut self, fonts: &[RunStyle]) -> Outcome<Rich> {
        let ([count], flags) = (self.shorts()?, self.byte()?);
        let [changes] = if flags & 8 == 0 { [0] } else { self.shorts()? };
        let phonetic = if flags & 4 == 0 { 0 } else { self.long()? };
        let units = self.units(count, flags)?;
        let (mut runs, mut start, mut setting) = (Vec::new(), 0, None);
        for _ in 0..changes {
            let [end, font] = self.shorts()?;
            let end = end.clamp(start, count);
            runs.push((String::from_utf16_lossy(&units[start..end]), setting));
            (start, setting) = (end, fonts.get(font).copied());
        }
        runs.push((String::from_utf16_lossy(&units[start..]), setting));
        (0..phonetic).try_for_each(|_| self.byte().map(drop))?;
        Ok(runs.into())
    }

    /// A number packed into four bytes.
    fn packed(&mut self) -> Outcome<Value> {
        let bits = self.long()?;
        let number = match bits & 2 {
            0 => f64::from_bits(u64::from(bits & !3) << 32),
            _ => (bits.cast_signed() >> 2).into(),
        };
        Ok(Value::Number(if bits & 1 == 0 { number } else { number / 100.0 }))
    }
}

fn truth_or_error(code: u8, is_error: bool) -> Value {
    Value::Plain(Box::from(match (is_error, code) {
        (false, 0) => "FALSE",
        (false, _) => "TRUE",
        (true, 0x00) => "#NULL!",
        (true, 0x07) => "#DIV/0!",
        (true, 0x0F) => "#VALUE!",
        (true, 0x17) => "#REF!",
        (true, 0x1D) => "#NAME?",
        (true, 0x24) => "#NUM!",
        (true, _) => "#N/A",
    }))
}

#[derive(Default)]
struct Workbook {
    styles: Vec<Style>,
    strings: Vec<Rich>,
    /// Those that are shown, each with where its records start.
    sheets: Vec<(String, usize)>,
}

/// A compound file with no such workbook is a `.doc`, a `.ppt` or older still.
pub(super) fn read(bytes: &[u8], parts: &mut Parts) -> Outcome {
    let is_named = parts.name.to_lowercase().ends_with(".xls");
    let broken = if is_named { Unreadable::Corrupt } else { Unreadable::Unsupported };
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(|_| broken)?;
    let stream = file.open_stream("/Workbook").map_err(|_| Unreadable::Unsupported)?;
    let mut records = Vec::new();
    stream.take(bytes.len() as u64).read_to_end(&mut records).map_err(|_| Unreadable::Corrupt)?;
    let workbook = workbook(&records)?;
    let mut sheets = Vec::new();
    for (name, start) in &workbook.sheets {
        let records = records.get(*start..).ok_or(Unreadable::Corrupt)?;
        let mut sheet = read_sheet(records, &workbook.strings, parts)?;
        sheet.name.clone_from(name);
        sheets.push(sheet.shown(&workbook.styles, parts)?);
    }
    sheet::add(sheets, parts)
}

fn workbook(mut stream: &[u8]) -> Outcome<Workbook> {
    let (mut workbook, mut in_1904) = (Workbook::default(), false);
    let (mut fonts, mut codes, mut styles) = (Vec::new(), HashMap::new(), Vec::new());
    loop {
        let mut record = next_record(&mut stream)?;
        let kind = record.kind;
        match kind {
            BOF if record.shorts()? != [BIFF8] => return Err(Unreadable::Unsupported),
            FILE_PASS => return Err(Unreadable::Encrypted),
            DATE_1904 => in_1904 = record.shorts()? == [1],
            FONT => {
                let [_, flags, _, _, height] = record.shorts()?;
                let height = [None, Some("superscript"), Some("subscript"), None][height & 3];
                // No font has the number 4.
                fonts.extend((fonts.len() == 4).then_some(RunStyle::Plain));
                fonts.push(RunStyle::new(flags & 8 != 0, height));
            }
            FORMAT => {
                let [id] = record.shorts()?;
                codes.insert(id, record.text()?);
            }
            XF => styles.push(record.shorts()?),
            BOUND_SHEET => {
                let (start, [state, kind, count]) = (record.long()?, record.bytes()?);
                let name = record.text_of(count.into())?;
                workbook
                    .sheets
                    .extend((state & 3 == 0 && kind == 0).then_some((name, start as usize)));
            }
            SST => {
                record.bytes::<8>()?;
                while !(record.data.is_empty() && record.more.is_empty()) {
                    workbook.strings.push(record.rich(&fonts)?);
                }
            }
            EOF => break,
            _ => {}
        }
    }
    let style = |[font, id]: [usize; 2]| Style {
        format: Format::new(codes.get(&id).map_or(built_in(id as u32), |code| code), in_1904),
        setting: fonts.get(font).copied().unwrap_or_default(),
    };
    Ok(Workbook { styles: styles.into_iter().map(style).collect(), ..workbook })
}

fn read_sheet(mut stream: &[u8], strings: &[Rich], parts: &mut Parts) -> Outcome<Sheet> {
    let (mut sheet, mut depth) = (Sheet::default(), 0);
    // A formula's text comes in a later record.
    let mut waiting: Option<[usize; 3]> = None;
    loop {
        let mut record = next_record(&mut stream)?;
        let kind = record.kind;
        match kind {
            BOF => depth += 1,
            EOF if depth <= 1 => return Ok(sheet),
            EOF => depth -= 1,
            // A chart's own records.
            _ if depth > 1 => {}
            ROW => {
                let [row, _, _, _, _, _, flags] = record.shorts()?;
                sheet.hidden_rows.extend((flags & 0x20 != 0).then_some(row));
            }
            COL_INFO => {
                let [first, last, width, _, flags] = record.shorts()?;
                if flags & 1 != 0 || width == 0 {
                    sheet.hide_columns(first, last);
                }
            }
            MERGE_CELLS => {
                for _ in 0..record.shorts::<1>()?[0] {
                    let [top, bottom, left, right] = record.shorts()?;
                    sheet.merges.push([top..=bottom, left..=right]);
                }
            }
            // A text box, a tick box or an option button.
            OBJ if matches!(record.shorts(), Ok([_, _, 6 | 11 | 12])) => {
                parts.omit(Omission::Objects)
            }
            STRING if let Some([row, column, style]) = waiting.take() => {
                sheet.put(row, column, style, Value::Plain(record.text()?.into()), parts)?;
            }
            MUL_RK => {
                let [row, first] = record.shorts()?;
                for column in first..first + record.data.len() / 6 {
                    let [style] = record.shorts()?;
                    sheet.put(row, column, style, record.packed()?, parts)?;
                }
            }
            FORMULA | NUMBER | RK | LABEL | LABEL_SST | BOOL_ERR => {
                let at @ [row, column, style] = record.shorts()?;
                match value(&mut record, strings)? {
                    Some(value) => sheet.put(row, column, style, value, parts)?,
                    None => waiting = Some(at),
                }
            }
            _ => {}
        }
    }
}

/// `None` for a formula that gives text.
fn value(record: &mut Record, strings: &[Rich]) -> Outcome<Option<Value>> {
    Ok(Some(match record.kind {
        RK => record.packed()?,
        LABEL => Value::Plain(record.text()?.into()),
        LABEL_SST => {
            Value::Rich(strings.get(record.long()? as usize).ok_or(Unreadable::Corrupt)?.clone())
        }
        BOOL_ERR => truth_or_error(record.byte()?, record.byte()? != 0),
        kind => match record.bytes()? {
            [is @ (1 | 2), _, code, _, _, _, 0xFF, 0xFF] if kind == FORMULA => {
                truth_or_error(code, is == 2)
            }
            [.., 0xFF, 0xFF] => return Ok(None),
            number => Value::Number(f64::from_le_bytes(number)),
        },
    }))
}
