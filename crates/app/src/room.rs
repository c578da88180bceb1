//! What the bot keeps about a chat: its settings, its last offers and its last few messages.
//! Only the chat's drain writes these.

use domain::chat::{Incoming, Message};
use domain::content::look::Look;
use domain::intent;
use domain::language::excerpt;
use serde::{Deserialize, Serialize};

use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::records::load;
use crate::{Ledger, Result, jobs};

pub(crate) const HEARD_CHARS: usize = 300;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Room {
    pub offers_off: bool,
    pub approves_outlines: bool,
    /// The tasks that were last opened unasked, newest first.
    pub offers: Vec<String>,
    pub template: Option<Look>,
    /// When someone last asked to set or drop it.
    pub template_at: i64,
    /// Messages whose file was meant as a template, and so is no source. Newest first.
    pub template_uploads: Vec<String>,
    /// Whose notes it shares.
    pub workspace: Option<String>,
    /// Its name in the settings, if it is not the default.
    pub model: Option<String>,
}

/// Oldest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Recent(pub Vec<Heard>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Heard {
    pub id: String,
    pub sender_id: String,
    pub thread_id: Option<String>,
    pub at: i64,
    /// Masked, and cut short.
    pub text: String,
}

fn key(chat_id: &str, what: &str) -> Key {
    Key::new(jobs::partition(chat_id), what)
}

impl Ledger {
    pub(crate) async fn room(&self, chat_id: &str) -> Result<Room> {
        Ok(load(&*self.store, &key(chat_id, "room")).await?.0.unwrap_or_default())
    }

    pub(crate) async fn recent(&self, chat_id: &str) -> Result<Recent> {
        Ok(load(&*self.store, &key(chat_id, "recent")).await?.0.unwrap_or_default())
    }
}

impl Room {
    pub fn saved(&self, chat_id: &str) -> Write {
        Item::new(key(chat_id, "room"), self).put(Expect::Anything)
    }
}

impl Heard {
    pub fn of(message: &Incoming, masked: &str) -> Self {
        Self {
            id: message.place.message_id.clone(),
            sender_id: message.sender_id.clone(),
            thread_id: message.place.thread_id.clone(),
            at: message.sent_at,
            text: excerpt(masked, HEARD_CHARS),
        }
    }
}

impl Recent {
    /// Events can arrive out of order.
    pub fn hear(&mut self, heard: Heard) {
        let at = self.0.partition_point(|earlier| earlier.at <= heard.at);
        self.0.insert(at, heard);
        let latest = self.0.last().map_or(0, |last| last.at);
        self.0.retain(|heard| latest - heard.at < DAY);
        self.0.drain(..self.0.len().saturating_sub(intent::WINDOW));
    }

    /// One thread's talk, or the chat's own.
    pub fn within(&self, thread_id: Option<&String>) -> Vec<&Heard> {
        self.0.iter().filter(|heard| heard.thread_id.as_ref() == thread_id).collect()
    }

    pub fn saved(&self, chat_id: &str, now: i64) -> Write {
        Item::new(key(chat_id, "recent"), self).expiring(now + DAY).put(Expect::Anything)
    }

    pub fn forgotten(chat_id: &str) -> Write {
        Write::Delete(key(chat_id, "recent"), Expect::Anything)
    }
}

/// Speakers are told apart by a number, since an open id is personal data.
pub(crate) fn as_messages(talk: &[&Heard]) -> Vec<Message> {
    let message = |heard: &&Heard| {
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
