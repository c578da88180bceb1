//! The task state machine: (task, event, now) to (task, effects).

use serde::{Deserialize, Serialize};

use super::{Delivery, Failure, State, Task};
use crate::stage::{Cursor, Execution, Stage, Workflow};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Started,
    Reached {
        execution: Execution,
        stage: Stage,
    },
    Planned {
        execution: Execution,
    },
    Delivered {
        execution: Execution,
        delivery: Delivery,
    },
    Failed {
        execution: Execution,
        failure: Failure,
    },
    /// A click names the attempt whose card it was on, so a repeat of it changes nothing.
    Retried {
        by: String,
        attempt: u32,
    },
    Cancelled {
        by: String,
        attempt: u32,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    ShowCard,
    Start(Cursor),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the task has moved on")]
    Stale,
    #[error("only the owner may do that")]
    NotOwner,
}

pub fn decide(task: &Task, event: &Event, now: i64) -> Result<(Task, Vec<Effect>), Refusal> {
    admit(task, event)?;
    let mut next = Task { updated_at: now, events: task.events + 1, ..task.clone() };
    let mut start = None;
    match event {
        Event::Started => {
            next.state = State::Planning;
            start = Some(0);
        }
        Event::Reached { stage, .. } => {
            next.stage = Some(*stage);
            if *stage == Stage::Review {
                next.state = State::Reviewing;
            }
        }
        Event::Planned { .. } => {
            next.state = State::Generating;
            next.workflow = Workflow::Produce;
            start = Some(task.request.deliverables.len());
        }
        Event::Delivered { delivery, .. } => {
            next.state = State::Delivered;
            next.delivery = Some(delivery.clone());
        }
        Event::Failed { failure, .. } => {
            next.state = State::Failed;
            next.failure = Some(failure.clone());
        }
        Event::Retried { .. } => {
            next.state = State::Planning;
            next.attempt += 1;
            next.workflow = Workflow::Prepare;
            (next.stage, next.failure) = (None, None);
            start = Some(0);
        }
        Event::Cancelled { .. } => next.state = State::Cancelled,
    }

    let moved = next.state != task.state;
    let legal =
        if moved { task.state.moves().contains(&next.state) } else { next.stage != task.stage };
    if !legal {
        return Err(Refusal::Stale);
    }
    let card = moved.then_some(Effect::ShowCard);
    let start = start.map(|branches| Effect::Start(Cursor::new(next.execution(), branches)));
    Ok((next, card.into_iter().chain(start).collect()))
}

fn admit(task: &Task, event: &Event) -> Result<(), Refusal> {
    let current = match event {
        Event::Started => task.state == State::Assigned,
        Event::Reached { execution, stage } => {
            task.is_run_by(execution) && stage.row().workflow == task.workflow
        }
        Event::Planned { execution }
        | Event::Delivered { execution, .. }
        | Event::Failed { execution, .. } => task.is_run_by(execution),
        Event::Retried { by, .. } | Event::Cancelled { by, .. } if *by != task.owner => {
            return Err(Refusal::NotOwner);
        }
        Event::Retried { attempt, .. } => task.state == State::Failed && *attempt == task.attempt,
        Event::Cancelled { attempt, .. } => *attempt == task.attempt,
    };
    if current { Ok(()) } else { Err(Refusal::Stale) }
}
