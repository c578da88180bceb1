//! A table with too many rows to read through, which code totals, groups and filters.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::grid::Table;
use super::merged::{is_below, is_beside, is_filled};
use crate::language::cells::{day, figure, find_column, is_total_label};
use crate::language::match_key;
use crate::language::numerals::rounded;
use crate::language::patterns::{caseless, patterns};

patterns! { caseless:
    CONDITION = r"^([^<>=!]+)(!=|<>|>=|<=|=|>|<)(.*)$";
}

const MOST_GROUPS: usize = 36;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LongTable {
    pub(super) header: Vec<String>,
    /// Without its own rows of totals.
    pub(super) rows: Vec<Vec<String>>,
}

/// A column as numbers, with one for each row that has any.
pub(super) struct Numbers {
    pub each: Vec<Option<f64>>,
    pub unit: String,
    /// No cell has a scale or a unit of its own, so those of the heading apply.
    pub is_bare: bool,
}

/// What a function such as `sum` gave.
pub(crate) struct Aggregate<'a> {
    pub result: f64,
    /// The heading that gives its scale, if the cells have none.
    pub heading: Option<&'a str>,
    pub is_share: bool,
}

/// `None` if there is nothing to work on.
pub(super) fn aggregate(function: &str, numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let numbers: Vec<f64> = numbers.collect();
    let (all, count) = (numbers.iter().copied(), numbers.len() as f64);
    let result = match function {
        "sum" => all.sum(),
        "count" => count,
        "min" => all.fold(f64::MAX, f64::min),
        "max" => all.fold(f64::MIN, f64::max),
        _ => all.sum::<f64>() / count,
    };
    (!numbers.is_empty()).then(|| rounded(result))
}

/// As `2026-03-01`, without any time of day.
pub(super) fn iso_day(cell: &str) -> Option<String> {
    Some(day(cell.split([' ', 'T']).next()?)?.to_string())
}

/// A day compares with a month or a year as a part of it.
fn compare(cell: &str, wanted: &str) -> Option<Ordering> {
    if let Some(day) = iso_day(cell) {
        let wanted = iso_day(wanted).unwrap_or_else(|| wanted.to_owned());
        let is_period = matches!(wanted.len(), 4 | 7 | 10) && !wanted.contains('/');
        return Some(day.get(..wanted.len()).filter(|_| is_period)?.cmp(&wanted));
    }
    match figure(wanted).and_then(|(wanted, unit)| Some((figure(cell)?, wanted, unit))) {
        Some(((own, own_unit), wanted, unit)) if unit.is_empty() || unit == own_unit => {
            own.partial_cmp(&wanted)
        }
        _ => (match_key(cell) == match_key(wanted)).then_some(Ordering::Equal),
    }
}

