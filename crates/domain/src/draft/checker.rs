//! Checking a passage as a whole, and cutting the sentences that may not be shown.

use std::collections::HashSet;

use super::facts::Facts;
use super::line::Line;
use super::markdown::{self, Node};
use super::sentence::{Binder, Sentence, SentenceContext, Use};
use super::{Corpus, Problem};
use crate::content::{Run, Text};
use crate::facts::{Brief, FactId, Status};
use crate::language::cells::is_total_label;
use crate::language::numerals::number_in;
use crate::review::Fault;

pub struct Checker<'a> {
    pub(super) corpus: &'a Corpus,
    pub(super) facts: Facts<'a>,
    pub(super) problems: Vec<Problem>,
    /// As in [`SentenceContext`].
    pub(super) counts: Vec<usize>,
    pub(super) links_only: bool,
}

/// A stop inside a link, or the one of "Dec. 3", ends no sentence.
fn sentences(line: &Line) -> Vec<Line> {
    let figures = crate::language::figure::written(&line.text, None);
    let spans = || {
        line.links.iter().map(|link| &link.span).chain(figures.iter().map(|figure| &figure.span))
    };
    // The space after a stop goes with its sentence, and so does a citation that follows it.
    let spaced = |end: usize| line.text.len() - line.text[end..].trim_start().len();
    let ends = crate::language::sentences::ends(&line.text).map(spaced).chain([line.text.len()]);
    let mut ends: Vec<_> =
        ends.filter(|end| spans().all(|span| *end <= span.start || *end >= span.end)).collect();
    ends.dedup();
    let mut start = 0;
    ends.into_iter().map(|end| line.slice(std::mem::replace(&mut start, end)..end)).collect()
}

impl Sentence {
    fn stands(&self) -> bool {
        self.problems.iter().all(|problem| !problem.fault.cuts())
    }
}

fn trimmed(text: &Text) -> Text {
    let mut text = text.joined();
    if let Some(Run::Words(last)) = text
        .0
        .iter_mut()
        .rfind(|run| !matches!(run, Run::Fact { show: crate::content::Show::Cite, .. }))
    {
        last.truncate(last.trim_end().len());
    }
    text.joined()
}

/// Whether a column's percentages come to 100, each having been rounded.
fn are_all_shares(rows: &[Vec<Line>], column: usize) -> bool {
    let share = |row: &Vec<Line>| number_in(row.get(column)?.text.trim().strip_suffix('%')?);
    let sum = rows.iter().map(share).sum::<Option<f64>>();
    sum.is_some_and(|sum| (sum - 100.0).abs() <= rows.len() as f64 / 2.0)
}

impl<'a> Checker<'a> {
    pub fn new(corpus: &'a Corpus, brief: &Brief) -> Self {
        let facts = Facts::new(corpus, brief.clone());
        Self { corpus, facts, problems: Vec::new(), counts: Vec::new(), links_only: false }
    }

    /// The sentences of a short reply that pass the checks, as plain text: one string for each line
    /// or list item.
    pub fn lines(&mut self, reply: &str) -> Vec<String> {
        let lines =
            markdown::parse(&reply.replace('\n', "\n\n")).into_iter().flat_map(|node| match node {
                Node::Heading(_, line) | Node::Paragraph(line) => vec![line],
                Node::List { items, .. } | Node::Quote(items) => items,
                Node::Table(_) | Node::Mermaid(_) => Vec::new(),
            });
        let rows: Vec<_> = lines.map(|line| vec![line]).collect();
        let checked = self.rows(&rows, &[]).into_iter().flatten().flatten();
        checked
            .map(|text| text.plain(&self.facts.brief))
            .filter(|words| !words.is_empty())
            .collect()
    }

    /// Empty if none of it may be shown.
    pub(super) fn line(&mut self, line: &Line) -> Text {
        self.rows(&[vec![line.clone()]], &[])
            .into_iter()
            .flatten()
            .flatten()
            .next()
            .unwrap_or_default()
    }

    pub(super) fn plain(&mut self, line: &Line) -> String {
        self.line(line).plain(&self.facts.brief)
    }

    /// Rows of cells that are read together: a table, a list or a slide. A row is `None` when cuts have
    /// taken its first cell, or all the others.
    pub(super) fn rows(&mut self, rows: &[Vec<Line>], header: &[Line]) -> Vec<Option<Vec<Text>>> {
        self.mixed_rows(&[(rows, header)])
    }

