//! What the bot keeps about a chat. Only the chat's drain writes its settings and recent messages.

mod recalls;
mod recent;
mod rosters;
mod settings;
mod spoken;

pub(crate) use recalls::{mark_recalled, recall_key, recalls_of};
pub(crate) use recent::{RECENT_CHARS, Recent, RecentMessage, as_messages};
pub(crate) use rosters::{GROUPS, Rosters};
pub(crate) use settings::ChatSettings;
pub(crate) use spoken::{KEEP_SPOKEN, keep_spoken, spoken_key};

use crate::ports::Key;
use crate::store::Db;
use crate::{Result, jobs};
use domain::id::ChatId;

fn key(chat_id: &ChatId, what: &str) -> Key {
    Key::new(jobs::partition(chat_id), what)
}

/// Each chat's settings, recent messages and transcribed voice messages.
pub(crate) struct Chats<'a>(pub &'a Db);

impl Chats<'_> {
    pub(crate) async fn settings(&self, chat_id: &ChatId) -> Result<ChatSettings> {
        Ok(self.0.load(&key(chat_id, "room")).await?.0.unwrap_or_default())
    }

    pub(crate) async fn recent(&self, chat_id: &ChatId) -> Result<Recent> {
        Ok(self.0.load(&key(chat_id, "recent")).await?.0.unwrap_or_default())
    }
}
