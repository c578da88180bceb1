//! Receipts for what was made in the office suite, so that a step that runs again makes none twice.

use domain::task::Task;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ports::{Expect, Item};
use crate::store::{Db, task_item};
use crate::tasks::Tasks;
use crate::{Error, Result};

pub(super) struct Receipts<'a> {
    db: &'a Db,
    task: &'a Task,
    prefix: String,
}

impl<'a> Receipts<'a> {
    /// The receipts of one `subject` in the task's revision. A later attempt finds them too.
    pub fn new(db: &'a Db, task: &'a Task, subject: &str) -> Self {
        Self { db, task, prefix: format!("published#r{}#{subject}#", task.revision) }
    }

    /// What `make` gave the first time. It runs only while the task is still this execution's.
    pub async fn once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        make: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if let Some(saved) = self.find(name).await? {
            return Ok(saved);
        }
        Tasks(self.db).running(&self.task.execution()).await?;
        let made = make.await?;
        match self.save_first(name, &made).await? {
            true => Ok(made),
            false => self.find(name).await?.ok_or(Error::Conflict),
        }
    }

    /// Whether there was no such receipt before.
    pub async fn save_first(&self, name: &str, value: &impl Serialize) -> Result<bool> {
        let key = task_item(&self.task.id, format!("{}{name}", self.prefix));
        match self.db.commit(vec![Item::new(key, value).put(Expect::Absent)]).await {
            Err(Error::Conflict) => Ok(false),
            saved => saved.map(|()| true),
        }
    }

    async fn find<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let key = task_item(&self.task.id, format!("{}{name}", self.prefix));
        Ok(self.db.load(&key).await?.0)
    }
}
