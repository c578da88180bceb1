//! What people can do to a task, by click, by command or at the console.

use serde::{Deserialize, Serialize};

use super::context::{Addition, Answers, Choice, Gap};
use super::typed_value::checked;
use super::{Actor, Change, Charge, Refusal, State, Task};
use crate::compose::{Amendment, Heading};
use crate::limits::ADDITIONS;
use crate::request::Request;
use crate::ruling::Ruling;
use crate::stage::Workflow;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Starts an offer, or answers the questions of one that could not start.
    Confirm(Answers),
    /// Goes on from the plan. A dispute with no choice stays open.
    Proceed {
        choices: Vec<Choice>,
        outline: Option<String>,
    },
    /// More material. A task that has started reads everything again.
    Add(String),
    /// One more forwarded message, for a task that has yet to start.
    Attach(String),
    /// Settles the dispute with these sides or, with one side, corrects that fact.
    Rule {
        subject: String,
        sides: Vec<String>,
        value: String,
    },
    /// An instruction in plain words. During a run it waits for the run's review.
    Revise(String),
    /// Applies every correction that was noticed.
    Follow,
    Dismiss,
    Undo,
    /// Makes a version of what people have typed in the live copy.
    Publish,
    Assign(Charge),
    Accept,
    Decline,
    Claim,
    Allow,
    Deny,
    Pause,
    /// Goes on after a pause or a failure.
    Resume,
    /// Gives up on the model, and starts again as a digest of quotes.
    Digest,
    Cancel,
    Ignore,
    Archive,
    /// Opens a task that makes a deck from this one's brief.
    MakeDeck,
    /// The operator has seen how it stands.
    Acknowledge,
}

impl Act {
    /// Whether it puts words of the actor's own into the task.
    pub fn has_words(&self) -> bool {
        match self {
            Self::Confirm(answers) => {
                answers.request.is_some() || answers.topic.is_some() || answers.material.is_some()
            }
            Self::Proceed { choices, outline } => {
                outline.is_some() || choices.iter().any(|choice| matches!(choice, Choice::Typed(_)))
            }
            other => matches!(other, Self::Add(_) | Self::Rule { .. } | Self::Revise(_)),
        }
    }

    fn is_allowed(&self, task: &Task, actor: &Actor) -> bool {
        match self {
            // An offer interrupts everyone, until someone has been asked to take it.
            Self::Ignore => {
                task.team.asked.is_empty() || task.is_owned_by(actor) || task.is_asked_of(&actor.id)
            }
            // These have rules of their own.
            Self::Accept | Self::Decline => true,
            Self::Claim | Self::Allow | Self::Deny => true,
            Self::Add(_) | Self::Revise(_) | Self::Follow | Self::Publish | Self::MakeDeck => {
                task.is_owned_by(actor) || task.owns_a_part(&actor.id)
            }
            _ => task.is_owned_by(actor),
        }
    }
}

