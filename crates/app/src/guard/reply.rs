//! A model's reply, as it is saved and read.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum ReplyText {
    Whole(String),
    Cut { cut: String },
}

/// What was made of a reply, or why it is unusable. The reason goes into the audit, so it quotes nothing.
pub(crate) type Parsed<T> = Result<T, String>;

impl ReplyText {
    /// Of a reply that was cut off, the lines that are whole.
    pub fn text(&self) -> &str {
        match self {
            Self::Whole(text) => text,
            Self::Cut { cut } => cut.rsplit_once('\n').map_or("", |(whole, _)| whole),
        }
    }
}

pub(super) fn from_json<T: DeserializeOwned>(said: &ReplyText) -> Parsed<T> {
    serde_json::from_str(said.text())
        .map_err(|error| format!("does not fit the schema at column {}", error.column()))
}
