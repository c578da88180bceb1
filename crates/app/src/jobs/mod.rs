//! Pending jobs, each kept in its chat's partition in the order it arose.

mod job;

pub(crate) use job::{Adoption, Job, PersonalJob, TIMER};

use std::sync::atomic::{AtomicU64, Ordering};

use domain::id::ChatId;
use serde::{Deserialize, Serialize};

use crate::ports::{DAY, Expect, Item, Key, Write};

const CHAT: &str = "chat#";
pub const PREFIX: &str = "job#";
pub const DEAD: &str = "dead#";
pub const LEASE: &str = "lease";
/// How long a hidden task's words, and the model's reply to them, stay in the store.
pub(crate) const STEP_JOB_LASTS: i64 = DAY;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Queued {
    pub job: Job,
    /// Tries that ended in a passing fault.
    pub failures: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failing_since: Option<i64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_outage: bool,
}

pub fn partition(chat_id: &ChatId) -> String {
    format!("{CHAT}{chat_id}")
}

pub fn chat_of(key: &Key) -> Option<ChatId> {
    key.partition.strip_prefix(CHAT).map(ChatId::from)
}

/// The chat to drain when the store's stream shows this item written.
pub fn chat_to_wake(key: &Key) -> Option<ChatId> {
    chat_of(key).filter(|_| key.sort.starts_with(PREFIX))
}

/// Whether this item records a job that was given up.
pub fn is_dead_job(key: &Key) -> bool {
    chat_of(key).is_some() && key.sort.starts_with(DEAD)
}

/// `name` is unique in the chat.
pub(crate) fn enqueue(chat_id: &ChatId, name: &str, job: Job, now: i64, due: i64) -> Write {
    // Keeps the jobs that one process makes within a millisecond in their order.
    static MADE: AtomicU64 = AtomicU64::new(0);
    let order = MADE.fetch_add(1, Ordering::Relaxed);
    let key = Key::new(partition(chat_id), format!("{PREFIX}{now:013}#{order:012}#{name}"));
    Item::new(key, &Queued { job, failures: 0, failing_since: None, in_outage: false })
        .due_at(due)
        .put(Expect::Anything)
}