    /// Likewise, for groups of rows that each have a header of their own, or none.
    pub(super) fn mixed_rows(
        &mut self,
        groups: &[(&[Vec<Line>], &[Line])],
    ) -> Vec<Option<Vec<Text>>> {
        let rows = groups.iter().flat_map(|(rows, header)| {
            (0..rows.len()).map(move |at| (&rows[at], &rows[..at], header))
        });
        let mut bound: Vec<Vec<Vec<Sentence>>> =
            rows.map(|(row, above, header)| self.bind(row, above, header)).collect();
        let standing = bound.iter().flatten().flatten().filter(|sentence| sentence.stands());
        let shown: HashSet<FactId> =
            standing.flat_map(|sentence| &sentence.uses).map(|used| used.fact.clone()).collect();
        for sentence in bound.iter_mut().flatten().flatten() {
            sentence
                .problems
                .extend(sentence.uses.iter().filter_map(|used| self.misuse(used, &shown)));
            let placed = sentence
                .problems
                .iter()
                .map(|problem| Problem { sentence: sentence.words.clone(), ..problem.clone() });
            for problem in placed {
                if !self.problems.contains(&problem) {
                    self.problems.push(problem);
                }
            }
        }
        let row = |cells: Vec<Vec<Sentence>>| {
            let is_lost = |cell: &Vec<Sentence>| cell.iter().all(|sentence| !sentence.stands());
            let is_void = |cell: &Vec<Sentence>| {
                cell.iter().all(|sentence| !sentence.stands() || sentence.words.is_empty())
            };
            let (first, rest) = cells.split_first()?;
            let is_whole =
                !(is_lost(first) || rest.iter().any(is_lost) && rest.iter().all(is_void));
            let text = |cell: &Vec<Sentence>| {
                let kept = cell.iter().filter(|sentence| sentence.stands());
                trimmed(
                    &kept.fold(Text::default(), |text, sentence| text.then(sentence.text.clone())),
                )
            };
            is_whole.then(|| cells.iter().map(text).collect())
        };
        bound.into_iter().map(row).collect()
    }

    fn bind(&mut self, row: &[Line], above: &[Vec<Line>], header: &[Line]) -> Vec<Vec<Sentence>> {
        let links = row.iter().flat_map(|cell| &cell.links);
        let near: Vec<_> = links.flat_map(|link| self.corpus.resolve(&link.ids).0).collect();
        let mut cells = Vec::new();
        for (at, cell) in row.iter().enumerate() {
            let label = row.get(usize::from(at == 0)).filter(|_| row.len() > 1);
            let names = label.into_iter().chain(header.get(at)).map(|name| name.text.as_str());
            let subject = names.collect::<Vec<_>>().join(" ");
            let context = SentenceContext {
                near: &near,
                subject: &subject,
                counts: &self.counts,
                sums_shares: is_total_label(&row[0].text) && are_all_shares(above, at),
                links_only: self.links_only,
            };
            let bound = sentences(cell)
                .into_iter()
                .map(|line| Binder::bind(self.corpus, &mut self.facts, &line, context));
            let mut bound: Vec<_> = bound.collect();
            // A cell that is cut can be found only by its row, and the first takes the row with it.
            for sentence in
                bound.iter_mut().filter(|own| !header.is_empty() && !own.words.is_empty())
            {
                sentence.words = match at {
                    0 => Line::joined(row, " · ").text,
                    _ => format!("{} · {}", row[0].text.trim(), sentence.words),
                };
            }
            cells.push(bound);
        }
        cells
    }

    /// A replaced value is history only beside its replacement, and a dispute has several sides.
    fn misuse(&self, used: &Use, shown: &HashSet<FactId>) -> Option<Problem> {
        let brief = &self.facts.brief;
        let fact = brief.fact(&used.fact).filter(|_| !used.is_history)?;
        let (fault, instead) = match fact.status {
            Status::Superseded => match (self.facts.replacement(fact), brief.standing(fact)) {
                (_, Some(successor)) if shown.contains(&successor.id) => return None,
                (Some(standing), _) => (Fault::Replaced, vec![standing]),
                (None, _) => (Fault::Doubtful, Vec::new()),
            },
            Status::Disputed => {
                let mut sides =
                    brief.sides(brief.disputes().find(|open| open.facts.contains(&fact.id))?);
                sides.retain(|side| !shown.contains(&side.id));
                (sides.first().map(|_| Fault::OneSided)?, sides)
            }
            Status::Current | Status::Quoted => return None,
        };
        let named = |fact: &&crate::facts::Fact| {
            let id = fact.message().and_then(|id| self.corpus.alias(id));
            format!("{}: {} ({})", fact.subject, fact.shown(), id.unwrap_or_default())
        };
        Some(
            Problem::new(fault, &used.words)
                .instead(instead.iter().map(named).collect::<Vec<_>>().join("; ")),
        )
    }
}
