//! The keys and paths that several repositories share.

use crate::hash;
use crate::ports::Key;
use domain::id::{ChatId, PersonId, TaskId};

/// Later than any time, in milliseconds. Listings only ascend, so entries count down from it.
const END_OF_TIME: i64 = 9_999_999_999_999;
const TASK: &str = "task#";
pub(crate) const EVENT: &str = "event#";

/// A time as a part of a sort key.
pub(crate) fn newest_first(at: i64) -> String {
    format!("{:013}", END_OF_TIME - at)
}

/// A message can only ever make this one task, however late it is delivered again.
pub fn task_id(message_id: &str) -> TaskId {
    format!("t{}", hash::short(message_id)).into()
}

pub(crate) fn task_item(task: &TaskId, sort: impl Into<String>) -> Key {
    Key::new(format!("{TASK}{task}"), sort)
}

pub(crate) fn task_key(task: &TaskId) -> Key {
    task_item(task, "state")
}

pub(crate) fn task_of(key: &Key) -> Option<TaskId> {
    key.partition.strip_prefix(TASK).map(TaskId::from)
}

pub fn task_prefix(task: &TaskId) -> String {
    format!("tasks/{task}/")
}

pub(crate) fn person_item(person: &PersonId, sort: impl Into<String>) -> Key {
    Key::new(format!("person#{person}"), sort)
}

/// `scope` is a group, or a person's own chat.
pub(crate) fn memory_item(scope: &ChatId, sort: impl Into<String>) -> Key {
    Key::new(format!("memory#{scope}"), sort)
}
