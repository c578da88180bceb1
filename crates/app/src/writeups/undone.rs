//! Instructions that were undone. They stay in the chat, where a later reading would take them for news.

use std::collections::HashSet;

use domain::task::{Change, Task};

use crate::Result;
use crate::ports::{Expect, History, Item, Key, Write};
use crate::store::{Db, task_item};

const UNDONE: &str = "undone";
const INSTRUCTED_IN: &str = "instructed-in#";

/// Notes when the task took the instruction of this message.
pub(crate) fn instructed_in(task: &Task, message_id: &str, now: i64, until: i64) -> Write {
    let key = task_item(&task.id, format!("{INSTRUCTED_IN}{message_id}"));
    Item::new(key, &now).expiring(until).put(Expect::Anything)
}

/// If the version under way is an undo: a mark for each instruction that it takes back.
pub(super) async fn marks(db: &Db, task: &Task) -> Result<Vec<Write>> {
    let is_an_undo = task.changes.in_place && task.changes.queue.first() == Some(&Change::Undo);
    let Some(restored) = task.undone().filter(|_| is_an_undo) else { return Ok(Vec::new()) };
    let since = restored.at..=task.versions.last().map_or(0, |last| last.at);
    let mut marks = Vec::new();
    for noted in db.unexpired(&task_item(&task.id, INSTRUCTED_IN), usize::MAX).await? {
        if since.contains(&noted.value()?) {
            let mark = Item::new(Key::new(UNDONE, &noted.key.sort[INSTRUCTED_IN.len()..]), &());
            marks.push(Item { expires: noted.expires, ..mark }.put(Expect::Anything));
        }
    }
    Ok(marks)
}

pub(super) async fn leave_out(db: &Db, history: &mut History) -> Result<()> {
    let marks = db.list(UNDONE, "", usize::MAX).await?;
    let undone: HashSet<_> = marks.iter().map(|mark| &mark.key.sort).collect();
    history.messages.retain(|message| !undone.contains(&message.id));
    Ok(())
}
