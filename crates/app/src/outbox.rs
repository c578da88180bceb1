//! Sending each thing once, however often the sender runs.

use domain::task::{Cause, Place, Task};
use serde::{Deserialize, Serialize};

use crate::ledger::task_item;
use crate::ports::{Chat, Expect, Item, Outgoing, Store};
use crate::records::{encode, load};
use crate::{Error, Result, card, hash};

pub(crate) struct Outbox<'a> {
    pub store: &'a dyn Store,
    pub chat: &'a dyn Chat,
}

#[derive(Serialize, Deserialize)]
struct CardRecord {
    place: Place,
    /// `None` while the first send is under way.
    message_id: Option<String>,
    /// A hash of what the message shows.
    shown: String,
}

impl Outbox<'_> {
    /// Feishu forgets an idempotency key after an hour, so the receipt is ours to keep.
    pub async fn send(&self, task: &Task, name: &str, message: Outgoing) -> Result<()> {
        let receipt = task_item(&task.id, format!("receipt#{name}"));
        if self.store.get(&receipt).await?.is_some() {
            return Ok(());
        }
        let key = format!("{}-{}", task.id, hash::short(name));
        let message_id = self.chat.reply(&task.place, message, &key).await?;
        self.store.commit(vec![Item::new(receipt, &message_id).put(Expect::Anything)]).await
    }

    /// Brings the task's one card up to date. Only the chat's drain calls this.
    pub async fn show_card(&self, task: &Task) -> Result<()> {
        let card = card::of_task(task);
        match self.write_card(task, &card).await {
            Err(Error::Rejected(failure))
                if failure.cause == Cause::FeishuRefused && !task.state.is_running() =>
            {
                self.send(task, &format!("outcome-{}", task.events), Outgoing::Text(card.as_text()))
                    .await
            }
            written => written,
        }
    }

    async fn write_card(&self, task: &Task, card: &card::Card) -> Result<()> {
        let key = task_item(&task.id, "card");
        let save = |record: &CardRecord| {
            self.store.commit(vec![Item::new(key.clone(), record).put(Expect::Anything)])
        };
        let latest = hash::short(encode(card));
        let mut record = match load::<CardRecord>(self.store, &key).await?.0 {
            Some(record) => record,
            None => {
                // Saved first: after a crash, the repeated send keeps this content and not a newer one.
                let record = CardRecord {
                    place: task.place.clone(),
                    message_id: None,
                    shown: latest.clone(),
                };
                save(&record).await?;
                record
            }
        };
        let message_id = match record.message_id.clone() {
            Some(id) => id,
            None => {
                let id = self
                    .chat
                    .reply(
                        &record.place,
                        Outgoing::Card(card.clone()),
                        &format!("{}-card", task.id),
                    )
                    .await?;
                record.message_id = Some(id.clone());
                save(&record).await?;
                id
            }
        };
        if record.shown != latest {
            self.chat.update_card(&message_id, card).await?;
            record.shown = latest;
            save(&record).await?;
        }
        Ok(())
    }
}
