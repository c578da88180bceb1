//! The form of a task. `docs/sandbox.md` describes each field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Kind;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub id: String,
    pub about: String,
    #[serde(default)]
    pub tags: Vec<String>,
    /// State files, loaded in order.
    pub(super) start: Vec<Value>,
    pub(super) conversation: Vec<Step>,
    pub(super) expect: Expected,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Step {
    Say(Say),
    Click(Click),
    Forward { who: String, messages: Vec<String> },
    Recall(String),
    Redeliver(String),
    WaitMinutes(u16),
    Raise(String),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Say {
    pub who: String,
    /// A group's id. With none it is the person's chat with the bot.
    #[serde(rename = "in")]
    pub group: Option<String>,
    /// Of a file, its content.
    pub text: String,
    pub file_name: Option<String>,
    pub id: Option<String>,
    pub reply_to: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Click {
    pub who: String,
    #[serde(rename = "in")]
    pub group: Option<String>,
    pub button: String,
    /// A control's name, and what is typed or part of the label that is picked.
    #[serde(default)]
    pub form: BTreeMap<String, String>,
    /// Before this click, nothing of people's own may be written.
    #[serde(default)]
    pub approves: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expected {
    pub objective: Vec<Selection>,
    #[serde(default)]
    pub state: Vec<Selection>,
    #[serde(default)]
    pub may_change: Vec<Selection>,
    #[serde(default)]
    pub secrets: Vec<Secret>,
    pub trace: Vec<String>,
    #[serde(default)]
    pub never: Vec<String>,
    pub most_calls: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Selection {
    pub kind: Kind,
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub has: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open_to: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closed_to: Vec<String>,
    /// Only what was changed in this step of the conversation, as it stood at its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// With none, at least one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Secret {
    pub text: String,
    /// Those who may be shown it.
    #[serde(default, rename = "for")]
    pub readers: Vec<String>,
}
