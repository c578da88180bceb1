//! Which messages were recalled.

use crate::ports::{Expect, Item, Key, Write};
use domain::id::ChatId;

pub(crate) fn recalls_of(chat_id: &ChatId) -> String {
    format!("recalls#{chat_id}")
}

pub(crate) fn recall_key(chat_id: &ChatId, message_id: &str) -> Key {
    Key::new(recalls_of(chat_id), message_id)
}

/// Keeps a message out of the material of every task that read it before it was recalled.
pub(crate) fn mark_recalled(chat_id: &ChatId, message_id: &str, until: i64) -> Write {
    Item::new(recall_key(chat_id, message_id), &()).expiring(until).put(Expect::Anything)
}
