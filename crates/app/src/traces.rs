//! Where a person's words have gone, so that deleting them needs no scan. A trace holds ids only.

use std::collections::HashMap;

use domain::chat::Place;
use domain::id::{ChatId, PersonId, TaskId};
use domain::job::Mark;
use domain::task::Task;
use serde::{Deserialize, Serialize};

use crate::ports::{Expect, Item, Key, Write};
use crate::store::{Db, person_item, task_item};
use crate::{Result, hash, jobs};

/// The partition that says when each person last erased their data, under a hash of their id.
pub(crate) const ERASED: &str = "erased";
const TRACE: &str = "trace#";
pub(crate) const DERIVED: &str = "heir#";

pub(crate) struct Erasures(HashMap<String, i64>);

impl Erasures {
    pub fn any_since(&self, at: i64) -> bool {
        self.0.values().any(|own| *own >= at)
    }

    pub fn of(&self, person: &PersonId) -> Option<i64> {
        self.0.get(&hash::sha256(person)).copied()
    }
}

pub(crate) async fn erasures(db: &Db) -> Result<Erasures> {
    let items = db.list(ERASED, "", usize::MAX).await?;
    let entry = |item: &Item| Ok((item.key.sort.clone(), item.value()?));
    items.iter().map(entry).collect::<Result<_>>().map(Erasures)
}

pub(crate) async fn erased_at(db: &Db, person: &PersonId) -> Result<Option<i64>> {
    Ok(db.load(&Key::new(ERASED, hash::sha256(person))).await?.0)
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trace {
    /// They asked for this task, or typed into it.
    Wrote(TaskId),
    /// This task gathered messages of theirs, and may or may not have used them.
    Spoke(TaskId),
    /// This group's memory may hold something of theirs.
    Chat(ChatId),
    /// This item does.
    Copy(String, String),
}

fn trace(person: &PersonId, name: String, trace: &Trace) -> Item {
    Item::new(person_item(person, format!("{TRACE}{name}")), trace)
}

pub(crate) fn wrote(person: &PersonId, task: &Task) -> Write {
    let item = trace(person, format!("wrote#{}", task.id), &Trace::Wrote(task.id.clone()));
    // It outlasts a hidden task's own items, which the store drops in its own time.
    let expires = task.job.as_ref().map(|_| task.updated_at + 8 * jobs::STEP_JOB_LASTS);
    Item { expires, ..item }.put(Expect::Anything)
}

pub(crate) fn spoke(person: &PersonId, task: &TaskId) -> Write {
    trace(person, format!("spoke#{task}"), &Trace::Spoke(task.to_owned())).put(Expect::Anything)
}

pub(crate) fn chat(person: &PersonId, chat_id: &ChatId) -> Write {
    trace(person, format!("chat#{chat_id}"), &Trace::Chat(chat_id.to_owned())).put(Expect::Anything)
}

pub(crate) fn copied(person: &PersonId, to: &Key, expires: i64) -> Write {
    let name = format!("copy#{}", hash::short(format!("{}\0{}", to.partition, to.sort)));
    let copy = Trace::Copy(to.partition.clone(), to.sort.clone());
    trace(person, name, &copy).expiring(expires + 7 * jobs::STEP_JOB_LASTS).put(Expect::Anything)
}

/// One task has copied another's brief, and loses what that one loses.
pub(crate) fn derived(of: &TaskId, derived: &TaskId) -> Write {
    Item::new(task_item(of, format!("{DERIVED}{derived}")), &derived).put(Expect::Anything)
}

pub(crate) fn readers_of(chat_id: &ChatId) -> String {
    format!("readers#{chat_id}")
}

/// A private task has read this group, and is in none of its lists.
pub(crate) fn reader(chat_id: &ChatId, task: &TaskId) -> Write {
    Item::new(Key::new(readers_of(chat_id), &**task), &task).put(Expect::Anything)
}

pub(crate) fn command_key(chat_id: &ChatId, message_id: &str) -> Key {
    Key::new(format!("orders#{chat_id}"), message_id)
}

/// A task keeps a command's words and not its id, so a recall finds them by this hash.
pub(crate) fn command(place: &Place, words: &str, expires: i64) -> Write {
    let item =
        Item::new(command_key(&place.chat_id, &place.message_id), &hash::short(words.trim()));
    item.expiring(expires).put(Expect::Anything)
}

pub(crate) fn drafts_of(chat_id: &ChatId) -> String {
    format!("drafts#{chat_id}")
}

/// This item is a reply to that message, and may repeat it.
pub(crate) fn drafted(mark: &Mark, at: &Key, expires: i64) -> Write {
    let key = Key::new(
        drafts_of(&mark.chat_id),
        format!("{}#{}", mark.stamp, hash::short(format!("{at:?}"))),
    );
    let copy = Trace::Copy(at.partition.clone(), at.sort.clone());
    Item::new(key, &copy).expiring(expires).put(Expect::Anything)
}

pub(crate) async fn of(db: &Db, person: &PersonId) -> Result<Vec<Item>> {
    db.list(&person_item(person, "").partition, TRACE, usize::MAX).await
}
