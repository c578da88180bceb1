//! Finding the fact that a draft's figure stands for, and adding one where the brief has none.

use std::collections::HashMap;

use super::Corpus;
use super::evidence::{Mention, Record};
use super::formula::OPERAND;
use super::sentence::subject_around;
use crate::facts::{Brief, Fact, FactId, Formula, Kind, Source, SourceKind, Status};
use crate::language::figure::{Figure, Meaning};
use crate::language::naming::likeness;
use crate::language::terms::Terms;
use crate::language::{excerpt, figure, folded};
use crate::limits::VALUE_CHARS;

/// A figure as a writer or a reader gives it.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a> {
    pub figure: &'a Figure,
    pub words: &'a str,
    /// What it is said of.
    pub subject: &'a str,
}

pub(super) struct Facts<'a> {
    corpus: &'a Corpus,
    pub brief: Brief,
    /// Of each fact that has a value of its own, in every spelling that it has.
    meanings: HashMap<FactId, Vec<Meaning>>,
}

impl Stated<'_> {
    fn fact(&self, sources: Vec<Source>) -> Fact {
        let value = &self.figure.value;
        let text = format!("{}: {}", self.subject, self.words);
        Fact {
            normalized: value.normalized.clone(),
            unit: value.unit.clone(),
            sources,
            ..Fact::new(value.kind.into(), self.subject, self.words, &text)
        }
    }

    /// As the fact that this record gives.
    pub fn as_said(&self, corpus: &Corpus, at: usize, mention: &Mention) -> Fact {
        let record = &corpus.records[at];
        let mut fact = self.fact(vec![record.source_of(mention)]);
        if let Some(typed) = record.typed(mention).filter(|typed| *typed != self.words) {
            fact.display = Some(std::mem::replace(&mut fact.value, typed.to_owned()));
        }
        if let Some(cell) = record.cell_of(mention) {
            fact.subject = format!("{} {}", cell.subject, cell.series).trim().to_owned();
            fact.text = format!("{}: {}", fact.subject, self.words);
        }
        // The record knows which year, and which day, its writer meant.
        if fact.kind == Kind::Date && !self.words.contains("20") {
            let typed = figure::said(&fact.value, record.source.time).pop();
            let day = typed.and_then(|typed| typed.value.normalized);
            let agrees = |day: &String| {
                fact.normalized.as_ref().is_none_or(|own| own.get(4..) == day.get(4..))
            };
            fact.normalized = day.filter(agrees).or(fact.normalized);
        }
        fact.section = record.context.clone().filter(|_| record.source.is_material());
        fact
    }
}

impl<'a> Facts<'a> {
    pub fn new(corpus: &'a Corpus, brief: Brief) -> Self {
        let meanings =
            brief.facts.iter().map(|fact| (fact.id.clone(), meanings_of(fact))).collect();
        Self { corpus, brief, meanings }
    }

    pub fn add(&mut self, fact: Fact) -> FactId {
        let id = self.brief.next_id();
        self.meanings.insert(id.clone(), meanings_of(&fact));
        self.brief.facts.push(Fact { id: id.clone(), ..fact });
        id
    }

    /// The facts with that value, the best first: those that agree in full, and then those that stand.
    fn equal_to(&self, figure: &Figure) -> Vec<&Fact> {
        let Some(first) = figure.meanings.first() else { return Vec::new() };
        let has = |fact: &Fact, meaning: &Meaning| {
            self.meanings[&fact.id].iter().any(|own| meaning.equals(own))
        };
        let mut facts: Vec<_> = self.brief.listed().filter(|fact| has(fact, first)).collect();
        facts.sort_by_key(|fact| {
            let lacking = figure.meanings.iter().filter(|meaning| !has(fact, meaning)).count();
            (lacking, fact.status == Status::Superseded)
        });
        facts
    }

    fn is_from(&self, fact: &Fact, records: &[usize]) -> bool {
        let mut positions =
            fact.sources.iter().filter_map(|source| self.corpus.position(&source.message_id));
        positions.any(|at| records.contains(&at))
    }

    /// The one that stands in this one's place: its successor, or the side that won its dispute.
    pub fn replacement<'f>(&'f self, old: &'f Fact) -> Option<&'f Fact> {
        let won = || {
            self.brief.current().find(|fact| fact.subject == old.subject && fact.kind == old.kind)
        };
        self.brief.standing(old).or_else(won)
    }

