//! A group's talk, as every stage reads it.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::task::Place;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    /// The sender's display name.
    pub sender: String,
    /// The group's wall clock, against which words such as 下周三 resolve. Pasted text may have none.
    pub time: Option<DateTime>,
    /// Mentions read `@Name`.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<String>,
}

/// A message as its event announces it: not yet masked, and with no name for its sender.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incoming {
    pub place: Place,
    /// Sent to the bot one-to-one.
    pub private: bool,
    pub sender_id: String,
    /// Unix milliseconds.
    pub sent_at: i64,
    pub text: String,
    /// Whom it mentions, less those known to be people.
    pub possible_bots: Vec<Mentioned>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mentioned {
    pub open_id: String,
    pub name: String,
}
