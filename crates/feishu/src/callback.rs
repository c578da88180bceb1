//! Proving that a callback comes from Feishu, and for this app.

use app::card::{Click, Fields};
use app::settings::Source;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};
use domain::chat::{Happening, Incoming};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::event;

#[derive(Clone)]
pub struct Verifier {
    pub app_id: String,
    pub verification_token: String,
    /// Without one, Feishu neither encrypts nor signs, and the token is the only proof.
    pub encrypt_key: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Callback {
    Challenge(String),
    Message(Incoming),
    /// `click` is `None` for a control that is none of ours.
    Click {
        operator: String,
        click: Option<Click>,
        fields: Fields,
    },
    Happened {
        chat_id: String,
        event_id: String,
        happening: Happening,
    },
    /// Authentic, and nothing that the bot acts on.
    Other,
}

/// Every refusal is the same, so that a forger learns nothing, not even about padding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Refused;

impl Verifier {
    pub fn from_source(source: Source) -> app::Result<Self> {
        Ok(Self {
            app_id: source.required("FEISHU_APP_ID")?,
            verification_token: source.required("FEISHU_VERIFICATION_TOKEN")?,
            encrypt_key: source.optional("FEISHU_ENCRYPT_KEY"),
        })
    }

    /// The body with which Feishu would test a callback URL of this app.
    pub fn challenge(&self, text: &str) -> Value {
        let plain = json!({"type": "url_verification", "token": self.verification_token, "challenge": text});
        let Some(key) = &self.encrypt_key else { return plain };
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
        let mut payload: Value;
        let mut proven = true;
        if let Some(key) = &self.encrypt_key {
            match header("x-lark-signature") {
                Some(signature) => {
                    let part = |name| header(name).unwrap_or_default();
                    let signed = [
                        part("x-lark-request-timestamp"),
                        part("x-lark-request-nonce"),
                        key.as_bytes(),
                        body,
                    ];
                    require_same(
                        signature,
                        hex::encode(Sha256::digest(signed.concat())).as_bytes(),
                    )?;
                }
                None => proven = false,
            }
            payload = serde_json::from_slice(body).map_err(|_| Refused)?;
            let plain = decrypt(key, payload["encrypt"].as_str().ok_or(Refused)?).ok_or(Refused)?;
            payload = serde_json::from_slice(&plain).map_err(|_| Refused)?;
        } else {
            payload = serde_json::from_slice(body).map_err(|_| Refused)?;
        }

        let token =
            payload["header"]["token"].as_str().or(payload["token"].as_str()).ok_or(Refused)?;
        require_same(token.as_bytes(), self.verification_token.as_bytes())?;
        // The challenge is the one request that Feishu never signs.
        if payload["type"] == "url_verification" {
            return payload["challenge"]
                .as_str()
                .map(|text| Callback::Challenge(text.to_owned()))
                .ok_or(Refused);
        }
        let app_id = payload["header"]["app_id"].as_str().or(payload["event"]["app_id"].as_str());
        if !proven || app_id != Some(&self.app_id) {
            return Err(Refused);
        }
        Ok(event::read(&payload))
    }
}

fn require_same(given: &[u8], expected: &[u8]) -> Result<(), Refused> {
    if given.ct_eq(expected).into() { Ok(()) } else { Err(Refused) }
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
            let verifier = Verifier { app_id: "a".into(), verification_token: "t".into(), encrypt_key: Some("k".into()) };
            let wrapped = format!(r#"{{"encrypt":"{}"}}"#, BASE64_STANDARD.encode(&bytes));
            prop_assert_eq!(verifier.verify(|_| None, &bytes), Err(Refused));
            prop_assert_eq!(verifier.verify(|_| None, wrapped.as_bytes()), Err(Refused));
        }
    }
}
