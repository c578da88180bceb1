//! Durable state: a task, its event log and its jobs change in one transaction.

mod acts;
mod followers;
mod hidden;
mod lists;

pub use acts::Tasks;
pub(crate) use followers::{Follower, Followers};
pub(crate) use hidden::{for_job, for_job_of, for_message, for_next_job, login_job, reply_job};
pub use lists::Listing;
pub(crate) use lists::{audited, list_removals};

use domain::content::Deliverable;
use domain::id::{PersonId, TaskId};
use domain::job::StepJob;
use domain::request::Request;
use domain::stage::Execution;
use domain::task::{Cause, Effect, Event, Failure, Refusal, Task, decide};
use serde::{Deserialize, Serialize};

use crate::jobs::{self, Job};
use crate::ports::{Expect, Item, Key, MINUTE, SECOND, Write};
use crate::store::{EVENT, task_id, task_item, task_key, task_of, until_unraced};
use crate::{Error, Result, traces};

/// A running task that is silent for this long has its execution checked.
pub(crate) const CHECK_AFTER: i64 = 5 * MINUTE;
/// Feishu undoes a card update that overtakes the answer to a click.
pub(crate) const CLICK_SETTLES: i64 = SECOND;

type Decided<T> = std::result::Result<T, Refusal>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LogEntry {
    pub task: TaskId,
    /// From 1, without gaps.
    pub number: u64,
    pub at: i64,
    pub event: Event,
}

fn event_key(task: &TaskId, number: u64) -> Key {
    task_item(task, format!("{EVENT}{number:08}"))
}

impl LogEntry {
    /// The entry that this item is, if it is one.
    pub fn of(item: &Item) -> Option<Self> {
        (task_of(&item.key).is_some() && item.key.sort.starts_with(EVENT))
            .then(|| item.value().ok())?
    }
}

