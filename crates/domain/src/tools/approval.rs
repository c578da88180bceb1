//! Where a write that needs approval stands.

use serde::{Deserialize, Serialize};

use super::Finding;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalState {
    Waiting,
    /// The permission lets it be shown and no more.
    Shown,
    Approved,
    Running,
    Done,
    Declined,
    Lapsed,
    Void,
    Failed,
    Uncertain,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalNews {
    Opened,
    /// Five minutes have passed, or thirty.
    Time,
    Ended {
        state: ApprovalState,
        made: Box<Finding>,
        why: String,
    },
    /// The step failed for good, for this reason, and did not say how the write ended.
    Abandoned(String),
}
