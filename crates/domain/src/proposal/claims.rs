//! A model's reading of a chat, in the form that it is asked for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use super::verify::verify;
use crate::compose::Topic;
use crate::facts::{Brief, FactId, Flow, Kind, Status};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Reading {
    #[serde(default)]
    pub topic: String,
    #[schemars(length(max = 120))]
    pub facts: Vec<Claim>,
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub questions: Vec<OpenQuestion>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    pub outline: Vec<Topic>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub id: FactId,
    pub kind: Kind,
    pub subject: String,
    pub value: String,
    pub text: String,
    pub status: Status,
    #[schemars(length(min = 1, max = 4))]
    pub sources: Vec<Quote>,
    #[serde(default)]
    pub supersedes: Vec<FactId>,
    pub owner: Option<String>,
    pub due: Option<FactId>,
    pub reason: Option<String>,
    pub series: Option<String>,
    pub flow: Option<Flow>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Quote {
    pub message: String,
    pub quote: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct OpenQuestion {
    pub text: String,
    #[serde(default)]
    pub facts: Vec<FactId>,
    pub decider: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 4))]
    pub sources: Vec<Quote>,
}

/// What stands of a reading.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verified {
    pub brief: Brief,
    pub outline: Vec<Topic>,
    pub dropped: usize,
}

/// What a prompt calls the message at this position. Real ids are long, and a model mistypes them.
pub fn alias(position: usize) -> String {
    format!("m{}", position + 1)
}
