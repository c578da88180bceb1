//! The append-only audit of calls to a model, the web and the tools.

use domain::guard::injection::Verdict;
use domain::task::Cause;
use serde::{Deserialize, Serialize};

use super::Spent;
use crate::ledger::task_item;
use crate::ports::{Expect, Item, Usage};
use crate::records::until_unraced;
use crate::{Ledger, Result};

const AUDIT: &str = "audit#";

/// Ids and hashes, never text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AuditEntry {
    pub at: i64,
    /// Joins the entry made before a call to the one made after.
    pub call: String,
    pub model: String,
    pub purpose: String,
    pub input: String,
    pub verdict: Verdict,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Sent,
    Answered {
        usage: Usage,
        output: String,
    },
    Unusable {
        usage: Usage,
        why: String,
    },
    Failed {
        cause: Cause,
    },
    /// From the web or a tool. There is no output if the search or the page failed.
    Fetched {
        output: Option<String>,
    },
    /// A tool worked out a change, which waits for its asker.
    Proposed,
    Written,
    /// `why` is a code.
    Stopped {
        why: String,
    },
}

impl AuditEntry {
    pub(super) fn new(
        ledger: &Ledger,
        model: &str,
        purpose: &str,
        input: &str,
        verdict: Verdict,
    ) -> Self {
        Self {
            at: ledger.clock.now(),
            call: hex::encode(rand::random::<[u8; 8]>()),
            model: model.to_owned(),
            purpose: purpose.to_owned(),
            input: input.to_owned(),
            verdict,
            outcome: Outcome::Sent,
        }
    }

    pub async fn of_task(ledger: &Ledger, task: &str) -> Result<Vec<Self>> {
        let items = ledger.store.list(&task_item(task, "").partition, AUDIT, usize::MAX).await?;
        items.iter().map(Item::value).collect()
    }

    /// Writes the entry, and with it the tokens that it spent.
    pub(super) async fn append(&self, ledger: &Ledger, task: &str, outcome: Outcome) -> Result<()> {
        let now = ledger.clock.now();
        let (half, usage) = match &outcome {
            Outcome::Sent => (0, None),
            Outcome::Answered { usage, .. } | Outcome::Unusable { usage, .. } => (1, Some(*usage)),
            _ => (1, None),
        };
        let key = task_item(task, format!("{AUDIT}{:013}#{}#{half}", self.at, self.call));
        let entry = Item::new(key, &Self { at: now, outcome, ..self.clone() });
        until_unraced(|| async {
            let mut writes = vec![entry.clone().put(Expect::Absent)];
            if let Some(usage) = usage {
                writes.extend(Spent::adding(ledger, task, usage).await?);
            }
            ledger.store.commit(writes).await
        })
        .await
    }
}
