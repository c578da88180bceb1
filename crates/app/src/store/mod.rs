//! The table, as every repository reaches it.

mod keys;
mod migrate;
mod records;

use std::sync::Arc;

pub(crate) use keys::{
    EVENT, memory_item, newest_first, person_item, task_item, task_key, task_of,
};
pub use keys::{task_id, task_prefix};
pub use records::{FORMAT, decode, decode_file, encode};
use serde::de::DeserializeOwned;

use crate::ports::{Clock, Expect, Item, Key, Store, WRITES_PER_COMMIT, Write};
use crate::{Error, Result};

/// How often a write that lost a race is decided again.
const RACE_TRIES: usize = 16;

#[derive(Clone)]
pub struct Db {
    store: Arc<dyn Store>,
    pub clock: Arc<dyn Clock>,
}

impl Db {
    pub fn new(store: Arc<dyn Store>, clock: Arc<dyn Clock>) -> Self {
        Self { store, clock }
    }

    /// Unix milliseconds.
    pub fn now(&self) -> i64 {
        self.clock.now()
    }

    pub(crate) async fn get(&self, key: &Key) -> Result<Option<Item>> {
        self.store.get(key).await
    }

    /// A value, and the expectation that lets only its reader replace it.
    pub(crate) async fn load<T: DeserializeOwned>(&self, key: &Key) -> Result<(Option<T>, Expect)> {
        match self.store.get(key).await? {
            Some(item) => Ok((Some(item.value()?), Expect::Version(item.version))),
            None => Ok((None, Expect::Absent)),
        }
    }

    pub async fn list(&self, partition: &str, prefix: &str, limit: usize) -> Result<Vec<Item>> {
        self.store.list(partition, prefix, limit).await
    }

    pub(crate) async fn range(&self, from: &Key, to: &str, limit: usize) -> Result<Vec<Item>> {
        self.store.range(from, to, limit).await
    }

    /// The keys of the items that are due by then.
    pub async fn due(&self, by: i64) -> Result<Vec<Key>> {
        self.store.due(by).await
    }

    /// The first items under a prefix. The store may keep one for days after it has expired.
    pub(crate) async fn unexpired(&self, prefix: &Key, limit: usize) -> Result<Vec<Item>> {
        let mut items = self.store.list(&prefix.partition, &prefix.sort, limit).await?;
        items.retain(|item| self.is_kept(item));
        Ok(items)
    }

    pub(crate) fn is_kept(&self, item: &Item) -> bool {
        item.expires.is_none_or(|expires| expires > self.now())
    }

    /// All or nothing.
    pub async fn commit(&self, writes: Vec<Write>) -> Result<()> {
        self.store.commit(writes).await
    }

    /// In as many commits as it takes, so each write must be safe to repeat.
    pub(crate) async fn commit_all(&self, writes: Vec<Write>) -> Result<()> {
        // Half of what a commit takes, since a large item is several rows.
        for batch in writes.chunks(WRITES_PER_COMMIT / 2) {
            self.store.commit(batch.to_vec()).await?;
        }
        Ok(())
    }

    /// Deletes a partition's items, except those whose sort key it `keeps`.
    pub(crate) async fn clear(&self, partition: &str, keeps: impl Fn(&str) -> bool) -> Result<()> {
        let items = self.store.list(partition, "", usize::MAX).await?.into_iter();
        let going = items.filter(|item| !keeps(&item.key.sort));
        self.commit_all(going.map(|item| Write::delete(item.key)).collect()).await
    }
}

/// Runs a read, a decision and a conditional write again until no other writer comes between.
pub async fn until_unraced<T, F: Future<Output = Result<T>>>(attempt: impl Fn() -> F) -> Result<T> {
    for _ in 1..RACE_TRIES {
        match attempt().await {
            Err(Error::Conflict) => {}
            done => return done,
        }
    }
    attempt().await
}
