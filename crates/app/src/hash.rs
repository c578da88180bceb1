//! Names derived from content, so that a repeat finds what the first try made.

use sha2::{Digest, Sha256};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// 80 bits: short enough for Feishu's `uuid` and an execution's name.
pub fn short(bytes: impl AsRef<[u8]>) -> String {
    sha256(bytes)[..20].to_owned()
}
