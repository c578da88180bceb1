//! Cited messages that their senders have edited since they were read.

use super::Reviser;
use crate::chat::Message;
use crate::extract;
use crate::facts::{Brief, Fact, Source, Status};
use crate::language::folded;
use crate::language::naming::{best, likeness};
use crate::notice::Notice;

/// Whether the message stated the fact's value, and no longer does.
fn has_dropped(message: &Message, fact: &Fact) -> bool {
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
}

impl Reviser<'_> {
    /// A value follows its message as that now reads. With none in its place, the message is dropped.
    pub fn reread(&mut self, message: &Message) {
        let now = extract::stated(std::slice::from_ref(message));
        self.change_facts(|brief| {
            let outdated: Vec<_> =
                brief.facts.iter().filter(|fact| has_dropped(message, fact)).cloned().collect();
            let mut notices = Vec::new();
            for old in outdated {
                let alike = now.current().filter(|new| new.kind == old.kind);
                let new = best(alike, |new| 1 + likeness(&old.subject, &new.subject));
                notices.push(Notice::MessageEdited {
                    subject: old.subject.clone(),
                    old: old.shown().to_owned(),
                    new: new.map(|new| new.shown().to_owned()),
                });
                match new {
                    Some(new) => notices.extend(brief.replace(&old.id, new.clone())),
                    None => brief.withdraw(&message.id),
                }
            }
            notices
        });
    }
}
