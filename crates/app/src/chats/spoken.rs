//! What was heard in voice messages.

use std::collections::BTreeMap;

use domain::chat::Incoming;
use domain::id::ChatId;

use super::Chats;
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::{Result, jobs};

const SPOKEN: &str = "spoken#";
/// As long as the longest window of messages but the whole.
pub(crate) const KEEP_SPOKEN: i64 = 31 * DAY;

pub(crate) fn spoken_key(chat_id: &ChatId, message_id: &str) -> Key {
    Key::new(jobs::partition(chat_id), format!("{SPOKEN}{message_id}"))
}

/// Feishu's history has only the sound, so the masked words are kept for Gather.
pub(crate) fn keep_spoken(message: &Incoming, words: &String, now: i64) -> Write {
    let item = Item::new(spoken_key(&message.place.chat_id, &message.place.message_id), words);
    item.expiring(now + KEEP_SPOKEN).put(Expect::Anything)
}

impl Chats<'_> {
    /// By message id.
    pub(crate) async fn spoken(&self, chat_id: &ChatId) -> Result<BTreeMap<String, String>> {
        let items = self.0.list(&jobs::partition(chat_id), SPOKEN, usize::MAX).await?;
        let entry = |item: &Item| Ok((item.key.sort[SPOKEN.len()..].to_owned(), item.value()?));
        items.iter().map(entry).collect()
    }
}
