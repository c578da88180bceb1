//! Revision: changing delivered work where it is meant, and nowhere else.
//!
//! A change of fact goes into the brief, and references carry it to every deliverable. What rules
//! composed is composed again from both briefs, and only the difference is [`merge`]d in.

mod absorb;
mod arithmetic;
mod carry;
mod clauses;
mod diff;
mod edit;
mod edited;
mod facts;
mod mend;
mod merge;
mod naming;
mod plain;
mod restating;
mod restore;
mod watch;

pub use carry::carry;
pub use diff::{Difference, Spot, differences};
pub use edit::{Edit, Edits, Op};
pub use merge::merge;
pub use plain::{Understood, is_instruction, without_wishes};
pub use restore::restore;
pub use watch::{Cause, Correction, Watch, may_correct};

use crate::compose::{Composer, Plan};
use crate::content::Content;
use crate::facts::{Brief, Fact, Source, Status};
use crate::request::Request;
use crate::task::{Amendment, Notice};

pub struct Reviser<'a> {
    pub brief: Brief,
    pub content: Content,
    pub request: Request,
    /// What rules composed the document and the deck from. `None` where a model wrote them.
    pub by_rules: Option<(&'a Plan, Option<&'a Amendment>)>,
    pub notices: Vec<Notice>,
    /// The passages that a model has written, which must pass review.
    pub written: Vec<String>,
}

impl Reviser<'_> {
    pub fn composer(&self) -> Composer<'_> {
        Composer::new(&self.brief, &self.request)
    }

    pub fn follow(&mut self, corrections: &[Correction]) {
        self.change_facts(|brief| {
            let mut notices = Vec::new();
            for Correction { subject, old, by, .. } in corrections {
                let meant = |fact: &&Fact| {
                    fact.has_value() && fact.subject == *subject && fact.shown() == old
                };
                match (by, brief.facts.iter().find(meant).map(|fact| fact.id.clone())) {
                    (Cause::Said(new), Some(id)) => {
                        notices.extend(brief.replace(&id, Fact::clone(new)))
                    }
                    (Cause::Recalled(message), _) => brief.withdraw(message),
                    (Cause::Said(_), None) => {}
                }
            }
            notices
        });
    }

    /// After a new reading of the talk, puts back the facts that instructions gave `earlier`.
    pub fn keep_instructed(&mut self, earlier: &Brief) {
        let instructed =
            |fact: &&Fact| fact.message().is_some_and(|id| id.starts_with(Source::INSTRUCTION));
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
                    Some(id) => drop(brief.replace(&id, fact.clone())),
                    None if !known => drop(brief.add(Fact { due: None, ..fact.clone() })),
                    None => {}
                }
            }
            Vec::new()
        });
    }
}
