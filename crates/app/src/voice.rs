//! Voice messages. Each is given to a task that is never shown, whose one step listens to it.

use std::collections::BTreeMap;

use domain::chat::Incoming;
use domain::language::Language;
use domain::request::Request;
use domain::speech::{Recording, SpeechError};
use domain::task::Task;

use crate::jobs;
use crate::ports::{DAY, Expect, Item, Key, Recogniser, Write};
use crate::{Error, Ledger, Result, task_id};

const SPOKEN: &str = "spoken#";
/// As long as the longest window of talk but the whole.
pub(crate) const KEEP_SPOKEN: i64 = 31 * DAY;

pub(crate) fn listener(message: &Incoming, language: Language) -> Task {
    let id = task_id(&format!("{}#voice", message.place.message_id));
    let request = Request { language, ..Request::parse("") };
    let task =
        Task::new(id, message.sender_id.clone(), message.place.clone(), request, message.sent_at);
    Task { listens_to: Some(Box::new(message.clone())), ..task.overheard() }
}

/// Only a passing fault is an error.
pub(crate) async fn words_in(
    recogniser: &dyn Recogniser,
    recording: &Recording,
) -> Result<std::result::Result<String, SpeechError>> {
    match recogniser.recognise(recording).await {
        Ok(words) if words.contains(char::is_alphanumeric) => Ok(Ok(words.trim().to_owned())),
        Ok(_) => Ok(Err(SpeechError::Silent)),
        Err(Error::Rejected(failure)) => {
            tracing::warn!(failure.detail, "the recogniser refused");
            Ok(Err(SpeechError::NotSetUp))
        }
        Err(error) => Err(error),
    }
}

pub(crate) fn key(chat_id: &str, message_id: &str) -> Key {
    Key::new(jobs::partition(chat_id), format!("{SPOKEN}{message_id}"))
}

/// Feishu's history has only the sound, so the masked words are kept for Gather.
pub(crate) fn keep(message: &Incoming, words: &String, now: i64) -> Write {
    let item = Item::new(key(&message.place.chat_id, &message.place.message_id), words);
    item.expiring(now + KEEP_SPOKEN).put(Expect::Anything)
}

impl Ledger {
    /// By message id.
    pub(crate) async fn spoken(&self, chat_id: &str) -> Result<BTreeMap<String, String>> {
        let items = self.store.list(&jobs::partition(chat_id), SPOKEN, usize::MAX).await?;
        let entry = |item: &Item| Ok((item.key.sort[SPOKEN.len()..].to_owned(), item.value()?));
        items.iter().map(entry).collect()
    }
}
