//! The entry point of the operator's console, which has every task before it.

use domain::id::TaskId;
use domain::task::{Act, Task};
use serde::{Deserialize, Serialize};

use crate::store::Db;
use crate::tasks::{Listing, LogEntry, Tasks};
use crate::{Error, Result};

/// How many of the newest tasks a filter looks through.
const SEARCHED: usize = 10_000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    List { attention: bool, limit: usize },
    Show { id: TaskId },
    Act { id: TaskId, act: Act },
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    /// Those listed, or the one that was asked about.
    pub tasks: Vec<Task>,
    pub log: Vec<LogEntry>,
}

pub async fn answer(db: &Db, request: Request) -> Result<Answer> {
    let find = async |id: &TaskId| {
        let unknown = || Error::fatal(format!("no task {id}; `larkpilot task list` shows the ids"));
        Tasks(db).get(id).await?.ok_or_else(unknown)
    };
    let (tasks, log) = match request {
        Request::List { attention, limit } => {
            let wanted = |task: &Task| !attention || task.needs_attention();
            (Tasks(db).list(Listing::All, (limit, SEARCHED), wanted).await?, Vec::new())
        }
        Request::Show { id } => (vec![find(&id).await?], Tasks(db).log(&id).await?),
        Request::Act { id, act } => match (find(&id).await?, act) {
            (task, Act::Acknowledge) if task.acknowledged => (vec![task], Vec::new()),
            (_, act) => (vec![Tasks(db).operate(&id, act).await?], Vec::new()),
        },
    };
    Ok(Answer { tasks, log })
}
