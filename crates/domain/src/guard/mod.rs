//! The guard's pure rules: what is personal, what tries to instruct the bot, and who may see what.

pub mod address;
pub mod injection;
pub mod personal;
pub mod rules;

use crate::id::ChatId;
use serde::{Deserialize, Serialize};

/// Who may see a source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// The members of this chat.
    Chat(ChatId),
}

impl Audience {
    pub fn includes_chat(&self, chat_id: &ChatId) -> bool {
        matches!(self, Self::Chat(own) if own == chat_id)
    }
}
