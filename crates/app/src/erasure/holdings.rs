//! Finding where a person's words are.

use std::collections::BTreeSet;

use domain::id::{ChatId, PersonId, TaskId};
use domain::task::{Event, Task};

use crate::ports::Key;
use crate::store::Db;
use crate::tasks::Tasks;
use crate::traces::{self, Trace};
use crate::{Result, writeups};

/// The tasks that hold a person's words, by what an erasure does with them.
#[derive(Default)]
pub(super) struct Holdings {
    /// Theirs alone, which are deleted.
    pub own: Vec<Task>,
    /// These only lose their words.
    pub shared: Vec<Task>,
    /// Hidden tasks, and what is left of tasks that are gone.
    pub unseen: Vec<TaskId>,
    pub groups: BTreeSet<ChatId>,
    pub copies: Vec<Key>,
}

/// Whether they own it, and nobody else has a part in it or has put words into it.
async fn is_theirs_alone(db: &Db, task: &Task, person: &PersonId) -> Result<bool> {
    if task.owner != person || task.private {
        return Ok(task.owner == person);
    }
    let is_anothers = |event: &Event| matches!(event, Event::Acted { by, act, .. } if by.id != person && act.has_words());
    let typists = writeups::typists(db, &task.id).await?;
    // Older edits do not say whose they are.
    let was_edited = match typists.is_empty() {
        true => writeups::has_more_updates_than(db, &task.id, task.versions.len()).await?,
        false => typists.keys().any(|typist| typist != person),
    };
    Ok(!was_edited
        && task.people().all(|other| other == person)
        && !Tasks(db).log(&task.id).await?.iter().any(|entry| is_anothers(&entry.event)))
}

pub(super) async fn of(db: &Db, person: &PersonId) -> Result<Holdings> {
    let (mut holdings, mut ids) = (Holdings::default(), BTreeSet::new());
    for trace in traces::of(db, person).await? {
        match trace.value()? {
            Trace::Wrote(id) | Trace::Spoke(id) => drop(ids.insert(id)),
            Trace::Chat(chat_id) => {
                holdings.groups.extend((chat_id != person.chat()).then_some(chat_id))
            }
            Trace::Copy(partition, sort) => holdings.copies.push(Key::new(partition, sort)),
        }
    }
    for id in ids {
        match Tasks(db).get(&id).await?.filter(Task::is_visible) {
            Some(task) if is_theirs_alone(db, &task, person).await? => holdings.own.push(task),
            Some(task) => holdings.shared.push(task),
            None => holdings.unseen.push(id),
        }
    }
    Ok(holdings)
}
