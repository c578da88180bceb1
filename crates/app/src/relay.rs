//! Signed addresses for the optional relay (`functions/relay`), which tells a task's viewers that it
//! has changed.

use std::collections::BTreeMap;

use domain::id::TaskId;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use url::Url;

use crate::ports::{Key, MINUTE};
use crate::settings::Source;
use crate::store::{EVENT, task_of};
use crate::vault::DataKey;
use crate::{Error, Result};

/// A viewer's address is the same throughout a window, so that a page keeps its stream, and works
/// until the end of the next.
const WINDOW: i64 = 10 * MINUTE;
const NOTICE_LASTS: i64 = MINUTE;

#[derive(Clone)]
pub struct Relay {
    origin: String,
    key: String,
}

impl Relay {
    pub fn from_source(source: Source, data_key: &DataKey) -> Result<Option<Self>> {
        match source.web_address("LARKPILOT_RELAY_URL")? {
            Some(url) if url.path() != "/" => Err(Error::fatal(
                "LARKPILOT_RELAY_URL (--relay-url) must have no path, as in https://relay.example.com",
            )),
            url => Ok(url.map(|url| Self::new(&url, data_key))),
        }
    }

    fn new(url: &Url, data_key: &DataKey) -> Self {
        Self { origin: url.origin().ascii_serialization(), key: Self::key(data_key) }
    }

    /// The relay's own secret, which tells nothing of the data key. `infra/deploy` derives it alike.
    pub fn key(data_key: &DataKey) -> String {
        hex::encode(data_key.mac(&["relay"]))
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Only for someone who may see the task.
    pub fn address(&self, task: &str, now: i64) -> String {
        self.signed("GET", task, &format!("until={}", (now / WINDOW + 2) * WINDOW))
    }

    /// The addresses to POST to after these items were written: for each task, one for each kind of change.
    pub fn notices(&self, written: &[Key], now: i64) -> Vec<String> {
        let mut latest = BTreeMap::new();
        for (task, kind, number) in written.iter().filter_map(change) {
            let known = latest.entry((task, kind)).or_insert(number);
            *known = number.max(*known);
        }
        let until = now + NOTICE_LASTS;
        let notice = |((task, kind), number): ((TaskId, &str), Option<u64>)| {
            let number = number.map(|number| format!("&number={number}")).unwrap_or_default();
            self.signed("POST", &task, &format!("kind={kind}{number}&until={until}"))
        };
        latest.into_iter().map(notice).collect()
    }

    fn signed(&self, method: &str, task: &str, query: &str) -> String {
        let target = format!("/tasks/{task}?{query}");
        let mut mac = Hmac::<Sha256>::new_from_slice(self.key.as_bytes()).expect("any length");
        mac.update(format!("{method} {target}").as_bytes());
        format!("{}{target}&signature={}", self.origin, hex::encode(mac.finalize().into_bytes()))
    }
}

/// The filter of `Notices` in `infra/template.yaml` lets the same keys through.
fn change(key: &Key) -> Option<(TaskId, &str, Option<u64>)> {
    let task = task_of(key)?;
    match key.sort.as_str() {
        kind @ ("live" | "presence") => Some((task, kind, None)),
        sort => Some((task, "event", Some(sort.strip_prefix(EVENT)?.parse().ok()?))),
    }
}
