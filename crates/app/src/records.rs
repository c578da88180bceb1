//! Typed values in the store and in blobs, each under a format version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::ports::{Expect, Item, Key, Store, Write};
use crate::{Error, Result};

pub const FORMAT: u32 = 1;

/// How often a write that lost a race is decided again.
const RACE_TRIES: usize = 16;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: u32,
    data: T,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

pub fn encode<T: Serialize>(data: &T) -> String {
    serde_json::to_string(&Envelope { format: FORMAT, data }).expect("records are plain data")
}

/// Errors name a position and never the content, which may be chat text.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = |error: serde_json::Error| {
        Error::fatal(format!(
            "a stored {} is damaged at column {}",
            std::any::type_name::<T>(),
            error.column()
        ))
    };
    match serde_json::from_slice::<Header>(bytes).map_err(damaged)?.format {
        FORMAT => Ok(serde_json::from_slice::<Envelope<T>>(bytes).map_err(damaged)?.data),
        newer => Err(Error::fatal(format!("stored format {newer} needs a newer LarkPilot"))),
    }
}

/// A value, and the expectation that lets only its reader replace it.
pub async fn load<T: DeserializeOwned>(
    store: &dyn Store,
    key: &Key,
) -> Result<(Option<T>, Expect)> {
    match store.get(key).await? {
        Some(item) => Ok((Some(item.value()?), Expect::Version(item.version))),
        None => Ok((None, Expect::Absent)),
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

impl Item {
    pub fn new<T: Serialize>(key: Key, value: &T) -> Self {
        // Random, not counted: an item that is deleted and written again must not match a stale
        // expectation.
        let version = rand::random::<u64>() >> 1;
        Self { key, version, body: encode(value), due: None, expires: None }
    }

    #[must_use]
    pub fn due_at(self, due: impl Into<Option<i64>>) -> Self {
        Self { due: due.into(), ..self }
    }

    #[must_use]
    pub fn expiring(self, at: i64) -> Self {
        Self { expires: Some(at), ..self }
    }

    /// The write that gives it a new value and keeps the rest, unless another writer comes first.
    pub(crate) fn replaced_by<T: Serialize>(&self, value: &T) -> Write {
        let new =
            Self { due: self.due, expires: self.expires, ..Self::new(self.key.clone(), value) };
        new.put(Expect::Version(self.version))
    }

    pub fn put(self, expect: Expect) -> Write {
        Write::Put(self, expect)
    }

    pub fn value<T: DeserializeOwned>(&self) -> Result<T> {
        decode(self.body.as_bytes())
    }
}
