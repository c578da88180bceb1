//! Names derived from content, so that a repeat finds what the first try made.

use serde::Serialize;
use sha2::{Digest, Sha256};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// 80 bits: short enough for Feishu's `uuid` and an execution's name.
pub fn short(bytes: impl AsRef<[u8]>) -> String {
    sha256(bytes)[..20].to_owned()
}

/// A value as text to hash. Such hashes are stored, so this form never follows the stored format.
pub fn text_of(value: &impl Serialize) -> String {
    let data = serde_json::to_string(value).expect("records are plain data");
    format!(r#"{{"format":1,"data":{data}}}"#)
}
