//! A model's reading of a chat: a line for each fact, with the messages that say so.
//!
//! `kind | subject | value | ids | state | owner or series`. Code finds the quotes, and a line that its
//! messages do not bear out is dropped alone.

use super::facts::Stated;
use super::line::{Line, Link};
use super::support::Support;
use super::{Checker, Corpus};
use crate::facts::{Brief, Fact, Kind, Question, Source, Status};
use crate::language::naming::names;
use crate::language::{excerpt, figure, folded};
use crate::limits::VALUE_CHARS;

const SOURCES: usize = 3;
const SUBJECT_CHARS: usize = 120;
const LINES: usize = 1000;

#[derive(Debug, Clone)]
pub struct Reading {
    pub brief: Brief,
    pub outline: Vec<String>,
    pub dropped: usize,
}

struct Entry<'a> {
    subject: &'a str,
    value: &'a str,
    ids: &'a str,
    records: Vec<usize>,
    status: Status,
    /// An action's owners, or a figure's series.
    more: Option<&'a str>,
}

/// A fact as a line of notes, without its ids.
pub(super) fn note(fact: &Fact) -> String {
    let state = match fact.status {
        Status::Superseded => Some("replaced"),
        Status::Disputed => Some("disputed"),
        Status::Current | Status::Quoted => None,
    };
    let value = (fact.kind != Kind::Action).then(|| fact.shown());
    [Some(&*fact.subject), value, fact.owner.as_deref(), state]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" | ")
}

impl<'a> Entry<'a> {
    /// Its ids are found wherever they stand, since an empty column is easily miscounted.
    fn of(cells: &[&'a str], corpus: &Corpus) -> Option<Self> {
        let records = |cell: &str| corpus.resolve(cell).0;
        let at = (1..cells.len()).find(|at| {
            cells[*at].contains(char::is_alphabetic) && !records(cells[*at]).is_empty()
        })?;
        let (mut status, mut more) = (Status::Current, None);
        for cell in cells[at + 1..].iter().filter(|cell| !cell.is_empty() && **cell != "-") {
            match &*cell.to_lowercase() {
                "replaced" | "superseded" => status = Status::Superseded,
                "disputed" => status = Status::Disputed,
                "current" => {}
                _ => more = Some(*cell),
            }
        }
        let value = cells[1..at]
            .iter()
            .find(|cell| !cell.is_empty() && **cell != "-")
            .copied()
            .unwrap_or_default();
        Some(Self {
            subject: cells[0],
            value,
            ids: cells[at],
            records: records(cells[at]),
            status,
            more,
        })
        .filter(|entry| !entry.subject.is_empty())
    }
}

struct Reader<'a> {
    corpus: &'a Corpus,
    /// Only asked whether words may be shown.
    checker: Checker<'a>,
    reading: Reading,
}

impl Reading {
    /// `None` for a reply with no line of a reading in it.
    pub fn of(reply: &str, corpus: &Corpus) -> Option<Self> {
        let brief = Brief::new(Vec::new(), Vec::new());
        let checker = Checker::new(corpus, &brief);
        let mut reader =
            Reader { corpus, checker, reading: Self { brief, outline: Vec::new(), dropped: 0 } };
        let understood = reply.lines().take(LINES).filter(|line| reader.line(line)).count();
        link(&mut reader.reading.brief);
        (understood > 0).then_some(reader.reading)
    }
}

