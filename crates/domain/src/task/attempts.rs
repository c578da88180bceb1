//! Starting a new attempt: after a pause or a failure, or because the chat has moved on since it was read.

use serde::{Deserialize, Serialize};

use super::{Refusal, State, Task};
use crate::id::ChatId;
use crate::stage::Workflow;

/// What has happened in the chat since it was read. The weightier comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overtaking {
    /// Talk that could change a value.
    Talk,
    Recall,
}

impl Task {
    /// The chat whose messages it reads.
    pub fn source_chat(&self) -> &ChatId {
        self.sources.group.as_ref().map_or(&self.place.chat_id, |group| &group.id)
    }

    /// When the conversation that it reads ends, in Unix milliseconds.
    pub fn read_until(&self) -> i64 {
        self.sources.until.unwrap_or(self.asked_at)
    }

    /// Whether it has begun to read its chat, and has yet to deliver what it read.
    pub fn is_reading(&self) -> bool {
        use State::{Failed, Paused, WaitingForUser};
        (self.state.is_working() || matches!(self.state, WaitingForUser | Paused | Failed))
            && self.workflow != Workflow::Assist
            && !self.changes.in_place
            && !self.unattended
    }

    /// A run goes on through new messages, or a busy chat would never get its result. A recall
    /// restarts it.
    pub(super) fn overtake(&mut self, by: Overtaking, now: i64) -> Result<(), Refusal> {
        let restarts = by == Overtaking::Recall
            && self.state.is_working()
            && self.published < self.revision
            && self.sources.inherited.is_none();
        if !self.is_reading() || !restarts && self.changes.overtaken >= Some(by) {
            return Err(Refusal::Stale);
        }
        self.changes.overtaken = Some(by);
        if restarts {
            self.catch_up(self.workflow, now);
        }
        Ok(())
    }

    /// Goes on after a wait, from a new reading if the chat has moved on.
    pub(super) fn catch_up(&mut self, workflow: Workflow, now: i64) -> bool {
        let is_outdated = match self.changes.overtaken {
            Some(Overtaking::Talk) => self.published < self.revision,
            overtaken => overtaken.is_some(),
        };
        let reads = is_outdated && self.sources.inherited.is_none();
        if reads {
            let is_approved = workflow == Workflow::Produce || self.changes.is_approved;
            self.revision = self.published + 1;
            self.read_anew(now);
            self.changes.is_approved = is_approved;
        }
        reads
    }

    /// Giving up a new version leaves the delivered one as it was.
    pub(super) fn go_back_to(&mut self, delivered: Self) {
        (self.state, self.workflow) = (State::Delivered, Workflow::Produce);
        (self.revision, self.resumes) = (delivered.revision, Some(delivered.basis().attempt));
        (self.request, self.sources) = (delivered.request, delivered.sources);
        (self.preview, self.decisions) = (delivered.preview, delivered.decisions);
        (self.started_at, self.failure) = (delivered.started_at, None);
        self.changes.in_place = false;
        self.gaps.clear();
    }

    pub(super) fn read_anew(&mut self, now: i64) {
        self.go_on(Workflow::Prepare);
        self.sources.until = Some(now.max(self.asked_at));
        self.gaps.clear();
        (self.resumes, self.preview) = (None, None);
        (self.changes.in_place, self.changes.fruitless) = (false, None);
        self.changes.is_approved = false;
        self.changes.overtaken.take_if(|_| self.sources.inherited.is_none());
        self.confirmed = true;
    }

    /// A new attempt that finds what the last one left.
    pub(super) fn go_on(&mut self, workflow: Workflow) {
        self.resumes = Some(self.basis().attempt);
        self.attempt += 1;
        self.workflow = workflow;
        (self.stage, self.failure) = (None, None);
        self.state = match workflow {
            Workflow::Prepare => State::Planning,
            Workflow::Produce => State::Generating,
            Workflow::Assist => State::Archiving,
        };
    }
}
