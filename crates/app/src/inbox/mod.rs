//! What the callback does: it stores an event with the job that reads it, or decides a click.

mod clicks;

pub use clicks::{ClickAnswer, click};

use domain::chat::{Happening, Incoming};
use domain::id::ChatId;

use crate::jobs::{self, Job};
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::store::Db;
use crate::{Error, Result};

/// Feishu's last redelivery comes after about seven hours.
const REMEMBER_MESSAGES: i64 = 2 * DAY;

/// Stores a message and the job to read it, unless it or its recall came before.
pub async fn accept(db: &Db, message: Incoming) -> Result<()> {
    let place = message.place.clone();
    tracing::info!(message_id = place.message_id, chat_id = %place.chat_id, "message");
    enqueue_once(db, &place.chat_id, &place.message_id, Job::Read(message), None).await
}

pub async fn note(db: &Db, chat_id: &ChatId, event_id: &str, happening: Happening) -> Result<()> {
    // A recall can overtake its message, which must then not be read.
    let bars = match &happening {
        Happening::Recalled { message_id } => Some(seen(db, message_id).put(Expect::Anything)),
        _ => None,
    };
    let job = Job::Note { chat_id: chat_id.to_owned(), happening };
    enqueue_once(db, chat_id, event_id, job, bars).await
}

fn seen(db: &Db, id: &str) -> Item {
    Item::new(Key::new(format!("seen#{id}"), "message"), &()).expiring(db.now() + REMEMBER_MESSAGES)
}

async fn enqueue_once(
    db: &Db,
    chat_id: &ChatId,
    id: &str,
    job: Job,
    also: Option<Write>,
) -> Result<()> {
    let now = db.now();
    let writes = [seen(db, id).put(Expect::Absent), jobs::enqueue(chat_id, id, job, now, now)];
    match db.commit(writes.into_iter().chain(also).collect()).await {
        Err(Error::Conflict) => Ok(()),
        stored => stored,
    }
}
