//! What a signed address allows. `app::relay` makes them.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use worker::Request;

#[derive(Deserialize)]
pub struct Ticket {
    /// Unix milliseconds.
    pub until: u64,
}

/// It has no room for text.
#[derive(Deserialize, Serialize)]
pub struct Notice {
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u64>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Event,
    Live,
    Presence,
}

impl Ticket {
    /// The task that the request is for. The signature comes last, and covers the method, the path
    /// and the rest of the query.
    pub fn check(request: &Request, key: &str, now: u64) -> Option<String> {
        let url = request.url().ok()?;
        let task = url.path().strip_prefix("/tasks/")?;
        let (query, signature) = url.query()?.split_once("&signature=")?;
        let mut mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).ok()?;
        mac.update(format!("{} {}?{query}", request.inner().method(), url.path()).as_bytes());
        mac.verify_slice(&hex::decode(signature).ok()?).ok()?;
        (now < request.query::<Self>().ok()?.until).then(|| task.to_owned())
    }
}
