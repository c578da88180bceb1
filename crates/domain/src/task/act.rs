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

impl Task {
    pub(super) fn undergo(&mut self, actor: &Actor, act: &Act, now: i64) -> Result<(), Refusal> {
        use State::*;
        if !act.is_allowed(self, actor) {
            return Err(Refusal::NotOwner);
        }
        let changes_hands = !self.private && !self.state.is_final();
        match (act, self.state) {
            (_, Noticed) => return Err(Refusal::NotNow),
            (Act::Acknowledge, _) if !self.acknowledged => self.acknowledged = true,
            (Act::Confirm(answers), Suggested | Assigned | ContextPending) => {
                self.fill_gaps(actor, answers, now)?;
                self.read_anew(now);
            }
            (Act::Proceed { choices, outline }, WaitingForUser) => {
                self.take_decisions(actor, choices, outline.as_deref(), now)?;
                if !self.catch_up(Workflow::Produce, now) {
                    (self.state, self.workflow) = (Generating, Workflow::Produce);
                }
            }
            // An offer never starts work.
            (Act::Add(text), Suggested | Assigned) => self.add(actor, text, now)?,
            (Act::Add(text), ContextPending) => {
                self.add(actor, text, now)?;
                self.gaps.retain(|gap| !matches!(gap, Gap::Material | Gap::Scope(_)));
                if self.gaps.is_empty() && !self.is_unconfirmed() {
                    self.read_anew(now);
                }
            }
            (Act::Attach(message_id), ContextPending)
                if !self.sources.quoted.contains(message_id) =>
            {
                self.sources.point(&actor.id, "", std::slice::from_ref(message_id));
                self.sources.quoted.push(message_id.clone())
            }
            (Act::Add(text), state) if !state.is_final() && self.workflow != Workflow::Assist => {
                if state == Delivered {
                    self.last_delivered = Some(Box::new(self.clone()));
                }
                self.add(actor, text, now)?;
                // Whatever was already published stays as it is, under its own revision.
                self.revision = self.published + 1;
                self.read_anew(now);
            }
            (Act::Rule { subject, sides, value }, WaitingForUser | Delivered) => {
                let (subject, sides, value) = (subject.clone(), sides.clone(), Some(value.clone()));
                self.rule(Ruling { subject, sides, value, by: actor.id.clone(), at: now })?
            }
            // Another language means writing everything again.
            (Act::Revise(text), _) if self.request.asks_for_another_language(text) => {
                self.undergo(actor, &Act::Add(text.clone()), now)?
            }
            (Act::Revise(text), _) if self.takes_changes() => {
                let said = Addition { by: actor.id.clone(), at: now, text: text.clone() };
                self.ask_for(Change::Words(said), now)?
            }
            (Act::Follow, _) if self.takes_changes() && !self.changes.noticed.is_empty() => {
                let corrections = std::mem::take(&mut self.changes.noticed);
                self.ask_for(Change::Follow(corrections), now)?
            }
            (Act::Dismiss, _) if !self.changes.noticed.is_empty() => self.changes.noticed.clear(),
            (Act::Undo, Delivered) if self.undone().is_none() => {
                return Err(Refusal::NothingToUndo);
            }
            (Act::Undo, Delivered) => self.ask_for(Change::Undo, now)?,
            (Act::Publish, Delivered) => self.ask_for(Change::Edits, now)?,
            (Act::Assign(charge), _) if changes_hands => {
                self.assign(charge)?;
                self.follow_assignment();
            }
            (Act::Accept | Act::Decline, state) if changes_hands => {
                self.answer_assignment(&actor.id, *act == Act::Accept)?;
                if *act == Act::Accept && matches!(state, Suggested | Assigned) {
                    self.read_anew(now);
                }
                self.follow_assignment();
            }
            (Act::Claim, _) if changes_hands => self.claim(&actor.id)?,
            (Act::Allow | Act::Deny, _) if changes_hands => {
                self.answer_claim(actor, *act == Act::Allow)?;
                self.follow_assignment();
            }
            (Act::Pause, state) if state.is_working() => self.state = Paused,
            // What stopped the reading may have been the talk itself, so that is read again.
            (Act::Resume, Failed) if self.workflow == Workflow::Prepare => self.read_anew(now),
            (Act::Resume, Paused | Failed) => {
                if !self.catch_up(self.workflow, now) {
                    self.go_on(self.workflow);
                }
            }
            (Act::Digest, _) if self.can_fall_back_to_digest() => {
                self.quotes_only = true;
                (self.sources.inherited, self.decisions.outline) = (None, None);
                self.read_anew(now);
            }
            (Act::Cancel, _) if self.workflow != Workflow::Assist && !self.state.is_final() => {
                self.drop_changes();
                match self.last_delivered.take() {
                    Some(delivered) => self.go_back_to(*delivered),
                    None => self.state = Cancelled,
                }
            }
            (Act::Ignore, state) if self.is_unconfirmed() && !state.is_final() => {
                self.state = Ignored
            }
            (Act::Archive, Delivered) => self.go_on(Workflow::Assist),
            (Act::MakeDeck, Delivered | Archived) if self.can_make_deck() => self.has_deck = true,
            _ => return Err(Refusal::NotNow),
        }
        Ok(())
    }