impl LongTable {
    pub(super) fn of(table: &Table) -> Self {
        let width = table.rows.iter().map(|(_, row)| row.len()).max().unwrap_or_default();
        let heading = |column: usize| {
            let first = table.rows.iter().find_map(|(_, row)| row.get(column));
            match table.heading(column) {
                "" => crate::material::column_letters(column + 1),
                heading => table.measured(heading, first.map_or("", String::as_str)),
            }
        };
        let is_record = |row: &&[String]| {
            !row.iter().filter(|cell| is_filled(cell)).take(2).any(|cell| is_total_label(cell))
        };
        let own = |cell: &String| match is_below(cell) || is_beside(cell) {
            true => String::new(),
            false => cell.clone(),
        };
        let rows = table.rows.iter().map(|(_, row)| *row).filter(is_record);
        Self {
            header: (0..width).map(heading).collect(),
            rows: rows.map(|row| row.iter().map(own).collect()).collect(),
        }
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.get(column).map_or("", String::as_str))
    }

    pub(crate) fn heading(&self, name: &str) -> Option<&str> {
        Some(&self.header[find_column(&self.header, name)?])
    }

    /// A column's distinct values in order of appearance, or its months in order if it has days.
    /// `None` if they are too many to list.
    pub(crate) fn groups(&self, name: &str) -> Option<Vec<String>> {
        let (mut groups, mut has_days) = (Vec::<String>::new(), false);
        for cell in self.cells(find_column(&self.header, name)?).filter(|cell| is_filled(cell)) {
            let month = iso_day(cell).and_then(|day| Some(day.get(..7)?.to_owned()));
            has_days |= month.is_some();
            let group = month.unwrap_or_else(|| cell.to_owned());
            if groups.iter().all(|known| match_key(known) != match_key(&group)) {
                groups.push(group);
            }
            if groups.len() > MOST_GROUPS {
                return None;
            }
        }
        if has_days {
            groups.sort();
        }
        Some(groups)
    }

    /// Words such as n/a are passed over, as a spreadsheet does. `None` if a total would mislead:
    /// units differ, or a cell that was masked or has digits is no number.
    pub(super) fn numbers(&self, column: usize) -> Option<Numbers> {
        let mut read = Numbers { each: Vec::new(), unit: String::new(), is_bare: true };
        let mut words = 0;
        for cell in self.cells(column) {
            let Some((number, unit)) = figure(cell) else {
                words += usize::from(cell.contains(char::is_alphabetic));
                if cell.contains(|c: char| c.is_ascii_digit() || c == '[') {
                    return None;
                }
                read.each.push(None);
                continue;
            };
            read.is_bare &= unit.is_empty() && !cell.contains(char::is_alphabetic);
            if read.unit.is_empty() {
                read.unit = unit;
            } else if !unit.is_empty() && unit != read.unit {
                return None;
            }
            read.each.push(Some(number));
        }
        (read.each.iter().flatten().count() > words).then_some(read)
    }

    /// Which rows meet a condition such as `Region=North` or `Date>=2026-03`.
    fn meeting(&self, condition: &str) -> Option<Vec<bool>> {
        let (_, [name, sign, wanted]) = CONDITION.captures(condition)?.extract();
        let wanted = wanted.trim().trim_matches(['\'', '"', '“', '”']);
        let is_unequal = matches!(sign, "!=" | "<>");
        let meets = |cell| match compare(cell, wanted) {
            order if is_unequal => order != Some(Ordering::Equal),
            Some(Ordering::Less) => sign.starts_with('<'),
            Some(Ordering::Equal) => sign.ends_with('='),
            Some(Ordering::Greater) => sign.starts_with('>'),
            None => false,
        };
        let met: Vec<bool> = self.cells(find_column(&self.header, name)?).map(meets).collect();
        // A misspelt value would otherwise leave out nothing, unnoticed.
        (!is_unequal || met.contains(&false)).then_some(met)
    }

    /// The arguments are a column and any conditions. `None` if they name nothing, or no row.
    pub(crate) fn work_out(&self, function: &str, arguments: &str) -> Option<Aggregate<'_>> {
        let arguments = arguments.split([',', '，']).map(str::trim);
        let (conditions, names): (Vec<_>, Vec<_>) = arguments
            .filter(|argument| !["", "*"].contains(argument))
            .partition(|argument| CONDITION.is_match(argument));
        let met: Vec<_> =
            conditions.iter().map(|each| self.meeting(each)).collect::<Option<_>>()?;
        let rows = (0..self.rows.len()).filter(|row| met.iter().all(|each| each[*row]));
        let count = |rows: Vec<usize>| {
            let result = aggregate(function, rows.into_iter().map(|_| 1.0))?;
            Some(Aggregate { result, heading: None, is_share: false })
        };
        let column = match names[..] {
            [] if function == "count" => return count(rows.collect()),
            [name] => find_column(&self.header, name)?,
            _ => return None,
        };
        if function == "count" {
            let has = |row: &usize| self.rows[*row].get(column).is_some_and(|c| is_filled(c));
            return count(rows.filter(has).collect());
        }
        let (numbers, heading) = (self.numbers(column)?, self.header[column].as_str());
        Some(Aggregate {
            result: aggregate(function, rows.filter_map(|row| numbers.each[row]))?,
            heading: numbers.is_bare.then_some(heading),
            is_share: numbers.unit == "%" || heading.contains(['%', '％']),
        })
    }
}
