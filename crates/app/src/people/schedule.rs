//! A person's reminders and scheduled requests.

use domain::desk::{Duty, When};
use domain::language::Language;
use serde::{Deserialize, Serialize};

use crate::wording::Mentor;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub number: u32,
    pub when: When,
    pub duty: Duty,
    pub next_at: i64,
}

impl Schedule {
    pub fn words(&self, language: Language) -> String {
        Mentor::Schedule(self.when, &self.duty).words(language)
    }

    /// Whether it posts in this chat.
    pub fn is_in(&self, chat: &str) -> bool {
        match &self.duty {
            Duty::Tell { group, .. } => group.as_deref() == Some(chat),
            Duty::Request { chat_id, .. } => chat_id == chat,
            _ => false,
        }
    }
}