    /// An offer is Assigned for as long as someone has been asked to take the whole of it.
    fn follow_assignment(&mut self) {
        if matches!(self.state, State::Suggested | State::Assigned) {
            let pending = self.team.asked.iter().any(|charge| charge.part.is_none());
            self.state = if pending { State::Assigned } else { State::Suggested };
        }
    }

    /// After a delivery it makes a new version from the same brief, and reads nothing again.
    fn rule(&mut self, ruling: Ruling) -> Result<(), Refusal> {
        let value = checked(ruling.value.as_deref().unwrap_or_default(), &ruling.sides)?;
        if value.is_empty() || ruling.sides == [value.as_str()] {
            return Err(Refusal::Unanswered);
        }
        let ruling = Ruling { value: Some(value), ..ruling };
        if self.state == State::Delivered {
            self.last_delivered = Some(Box::new(self.clone()));
            self.sources.inherited = Some(self.basis());
            self.revision = self.published + 1;
            self.read_anew(ruling.at);
        }
        if let Some(preview) = &mut self.preview {
            preview.disputes.retain(|dispute| {
                let values: Vec<_> = dispute.sides.iter().map(|side| side.value.as_str()).collect();
                !ruling.is_about(&dispute.subject, &values)
            });
        }
        self.decisions.rulings.push(ruling);
        Ok(())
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

    fn add(&mut self, actor: &Actor, text: &str, now: i64) -> Result<(), Refusal> {
        if text.trim().is_empty() {
            return Err(Refusal::Unanswered);
        }
        if self.sources.additions.len() >= ADDITIONS {
            return Err(Refusal::TooManyAdditions);
        }
        self.request.amend(text);
        self.sources.inherited = None;
        self.sources.additions.push(Addition { by: actor.id.clone(), at: now, text: text.into() });
        Ok(())
    }

    fn fill_gaps(&mut self, actor: &Actor, answers: &Answers, now: i64) -> Result<(), Refusal> {
        for gap in &self.gaps {
            match (gap, &answers.chat) {
                (Gap::Form, _) if answers.deliverables.is_empty() => {
                    return Err(Refusal::Unanswered);
                }
                (Gap::Group(_), Some(chat)) if *chat == self.place.chat_id => {}
                (Gap::Group(groups), chat) => {
                    let chosen = groups.iter().find(|group| Some(&group.id) == chat.as_ref());
                    self.sources.group = Some(chosen.ok_or(Refusal::Unanswered)?.clone());
                }
                _ => {}
            }
        }
        if let Some(request) = &answers.request {
            self.request = Request::clone(request);
        }
        self.sources.quoted.extend_from_slice(&answers.quoted);
        let words = answers.request.as_ref().map_or("", |request| &request.text);
        self.sources.point(&actor.id, words, &answers.quoted);
        if !answers.deliverables.is_empty() {
            self.request.deliverables.clone_from(&answers.deliverables);
            let wanted = |charge: &Charge| {
                charge.part.is_none_or(|part| answers.deliverables.contains(&part))
            };
            self.team.parts.retain(wanted);
            self.team.asked.retain(wanted);
        }
        self.request.title = answers.topic.clone().or(self.request.title.take());
        answers.material.as_ref().map_or(Ok(()), |text| self.add(actor, text, now))
    }

    fn take_decisions(
        &mut self,
        actor: &Actor,
        choices: &[Choice],
        outline: Option<&str>,
        now: i64,
    ) -> Result<(), Refusal> {
        let preview = self.preview.as_ref().ok_or(Refusal::NotNow)?;
        for (at, dispute) in preview.disputes.iter().enumerate() {
            let sides: Vec<_> = dispute.sides.iter().map(|side| side.value.clone()).collect();
            let value = match choices.get(at).unwrap_or(&Choice::Open) {
                Choice::Open => None,
                Choice::Side(side) => Some(sides.get(*side).ok_or(Refusal::Unanswered)?.clone()),
                Choice::Typed(value) => Some(checked(value, &sides)?),
            };
            self.decisions.rulings.push(Ruling {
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
                self.decisions.outline = Some(match self.decisions.outline.take() {
                    Some(earlier) => earlier.then(latest),
                    None => latest,
                });
            }
        }
        Ok(())
    }
}