impl Reader<'_> {
    fn line(&mut self, line: &str) -> bool {
        let line = line.trim_start_matches(['-', '*', '|', ' ']);
        let cells: Vec<_> = line.split(['|', '｜']).map(str::trim).collect();
        let [name, rest @ ..] = &cells[..] else { return false };
        let name = name.to_lowercase();
        let Some(first) = rest.first() else { return false };
        let kind = serde_json::from_value::<Kind>(name.clone().into()).ok();
        let taken = match (&*name, kind) {
            ("topic", _) => self
                .words(first, "")
                .map(|topic| self.reading.brief.topic = Some(excerpt(&topic, 60))),
            ("section", _) => {
                self.words(first, "").map(|heading| self.reading.outline.push(heading))
            }
            ("question", _) => Entry::of(rest, self.corpus).and_then(|entry| self.question(&entry)),
            (_, Some(kind)) => {
                Entry::of(rest, self.corpus).and_then(|entry| self.fact(kind, &entry))
            }
            _ => return false,
        };
        self.reading.dropped += usize::from(taken.is_none());
        true
    }

    /// The words, if all of them may be shown.
    fn words(&mut self, words: &str, ids: &str) -> Option<String> {
        self.checker.problems.clear();
        let cited = Link { span: words.len()..words.len(), ids: ids.to_owned(), ..Link::default() };
        self.checker.line(&Line { links: vec![cited], ..Line::plain(words) });
        let stands = self.checker.problems.iter().all(|problem| !problem.fault.cuts());
        (stands && !words.is_empty()).then(|| excerpt(words, SUBJECT_CHARS))
    }

    fn sources(&self, entry: &Entry) -> Vec<Source> {
        let claim = format!("{} {}", entry.subject, entry.value);
        entry
            .records
            .iter()
            .take(SOURCES)
            .map(|at| self.corpus.records[*at].source_for(&claim))
            .collect()
    }

    fn question(&mut self, entry: &Entry) -> Option<()> {
        let (text, decider) = (
            self.words(entry.subject, entry.ids)?,
            self.words(entry.value, entry.ids).or_else(|| self.words(entry.more?, entry.ids)),
        );
        let question = Question { text, facts: Vec::new(), decider, sources: self.sources(entry) };
        self.reading.brief.questions.push(question);
        Some(())
    }

    fn fact(&mut self, kind: Kind, entry: &Entry) -> Option<()> {
        let (subject, more) = (
            self.words(entry.subject, entry.ids)?,
            entry.more.and_then(|more| self.words(more, entry.ids)),
        );
        let fact = match kind {
            Kind::Action => {
                let due =
                    self.figure(entry, &subject).flatten().filter(|due| due.kind == Kind::Date);
                let due = due.map(|due| self.add(due, entry.status));
                Fact { owner: more, due, ..self.worded(kind, entry, &subject, &subject) }
            }
            Kind::Date | Kind::Amount | Kind::Metric => match self.figure(entry, &subject)? {
                Some(fact) => Fact { series: more.filter(|_| fact.kind != Kind::Date), ..fact },
                None => self.stated(Kind::Statement, entry, &subject)?,
            },
            _ => self.stated(
                if kind == Kind::Process { Kind::Statement } else { kind },
                entry,
                &subject,
            )?,
        };
        self.add(fact, entry.status);
        Some(())
    }

    /// A deadline that outlasts a change of owner is one fact.
    fn add(&mut self, fact: Fact, status: Status) -> String {
        let facts = &mut self.reading.brief.facts;
        let same = |old: &&mut Fact| {
            old.kind == Kind::Date
                && (old.kind, &old.subject, old.shown()) == (fact.kind, &fact.subject, fact.shown())
        };
        if let Some(old) = facts.iter_mut().find(same) {
            old.status = status;
            return old.id.clone();
        }
        let id = Fact::id_at(facts.len());
        facts.push(Fact { id: id.clone(), status, ..fact });
        id
    }

    /// `None` if its messages do not hold the value, and `Some(None)` if that is only words.
    #[allow(clippy::option_option)]
    fn figure(&mut self, entry: &Entry, subject: &str) -> Option<Option<Fact>> {
        let figures = figure::written(entry.value, self.corpus.time());
        let Some(figure) = figures.iter().find(|figure| !figure.meanings.is_empty()) else {
            return Some(None);
        };
        let words = &entry.value[figure.span.clone()];
        let Support::Said(at, mention) = self.corpus.support_in(figure, words, &entry.records)?
        else {
            return Some(None);
        };
        let mut fact = Stated { figure, words, subject }.as_said(self.corpus, at, mention);
        (fact.subject, fact.text) =
            (subject.to_owned(), format!("{subject}: {}", self.words(entry.value, entry.ids)?));
        let others = self
            .sources(entry)
            .into_iter()
            .filter(|source| source.message_id != self.corpus.records[at].source.message_id);
        fact.sources.extend(others);
        Some(Some(fact))
    }

    fn stated(&mut self, kind: Kind, entry: &Entry, subject: &str) -> Option<Fact> {
        let value = if entry.value.is_empty() {
            subject.to_owned()
        } else {
            self.words(entry.value, entry.ids)?
        };
        Some(self.worded(kind, entry, subject, &value))
    }

    /// Its value is the speaker's words, and the reader's are how it is shown.
    fn worded(&self, kind: Kind, entry: &Entry, subject: &str, value: &str) -> Fact {
        let (sources, shown) = (self.sources(entry), excerpt(value, VALUE_CHARS));
        let quote = sources.first().map_or("", |source| source.quote.as_str());
        let typed: String = if quote.contains(&shown) {
            shown.clone()
        } else {
            quote.chars().take(VALUE_CHARS).collect()
        };
        let text =
            if value == subject { subject.to_owned() } else { format!("{subject}: {value}") };
        Fact {
            display: Some(shown).filter(|shown| *shown != typed),
            sources: sources.clone(),
            ..Fact::new(kind, subject, &typed, &text)
        }
    }
}

