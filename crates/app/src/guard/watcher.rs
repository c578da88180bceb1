//! Putting a model's delay on the card of the task that waits for it.

use async_trait::async_trait;
use domain::task::{Delay, Event, Task};

use super::model::Watcher;
use crate::store::Db;
use crate::tasks::Tasks;

pub(super) struct CardWatcher<'a> {
    pub db: &'a Db,
    pub task: &'a Task,
}

impl CardWatcher<'_> {
    pub fn if_working(&self) -> Option<&dyn Watcher> {
        self.task.state.is_working().then_some(self as &dyn Watcher)
    }
}

#[async_trait]
impl Watcher for CardWatcher<'_> {
    async fn delayed(&self, delay: Option<Delay>) -> bool {
        let execution = self.task.execution();
        let event = Event::Delayed { execution: execution.clone(), delay };
        match Tasks(self.db).apply(&self.task.id, &event).await {
            Ok((task, _)) => task.is_run_by(&execution),
            Err(error) => {
                tracing::warn!(task = %self.task.id, %error, "could not report a delay");
                error.is_passing()
            }
        }
    }
}
