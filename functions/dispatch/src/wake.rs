//! One wake-up.

use std::collections::HashMap;
use std::time::Duration;

use app::ports::Key;
use app::{Dispatcher, chat_to_wake};
use futures_util::{StreamExt, stream};
use lambda_runtime::Error;
use serde_json::{Value, json};

const CHATS_AT_ONCE: usize = 16;
/// A job due this soon, as after a click, is waited for. A later one is left to the sweep.
const WORTH_WAITING: u64 = 1500;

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
    let mut chats: HashMap<String, Option<&Value>> = HashMap::new();
    match event["Records"].as_array() {
        Some(records) => {
            for change in records.iter().map(|record| &record["dynamodb"]) {
                if let Some(chat) = chat_to_wake(&key(change)) {
                    chats.entry(chat.to_owned()).or_insert(Some(&change["SequenceNumber"]));
                }
            }
        }
        None => chats.extend(dispatcher.sweep().await?.into_iter().map(|chat| (chat, None))),
    }
    let outcome = async |(chat_id, record): (String, Option<&Value>)| {
        let error = drain(dispatcher, &chat_id).await.err()?;
        // A person's queue is named by their open id.
        tracing::error!(chat_id = domain::guard::personal::redact(&chat_id), %error, "a drain stopped");
        Some(json!({"itemIdentifier": record?}))
    };
    let outcomes: Vec<_> =
        stream::iter(chats).map(outcome).buffer_unordered(CHATS_AT_ONCE).collect().await;
    Ok(json!({"batchItemFailures": outcomes.into_iter().flatten().collect::<Vec<_>>()}))
}

async fn drain(dispatcher: &Dispatcher, chat_id: &str) -> app::Result<()> {
    dispatcher.drain(chat_id).await?;
    let wait = dispatcher.next_due_in(chat_id).await?.and_then(|wait| u64::try_from(wait).ok());
    if let Some(wait) = wait.filter(|wait| *wait <= WORTH_WAITING) {
        tokio::time::sleep(Duration::from_millis(wait + 1)).await;
        dispatcher.drain(chat_id).await?;
    }
    Ok(())
}
