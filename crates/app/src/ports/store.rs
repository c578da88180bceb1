//! One table of small items, with conditional writes in transactions.

use async_trait::async_trait;

use crate::{Error, Result};

pub const WRITES_PER_COMMIT: usize = 100;
/// The rest of a longer body takes further writes. DynamoDB's row holds 400 KB with its keys.
pub const ROW_BYTES: usize = 350_000;
/// DynamoDB's 4 MiB, less the names and numbers that go with each row.
const COMMIT_BYTES: usize = 4_000_000;
const KEY_BYTES: usize = 1024;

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
    /// Every store takes just what is [`admitted`].
    async fn commit(&self, writes: Vec<Write>) -> Result<()>;

    /// The keys of items that are due by then, earliest first.
    async fn due(&self, by: i64) -> Result<Vec<Key>>;
}

/// A commit as every store can take it, with one write for each key: the last, under the
/// expectations of all.
pub fn admitted(writes: Vec<Write>) -> Result<Vec<Write>> {
    let mut distinct: Vec<Write> = Vec::new();
    for mut write in writes {
        if let Some(at) = distinct.iter().position(|other| other.key() == write.key()) {
            match (*distinct.remove(at).expectation(), write.expectation()) {
                (Expect::Anything, _) => {}
                (earlier, later) if *later == Expect::Anything || *later == earlier => {
                    *later = earlier
                }
                _ => return Err(Error::Conflict),
            }
        }
        distinct.push(write);
    }
    let (mut rows, mut bytes) = (0, 0);
    for write in &distinct {
        let key = [&write.key().partition, &write.key().sort].map(String::len);
        if key.iter().any(|part| !(1..=KEY_BYTES).contains(part)) {
            return Err(Error::fatal(format!("a key must have 1 to {KEY_BYTES} bytes")));
        }
        let body = if let Write::Put(item, _) = write { item.body.len() } else { 0 };
        (rows, bytes) = (rows + 1 + body / ROW_BYTES, bytes + key[0] + key[1] + body);
    }
    if rows > WRITES_PER_COMMIT || bytes > COMMIT_BYTES {
        return Err(Error::fatal(format!(
            "a commit of {rows} writes and {bytes} bytes is over the limit"
        )));
    }
    Ok(distinct)
}

impl Key {
    pub fn new(partition: impl Into<String>, sort: impl Into<String>) -> Self {
        Self { partition: partition.into(), sort: sort.into() }
    }
}

impl Write {
    /// Whatever its version, and whether or not it is there.
    pub fn delete(key: Key) -> Self {
        Self::Delete(key, Expect::Anything)
    }

    fn expectation(&mut self) -> &mut Expect {
        let (Self::Put(_, expect) | Self::Delete(_, expect)) = self;
        expect
    }

    pub fn key(&self) -> &Key {
        match self {
            Self::Put(item, _) => &item.key,
            Self::Delete(key, _) => key,
        }
    }
}
