//! Finding the tables in rows as people lay them out: titles, merged headers, notes and gaps.

use std::collections::HashSet;

use super::CellRole;
use super::merged::{LEFT_OUT, is_filled};
use crate::facts::Kind;
use crate::language::cells::{is_figure, is_period, is_total};
use crate::language::patterns::{caseless, patterns};
use crate::language::values::whole;
use crate::limits::TABLE_ROWS;

patterns! { caseless:
    SERIAL = r"^(?:序号|编号|no\.?|#|id)$";
    OWNER = r"负责人|责任人|^(?:owner|assignee|who|responsible|lead)$";
    UNIT_NOTE = r"^[(（]?(?:单位|units?)[:：] ?([^()（）]{1,16})[)）]?$";
}

/// With more rows than this, a table of periods would be too wide once turned.
const TURNED_ROWS: usize = 6;

fn is_date(cell: &str) -> bool {
    whole(cell).is_some_and(|value| value.kind == Kind::Date)
}

/// Rows are positions in the grid, from 0.
pub(super) enum Found<'a> {
    Title(&'a str),
    Note { row: usize, column: usize, text: &'a str },
    Table(Table<'a>),
}

#[derive(Default)]
pub(super) struct Table<'a> {
    pub header: Vec<String>,
    pub rows: Vec<(usize, &'a [String])>,
    /// From a line such as 单位：万元.
    unit: Option<&'a str>,
}

pub(super) fn read(grid: &[Vec<String>]) -> Vec<Found<'_>> {
    let first_filled = |row: &[String]| row.iter().position(|cell| is_filled(cell));
    let margin = grid.iter().filter_map(|row| first_filled(row)).min().unwrap_or_default();
    let is_list = grid.iter().all(|row| alone(row).is_some() || first_filled(row).is_none());
    let (mut found, mut table) = (Vec::new(), Table::default());
    let (mut after_gap, mut titled) = (false, is_list);
    for (at, row) in grid.iter().enumerate() {
        let Some(column) = first_filled(row) else {
            after_gap |= *row != [LEFT_OUT];
            continue;
        };
        // Telling figures from words is slow, and matters only where a header could stand.
        let wordy = (after_gap || table.rows.is_empty()) && !has_figures(row);
        let mut sample = table.rows.iter().take(TABLE_ROWS);
        let opens = after_gap && wordy && sample.any(|(_, row)| has_figures(row));
        let goes_on = !after_gap && !table.rows.is_empty();
        if opens {
            found.push(Found::Table(std::mem::take(&mut table)));
            titled = false;
        }
        after_gap = false;
        let started = !table.header.is_empty() || !table.rows.is_empty();
        let unit = alone(row).and_then(|text| UNIT_NOTE.captures(text)?.get(1));
        let leads_rows = || grid[at + 1..].iter().any(|row| distinct(row) > 1);
        // One word over the second column is a header with an empty corner.
        let is_header = || column == margin + 1 && grid.get(at + 1).is_some_and(|r| has_figures(r));
        // Among records, one with equal figures or with blanks is still a record.
        let is_record = |text: &str| {
            let cells = row.iter().filter(|cell| is_filled(cell)).count();
            let is_amid = goes_on && grid.get(at + 1).is_some_and(|next| distinct(next) > 1);
            let is_long = grid.len() > TABLE_ROWS;
            started && cells > 1 && is_figure(text) || is_long && is_amid && cells == 1
        };
        match alone(row).filter(|text| (started || is_list || !is_header()) && !is_record(text)) {
            _ if unit.is_some() && !started => table.unit = unit.map(|unit| unit.as_str()),
            Some(text) if !started && !titled && leads_rows() => {
                titled = true;
                found.push(Found::Title(text));
            }
            Some(text) => found.push(Found::Note { row: at, column, text }),
            None if !started && wordy => table.header.clone_from(row),
            None if wordy && table.goes_on_with(row, grid.get(at + 1)) => table.extend_header(row),
            // A header printed again on a new page.
            None if *row == table.header => {}
            None => table.rows.push((at, row)),
        }
    }
    if table.rows.is_empty() && !table.header.is_empty() {
        let only = grid.iter().position(|row| *row == table.header);
        table.rows.extend(only.map(|at| (at, &grid[at][..])));
        table.header.clear();
    }
    found.extend((!table.rows.is_empty()).then_some(Found::Table(table)));
    found
}

fn distinct(row: &[String]) -> usize {
    row.iter().filter(|cell| is_filled(cell)).collect::<HashSet<_>>().len()
}

/// The text of a row that has only one, however many merged cells hold it.
fn alone(row: &[String]) -> Option<&str> {
    let mut cells = row.iter().filter(|cell| is_filled(cell));
    let first = cells.next()?;
    // The rest of its row may be figures that it shares with the row above.
    let shares = row.iter().any(|cell| super::merged::is_below(cell));
    (!shares && cells.all(|cell| cell == first)).then_some(first)
}

/// Years over columns are headings, not figures.
fn has_figures(row: &[String]) -> bool {
    let cells: Vec<_> = row.iter().filter(|cell| !cell.is_empty()).collect();
    let years = cells.iter().filter(|cell| is_period(cell)).count() >= 2;
    cells.iter().skip(1).any(|cell| is_figure(cell) && !(years && is_period(cell)))
}

impl Table<'_> {
    /// Whether the row is the header's second line, under cells that span columns.
    fn goes_on_with(&self, row: &[String], next: Option<&Vec<String>>) -> bool {
        let is_span = |pair: &[String]| !pair[0].is_empty() && pair[0] == pair[1];
        let mut pairs = self.header.windows(2).zip(row.windows(2));
        let spans = pairs.any(|(upper, lower)| is_span(upper) && !is_span(lower));
        let unmerged = row.first().is_some_and(String::is_empty)
            && self.header.first().is_some_and(|corner| !corner.is_empty());
        let filled = |row: &[String]| row.iter().filter(|cell| !cell.is_empty()).count();
        let groups = 2 * filled(&self.header) <= filled(row);
        let fills_gaps = filled(&self.header) < filled(row)
            && self.header.first().is_some_and(|corner| !corner.is_empty())
            && next.is_some_and(|next| has_figures(next));
        self.rows.is_empty() && (spans || unmerged || groups || fills_gaps)
    }

    fn extend_header(&mut self, row: &[String]) {
        self.header.resize(self.header.len().max(row.len()), String::new());
        let mut upper = String::new();
        for (heading, lower) in self.header.iter_mut().zip(row) {
            if !heading.is_empty() {
                upper.clone_from(heading);
            }
            if !lower.is_empty() && *lower != upper {
                *heading = format!("{upper} {lower}").trim().to_owned();
            }
        }
    }

    pub fn heading(&self, column: usize) -> &str {
        self.header.get(column).map_or("", String::as_str)
    }

    /// The name with the table's unit, for a figure that has none of its own.
    pub fn measured(&self, name: &str, cell: &str) -> String {
        let is_bare = whole(cell).is_some_and(|value| value.unit.is_none()) && is_figure(cell);
        match self.unit.filter(|_| is_bare && !name.contains(['(', '（'])) {
            Some(unit) if unit.is_ascii() => format!("{name} ({unit})"),
            Some(unit) => format!("{name}（{unit}）"),
            None => name.to_owned(),
        }
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        let cells = self.rows.iter().filter_map(move |(_, row)| row.get(column));
        cells.map(String::as_str).filter(|cell| is_filled(cell))
    }

    fn mostly(&self, column: usize, test: fn(&str) -> bool) -> bool {
        2 * self.cells(column).filter(|cell| test(cell)).count() > self.cells(column).count()
    }

    /// The columns that name a row, and then the others.
    pub fn columns(&self) -> (Vec<usize>, Vec<usize>) {
        let width = self.rows.iter().map(|(_, row)| row.len()).max().unwrap_or_default();
        let mut rest: Vec<usize> = (0..width).filter(|at| self.cells(*at).count() > 0).collect();
        if rest.len() > 2 {
            rest.retain(|at| !SERIAL.is_match(self.heading(*at)));
        }
        let has_figures = rest.iter().skip(1).any(|at| self.mostly(*at, is_figure));
        let names = |at: &usize| {
            !self.mostly(*at, is_figure)
                && !self.mostly(*at, is_date)
                && self.role(*at) == CellRole::Value
        };
        // In a schedule the work names the row, even where its date or its owner comes first.
        // So does a name that every row has after its figures.
        let follows_figures = |at: usize| {
            let is_measure = self.mostly(rest[0], is_figure) && !self.mostly(rest[0], is_period);
            is_measure && self.cells(rest[at]).collect::<HashSet<_>>().len() == self.rows.len()
        };
        let first = rest.iter().position(names).filter(|at| !has_figures || follows_figures(*at));
        let first = first.unwrap_or_default();
        let mut labels: Vec<usize> = rest.get(first).copied().into_iter().collect();
        rest.retain(|at| !labels.contains(at));
        while rest.len() > 1 && names(&rest[0]) && self.repeats(&labels) {
            labels.push(rest.remove(0));
        }
        (labels, rest)
    }

    fn repeats(&self, labels: &[usize]) -> bool {
        let mut seen = HashSet::new();
        !self.labels(labels).into_iter().all(|label| seen.insert(label))
    }

    /// Each row's name. CSV and PDF leave blanks under a merged cell, so leading ones mean "as above".
    pub fn labels(&self, columns: &[usize]) -> Vec<String> {
        let mut held = vec![String::new(); columns.iter().max().map_or(0, |last| last + 1)];
        let name = |(_, row): &(usize, &[String])| {
            let cell =
                |at: usize| row.get(at).filter(|c| is_filled(c)).cloned().unwrap_or_default();
            for &at in columns.iter().skip_while(|at| cell(**at).is_empty()) {
                held[at] = cell(at);
            }
            label(&held, columns)
        };
        self.rows.iter().map(name).collect()
    }

    pub fn role(&self, column: usize) -> CellRole {
        if OWNER.is_match(self.heading(column)) { CellRole::Owner } else { CellRole::Value }
    }

    /// A few measures across months or quarters compare along their rows.
    pub fn runs_across(&self, columns: &[usize]) -> bool {
        let periods = columns.iter().filter(|at| is_period(self.heading(**at))).count();
        let totals = columns.iter().filter(|at| is_total(self.heading(**at))).count();
        periods >= 3 && periods + totals == columns.len() && self.rows.len() <= TURNED_ROWS
    }
}

pub(super) fn label(row: &[String], labels: &[usize]) -> String {
    let mut words: Vec<&str> = labels.iter().filter_map(|at| row.get(*at)).map(|c| &**c).collect();
    words.retain(|word| is_filled(word));
    words.dedup();
    words.join(" ").trim().to_owned()
}
