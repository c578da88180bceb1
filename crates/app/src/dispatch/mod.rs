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

use crate::context::Bot;
use crate::jobs::{self};
use crate::ports::{Expect, Item, Workflows, Write};
use crate::{Error, Result};

pub struct Dispatcher {
    pub bot: Bot,
    pub workflows: Arc<dyn Workflows>,
    pub process: Process,
}

impl Dispatcher {
    pub async fn drain(&self, chat_id: &ChatId) -> Result<()> {
        // Looking again after the release catches a job whose own wake-up found the lease taken.
        while self.next_job(chat_id).await?.is_some() {
            let Some((mut lease, kept_crashing)) = self.take_lease(chat_id).await? else { break };
            let drained = self.work_through(chat_id, &mut lease, kept_crashing).await;
            let release = Write::Delete(lease.key, Expect::Version(lease.version));
            drained.and(self.bot.db.commit(vec![release]).await)?;
        }
        Ok(())
    }

    /// Milliseconds until the chat's oldest job is due, for a caller that would rather wait than leave
    /// it to the sweep.
    pub async fn next_due_in(&self, chat_id: &ChatId) -> Result<Option<i64>> {
        Ok(self
            .oldest_job(chat_id)
            .await?
            .and_then(|item| item.due)
            .map(|due| due - self.bot.db.now()))
    }

    async fn oldest_job(&self, chat_id: &ChatId) -> Result<Option<Item>> {
        Ok(self.bot.db.list(&jobs::partition(chat_id), jobs::PREFIX, 1).await?.pop())
    }

    async fn work_through(
        &self,
        chat_id: &ChatId,
        lease: &mut Item,
        mut kept_crashing: bool,
    ) -> Result<()> {
        while let Some(item) = self.next_job(chat_id).await? {
            let performed = match std::mem::take(&mut kept_crashing) {
                true => Err(Error::fatal("it kept ending the process")),
                false => {
                    AssertUnwindSafe(Box::pin(perform::perform(&self.bot, &*self.workflows, &item)))
                        .catch_unwind()
                        .await
                        .unwrap_or_else(|_| Err(Error::fatal("a job panicked")))
                }
            };
            let error = match performed {
                Ok(mut writes) => {
                    writes.push(Write::delete(item.key.clone()));
                    match self.commit_under(lease, chat_id, writes).await {
                        // The store will never take these writes, so doing the job again cannot help.
                        Err(error) if !error.is_passing() => error,
                        committed => {
                            committed?;
                            continue;
                        }
                    }
                }
                Err(error) => error,
            };
            let writes = failures::after_failure(&self.bot, chat_id, &item, error).await?;
            self.commit_under(lease, chat_id, writes).await?;
        }
        Ok(())
    }

    /// The oldest job, if it is due. One that must wait holds up its own chat only.
    async fn next_job(&self, chat_id: &ChatId) -> Result<Option<Item>> {
        Ok(self.oldest_job(chat_id).await?.filter(|item| item.due <= Some(self.bot.db.now())))
    }
}
