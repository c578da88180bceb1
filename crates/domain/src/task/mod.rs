//! A task: one request for deliverables, from the asking to the delivery.

mod act;
mod attempts;
mod changes;
mod context;
mod machine;
mod outcome;
mod ownership;
mod state;
mod suggestion;
mod typed_value;

use crate::chat::Place;
use crate::guard::Audience;
use crate::id::{ChatId, PersonId, TaskId};
pub use act::Act;
pub use attempts::Overtaking;
pub use changes::{Change, Changes, Occasion, Taken, Version, Wishes};
pub use context::{
    Addition, Answers, Basis, Choice, Decisions, Dispute, Gap, Group, Offer, Pointer, Preview,
    Side, Sources,
};
pub use machine::{Effect, Event, Refusal, decide};
pub use outcome::{Cause, Delay, Delivery, Failure, GateResult, Link, NextStep};
pub use ownership::{Actor, Charge, Standing, Team};
use serde::{Deserialize, Serialize};
pub use state::State;
pub use suggestion::{Assessment, Suggestion};

use crate::content::Deliverable;
use crate::job::StepJob;
use crate::request::Request;
use crate::stage::{Execution, Role, Stage, Workflow};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub id: TaskId,
    pub state: State,
    /// The owner's open id.
    pub owner: PersonId,
    pub place: Place,
    pub request: Request,
    pub revision: u32,
    pub attempt: u32,
    /// The workflow whose steps may commit.
    pub workflow: Workflow,
    pub stage: Option<Stage>,
    pub failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delay: Option<Delay>,
    pub delivery: Option<Delivery>,
    /// Unix milliseconds.
    pub asked_at: i64,
    pub updated_at: i64,
    /// The length of its event log.
    pub events: u64,
    /// Asked one-to-one, so only the owner may see the result.
    pub private: bool,
    /// Nobody is there to be asked, so a dispute is shown as open.
    pub unattended: bool,
    /// The owner sees the outline before anything is written.
    pub stops_at_plan: bool,
    /// Its card follows the work role by role.
    pub streams: bool,
    /// How many times people have acted on it.
    pub turn: u32,
    /// The earlier attempt whose work this one goes on with.
    pub resumes: Option<u32>,
    pub offer: Option<Offer>,
    /// For an offer: someone has said yes.
    pub confirmed: bool,
    pub gaps: Vec<Gap>,
    pub sources: Sources,
    pub preview: Option<Preview>,
    pub decisions: Decisions,
    pub team: Team,
    /// When the work last began or went on.
    pub started_at: i64,
    /// The last revision that reached Publish, and so may have left something in the chat.
    pub published: u32,
    /// While a new version is being made: the task as it was delivered.
    pub last_delivered: Option<Box<Task>>,
    /// Oldest first.
    pub versions: Vec<Version>,
    pub changes: Changes,
    /// The site on which it can be seen.
    pub site: Option<String>,
    /// Another task has been opened to make a deck from this one.
    pub has_deck: bool,

    /// It only does this, and is never shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job: Option<Box<StepJob>>,
    /// The learned skill that it follows: its name, and its `SKILL.md`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<(String, String)>,
    /// Its request was recalled, and the words are gone.
    pub recalled: bool,
    /// Its owner chose the digest of quotes, so no model is asked to write it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quotes_only: bool,
    /// It came with drafts that someone else wrote, which are checked and rendered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drafted: bool,
    /// The operator has seen it in its present state.
    pub acknowledged: bool,
}

impl Task {
    pub fn new(id: TaskId, owner: PersonId, place: Place, request: Request, asked_at: i64) -> Self {
        Self {
            id,
            state: State::Assigned,
            owner,
            place,
            request,
            revision: 1,
            attempt: 1,
            workflow: Workflow::Prepare,
            stage: None,
            failure: None,
            delay: None,
            delivery: None,
            asked_at,
            updated_at: asked_at,
            events: 0,
            private: false,
            unattended: false,
            stops_at_plan: false,
            streams: false,
            turn: 0,
            resumes: None,
            offer: None,
            confirmed: false,
            gaps: Vec::new(),
            sources: Sources::default(),
            preview: None,
            decisions: Decisions::default(),
            team: Team::default(),
            started_at: asked_at,
            published: 0,
            last_delivered: None,
            versions: Vec::new(),
            changes: Changes::default(),
            site: None,
            has_deck: false,

            job: None,
            skill: None,
            recalled: false,
            quotes_only: false,
            drafted: false,
            acknowledged: false,
        }
    }

