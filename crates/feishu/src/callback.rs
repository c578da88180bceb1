//! Proving that a callback comes from Feishu, and for this app.

use std::sync::Arc;

use app::card::{Click, Fields};
use app::ports::{Clock, MINUTE, SystemClock};
use app::settings::Source;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};
use domain::chat::{Happening, Incoming};
use domain::id::{ChatId, PersonId};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::event;

/// Feishu's last redelivery comes after about seven hours. A repeat is known for longer than this.
const FRESH_FOR: i64 = 12 * 60 * MINUTE;
/// A time past this is in microseconds, as those of clicks are.
const LATEST_MILLISECOND: i64 = 100_000_000_000_000;
const NO_KEY: &str = "FEISHU_ENCRYPT_KEY is not set, and without it Feishu signs no callback. In the app's console, \
    make one under Events & Callbacks > Encryption Strategy, and put it in .env or --encrypt-key";

#[derive(Clone)]
pub struct Verifier {
    pub app_id: String,
    pub verification_token: String,
    pub encrypt_key: String,
    pub clock: Arc<dyn Clock>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Callback {
    Challenge(String),
    Message(Incoming),
    /// `click` is `None` for a control that is none of ours.
    Click {
        operator: PersonId,
        click: Option<Click>,
        fields: Fields,
    },
    Happened {
        chat_id: ChatId,
        event_id: String,
        happening: Happening,
    },
    /// Authentic, and nothing that the bot acts on.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refused {
    /// It names no reason, so that a forger learns nothing, not even about padding.
    Unproven,
    /// Feishu made it, but longer ago than it delivers.
    Stale,
}

impl Verifier {
    pub fn from_source(source: Source) -> app::Result<Self> {
        Ok(Self {
            app_id: source.required("FEISHU_APP_ID")?,
            verification_token: source.required("FEISHU_VERIFICATION_TOKEN")?,
            encrypt_key: source
                .optional("FEISHU_ENCRYPT_KEY")
                .ok_or_else(|| app::Error::fatal(NO_KEY))?,
            clock: Arc::new(SystemClock),
        })
    }

    /// `None` with neither of the webhook's settings, which means the long connection.
    pub fn if_set(source: Source) -> app::Result<Option<Self>> {
        let is_set = ["FEISHU_VERIFICATION_TOKEN", "FEISHU_ENCRYPT_KEY"]
            .iter()
            .any(|name| source.optional(name).is_some());
        is_set.then(|| Self::from_source(source)).transpose()
    }

    /// The body with which Feishu would test a callback URL of this app.
    pub fn challenge(&self, text: &str) -> Value {
        let plain = json!({"type": "url_verification", "token": self.verification_token, "challenge": text});
        let key = &self.encrypt_key;
        let iv: [u8; 16] = rand::random();
        let cipher = cbc::Encryptor::<aes::Aes256>::new(&Sha256::digest(key), &iv.into());
        let sealed =
            [&iv[..], &cipher.encrypt_padded_vec::<Pkcs7>(plain.to_string().as_bytes())].concat();
        json!({"encrypt": BASE64_STANDARD.encode(sealed)})
    }

    /// `header` looks a header up by its lower-case name. `body` is the bytes as received.
    pub fn verify<'h>(
        &self,
        header: impl Fn(&str) -> Option<&'h [u8]>,
        body: &[u8],
    ) -> Result<Callback, Refused> {
        let (key, signature) = (&self.encrypt_key, header("x-lark-signature"));
        if let Some(signature) = signature {
            let part = |name| header(name).unwrap_or_default();
            let signed = [
                part("x-lark-request-timestamp"),
                part("x-lark-request-nonce"),
                key.as_bytes(),
                body,
            ];
            require_same(signature, hex::encode(Sha256::digest(signed.concat())).as_bytes())?;
        }
        let payload = opened(key, body).ok_or(Refused::Unproven)?;
        let token = payload["header"]["token"]
            .as_str()
            .or(payload["token"].as_str())
            .ok_or(Refused::Unproven)?;
        require_same(token.as_bytes(), self.verification_token.as_bytes())?;
        // The challenge is the one request that Feishu never signs.
        if payload["type"] == "url_verification" {
            return payload["challenge"]
                .as_str()
                .map(|text| Callback::Challenge(text.to_owned()))
                .ok_or(Refused::Unproven);
        }
        let app_id = payload["header"]["app_id"].as_str().or(payload["event"]["app_id"].as_str());
        if signature.is_none() || app_id != Some(&self.app_id) {
            return Err(Refused::Unproven);
        }
        if made_at(&payload).is_some_and(|at| at < self.clock.now() - FRESH_FOR) {
            return Err(Refused::Stale);
        }
        Ok(event::read(&payload))
    }
}

fn opened(key: &str, body: &[u8]) -> Option<Value> {
    let sealed: Value = serde_json::from_slice(body).ok()?;
    serde_json::from_slice(&decrypt(key, sealed["encrypt"].as_str()?)?).ok()
}

/// From the sealed body, since Feishu does not say what its timestamp header holds.
fn made_at(payload: &Value) -> Option<i64> {
    let time: i64 = payload["header"]["create_time"].as_str()?.parse().ok()?;
    Some(if time > LATEST_MILLISECOND { time / 1000 } else { time })
}

fn require_same(given: &[u8], expected: &[u8]) -> Result<(), Refused> {
    if given.ct_eq(expected).into() { Ok(()) } else { Err(Refused::Unproven) }
}

fn decrypt(key: &str, encoded: &str) -> Option<Vec<u8>> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    let (iv, cipher_text) = bytes.split_at_checked(16)?;
    let cipher = cbc::Decryptor::<aes::Aes256>::new_from_slices(&Sha256::digest(key), iv).ok()?;
    cipher.decrypt_padded_vec::<Pkcs7>(cipher_text).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn the_documented_sample_decrypts() {
        let plain = decrypt("test key", "P37w+VZImNgPEO1RBhJ6RtKl7n6zymIbEG1pReEzghk=");
        assert_eq!(plain.unwrap(), b"hello world");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

        #[test]
        fn random_bodies_are_refused(bytes in prop::collection::vec(any::<u8>(), 0..80)) {
            let verifier = Verifier { app_id: "a".into(), verification_token: "t".into(), encrypt_key: "k".into(), clock: Arc::new(SystemClock) };
            let wrapped = format!(r#"{{"encrypt":"{}"}}"#, BASE64_STANDARD.encode(&bytes));
            prop_assert_eq!(verifier.verify(|_| None, &bytes), Err(Refused::Unproven));
            prop_assert_eq!(verifier.verify(|_| None, wrapped.as_bytes()), Err(Refused::Unproven));
        }
    }
}
