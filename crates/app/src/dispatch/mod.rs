//! The table is the queue: a wake-up drains one chat's jobs in order, under a lease.

mod commands;
mod failures;
mod happenings;
mod lease;
mod overhear;
mod perform;
mod personal;
mod read;
mod replies;
mod request;
mod revision;
mod routed;
mod sweep;
mod template;
mod tools;

pub use failures::{LONGEST_PAUSE, jobs_given_up};
pub use lease::Process;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use domain::id::ChatId;
use futures_util::FutureExt;
use lease::Held;

use crate::context::Bot;
use crate::jobs::{self};
use crate::ports::{Item, Workflows, Write};
use crate::{Error, Result};

pub struct Dispatcher {
    pub bot: Bot,
    pub workflows: Arc<dyn Workflows>,
    pub process: Process,
}

impl Dispatcher {
    pub async fn drain(&self, chat_id: &ChatId) -> Result<()> {
        // Looking again after the release catches a job whose own wake-up found the lease taken.
        while !self.next_jobs(chat_id).await?.is_empty() {
            let Some((mut lease, kept_crashing)) = self.take_lease(chat_id).await? else { break };
            match self.work_through(chat_id, &mut lease, kept_crashing).await {
                Ok(Held::No) => {}
                drained => drained.and(self.bot.db.commit(vec![lease::release(&lease)]).await)?,
            }
        }
        Ok(())
    }

    /// Milliseconds until the chat's oldest job is due, for a caller that would rather wait than leave
    /// it to the sweep.
    pub async fn next_due_in(&self, chat_id: &ChatId) -> Result<Option<i64>> {
        let oldest = self.oldest_jobs(chat_id, 1).await?.pop();
        Ok(oldest.and_then(|item| item.due).map(|due| due - self.bot.db.now()))
    }

    async fn oldest_jobs(&self, chat_id: &ChatId, count: usize) -> Result<Vec<Item>> {
        self.bot.db.list(&jobs::partition(chat_id), jobs::PREFIX, count).await
    }

    async fn work_through(
        &self,
        chat_id: &ChatId,
        lease: &mut Item,
        mut kept_crashing: bool,
    ) -> Result<Held> {
        while let [item, later @ ..] = &self.next_jobs(chat_id).await?[..] {
            let performed = match std::mem::take(&mut kept_crashing) {
                true => Err(Error::fatal("it kept ending the process")),
                false => {
                    AssertUnwindSafe(Box::pin(perform::perform(&self.bot, &*self.workflows, item)))
                        .catch_unwind()
                        .await
                        .unwrap_or_else(|_| Err(Error::fatal("a job panicked")))
                }
            };
            let error = match performed {
                Ok(mut writes) => {
                    let adds_a_job =
                        |write: &Write| jobs::chat_to_wake(write.key()).as_ref() == Some(chat_id);
                    let is_last = later.is_empty() && !writes.iter().any(adds_a_job);
                    writes.push(Write::delete(item.key.clone()));
                    match self.commit_under(lease, chat_id, writes, is_last).await {
                        Ok(Held::Yes) => continue,
                        // The store will never take these writes, so doing the job again cannot help.
                        Err(error) if !error.is_passing() => error,
                        ended => return ended,
                    }
                }
                Err(error) => error,
            };
            let writes = failures::after_failure(&self.bot, chat_id, item, error).await?;
            self.commit_under(lease, chat_id, writes, false).await?;
        }
        Ok(Held::Yes)
    }

    /// The oldest two, if the first is due. One that must wait holds up its own chat only.
    async fn next_jobs(&self, chat_id: &ChatId) -> Result<Vec<Item>> {
        let jobs = self.oldest_jobs(chat_id, 2).await?;
        let is_due = jobs.first().is_some_and(|item| item.due <= Some(self.bot.db.now()));
        Ok(if is_due { jobs } else { Vec::new() })
    }
}