    /// What a cell's `written` number has since been changed to, in the same scale.
    pub fn corrected(&self, row: &str, place: &str, written: f64) -> Option<f64> {
        let is_the_cell = |fact: &&Fact| {
            let source = fact.sources.first().filter(|_| fact.status == Status::Superseded);
            source.is_some_and(|own| own.message_id == row && own.place.as_deref() == Some(place))
        };
        let old = self.brief.listed().find(is_the_cell)?;
        let size = |fact: &Fact| Some(figure::number_of(fact.shown())?.size);
        let ratio = size(self.brief.standing(old)?)? / size(old)?;
        ratio.is_finite().then_some(written * ratio)
    }

    /// The fact for a figure that the record `at` holds.
    pub fn said(&mut self, stated: &Stated, at: usize, mention: &Mention) -> FactId {
        let new = stated.as_said(self.corpus, at, mention);
        self.known(stated, at, &new).unwrap_or_else(|| self.add(new))
    }

    fn known(&self, stated: &Stated, at: usize, new: &Fact) -> Option<FactId> {
        let place = |fact: &Fact| {
            fact.sources.first().map(|source| (source.message_id.clone(), source.place.clone()))
        };
        let mut equal = self.equal_to(stated.figure);
        // Two cells are two facts, however equal.
        let is_another_cell = |fact: &Fact| {
            let is_a_cell = |(id, _): &(String, _)| {
                self.corpus.position(id).is_some_and(|at| !self.corpus.records[at].cells.is_empty())
            };
            place(fact)
                .zip(place(new))
                .is_some_and(|(own, other)| own != other && is_a_cell(&own) && is_a_cell(&other))
        };
        equal.retain(|fact| fact.formula.is_none() && !is_another_cell(fact));
        let same_words = self.brief.listed().filter(|fact| {
            fact.value == new.value
                && place(fact) == place(new)
                && fact.formula.is_none()
                && fact.is_quantity()
        });
        let own = equal.iter().copied().filter(|fact| self.is_from(fact, &[at]));
        // The message that changes a value often repeats the old one, and so may those before it.
        let outdated = |fact: &&Fact| {
            let by = self.replacement(fact).and_then(|by| self.corpus.position(by.message()?));
            by.is_some_and(|by| at == by || stated.figure.is_distinctive() && at < by)
                && !is_of_another_thing(stated, new, fact)
        };
        let stands = |fact: &&Fact| fact.status != Status::Superseded;
        let named = |fact: &&Fact| {
            stated.figure.is_distinctive()
                && new.section.is_none()
                && likeness(&fact.subject, stated.subject) > 0
// Many a share is another's by chance, so one common word will not do.
&& (fact.unit.as_deref() != Some("%") || Terms::of(&fact.subject).resembles(&Terms::of(stated.subject)))
        };
        let repeated = equal.iter().copied().filter(stands).find(named);
        let replaced =
            || equal.first().copied().filter(|_| !equal.iter().any(stands)).filter(outdated);
        // Two ends of a range are typed as one, and are still two facts.
        let whole =
            same_words.filter(|fact| fact.shown() == stated.words || !is_range(&fact.value));
        own.chain(whole).next().or(repeated).or_else(replaced).map(|fact| fact.id.clone())
    }

    /// For a figure with no link: the facts that it is likeliest to repeat, if several are as likely.
    pub fn with_value(&self, stated: &Stated) -> Vec<&Fact> {
        let mut equal = self.equal_to(stated.figure);
        equal.retain(|fact| {
            stated.figure.is_distinctive()
                || likeness(&fact.subject, stated.subject) > 0
                || fact.shown() == stated.words && fact.unit.is_some()
        });
        let rank = |fact: &&Fact| {
            let quote = fact.sources.first().filter(|_| fact.formula.is_none());
            let said = quote.map_or(0, |source| likeness(&source.quote, stated.subject));
            (fact.status != Status::Superseded, likeness(&fact.subject, stated.subject), said)
        };
        let best = equal.iter().map(rank).max();
        equal.retain(|fact| Some(rank(fact)) == best);
        equal
    }

    /// A figure that the draft works out elsewhere, or that code worked out from an instruction.
    pub fn computed(&self, is_it: impl Fn(&Meaning) -> bool) -> Option<&Fact> {
        let is_instructed = |fact: &Fact| {
            let source = fact.sources.first().map(Source::kind);
            fact.status == Status::Current && source == Some(SourceKind::Instruction)
        };
        let has = |fact: &&Fact| {
            (fact.formula.is_some() || is_instructed(fact))
                && self.meanings[&fact.id].iter().any(&is_it)
        };
        self.brief.listed().find(has)
    }