/// Lines with one subject are about one thing: a replaced one points to the next, and disputed ones are sides.
fn link(brief: &mut Brief) {
    let key = |fact: &Fact| {
        (
            folded(&fact.subject),
            fact.kind == Kind::Action,
            fact.kind == Kind::Date,
            fact.series.clone(),
        )
    };
    let keys: Vec<_> = brief.facts.iter().map(key).collect();
    for old in 0..keys.len() {
        let alike = |at: &usize| *at != old && keys[*at] == keys[old];
        let stands = |at: &usize| brief.facts[*at].status != Status::Superseded;
        let next = (old..keys.len()).find(alike).or_else(|| (0..old).filter(alike).find(stands));
        if let Some(next) = next.filter(|_| brief.facts[old].status == Status::Superseded) {
            let id = brief.facts[old].id.clone();
            brief.facts[next].supersedes.push(id);
        }
    }
    let is_disputed = |brief: &Brief, at: usize| {
        brief.facts[at].status == Status::Disputed && brief.facts[at].kind != Kind::Action
    };
    let mut placed = vec![false; keys.len()];
    for first in 0..keys.len() {
        let is_side =
            |at: &usize| keys[*at].0 == keys[first].0 && is_disputed(brief, *at) && !placed[*at];
        let sides: Vec<_> = (first..keys.len()).filter(is_side).collect();
        if sides.len() < 2 {
            continue;
        }
        let subject = brief.facts[first].subject.clone();
        let asked = brief
            .questions
            .iter()
            .position(|open| open.facts.is_empty() && names(&open.text, &subject));
        let unasked = Question::new(&subject, Vec::new());
        let question = asked.map_or(unasked, |at| brief.questions.remove(at));
        let facts = sides.iter().map(|at| brief.facts[*at].id.clone()).collect();
        brief.questions.push(Question { facts, ..question });
        sides.into_iter().for_each(|at| placed[at] = true);
    }
    // With nothing against it, a disputed value is only something that was said.
    for (fact, _) in brief
        .facts
        .iter_mut()
        .zip(placed)
        .filter(|(fact, placed)| fact.status == Status::Disputed && !placed)
    {
        fact.status = Status::Quoted;
    }
}
