//! One wake-up.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use app::dispatch::{Dispatcher, LONGEST_PAUSE};
use app::jobs::{chat_to_wake, is_dead_job};
use app::ports::Key;
use domain::id::ChatId;
use futures_util::{StreamExt, stream};
use lambda_runtime::Error;
use serde_json::{Value, json};

const CHATS_AT_ONCE: usize = 16;
/// A job due this soon, as after a click, is waited for. A later one is left to the sweep.
const WORTH_WAITING: u64 = 1500;
/// A sweep goes on trying failed jobs, and ends before the next one comes.
const STAY: Duration = Duration::from_secs(50);
const STORE_PAUSE: Duration = Duration::from_secs(2);

fn key(change: &Value) -> Key {
    let part = |name: &str| change["Keys"][name]["S"].as_str().unwrap_or_default();
    Key::new(part("pk"), part("sk"))
}

pub fn written(event: &Value) -> Vec<Key> {
    let records = event["Records"].as_array().into_iter().flatten();
    records.map(|record| key(&record["dynamodb"])).collect()
}

pub async fn answer(dispatcher: &Dispatcher, event: &Value) -> Result<Value, Error> {
    // Each chat, with the first stream record that names it.
    let mut chats: HashMap<ChatId, Option<&Value>> = HashMap::new();
    // Reporting a dead job's record as failed puts it in the queue that raises the alarm.
    let (mut failed, ends) = (Vec::new(), Instant::now() + STAY);
    match event["Records"].as_array() {
        Some(records) => {
            for change in records.iter().map(|record| &record["dynamodb"]) {
                if is_dead_job(&key(change)) {
                    failed.push(json!({"itemIdentifier": change["SequenceNumber"]}));
                } else if let Some(chat) = chat_to_wake(&key(change)) {
                    chats.entry(chat).or_insert(Some(&change["SequenceNumber"]));
                }
            }
        }
        None => chats.extend(dispatcher.sweep().await?.into_iter().map(|chat| (chat, None))),
    }
    let outcome = async |(chat_id, record): (ChatId, Option<&Value>)| {
        let error = drain(dispatcher, &chat_id, record.is_none(), ends).await.err()?;
        // A person's queue is named by their open id.
        tracing::error!(chat_id = domain::guard::personal::redact(&chat_id), %error, "a drain stopped");
        Some(json!({"itemIdentifier": record?}))
    };
    let outcomes: Vec<_> =
        stream::iter(chats).map(outcome).buffer_unordered(CHATS_AT_ONCE).collect().await;
    failed.extend(outcomes.into_iter().flatten());
    Ok(json!({"batchItemFailures": failed}))
}

async fn drain(
    dispatcher: &Dispatcher,
    chat_id: &ChatId,
    is_sweep: bool,
    ends: Instant,
) -> app::Result<()> {
    // Waiting holds up the stream's next records, so a wake-up waits only once, and briefly.
    let mut longest = if is_sweep { LONGEST_PAUSE.unsigned_abs() } else { WORTH_WAITING };
    loop {
        let drained = async {
            dispatcher.drain(chat_id).await?;
            dispatcher.next_due_in(chat_id).await
        };
        let wait = match drained.await {
            Ok(wait) => {
                wait.and_then(|wait| u64::try_from(wait).ok()).filter(|wait| *wait <= longest)
            }
            // Only this process can take up at once a lease that it could not release.
            Err(app::Error::Transient(_)) if Instant::now() < ends => {
                tokio::time::sleep(STORE_PAUSE).await;
                continue;
            }
            Err(error) => return Err(error),
        };
        match wait.map(|wait| Duration::from_millis(wait + 1)) {
            Some(wait) if Instant::now() + wait < ends => tokio::time::sleep(wait).await,
            _ => return Ok(()),
        }
        longest = if is_sweep { longest } else { 0 };
    }
}
