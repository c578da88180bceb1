//! The task state machine: (task, event, now) to (task, effects).

use super::act;
use serde::{Deserialize, Serialize};

use super::{
    Act, Actor, Delay, Delivery, Failure, Gap, Offer, Overtaking, Preview, State, Suggestion,
    Taken, Task,
};
use crate::id::PersonId;
use crate::job::StepJob;
use crate::notice::Notice;
use crate::revise::Correction;
use crate::stage::{Cursor, Execution, Stage, Workflow};

/// How long an implied request is left to settle, so that one check covers the conversation that
/// follows it.
const SETTLE_SECONDS: u32 = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "one event is in memory at a time")]
pub enum Event {
    Started,
    Reached {
        execution: Execution,
        stage: Stage,
    },
    /// The model keeps the task waiting or, with `None`, no longer does.
    Delayed {
        execution: Execution,
        delay: Option<Delay>,
    },
    /// The check of an implied request has ended, with a suggestion or in silence.
    Considered {
        execution: Execution,
        suggestion: Option<Suggestion>,
    },
    Blocked {
        execution: Execution,
        gap: Gap,
    },
    Planned {
        execution: Execution,
        preview: Preview,
    },
    Delivered {
        execution: Execution,
        delivery: Delivery,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        taken: Option<Taken>,
    },
    /// The first `changes` of the queue left everything as it was.
    Unchanged {
        execution: Execution,
        changes: usize,
        notices: Vec<Notice>,
    },
    /// The conversation has changed cited facts, or taken back changes that it made.
    Corrected {
        found: Vec<Correction>,
        lapsed: Vec<Correction>,
    },
    /// The chat has moved on since the task read it.
    Overtaken {
        by: Overtaking,
    },
    Archived {
        execution: Execution,
    },
    Failed {
        execution: Execution,
        failure: Failure,
    },
    /// A click names the turn of the card that it was on, so of two on one card only one counts.
    Acted {
        by: Actor,
        turn: Option<u32>,
        act: Act,
    },
    /// The message that opened the task was recalled.
    Recalled,
    /// Recalled or erased words were taken out of it.
    Forgot,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    /// Find out who the group's admins are, since one of them may now consent.
    LearnAdmins,
    ShowCard,
    /// Check the messages sent during the run for corrections.
    CheckLateMessages,
    Start(Cursor),
    OpenDeck {
        owner: PersonId,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{self:?}")]
pub enum Refusal {
    /// It was meant for an earlier card or execution.
    Stale,
    /// It makes no sense in this state.
    NotNow,
    NotOwner,
    NotAssignee,
    NeedsConsent,
    AlreadyTheirs,
    AlreadyClaimed,
    NoSuchPart,
    Unanswered,
    ValueTooLong,
    NoSuchDay,
    /// A date for an amount, say, or a negative cost.
    UnfitValue,
    /// A ruling named no dispute, and no current fact that has a value to correct.
    NotAValue,
    TooManyAdditions,
    TooManyChanges,
    NothingToUndo,
}

pub fn decide(task: &Task, event: &Event, now: i64) -> Result<(Task, Vec<Effect>), Refusal> {
    let mut next = Task { updated_at: now, events: task.events + 1, ..task.clone() };
    apply(&mut next, event, now)?;
    if !next.is_run_by(&task.execution()) || next.stage != task.stage {
        next.delay = None;
    }
    if next.state != task.state {
        if !task.state.moves().contains(&next.state) {
            return Err(Refusal::NotNow);
        }
        next.acknowledged = false;
        if next.state.is_working() && !task.state.is_working() {
            next.started_at = now;
        }
    }
    let mut effects = effects(task, &next, event);
    if !next.is_reading() && next.changes.overtaken.take().is_some() && next.is_watching() {
        effects.push(Effect::CheckLateMessages);
    }
    Ok((next, effects))
}

fn effects(before: &Task, after: &Task, event: &Event) -> Vec<Effect> {
    let role = |task: &Task| task.stage.map(Stage::role);
    let shows = match event {
        Event::Reached { .. } => {
            before.delay.is_some() || (after.streams && role(before) != role(after))
        }
        Event::Acted { act, .. } => *act != Act::Acknowledge,
        Event::Overtaken { .. } => before.attempt != after.attempt,
        _ => true,
    };
    let starts =
        after.state.is_running() && (before.events == 0 || !before.is_run_by(&after.execution()));
    let start = starts.then(|| {
        let writes = after.workflow == Workflow::Produce && !after.changes.in_place;
        let branches = if writes { after.request.deliverables.len() } else { 0 };
        let settles = after.state == State::Noticed && after.job.is_none();
        let wait = if settles { SETTLE_SECONDS } else { 0 };
        Effect::Start(Cursor { wait, ..Cursor::new(after.execution(), branches) })
    });
    let deck = match event {
        Event::Acted { by, act: Act::MakeDeck, .. } => {
            Some(Effect::OpenDeck { owner: by.id.clone() })
        }
        _ => None,
    };
    let claimed = after.team.claimant.is_some() && before.team.claimant.is_none();
    [
        claimed.then_some(Effect::LearnAdmins),
        (shows && after.is_visible()).then_some(Effect::ShowCard),
        start,
        deck,
    ]
    .into_iter()
    .flatten()
    .collect()
}

impl Event {
    fn execution(&self) -> Option<&Execution> {
        match self {
            Self::Reached { execution, .. }
            | Self::Delayed { execution, .. }
            | Self::Considered { execution, .. }
            | Self::Blocked { execution, .. }
            | Self::Planned { execution, .. }
            | Self::Delivered { execution, .. }
            | Self::Unchanged { execution, .. }
            | Self::Archived { execution }
            | Self::Failed { execution, .. } => Some(execution),
            Self::Started
            | Self::Acted { .. }
            | Self::Corrected { .. }
            | Self::Overtaken { .. }
            | Self::Recalled
            | Self::Forgot => None,
        }
    }
}

fn apply(task: &mut Task, event: &Event, now: i64) -> Result<(), Refusal> {
    use State::*;
    if event.execution().is_some_and(|execution| !task.is_run_by(execution)) {
        return Err(Refusal::Stale);
    }
    match (event, task.state) {
        (Event::Started, _) if task.events > 1 => return Err(Refusal::Stale),
        (Event::Started, Noticed) => {}
        (Event::Started, _) => {
            task.state = if task.gaps.is_empty() { Planning } else { ContextPending }
        }
        (Event::Reached { stage, .. }, _)
            if stage.row().workflow == task.workflow && task.stage != Some(*stage) =>
        {
            task.stage = Some(*stage);
            match stage {
                Stage::Review => task.state = Reviewing,
                Stage::Publish => task.published = task.revision,
                _ => {}
            }
        }
        // Of calls that run at once, the worst shows.
        (Event::Delayed { delay, .. }, state)
            if state.is_working()
                && *delay != task.delay
                && (delay.is_none() || *delay > task.delay) =>
        {
            task.delay = *delay;
        }
        (Event::Considered { suggestion: Some(suggestion), .. }, Noticed) => {
            suggest(task, suggestion.clone(), now)
        }
        // Silence is the default, also when the check itself fails.
        (Event::Considered { .. } | Event::Failed { .. }, Noticed) => {
            task.request.text.clear();
            if let Some(StepJob::Judge { talk, .. }) = task.job.as_deref_mut() {
                talk.clear();
            }
            task.state = Ignored;
        }
        (Event::Blocked { gap, .. }, Planning) => {
            (task.state, task.gaps) = (ContextPending, vec![gap.clone()])
        }
        (Event::Planned { preview, .. }, Planning) => {
            let is_approved = std::mem::take(&mut task.changes.is_approved);
            let stops = task.stops_at_plan && !is_approved || !preview.disputes.is_empty();
            if stops && !task.unattended {
                task.state = WaitingForUser;
            } else {
                (task.state, task.workflow) = (Generating, Workflow::Produce);
            }
            task.preview = Some(preview.clone());
        }
        (Event::Delivered { delivery, taken, .. }, Reviewing) => {
            task.deliver(delivery, taken.as_ref(), now)
        }
        (Event::Unchanged { changes, notices, .. }, Reviewing) => {
            task.leave_unchanged(*changes, notices, now)?
        }
        (Event::Corrected { found, lapsed }, _) if task.is_watching() => {
            task.notice(found, lapsed)?
        }
        (Event::Overtaken { by }, _) => task.overtake(*by, now)?,
        (Event::Archived { .. }, Archiving) => task.state = Archived,
        (Event::Failed { failure, .. }, _) => {
            (task.state, task.failure) = (Failed, Some(failure.clone()))
        }
        (Event::Acted { by, turn, act }, _) => {
            if turn.is_some_and(|turn| turn != task.turn) {
                return Err(Refusal::Stale);
            }
            act::carry_out(task, by, act, now)?;
            task.turn += u32::from(*act != Act::Acknowledge);
        }
        (Event::Forgot, _) => {}
        (Event::Recalled, state) if !task.recalled => {
            task.recalled = true;
            task.request.text.clear();
            task.last_delivered.iter_mut().for_each(|delivered| delivered.request.text.clear());
            task.state = match state {
                Noticed => Ignored,
                _ if state.moves().contains(&Cancelled) && task.versions.is_empty() => Cancelled,
                _ => state,
            };
            // These were taken from its words too.
            if task.state == Cancelled {
                (task.request.title, task.preview) = (None, None);
                task.request.extras = Default::default();
                task.offer
                    .iter_mut()
                    .for_each(|offer| *offer = Offer { at: offer.at, ..Offer::default() });
            }
        }
        _ => return Err(Refusal::Stale),
    }
    Ok(())
}

fn suggest(task: &mut Task, suggestion: Suggestion, now: i64) {
    let Suggestion { owner, deliverables, offer, gaps, voiced } = suggestion;
    if let Some((message_id, request)) = voiced {
        (task.place.message_id, task.request) = (message_id, *request);
    }
    if !deliverables.is_empty() {
        task.request.deliverables = deliverables;
    }
    task.state = if gaps.is_empty() { State::Suggested } else { State::ContextPending };
    (task.owner, task.offer, task.gaps) = (owner, Some(Offer { at: now, ..offer }), gaps);
    (task.workflow, task.stage) = (Workflow::Prepare, None);
}
