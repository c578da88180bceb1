//! The sweep: finds timers that are due, jobs whose wake-up was lost and tasks whose execution died.

use std::collections::BTreeSet;

use domain::id::{ChatId, TaskId};
use domain::task::{Cause, Failure, Task};

use super::Dispatcher;
use crate::jobs::{self, Job, TIMER};
use crate::ports::{Expect, Item, Key, Write};
use crate::store::{task_key, task_of};
use crate::tasks::{CHECK_AFTER, Tasks};
use crate::{Error, Result};

impl Dispatcher {
    /// Turns a timer that is due into a job.
    pub(crate) async fn ring(&self, key: &Key) -> Result<()> {
        let (db, now) = (&self.bot.db, self.bot.db.now());
        let timer = db.get(key).await?.filter(|timer| timer.due <= Some(now));
        let (Some(timer), Some(queue)) = (timer, jobs::chat_of(key)) else { return Ok(()) };
        let job = timer.value::<Job>()?.now(&queue, now);
        match db.commit(vec![Write::Delete(timer.key, Expect::Version(timer.version)), job]).await {
            Err(Error::Conflict) => Ok(()),
            rung => rung,
        }
    }

    /// Checks silent tasks, rings timers, and returns the chats that have overdue jobs for the caller to drain.
    pub async fn sweep(&self) -> Result<BTreeSet<ChatId>> {
        let due = self.bot.db.due(self.bot.db.now()).await?;
        for task in due.iter().filter_map(task_of) {
            if let Err(error) = self.check_on(&task).await {
                tracing::warn!(%task, %error, "could not check on a task");
            }
        }
        for timer in due.iter().filter(|key| key.sort.starts_with(TIMER)) {
            if let Err(error) = self.ring(timer).await {
                tracing::warn!(timer = timer.sort, %error, "could not ring a timer");
            }
        }
        Ok(due.iter().filter_map(jobs::chat_of).collect())
    }

    async fn check_on(&self, id: &TaskId) -> Result<()> {
        let db = &self.bot.db;
        let (Some(task), expect) = db.load::<Task>(&task_key(id)).await? else { return Ok(()) };
        if !task.state.is_running() {
            return Ok(());
        }
        let may_yet_start = !self.oldest_jobs(&task.place.chat_id, 1).await?.is_empty();
        if may_yet_start || self.workflows.is_running(&task.execution()).await? {
            let later = self.bot.db.now() + CHECK_AFTER;
            return db.commit(vec![Item::new(task_key(id), &task).due_at(later).put(expect)]).await;
        }
        Tasks(&self.bot.db)
            .fail(&task.execution(), Failure { cause: Cause::Stalled, detail: String::new() })
            .await
    }
}
