//! One task: how it stands, and acting on it.

use std::collections::BTreeMap;

use app::site::Visitor;
use app::wording::{Label, Reply, Say};
use axum::Json;
use axum::extract::{Path, State};
use domain::content::Deliverable;
use domain::id::{PersonId, TaskId};
use domain::limits::ADDITION_CHARS;
use domain::stage::Role;
use domain::task::{self, Act, Actor, Answers, Event, Refusal, Task, decide};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Shared;
use super::changes::Corrected;
use super::login::Caller;
use super::problem::{Outcome, Problem};

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ActName {
    Confirm,
    Proceed,
    Add,
    Rule,
    Pause,
    Resume,
    Digest,
    Cancel,
    Archive,
    Acknowledge,
    Revise,
    Undo,
    Publish,
    Follow,
    Dismiss,
}

#[derive(Serialize, ToSchema)]
pub struct TaskSummary {
    id: String,
    title: String,
    #[schema(value_type = String)]
    state: task::State,
    /// A name.
    owner: String,
    #[schema(value_type = Vec<String>)]
    deliverables: Vec<Deliverable>,
    asked_at: i64,
    updated_at: i64,
    needs_attention: bool,
    /// An act must name it, and is refused if someone has acted since.
    turn: u32,
    /// What the caller may do now.
    acts: Vec<ActName>,
}

#[derive(Serialize, ToSchema)]
pub struct TaskView {
    #[serde(flatten)]
    summary: TaskSummary,
    request: String,
    #[schema(value_type = Option<String>)]
    role: Option<Role>,
    failure: Option<String>,
    /// Why the model keeps it waiting.
    delay: Option<String>,
    /// Among them, each sentence that the checks cut.
    notices: Vec<String>,
    /// What the checks still find in the delivered version.
    findings: Vec<String>,
    /// The length of its log.
    events: u64,
    links: Vec<Link>,
    versions: Vec<Delivered>,
    /// Instructions that no version holds yet.
    waiting: Vec<String>,
    /// Why the last instruction was not followed, or not in full.
    unfollowed: Option<Unfollowed>,
    corrections: Vec<Corrected>,
    /// Shown to the owner alone.
    share: Option<Share>,
    may_share: bool,
    /// A stream that can stand in for the API's own: each message means that there is something to fetch. It expires in 10 to 20 minutes.
    relay: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Unfollowed {
    why: String,
    /// The rest of it was, and made a version.
    in_part: bool,
}

#[derive(Serialize, ToSchema)]
struct Link {
    #[schema(value_type = String)]
    deliverable: Deliverable,
    url: String,
}

#[derive(Serialize, ToSchema)]
struct Delivered {
    number: u32,
    at: i64,
    /// first, words, follow, undo, edits, ruling or reread
    #[schema(value_type = String)]
    cause: task::Occasion,
    instruction: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Share {
    url: String,
    expires_at: i64,
    /// The version that it stays on. With none it shows the current copy.
    pinned: Option<u32>,
}

#[derive(Deserialize, ToSchema)]
pub struct Acting {
    act: ActName,
    /// As the caller last saw it. Without it, the act is on the task as it stands.
    turn: Option<u32>,
    /// For `add` the material, for `revise` the instruction, and for `rule` the value.
    text: Option<String>,
    /// For `rule`: a side of a dispute, or a current fact.
    fact: Option<String>,
}

impl ActName {
    const ALL: [Self; 15] = {
        use ActName::*;
        [
            Confirm,
            Proceed,
            Add,
            Rule,
            Pause,
            Resume,
            Digest,
            Cancel,
            Archive,
            Acknowledge,
            Revise,
            Undo,
            Publish,
            Follow,
            Dismiss,
        ]
    };

    fn act(self, text: String, (subject, sides): (String, Vec<String>)) -> Act {
        match self {
            Self::Confirm => Act::Confirm(Answers::default()),
            Self::Proceed => Act::Proceed { choices: Vec::new(), outline: None },
            Self::Add => Act::Add(text),
            Self::Rule => Act::Rule { subject, sides, value: text },
            Self::Pause => Act::Pause,
            Self::Resume => Act::Resume,
            Self::Digest => Act::Digest,
            Self::Cancel => Act::Cancel,
            Self::Archive => Act::Archive,
            Self::Acknowledge => Act::Acknowledge,
            Self::Revise => Act::Revise(text),
            Self::Undo => Act::Undo,
            Self::Publish => Act::Publish,
            Self::Follow => Act::Follow,
            Self::Dismiss => Act::Dismiss,
        }
    }

