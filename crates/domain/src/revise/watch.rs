//! Noticing that later messages change what a delivered version cites.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::clauses::is_conditional;
use super::diff::lines;
use crate::chat::Message;
use crate::content::{Citations, Content};
use crate::extract::{self};
use crate::facts::{Brief, Fact, FactId, Kind, Source, Status};
use crate::language::naming::{best, is_telling, likeness};
use crate::language::patterns::{pattern, patterns};
use crate::language::{excerpt, folded, values};
use crate::review::Spot;

patterns! { pattern:
    CHANGES = "改|换|不用|不是|取消|不做|推迟|提前|instead|switch|chang|no longer|replac|cancel|mov(?:e|ing)|push|slip|drop";
    STILL = r"还是|仍然?[是为]|不变|照旧|维持|改回|\b(?:still|stays|remains|back to)\b";
}

/// These keep a page within one item of the store, and a watch within one transaction.
const PAGE_FACTS: usize = 150;
const FACTS: usize = 10 * PAGE_FACTS;
const MESSAGES: usize = 2000;
const SPOTS: usize = 12;
const QUOTE_CHARS: usize = 120;

/// The facts and messages that a delivered version shows, and where.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Watch {
    pub(super) facts: Vec<Fact>,
    spots: BTreeMap<FactId, Vec<Spot>>,
    pub(super) cited: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// Both are empty for a recalled message that only backed a fact up.
    pub subject: String,
    pub old: String,
    pub by: Cause,
    pub spots: Vec<Spot>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Said(Box<Fact>),
    /// By the message's id.
    Recalled(String),
}

impl Correction {
    pub fn new_value(&self) -> Option<&Fact> {
        if let Cause::Said(fact) = &self.by { Some(fact) } else { None }
    }

    pub fn is_about_the_same(&self, other: &Self) -> bool {
        match (&self.by, &other.by) {
            (Cause::Said(_), Cause::Said(_)) => {
                (&self.subject, &self.old) == (&other.subject, &other.old)
            }
            _ => self == other,
        }
    }
}

/// Whether these words could be part of a correction. It spares most messages any reading.
pub fn may_correct(text: &str) -> bool {
    CHANGES.is_match(&folded(text))
        || extract::may_hand_over(text)
        || !values::scan(text, None).is_empty()
}

/// Whether the value stands in a sentence that sets a condition.
fn is_supposed(text: &str, value: &str) -> bool {
    let mut sentences = text.split(['。', '！', '!', '；', ';', '\n']);
    sentences.any(|sentence| sentence.contains(value) && is_conditional(sentence))
}

/// Whether the message, read alone, gives the new value to something that `fact` is not.
fn is_of_another(said: &Message, new: &Fact, fact: &Fact) -> bool {
    let alone = extract::stated(std::slice::from_ref(said));
    let named = likeness(&fact.subject, &said.text) > 0 || said.text.contains(&fact.value);
    !named && alone.facts.iter().any(|own| own.says_the_same(new) && is_telling(&own.subject))
}

fn asks(text: &str) -> bool {
    text.contains(['?', '？', '吗'])
}

/// Whether the message says that the fact's value stands after all.
fn reaffirms(said: &Message, fact: &Fact) -> bool {
    let plain = folded(&said.text);
    STILL.is_match(&plain)
        && !asks(&plain)
        && !is_conditional(&plain)
        && likeness(&fact.subject, &plain) > 0
        && values::sole(&said.text, said.time)
            .is_some_and(|only| fact.is_stated_by(&said.text, &only))
}

/// The facts whose change would touch a line that shows this one.
fn behind<'a>(brief: &'a Brief, fact: &'a Fact) -> Vec<&'a Fact> {
    let base = brief.base_of(fact);
    let operands = base.formula.iter().flat_map(|formula| formula.operands.iter().flatten());
    // A writer words a decision or a job freely, and cites its message.
    let worded =
        brief.current().filter(|other| !other.is_quantity() && other.message() == base.message());
    operands.filter_map(|id| brief.fact(id)).chain(worded).chain([base]).collect()
}

