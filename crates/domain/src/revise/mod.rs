//! Revision: changing delivered work where it is meant, and nowhere else.
//!
//! A changed fact goes into the brief, and references carry it to every deliverable. Text that
//! rules composed is built from the old and from the new facts, and the difference is [`merge`]d
//! into the edited copy.

mod absorb;
mod arithmetic;
mod carry;
mod clauses;
mod copies;
mod derived;
mod diff;
mod edit;
mod erasure;
mod exhibits;
mod fact_rules;
mod facts;
mod fingerprint;
mod instructions;
mod judge;
mod merge;
mod pictures;
mod removal;
mod slides;
mod update;
mod watch;

pub use absorb::absorb;
pub use carry::carry;
pub use derived::Changed;
pub use diff::{Difference, as_read, condensed, differences};
pub use erasure::{Erasure, OMITTED};
pub use fingerprint::Fingerprint;
pub use instructions::{ParsedInstruction, is_instruction, without_format_requests};
pub use judge::{CONFIRMS_WITHIN, is_a_change};
pub use merge::merge;
pub use pictures::{adds_a_picture, means_a_logo, means_a_picture, place_picture};
pub use removal::erase;
pub use watch::{Cause, Correction, Watch, may_correct};

use crate::chat::Message;
use crate::compose::{Amendment, Composer, Plan};
use crate::content::Content;
use crate::extract;
use crate::facts::{Brief, Fact, Kind, Source, SourceKind, Status};
use crate::language::naming::{best, likeness};
use crate::notice::Notice;
use crate::request::Request;
use crate::ruling::Ruling;

pub struct Reviser<'a> {
    pub brief: Brief,
    pub content: Content,
    pub request: Request,
    /// The plan and the outline that rules composed the deliverables from. `None` if a model or a
    /// person wrote them.
    pub by_rules: Option<(&'a Plan, Option<&'a Amendment>)>,
    pub notices: Vec<Notice>,
}

impl Reviser<'_> {
    pub fn composer(&self) -> Composer<'_> {
        Composer::new(&self.brief, &self.request)
    }

    pub fn follow(&mut self, corrections: &[Correction]) {
        self.change_facts(|brief| {
            for Correction { subject, old, by, .. } in corrections {
                let meant = |fact: &&Fact| {
                    fact.has_value() && fact.subject == *subject && fact.shown() == old
                };
                let is_work = |fact: &&mut Fact| {
                    fact.kind == Kind::Action
                        && fact.status == Status::Current
                        && fact.subject == *subject
                };
                match (by, brief.facts.iter().find(meant).map(|fact| fact.id.clone())) {
                    (Cause::Said(new), _) if new.kind == Kind::Action => {
                        let work = brief.facts.iter_mut().find(is_work);
                        work.into_iter().for_each(|work| work.hand_to(new.shown(), &new.sources));
                    }
                    (Cause::Said(new), Some(id)) => brief.replace(&id, Fact::clone(new)),
                    (Cause::Recalled(message), _) => brief.withdraw(message),
                    (Cause::Said(_), None) => {}
                }
            }
        });
    }

    /// Applies the owner's ruling to a dispute, or to a single fact.
    pub fn rule(&mut self, ruling: &Ruling, source: &Source) {
        let (brief, Some(value)) = (&self.brief, &ruling.value) else { return };
        let dispute = brief.disputes().find(|dispute| brief.is_ruled_by(dispute, ruling));
        let corrected = brief
            .current()
            .filter(|fact| fact.subject == ruling.subject && ruling.sides == [fact.shown()]);
        let sides = dispute.map_or_else(|| corrected.collect(), |dispute| brief.sides(dispute));
        if let Some(id) = sides
            .iter()
            .find(|side| side.shown() == value)
            .or(sides.first())
            .map(|side| side.id.clone())
        {
            self.set_value(&id, value, source);
        }
    }

    /// After the chat is read again, restores the pictures of the `earlier` brief, and its facts
    /// that came from instructions.
    pub fn keep_instructed(&mut self, earlier: &Brief) {
        let instructed = |fact: &&Fact| {
            fact.message().is_some_and(|id| SourceKind::of(id) == SourceKind::Instruction)
        };
        for fact in &earlier.facts {
            if fact.picture.as_ref().is_some_and(|own| self.brief.picture(&own.name).is_none()) {
                self.brief.add(fact.clone());
            }
        }
        self.change_facts(|brief| {
            for fact in earlier.current().filter(instructed) {
                let history =
                    std::iter::successors(earlier.former(fact), |old| earlier.former(old));
                let mut twins =
                    history.take(earlier.facts.len()).filter_map(|old| carry::twin(old, brief));
                let stale = twins
                    .find(|twin| twin.status != Status::Superseded)
                    .map(|twin| twin.id.clone());
                let known = brief.facts.iter().any(|other| other.subject == fact.subject);
                match stale {
                    Some(id) => brief.replace(&id, fact.clone()),
                    None if !known => drop(brief.add(Fact { due: None, ..fact.clone() })),
                    None => {}
                }
            }
        });
    }

    /// Updates the values that an edited message gave. If it no longer gives one, its facts are
    /// withdrawn.
    pub fn reread(&mut self, message: &Message) {
        let now = extract::stated(std::slice::from_ref(message));
        let outdated = self.brief.facts.iter().filter(|fact| facts::has_dropped(message, fact));
        let mut changes = Vec::new();
        for old in outdated {
            let alike = now.current().filter(|new| new.kind == old.kind);
            let new = best(alike, |new| 1 + likeness(&old.subject, &new.subject));
            self.notices.push(Notice::MessageEdited {
                subject: old.subject.clone(),
                old: old.shown().to_owned(),
                new: new.map(|new| new.shown().to_owned()),
            });
            changes.push((old.id.clone(), new));
        }
        self.change_facts(|brief| {
            for (id, new) in changes {
                match new {
                    Some(new) => brief.replace(&id, new.clone()),
                    None => brief.withdraw(&message.id),
                }
            }
        });
    }
}
