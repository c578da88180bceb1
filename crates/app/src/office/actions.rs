//! A brief's actions, and which of them have become Feishu tasks.

use domain::facts::{Brief, Fact, Kind};
use domain::guard::personal::unnumbered;
use domain::language::excerpt;
use domain::office::{Call, Case, Fault, Object, Topic};
use domain::task::Refusal;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::desk::{Caller, direct};
use crate::pilot::{Shelf, Steps};
use crate::ports::{Attempt, Expect, Item, Key};
use crate::{Ledger, Result, hash, jobs};

const WORK_CHARS: usize = 80;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Assignment {
    /// From the message that gave it, and its words. Two tasks on one talk give the same.
    pub id: String,
    pub work: String,
    pub owner: Option<String>,
    /// The owner's open id, if just one member has that name.
    pub assignee: Option<String>,
    pub due: Option<Date>,
}

pub(crate) fn actions_in(brief: &Brief, chat_id: &str) -> Vec<Assignment> {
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

fn key(chat_id: &str, action: &str) -> Key {
    Key::new(jobs::partition(chat_id), format!("assigned#{action}"))
}

impl Ledger {
    pub(crate) async fn mark_assigned(&self, chat_id: &str, action: &str) -> Result<()> {
        self.store.commit(vec![Item::new(key(chat_id, action), &()).put(Expect::Anything)]).await
    }
}

impl Steps {
    pub(crate) async fn unassigned(&self, id: &str) -> Attempt<(String, Vec<Assignment>)> {
        let (ledger, chat) = (&self.ledger, &*self.chat);
        let task = ledger.task(id).await?.ok_or(Fault::NoActions)?;
        let shelf = Shelf { ledger, blobs: &*self.blobs, chat, task: &task };
        let (brief, _) = shelf.latest().await?.ok_or(Fault::NoActions)?;
        let group = task.sources.group.as_ref().map_or(&task.place.chat_id, |group| &group.id);
        let (names, mut actions) = (ledger.fresh_roster(chat, group).await?.names, Vec::new());
        for mut action in actions_in(&brief, group) {
            let bearers = names.iter().filter(|(_, name)| Some(*name) == action.owner.as_ref());
            action.assignee =
                <[_; 1]>::try_from(Vec::from_iter(bearers)).ok().map(|[(id, _)]| id.clone());
            let is_new = ledger.store.get(&key(task.scope(), &action.id)).await?.is_none();
            actions.extend(is_new.then_some(action));
        }
        Ok((task.name().to_owned(), actions))
    }
}

impl Caller<'_> {
    pub async fn assign(&mut self, id: &str) -> Result<()> {
        let Some(task) = self.bot.ledger.task(id).await?.filter(|task| task.is_visible()) else {
            return Ok(());
        };
        self.desk.language = task.request.language;
        if task.people().all(|person| person != self.person) {
            let refusal =
                self.bot.ledger.explain(&task, Refusal::NotOwner, self.language()).await?;
            self.say(refusal);
            return Ok(());
        }
        self.in_group = !task.private;
        self.place = if task.private { direct(self.person) } else { task.place.clone() };
        let next = Some(Call::new("task_create", serde_json::json!({})));
        self.open_case(Case {
            topics: vec![Topic::Tasks],
            objects: vec![Object::Task(task.id)],
            next,
            ..Case::default()
        })
    }
}