impl Watch {
    pub fn of(brief: &Brief, content: &Content) -> Self {
        let mut spots: BTreeMap<FactId, Vec<Spot>> = BTreeMap::new();
        for line in lines(brief, content).iter().filter(|line| !matches!(line.spot, Spot::Notes(_)))
        {
            let due = line.drawn.iter().filter_map(|id| brief.fact(id)?.due.as_ref());
            let shown = line.facts().chain(due).filter_map(|id| brief.fact(id));
            for fact in shown.flat_map(|fact| behind(brief, fact)) {
                let seen = spots.entry(fact.id.clone()).or_default();
                if !seen.contains(&line.spot) && seen.len() < SPOTS {
                    seen.push(line.spot.clone());
                }
            }
        }
        let shown = |fact: &&Fact| {
            matches!(fact.status, Status::Current | Status::Disputed)
                && !fact.is_derived()
                && spots.contains_key(&fact.id)
        };
        let mut facts: Vec<_> = brief.facts.iter().filter(shown).collect();
        facts.sort_by_key(|fact| fact.section.is_some());
        let lean = |fact: &Fact| {
            let cut = |source: &Source| Source {
                quote: excerpt(&source.quote, QUOTE_CHARS),
                ..source.clone()
            };
            let sources = fact.sources.iter().take(1).map(cut).collect();
            Fact { sources, text: String::new(), flow: None, reason: None, ..fact.clone() }
        };
        let facts: Vec<_> = facts.into_iter().take(FACTS).map(lean).collect();
        spots.retain(|id, _| facts.iter().any(|fact| fact.id == *id));
        let mut cited = Citations::new(brief, content).messages();
        cited.truncate(MESSAGES);
        Self { facts, spots, cited }
    }

    /// At least one. They are put together again with [`Self::joined`].
    pub fn pages(&self) -> Vec<Self> {
        let page = |facts: &[Fact]| {
            let spots = facts.iter().filter_map(|fact| self.spots.get_key_value(&fact.id));
            let spots = spots.map(|(id, spots)| (id.clone(), spots.clone())).collect();
            Self { facts: facts.to_vec(), spots, cited: Vec::new() }
        };
        let mut pages = self.facts.chunks(PAGE_FACTS).map(page);
        let first = Self { cited: self.cited.clone(), ..pages.next().unwrap_or_default() };
        std::iter::once(first).chain(pages).collect()
    }

    #[must_use]
    pub fn joined(mut self, page: Self) -> Self {
        self.facts.extend(page.facts);
        self.spots.extend(page.spots);
        self
    }

    pub(super) fn correction(&self, fact: &Fact, by: Cause) -> Correction {
        let spots = self.spots.get(&fact.id).cloned().unwrap_or_default();
        let owner = fact.owner.as_deref().filter(|_| fact.kind == Kind::Action);
        let old = owner.unwrap_or(fact.shown());
        Correction { subject: fact.subject.clone(), old: old.to_owned(), by, spots }
    }

    /// It names nothing of the message, which a card would repeat to the group.
    pub fn recalled(&self, message: &str) -> Vec<Correction> {
        let is_cited = self.facts.iter().any(|fact| fact.message() == Some(message))
            || self.cited.iter().any(|cited| cited == message);
        let (subject, old, spots) = Default::default();
        let by = Cause::Recalled(message.to_owned());
        Vec::from_iter(is_cited.then_some(Correction { subject, old, by, spots }))
    }

    /// The corrections that the messages from `first_new` on make or confirm, and those that they
    /// take back. `members` are the names of the chat's people.
    pub fn corrections_in(
        &self,
        messages: &[Message],
        first_new: usize,
        members: &[&str],
    ) -> (Vec<Correction>, Vec<Correction>) {
        let (earlier, new) = messages.split_at(first_new.min(messages.len()));
        let (mut found, mut lapsed) = (Vec::new(), Vec::new());
        let value = |correction: &Fact| correction.value.clone();
        for fact in &self.facts {
            let after = self.change_of(fact, messages, members);
            let before = self.change_of(fact, earlier, members);
            let is_taken_back = after.is_none()
                && (before.is_some() && new.iter().any(|said| speaks_of(said, fact))
                    || new.iter().any(|said| reaffirms(said, fact)));
            if is_taken_back {
                lapsed.push(self.correction(fact, Cause::Said(Box::new(fact.clone()))));
            }
            let changed = after.filter(|after| before.as_ref().map(value) != Some(value(after)));
            found.extend(changed.map(|new| self.correction(fact, Cause::Said(Box::new(new)))));
        }
        (found, lapsed)
    }

