//! Placeholders that are stable within a chat. The real values sit apart, encrypted.

use crate::store::Db;
use domain::chat::Message;
use domain::id::ChatId;
use std::collections::HashMap;
use std::str::FromStr;

use aes_gcm::Aes256Gcm;
use aes_gcm::KeyInit;
use aes_gcm::aead::{Aead, Payload};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::guard::personal::{self, Found};
use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::ports::{Expect, Item, Key, WRITES_PER_COMMIT};
use crate::store::until_unraced;
use crate::{Error, Result};

const VALUE: &str = "value#";

/// 32 random bytes, written as 64 hex digits.
#[derive(Clone)]
pub struct DataKey([u8; 32]);

#[derive(Clone)]
pub struct Vault {
    db: Db,
    key: DataKey,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    placeholder: String,
    #[serde(flatten)]
    value: Sealed,
}

/// Encrypted, and bound to the chat, person or task that it belongs to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sealed {
    nonce: [u8; 12],
    sealed: String,
}

/// The last number given out, by class.
type Counts = HashMap<String, u32>;

impl DataKey {
    pub fn random() -> Self {
        Self(rand::random())
    }

    pub fn to_hex(&self) -> String {
        hex::encode(self.0)
    }

    /// Tells two keys apart, and gives neither away.
    pub fn fingerprint(&self) -> String {
        hex::encode(self.mac(&["fingerprint"]))
    }

    pub(crate) fn mac(&self, parts: &[&str]) -> [u8; 32] {
        let mut mac = <Hmac<Sha256> as hmac::KeyInit>::new_from_slice(&self.0).expect("any length");
        mac.update(parts.join("\0").as_bytes());
        mac.finalize().into_bytes().into()
    }

    fn cipher(&self) -> Aes256Gcm {
        Aes256Gcm::new(&self.mac(&["seal"]).into())
    }
}

impl FromStr for DataKey {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let mut key = [0; 32];
        hex::decode_to_slice(text.trim(), &mut key).map_err(|_| "a data key is 64 hex digits")?;
        Ok(Self(key))
    }
}

pub(crate) fn partition(chat_id: &ChatId) -> String {
    format!("vault#{chat_id}")
}

impl Vault {
    pub fn new(db: Db, key: DataKey) -> Self {
        Self { db, key }
    }

    /// Masks the texts in place. Text with nothing personal costs no call to the store.
    pub async fn mask(&self, chat_id: &ChatId, texts: Vec<&mut String>) -> Result<()> {
        let finds: Vec<Vec<Found>> = texts.iter().map(|text| personal::find(text)).collect();
        let all: Vec<&Found> = finds.iter().flatten().collect();
        if all.is_empty() {
            return Ok(());
        }
        let placeholders = until_unraced(|| self.placeholders(chat_id, &all)).await?;
        for (text, found) in texts.into_iter().zip(&finds).filter(|(_, found)| !found.is_empty()) {
            *text = personal::replace(text, found, |found| {
                placeholders[&self.sort_key(chat_id, found)].clone()
            });
        }
        Ok(())
    }

    /// Likewise, for each message's sender and text.
    pub(crate) async fn mask_messages(
        &self,
        chat_id: &ChatId,
        messages: &mut [Message],
    ) -> Result<()> {
        let texts =
            messages.iter_mut().flat_map(|message| [&mut message.sender, &mut message.text]);
        self.mask(chat_id, texts.collect()).await
    }

    /// The value behind a placeholder, as this chat first spelled it.
    pub async fn reveal(&self, chat_id: &ChatId, placeholder: &str) -> Result<Option<String>> {
        let entries = self.entries(chat_id).await?;
        let entry = entries.values().find(|entry| entry.placeholder == placeholder);
        entry.map(|entry| self.open(chat_id, &entry.value)).transpose()
    }

    /// Each placeholder, and where its value is.
    pub(crate) async fn listed(&self, chat_id: &ChatId) -> Result<Vec<(String, Key)>> {
        let entries = self.entries(chat_id).await?.into_iter();
        Ok(entries
            .map(|(sort, entry)| (entry.placeholder, Key::new(partition(chat_id), sort)))
            .collect())
    }

    pub(crate) fn seal(&self, owner: &str, value: &str) -> Result<Sealed> {
        let nonce: [u8; 12] = rand::random();
        let payload = Payload { msg: value.as_bytes(), aad: owner.as_bytes() };
        let sealed = self.key.cipher().encrypt(&nonce.into(), payload).map_err(Error::fatal)?;
        Ok(Sealed { nonce, sealed: BASE64_STANDARD.encode(sealed) })
    }

    pub(crate) fn open(&self, owner: &str, value: &Sealed) -> Result<String> {
        let sealed = BASE64_STANDARD.decode(&value.sealed).map_err(Error::fatal)?;
        let opened = self
            .key
            .cipher()
            .decrypt(&value.nonce.into(), Payload { msg: &sealed, aad: owner.as_bytes() });
        let bytes = opened
            .map_err(|_| Error::fatal("the data key is not the one that sealed this value"))?;
        String::from_utf8(bytes).map_err(Error::fatal)
    }

    /// Keyed, because a plain hash of a phone number is undone by trying them all.
    fn sort_key(&self, chat_id: &ChatId, found: &Found) -> String {
        format!(
            "{VALUE}{}",
            hex::encode(self.key.mac(&["name", chat_id, found.class.name(), &found.canonical]))
        )
    }

    async fn entries(&self, chat_id: &ChatId) -> Result<HashMap<String, Entry>> {
        let items = self.db.list(&partition(chat_id), VALUE, usize::MAX).await?;
        items.into_iter().map(|item| Ok((item.key.sort.clone(), item.value()?))).collect()
    }

    async fn placeholders(
        &self,
        chat_id: &ChatId,
        finds: &[&Found],
    ) -> Result<HashMap<String, String>> {
        let counts_key = Key::new(partition(chat_id), "counts");
        let (counts, mut expect) = self.db.load::<Counts>(&counts_key).await?;
        let mut counts = counts.unwrap_or_default();
        let entries = self.entries(chat_id).await?;
        let mut known: HashMap<_, _> =
            entries.into_iter().map(|(sort, entry)| (sort, entry.placeholder)).collect();
        for batch in finds.chunks(WRITES_PER_COMMIT - 1) {
            let mut writes = Vec::new();
            for found in batch {
                let sort = self.sort_key(chat_id, found);
                if known.contains_key(&sort) {
                    continue;
                }
                let count = counts.entry(found.class.name().to_owned()).or_default();
                *count += 1;
                let entry = Entry {
                    placeholder: found.class.placeholder(*count),
                    value: self.seal(chat_id, &found.spelling)?,
                };
                writes.push(
                    Item::new(Key::new(partition(chat_id), &sort), &entry).put(Expect::Absent),
                );
                known.insert(sort, entry.placeholder);
            }
            if !writes.is_empty() {
                let counted = Item::new(counts_key.clone(), &counts);
                let written = Expect::Version(counted.version);
                writes.push(counted.put(std::mem::replace(&mut expect, written)));
                self.db.commit(writes).await?;
            }
        }
        Ok(known)
    }
}
