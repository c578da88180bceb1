//! A brief's actions, and which of them have become Feishu tasks.

use domain::chat::Place;
use domain::facts::{Brief, Fact, Kind};
use domain::guard::personal::unnumbered;
use domain::id::{ChatId, PersonId, TaskId};
use domain::language::excerpt;
use domain::task::Refusal;
use domain::tools::{Call, Fault, Object, ToolRequest, Topic};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::tool::Attempt;
use crate::chats::Rosters;
use crate::context::{Caller, Services};
use crate::ports::{Expect, Item, Key};
use crate::store::Db;
use crate::tasks::Tasks;
use crate::writeups::TaskReader;
use crate::{Result, hash, jobs};

const WORK_CHARS: usize = 80;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Assignment {
    /// From the message that gave it, and its words. Two tasks on one conversation give the same.
    pub id: String,
    pub work: String,
    pub owner: Option<String>,
    /// The owner's open id, if just one member has that name.
    pub assignee: Option<PersonId>,
    pub due: Option<Date>,
}

pub(crate) fn actions_in(brief: &Brief, chat_id: &ChatId) -> Vec<Assignment> {
    let assignment = |fact: &Fact| {
        let message = fact.sources.first().map_or("", |source| &source.message_id);
        Assignment {
            id: hash::short(format!("{chat_id}{message}{}", fact.subject)),
            work: excerpt(&unnumbered(&fact.subject), WORK_CHARS),
            owner: fact.owner.clone(),
            assignee: None,
            due: fact
                .due
                .as_deref()
                .and_then(|due| brief.fact(due)?.normalized.as_deref()?.parse().ok()),
        }
    };
    brief.current().filter(|fact| fact.kind == Kind::Action).map(assignment).collect()
}

fn key(chat_id: &ChatId, action: &str) -> Key {
    Key::new(jobs::partition(chat_id), format!("assigned#{action}"))
}

pub(super) async fn mark_assigned(db: &Db, chat_id: &ChatId, action: &str) -> Result<()> {
    db.commit(vec![Item::new(key(chat_id, action), &()).put(Expect::Anything)]).await
}

pub(super) async fn unassigned(
    services: &Services,
    id: &TaskId,
) -> Attempt<(String, Vec<Assignment>)> {
    let (db, chat) = (&services.db, &*services.chat);
    let task = Tasks(db).get(id).await?.ok_or(Fault::NoActions)?;
    let reader = TaskReader::of(services, &task);
    let (brief, _) = reader.latest().await?.ok_or(Fault::NoActions)?;
    let group = task.sources.group.as_ref().map_or(&task.place.chat_id, |group| &group.id);
    let (names, mut actions) = (Rosters(db).fresh(chat, group).await?.names, Vec::new());
    for mut action in actions_in(&brief, group) {
        let bearers = names.iter().filter(|(_, name)| Some(*name) == action.owner.as_ref());
        action.assignee =
            <[_; 1]>::try_from(Vec::from_iter(bearers)).ok().map(|[(id, _)]| id.clone());
        let is_new = db.get(&key(&task.scope(), &action.id)).await?.is_none();
        actions.extend(is_new.then_some(action));
    }
    Ok((task.name().to_owned(), actions))
}

pub(crate) async fn assign(caller: &mut Caller<'_>, id: &TaskId) -> Result<()> {
    let Some(task) = Tasks(&caller.bot.db).get(id).await?.filter(|task| task.is_visible()) else {
        return Ok(());
    };
    caller.profile.language = task.request.language;
    if task.people().all(|person| person != caller.person) {
        let refusal =
            Tasks(&caller.bot.db).explain(&task, Refusal::NotOwner, caller.language()).await?;
        caller.say(refusal);
        return Ok(());
    }
    caller.in_group = !task.private;
    caller.place = if task.private { Place::of_person(caller.person) } else { task.place.clone() };
    let next = Some(Call::new("task_create", serde_json::json!({})));
    super::open_request(
        caller,
        ToolRequest {
            topics: vec![Topic::Tasks],
            objects: vec![Object::Task(task.id)],
            next,
            ..ToolRequest::default()
        },
    )
}
