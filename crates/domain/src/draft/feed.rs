//! A `Data:` line, which stands for a table that code copies or adds up from a source's rows.

use super::evidence::Record;
use super::print::escaped;
use super::slide::LAYOUT;
use super::{Corpus, Problem};
use crate::content::Series;
use crate::language::cells::is_total;
use crate::language::folded;
use crate::language::numerals::decimal;
use crate::language::patterns::{caseless, patterns};
use crate::material::{Cell, LongTable};
use crate::review::Fault;

patterns! { caseless:
    DATA = r"^(?:data|数据) *[:：] *(?<ids>s[0-9][^|]*)\|(?<columns>[^|]+)(?<options>\|.*)?$";
    BY = "^(?:by +|按 *)(.+?)(?:汇总)?$";
}

/// `Data: s1.1-s1.9 | Sales, Target | by Region | Total | **North**`
struct Feed<'a> {
    columns: Vec<&'a str>,
    by: Option<&'a str>,
    /// The name of a last row that adds up the others.
    total: Option<&'a str>,
    highlighted: Vec<&'a str>,
}

struct Row {
    alias: String,
    cells: Vec<Cell>,
}

/// The header, and then the rows. Names are plain, and other cells are in the draft format.
type Table = Vec<Vec<String>>;

fn unbolded(words: &str) -> Option<&str> {
    words.strip_prefix("**")?.strip_suffix("**")
}

/// The one heading that is that name, or else the one that holds it.
fn heading<'h>(headings: &[&'h str], name: &str) -> Option<&'h str> {
    let name = folded(name);
    let mut alike = headings.iter().filter(|own| folded(own).contains(&name));
    let exact = headings.iter().find(|own| folded(own) == name);
    exact.or_else(|| alike.next().filter(|first| alike.all(|other| other == *first))).copied()
}

/// What a row has under a heading, be that one of its cells or a part of its name.
fn value_under<'c>(cells: &'c [Cell], name: &str) -> Option<&'c str> {
    if let Some(cell) = cells.iter().find(|cell| folded(&cell.series) == folded(name)) {
        return Some(&cell.value);
    }
    let Cell { axis, subject, .. } = cells.first()?;
    // A name that came before is numbered.
    let subject = subject.rsplit_once(" (").map_or(&**subject, |(own, _)| own);
    if folded(axis) == folded(name) {
        return Some(subject);
    }
    let at = axis.split(' ').position(|own| folded(own) == folded(name))?;
    subject.split(' ').nth(at).filter(|_| subject.split(' ').count() == axis.split(' ').count())
}

impl<'a> Feed<'a> {
    fn new(columns: &'a str, options: &'a str) -> Self {
        let columns: Vec<_> = columns.split([',', '，', '、']).map(str::trim).collect();
        let options: Vec<_> = options.split('|').map(str::trim).collect();
        Self {
            by: options.iter().find_map(|option| Some(BY.captures(option)?.get(1)?.as_str())),
            total: options.iter().copied().find(|option| is_total(option)),
            highlighted: columns.iter().chain(&options).filter_map(|name| unbolded(name)).collect(),
            columns: columns.into_iter().map(|name| unbolded(name).unwrap_or(name)).collect(),
        }
    }

