//! The thread that reads. With a thread for each waiting read, a burst would crowd out the callback.

use std::sync::mpsc;

use app::{Error, Result};
use rusqlite::Connection;
use tokio::sync::oneshot;

use super::Shared;
use crate::storage_fault;

type Work = Box<dyn FnOnce() + Send>;

/// The thread ends when the last of these is dropped.
#[derive(Clone)]
pub(super) struct Reader {
    connection: Shared,
    queue: mpsc::Sender<Work>,
}

impl Reader {
    pub fn start(connection: Shared) -> Result<Self> {
        let (queue, waiting) = mpsc::channel::<Work>();
        let serve = move || waiting.iter().for_each(|work| work());
        std::thread::Builder::new()
            .name("sqlite-read".into())
            .spawn(serve)
            .map_err(Error::fatal)?;
        Ok(Self { connection, queue })
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (connection, (answer, answered)) = (self.connection.clone(), oneshot::channel());
        // It lets go of the connection before the answer, so that the file closes with the store.
        let find = move || query(&*connection.lock().map_err(Error::fatal)?).map_err(storage_fault);
        self.queue.send(Box::new(move || drop(answer.send(find())))).map_err(Error::fatal)?;
        answered.await.map_err(Error::fatal)?
    }
}
