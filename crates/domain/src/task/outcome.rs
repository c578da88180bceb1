//! How a task ended, as data. Templates put it into words.

use serde::{Deserialize, Serialize};

use crate::content::{Deliverable, Format};
use crate::material::Origin;
use crate::notice::Notice;
use crate::review::Gate;
use crate::revise::Difference;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// What the failing service said. It holds no chat text.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    NoFacts,
    TooManyMessages,
    /// The forward that was all the material could not be fetched.
    Unfetched,
    /// No source could be read, and there was nothing else.
    SourcesUnread,
    /// Likewise, and a login would open one of them.
    NeedsLogin,
    WrongAudience,
    /// A hook of the operator's stopped a call to the model.
    Vetoed,
    /// A topic was all there was to go on, and no search is set up.
    NoSearch,
    /// Likewise, and the search gave nothing to write from.
    NothingFound,
    /// Views on a topic were all that was asked for, and there is no model or it gave none.
    NoViews,
    ModelKey,
    ModelQuota,
    ModelRefused,
    ModelUnavailable,
    /// It answered, but with nothing that a write-up can be made of.
    ModelUnusable,
    /// A draft that was handed in cannot be read as one.
    BadDraft,
    /// The checks cut all of a draft.
    NothingStands,
    TokenBudget,
    FeishuCredentials,
    FeishuScope,
    FeishuQuota,
    FeishuRefused,
    FeishuUnavailable,
    Storage,
    Stalled,
    /// The process kept dying in one stage, as when that runs out of memory.
    Crashed,
    Internal,
}

impl Cause {
    /// Whether the failure's detail tells of the server, and so is for its operator alone.
    pub fn is_the_servers(self) -> bool {
        matches!(self, Self::Storage | Self::Stalled | Self::Crashed | Self::Internal)
    }

    /// Whether the task would have got further with no model.
    pub fn is_the_models(self) -> bool {
        use Cause::{ModelKey, ModelQuota, ModelRefused, ModelUnavailable, ModelUnusable};
        matches!(
            self,
            ModelKey
                | ModelQuota
                | ModelRefused
                | ModelUnavailable
                | ModelUnusable
                | Self::TokenBudget
        )
    }
}

/// Why a task still waits for its model, from the mildest to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delay {
    Writing,
    Silent,
    Failing,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The files that the chat received.
    pub files: Vec<Format>,
    /// What was published in Feishu. Each can be opened by those it was made for.
    pub links: Vec<Link>,
    pub messages: usize,
    /// Files, documents and pages that were read.
    pub sources: Vec<Origin>,
    pub facts: usize,
    pub corrections: usize,
    pub disputes: usize,
    pub notices: Vec<Notice>,
    pub next_steps: Vec<NextStep>,
    pub gates: Vec<GateResult>,
    /// The first differences from the version before, and how many more there are.
    pub changes: Vec<Difference>,
    pub more_changes: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NextStep {
    pub work: String,
    pub owner: Option<String>,
    pub due: Option<String>,
    /// On the day of the delivery.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_overdue: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GateResult {
    pub gate: Gate,
    pub passed: bool,
    /// In all rounds.
    pub found: usize,
    /// The first findings that still stand, each after the id of its block or slide.
    pub open: Vec<String>,
}

/// A document that holds only whiteboards is a [`Deliverable::Diagram`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub deliverable: Deliverable,
    pub url: String,
}
