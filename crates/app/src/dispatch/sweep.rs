//! The sweep: finds timers that are due, jobs whose wake-up was lost and tasks whose execution died.

use std::collections::BTreeSet;

use domain::task::{Cause, Failure, Task};

use super::Dispatcher;
use crate::desk::TIMER;
use crate::ledger::{CHECK_AFTER, task_key, task_of};
use crate::ports::Item;
use crate::records::load;
use crate::{Result, jobs};

impl Dispatcher {
    /// Checks silent tasks, rings timers, and returns the chats that have overdue jobs for the caller to drain.
    pub async fn sweep(&self) -> Result<BTreeSet<String>> {
        let due = self.ledger.store.due(self.ledger.clock.now()).await?;
        for task in due.iter().filter_map(task_of) {
            if let Err(error) = self.check_on(task).await {
                tracing::warn!(task, %error, "could not check on a task");
            }
        }
        for timer in due.iter().filter(|key| key.sort.starts_with(TIMER)) {
            if let Err(error) = self.ring(timer).await {
                tracing::warn!(timer = timer.sort, %error, "could not ring a timer");
            }
        }
        Ok(due.iter().filter_map(jobs::chat_of).map(str::to_owned).collect())
    }

    async fn check_on(&self, id: &str) -> Result<()> {
        let store = &*self.ledger.store;
        let (Some(task), expect) = load::<Task>(store, &task_key(id)).await? else { return Ok(()) };
        if !task.state.is_running() {
            return Ok(());
        }
        let may_yet_start = self.oldest_job(&task.place.chat_id).await?.is_some();
        if may_yet_start || self.workflows.is_running(&task.execution()).await? {
            let later = self.ledger.clock.now() + CHECK_AFTER;
            return store
                .commit(vec![Item::new(task_key(id), &task).due_at(later).put(expect)])
                .await;
        }
        self.ledger
            .fail(&task.execution(), Failure { cause: Cause::Stalled, detail: String::new() })
            .await
    }
}
