//! The thread that writes. Commits that arrive during one flush of the disk share the next.

use std::sync::{Mutex, Weak, mpsc};

use app::ports::{Expect, Item, Write};
use app::{Error, Result};
use rusqlite::{Connection, TransactionBehavior, params};
use tokio::sync::{broadcast, oneshot};

use super::find;
use crate::storage_fault;

/// Bounds how long the first of them waits for the last.
const COMMITS_PER_FLUSH: usize = 128;

struct Commit {
    writes: Vec<Write>,
    answer: oneshot::Sender<Result<()>>,
}

/// The thread ends when the last of these is dropped.
#[derive(Clone)]
pub(super) struct Writer(mpsc::Sender<Commit>);

impl Writer {
    /// The connection is held weakly, so that it closes with the store and not some time after.
    pub fn start(
        connection: Weak<Mutex<Connection>>,
        stream: broadcast::Sender<Item>,
    ) -> Result<Self> {
        let (queue, waiting) = mpsc::channel();
        let serve = move || {
            for first in &waiting {
                let batch = std::iter::once(first).chain(waiting.try_iter());
                let batch: Vec<Commit> = batch.take(COMMITS_PER_FLUSH).collect();
                let Some(held) = connection.upgrade().map(|shared| {
                    flush(&mut *shared.lock().map_err(Error::fatal)?, &batch).map_err(storage_fault)
                }) else {
                    return;
                };
                for (at, commit) in batch.into_iter().enumerate() {
                    match &held {
                        Ok(held) if held[at] => commit.announce(&stream),
                        Ok(_) => commit.refuse(Error::Conflict),
                        Err(error) => commit.refuse(error.clone()),
                    }
                }
            }
        };
        std::thread::Builder::new()
            .name("sqlite-write".into())
            .spawn(serve)
            .map_err(Error::fatal)?;
        Ok(Self(queue))
    }

    /// Returns once the writes are on the disk.
    pub async fn commit(&self, writes: Vec<Write>) -> Result<()> {
        let (answer, answered) = oneshot::channel();
        self.0.send(Commit { writes, answer }).map_err(Error::fatal)?;
        answered.await.map_err(Error::fatal)?
    }
}

// Nobody may be listening to the stream, and the caller may have gone.
impl Commit {
    fn announce(self, stream: &broadcast::Sender<Item>) {
        for write in self.writes {
            if let Write::Put(item, _) = write {
                let _ = stream.send(item);
            }
        }
        let _ = self.answer.send(Ok(()));
    }

    fn refuse(self, error: Error) {
        let _ = self.answer.send(Err(error));
    }
}

/// For each commit, whether its expectations held after those before it.
fn flush(connection: &mut Connection, batch: &[Commit]) -> rusqlite::Result<Vec<bool>> {
    // The console writes from another process, so the lock is taken before anything is read.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let held = batch.iter().map(|commit| apply(&transaction, &commit.writes));
    let held = held.collect::<rusqlite::Result<_>>()?;
    transaction.commit().map(|()| held)
}

/// Writes all, or nothing if an expectation fails.
fn apply(connection: &Connection, writes: &[Write]) -> rusqlite::Result<bool> {
    for write in writes {
        let (Write::Put(_, expect) | Write::Delete(_, expect)) = write;
        let holds = match expect {
            Expect::Anything => true,
            Expect::Absent => find(connection, write.key())?.is_none(),
            Expect::Version(version) => {
                find(connection, write.key())?.is_some_and(|item| item.version == *version)
            }
        };
        if !holds {
            return Ok(false);
        }
    }
    for write in writes {
        match write {
            Write::Put(Item { key, version, body, due, expires }, _) => connection
                .prepare_cached("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?)")?
                .execute(params![
                    key.partition,
                    key.sort,
                    version.cast_signed(),
                    body,
                    due,
                    expires
                ])?,
            Write::Delete(key, _) => connection
                .prepare_cached("DELETE FROM items WHERE partition = ? AND sort = ?")?
                .execute([&key.partition, &key.sort])?,
        };
    }
    Ok(true)
}
