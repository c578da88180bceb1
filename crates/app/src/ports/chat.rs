//! The chat platform.

use std::collections::BTreeMap;

use async_trait::async_trait;
use domain::chat::{Message, Place};
use domain::id::{ChatId, PersonId};
use domain::material::GivenSource;
use domain::request::Window;
use domain::task::Group;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::library::Carried;
use crate::Result;
use crate::card::Card;

#[derive(Debug, Clone)]
pub struct HistoryQuery<'a> {
    /// The chat to read and, if the request was made there, its message and thread.
    pub place: &'a Place,
    /// The chat is with the bot alone, so a request there has no mention to tell it by.
    pub private: bool,
    /// With none, the thread that was asked in, or else the default window.
    pub window: Option<Window>,
    /// Unix milliseconds. The window is counted back from here.
    pub asked_at: i64,
    /// The end of the window, which for a retry is later than the asking.
    pub until: i64,
    /// Read wherever they are. With no window, forwards among them are all that is read.
    pub quoted: &'a [String],
    /// Names already known, by open id.
    pub names: &'a BTreeMap<PersonId, String>,
    /// What was heard in voice messages, by message id.
    pub spoken: &'a BTreeMap<String, String>,
}

impl<'a> HistoryQuery<'a> {
    /// The window up to `at`, with no names known and no message quoted.
    pub fn until(place: &'a Place, private: bool, window: Window, at: i64) -> Self {
        static NAMES: BTreeMap<PersonId, String> = BTreeMap::new();
        static SPOKEN: BTreeMap<String, String> = BTreeMap::new();
        Self {
            place,
            private,
            window: Some(window),
            asked_at: at,
            until: at,
            quoted: &[],
            names: &NAMES,
            spoken: &SPOKEN,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct History {
    /// The time and the words of a message of the bot's own that was quoted. They are no material.
    pub own_quoted: Option<(i64, String)>,
    /// People's messages, oldest first, with thread replies and the contents of forwards.
    pub messages: Vec<Message>,
    /// The ids of each person's messages, by open id.
    pub speakers: BTreeMap<PersonId, Vec<String>>,
    /// Oldest first.
    pub carried: Vec<Carried>,
    /// When each forwarded message came into this chat, by its id.
    pub forwarded_at: BTreeMap<String, DateTime>,
    /// Forwards took the place of the chat's own messages.
    pub forwarded: bool,
    /// How many more had no words to read.
    pub unread: usize,
    /// Forwarded or quoted messages that could not be fetched.
    pub unfetched: usize,
    /// The scope for lack of which the chat's own messages are missing.
    pub lacks: Option<String>,
    /// The names of the files that came with the request, which [`Chat::file`] gives.
    pub files: Vec<String>,
    /// Files and documents that go with the messages.
    pub sources: Vec<GivenSource>,
    /// For a position in `sources`: the message that carried the file, or the person who imported it.
    pub brought: Vec<(usize, String)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outgoing {
    Text(String),
    /// Text that notifies these people.
    Call {
        people: Vec<PersonId>,
        text: String,
    },
    Card(Card),
    /// A card made by [`Signals::create_card`].
    Entity(String),
    File {
        name: String,
        bytes: Vec<u8>,
    },
}

#[derive(Debug, Clone, Copy)]
pub enum CardChange<'a> {
    /// The whole progress text so far.
    Stream(&'a str),
    EndStream,
    Replace(&'a Card),
}

/// Where the directory puts a person.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub superior: Option<PersonId>,
    pub department: Option<Department>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Department {
    pub id: String,
    pub name: String,
    pub leader: Option<PersonId>,
}

/// Reading and sending messages.
#[async_trait]
pub trait Chat: Directory + Signals {
    async fn bot_id(&self) -> Result<PersonId>;

    /// Refuses as soon as it passes [`domain::limits::MESSAGES`].
    async fn history(&self, query: &HistoryQuery<'_>) -> Result<History>;

    /// One of [`History::files`]. All of them at once might not fit in memory.
    async fn file(&self, position: usize) -> Result<Vec<u8>>;

    /// Answers at `place` and returns the new message's id. For a while, a repeat with the same
    /// `key` sends nothing. A person's open id in place of a chat's id means their chat with the bot.
    async fn reply(&self, place: &Place, message: Outgoing, key: &str) -> Result<String>;

    async fn update_card(&self, message_id: &str, card: &Card) -> Result<()>;

    /// Unix milliseconds on the groups' wall clock.
    fn wall_clock(&self, at: i64) -> Option<DateTime>;
}

/// Showing progress and getting attention.
#[async_trait]
pub trait Signals: Send + Sync {
    /// A card that can stream. Returns its id.
    async fn create_card(&self, card: &Card) -> Result<String>;

    /// A change whose `sequence` is no higher than an earlier one's is skipped.
    async fn change_card(&self, id: &str, sequence: u64, change: CardChange<'_>) -> Result<()>;

    /// Shows that a message is being worked on.
    async fn react(&self, message_id: &str) -> Result<()>;

    /// Makes one of the bot's own messages urgent for this person.
    async fn buzz(&self, message_id: &str, person: &PersonId) -> Result<()>;
}

/// People and groups, and what the app may know of them.
#[async_trait]
pub trait Directory: Send + Sync {
    async fn standing(&self, person: &PersonId) -> Result<Standing>;

    /// An address that opens the chat in the app.
    fn link(&self, chat_id: &ChatId) -> Option<String>;

    /// Names by open id.
    async fn members(&self, chat_id: &ChatId) -> Result<BTreeMap<PersonId, String>>;

    async fn admins(&self, chat_id: &ChatId) -> Result<Vec<PersonId>>;

    /// A group's name.
    async fn name(&self, chat_id: &ChatId) -> Result<Option<String>>;

    /// The bot's groups, the most lately active first.
    async fn groups(&self, limit: usize) -> Result<Vec<Group>>;

    async fn missing_scopes(&self) -> Result<Vec<&'static str>>;
}
