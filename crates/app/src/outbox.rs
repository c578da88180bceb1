//! Sending each thing once, however often the sender runs.

use crate::store::Db;
use domain::chat::Place;
use domain::id::TaskId;
use domain::task::{Cause, Task};

use crate::card::Card;
use crate::ports::{Chat, DAY, Expect, Item, Key, Outgoing, Write};
use crate::store::task_item;
use crate::{Error, Result, hash};

/// How long a reply to one of the bot's messages is known to be one.
const REMEMBER_SENT: i64 = 30 * DAY;

pub(crate) struct Outbox<'a> {
    pub db: &'a Db,
    pub chat: &'a dyn Chat,
}

/// One of the bot's own messages, with the task that it is about.
pub(crate) type Sent = Option<TaskId>;

fn sent_key(message_id: &str) -> Key {
    Key::new(format!("sent#{message_id}"), "message")
}

pub(crate) fn sent(message_id: &str, task: Option<&Task>, now: i64) -> Write {
    let about: Sent = task.map(|task| task.id.clone());
    Item::new(sent_key(message_id), &about).expiring(now + REMEMBER_SENT).put(Expect::Anything)
}

/// Feishu will not take this as it is, though it might take something plainer.
pub(crate) fn is_refusal(error: &Error) -> bool {
    matches!(error, Error::Rejected(failure) if matches!(failure.cause, Cause::FeishuRefused | Cause::FeishuScope))
}

impl Outbox<'_> {
    /// Feishu forgets an idempotency key after an hour, so the receipt is ours to keep.
    pub async fn send(&self, task: &Task, name: &str, message: Outgoing) -> Result<()> {
        let receipt = task_item(&task.id, format!("receipt#{name}"));
        if self.db.get(&receipt).await?.is_some() {
            return Ok(());
        }
        let key = format!("{}-{}", task.id, hash::short(name));
        let message_id = self.chat.reply(&task.place, message, &key).await?;
        let receipt = Item::new(receipt, &message_id).put(Expect::Anything);
        self.db.commit(vec![receipt, sent(&message_id, Some(task), task.updated_at)]).await
    }

    /// For a job, whose removal is its receipt. Returns what to commit with that.
    pub async fn answer(
        &self,
        place: &Place,
        message: Outgoing,
        key: &str,
        now: i64,
    ) -> Result<Write> {
        Ok(sent(&self.chat.reply(place, message, key).await?, None, now))
    }

    /// Likewise, with the card's text in its place if it is refused. Returns the message's id too.
    pub async fn answer_by_card(
        &self,
        place: &Place,
        card: Card,
        key: &str,
        now: i64,
    ) -> Result<(String, Write)> {
        let text = Outgoing::Text(card.as_text());
        let id = match self.chat.reply(place, Outgoing::Card(card), key).await {
            Err(error) if is_refusal(&error) => {
                self.chat.reply(place, text, &format!("{key}-text")).await?
            }
            answered => answered?,
        };
        let write = sent(&id, None, now);
        Ok((id, write))
    }

    pub async fn was_sent(&self, message_id: &str) -> Result<Option<Sent>> {
        Ok(self.db.load(&sent_key(message_id)).await?.0)
    }
}
