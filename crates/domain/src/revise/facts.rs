//! Changing a delivered brief. A fact keeps its id, so every reference to it follows.

use crate::chat::Message;
use crate::facts::{Brief, Fact, FactId, Kind, Source, Status};
use crate::language::folded;
use crate::language::numerals::{close, decimal};
use crate::language::patterns::{pattern, patterns};
use crate::language::vocabulary::TOTAL;
use crate::notice::Notice;

patterns! { pattern:
    NAMES_A_TOTAL = TOTAL;
}

impl Fact {
    pub(super) fn has_value(&self) -> bool {
        matches!(self.status, Status::Current | Status::Disputed)
            && !matches!(self.kind, Kind::Action | Kind::Process)
            && !self.is_derived()
    }

    pub(super) fn hand_to(&mut self, owner: &str, sources: &[Source]) {
        if let Some(old) = self.owner.replace(owner.to_owned()) {
            self.text = self.text.replace(&old, owner);
        }
        self.sources.splice(..0, sources.iter().cloned());
    }

    pub(super) fn says_the_same(&self, other: &Self) -> bool {
        let size = |fact: &Self| Some((fact.normalized.clone()?, fact.unit.clone()));
        self.value == other.value || size(self).is_some_and(|own| Some(own) == size(other))
    }
}

/// Whether the message stated the fact's value, and no longer does.
pub(super) fn has_dropped(message: &Message, fact: &Fact) -> bool {
    let states = |text: &str| folded(text).contains(&folded(&fact.value));
    let stated = |source: &Source| source.message_id == message.id && states(&source.quote);
    (fact.has_value() || fact.status == Status::Quoted)
        && !fact.is_derived()
        && fact.sources.first().is_some_and(stated)
        && !states(&message.text)
}

impl Brief {
    pub fn is_outdated_by(&self, message: &Message) -> bool {
        self.facts.iter().any(|fact| has_dropped(message, fact))
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.facts.iter().position(|fact| fact.id == id)
    }

    /// Gives the fact `new`'s value, words and sources, and keeps its own as history. A dispute over
    /// it ends.
    pub(super) fn replace(&mut self, id: &str, new: Fact) {
        if let Some(at) = self.position(id) {
            self.put(at, new);
        }
    }

    /// Moves each total that has no formula with its part.
    pub(super) fn follow_totals(&mut self, old: &Self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for part in old.current() {
            let new = self.fact(&part.id).filter(|new| new.value != part.value);
            let total = new.and_then(|new| old.total_after(part, new, self));
            let Some((at, total)) = total else { continue };
            notices.push(Notice::Recomputed {
                subject: total.subject.clone(),
                old: self.facts[at].shown().to_owned(),
                new: total.value.clone(),
            });
            self.put(at, total);
        }
        notices
    }

    fn put(&mut self, at: usize, new: Fact) {
        let old = self.facts[at].clone();
        let dispute = self.questions.extract_if(.., |open| open.facts.contains(&old.id)).next();
        let sides = dispute.map(|dispute| dispute.facts).unwrap_or_default();
        for fact in &mut self.facts {
            if sides.contains(&fact.id) {
                fact.status = Status::Superseded;
            }
            if fact.due.as_ref().is_some_and(|due| *due == old.id || sides.contains(due)) {
                fact.due = Some(old.id.clone());
                fact.text = fact.text.replace(&old.value, &new.value);
            }
        }
        let history = Fact { id: self.next_id(), status: Status::Superseded, ..old.clone() };
        self.facts[at] = Fact {
            value: new.value,
            display: new.display,
            normalized: new.normalized,
            unit: new.unit,
            text: new.text,
            reason: new.reason,
            sources: new.sources,
            status: Status::Current,
            // A disputed value was never agreed, so it must not be shown as the former value.
            supersedes: if sides.is_empty() { vec![history.id.clone()] } else { Vec::new() },
            ..old
        };
        self.facts.push(history);
    }

    /// The updated total and its place in the brief as it is `now`, if some figure is called a total
    /// and is the sum of `part` and all the others like it.
    fn total_after(&self, part: &Fact, new: &Fact, now: &Self) -> Option<(usize, Fact)> {
        let (was, is) = (part.number()?, new.number().filter(|_| new.unit == part.unit)?);
        let alike = || {
            self.current()
                .filter(|fact| fact.unit == part.unit && fact.id != part.id && !fact.is_derived())
        };
        let is_total = |fact: &&Fact| NAMES_A_TOTAL.is_match(&folded(&fact.subject));
        let others = alike().filter(|fact| !is_total(fact) && fact.series == part.series);
        let others: Vec<_> = others.collect();
        let sum = |brief: &Self| {
            others.iter().map(|fact| brief.fact(&fact.id)?.number()).sum::<Option<f64>>()
        };
        let (before, after) = (was + sum(self)?, is + sum(now)?);
        let adds_up = |total: &&Fact| total.number().is_some_and(|total| close(total, before));
        let total = alike().filter(is_total).find(adds_up).filter(|_| !others.is_empty())?;
        // One that has been given a new value already stays as it is.
        now.fact(&total.id).filter(|own| own.value == total.value)?;
        let value = total.resized(after)?;
        let recomputed = Fact {
            text: total.text.replace(&total.value, &value),
            normalized: Some(decimal(after)),
            display: None,
            reason: None,
            sources: [&new.sources[..], &total.sources].concat(),
            value,
            ..total.clone()
        };
        Some((now.position(&total.id)?, recomputed))
    }

    pub(super) fn add(&mut self, fact: Fact) -> FactId {
        let id = self.next_id();
        self.facts.push(Fact { id: id.clone(), supersedes: Vec::new(), ..fact });
        id
    }

    /// Takes out all that a recalled message said. A value that it had replaced stands again.
    pub(super) fn withdraw(&mut self, message: &str) {
        let stated = |fact: &Fact| fact.message() == Some(message) && !fact.is_derived();
        let mut moved = Vec::new();
        for at in 0..self.facts.len() {
            let fact = &self.facts[at];
            let former = self.former(fact).filter(|former| stated(fact) && !stated(former));
            if let Some(former) = former.cloned() {
                moved.push(former.id.clone());
                self.facts[at] = Fact { id: fact.id.clone(), status: fact.status, ..former };
            }
        }
        self.facts.retain(|fact| !stated(fact) && !moved.contains(&fact.id));
        let left: Vec<FactId> = self.facts.iter().map(|fact| fact.id.clone()).collect();
        self.questions.retain_mut(|question| {
            let was_dispute = !question.facts.is_empty();
            question.facts.retain(|id| left.contains(id));
            question.sources.retain(|source| source.message_id != message);
            if was_dispute { question.facts.len() > 1 } else { !question.sources.is_empty() }
        });
        for fact in &mut self.facts {
            fact.sources.retain(|source| source.message_id != message);
            fact.supersedes.retain(|id| left.contains(id));
            fact.due.take_if(|due| !left.contains(due));
            let contested = self.questions.iter().any(|open| open.facts.contains(&fact.id));
            if fact.status == Status::Disputed && !contested && !fact.is_derived() {
                fact.status = Status::Current;
            }
        }
    }
}