pub(super) fn carry_out(
    task: &mut Task,
    actor: &Actor,
    act: &Act,
    now: i64,
) -> Result<(), Refusal> {
    use State::*;
    if !act.is_allowed(task, actor) {
        return Err(Refusal::NotOwner);
    }
    let changes_hands = !task.private && !task.state.is_final();
    match (act, task.state) {
        (_, Noticed) => return Err(Refusal::NotNow),
        (Act::Acknowledge, _) if !task.acknowledged => task.acknowledged = true,
        (Act::Confirm(answers), Suggested | Assigned | ContextPending) => {
            fill_gaps(task, actor, answers, now)?;
            task.read_anew(now);
        }
        (Act::Proceed { choices, outline }, WaitingForUser) => {
            take_decisions(task, actor, choices, outline.as_deref(), now)?;
            if !task.catch_up(Workflow::Produce, now) {
                (task.state, task.workflow) = (Generating, Workflow::Produce);
            }
        }
        // An offer never starts work.
        (Act::Add(text), Suggested | Assigned) => add(task, actor, text, now)?,
        (Act::Add(text), ContextPending) => {
            add(task, actor, text, now)?;
            task.gaps.retain(|gap| !matches!(gap, Gap::Material | Gap::Scope(_)));
            if task.gaps.is_empty() && !task.is_unconfirmed() {
                task.read_anew(now);
            }
        }
        (Act::Attach(message_id), ContextPending) if !task.sources.quoted.contains(message_id) => {
            task.sources.point(&actor.id, "", std::slice::from_ref(message_id));
            task.sources.quoted.push(message_id.clone())
        }
        (Act::Add(text), state) if !state.is_final() && task.workflow != Workflow::Assist => {
            if state == Delivered {
                task.last_delivered = Some(Box::new(task.clone()));
            }
            add(task, actor, text, now)?;
            // Whatever was already published stays as it is, under its own revision.
            task.revision = task.published + 1;
            task.read_anew(now);
        }
        (Act::Rule { subject, sides, value }, WaitingForUser | Delivered) => {
            let (subject, sides, value) = (subject.clone(), sides.clone(), Some(value.clone()));
            rule(task, Ruling { subject, sides, value, by: actor.id.clone(), at: now })?
        }
        // Another language means writing everything again.
        (Act::Revise(text), _) if task.request.asks_for_another_language(text) => {
            carry_out(task, actor, &Act::Add(text.clone()), now)?
        }
        (Act::Revise(text), _) if task.takes_changes() => {
            let said = Addition { by: actor.id.clone(), at: now, text: text.clone() };
            task.ask_for(Change::Words(said), now)?
        }
        (Act::Follow, _) if task.takes_changes() && !task.changes.noticed.is_empty() => {
            let corrections = std::mem::take(&mut task.changes.noticed);
            task.ask_for(Change::Follow(corrections), now)?
        }
        (Act::Dismiss, _) if !task.changes.noticed.is_empty() => task.changes.noticed.clear(),
        (Act::Undo, Delivered) if task.undone().is_none() => {
            return Err(Refusal::NothingToUndo);
        }
        (Act::Undo, Delivered) => task.ask_for(Change::Undo, now)?,
        (Act::Publish, Delivered) => task.ask_for(Change::Edits, now)?,
        (Act::Assign(charge), _) if changes_hands => {
            task.assign(charge)?;
            follow_assignment(task);
        }
        (Act::Accept | Act::Decline, state) if changes_hands => {
            task.answer_assignment(&actor.id, *act == Act::Accept)?;
            if *act == Act::Accept && matches!(state, Suggested | Assigned) {
                task.read_anew(now);
            }
            follow_assignment(task);
        }
        (Act::Claim, _) if changes_hands => task.claim(&actor.id)?,
        (Act::Allow | Act::Deny, _) if changes_hands => {
            task.answer_claim(actor, *act == Act::Allow)?;
            follow_assignment(task);
        }
        (Act::Pause, state) if state.is_working() => task.state = Paused,
        // What stopped the reading may have been the conversation itself, so that is read again.
        (Act::Resume, Failed) if task.workflow == Workflow::Prepare => task.read_anew(now),
        (Act::Resume, Paused | Failed) => {
            if !task.catch_up(task.workflow, now) {
                task.go_on(task.workflow);
            }
        }
        (Act::Digest, _) if task.can_fall_back_to_digest() => {
            task.quotes_only = true;
            (task.sources.inherited, task.decisions.outline) = (None, None);
            task.read_anew(now);
        }
        (Act::Cancel, _) if task.workflow != Workflow::Assist && !task.state.is_final() => {
            task.drop_changes();
            match task.last_delivered.take() {
                Some(delivered) => task.go_back_to(*delivered),
                None => task.state = Cancelled,
            }
        }
        (Act::Ignore, state) if task.is_unconfirmed() && !state.is_final() => task.state = Ignored,
        (Act::Archive, Delivered) => task.go_on(Workflow::Assist),
        (Act::MakeDeck, Delivered | Archived) if task.can_make_deck() => task.has_deck = true,
        _ => return Err(Refusal::NotNow),
    }
    Ok(())
}

/// An offer is Assigned for as long as someone has been asked to take the whole of it.
fn follow_assignment(task: &mut Task) {
    if matches!(task.state, State::Suggested | State::Assigned) {
        let pending = task.team.asked.iter().any(|charge| charge.part.is_none());
        task.state = if pending { State::Assigned } else { State::Suggested };
    }
}

