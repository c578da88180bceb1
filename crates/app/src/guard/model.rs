//! A language model.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use domain::task::Delay;
use serde::{Deserialize, Serialize};

use super::Cleared;
use super::embedding::Masked;
use crate::Result;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Prompt {
    /// What it is for, as the schema's name and in the audit.
    pub purpose: &'static str,
    /// Our own words, the schema included.
    pub instructions: String,
    /// Everything that came from outside, one record a line.
    pub data: String,
    /// Our own words that follow the data, so that calls on one chat share a long prefix.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub task: String,
    /// `None` asks for text.
    pub schema: Option<serde_json::Value>,
    /// A `data:` address. It goes to [`Model::picture_model`], and cannot be masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    pub answer: Answer,
    pub usage: Usage,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// The whole answer, without reasoning or a code fence. It may still be no JSON.
    Text(String),
    /// Text that ends early, even after the model was asked to go on.
    Cut(String),
    /// Empty, filtered, or JSON that was cut off, and why.
    Unusable(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

#[async_trait]
pub trait Model: Send + Sync {
    fn name(&self) -> &str;

    /// How many tokens one call may hold, the reply included.
    fn context_tokens(&self) -> u64;

    /// The name of the one that reads pictures, if any is set.
    fn picture_model(&self) -> Option<&str>;

    /// Those that a chat can switch to, by name.
    fn others(&self) -> &BTreeMap<String, Arc<dyn Model>>;

    /// Only the guard can make a [`Cleared`].
    async fn complete(&self, prompt: &Cleared, watcher: Option<&dyn Watcher>) -> Result<Reply>;
}

/// Someone who waits for a reply.
#[async_trait]
pub trait Watcher: Send + Sync {
    /// Whether a model that fails is tried for longer.
    fn is_patient(&self) -> bool {
        true
    }

    /// Takes a text reply up to its last line or citation, now and then while more are coming.
    async fn written(&self, _lines: &str) {}

    /// Takes why the reply is late, or `None` once that is over. Returns whether it is still wanted.
    async fn delayed(&self, delay: Option<Delay>) -> bool;
}

#[async_trait]
pub trait Embedder: Send + Sync {
    fn name(&self) -> &str;

    /// A vector for each text, in order. Only the guard can make a [`Masked`].
    async fn embed(&self, texts: &Masked) -> Result<Vec<Vec<f32>>>;
}

impl Prompt {
    pub fn user_message(&self) -> String {
        match self.task.as_str() {
            "" => self.data.clone(),
            task => format!("{}\n\n{task}", self.data),
        }
    }
}

impl Usage {
    pub fn total(self) -> u64 {
        self.prompt_tokens + self.completion_tokens
    }

    /// Errs high: about a token for each Chinese character, and for every three letters.
    pub fn estimate(text: &str) -> u64 {
        text.len().div_ceil(3) as u64
    }
}