    /// The same as an implied request that was overheard and is yet to be checked.
    #[must_use]
    pub fn overheard(self) -> Self {
        Self { state: State::Noticed, workflow: Workflow::Assist, ..self }
    }

    /// The same, but starting from the brief of a delivered task, with its owner's rulings.
    #[must_use]
    pub fn following(mut self, earlier: &Self) -> Self {
        self.sources = Sources { inherited: Some(earlier.basis()), ..earlier.sources.clone() };
        (self.private, self.streams) = (earlier.private, earlier.streams);
        (self.site, self.quotes_only) = (earlier.site.clone(), earlier.quotes_only);
        self.decisions = earlier.decisions.clone();
        self.request.apply_template(earlier.request.theme.look());
        self.request.window = earlier.request.window;
        self.request.extras = earlier.request.extras.clone();
        self.request.title = self.request.title.or_else(|| earlier.request.title.clone());
        self
    }

    /// Whose memory it draws on and adds to: its group's, or in private its owner's.
    pub fn scope(&self) -> ChatId {
        if self.private { self.owner.chat() } else { self.place.chat_id.clone() }
    }

    /// Who may see what it makes.
    pub fn audience(&self) -> Audience {
        Audience::Chat(self.place.chat_id.clone())
    }

    pub fn execution(&self) -> Execution {
        Execution {
            task: self.id.clone(),
            revision: self.revision,
            attempt: self.attempt,
            workflow: self.workflow,
        }
    }

    pub fn basis(&self) -> Basis {
        let attempt = self.resumes.unwrap_or(self.attempt);
        Basis { task: self.id.clone(), revision: self.revision, attempt }
    }

    pub fn is_run_by(&self, execution: &Execution) -> bool {
        self.state.is_running() && self.execution() == *execution
    }

    /// Whether it has a card. An implied request that failed its check never gets one.
    pub fn is_visible(&self) -> bool {
        self.offer.is_some() || !matches!(self.state, State::Noticed | State::Ignored)
    }

    /// An offer that nobody has said yes to.
    pub fn is_unconfirmed(&self) -> bool {
        self.offer.is_some() && !self.confirmed
    }

    /// It has failed, is paused or waits for someone, and has not been acknowledged since.
    pub fn needs_attention(&self) -> bool {
        use State::{ContextPending, Failed, Paused, WaitingForUser};
        matches!(self.state, Failed | Paused | WaitingForUser | ContextPending)
            && !self.acknowledged
            && !self.is_unconfirmed()
    }

    /// Whether its live copy takes edits.
    pub fn is_editable(&self) -> bool {
        !self.versions.is_empty() && !matches!(self.state, State::Archiving | State::Archived)
    }

    /// Who is at work on it.
    pub fn role(&self) -> Option<Role> {
        let reached = self.stage.filter(|stage| stage.row().workflow == self.workflow);
        self.state.is_working().then(|| reached.unwrap_or(self.workflow.first()).role())
    }

    /// Its model has failed or does not answer, and nothing that a model wrote has been delivered.
    pub fn can_fall_back_to_digest(&self) -> bool {
        let failed = self.state == State::Failed
            && self.failure.as_ref().is_some_and(|failure| failure.cause.is_the_models());
        (failed || self.delay > Some(Delay::Writing))
            && self.versions.is_empty()
            && !self.quotes_only
            && !self.drafted
    }

    pub fn can_make_deck(&self) -> bool {
        !self.has_deck && !self.request.deliverables.contains(&Deliverable::Deck)
    }

    /// The title as it was last delivered or planned, or before that the best name there is.
    pub fn name(&self) -> &str {
        let delivered = self.delivery.as_ref().and_then(|delivery| delivery.title.as_ref());
        let planned = delivered.or(self.preview.as_ref().map(|preview| &preview.title));
        let topic = self.offer.as_ref().and_then(|offer| offer.topic.as_ref());
        planned.or(self.request.title.as_ref()).or(topic).unwrap_or(&self.request.text)
    }
}
