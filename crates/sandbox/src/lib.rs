//! An offline Feishu: it keeps chats, serves the API, and sends signed, encrypted callbacks.
//!
//! It shares no type with the client, so that the two can disagree.

mod accounts;
mod address;
mod api;
mod card;
pub mod catalog;
mod chat;
mod clicks;
mod connection;
mod events;
mod fault;
mod gateway;
mod journal;
mod library;
mod office;
mod page;
mod refusal;
mod scope;
mod state;
pub mod suite;
mod tenant;
mod things;
mod throttle;

use std::sync::{Arc, Mutex, MutexGuard};

pub use api::{Appointment, Department, Todo, Utterance};
pub use chat::{Chat, File, Message, Person};
pub use connection::Connections;
pub use events::{Answer, Sealed};
pub use fault::Fault;
pub use journal::{Change, Journal, Record};
pub use library::{Base, Library, Made, Minutes, Sheet, Spreadsheet, Table};
pub use office::{Block, Board, Document, Sharing, Slides};
pub use page::CHAT_PATH;
pub use scope::{SCOPES, USER_SCOPES};
pub use tenant::{App, Tenant};
pub use things::{Kind, Thing};
use tokio::sync::watch;

#[derive(Clone)]
pub struct Sandbox(Arc<Inner>);

struct Inner {
    tenant: Mutex<Tenant>,
    http: reqwest::Client,
    /// Ticks after every API call, every answer to a click and all that is done on the page.
    calls: watch::Sender<()>,
}

impl Sandbox {
    pub fn new(app: App) -> reqwest::Result<Self> {
        let http = reqwest::Client::builder().no_proxy().build()?;
        Ok(Self(Arc::new(Inner {
            tenant: Mutex::new(Tenant::new(app)),
            http,
            calls: watch::Sender::new(()),
        })))
    }

    pub fn tenant(&self) -> MutexGuard<'_, Tenant> {
        self.0.tenant.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Waits until the app's calls have made `find` return something.
    pub async fn wait_for<T>(&self, find: impl Fn(&Tenant) -> Option<T>) -> T {
        let mut calls = self.0.calls.subscribe();
        loop {
            let found = find(&self.tenant());
            match found {
                Some(found) => return found,
                None => calls.changed().await.expect("the sandbox holds the sender"),
            }
        }
    }
}