    fn change_of(&self, fact: &Fact, messages: &[Message], members: &[&str]) -> Option<Fact> {
        let messages: Vec<_> =
            messages.iter().filter(|said| !self.cited.contains(&said.id)).collect();
        // The messages between them are missing, so nearness alone would tie a change to the wrong
        // fact.
        let is_about_it = |at: &usize| {
            let asked = at.checked_sub(1).map(|before| messages[before]);
            speaks_of(messages[*at], fact)
                || asked.is_some_and(|asked| asks(&asked.text) && speaks_of(asked, fact))
        };
        let messages: Vec<_> =
            (0..messages.len()).filter(is_about_it).map(|at| messages[at]).collect();
        match fact.kind {
            _ if messages.is_empty() => None,
            Kind::Action => {
                let meant = messages.iter().rev().filter(|said| self.is_most_meant(fact, said));
                let taken =
                    meant.into_iter().find_map(|said| extract::hand_over(said, fact, members));
                taken.filter(|new| Some(&new.value) != fact.owner.as_ref())
            }
            _ if fact.has_value() => self.new_value(fact, &messages),
            _ => None,
        }
    }

    /// Whether the message names this fact better than any other of its kind.
    fn is_most_meant(&self, fact: &Fact, said: &Message) -> bool {
        let alike = self.facts.iter().filter(|other| other.kind == fact.kind);
        let answers = |other: &Fact| usize::from(other.message() == said.reply_to.as_deref());
        let meant = best(alike, |other| likeness(&other.subject, &said.text) + answers(other));
        meant.is_some_and(|meant| meant.subject == fact.subject)
    }

    /// Extracts from `messages` as if it came straight after the watched facts were stated.
    fn new_value(&self, fact: &Fact, messages: &[&Message]) -> Option<Fact> {
        let is_named =
            |other: &&Fact| other.has_value() && messages.iter().any(|said| speaks_of(said, other));
        let named: Vec<_> = self.facts.iter().filter(is_named).collect();
        let mut replayed: Vec<_> = named.iter().map(|fact| restated(fact)).collect();
        replayed.extend(messages.iter().map(|message| {
            let quoted = named.iter().find(|fact| fact.message() == message.reply_to.as_deref());
            let reply_to = quoted.map(|fact| fact.id.clone()).or(message.reply_to.clone());
            Message { reply_to, ..Message::clone(message) }
        }));
        let read = extract::stated(&replayed);
        let as_read = |old: &&Fact| old.message() == Some(&fact.id) && old.says_the_same(fact);
        let new = read.standing(read.facts.iter().find(as_read)?)?;
        let at = messages.iter().position(|message| Some(&*message.id) == new.message())?;
        let stands = new.status == Status::Current
            && !is_supposed(&messages[at].text, &new.value)
            && !is_of_another(messages[at], new, fact)
            && !messages[at + 1..].iter().any(|later| reaffirms(later, fact));
        (stands && !new.says_the_same(fact)).then(|| new.clone())
    }
}

/// Whether the message names the fact or its value, or answers the message that gave it.
fn speaks_of(said: &Message, fact: &Fact) -> bool {
    likeness(&fact.subject, &said.text) > 0
        || said.text.contains(&fact.value)
        || said.reply_to.is_some() && said.reply_to.as_deref() == fact.message()
}

/// A message that states the fact and no other, under the fact's own id.
fn restated(fact: &Fact) -> Message {
    let source = fact.sources.first().cloned().unwrap_or_default();
    let text = match fact.normalized {
        None if source.quote.contains(&fact.value) => source.quote,
        _ => format!("{}: {}", fact.subject, fact.value),
    };
    Message { id: fact.id.clone(), sender: source.sender, time: source.time, text, reply_to: None }
}
