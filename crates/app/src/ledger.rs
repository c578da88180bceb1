//! Durable state: a task, its event log and its jobs change in one transaction.

use std::sync::Arc;

use domain::chat::Incoming;
use domain::stage::Execution;
use domain::task::{Effect, Event, Failure, Refusal, Task, decide};
use serde::{Deserialize, Serialize};

use crate::card::{self, Card, Click, Op};
use crate::jobs::{self, Work};
use crate::ports::{Clock, DAY, Expect, Item, Key, MINUTE, SECOND, Store, Write};
use crate::records::{load, until_unraced};
use crate::wording::{Say, say};
use crate::{Error, Result, hash};

const TASK: &str = "task#";
const EVENT: &str = "event#";
/// Feishu's last redelivery comes after about seven hours.
const REMEMBER_MESSAGES: i64 = 2 * DAY;
/// A running task that is silent for this long has its execution checked.
pub(crate) const CHECK_AFTER: i64 = 5 * MINUTE;
/// Feishu undoes a card update that overtakes the answer to a click.
const CLICK_SETTLES: i64 = SECOND;

#[derive(Clone)]
pub struct Ledger {
    pub store: Arc<dyn Store>,
    pub clock: Arc<dyn Clock>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LogEntry {
    pub task: String,
    /// From 1, without gaps.
    pub number: u64,
    pub at: i64,
    pub event: Event,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ClickAnswer {
    Changed(Card),
    Refused(String),
}

/// A message can only ever make this one task, however late it is delivered again.
pub fn task_id(message_id: &str) -> String {
    format!("t{}", hash::short(message_id))
}

pub(crate) fn task_item(task: &str, sort: impl Into<String>) -> Key {
    Key::new(format!("{TASK}{task}"), sort)
}

pub(crate) fn task_key(task: &str) -> Key {
    task_item(task, "state")
}

pub(crate) fn task_of(key: &Key) -> Option<&str> {
    key.partition.strip_prefix(TASK)
}

impl LogEntry {
    /// The entry that this item is, if it is one.
    pub fn of(item: &Item) -> Option<Self> {
        (task_of(&item.key).is_some() && item.key.sort.starts_with(EVENT))
            .then(|| item.value().ok())?
    }
}

impl Ledger {
    /// Stores a message and the job to read it, unless it came before.
    pub async fn accept(&self, message: Incoming) -> Result<()> {
        let now = self.clock.now();
        let place = message.place.clone();
        tracing::info!(message_id = place.message_id, chat_id = place.chat_id, "message");
        let seen = Item::new(Key::new(format!("seen#{}", place.message_id), "message"), &());
        let writes = vec![
            seen.expiring(now + REMEMBER_MESSAGES).put(Expect::Absent),
            jobs::enqueue(&place.chat_id, &place.message_id, Work::Read(message), now, now),
        ];
        match self.store.commit(writes).await {
            Err(Error::Conflict) => Ok(()),
            stored => stored,
        }
    }

    /// Opens a task that no message asked for.
    pub async fn open(&self, task: &Task) -> Result<()> {
        self.store.commit(self.opening(task)?).await
    }

    pub(crate) fn opening(&self, task: &Task) -> Result<Vec<Write>> {
        let (_, writes) =
            self.change(task, &Event::Started, Expect::Absent).map_err(Error::fatal)?;
        Ok(writes)
    }

    pub async fn task(&self, id: &str) -> Result<Option<Task>> {
        Ok(load(&*self.store, &task_key(id)).await?.0)
    }

    /// The task, as long as this execution is the one that runs it.
    pub(crate) async fn running(&self, execution: &Execution) -> Result<Task> {
        self.task(&execution.task)
            .await?
            .filter(|task| task.is_run_by(execution))
            .ok_or(Error::Stale)
    }

    /// The task as it then stands, and why the event changed nothing if it did not.
    pub(crate) async fn apply(&self, id: &str, event: &Event) -> Result<(Task, Option<Refusal>)> {
        until_unraced(|| async {
            let (task, expect) = load::<Task>(&*self.store, &task_key(id)).await?;
            let task = task.ok_or(Error::Stale)?;
            match self.change(&task, event, expect) {
                Ok((next, writes)) => self.store.commit(writes).await.map(|()| (next, None)),
                Err(refusal) => Ok((task, Some(refusal))),
            }
        })
        .await
    }

    pub async fn fail(&self, execution: &Execution, failure: Failure) -> Result<()> {
        tracing::warn!(task = execution.task, cause = ?failure.cause, "task failed");
        let event = Event::Failed { execution: execution.clone(), failure };
        self.apply(&execution.task, &event).await.map(drop)
    }

    pub async fn click(&self, by: String, click: Option<Click>) -> Result<ClickAnswer> {
        let gone = || ClickAnswer::Refused(say(Default::default(), &Say::CardOutdated));
        let Some(Click { op, task, attempt }) = click else { return Ok(gone()) };
        let event = match op {
            Op::Retry => Event::Retried { by, attempt },
            Op::Cancel => Event::Cancelled { by, attempt },
        };
        Ok(match self.apply(&task, &event).await {
            Ok((task, None)) => ClickAnswer::Changed(card::of_task(&task)),
            Ok((task, Some(refusal))) => {
                let why =
                    if refusal == Refusal::NotOwner { Say::OnlyOwner } else { Say::CardOutdated };
                ClickAnswer::Refused(say(task.request.language, &why))
            }
            Err(Error::Stale) => gone(),
            Err(error) => return Err(error),
        })
    }

    fn change(
        &self,
        task: &Task,
        event: &Event,
        expect: Expect,
    ) -> std::result::Result<(Task, Vec<Write>), Refusal> {
        let now = self.clock.now();
        let (next, effects) = decide(task, event, now)?;
        let entry =
            LogEntry { task: next.id.clone(), number: next.events, at: now, event: event.clone() };
        let check = next.state.is_running().then_some(now + CHECK_AFTER);
        let mut writes = vec![
            Item::new(task_key(&next.id), &next).due_at(check).put(expect),
            Item::new(task_item(&next.id, format!("{EVENT}{:08}", entry.number)), &entry)
                .put(Expect::Absent),
        ];
        let clicked = matches!(event, Event::Retried { .. } | Event::Cancelled { .. });
        let due = if clicked { now + CLICK_SETTLES } else { now };
        for (position, effect) in effects.into_iter().enumerate() {
            let work = match effect {
                Effect::ShowCard => Work::ShowCard { task: next.id.clone() },
                Effect::Start(cursor) => Work::Start(cursor),
            };
            let name = format!("{}#{:08}#{position}", next.id, next.events);
            writes.push(jobs::enqueue(&next.place.chat_id, &name, work, now, due));
        }
        Ok((next, writes))
    }
}
