//! One table of small items, with conditional writes in transactions.

use async_trait::async_trait;

use crate::Result;

pub const WRITES_PER_COMMIT: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub partition: String,
    pub sort: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub key: Key,
    /// Changes with every write.
    pub version: u64,
    pub body: String,
    /// When the sweep should look at it, in Unix milliseconds.
    pub due: Option<i64>,
    /// From when the store may drop it. It can stay readable for a while after.
    pub expires: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    Anything,
    Absent,
    Version(u64),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Write {
    Put(Item, Expect),
    Delete(Key, Expect),
}

#[async_trait]
pub trait Store: Send + Sync {
    /// Sees every commit that has returned.
    async fn get(&self, key: &Key) -> Result<Option<Item>>;

    /// The first `limit` items of a partition whose sort key starts with `prefix`, in order.
    async fn list(&self, partition: &str, prefix: &str, limit: usize) -> Result<Vec<Item>>;

    /// The first `limit` items from a key to a sort key of the same partition, both included, in order.
    async fn range(&self, from: &Key, to: &str, limit: usize) -> Result<Vec<Item>>;

    /// All or nothing, and durable on return. An unmet expectation is [`crate::Error::Conflict`].
    async fn commit(&self, writes: Vec<Write>) -> Result<()>;

    /// The keys of items that are due by then, earliest first.
    async fn due(&self, by: i64) -> Result<Vec<Key>>;
}

impl Key {
    pub fn new(partition: impl Into<String>, sort: impl Into<String>) -> Self {
        Self { partition: partition.into(), sort: sort.into() }
    }
}

impl Write {
    pub fn key(&self) -> &Key {
        match self {
            Self::Put(item, _) => &item.key,
            Self::Delete(key, _) => key,
        }
    }
}
