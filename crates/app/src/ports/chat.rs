//! The chat platform.

use async_trait::async_trait;
use domain::chat::Message;
use domain::request::Window;
use domain::task::Place;

use crate::Result;
use crate::card::Card;

#[derive(Debug, Clone)]
pub struct HistoryQuery<'a> {
    pub place: &'a Place,
    /// With none, the thread that was asked in, or else the default window.
    pub window: Option<Window>,
    /// Unix milliseconds. The window is counted back from here.
    pub asked_at: i64,
    /// The end of the talk, which for a retry is later than the asking.
    pub until: i64,
}

#[derive(Debug, Clone, Default)]
pub struct History {
    /// People's messages, oldest first, thread replies among them.
    pub messages: Vec<Message>,
    /// How many more had no words to read.
    pub unread: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outgoing {
    Text(String),
    Card(Card),
    File { name: String, bytes: Vec<u8> },
}

#[async_trait]
pub trait Chat: Send + Sync {
    async fn bot_id(&self) -> Result<String>;

    /// Refuses as soon as it passes [`domain::limits::MESSAGES`].
    async fn history(&self, query: &HistoryQuery<'_>) -> Result<History>;

    /// Answers at `place` and returns the new message's id. For a while, a repeat with the same
    /// `key` sends nothing.
    async fn reply(&self, place: &Place, message: Outgoing, key: &str) -> Result<String>;

    async fn update_card(&self, message_id: &str, card: &Card) -> Result<()>;
}
