//! Walks the stage table, saving its place after each stage so that a restart goes on from there.

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use app::ports::{Expect, Item, Key, Workflows, Write};
use app::steps::Steps;
use app::tasks::Tasks;
use app::{Error, Result};
use async_trait::async_trait;
use domain::stage::{Cursor, Execution, STEP_PAUSE_SECONDS, STEP_TRIES, Stage};
use domain::task::Cause;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

const EXECUTIONS: &str = "executions";
/// A task fails once this many processes have died in one of its stages.
const DEATHS: u32 = 3;
const LEAST_PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub(crate) struct Runner {
    pub steps: Arc<Steps>,
    pub pause: Duration,
    pub walking: Arc<Mutex<HashSet<String>>>,
    /// Held by a stage in which several processes have died, so that the next death is its own.
    pub suspects: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    stage: Stage,
    cursor: Cursor,
    /// How many processes have died in this stage.
    #[serde(default)]
    deaths: u32,
}

fn key(execution: &Execution) -> Key {
    Key::new(EXECUTIONS, execution.name())
}

impl Runner {
    /// Takes up every execution that an earlier process left unfinished.
    pub async fn resume(&self) -> Result<()> {
        for item in self.steps.services.db.list(EXECUTIONS, "", usize::MAX).await? {
            match item.value::<Checkpoint>() {
                Ok(at) => self.spawn(Checkpoint { deaths: at.deaths + 1, ..at }),
                Err(error) => tracing::error!(execution = item.key.sort, %error, "cannot resume"),
            }
        }
        Ok(())
    }

    pub fn is_busy(&self) -> bool {
        !self.walking.lock().expect("no holder panics").is_empty()
    }

    fn spawn(&self, checkpoint: Checkpoint) {
        let execution = checkpoint.cursor.execution.clone();
        if !self.walking.lock().expect("no holder panics").insert(execution.name()) {
            return;
        }
        let runner = self.clone();
        tokio::spawn(async move {
            // If even this fails, the sweep finds the task silent and its execution gone.
            if let Err(error) = runner.execute(checkpoint).await {
                tracing::error!(task = %execution.task, %error, "could not end an execution");
            }
            runner.walking.lock().expect("no holder panics").remove(&execution.name());
        });
    }

    async fn execute(&self, checkpoint: Checkpoint) -> Result<()> {
        let (db, execution) = (&self.steps.services.db, checkpoint.cursor.execution.clone());
        let walked = AssertUnwindSafe(self.walk(checkpoint)).catch_unwind().await;
        match walked.unwrap_or_else(|_| Err(Error::fatal("a step panicked"))) {
            Ok(()) | Err(Error::Stale) => {}
            Err(error) => {
                self.until_stored(async || {
                    Tasks(db).fail(&execution, error.clone().into_failure()).await
                })
                .await?
            }
        }
        let end = Write::Delete(key(&execution), Expect::Anything);
        self.until_stored(|| db.commit(vec![end.clone()])).await
    }

    /// Outlasts an outage of the store, after which no card may go on saying that its task works.
    async fn until_stored<F: Future<Output = Result<()>>>(
        &self,
        write: impl Fn() -> F,
    ) -> Result<()> {
        loop {
            match write().await {
                Err(error) if error.is_passing() => {
                    tokio::time::sleep(self.pause.max(LEAST_PAUSE)).await
                }
                done => return done,
            }
        }
    }

    async fn save(&self, at: &Checkpoint) -> Result<()> {
        let save = Item::new(key(&at.cursor.execution), at).put(Expect::Anything);
        self.with_tries(|| self.steps.services.db.commit(vec![save.clone()])).await
    }

    async fn walk(&self, mut at: Checkpoint) -> Result<()> {
        if at.deaths >= DEATHS {
            return Err(Error::rejected(
                Cause::Crashed,
                format!("the process died {DEATHS} times in {:?}", at.stage),
            ));
        }
        tokio::time::sleep(self.pause * at.cursor.wait / STEP_PAUSE_SECONDS as u32).await;
        let mut alone = if at.deaths > 1 { Some(self.suspects.lock().await) } else { None };
        // Only now, since a stage that still waits is to blame for nothing.
        if at.deaths > 0 {
            self.save(&at).await?;
        }
        loop {
            let step = |branch| {
                let (stage, cursor) = (at.stage, &at.cursor);
                self.with_tries(move || self.steps.step(stage, cursor.clone(), branch))
            };
            match at.stage.row().concurrency {
                Some(at_once) => {
                    let branches = stream::iter(at.cursor.branches.clone())
                        .map(step)
                        .buffer_unordered(at_once);
                    branches.try_for_each(async |_| Ok(())).await?;
                }
                None => at.cursor = step(0).await?,
            }
            let Some(next) = at.stage.next(&at.cursor) else { return Ok(()) };
            (at.stage, at.deaths) = (next, 0);
            self.save(&at).await?;
            drop(alone.take());
        }
    }

    async fn with_tries<T, F: Future<Output = Result<T>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T> {
        for failures in 0..STEP_TRIES - 1 {
            match attempt().await {
                Err(error) if error.is_passing() => {
                    tracing::warn!(%error, "step will be tried again")
                }
                done => return done,
            }
            tokio::time::sleep(self.pause * (1 << failures)).await;
        }
        attempt().await
    }
}

#[async_trait]
impl Workflows for Runner {
    async fn start(&self, cursor: &Cursor) -> Result<()> {
        let checkpoint = Checkpoint {
            stage: cursor.execution.workflow.first(),
            cursor: cursor.clone(),
            deaths: 0,
        };
        match self
            .steps
            .services
            .db
            .commit(vec![Item::new(key(&cursor.execution), &checkpoint).put(Expect::Absent)])
            .await
        {
            Ok(()) | Err(Error::Conflict) => self.spawn(checkpoint),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    async fn is_running(&self, execution: &Execution) -> Result<bool> {
        Ok(self.walking.lock().map_err(Error::fatal)?.contains(&execution.name()))
    }
}
