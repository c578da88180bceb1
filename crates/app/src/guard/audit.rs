//! The append-only audit of calls to a model, the web and the tools, and the token budgets counted from it.

use domain::guard::injection::Verdict;
use domain::task::Cause;
use serde::{Deserialize, Serialize};

use crate::ledger::task_item;
use crate::ports::{DAY, Expect, Item, Key, Usage};
use crate::records::{load, until_unraced};
use crate::settings::Source;
use crate::{Error, Ledger, Result};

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

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub per_task: u64,
    /// For all tasks together, by UTC day.
    pub per_day: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spent {
    pub calls: u64,
    #[serde(flatten)]
    pub usage: Usage,
}

fn day_key(now: i64) -> Key {
    Key::new("tokens", (now / DAY).to_string())
}

fn spent_key(task: &str) -> Key {
    task_item(task, "tokens")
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
                for (key, expires) in [(spent_key(task), None), (day_key(now), Some(now + 2 * DAY))]
                {
                    let (spent, expect) = load::<Spent>(&*ledger.store, &key).await?;
                    let item = Item::new(key, &spent.unwrap_or_default().plus(usage));
                    writes.push(Item { expires, ..item }.put(expect));
                }
            }
            ledger.store.commit(writes).await
        })
        .await
    }
}

impl Spent {
    pub(crate) async fn by_task(ledger: &Ledger, task: &str) -> Result<Self> {
        Ok(load(&*ledger.store, &spent_key(task)).await?.0.unwrap_or_default())
    }

    fn plus(self, more: Usage) -> Self {
        let usage = Usage {
            prompt_tokens: self.usage.prompt_tokens + more.prompt_tokens,
            completion_tokens: self.usage.completion_tokens + more.completion_tokens,
        };
        Self { calls: self.calls + 1, usage }
    }
}

impl Budget {
    pub fn from_source(source: Source) -> Result<Self> {
        Ok(Self {
            per_task: source.parsed("LARKPILOT_TASK_TOKENS")?.unwrap_or(500_000),
            per_day: source.parsed("LARKPILOT_DAY_TOKENS")?.unwrap_or(5_000_000),
        })
    }

    /// Calls already under way are not counted, so parallel ones can overshoot by their size.
    pub(super) async fn check(self, ledger: &Ledger, task: &str, tokens: u64) -> Result<()> {
        for (key, limit, setting) in [
            (spent_key(task), self.per_task, "LARKPILOT_TASK_TOKENS"),
            (day_key(ledger.clock.now()), self.per_day, "LARKPILOT_DAY_TOKENS"),
        ] {
            let spent =
                load::<Spent>(&*ledger.store, &key).await?.0.unwrap_or_default().usage.total();
            if spent + tokens > limit {
                let detail =
                    format!("{spent} spent and about {tokens} more needed; {setting} is {limit}");
                return Err(Error::rejected(Cause::TokenBudget, detail));
            }
        }
        Ok(())
    }
}
