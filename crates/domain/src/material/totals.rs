//! The totals that anyone would ask of a long table: overall, and by each column that sorts its rows
//! into groups.

use std::collections::HashMap;

use askama::Template;

use super::long::{LongTable, Numbers, aggregate, iso_day};
use crate::guard::personal;
use crate::language::numerals::decimal;
use crate::language::patterns::{caseless, patterns};
use crate::language::{Language, excerpt};
use crate::limits::{TABLE_ROWS, VALUE_CHARS};

/// Up to this many groups are all given. Of more, the `LARGEST` are.
const GROUPS: usize = 36;
const LARGEST: usize = 10;
const GROUPINGS: usize = 8;
/// The columns of figures that each grouping gives.
const MEASURES: usize = 6;

patterns! { caseless:
    CODE = r"[序编单账工学卡]号|[编代条]码|邮编|电话|手机|^[年月日周]份?$|年度|季度|^#$|(?:^|[ _])(?:id|no\.?|code|zip|phone|sku|year|quarter|month|week|day)$";
    RATE = r"单价|均|率|比|年龄|[评得]分|折扣|温度|[%％]|\b(?:price|rate|ratio|average|avg|age|score|rating|margin|discount|temperature|per)\b";
}

pub(super) enum Words<'a> {
    Whole { rows: usize, columns: &'a str },
    FirstRows { shown: usize, rows: usize },
    Overall,
    By(&'a str),
    Largest { by: &'a str, measure: &'a str, shown: usize, groups: usize },
    Function(&'a str),
    Blank,
}

#[derive(Template)]
#[template(path = "extract/totals.zh.txt")]
struct Chinese<'a> {
    words: &'a Words<'a>,
}

#[derive(Template)]
#[template(path = "extract/totals.en.txt")]
struct English<'a> {
    words: &'a Words<'a>,
}

impl Words<'_> {
    pub fn words(&self, language: Language) -> String {
        let words = match language {
            Language::Zh => Chinese { words: self }.to_string(),
            Language::En => English { words: self }.to_string(),
        };
        words.trim().to_owned()
    }
}

/// A small table of results. Each row has a name, and figures under their headings.
pub(super) struct Totals {
    pub title: String,
    /// `None` for rows that no chart should compare.
    pub axis: Option<String>,
    pub rows: Vec<(String, Vec<(String, String)>)>,
}

struct Measure<'a> {
    column: usize,
    heading: &'a str,
    numbers: Numbers,
    /// Prices and shares are averaged, since their sum means nothing.
    is_rate: bool,
}

impl Measure<'_> {
    fn over(&self, function: &str, rows: &[usize]) -> Option<f64> {
        aggregate(function, rows.iter().filter_map(|row| self.numbers.each[*row]))
    }

    fn usual(&self) -> &'static str {
        if self.is_rate { "avg" } else { "sum" }
    }

    fn written(&self, function: &str, rows: &[usize]) -> Option<String> {
        let result = self.over(function, rows)?;
        let step = if result.abs() < 1.0 { 1e4 } else { 100.0 };
        let size = if function == "avg" { (result * step).round() / step } else { result }.abs();
        let (sign, digits) = (if result < 0.0 { "-" } else { "" }, decimal(size));
        Some(match self.numbers.unit.as_str() {
            unit @ ("$" | "€" | "£") => format!("{sign}{unit}{digits}"),
            unit => format!("{sign}{digits}{unit}"),
        })
    }
}

type Groups = Vec<(String, Vec<usize>)>;

/// In the order in which they first come.
fn grouped<'a>(names: impl Iterator<Item = &'a str>) -> Groups {
    let (mut groups, mut places) = (Groups::new(), HashMap::new());
    for (row, name) in names.enumerate() {
        let at = *places.entry(name).or_insert(groups.len());
        groups.extend((at == groups.len()).then(|| (name.to_owned(), Vec::new())));
        groups[at].1.push(row);
    }
    groups
}

impl LongTable {
    /// Whether it holds personal data, masked yet or not. That is neither totalled nor grouped by.
    fn is_personal(&self, column: usize) -> bool {
        self.cells(column).any(|cell| cell.starts_with('['))
            || self.cells(column).take(2 * TABLE_ROWS).any(|cell| !personal::find(cell).is_empty())
    }