impl Tasks<'_> {
    /// Opens a task that no message asked for.
    pub async fn open(&self, task: &Task) -> Result<()> {
        self.0.commit(self.opening(task)?).await
    }

    pub(crate) fn opening(&self, task: &Task) -> Result<Vec<Write>> {
        let (_, writes) =
            self.change(task, &Event::Started, Expect::Absent).map_err(Error::fatal)?;
        Ok(writes)
    }

    /// The writes that store a task that has lost words, and draw its card again.
    pub(crate) fn rewritten(&self, task: &Task, expect: Expect) -> Result<Vec<Write>> {
        Ok(self.change(task, &Event::Forgot, expect).map_err(Error::fatal)?.1)
    }

    pub async fn get(&self, id: &TaskId) -> Result<Option<Task>> {
        Ok(self.0.load(&task_key(id)).await?.0)
    }

    pub async fn log(&self, id: &TaskId) -> Result<Vec<LogEntry>> {
        let entries = self.0.list(&task_key(id).partition, EVENT, usize::MAX).await?;
        entries.iter().map(Item::value).collect()
    }

    /// Cheap when there is nothing new, so a stream can ask often.
    pub async fn log_after(&self, id: &TaskId, after: u64) -> Result<Vec<LogEntry>> {
        let mut entries = Vec::new();
        if after == 0 {
            return self.log(id).await;
        }
        while let (Some(entry), _) =
            self.0.load(&event_key(id, after.saturating_add(entries.len() as u64 + 1))).await?
        {
            entries.push(entry);
        }
        Ok(entries)
    }

    /// The task, as long as this execution is the one that runs it.
    pub(crate) async fn running(&self, execution: &Execution) -> Result<Task> {
        self.get(&execution.task)
            .await?
            .filter(|task| task.is_run_by(execution))
            .ok_or(Error::Stale)
    }

    /// The task as it then stands, and why the event changed nothing if it did not.
    pub(crate) async fn apply(
        &self,
        id: &TaskId,
        event: &Event,
    ) -> Result<(Task, Option<Refusal>)> {
        until_unraced(|| async {
            match self.decide(id, event).await? {
                (next, Ok(writes)) => self.0.commit(writes).await.map(|()| (next, None)),
                (task, Err(refusal)) => Ok((task, Some(refusal))),
            }
        })
        .await
    }

    /// The task as the event would leave it, and the writes that the caller must commit for that.
    pub(crate) async fn decide(
        &self,
        id: &TaskId,
        event: &Event,
    ) -> Result<(Task, Decided<Vec<Write>>)> {
        let (task, expect) = self.0.load::<Task>(&task_key(id)).await?;
        let task = task.ok_or(Error::Stale)?;
        Ok(match self.change(&task, event, expect) {
            Ok((next, writes)) => (next, Ok(writes)),
            Err(refusal) => (task, Err(refusal)),
        })
    }

    pub async fn fail(&self, execution: &Execution, failure: Failure) -> Result<()> {
        tracing::warn!(task = %execution.task, cause = ?failure.cause, "task failed");
        let event = Event::Failed { execution: execution.clone(), failure };
        self.apply(&execution.task, &event).await.map(drop)
    }

    fn change(&self, task: &Task, event: &Event, expect: Expect) -> Decided<(Task, Vec<Write>)> {
        let now = self.0.now();
        let (next, effects) = decide(task, event, now)?;
        let entry =
            LogEntry { task: next.id.clone(), number: next.events, at: now, event: event.clone() };
        let check = next.state.is_running().then_some(now + CHECK_AFTER);
        let expires = next.job.as_ref().map(|_| now + jobs::STEP_JOB_LASTS);
        let mut writes = vec![
            Item { expires, ..Item::new(task_key(&next.id), &next) }.due_at(check).put(expect),
            Item { expires, ..Item::new(event_key(&next.id, entry.number), &entry) }
                .put(Expect::Absent),
        ];
        writes.extend(author(task, &next, event).map(|person| traces::wrote(person, &next)));
        let inherited = next
            .sources
            .inherited
            .as_ref()
            .filter(|basis| task.events == 0 && basis.task != next.id);
        writes.extend(inherited.map(|basis| traces::derived(&basis.task, &next.id)));
        writes.extend(lists::entries(task, &next));
        writes.extend(followers::entries(task, &next));
        writes.extend(hidden::apology(task, event, now));
        if matches!(event, Event::Failed { failure, .. } if failure.cause == Cause::NeedsLogin) {
            writes.extend(login_job(task, now));
        }
        let clicked = matches!(event, Event::Acted { turn: Some(_), .. });
        let due = if clicked { now + CLICK_SETTLES } else { now };
        // The click's answer is the new card, and the end of the run will draw it again anyway.
        let drawn = clicked && !next.streams && next.state.is_running() && next.team == task.team;
        for (position, effect) in effects.into_iter().enumerate() {
            let work = match effect {
                Effect::ShowCard if drawn => continue,
                Effect::ShowCard => Job::ShowCard { task: next.id.clone() },
                Effect::LearnAdmins => Job::LearnAdmins { chat_id: next.place.chat_id.clone() },
                Effect::Start(cursor) => Job::Start(cursor),
                Effect::CheckLateMessages => {
                    let (name, task) = (next.events.to_string(), next.id.clone());
                    let job = hidden::for_job_of(&next, &name, StepJob::CatchUp { task }, now);
                    writes.extend(self.change(&job, &Event::Started, Expect::Absent)?.1);
                    continue;
                }
                Effect::OpenDeck { owner } => {
                    let deck = deck_from(&next, owner);
                    writes.extend(self.change(&deck, &Event::Started, Expect::Absent)?.1);
                    continue;
                }
            };
            let name = format!("{}#{:08}#{position}", next.id, next.events);
            writes.push(jobs::enqueue(&next.place.chat_id, &name, work, now, due));
        }
        Ok((next, writes))
    }
}

/// The person whose words an event puts into a task.
fn author<'a>(before: &Task, after: &'a Task, event: &'a Event) -> Option<&'a PersonId> {
    let person = match event {
        Event::Acted { by, act, .. } if act.has_words() => &by.id,
        _ if before.events == 0 || before.owner != after.owner => &after.owner,
        _ => return None,
    };
    Some(person).filter(|person| !person.is_empty())
}

fn deck_from(task: &Task, owner: PersonId) -> Task {
    let request = Request {
        text: String::new(),
        deliverables: vec![Deliverable::Deck],
        ..task.request.clone()
    };
    let id = task_id(&format!("{}#deck", task.id));
    // The window is counted back from the asking, should it be read again.
    let asked_at = task.asked_at + 1;
    Task::new(id, owner, task.place.clone(), request, asked_at).following(task)
}
