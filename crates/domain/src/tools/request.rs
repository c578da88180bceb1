//! One request to the tools, and all that has been done for it. Its words are masked.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fault, Finding, Topic};
use crate::guard::rules::Risk;
use crate::id::{PersonId, TaskId};
use crate::link::Link;

/// What earlier steps found is dropped past this, the oldest first.
const FOUND_BYTES: usize = 48_000;

/// Something that the asker pointed at. A model names it by its number, and can name nothing else.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Object {
    Link(Link),
    Upload {
        message_id: String,
        key: String,
        name: String,
    },
    /// A delivered task, for its actions.
    Task(TaskId),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub arguments: Value,
    /// Of several things that fit, the one that the asker chose. A model cannot set it.
    pub pick: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub call: Call,
    pub outcome: Result<Finding, Fault>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolRequest {
    /// That of its first hidden task, under which its audit and its tokens are kept.
    pub id: TaskId,
    /// The asker's own: the request, and then each answer.
    pub words: Vec<String>,
    /// The request that this one follows up, with no personal value.
    pub earlier: Option<String>,
    /// What they were asked, for each answer.
    pub questions: Vec<String>,
    /// The open ids of those whom they mentioned.
    pub people: Vec<PersonId>,
    pub topics: Vec<Topic>,
    pub objects: Vec<Object>,
    pub turns: u32,
    pub steps: Vec<Step>,
    /// A call that needs no model to choose it.
    pub next: Option<Call>,
    /// More is to be done after that call.
    pub has_more: bool,
    /// Something that is not public has been read, so nothing more leaves unseen.
    pub has_read: bool,
    /// The titles of the writes that were made.
    pub written: Vec<String>,
    /// That of its first turn. A row that was picked is known again by its words, so it never changes.
    pub language: Option<crate::language::Language>,
}

impl Call {
    pub fn new(tool: &str, arguments: Value) -> Self {
        Self { tool: tool.to_owned(), arguments, pick: None }
    }
}

impl ToolRequest {
    pub fn found(&mut self, call: Call, risk: Risk, finding: Finding) {
        // Asking one service twice tells it nothing that it did not know.
        self.has_read |= risk == Risk::Read || self.topics.len() > 1;
        self.record(call, Ok(finding));
    }

    pub fn record(&mut self, call: Call, mut outcome: Result<Finding, Fault>) {
        for object in outcome.iter_mut().flat_map(|finding| finding.objects.drain(..)) {
            self.objects.extend((!self.objects.contains(&object)).then_some(object));
        }
        self.steps.push(Step { call, outcome });
        let mut left = FOUND_BYTES;
        for finding in self.steps.iter_mut().rev().filter_map(|step| step.outcome.as_mut().ok()) {
            let fits = |line: &super::Line| {
                left = left.saturating_sub(line.text.len());
                left > 0
            };
            let before = finding.lines.len();
            finding.lines.retain(fits);
            finding.more += before - finding.lines.len();
        }
    }

    pub fn findings(&self) -> impl DoubleEndedIterator<Item = &Finding> {
        self.steps.iter().filter_map(|step| step.outcome.as_ref().ok())
    }

    /// Whether the asker typed this, and no source or model brought it in.
    pub fn was_said(&self, words: &str) -> bool {
        let words = words.trim().trim_start_matches('@').to_lowercase();
        !words.is_empty() && self.words.iter().any(|said| said.to_lowercase().contains(&words))
    }
}
