//! The append-only audit of calls to a model, the web and the tools.

use domain::guard::injection::Verdict;
use domain::id::{PersonId, TaskId};
use domain::task::{Cause, Task};
use serde::{Deserialize, Serialize};

use super::budget::Spent;
use super::model::Usage;
use crate::ports::{DAY, Expect, Item};
use crate::store::{Db, task_id, task_item, until_unraced};
use crate::{Result, hash, tasks};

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
    pub(crate) fn new(db: &Db, model: &str, purpose: &str, input: &str, verdict: Verdict) -> Self {
        Self {
            at: db.now(),
            call: hex::encode(rand::random::<[u8; 8]>()),
            model: model.to_owned(),
            purpose: purpose.to_owned(),
            input: input.to_owned(),
            verdict,
            outcome: Outcome::Sent,
        }
    }

    pub async fn of_task(db: &Db, task: &TaskId) -> Result<Vec<Self>> {
        let items = db.list(&task_item(task, "").partition, AUDIT, usize::MAX).await?;
        items.iter().map(Item::value).collect()
    }

    fn item(&self, task: &TaskId, outcome: Outcome, now: i64) -> Item {
        let half = usize::from(!matches!(outcome, Outcome::Sent));
        let key = task_item(task, format!("{AUDIT}{:013}#{}#{half}", self.at, self.call));
        Item::new(key, &Self { at: now, outcome, ..self.clone() })
    }

    pub(crate) async fn append(&self, db: &Db, task: &TaskId, outcome: Outcome) -> Result<()> {
        db.commit(vec![self.item(task, outcome, db.now()).put(Expect::Absent)]).await
    }

    /// Writes the end of a call to a model, and with it the tokens that it spent.
    pub(super) async fn settle(&self, db: &Db, task: &Task, outcome: Outcome) -> Result<()> {
        let usage = match &outcome {
            Outcome::Answered { usage, .. } | Outcome::Unusable { usage, .. } => Some(*usage),
            _ => None,
        };
        let entry = self.item(&task.id, outcome, db.now());
        until_unraced(|| async {
            let mut writes = vec![entry.clone().put(Expect::Absent)];
            if let Some(usage) = usage {
                writes.extend(Spent::adding(db, task, usage).await?);
            }
            db.commit(writes).await
        })
        .await
    }

    /// A call that a person's agent makes to our MCP server.
    pub fn of_agent(db: &Db, tool: &str, arguments: &str) -> Self {
        Self::new(db, "mcp", tool, &hash::sha256(arguments), Verdict::Allow)
    }

    /// A day's calls are listed among the person's hidden tasks as one, and kept as long as that
    /// listing.
    pub async fn append_for(&self, db: &Db, person: &PersonId, outcome: Outcome) -> Result<()> {
        let day = self.at - self.at % DAY;
        let id = task_id(&format!("{person}#mcp#{day}"));
        let listed = tasks::audited(person, &id, day + DAY);
        let entry = Item { expires: listed.expires, ..self.item(&id, outcome, db.now()) };
        db.commit(vec![entry.put(Expect::Absent), listed.put(Expect::Anything)]).await
    }
}
