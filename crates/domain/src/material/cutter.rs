//! Cutting a material into the passages that facts cite: paragraphs and the rows of tables.

use std::collections::{BTreeSet, HashMap};

use super::form::{self, Entry};
use super::grid::{self, Found, Table};
use super::merged::{is_below, is_beside};
use super::place::Location;
use super::totals::{Totals, Words};
use super::{
    Cell, CellRole, Excerpt, LEFT_OUT, Locator, LongTable, Material, Omission, PartBody, Passage,
    is_filled,
};
use crate::facts::SourceKind;
use crate::language::notation::Notation;
use crate::language::patterns::{pattern, patterns};
use crate::language::vocabulary::ORDINALS;
use crate::language::{Language, excerpt, single_spaced};
use crate::limits::TABLE_ROWS;

const HEADING_CHARS: usize = 60;

/// A table with more rows gets totals. One that is too long to list shows this many.
const SAMPLE_ROWS: usize = 60;

/// What is listed of a long table with no figures, whose totals say little.
const WORDY_ROWS: usize = 1000;

patterns! { pattern:
    /// 一、 and 2.1. In 3 个目标 and 2.0 版本 the digits are part of the heading.
    NUMBERING = format!(r"^(?:[(（][{ORDINALS}0-9]+[)）]|[{ORDINALS}0-9]{{1,3}}[、)）]|第[{ORDINALS}0-9]+(?:章|节|部分)[ :：]|[0-9]{{1,2}}(?:\.[1-9][0-9]?)*\. |[0-9]{{1,2}}(?:\.[1-9])+ ) *");
}

impl Material {
    /// `number` tells it from the task's other materials.
    pub fn excerpt(&self, number: usize, language: Language) -> Excerpt {
        let stem = self.name.rsplit_once('.').filter(|(_, ending)| {
            ending.len() <= 4 && ending.chars().all(|c| c.is_ascii_alphabetic())
        });
        let name = heading(stem.map_or(&self.name, |(stem, _)| stem));
        let mut cutter = Cutter {
            material: self,
            number,
            language,
            section: name.clone(),
            tables: 0,
            read: Excerpt {
                name: self.name.clone(),
                title: name,
                passages: Vec::new(),
                omissions: BTreeSet::new(),
            },
        };
        for (at, part) in self.parts.iter().enumerate() {
            match &part.body {
                PartBody::Heading(text) => cutter.open(text, at == 0),
                PartBody::Text(text) => cutter.prose(&part.at, text),
                PartBody::Table(rows) => cutter.grid(&part.at, rows, at == 0),
                PartBody::Omitted(omission) => cutter.read.omissions.extend([*omission]),
            }
        }
        cutter.read
    }
}

fn heading(text: &str) -> String {
    let text = single_spaced(text);
    excerpt(NUMBERING.replace(&text, "").trim_end_matches([':', '：']), HEADING_CHARS)
}

struct Cutter<'a> {
    material: &'a Material,
    number: usize,
    language: Language,
    section: String,
    tables: usize,
    read: Excerpt,
}

