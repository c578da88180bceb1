//! A task: one request for deliverables, from the asking to the delivery.

mod machine;
mod outcome;

pub use machine::{Effect, Event, Refusal, decide};
pub use outcome::{Cause, Delivery, Failure, Link, Notice, Obstacle};
use serde::{Deserialize, Serialize};

use crate::request::Request;
use crate::stage::{Execution, Stage, Workflow};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub id: String,
    pub state: State,
    /// The owner's open id.
    pub owner: String,
    pub place: Place,
    /// Asked one-to-one, so what it makes is for its owner alone.
    #[serde(default)]
    pub private: bool,
    pub request: Request,
    pub revision: u32,
    pub attempt: u32,
    /// The workflow whose steps may commit.
    pub workflow: Workflow,
    pub stage: Option<Stage>,
    pub failure: Option<Failure>,
    pub delivery: Option<Delivery>,
    /// Unix milliseconds.
    pub asked_at: i64,
    pub updated_at: i64,
    /// The length of its event log.
    pub events: u64,
}

/// Where something was asked, and so where the answer goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub chat_id: String,
    pub message_id: String,
    pub thread_id: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Assigned,
    Planning,
    Generating,
    Reviewing,
    Delivered,
    Failed,
    Cancelled,
}

impl State {
    /// The legal moves.
    pub fn moves(self) -> &'static [Self] {
        use State::{Assigned, Cancelled, Delivered, Failed, Generating, Planning, Reviewing};
        match self {
            Assigned => &[Planning, Failed, Cancelled],
            Planning => &[Generating, Failed, Cancelled],
            Generating => &[Reviewing, Failed, Cancelled],
            Reviewing => &[Delivered, Failed, Cancelled],
            Failed => &[Planning, Cancelled],
            Delivered | Cancelled => &[],
        }
    }

    pub fn is_running(self) -> bool {
        matches!(self, Self::Planning | Self::Generating | Self::Reviewing)
    }
}

impl Task {
    pub fn new(id: String, owner: String, place: Place, request: Request, asked_at: i64) -> Self {
        Self {
            id,
            state: State::Assigned,
            owner,
            place,
            private: false,
            request,
            revision: 1,
            attempt: 1,
            workflow: Workflow::Prepare,
            stage: None,
            failure: None,
            delivery: None,
            asked_at,
            updated_at: asked_at,
            events: 0,
        }
    }

    pub fn execution(&self) -> Execution {
        Execution {
            task: self.id.clone(),
            revision: self.revision,
            attempt: self.attempt,
            workflow: self.workflow,
        }
    }

    pub fn is_run_by(&self, execution: &Execution) -> bool {
        self.state.is_running() && self.execution() == *execution
    }
}