    fn measures(&self) -> Vec<Measure<'_>> {
        let named = self.header.iter().enumerate().filter(|(_, heading)| !CODE.is_match(heading));
        let named = named.filter(|(column, _)| !self.is_personal(*column));
        let measures = named.filter_map(|(column, heading)| {
            // 3月 and 2026年 name a period.
            let numbers =
                self.numbers(column).filter(|read| !["月", "年"].contains(&&*read.unit))?;
            let is_rate = numbers.unit == "%" || RATE.is_match(heading);
            Some(Measure { column, heading, numbers, is_rate })
        });
        measures.collect()
    }

    /// A column of dates by month. One that spans many goes by year, and one within a month by day.
    fn periods(&self, column: usize) -> Option<Groups> {
        let day = |cell: &str| if cell.is_empty() { Some(String::new()) } else { iso_day(cell) };
        let days: Vec<String> = self.cells(column).map(day).collect::<Option<_>>()?;
        let by = |length: usize| grouped(days.iter().map(|day| day.get(..length).unwrap_or("")));
        let mut periods = match by(7) {
            months if months.len() == 1 => by(10),
            months if months.len() > GROUPS => by(4),
            months => months,
        };
        periods.sort();
        Some(periods)
    }

    fn by(&self, column: usize, measures: &[&Measure], language: Language) -> Option<Totals> {
        let (by, periods) = (self.header[column].as_str(), self.periods(column));
        let is_dated = periods.is_some();
        let mut groups = periods.unwrap_or_else(|| grouped(self.cells(column)));
        let count = Some(groups.len()).filter(|count| (2..=self.rows.len() / 2).contains(count))?;
        if count > GROUPS && !is_dated {
            let ranked = measures.first().filter(|measure| !measure.is_rate);
            let size = |rows: &[usize]| match ranked {
                Some(measure) => measure.over("sum", rows).unwrap_or_default(),
                None => rows.len() as f64,
            };
            let mut sized: Vec<_> = groups.into_iter().map(|each| (size(&each.1), each)).collect();
            sized.sort_by(|(a, _), (b, _)| b.total_cmp(a));
            groups = sized.into_iter().take(LARGEST).map(|(_, group)| group).collect();
            let rows = Words::Function("count").words(language);
            let measure = ranked.map_or(rows.as_str(), |measure| measure.heading);
            let title = Words::Largest { by, measure, shown: LARGEST, groups: count };
            return Some(self.listed(column, title, groups, measures, language));
        }
        Some(self.listed(column, Words::By(by), groups, measures, language))
    }

    fn listed(
        &self,
        column: usize,
        title: Words,
        groups: Groups,
        measures: &[&Measure],
        language: Language,
    ) -> Totals {
        let said = |function| Words::Function(function).words(language);
        let row = |(name, rows): (String, Vec<usize>)| {
            let figures = measures.iter().filter_map(|measure| {
                let heading = match measure.is_rate {
                    true => format!("{} {}", said("avg"), measure.heading),
                    false => measure.heading.to_owned(),
                };
                Some((heading, measure.written(measure.usual(), &rows)?))
            });
            let figures = figures.chain([(said("count"), rows.len().to_string())]).collect();
            let name = if name.is_empty() { Words::Blank.words(language) } else { name };
            (excerpt(&name, VALUE_CHARS), figures)
        };
        let (title, axis) = (title.words(language), Some(self.header[column].clone()));
        Totals { title, axis, rows: groups.into_iter().map(row).collect() }
    }

    /// With whether it has any column of figures.
    pub(super) fn totals(&self, language: Language) -> (Vec<Totals>, bool) {
        let (measures, all) = (self.measures(), Vec::from_iter(0..self.rows.len()));
        let [sum, average, least, most] = ["sum", "avg", "min", "max"].map(|function| {
            let meant = measures.iter().filter(|measure| function != "sum" || !measure.is_rate);
            let figures = meant.filter_map(|measure| {
                Some((measure.heading.to_owned(), measure.written(function, &all)?))
            });
            (Words::Function(function).words(language), figures.collect())
        });
        let title = Words::Overall.words(language);
        let overall = [
            Totals { title: title.clone(), axis: Some(String::new()), rows: vec![sum, average] },
            Totals { title, axis: None, rows: vec![least, most] },
        ];
        // Amounts tend to follow the counts and prices that make them, so the last lead.
        let mut chosen: Vec<&Measure> = measures.iter().rev().collect();
        chosen.sort_by_key(|measure| measure.is_rate);
        chosen.truncate(MEASURES);
        let others = (0..self.header.len()).filter(|at| measures.iter().all(|m| m.column != *at));
        let others = others.filter(|column| !self.is_personal(*column));
        let groupings = others.filter_map(|column| self.by(column, &chosen, language));
        (overall.into_iter().chain(groupings.take(GROUPINGS)).collect(), !measures.is_empty())
    }
}
