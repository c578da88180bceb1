//! The tasks that follow a chat, in one list, so that a message costs one read however many they are.

use domain::id::{ChatId, TaskId};
use domain::revise::{Fingerprint, Watch};
use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::acts::Tasks;
use super::lists::Listing;
use crate::Result;
use crate::ports::{Expect, Item, Key, Write};
use crate::store::{Db, newest_first, task_item};

const WATCH: &str = "watch";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Follower {
    /// It has read the chat, and has yet to deliver.
    Reading {
        task: TaskId,
        is_overtaken: bool,
    },
    Watching {
        task: TaskId,
        gist: Fingerprint,
    },
    /// Tasks that were delivered before there was this list have been put on it.
    Complete,
}

fn partition(chat_id: &ChatId) -> String {
    format!("followers#{chat_id}")
}

fn key(task: &Task, kind: &str) -> Key {
    let sort = format!("{}#{}#{kind}", newest_first(task.asked_at), task.id);
    Key::new(partition(task.source_chat()), sort)
}

fn entry(task: &Task, watch: &Watch) -> Item {
    Item::new(
        key(task, WATCH),
        &Follower::Watching { task: task.id.clone(), gist: watch.fingerprint() },
    )
}

/// What a change of the task does to the list.
pub(super) fn entries(before: &Task, after: &Task) -> Vec<Write> {
    let reading = |task: &Task| task.is_reading().then_some(task.changes.overtaken.is_some());
    let mut writes = Vec::new();
    match reading(after) {
        same if same == reading(before) => {}
        Some(is_overtaken) => {
            let follower = Follower::Reading { task: after.id.clone(), is_overtaken };
            writes.push(Item::new(key(after, "reading"), &follower).put(Expect::Anything));
        }
        None => writes.push(Write::delete(key(before, "reading"))),
    }
    if before.is_watching() && !after.is_watching() {
        writes.push(Write::delete(key(before, WATCH)));
    }
    writes
}

/// The tasks that follow each chat.
pub(crate) struct Followers<'a>(pub &'a Db);

impl Followers<'_> {
    /// Newest first.
    pub(crate) async fn of(&self, chat_id: &ChatId) -> Result<Vec<Follower>> {
        let items = self.0.list(&partition(chat_id), "", usize::MAX).await?;
        let mut followers = items.iter().map(Item::value).collect::<Result<Vec<_>>>()?;
        if followers.iter().any(|follower| matches!(follower, Follower::Complete)) {
            return Ok(followers);
        }
        let unlisted = |task: &Task| {
            task.is_watching() && items.iter().all(|item| item.key != key(task, WATCH))
        };
        let mut entries = Vec::new();
        for task in
            Tasks(self.0).list(Listing::Chat(chat_id), (usize::MAX, usize::MAX), unlisted).await?
        {
            entries.extend(self.watch(&task.id).await?.map(|watch| entry(&task, &watch)));
        }
        followers.extend(entries.iter().map(Item::value).collect::<Result<Vec<_>>>()?);
        if !followers.is_empty() {
            entries.push(Item::new(Key::new(partition(chat_id), "complete"), &Follower::Complete));
            self.0
                .commit_all(entries.into_iter().map(|item| item.put(Expect::Anything)).collect())
                .await?;
        }
        Ok(followers)
    }

    async fn watch_pages(&self, task: &TaskId) -> Result<Vec<Item>> {
        self.0.list(&task_item(task, WATCH).partition, WATCH, usize::MAX).await
    }

    pub(crate) async fn watch(&self, task: &TaskId) -> Result<Option<Watch>> {
        let pages = self.watch_pages(task).await?;
        let pages = pages.iter().map(Item::value).collect::<Result<Vec<Watch>>>()?;
        Ok(pages.into_iter().reduce(Watch::joined))
    }

    /// The writes that make this what the task watches.
    pub(crate) async fn watching(&self, task: &Task, watch: &Watch) -> Result<Vec<Write>> {
        let name = |at| if at == 0 { WATCH.to_owned() } else { format!("{WATCH}#{at}") };
        let pages = watch.pages();
        let stale = self.watch_pages(&task.id).await?.into_iter().skip(pages.len());
        let pages = pages.iter().enumerate();
        let items = pages.map(|(at, page)| Item::new(task_item(&task.id, name(at)), page));
        let puts = items.chain([entry(task, watch)]).map(|item| item.put(Expect::Anything));
        Ok(puts.chain(stale.map(|item| Write::delete(item.key))).collect())
    }
}
