//! A chat's settings, and its last offers.

use domain::content::look::Look;
use domain::id::{ChatId, TaskId};
use serde::{Deserialize, Serialize};

use super::key;
use crate::ports::{Expect, Item, Write};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ChatSettings {
    pub offers_off: bool,
    pub approves_outlines: bool,
    /// The tasks that were last opened unasked, newest first.
    pub offers: Vec<TaskId>,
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

impl ChatSettings {
    pub fn saved(&self, chat_id: &ChatId) -> Write {
        Item::new(key(chat_id, "room"), self).put(Expect::Anything)
    }
}
