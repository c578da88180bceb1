//! A chat's last few messages.

use domain::chat::{Incoming, Message};
use domain::id::{ChatId, PersonId};
use domain::intent;
use domain::language::excerpt;
use serde::{Deserialize, Serialize};

use super::key;
use crate::ports::{DAY, Expect, Item, Write};

pub(crate) const RECENT_CHARS: usize = 300;

/// Oldest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Recent(pub Vec<RecentMessage>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RecentMessage {
    pub id: String,
    pub sender_id: PersonId,
    pub thread_id: Option<String>,
    pub at: i64,
    /// Masked, and cut short.
    pub text: String,
}

impl RecentMessage {
    pub fn of(message: &Incoming, masked: &str) -> Self {
        Self {
            id: message.place.message_id.clone(),
            sender_id: message.sender_id.clone(),
            thread_id: message.place.thread_id.clone(),
            at: message.sent_at,
            text: excerpt(masked, RECENT_CHARS),
        }
    }
}

impl Recent {
    /// Events can arrive out of order.
    pub fn hear(&mut self, heard: RecentMessage) {
        let at = self.0.partition_point(|earlier| earlier.at <= heard.at);
        self.0.insert(at, heard);
        let latest = self.0.last().map_or(0, |last| last.at);
        self.0.retain(|heard| latest - heard.at < DAY);
        self.0.drain(..self.0.len().saturating_sub(intent::WINDOW));
    }

    /// One thread's messages, or the chat's own.
    pub fn within(&self, thread_id: Option<&String>) -> Vec<&RecentMessage> {
        self.0.iter().filter(|heard| heard.thread_id.as_ref() == thread_id).collect()
    }

    pub fn saved(&self, chat_id: &ChatId, now: i64) -> Write {
        Item::new(key(chat_id, "recent"), self).expiring(now + DAY).put(Expect::Anything)
    }

    pub fn forgotten(chat_id: &ChatId) -> Write {
        Write::delete(key(chat_id, "recent"))
    }
}

/// Speakers are told apart by a number, since an open id is personal data.
pub(crate) fn as_messages(talk: &[&RecentMessage]) -> Vec<Message> {
    let message = |heard: &&RecentMessage| {
        let first = talk.iter().position(|other| other.sender_id == heard.sender_id);
        Message {
            id: heard.id.clone(),
            sender: format!("P{}", first.unwrap_or_default() + 1),
            time: None,
            text: heard.text.clone(),
            reply_to: None,
        }
    };
    talk.iter().map(message).collect()
}
