//! Changes to a task's deliverables: those asked for, those noticed in the conversation, and the
//! versions made.

use serde::{Deserialize, Serialize};

use super::{Addition, Delivery, Overtaking, Refusal, State, Task};
use crate::content::Theme;
use crate::language::{Language, excerpt};
use crate::limits::{CORRECTIONS, INSTRUCTION_CHARS, VERSIONS, WAITING_CHANGES};
use crate::notice::Notice;
use crate::request::Request;
use crate::revise::Correction;
use crate::stage::Workflow;

const KEPT_CHARS: usize = 80;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    /// Oldest first. A change stays here until a version holds it.
    pub queue: Vec<Change>,
    /// What the group has corrected since, which waits for an owner's word.
    pub noticed: Vec<Correction>,
    /// How many times corrections have brought a new card.
    pub cards: u32,
    /// The version under way starts from the last one, and nothing is written anew.
    pub in_place: bool,
    /// Why the last revision made no version.
    pub fruitless: Option<Vec<Notice>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overtaken: Option<Overtaking>,
    /// The owner has passed the plan, and the reading under way only catches up with the chat.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_approved: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Words(Addition),
    Follow(Vec<Correction>),
    Undo,
    /// Only what people typed in the live copy.
    Edits,
}

/// A delivered revision, and the attempt whose blobs hold it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub revision: u32,
    pub attempt: u32,
    pub at: i64,
    pub cause: Occasion,
    pub instruction: Option<String>,
    /// The version that an undo of this one brings back.
    pub undo: Option<u32>,
    pub wishes: Wishes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    First,
    Words,
    Follow,
    Undo,
    Edits,
    Ruling,
    Reread,
}

/// The parts of a request that a revision can change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wishes {
    pub pages: Option<usize>,
    pub theme: Theme,
    pub title: Option<String>,
    pub language: Language,
}

/// What a run made of the queue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taken {
    /// How many changes, from the front.
    pub changes: usize,
    pub wishes: Wishes,
}

impl Request {
    pub fn wishes(&self) -> Wishes {
        let Self { pages, theme, language, .. } = *self;
        Wishes { pages, theme, title: self.title.clone(), language }
    }

    pub fn grant(&mut self, Wishes { pages, theme, title, language }: Wishes) {
        (self.pages, self.theme, self.title, self.language) = (pages, theme, title, language);
    }
}

impl Changes {
    pub fn instructions(&self) -> impl Iterator<Item = &str> {
        self.queue.iter().filter_map(Change::words)
    }
}

impl Change {
    /// Its words have left every version by then, and the chat still needs new files.
    pub fn follows_a_recall(&self) -> bool {
        matches!(self, Self::Follow(all) if all.iter().any(|one| one.new_value().is_none()))
    }

    fn words(&self) -> Option<&str> {
        if let Self::Words(said) = self { Some(&said.text) } else { None }
    }
}

impl Task {
    /// Whether an instruction would be carried out, now or when the run gets to it.
    pub fn takes_changes(&self) -> bool {
        !self.state.is_final() && !self.is_unconfirmed() && self.workflow != Workflow::Assist
    }

    /// Whether later messages are checked against what it has delivered.
    pub fn is_watching(&self) -> bool {
        self.takes_changes() && !self.versions.is_empty()
    }

    pub fn undone(&self) -> Option<&Version> {
        let target = self.versions.last()?.undo?;
        self.versions.iter().find(|version| version.revision == target)
    }

    pub(super) fn ask_for(&mut self, change: Change, now: i64) -> Result<(), Refusal> {
        let said = change.words().map(|words| words.trim().chars().count());
        if said == Some(0) {
            return Err(Refusal::Unanswered);
        }
        if said > Some(INSTRUCTION_CHARS)
            || self.changes.queue.len() >= WAITING_CHANGES
            || self.versions.len() >= VERSIONS
        {
            return Err(Refusal::TooManyChanges);
        }
        self.changes.queue.push(change);
        self.revise_if_asked(now);
        Ok(())
    }

    fn revise_if_asked(&mut self, now: i64) {
        if self.state == State::Delivered && !self.changes.queue.is_empty() {
            self.last_delivered = Some(Box::new(self.clone()));
            self.revision = self.published + 1;
            self.go_on(Workflow::Produce);
            (self.resumes, self.started_at) = (None, now);
            (self.changes.in_place, self.changes.fruitless) = (true, None);
        }
    }

    pub(super) fn deliver(&mut self, delivery: &Delivery, taken: Option<&Taken>, now: i64) {
        let done = self.take(taken.map_or(0, |taken| taken.changes));
        if let Some(taken) = taken {
            self.request.grant(taken.wishes.clone());
        }
        let cause = match done.first().filter(|_| self.changes.in_place) {
            _ if self.versions.is_empty() => Occasion::First,
            Some(Change::Words(_)) => Occasion::Words,
            Some(Change::Follow(_)) => Occasion::Follow,
            Some(Change::Undo) => Occasion::Undo,
            Some(Change::Edits) => Occasion::Edits,
            None if self.sources.inherited.is_some() => Occasion::Ruling,
            None => Occasion::Reread,
        };
        let undo = match done[..] {
            [Change::Undo] => self.undone().and_then(|restored| restored.undo),
            _ => self.versions.last().map(|last| last.revision),
        };
        let words: Vec<_> = done.iter().filter_map(Change::words).collect();
        self.versions.push(Version {
            revision: self.revision,
            attempt: self.basis().attempt,
            at: now,
            cause,
            instruction: (!words.is_empty()).then(|| excerpt(&words.join("; "), KEPT_CHARS)),
            undo,
            wishes: self.request.wishes(),
        });
        (self.state, self.delivery) = (State::Delivered, Some(delivery.clone()));
        (self.last_delivered, self.changes.in_place) = (None, false);
        self.revise_if_asked(now);
    }

    pub(super) fn leave_unchanged(
        &mut self,
        changes: usize,
        notices: &[Notice],
        now: i64,
    ) -> Result<(), Refusal> {
        let delivered = self.last_delivered.take().ok_or(Refusal::NotNow)?;
        self.take(changes);
        self.go_back_to(*delivered);
        self.changes.fruitless = Some(notices.to_vec());
        self.revise_if_asked(now);
        Ok(())
    }

    /// Corrections that were to be followed wait for an owner again.
    pub(super) fn drop_changes(&mut self) {
        for change in self.take(usize::MAX) {
            if let Change::Follow(corrections) = change {
                self.changes.noticed.splice(..0, corrections);
            }
        }
        self.changes.noticed.truncate(CORRECTIONS);
    }

    fn take(&mut self, count: usize) -> Vec<Change> {
        self.changes.queue.drain(..count.min(self.changes.queue.len())).collect()
    }

    /// A later correction of a fact takes the place of an earlier one.
    pub(super) fn notice(
        &mut self,
        found: &[Correction],
        lapsed: &[Correction],
    ) -> Result<(), Refusal> {
        let before = self.changes.noticed.clone();
        let noticed = &mut self.changes.noticed;
        noticed.retain(|old| found.iter().chain(lapsed).all(|new| !new.is_about_the_same(old)));
        noticed.extend_from_slice(found);
        noticed.drain(..noticed.len().saturating_sub(CORRECTIONS));
        if *noticed == before {
            return Err(Refusal::Stale);
        }
        self.changes.cards += u32::from(before.is_empty());
        // A click must not follow a correction that its card did not show.
        self.turn += 1;
        Ok(())
    }
}
