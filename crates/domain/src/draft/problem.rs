//! What code finds in a draft.

use crate::review::{Fault, Finding};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub fault: Fault,
    /// The id of a block, a heading, a slide or a diagram.
    pub passage: String,
    pub words: String,
    /// The value that stands, or the records that do hold the figure.
    pub instead: Option<String>,
    pub sentence: String,
}

impl Problem {
    pub fn new(fault: Fault, words: &str) -> Self {
        let (passage, sentence) = Default::default();
        Self { fault, passage, words: words.to_owned(), instead: None, sentence }
    }

    #[must_use]
    pub fn instead(self, words: impl Into<String>) -> Self {
        Self { instead: Some(words.into()).filter(|words| !words.is_empty()), ..self }
    }

    pub fn finding(&self) -> Finding {
        let fault = serde_json::json!(self.fault);
        let problem = format!("{}: {}", fault.as_str().unwrap_or_default(), self.words);
        Finding { gate: self.fault.gate(), passage: self.passage.clone(), problem }
    }
}
