//! A sheet, a Bitable table or a file as rows under a header: finding a row, and totalling a column.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Fault;
use crate::language::cells::{day, figure, find_column, is_total_label};
use crate::language::notation::Notation;
use crate::language::numerals::rounded;
use crate::language::{excerpt, folded, match_key};
use crate::limits::VALUE_CHARS;

const HEADER_WITHIN: usize = 20;
const GROUPS: usize = 15;
/// A longer run of digits is a phone number or an id, which a number's cell would spoil.
const NUMBER_DIGITS: usize = 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The file's, the spreadsheet's or the base's name.
    pub book: String,
    pub name: String,
    pub home: Home,
    /// The number of the grid's first row.
    pub top: usize,
    pub grid: Vec<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Home {
    File,
    Sheet {
        token: String,
        id: String,
    },
    /// With each row's id, and each column's type.
    Base {
        token: String,
        id: String,
        records: Vec<String>,
        kinds: Vec<i64>,
    },
}

/// A value as a cell should hold it. Text is never a formula.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Text(String),
    Number(f64),
    Day(Date),
}

/// One cell of a file. Both are counted from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub sheet: String,
    pub row: usize,
    pub column: usize,
    pub entry: Entry,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub by: String,
    /// With none, rows were counted.
    pub of: Option<String>,
    pub unit: String,
    /// The largest first.
    pub groups: Vec<(String, f64)>,
    /// How many smaller groups there are, and their sum.
    pub others: usize,
    pub others_sum: f64,
    pub sum: f64,
    pub rows: usize,
    /// The numbers of the table's own rows of totals.
    pub left_out: Vec<usize>,
}

pub struct Records<'a> {
    pub header: Vec<String>,
    /// Each with its number.
    pub rows: Vec<(usize, &'a [String])>,
    notation: Notation,
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", |text| text.trim())
}

/// The columns' names, if `top` has names that span several of `under`, and others with nothing under
/// them. A merged cell reads as blanks or as repeats.
fn two_row_header(top: &[String], under: &[String]) -> Option<Vec<String>> {
    let is_used = |at: &usize| !cell(top, *at).is_empty() || !cell(under, *at).is_empty();
    let columns: Vec<_> = (0..=(0..top.len().max(under.len())).rfind(is_used)?).collect();
    let goes_on = |a: &usize, b: &usize| ["", cell(top, *a)].contains(&cell(top, *b));
    let (mut names, mut has_span, mut has_single) = (Vec::new(), false, false);
    for span in columns.chunk_by(goes_on) {
        let name = cell(top, span[0]);
        let is_own = |at: &usize| !["", name].contains(&cell(under, *at));
        if span.len() > 1 && !name.is_empty() && span.iter().all(is_own) {
            has_span = true;
            names.extend(span.iter().map(|at| format!("{name} {}", cell(under, *at))));
        } else if span.iter().any(is_own) {
            return None;
        } else {
            has_single |= !name.is_empty();
            names.extend(span.iter().map(|at| cell(top, *at).to_owned()));
        }
    }
    (has_span && has_single).then_some(names)
}

impl Table {
    pub fn title(&self) -> String {
        if self.name.is_empty() {
            self.book.clone()
        } else {
            format!("{} · {}", self.book, self.name)
        }
    }

    /// The header is the first row that is more than half as wide as the widest, which passes over a title.
    pub fn records(&self) -> Records<'_> {
        let width = |row: &Vec<String>| {
            row.iter().filter(|cell| !cell.trim().is_empty()).collect::<HashSet<_>>().len()
        };
        let widest = self.grid.iter().take(HEADER_WITHIN).map(width).max().unwrap_or_default();
        let at = match self.home {
            Home::Base { .. } => 0,
            _ => self.grid.iter().position(|row| 2 * width(row) > widest).unwrap_or_default(),
        };
        let pair = |top: usize| {
            let names = two_row_header(self.grid.get(top)?, self.grid.get(top + 1)?)?;
            (!matches!(self.home, Home::Base { .. })).then_some((names, top + 1))
        };
        let single = || (self.grid.get(at).cloned().unwrap_or_default(), at);
        let (header, at) = pair(at).or_else(|| pair(at.checked_sub(1)?)).unwrap_or_else(single);
        let repeated = &self.grid[at.saturating_sub(1)..self.grid.len().min(at + 1)];
        let rows = self.grid.iter().zip(self.top..).skip(at + 1);
        let rows = rows.filter(|(row, _)| width(row) > 0 && !repeated.contains(row));
        let rows = rows.map(|(row, number)| (number, row.as_slice())).collect();
        Records { header, rows, notation: Notation::of(&self.grid) }
    }
}

