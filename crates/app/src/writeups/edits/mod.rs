//! A task's edit log: the numbered updates of its live copy, compacted into blobs as it grows.

mod history;
mod presence;

pub(crate) use history::{has_more_updates_than, typists};
pub use presence::Present;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use domain::id::TaskId;
use live::Live;
pub use live::Refused;
use serde::{Deserialize, Serialize};

use crate::ports::{Blobs, Expect, Item, Key, Write};
use crate::store::{Db, decode, encode, task_item, task_prefix, until_unraced};
use crate::{Error, Result, hash};

const HEAD: &str = "live";
const EDIT: &str = "edit#";
/// A snapshot is made after this many updates, or this many bytes of them.
const COMPACT_AFTER: u64 = 64;
const COMPACT_BYTES: usize = 1024 * 1024;
/// A reader who is at most this far behind gets rows even just after a compaction.
const KEPT_BEHIND: u64 = 16;

/// An update, or a snapshot, in base64.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Update(pub String);

#[derive(Default, Serialize, Deserialize)]
struct Head {
    /// The last update's number, from 1.
    number: u64,
    /// The updates up to here are in the snapshot.
    compacted: u64,
    snapshot: Option<String>,
    /// The size of the updates since.
    bytes: usize,
}

#[derive(Debug, Default)]
pub struct Updates {
    pub number: u64,
    /// They may overlap what the reader has.
    pub updates: Vec<Update>,
}

#[derive(Clone, Copy)]
pub struct EditLog<'a> {
    pub db: &'a Db,
    pub blobs: &'a dyn Blobs,
    pub task: &'a TaskId,
}

impl Update {
    pub fn of(bytes: &[u8]) -> Self {
        Self(STANDARD.encode(bytes))
    }

    fn bytes(&self) -> std::result::Result<Vec<u8>, Refused> {
        STANDARD.decode(&self.0).map_err(|_| Refused::Malformed)
    }
}

fn decoded(updates: &[Update]) -> Result<Vec<Vec<u8>>> {
    updates.iter().map(|update| update.bytes().map_err(Error::fatal)).collect()
}

pub(super) fn open(updates: &[Update]) -> Result<Live> {
    Live::open(&decoded(updates)?).map_err(Error::fatal)
}

impl EditLog<'_> {
    fn row(&self, number: u64) -> Key {
        task_item(self.task, format!("{EDIT}{number:010}"))
    }

    async fn head(&self) -> Result<(Head, Expect)> {
        let (head, expect) = self.db.load(&task_item(self.task, HEAD)).await?;
        Ok((head.unwrap_or_default(), expect))
    }

    /// One read when there is nothing new, so a stream can ask often.
    pub async fn after(&self, after: u64) -> Result<Updates> {
        until_unraced(|| async {
            let (head, _) = self.head().await?;
            Ok(Updates { number: head.number, updates: self.read(&head, after).await? })
        })
        .await
    }

    /// A row that a compaction has removed meanwhile is a lost race.
    async fn read(&self, head: &Head, after: u64) -> Result<Vec<Update>> {
        let (db, mut updates) = (&self.db, Vec::new());
        if after > 0 && head.number.saturating_sub(after) <= KEPT_BEHIND {
            for number in after.saturating_add(1)..=head.number {
                updates.push(db.load(&self.row(number)).await?.0.ok_or(Error::Conflict)?);
            }
            return Ok(updates);
        }
        if let Some(path) = head.snapshot.as_ref().filter(|_| after < head.compacted) {
            let snapshot = self.blobs.get(path).await?;
            updates.push(decode(
                &snapshot.ok_or_else(|| Error::fatal(format!("{path} is missing")))?,
            )?);
        }
        let rows = db.list(&self.row(0).partition, EDIT, usize::MAX).await?;
        for number in after.max(head.compacted) + 1..=head.number {
            let key = self.row(number);
            updates.push(rows.iter().find(|row| row.key == key).ok_or(Error::Conflict)?.value()?);
        }
        Ok(updates)
    }

    /// The first update. Of two that race, one is kept.
    pub(crate) async fn seed(&self, update: Update) -> Result<()> {
        let writes = self.writes((Head::default(), Expect::Absent), update).await?;
        match self.db.commit(writes).await {
            Err(Error::Conflict) => Ok(()),
            seeded => seeded,
        }
    }

    /// Adds a browser's update, and returns the log's length.
    pub async fn append(&self, update: &Update) -> Result<std::result::Result<u64, Refused>> {
        until_unraced(|| async {
            let (head, expect) = self.head().await?;
            let (held, number) = (decoded(&self.read(&head, 0).await?)?, head.number);
            match update.bytes().and_then(|update| Live::accept(&held, &update)) {
                Ok(Some(added)) => {
                    let writes = self.writes((head, expect), Update::of(&added)).await?;
                    self.db.commit(writes).await.map(|()| Ok(number + 1))
                }
                unchanged => Ok(unchanged.map(|_| number)),
            }
        })
        .await
    }

    /// The writes that add the bot's own update, for a transaction of the caller's.
    pub(crate) async fn adding(&self, update: Update) -> Result<Vec<Write>> {
        let (head, expect) = self.head().await?;
        let held = decoded(&self.read(&head, 0).await?)?;
        let update = update.bytes().and_then(|update| Live::completed(&held, &update));
        self.writes((head, expect), Update::of(&update.map_err(Error::fatal)?)).await
    }

    async fn writes(
        &self,
        (mut head, expect): (Head, Expect),
        update: Update,
    ) -> Result<Vec<Write>> {
        let number = head.number + 1;
        let mut writes = vec![Item::new(self.row(number), &update).put(Expect::Absent)];
        head.bytes += update.0.len();
        if number - head.compacted >= COMPACT_AFTER || head.bytes > COMPACT_BYTES {
            let all = [self.read(&head, 0).await?, vec![update]].concat();
            let snapshot = encode(&Update::of(&open(&all)?.state()));
            // Named by its content, since a writer who loses the race leaves a blob too.
            let path =
                format!("{}live/{number}-{}.json", task_prefix(self.task), hash::short(&snapshot));
            self.blobs.put(&path, snapshot.into_bytes()).await?;
            let spent =
                head.compacted.saturating_sub(KEPT_BEHIND) + 1..=number.saturating_sub(KEPT_BEHIND);
            writes.extend(spent.map(|old| Write::delete(self.row(old))));
            head = Head { number, compacted: number, snapshot: Some(path), bytes: 0 };
        }
        writes.push(Item::new(task_item(self.task, HEAD), &Head { number, ..head }).put(expect));
        Ok(writes)
    }
}
