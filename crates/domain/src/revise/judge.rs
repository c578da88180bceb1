//! Asking a model whether later messages change what was delivered. Rules only decide when to ask.

use serde_json::{Value, json};

use super::watch::{Cause, Correction, Watch, may_correct};
use crate::chat::Message;
use crate::draft::{Corpus, Reading};
use crate::facts::{Fact, Kind, Source, Status};
use crate::language::naming::likeness;
use crate::language::values::scan;
use crate::ruling::typed;

/// A bare "agreed" can confirm a change that was proposed this many messages before.
pub const CONFIRMS_WITHIN: usize = 3;

/// Whether the text has a word of change and a value, whatever its subject.
pub fn is_a_change(text: &str) -> bool {
    let words_alone: String = text.chars().filter(|c| !c.is_numeric()).collect();
    may_correct(&words_alone) && !scan(text, None).is_empty()
}

impl Watch {
    /// Whether the end of `messages` could bear on a watched fact.
    pub fn may_be_changed_by(&self, messages: &[Message]) -> bool {
        let bears = |message: &Message| {
            let text = &message.text;
            let names =
                |fact: &Fact| likeness(&fact.subject, text) > 0 || text.contains(fact.shown());
            let answers = message.reply_to.as_ref().is_some_and(|id| self.cited.contains(id));
            answers || may_correct(text) && self.facts.iter().any(names) || is_a_change(text)
        };
        !self.facts.is_empty() && messages.iter().rev().take(CONFIRMS_WITHIN).any(bears)
    }

    /// For the model.
    pub fn records(&self) -> Vec<Value> {
        let record = |fact: &Fact| {
            let value = (fact.kind != Kind::Action).then(|| fact.shown());
            let disputed = (fact.status == Status::Disputed).then_some(true);
            json!({"fact": fact.id, "subject": fact.subject, "value": value, "owner": fact.owner, "disputed": disputed})
        };
        self.facts.iter().map(record).collect()
    }

    /// From lines such as `f4 | 12月6日 | m3`: the corrections, and those that are taken back. A value that
    /// its message does not hold is left out.
    pub fn judged(&self, reply: &str, messages: &[Message]) -> (Vec<Correction>, Vec<Correction>) {
        let corpus = Corpus::new(messages, &[]);
        let correction = |line: &str| {
            let [id, value, ids] =
                <[&str; 3]>::try_from(line.split('|').map(str::trim).collect::<Vec<_>>()).ok()?;
            let old = self.facts.iter().find(|fact| fact.id == id)?;
            let new = new_value(old, value, ids, &corpus)?;
            let is_same = old.is_quantity() && new.says_the_same(old);
            let correction = self.correction(old, Cause::Said(Box::new(new.clone())));
            let stands =
                old.status == Status::Current && (is_same || new.shown() == correction.old);
            Some((correction, stands))
        };
        let (lapsed, found): (Vec<_>, Vec<_>) =
            reply.lines().filter_map(correction).partition(|(_, stands)| *stands);
        let bare = |all: Vec<(Correction, bool)>| {
            all.into_iter().map(|(correction, _)| correction).collect()
        };
        (bare(found), bare(lapsed))
    }
}

fn new_value(old: &Fact, value: &str, ids: &str, corpus: &Corpus) -> Option<Fact> {
    let read = |kind: Kind, value: &str| {
        let line = format!("{} | value | {value} | {ids}", json!(kind).as_str()?);
        let new = Reading::of(&line, corpus)?
            .brief
            .facts
            .pop()
            .filter(|new| new.kind != Kind::Statement || kind == Kind::Statement)?;
        Some(Fact {
            subject: old.subject.clone(),
            text: format!("{}: {}", old.subject, new.shown()),
            ..new
        })
    };
    if let Some(step) = value.strip_prefix(['+', '-']).filter(|_| old.is_quantity()) {
        let sources = read(Kind::Statement, step)?.sources;
        let source: &Source = sources.iter().find(|source| source.quote.contains(step))?;
        let (words, normalized) = old.stepped(step, value.starts_with('+'))?;
        let text = format!("{}: {words}", old.subject);
        return Some(Fact {
            normalized: Some(normalized),
            text,
            sources: sources.clone(),
            ..typed(old, &words, source)
        });
    }
    match old.kind {
        Kind::Action => Some(Fact { kind: Kind::Action, ..read(Kind::Statement, value)? }),
        kind => read(kind, value),
    }
}
