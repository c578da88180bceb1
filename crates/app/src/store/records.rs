//! Typed values in the store and in blobs, each under a format version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::migrate;
use crate::ports::{Expect, Item, Key, Write};
use crate::{Error, Result};

pub const FORMAT: u32 = 2;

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

/// A value whose shape has been the same in every format.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    read(bytes, |_| {})
}

/// A blob or a file, whose name tells what an older format needs.
pub fn decode_file<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T> {
    read(bytes, |data| migrate::file(path, data))
}

/// Errors name a position and never the content, which may be chat text.
fn read<T: DeserializeOwned>(bytes: &[u8], migrate: impl FnOnce(&mut Value)) -> Result<T> {
    let damaged = |error: serde_json::Error| {
        Error::fatal(format!(
            "a stored {} is damaged at column {}",
            std::any::type_name::<T>(),
            error.column()
        ))
    };
    match serde_json::from_slice::<Header>(bytes).map_err(damaged)?.format {
        FORMAT => Ok(serde_json::from_slice::<Envelope<T>>(bytes).map_err(damaged)?.data),
        1 => {
            let mut data = serde_json::from_slice::<Envelope<Value>>(bytes).map_err(damaged)?.data;
            migrate(&mut data);
            serde_json::from_value(data).map_err(damaged)
        }
        newer => Err(Error::fatal(format!("stored format {newer} needs a newer LarkPilot"))),
    }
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
        read(self.body.as_bytes(), |data| migrate::item(&self.key, data))
    }
}
