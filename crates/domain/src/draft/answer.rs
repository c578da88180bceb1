//! A short answer in the draft format, checked as a write-up is.

use super::markdown::{self, Node};
use super::{Checker, Corpus, Problem};
use crate::content::{Layout, Series};
use crate::facts::{Brief, Source};

/// The most source marks after one line.
const MARKS: usize = 6;

/// Named by the reply's first line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Cited,
    /// Text to be copied, such as a notice or a translation. It is checked, and shows no marks.
    Text,
    /// From the model's own knowledge, so no figure can be checked.
    General,
    /// The question was really a request to do something.
    Act,
}

pub struct Answer {
    pub manner: Manner,
    /// Each with the positions of its sources.
    pub lines: Vec<(String, Vec<usize>)>,
    /// The `name: number` items of its list, if it asked for a chart and they are in one unit.
    pub chart: Vec<(String, f64)>,
    pub sources: Vec<Source>,
    /// With those that have no mark.
    pub cited: Vec<Source>,
    /// Why sentences were cut.
    pub problems: Vec<Problem>,
}

impl Answer {
    /// `None` if the reply is empty.
    pub fn check(reply: &str, corpus: &Corpus) -> Option<Self> {
        let (first, rest) = reply.trim().split_once('\n').unwrap_or((reply.trim(), ""));
        let (manner, reply) = match first.strip_prefix("@@").map(str::trim) {
            Some("act") => (Manner::Act, ""),
            Some("text") => (Manner::Text, rest),
            Some("general") => (Manner::General, rest),
            Some(_) => (Manner::Cited, rest),
            None => (Manner::Cited, reply),
        };
        let mut answer = Self {
            manner,
            lines: Vec::new(),
            chart: Vec::new(),
            sources: Vec::new(),
            cited: Vec::new(),
            problems: Vec::new(),
        };
        let mut checker = Checker::new(corpus, &Brief::new(Vec::new(), Vec::new()));
        checker.links_only = manner == Manner::General;
        let mut number = 0;
        for node in markdown::parse(&reply.replace('\n', "\n\n")) {
            let (lines, ordered) = match node {
                Node::Heading(_, line) | Node::Paragraph(line) => (vec![line], None),
                Node::Quote(lines) => (lines, None),
                Node::List { ordered, items } => (items, Some(ordered)),
                Node::Table(_) | Node::Mermaid(_) => continue,
            };
            number *= usize::from(ordered.is_some());
            checker.counts = vec![lines.len()];
            for line in &lines {
                let text = checker.line(line);
                let brief = &checker.facts.brief;
                let words = text.plain(brief);
                if words.is_empty() {
                    continue;
                }
                number += usize::from(ordered == Some(true));
                let words = match ordered {
                    Some(true) => format!("{number}. {words}"),
                    Some(false) => format!("• {words}"),
                    None => words,
                };
                let facts = text.facts().filter_map(|id| brief.fact(id));
                let marks = answer.cite(facts.flat_map(|fact| &fact.sources));
                answer.lines.push((words, marks));
            }
        }
        if first.strip_prefix("@@").is_some_and(|word| word.trim() == "chart") {
            answer.chart = answer.bars().unwrap_or_default();
        }
        answer.problems = checker.problems;
        answer.problems.retain(|problem| problem.fault.cuts());
        let is_empty = answer.lines.is_empty() && answer.problems.is_empty();
        (manner == Manner::Act || !is_empty).then_some(answer)
    }

    fn bars(&self) -> Option<Vec<(String, f64)>> {
        let items = self.lines.iter().filter_map(|(words, _)| words.strip_prefix("• "));
        let pairs: Option<Vec<_>> = items.map(|item| item.rsplit_once([':', '：'])).collect();
        let (names, values): (Vec<_>, Vec<_>) = pairs?.into_iter().unzip();
        let series = Series::read("", 0, &values)
            .ok()
            .filter(|_| Layout::Chart.capacity().contains(&names.len()))?;
        let bar = |(name, value): (&str, &Option<f64>)| {
            Some((name.to_owned(), (*value)? / series.notation.scale))
        };
        names.into_iter().zip(&series.values).map(bar).collect()
    }

    fn cite<'a>(&mut self, sources: impl Iterator<Item = &'a Source>) -> Vec<usize> {
        let mut marks = Vec::new();
        for source in sources {
            if self.cited.iter().all(|known| known.message_id != source.message_id) {
                self.cited.push(source.clone());
            }
            let known = self.sources.iter().position(|known| known.message_id == source.message_id);
            let at = known.unwrap_or(self.sources.len());
            if !marks.contains(&at) && marks.len() < MARKS {
                self.sources.extend(known.is_none().then(|| source.clone()));
                marks.push(at);
            }
        }
        marks.sort_unstable();
        marks
    }
}
