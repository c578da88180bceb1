//! A document's passages.

use super::Checker;
use super::line::Line;
use super::markdown::Node;
use super::slide::marked_layout;
use crate::content::{Body, Text};
use crate::language::is_han;
use crate::language::patterns::{pattern, patterns};

patterns! { pattern:
    ALERT = r"^\[!([A-Za-z]+)\] *";
}

/// What sets the next line off, when several become one paragraph.
fn gap_after(words: &str) -> &'static str {
    match words.chars().last() {
        None | Some('。' | '；' | '：' | '！' | '？') => "",
        Some('.' | ';' | ':' | '!' | '?') => " ",
        _ if words.chars().any(is_han) => "；",
        _ => "; ",
    }
}

impl Checker<'_> {
    /// What is left of a block that is no title, section heading or diagram.
    pub(super) fn bodies(&mut self, node: &Node) -> Vec<Body> {
        let mut bodies = match node {
            Node::Heading(_, line) => vec![Body::Subheading(self.line(line))],
            Node::Paragraph(line) => vec![Body::Paragraph(self.line(line))],
            Node::Quote(lines) => self.quote(lines),
            Node::List { ordered: true, items } => vec![Body::Steps(self.list(items))],
            Node::List { items, .. } => vec![Body::Bullets(self.list(items))],
            Node::Table(rows) => self.table(rows).into_iter().collect(),
            Node::Mermaid(_) => Vec::new(),
        };
        let brief = &self.facts.brief;
        bodies.retain_mut(|body| {
            body.retain(|texts| texts.iter().any(|text| !text.plain(brief).is_empty()))
        });
        bodies
    }

    fn list(&mut self, items: &[Line]) -> Vec<Text> {
        let rows: Vec<_> = items.iter().map(|item| vec![item.clone()]).collect();
        self.rows(&rows, &[]).into_iter().flatten().flatten().collect()
    }

    fn quote(&mut self, lines: &[Line]) -> Vec<Body> {
        let (mut lines, mut is_advice) = (lines.to_vec(), false);
        if let Some(first) = lines.first_mut()
            && let Some(alert) = ALERT.captures(&first.text)
        {
            is_advice = alert[1].eq_ignore_ascii_case("tip");
            *first = first.slice(alert[0].len()..first.text.len());
        }
        let texts = self.list(&lines).into_iter();
        if !is_advice {
            return texts.map(Body::Callout).collect();
        }
        let brief = &self.facts.brief;
        let add = |all: Text, more: Text| {
            let gap = gap_after(&all.plain(brief));
            all.then(Text::words(gap)).then(more)
        };
        Vec::from_iter(texts.reduce(add).map(|all| Body::Suggestion(all.joined())))
    }

    fn table(&mut self, rows: &[Vec<Line>]) -> Option<Body> {
        let (names, rows) = rows.split_first()?;
        let mut names = names.clone();
        let (corner, chart) = marked_layout(names.first()?);
        names[0] = corner;
        let header: Vec<_> = names.iter().map(|name| self.plain(name)).collect();
        // A row's number is no figure, and would be cut as one.
        let is_numbered = rows
            .iter()
            .zip(1..)
            .all(|(row, number): (_, usize)| row.len() > 1 && row[0].text == number.to_string());
        let skip = usize::from(is_numbered);
        let cells: Vec<_> = rows.iter().map(|row| row[skip..].to_vec()).collect();
        let checked = self.rows(&cells, names.get(skip..)?).into_iter().flatten();
        let row = |(cells, number): (Vec<Text>, usize)| {
            is_numbered.then(|| Text::words(number.to_string())).into_iter().chain(cells).collect()
        };
        let rows: Vec<Vec<Text>> = checked.zip(1..).map(row).collect();
        let mut table =
            Body::Table { header, rows, chart: chart.filter(|layout| layout.is_chart()) };
        let is_unsuited =
            table.as_slide("").is_some_and(|slide| slide.layout.is_chart() && !self.suits(&slide));
        if let (Body::Table { chart, .. }, true) = (&mut table, is_unsuited) {
            *chart = None;
        }
        Some(table)
    }
}
