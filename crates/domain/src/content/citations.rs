//! One numbering of the cited messages, shared by every file of a version.

use std::collections::{HashMap, HashSet};

use super::{Content, Span, Text};
use crate::facts::{Brief, Fact, FactId, Source, Status};

pub struct Citations<'a> {
    brief: &'a Brief,
    entries: Vec<Citation<'a>>,
    by_message: HashMap<&'a str, usize>,
}

pub struct Citation<'a> {
    /// From 1.
    pub number: usize,
    /// The first use of the message, for its id, sender and time.
    pub source: &'a Source,
    /// Its distinct quotes.
    pub quotes: Vec<&'a str>,
    /// Several, where the cells of one row share a citation.
    places: Vec<&'a str>,
    /// Disputed if any fact from it is; superseded only if all are.
    pub status: Status,
}

pub struct Sentence<'t> {
    pub spans: Vec<Span<'t>>,
    /// The numbers to show at its end, those that hold its values first.
    pub cites: Vec<usize>,
}

impl Citation<'_> {
    /// Where it is in its source: `p. 3`, `Sales!B4:D4`.
    pub fn place(&self) -> Option<String> {
        // Column Z comes before column AA.
        let ordered = || self.places.iter().map(|place| (place.len(), *place));
        let first = ordered().min()?.1;
        let last = ordered().max().map(|last| last.1).filter(|last| *last != first);
        let cell = last.and_then(|last| last.rsplit('!').next());
        Some(cell.map_or_else(|| first.to_owned(), |cell| format!("{first}:{cell}")))
    }
}

impl<'a> Citations<'a> {
    pub fn new(brief: &'a Brief, content: &Content) -> Self {
        let shown: HashSet<&FactId> = content.facts().collect();
        let earlier: HashMap<&String, usize> = brief.cited.iter().zip(0..).collect();
        let is_history = |fact: &Fact| {
            fact.status == Status::Superseded
                && fact.sources.iter().all(|source| earlier.contains_key(&source.message_id))
        };
        let facts = brief.facts.iter().filter(|fact| shown.contains(&fact.id) || is_history(fact));
        let mut uses: Vec<(&Source, Status)> = facts
            .flat_map(|fact| fact.sources.iter().map(|source| (source, fact.status)))
            .collect();
        let stated: HashSet<&str> =
            uses.iter().map(|(source, _)| source.message_id.as_str()).collect();
        let asked = brief.questions.iter().flat_map(|question| &question.sources);
        let only_asked = asked.filter(|source| !stated.contains(source.message_id.as_str()));
        uses.extend(only_asked.map(|source| (source, Status::Disputed)));
        let place = |source: &Source| *earlier.get(&source.message_id).unwrap_or(&usize::MAX);
        uses.sort_by_key(|(source, _)| (place(source), source.time));

        let mut citations = Self { brief, entries: Vec::new(), by_message: HashMap::new() };
        for (source, status) in uses {
            citations.add(source, status);
        }
        citations
    }

    fn add(&mut self, source: &'a Source, status: Status) {
        let next = self.entries.len();
        let at = *self.by_message.entry(&source.message_id).or_insert(next);
        if at == next {
            self.entries.push(Citation {
                number: next + 1,
                source,
                quotes: Vec::new(),
                places: Vec::new(),
                status,
            });
        }
        let entry = &mut self.entries[at];
        entry.places.extend(source.place.as_deref());
        let weight = |status: Status| match status {
            Status::Superseded => 0,
            Status::Quoted => 1,
            Status::Current => 2,
            Status::Disputed => 3,
        };
        if weight(status) > weight(entry.status) {
            entry.status = status;
        }
        if !entry.quotes.iter().any(|quote| quote.contains(&source.quote)) {
            entry.quotes.retain(|quote| !source.quote.contains(quote));
            entry.quotes.push(&source.quote);
        }
    }

    pub fn all(&self) -> &[Citation<'a>] {
        &self.entries
    }

    pub fn messages(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.source.message_id.clone()).collect()
    }

    pub fn of_source(&self, source: &Source) -> Option<&Citation<'a>> {
        self.by_message.get(source.message_id.as_str()).map(|at| &self.entries[*at])
    }

    /// Sentences in a row that rest on the same messages cite them once, after the last.
    pub fn sentences<'t>(&'t self, text: &'t Text) -> Vec<Sentence<'t>> {
        let cited = |spans: Vec<Span<'t>>| Sentence { cites: self.numbers(&spans), spans };
        let mut sentences: Vec<_> = text.sentences(self.brief).into_iter().map(cited).collect();
        for at in 1..sentences.len() {
            if sentences[at - 1].cites == sentences[at].cites {
                sentences[at - 1].cites.clear();
            }
        }
        sentences
    }

    fn numbers(&self, spans: &[Span]) -> Vec<usize> {
        let mut ranked = Vec::new();
        for span in spans {
            let sources = span.fact.iter().flat_map(|(fact, _)| &fact.sources);
            let cited = sources.filter_map(|source| self.of_source(source)).enumerate();
            ranked.extend(cited.map(|(rank, cited)| (span.text.is_empty(), rank, cited.number)));
        }
        ranked.sort_unstable();
        let mut seen = HashSet::new();
        ranked
            .into_iter()
            .map(|(.., number)| number)
            .filter(|number| seen.insert(*number))
            .collect()
    }

    /// The citations behind these facts, in order and without repeats.
    pub fn of_facts<'f>(&self, ids: impl IntoIterator<Item = &'f FactId>) -> Vec<&Citation<'a>> {
        let facts = ids.into_iter().filter_map(|id| self.brief.fact(id));
        let sources = facts.flat_map(|fact: &Fact| &fact.sources);
        let mut found: Vec<_> = sources.filter_map(|source| self.of_source(source)).collect();
        found.sort_by_key(|citation| citation.number);
        found.dedup_by_key(|citation| citation.number);
        found
    }
}