    /// Fails with the name that is in no row.
    fn listed(&self, corpus: &Corpus, records: &[usize]) -> Result<Table, &'a str> {
        let rows =
            records.iter().map(|at| &corpus.records[*at]).filter(|row| !row.cells.is_empty());
        let written = |row: &Record| Row {
            alias: row.alias.clone(),
            cells: row.cells.iter().map(|cell| row.as_written(cell)).collect(),
        };
        let rows: Vec<_> = rows.map(written).collect();
        let headings: Vec<_> =
            rows.iter().flat_map(|row| &row.cells).map(|cell| &*cell.series).collect();
        let columns = self.columns.iter().map(|name| heading(&headings, name).ok_or(*name));
        let columns: Vec<_> = columns.collect::<Result<_, _>>()?;
        let adds = self.by.or(self.total).is_some();
        let rows: Vec<_> =
            rows.iter().filter(|row| !adds || !is_total(&row.cells[0].subject)).collect();
        let mut groups: Vec<(&str, Vec<_>)> = Vec::new();
        for row in &rows {
            let name = match self.by {
                Some(by) => value_under(&row.cells, by).ok_or(by)?,
                None => &row.cells[0].subject,
            };
            match groups.iter_mut().find(|(own, _)| *own == name && self.by.is_some()) {
                Some((_, group)) => group.push(row),
                None => groups.push((name, vec![row])),
            }
        }
        groups.extend(self.total.map(|name| (name, rows.iter().collect())));
        let line = |(name, group): &(&str, Vec<&&Row>)| {
            let cell = |column: &&str| {
                let cells = group
                    .iter()
                    .filter_map(|row| Some((&*row.alias, value_under(&row.cells, column)?)));
                let (ids, values): (Vec<_>, Vec<_>) = cells.unzip();
                if let [value] = values[..] {
                    return Some(format!("[{}]({})", escaped(value), ids[0]));
                }
                // Shares do not add up.
                let series =
                    Series::read(column, 0, &values).ok().filter(|own| !own.is_percent())?;
                let sum = series.notation.write(series.numbers().sum());
                Some(format!("[{}]({} \"sum({column})\")", escaped(&sum), ids.join(",")))
            };
            [name.to_string()]
                .into_iter()
                .chain(columns.iter().map(|name| cell(name).unwrap_or_default()))
                .collect()
        };
        let axis = self.by.or(rows.first().map(|row| &*row.cells[0].axis)).unwrap_or_default();
        let header = [axis].iter().chain(&columns).map(|name| name.to_string()).collect();
        Ok([header].into_iter().chain(groups.iter().map(line)).collect())
    }

    fn long(&self, table: &LongTable, id: &str) -> Result<Table, &'a str> {
        let by = self.by.ok_or("by")?;
        let columns = self.columns.iter().map(|name| table.heading(name).ok_or(*name));
        let columns: Vec<_> = columns.collect::<Result<_, _>>()?;
        let groups =
            table.groups(by).ok_or(by)?.into_iter().map(|name| (format!(", {by}={name}"), name));
        let line = |(condition, name): (String, String)| {
            let cell = |column: &&str| {
                let arguments = format!("{column}{condition}");
                let sum = table.work_out("sum", &arguments).filter(|sum| !sum.is_share)?;
                Some(format!("[{}]({id} \"sum({arguments})\")", decimal(sum.result)))
            };
            [name]
                .into_iter()
                .chain(columns.iter().map(|name| cell(name).unwrap_or_default()))
                .collect()
        };
        let rows = groups.chain(self.total.map(|name| (String::new(), name.to_owned()))).map(line);
        let header = [by].iter().chain(&columns).map(|name| name.to_string()).collect();
        Ok([header].into_iter().chain(rows).collect())
    }

    fn markdown(&self, mut table: Table, layout: &str) -> String {
        let is_highlighted = |name: &str| {
            let own = name.split(['(', '（']).next().unwrap_or_default().trim();
            self.highlighted.iter().any(|other| [own, name].map(folded).contains(&folded(other)))
        };
        let (header, rows) = table.split_at_mut(1);
        for name in header[0].iter_mut().chain(rows.iter_mut().map(|row| &mut row[0])) {
            let stars = if is_highlighted(name) { "**" } else { "" };
            *name = format!("{stars}{}{stars}", escaped(name));
        }
        table[0][0] += layout;
        format!("\n{}\n", super::print::table(&table[0], &table[1..]))
    }
}

/// With a table in place of each `Data:` line. Its cells are then checked like any others.
pub(super) fn fed(markdown: &str, corpus: &Corpus, problems: &mut Vec<Problem>) -> String {
    let mut fed = |line: &str| {
        let layout = LAYOUT.find(line).map_or("", |found| found.as_str());
        let Some(found) = DATA.captures(line[..line.len() - layout.len()].trim()) else {
            return line.to_owned();
        };
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        let (feed, (records, unknown)) =
            (Feed::new(part("columns"), part("options")), corpus.resolve(part("ids")));
        let long = records.iter().find_map(|at| Some((corpus.tables.get(at)?, *at)));
        let table = match (long, unknown.first()) {
            (_, Some(id)) => Err((Fault::NoSuchMessage, *id)),
            (Some((table, at)), _) => {
                feed.long(table, &corpus.records[at].alias).map_err(|name| (Fault::Formula, name))
            }
            (None, _) => feed.listed(corpus, &records).map_err(|name| (Fault::Formula, name)),
        };
        table.map(|table| feed.markdown(table, layout)).unwrap_or_else(|(fault, name)| {
            let problem = Problem::new(fault, line).instead(format!("{name} ?"));
            problems.push(Problem { sentence: line.to_owned(), ..problem });
            String::new()
        })
    };
    markdown.lines().map(&mut fed).collect::<Vec<_>>().join("\n")
}
