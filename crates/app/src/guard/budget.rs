//! The tokens spent by each task and on each day, and their limits.

use domain::id::TaskId;
use domain::task::{Cause, Task};
use serde::{Deserialize, Serialize};

use super::model::Usage;
use crate::ports::{DAY, Item, Key, Write};
use crate::settings::Source;
use crate::store::{Db, task_item};
use crate::{Error, Result, hash};

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub per_task: u64,
    /// For all tasks together, by UTC day.
    pub per_day: u64,
    /// For the tasks that one person owns, likewise.
    pub per_person: u64,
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

/// The task of `run` is nobody's.
fn person_key(task: &Task, now: i64) -> Option<Key> {
    let sort = format!("{}#{}", now / DAY, hash::short(&task.owner));
    (!task.owner.is_empty()).then(|| Key::new("tokens", sort))
}

fn spent_key(task: &TaskId) -> Key {
    task_item(task, "tokens")
}

impl Spent {
    pub(crate) async fn by_task(db: &Db, task: &TaskId) -> Result<Self> {
        Ok(db.load(&spent_key(task)).await?.0.unwrap_or_default())
    }

    /// The writes that count a call, which its audit entry is committed with.
    pub(super) async fn adding(db: &Db, task: &Task, usage: Usage) -> Result<Vec<Write>> {
        let (now, mut writes) = (db.now(), Vec::new());
        let daily = [day_key(now)].into_iter().chain(person_key(task, now));
        let mut counts = vec![(spent_key(&task.id), None)];
        counts.extend(daily.map(|key| (key, Some(now + 2 * DAY))));
        for (key, expires) in counts {
            let (spent, expect) = db.load::<Self>(&key).await?;
            let item = Item::new(key, &spent.unwrap_or_default().plus(usage));
            writes.push(Item { expires, ..item }.put(expect));
        }
        Ok(writes)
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
    /// By default a task can fill the largest preset's context four times, and then be revised.
    pub fn from_source(source: Source) -> Result<Self> {
        let per_day = source.parsed("LARKPILOT_DAY_TOKENS")?.unwrap_or(10_000_000);
        Ok(Self {
            per_task: source.parsed("LARKPILOT_TASK_TOKENS")?.unwrap_or(2_000_000),
            per_day,
            per_person: source.parsed("LARKPILOT_PERSON_TOKENS")?.unwrap_or(per_day / 3),
        })
    }

    /// Calls already under way are not counted, so parallel ones can overshoot by their size.
    pub(super) async fn check(self, db: &Db, task: &Task, tokens: u64) -> Result<()> {
        let now = db.now();
        for (key, limit, setting) in [
            (Some(spent_key(&task.id)), self.per_task, "LARKPILOT_TASK_TOKENS"),
            (Some(day_key(now)), self.per_day, "LARKPILOT_DAY_TOKENS"),
            (person_key(task, now), self.per_person, "LARKPILOT_PERSON_TOKENS"),
        ] {
            let Some(key) = key else { continue };
            let spent = db.load::<Spent>(&key).await?.0.unwrap_or_default().usage.total();
            if spent + tokens > limit {
                let detail =
                    format!("{spent} spent and about {tokens} more needed; {setting} is {limit}");
                return Err(Error::rejected(Cause::TokenBudget, detail));
            }
        }
        Ok(())
    }
}