impl Records<'_> {
    /// By its name, or by words that only its name holds, as 金额 for 金额（元）.
    pub fn column(&self, name: &str) -> Result<usize, Fault> {
        let known = || self.header.iter().filter(|name| !name.is_empty()).cloned().collect();
        find_column(&self.header, name).ok_or_else(|| Fault::NoColumn(name.to_owned(), known()))
    }

    /// The rows that have each value: in its column, or with none in any.
    pub fn matching(&self, wanted: &[(Option<usize>, &str)]) -> Vec<(usize, &[String])> {
        let plain = |text: &str| {
            let text = self.notation.plain(text.trim());
            day(&text).map_or_else(|| match_key(&text), |day| day.to_string())
        };
        let wanted: Vec<_> = wanted.iter().map(|(column, value)| (*column, plain(value))).collect();
        let has = |row: &[String], (column, value): &(Option<usize>, String)| match column {
            Some(column) => plain(cell(row, *column)) == *value,
            None => row.iter().any(|cell| plain(cell) == *value),
        };
        self.rows
            .iter()
            .filter(|(_, row)| wanted.iter().all(|one| has(row, one)))
            .copied()
            .collect()
    }

    /// With each cell under its column's name.
    pub fn words(&self, row: &[String]) -> String {
        let cells = row.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
        let named = |(at, text): (usize, &String)| format!("{}: {text}", cell(&self.header, at));
        cells.map(named).collect::<Vec<_>>().join("; ")
    }

    /// A number and its unit.
    fn figure(&self, text: &str) -> Option<(f64, String)> {
        figure(&self.notation.plain(&folded(text)))
    }

    /// No row is passed over in silence: one that is no number is a fault.
    pub fn totals(
        &self,
        rows: &[(usize, &[String])],
        by: usize,
        of: Option<usize>,
    ) -> Result<Totals, Fault> {
        let name = |column| cell(&self.header, column).to_owned();
        let mut totals = Totals { by: name(by), of: of.map(name), ..Totals::default() };
        let mut places = HashMap::new();
        for (number, row) in rows {
            if [0, 1, by].into_iter().any(|column| is_total_label(cell(row, column))) {
                totals.left_out.push(*number);
                continue;
            }
            let (amount, unit) = match of.map(|column| cell(row, column)) {
                None => (1.0, String::new()),
                Some("" | "-" | "—" | "/") => continue,
                Some(text) => self.figure(text).ok_or_else(|| Fault::NotANumber {
                    row: *number,
                    text: excerpt(text, VALUE_CHARS),
                })?,
            };
            if totals.unit.is_empty() {
                totals.unit = unit;
            } else if !unit.is_empty() && unit != totals.unit {
                return Err(Fault::MixedUnits);
            }
            let at = *places.entry(match_key(cell(row, by))).or_insert(totals.groups.len());
            totals.groups.extend(
                (at == totals.groups.len()).then(|| (excerpt(cell(row, by), VALUE_CHARS), 0.0)),
            );
            totals.groups[at].1 += amount;
            (totals.sum, totals.rows) = (totals.sum + amount, totals.rows + 1);
        }
        totals.groups.iter_mut().for_each(|(_, sum)| *sum = rounded(*sum));
        totals.groups.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        totals.sum = rounded(totals.sum);
        if totals.groups.len() > GROUPS {
            totals.others = totals.groups.len() - GROUPS;
            totals.others_sum = rounded(totals.groups.drain(GROUPS..).map(|(_, sum)| sum).sum());
        }
        if totals.rows == 0 { Err(Fault::NoRow) } else { Ok(totals) }
    }

    /// A number or a day only where most of the column is.
    pub fn entry(&self, column: usize, text: &str) -> Entry {
        let mostly = |is: &dyn Fn(&str) -> bool| {
            let cells = self.rows.iter().map(|(_, row)| cell(row, column));
            let cells: Vec<_> = cells.filter(|text| !text.is_empty()).collect();
            2 * cells.iter().filter(|text| is(text)).count() >= cells.len()
        };
        let is_number = |text: &str| matches!(self.value(text), Entry::Number(_));
        match self.value(text) {
            Entry::Number(number) if mostly(&is_number) => Entry::Number(number),
            Entry::Day(date) if mostly(&|text| day(text).is_some()) => Entry::Day(date),
            _ => Entry::Text(text.to_owned()),
        }
    }

    /// What a text is by itself. 70万 stays text, since the column may already count in 万.
    pub fn value(&self, text: &str) -> Entry {
        let whole = text.trim().split('.').next().unwrap_or_default();
        let is_code = whole.len() > 1 && whole.starts_with('0')
            || whole.len() > NUMBER_DIGITS && whole.bytes().all(|c| c.is_ascii_digit());
        match self
            .figure(text.trim())
            .filter(|_| !is_code && !text.contains(['万', '亿', 'k', 'K']))
        {
            Some((number, unit)) if unit == "%" => Entry::Number(rounded(number / 100.0)),
            Some((number, unit)) if ["", "元", "$", "€", "£"].contains(&&*unit) => {
                Entry::Number(number)
            }
            _ => day(text.trim()).map_or_else(|| Entry::Text(text.to_owned()), Entry::Day),
        }
    }
}
