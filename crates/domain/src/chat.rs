//! A group's talk, as every stage reads it.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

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