    /// The state machine is asked, so the page can never offer what it would refuse.
    fn is_open(self, task: &Task, visitor: &Visitor) -> bool {
        let act = self.act("?".to_owned(), Default::default());
        let pointless = act == Act::Acknowledge && !task.needs_attention();
        let event = Event::Acted { by: Actor::member(visitor.id.clone()), turn: None, act };
        !pointless && decide(task, &event, 0).is_ok()
    }
}

impl TaskSummary {
    pub fn new(task: &Task, visitor: &Visitor, names: &BTreeMap<PersonId, String>) -> Self {
        let own = (task.owner == visitor.id).then_some(&visitor.name);
        Self {
            id: task.id.to_string(),
            title: task.name().to_owned(),
            state: task.state,
            owner: own.or(names.get(&task.owner)).cloned().unwrap_or_default(),
            deliverables: task.request.deliverables.clone(),
            asked_at: task.asked_at,
            updated_at: task.updated_at,
            needs_attention: task.needs_attention(),
            turn: task.turn,
            acts: ActName::ALL.into_iter().filter(|act| act.is_open(task, visitor)).collect(),
        }
    }
}

impl Unfollowed {
    fn of(task: &Task) -> Option<Self> {
        let language = task.request.language;
        if let Some(why) = app::writeups::fruitless(task, language) {
            return Some(Self { why, in_part: false });
        }
        let reasons: Vec<_> = (task.delivery.as_ref()?.notices.iter())
            .filter(|notice| notice.is_a_refusal())
            .map(|notice| Say::Notice(notice).words(language))
            .collect();
        (!reasons.is_empty()).then(|| Self { why: reasons.join("\n"), in_part: true })
    }
}

impl Shared {
    pub async fn task(&self, caller: &Caller, id: &TaskId) -> Outcome<Task> {
        self.site.task(&caller.visitor, id).await?.ok_or_else(Problem::not_found)
    }

    pub async fn view(&self, caller: &Caller, task: &Task) -> Outcome<Json<TaskView>> {
        let words = |what: &Say| what.words(task.request.language);
        let may_share = task.owner == caller.visitor.id && !task.versions.is_empty();
        let share = if may_share { app::site::share_of(&self.site, task).await? } else { None };
        let delivery = task.delivery.iter();
        let link =
            |link: &task::Link| Link { deliverable: link.deliverable, url: link.url.clone() };
        Ok(Json(TaskView {
            summary: TaskSummary::new(task, &caller.visitor, &self.site.names(task).await?),
            request: if task.offer.is_some() { String::new() } else { task.request.text.clone() },
            role: task.role(),
            failure: task.failure.as_ref().map(|failure| words(&Say::Cause(failure.cause))),
            delay: task.delay.map(|delay| Label::Delay(delay).words(task.request.language)),
            notices: delivery
                .clone()
                .flat_map(|delivery| &delivery.notices)
                .map(|notice| words(&Say::Notice(notice)))
                .chain(app::writeups::fruitless(task, task.request.language))
                .collect(),
            findings: delivery
                .clone()
                .flat_map(|delivery| &delivery.gates)
                .flat_map(|gate| gate.open.clone())
                .collect(),
            events: task.events,
            links: delivery.flat_map(|delivery| &delivery.links).map(link).collect(),
            versions: task
                .versions
                .iter()
                .map(|version| Delivered {
                    number: version.revision,
                    at: version.at,
                    cause: version.cause,
                    instruction: version.instruction.clone(),
                })
                .collect(),
            share: share.map(|app::site::Share { url, expires_at, pinned }| Share {
                url,
                expires_at,
                pinned,
            }),
            may_share,
            waiting: task.changes.instructions().map(str::to_owned).collect(),
            unfollowed: Unfollowed::of(task),
            corrections: Corrected::all(task),
            relay: self.site.relay_address(task),
        }))
    }
}

#[utoipa::path(get, path = "/api/tasks/{id}", params(("id" = String, Path)), responses((status = 200, body = TaskView), (status = 404, body = Problem)))]
pub async fn show(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
) -> Outcome<Json<TaskView>> {
    shared.view(&caller, &shared.task(&caller, &id).await?).await
}

/// `add` reads everything again. `rule` settles a dispute or corrects a fact. `revise` follows an instruction, `undo` takes the last change back, `publish` makes a version of the live copy, and `follow` or `dismiss` answers the corrections. `digest` gives up on a failing model, and makes a digest of quotes.
#[utoipa::path(post, path = "/api/tasks/{id}/acts", params(("id" = String, Path)), request_body = Acting, responses((status = 200, body = TaskView), (status = 409, body = Problem)))]
pub async fn act(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
    Json(acting): Json<Acting>,
) -> Outcome<Json<TaskView>> {
    let (site, task) = (&shared.site, shared.task(&caller, &id).await?);
    let language = task.request.language;
    let refused = |why| Problem::refused(Reply::Refused { why, owner: None }.words(language));
    let (mut text, mut about) = (acting.text.unwrap_or_default(), Default::default());
    if text.chars().count() > ADDITION_CHARS {
        return Err(refused(Refusal::TooManyAdditions));
    }
    if matches!(acting.act, ActName::Add | ActName::Rule | ActName::Revise) {
        text = site
            .cleared(&caller.visitor, &task.place.chat_id, &text, language)
            .await?
            .map_err(Problem::refused)?;
    }
    if matches!(acting.act, ActName::Rule) {
        let brief = site.reader(&task).brief().await?;
        let found = brief.zip(acting.fact).and_then(|(brief, fact)| brief.up_for_ruling(&fact));
        about = found.ok_or_else(|| refused(Refusal::NotAValue))?;
    }
    let acted = site
        .act(&caller.visitor, &task, acting.turn.unwrap_or(task.turn), acting.act.act(text, about))
        .await?;
    shared.view(&caller, &acted.map_err(Problem::refused)?).await
}
