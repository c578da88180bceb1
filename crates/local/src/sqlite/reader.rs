//! The thread that reads. With a thread for each waiting read, a burst would crowd out the callback.

use std::sync::{Mutex, Weak, mpsc};

use app::{Error, Result};
use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::storage_fault;

type Query = Box<dyn FnOnce(&Weak<Mutex<Connection>>) + Send>;

/// The thread ends when the last of these is dropped.
#[derive(Clone)]
pub(super) struct Reader(mpsc::Sender<Query>);

impl Reader {
    pub fn start(connection: Weak<Mutex<Connection>>) -> Result<Self> {
        let (queue, waiting) = mpsc::channel::<Query>();
        let serve = move || waiting.iter().for_each(|query| query(&connection));
        std::thread::Builder::new()
            .name("sqlite-read".into())
            .spawn(serve)
            .map_err(Error::fatal)?;
        Ok(Self(queue))
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let query: Query = Box::new(move |connection| {
            let found = connection
                .upgrade()
                .map(|shared| query(&*shared.lock().map_err(Error::fatal)?).map_err(storage_fault));
            // The caller may have gone.
            let _ = found.map(|found| answer.send(found));
        });
        self.0.send(query).map_err(Error::fatal)?;
        answered.await.map_err(Error::fatal)?
    }
}