/// After a delivery it makes a new version from the same brief, and reads nothing again.
fn rule(task: &mut Task, ruling: Ruling) -> Result<(), Refusal> {
    let value = checked(ruling.value.as_deref().unwrap_or_default(), &ruling.sides)?;
    if value.is_empty() || ruling.sides == [value.as_str()] {
        return Err(Refusal::Unanswered);
    }
    let ruling = Ruling { value: Some(value), ..ruling };
    if task.state == State::Delivered {
        task.last_delivered = Some(Box::new(task.clone()));
        task.sources.inherited = Some(task.basis());
        task.revision = task.published + 1;
        task.read_anew(ruling.at);
    }
    if let Some(preview) = &mut task.preview {
        preview.disputes.retain(|dispute| {
            let values: Vec<_> = dispute.sides.iter().map(|side| side.value.as_str()).collect();
            !ruling.is_about(&dispute.subject, &values)
        });
    }
    task.decisions.rulings.push(ruling);
    Ok(())
}

fn add(task: &mut Task, actor: &Actor, text: &str, now: i64) -> Result<(), Refusal> {
    if text.trim().is_empty() {
        return Err(Refusal::Unanswered);
    }
    if task.sources.additions.len() >= ADDITIONS {
        return Err(Refusal::TooManyAdditions);
    }
    task.request.amend(text);
    task.sources.inherited = None;
    task.sources.additions.push(Addition { by: actor.id.clone(), at: now, text: text.into() });
    Ok(())
}

fn fill_gaps(task: &mut Task, actor: &Actor, answers: &Answers, now: i64) -> Result<(), Refusal> {
    for gap in &task.gaps {
        match (gap, &answers.chat) {
            (Gap::Form, _) if answers.deliverables.is_empty() => {
                return Err(Refusal::Unanswered);
            }
            (Gap::Group(_), Some(chat)) if *chat == task.place.chat_id => {}
            (Gap::Group(groups), chat) => {
                let chosen = groups.iter().find(|group| Some(&group.id) == chat.as_ref());
                task.sources.group = Some(chosen.ok_or(Refusal::Unanswered)?.clone());
            }
            _ => {}
        }
    }
    if let Some(request) = &answers.request {
        task.request = Request::clone(request);
    }
    task.sources.quoted.extend_from_slice(&answers.quoted);
    let words = answers.request.as_ref().map_or("", |request| &request.text);
    task.sources.point(&actor.id, words, &answers.quoted);
    if !answers.deliverables.is_empty() {
        task.request.deliverables.clone_from(&answers.deliverables);
        let wanted =
            |charge: &Charge| charge.part.is_none_or(|part| answers.deliverables.contains(&part));
        task.team.parts.retain(wanted);
        task.team.asked.retain(wanted);
    }
    task.request.title = answers.topic.clone().or(task.request.title.take());
    answers.material.as_ref().map_or(Ok(()), |text| add(task, actor, text, now))
}

fn take_decisions(
    task: &mut Task,
    actor: &Actor,
    choices: &[Choice],
    outline: Option<&str>,
    now: i64,
) -> Result<(), Refusal> {
    let preview = task.preview.as_ref().ok_or(Refusal::NotNow)?;
    for (at, dispute) in preview.disputes.iter().enumerate() {
        let sides: Vec<_> = dispute.sides.iter().map(|side| side.value.clone()).collect();
        let value = match choices.get(at).unwrap_or(&Choice::Open) {
            Choice::Open => None,
            Choice::Side(side) => Some(sides.get(*side).ok_or(Refusal::Unanswered)?.clone()),
            Choice::Typed(value) => Some(checked(value, &sides)?),
        };
        task.decisions.rulings.push(Ruling {
            subject: dispute.subject.clone(),
            sides,
            value,
            by: actor.id.clone(),
            at: now,
        });
    }
    if let Some(typed) = outline {
        let kept = Heading::read(typed, &preview.outline);
        if kept.is_empty() {
            return Err(Refusal::Unanswered);
        }
        if !kept.iter().map(|heading| &heading.text).eq(&preview.outline) {
            let latest = Amendment { shown: preview.outline.clone(), kept };
            task.decisions.outline = Some(match task.decisions.outline.take() {
                Some(earlier) => earlier.then(latest),
                None => latest,
            });
        }
    }
    Ok(())
}
