//! One drain for each chat at a time, however often it is woken.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard};

use app::Error;
use app::dispatch::Dispatcher;
use domain::id::ChatId;
use futures_util::FutureExt;

pub(crate) struct Drains {
    pub dispatcher: Dispatcher,
    /// The chats being drained, and whether each was woken again meanwhile.
    under_way: Mutex<HashMap<ChatId, bool>>,
}

impl Drains {
    pub fn new(dispatcher: Dispatcher) -> Arc<Self> {
        Arc::new(Self { dispatcher, under_way: Mutex::default() })
    }

    pub fn wake(self: &Arc<Self>, chat_id: &ChatId) {
        if self.under_way().insert(chat_id.to_owned(), true).is_some() {
            return;
        }
        let (drains, chat_id) = (self.clone(), chat_id.to_owned());
        tokio::spawn(async move {
            while drains.take_wake_up(&chat_id) {
                drains.drain(&chat_id).await;
            }
        });
    }

    fn under_way(&self) -> MutexGuard<'_, HashMap<ChatId, bool>> {
        self.under_way.lock().expect("no holder panics")
    }

    fn take_wake_up(&self, chat_id: &ChatId) -> bool {
        let mut under_way = self.under_way();
        let woken = under_way.remove(chat_id) == Some(true);
        if woken {
            under_way.insert(chat_id.to_owned(), false);
        }
        woken
    }

    async fn drain(&self, chat_id: &ChatId) {
        let drained = AssertUnwindSafe(self.dispatcher.drain(chat_id)).catch_unwind().await;
        if let Err(error) = drained.unwrap_or_else(|_| Err(Error::fatal("a job panicked"))) {
            // A person's queue is named by their open id.
            let chat_id = domain::guard::personal::redact(chat_id);
            tracing::warn!(%chat_id, %error, "a drain stopped; the sweep will take it up");
        }
    }
}