    pub fn add_computed(&mut self, stated: &Stated, formula: Formula, cited: &[usize]) -> FactId {
        let same = |fact: &&Fact| {
            let is_same = |own: &Formula| {
                own.expression == formula.expression && own.operands == formula.operands
            };
            fact.formula.as_ref().is_some_and(is_same) && fact.value == stated.words
        };
        if let Some(known) = self.brief.listed().find(same) {
            return known.id.clone();
        }
        let mut sources = self.brief.sources_of(&formula);
        // The time at which a message was sent is no fact, and still needs that message.
        let sent = OPERAND.find_iter(&formula.expression).zip(&formula.operands);
        let sent =
            sent.filter(|(words, fact)| fact.is_none() && words.as_str().contains(['-', ':']));
        let sent: Vec<_> = sent
            .filter_map(|(words, _)| {
                figure::written(words.as_str(), None).pop()?.meanings.into_iter().next()
            })
            .collect();
        let records = cited.iter().map(|at| &self.corpus.records[*at]);
        let is_new =
            |record: &&Record| sources.iter().all(|own| own.message_id != record.source.message_id);
        let needed = records
            .filter(is_new)
            .filter(|record| sources.is_empty() || sent.iter().any(|time| record.was_sent(time)));
        let needed: Vec<_> = needed.map(|record| record.source_for(stated.subject)).collect();
        sources.extend(needed);
        self.add(Fact { formula: Some(formula), ..stated.fact(sources) })
    }

    /// The fact in the writer's own spelling.
    pub fn spelled(&mut self, id: &FactId, stated: &Stated) -> FactId {
        let Some(base) = self.brief.fact(id) else { return id.clone() };
        let is_it = |fact: &&Fact| {
            (fact.id == *id || fact.restates.as_ref() == Some(id)) && fact.shown() == stated.words
        };
        if let Some(known) = self.brief.facts.iter().find(is_it) {
            return known.id.clone();
        }
        let mut other = Fact { display: Some(stated.words.to_owned()), ..base.restated() };
        if base.kind != Kind::Date {
            other.normalized.clone_from(&stated.figure.value.normalized);
            other.unit.clone_from(&stated.figure.value.unit);
        }
        self.add(other)
    }

    /// A decision, or the owner of a piece of work, that a link's words name exactly.
    pub fn named(&self, words: &str, records: &[usize]) -> Option<(FactId, bool)> {
        let named = |fact: &Fact| {
            let is_owner = fact.owner.as_deref() == Some(words);
            let is_value = fact.kind == Kind::Decision && fact.shown() == words;
            ((is_owner || is_value) && self.is_from(fact, records))
                .then(|| (fact.id.clone(), is_owner))
        };
        let mut named = self.brief.current().filter_map(named);
        named.next().filter(|_| named.next().is_none())
    }

    /// The words of a record that a claim rests on.
    pub fn quoted(&mut self, at: usize, claim: &str) -> FactId {
        let source = self.corpus.records[at].source_for(claim);
        let is_it =
            |fact: &&Fact| fact.status == Status::Quoted && fact.sources == [source.clone()];
        if let Some(known) = self.brief.facts.iter().find(is_it) {
            return known.id.clone();
        }
        let value: String = source.quote.chars().take(VALUE_CHARS).collect();
        let fact =
            Fact::new(Kind::Statement, &excerpt(&source.quote, VALUE_CHARS), &value, &source.quote);
        self.add(Fact { status: Status::Quoted, sources: vec![source], ..fact })
    }
}

/// Whether the writer and the speaker agree on what a figure is said of, and that is not `old`'s subject.
fn is_of_another_thing(stated: &Stated, said: &Fact, old: &Fact) -> bool {
    let quote = said.sources.first().map_or("", |source| &source.quote);
    let Some(start) = quote.find(&said.value) else { return false };
    let clause = subject_around(quote, &(start..start + said.value.len()));
    likeness(&clause, stated.subject) > 0
        && [&clause, stated.subject].iter().all(|words| likeness(&old.subject, words) == 0)
}

fn is_range(words: &str) -> bool {
    let meanings = figure::written(words, None).into_iter().flat_map(|figure| figure.meanings);
    meanings.filter(|meaning| matches!(meaning, Meaning::Number(_) | Meaning::Day(_))).count() > 1
}

fn meanings_of(fact: &Fact) -> Vec<Meaning> {
    if !fact.is_quantity() || fact.restates.is_some() {
        return Vec::new();
    }
    let at = fact.sources.first().and_then(|source| source.time);
    let day = fact
        .normalized
        .as_deref()
        .filter(|_| fact.kind == Kind::Date)
        .map(|day| day.replace('T', " "));
    let spellings = [Some(fact.shown()), day.as_deref()].into_iter().flatten();
    spellings
        .flat_map(|words| figure::written(&folded(words), at))
        .flat_map(|figure| figure.meanings)
        .collect()
}
