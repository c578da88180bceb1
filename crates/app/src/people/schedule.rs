//! A person's reminders and scheduled requests.

use domain::conversation::Days;
use domain::id::ChatId;
use domain::language::Language;
use domain::personal_command::{ScheduledAction, When};
use serde::{Deserialize, Serialize};

use crate::wording::PersonalText;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub number: u32,
    pub when: When,
    pub days: Option<Days>,
    pub duty: ScheduledAction,
    pub next_at: i64,
}

impl Schedule {
    pub fn words(&self, language: Language) -> String {
        PersonalText::Schedule(self.when, self.days.and_then(|days| days.last), &self.duty)
            .words(language)
    }

    /// Whether it posts in this chat.
    pub fn is_in(&self, chat: &ChatId) -> bool {
        match &self.duty {
            ScheduledAction::Tell { group, .. } => group.as_ref() == Some(chat),
            ScheduledAction::Request { chat_id, .. } => chat_id == chat,
            _ => false,
        }
    }
}