impl Cutter<'_> {
    fn open(&mut self, text: &str, is_title: bool) {
        let text = heading(text);
        if text.is_empty() {
            return;
        }
        if is_title {
            self.read.title.clone_from(&text);
        }
        self.section = text;
    }

    fn next_id(&self) -> String {
        SourceKind::Passage.id(format_args!("{}-{}", self.number, self.read.passages.len() + 1))
    }

    fn push(&mut self, id: String, at: &Locator, place: String, text: String, cells: Vec<Cell>) {
        let address = self.material.url.as_deref();
        let url = address.filter(|url| url.starts_with("https://") || url.starts_with("http://"));
        let url = url.map(|url| match at {
            Locator::Block { id: Some(id), .. } if !url.contains('#') => format!("{url}#{id}"),
            _ => url.to_owned(),
        });
        let section = self.section.clone();
        self.read.passages.push(Passage { id, section, place, url, text, cells, table: None });
    }

    fn prose(&mut self, at: &Locator, text: &str) {
        if text.contains(char::is_alphanumeric) {
            let place = Location::Part(at).words(self.language);
            self.push(self.next_id(), at, place, text.trim().to_owned(), Vec::new());
        }
    }

    fn grid(&mut self, at: &Locator, rows: &[Vec<String>], opens: bool) {
        let tidy = |row: &Vec<String>| match *row == [LEFT_OUT] {
            true => row.clone(),
            false => row.iter().map(|cell| single_spaced(cell)).collect(),
        };
        let written: Vec<Vec<String>> = rows.iter().map(tidy).collect();
        let notation = Notation::of(&written);
        if let Some(entries) = form::read(&written) {
            return self.form(at, &entries, &notation, opens);
        }
        let plain = |row: &Vec<String>| row.iter().map(|cell| notation.plain(cell)).collect();
        let rows: Vec<Vec<String>> = written.iter().map(plain).collect();
        for found in grid::read(&rows) {
            match found {
                Found::Title(text) => self.open(text, opens && self.read.passages.is_empty()),
                Found::Note { row, column, text } => self.prose(&moved(at, row, column), text),
                Found::Table(mut table) => {
                    self.tables += 1;
                    let section = self.section.clone();
                    if table.rows.len() > SAMPLE_ROWS {
                        self.long(at, &mut table);
                    }
                    self.table(at, &table, &written, &notation);
                    self.section = section;
                }
            }
        }
    }

    fn place(&self, at: &Locator, row: usize, column: usize) -> String {
        match at {
            Locator::Block { .. } => {
                Location::Row { table: self.tables, row: row + 1 }.words(self.language)
            }
            _ => Location::Part(&moved(at, row, column)).words(self.language),
        }
    }

    fn form(&mut self, at: &Locator, entries: &[Entry], notation: &Notation, opens: bool) {
        self.tables += 1;
        let id = self.next_id();
        for (&Entry { row, column, name, value }, number) in entries.iter().zip(1..) {
            let Some(name) = name else {
                match number {
                    1 => self.open(value, opens),
                    _ => self.prose(&moved(at, row, column), value),
                }
                continue;
            };
            let cell = Cell {
                axis: String::new(),
                subject: name.to_owned(),
                series: String::new(),
                value: notation.plain(value),
                role: if notation.is_ambiguous(value) { CellRole::Words } else { CellRole::Value },
                place: self.place(at, row, column),
            };
            let (place, text) = (cell.place.clone(), format!("{name} · {value}"));
            self.push(format!("{id}-{number}"), at, place, text, vec![cell]);
        }
    }

    /// Adds a passage for the whole table and those of its totals, and cuts it to the rows to list.
    fn long(&mut self, at: &Locator, table: &mut Table) {
        let (whole, language, section) =
            (LongTable::of(table), self.language, self.section.clone());
        let (first, last) = (table.rows[0].0, table.rows[table.rows.len() - 1].0);
        let end = self.place(at, last, whole.header.len().saturating_sub(1));
        let (start, end) = (self.place(at, first, 0), end.rsplit('!').next().unwrap_or_default());
        let place = if start == end { start } else { format!("{start}–{end}") };
        let ((totals, has_figures), rows) = (whole.totals(language), whole.rows.len());
        let used = |column: &usize| whole.cells(*column).any(is_filled);
        let columns = (0..whole.header.len()).filter(used).map(|at| whole.header[at].as_str());
        let columns = columns.collect::<Vec<_>>().join(" | ");
        let text = Words::Whole { rows, columns: &columns }.words(language);
        self.push(self.next_id(), at, place.clone(), text, Vec::new());
        if let Some(passage) = self.read.passages.last_mut() {
            passage.table = Some(whole);
        }
        for each in totals {
            self.section = format!("{section} · {}", each.title);
            self.totals(at, &place, each);
        }
        let shown = match has_figures {
            true if table.rows.len() > TABLE_ROWS => SAMPLE_ROWS,
            _ => WORDY_ROWS,
        };
        self.section = if table.rows.len() > shown {
            table.rows.truncate(shown);
            self.read.omissions.insert(Omission::Rows);
            format!("{section} · {}", Words::FirstRows { shown, rows }.words(language))
        } else {
            section
        };
    }

    fn totals(&mut self, at: &Locator, place: &str, Totals { axis, rows, .. }: Totals) {
        let id = self.next_id();
        for ((name, figures), number) in rows.into_iter().filter(|row| !row.1.is_empty()).zip(1..) {
            let said = figures.iter().map(|(heading, figure)| format!(" · {heading} {figure}"));
            let text = name.clone() + &said.collect::<String>();
            let Some(axis) = &axis else {
                self.push(self.next_id(), at, place.to_owned(), text, Vec::new());
                continue;
            };
            let cell = |(series, value)| Cell {
                axis: axis.clone(),
                subject: name.clone(),
                series,
                value,
                role: CellRole::Value,
                place: place.to_owned(),
            };
            let cells = figures.into_iter().map(cell).collect();
            self.push(format!("{id}-{number}"), at, place.to_owned(), text, cells);
        }
    }

    /// Quotes come from the `written` rows.
    fn table(&mut self, at: &Locator, table: &Table, written: &[Vec<String>], notation: &Notation) {
        let (id, (labels, columns)) = (self.next_id(), table.columns());
        let across = table.runs_across(&columns);
        let axis = if across { String::new() } else { grid::label(&table.header, &labels) };
        let (mut seen, names) = (HashMap::new(), table.labels(&labels));
        for (nth, (&(row, cells), name)) in table.rows.iter().zip(&names).enumerate() {
            let times = seen.entry(name).and_modify(|times| *times += 1).or_insert(1);
            let label = if *times > 1 { format!("{name} ({times})") } else { name.clone() };
            let (mut text, mut read) = (name.clone(), Vec::new());
            for &column in &columns {
                let Some(value) = cells.get(column).filter(|cell| is_filled(cell)) else {
                    continue;
                };
                // A merged figure is for all the rows and columns that it spans, together.
                let shares = |(_, row): &&(usize, &[String])| {
                    row.get(column).is_some_and(|cell| is_below(cell))
                };
                let down = table.rows[nth + 1..].iter().take_while(shares).count();
                let right = cells[column + 1..].iter().take_while(|cell| is_beside(cell)).count();
                let heading = self.together((column..=column + right).map(|at| table.heading(at)));
                let all = self.together(names[nth..=nth + down].iter().map(String::as_str));
                text += &format!(" · {}", format!("{heading} {}", written[row][column]).trim());
                text.extend((all != *name).then(|| format!(" ({all})")));
                let label = if all == *name { label.clone() } else { all };
                let (subject, series) = if across { (heading, label) } else { (label, heading) };
                let is_words = notation.is_ambiguous(value);
                read.push(Cell {
                    axis: axis.clone(),
                    subject,
                    series: table.measured(&series, value),
                    value: value.clone(),
                    role: if is_words { CellRole::Words } else { table.role(column) },
                    place: self.place(at, row, column),
                });
            }
            if let Some(place) = read.first().map(|first| first.place.clone()) {
                self.push(format!("{id}-{}", row + 1), at, place, text, read);
            }
        }
    }

    fn together<'a>(&self, names: impl Iterator<Item = &'a str>) -> String {
        let mut names: Vec<_> = names.collect();
        names.dedup();
        names.join(if self.language == Language::Zh { "、" } else { " + " })
    }
}

fn moved(at: &Locator, down: usize, right: usize) -> Locator {
    match at.clone() {
        Locator::Cell { sheet, row, column } => {
            Locator::Cell { sheet, row: row + down, column: column + right }
        }
        other => other,
    }
}
