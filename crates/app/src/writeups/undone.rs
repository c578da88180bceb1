//! Instructions that were undone. They stay in the chat, where a later reading would take them for news.

use std::collections::HashSet;

use domain::task::{Change, Task, Version};

use crate::ports::{Expect, History, Item, Key, Write};
use crate::store::{Db, task_item};
use crate::{Result, hash};

const UNDONE: &str = "undone";

fn message_key(task: &Task, instruction: &str) -> Key {
    task_item(&task.id, format!("instructed-in#{}", hash::short(instruction)))
}

/// Notes the message that gave an instruction.
pub(crate) fn instructed_in(task: &Task, words: &str, message_id: &str, until: i64) -> Write {
    let item = Item::new(message_key(task, &Version::instruction_of(&[words])), &message_id);
    item.expiring(until).put(Expect::Anything)
}

/// If the version under way is an undo: a mark for each instruction that it takes back.
pub(super) async fn marks(db: &Db, task: &Task) -> Result<Vec<Write>> {
    let is_an_undo = task.changes.in_place && task.changes.queue.first() == Some(&Change::Undo);
    let Some(restored) = task.undone().filter(|_| is_an_undo) else { return Ok(Vec::new()) };
    let later = task.versions.iter().filter(|version| version.revision > restored.revision);
    let mut marks = Vec::new();
    for instruction in later.filter_map(|version| version.instruction.as_deref()) {
        let Some(noted) = db.get(&message_key(task, instruction)).await? else { continue };
        let mark = Item::new(Key::new(UNDONE, noted.value::<String>()?), &());
        marks.push(Item { expires: noted.expires, ..mark }.put(Expect::Anything));
    }
    Ok(marks)
}

pub(super) async fn leave_out(db: &Db, history: &mut History) -> Result<()> {
    let marks = db.list(UNDONE, "", usize::MAX).await?;
    let undone: HashSet<_> = marks.iter().map(|mark| &mark.key.sort).collect();
    history.messages.retain(|message| !undone.contains(&message.id));
    Ok(())
}
