//! Holding new talk, and recalls, against what a chat's delivered tasks cite. No model is asked.

use std::collections::BTreeSet;

use domain::chat::Message;
use domain::revise::{Correction, Watch, may_correct};
use domain::task::{Event, Task};

use super::Dispatcher;
use crate::ledger::task_item;
use crate::memory::trace;
use crate::ports::{Expect, Item, Write};
use crate::records::load;
use crate::room::Heard;
use crate::{Listing, Result};

const WATCH: &str = "watch";
/// How many of a chat's deliveries are watched, and among how many of its latest tasks.
const WATCHED: (usize, usize) = (5, 10);
/// A bare "agreed" can confirm a change that was proposed this many messages before.
const CONFIRMS_WITHIN: usize = 3;

pub(crate) fn watching(task: &str, watch: &Watch) -> Write {
    Item::new(task_item(task, WATCH), watch).put(Expect::Anything)
}

impl Dispatcher {
    /// `talk` ends with the new message, which quotes `parent`.
    pub(super) async fn hear_corrections(
        &self,
        chat_id: &str,
        talk: &[&Heard],
        parent: Option<&String>,
    ) -> Result<Vec<Write>> {
        if !talk.iter().rev().take(CONFIRMS_WITHIN).any(|heard| may_correct(&heard.text)) {
            return Ok(Vec::new());
        }
        let (watched, mut writes) = (self.watched(chat_id).await?, Vec::new());
        if watched.is_empty() {
            return Ok(writes);
        }
        let names = self.ledger.roster(chat_id).await?.names;
        let message = |heard: &&Heard| Message {
            id: heard.id.clone(),
            sender: names.get(&heard.sender_id).cloned().unwrap_or_default(),
            time: self.chat.wall_clock(heard.at),
            text: heard.text.clone(),
            reply_to: parent
                .filter(|_| talk.last().is_some_and(|last| last.id == heard.id))
                .cloned(),
        };
        for (task, watch) in watched {
            let since = talk.iter().filter(|heard| heard.at > task.asked_at);
            let (found, lapsed) = watch.hear(&since.map(message).collect::<Vec<_>>());
            let sources =
                found.iter().filter_map(Correction::new_value).flat_map(|new| &new.sources);
            let quoted =
                |heard: &&&Heard| sources.clone().any(|source| source.message_id == heard.id);
            let speakers: BTreeSet<_> =
                talk.iter().filter(quoted).map(|heard| &heard.sender_id).collect();
            writes.extend(speakers.into_iter().map(|person| trace::wrote(person, &task)));
            writes.extend(self.raise(&task, found, lapsed).await?);
        }
        Ok(writes)
    }

    /// `but` is a task that this transaction already changes.
    pub(super) async fn hear_recall(
        &self,
        chat_id: &str,
        message_id: &str,
        but: Option<&str>,
    ) -> Result<Vec<Write>> {
        let mut writes = Vec::new();
        for (task, watch) in self.watched(chat_id).await? {
            let proposed_by_it = |waiting: &&Correction| {
                let mut sources = waiting.new_value().into_iter().flat_map(|new| &new.sources);
                sources.any(|source| source.message_id == message_id)
            };
            let lapsed = task.changes.noticed.iter().filter(proposed_by_it).cloned().collect();
            if but != Some(&task.id) {
                writes.extend(self.raise(&task, watch.recalled(message_id), lapsed).await?);
            }
        }
        Ok(writes)
    }

    async fn watched(&self, chat_id: &str) -> Result<Vec<(Task, Watch)>> {
        let delivered = |task: &Task| !task.versions.is_empty() && task.takes_changes();
        let mut watched = Vec::new();
        for task in self.ledger.tasks(Listing::Chat(chat_id), WATCHED, delivered).await? {
            let (watch, _) = load(&*self.ledger.store, &task_item(&task.id, WATCH)).await?;
            watched.extend(watch.map(|watch| (task, watch)));
        }
        Ok(watched)
    }

    async fn raise(
        &self,
        task: &Task,
        found: Vec<Correction>,
        lapsed: Vec<Correction>,
    ) -> Result<Vec<Write>> {
        if found.is_empty() && lapsed.is_empty() {
            return Ok(Vec::new());
        }
        let event = Event::Corrected { found, lapsed };
        Ok(self.ledger.decision(&task.id, &event).await?.1.unwrap_or_default())
    }
}
