//! The chat platform.

use std::collections::BTreeMap;

use async_trait::async_trait;
use domain::chat::{Message, Place};
use domain::material::GivenSource;
use domain::request::Window;
use domain::task::{Cause, Group};
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::library::Carried;
use crate::card::Card;
use crate::{Error, Result};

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
    /// The end of the talk, which for a retry is later than the asking.
    pub until: i64,
    /// Read wherever they are. With no window, forwards among them are all that is read.
    pub quoted: &'a [String],
    /// Names already known, by open id.
    pub names: &'a BTreeMap<String, String>,
    /// What was heard in voice messages, by message id.
    pub spoken: &'a BTreeMap<String, String>,
}

impl<'a> HistoryQuery<'a> {
    /// The window up to `at`, with no names known and no message quoted.
    pub fn until(place: &'a Place, private: bool, window: Window, at: i64) -> Self {
        static NONE: BTreeMap<String, String> = BTreeMap::new();
        Self {
            place,
            private,
            window: Some(window),
            asked_at: at,
            until: at,
            quoted: &[],
            names: &NONE,
            spoken: &NONE,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct History {
    /// People's messages, oldest first, with thread replies and the contents of forwards.
    pub messages: Vec<Message>,
    /// The ids of each person's messages, by open id.
    pub speakers: BTreeMap<String, Vec<String>>,
    /// Oldest first.
    pub carried: Vec<Carried>,
    /// When each forwarded message came into this chat, by its id.
    pub forwarded_at: BTreeMap<String, DateTime>,
    /// Forwards took the place of the chat's own talk.
    pub forwarded: bool,
    /// How many more had no words to read.
    pub unread: usize,
    /// Forwarded or quoted messages that could not be fetched.
    pub unfetched: usize,
    /// The scope for lack of which the chat's own talk is missing.
    pub lacks: Option<String>,
    /// The names of the files that came with the request, which [`Chat::file`] gives.
    pub files: Vec<String>,
    /// Files and documents that go with the talk.
    pub sources: Vec<GivenSource>,
    /// For a position in `sources`: the message that carried the file, or the person who imported it.
    pub brought: Vec<(usize, String)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outgoing {
    Text(String),
    /// Text that notifies these people.
    Call {
        people: Vec<String>,
        text: String,
    },
    Card(Card),
    /// A card made by [`Chat::create_card`].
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
    pub superior: Option<String>,
    pub department: Option<Department>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Department {
    pub id: String,
    pub name: String,
    pub leader: Option<String>,
}

/// The defaults suit a chat that is only a file: it has no people, and its cards do not stream.
#[async_trait]
pub trait Chat: Send + Sync {
    async fn bot_id(&self) -> Result<String>;

    /// Refuses as soon as it passes [`domain::limits::MESSAGES`].
    async fn history(&self, query: &HistoryQuery<'_>) -> Result<History>;

    /// One of [`History::files`]. All of them at once might not fit in memory.
    async fn file(&self, _position: usize) -> Result<Vec<u8>> {
        Err(Error::fatal("no file comes with a request here"))
    }

    /// Answers at `place` and returns the new message's id. For a while, a repeat with the same
    /// `key` sends nothing. A person's open id in place of a chat's id means their chat with the bot.
    async fn reply(&self, place: &Place, message: Outgoing, key: &str) -> Result<String>;

    async fn update_card(&self, message_id: &str, card: &Card) -> Result<()>;

    /// A card that can stream. Returns its id.
    async fn create_card(&self, _card: &Card) -> Result<String> {
        Err(Error::rejected(Cause::FeishuRefused, "cards cannot stream here"))
    }

    /// A change whose `sequence` is no higher than an earlier one's is skipped.
    async fn change_card(&self, _id: &str, _sequence: u64, _change: CardChange<'_>) -> Result<()> {
        Ok(())
    }

    /// Shows that a message is being worked on.
    async fn react(&self, _message_id: &str) -> Result<()> {
        Ok(())
    }

    /// Makes one of the bot's own messages urgent for this person.
    async fn buzz(&self, _message_id: &str, _person: &str) -> Result<()> {
        Ok(())
    }

    async fn standing(&self, _person: &str) -> Result<Standing> {
        Ok(Standing::default())
    }

    /// An address that opens the chat in the app.
    fn link(&self, _chat_id: &str) -> Option<String> {
        None
    }

    /// Names by open id.
    async fn members(&self, _chat_id: &str) -> Result<BTreeMap<String, String>> {
        Ok(BTreeMap::new())
    }

    async fn admins(&self, _chat_id: &str) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// A group's name.
    async fn name(&self, _chat_id: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// The bot's groups, the most lately active first.
    async fn groups(&self, _limit: usize) -> Result<Vec<Group>> {
        Ok(Vec::new())
    }

    async fn missing_scopes(&self) -> Result<Vec<&'static str>> {
        Ok(Vec::new())
    }

    /// Unix milliseconds on the groups' wall clock.
    fn wall_clock(&self, _at: i64) -> Option<DateTime> {
        None
    }
}
