//! A group's conversation, as every stage reads it.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::id::{ChatId, PersonId};
use crate::limits::{CHAT_TEXT_BYTES, CHAT_TEXT_PIECES};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    /// The sender's display name.
    pub sender: String,
    /// The group's wall clock, against which words such as 下周三 resolve. Pasted text may have none.
    pub time: Option<DateTime>,
    /// Mentions read `@Name`.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<String>,
}

/// Whether a task can hold this conversation in memory.
pub fn is_within_limits(messages: &[Message]) -> bool {
    let pieces = |message: &Message| {
        let is_end = |c: char| "。！？；.!?\n".contains(c);
        let sentences = message.text.split(is_end).filter(|words| !words.trim().is_empty());
        let figures =
            message.text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty());
        sentences.count() + figures.count()
    };
    messages.iter().map(|message| message.sender.len() + message.text.len()).sum::<usize>()
        <= CHAT_TEXT_BYTES
        && messages.iter().map(pieces).sum::<usize>() <= CHAT_TEXT_PIECES
}

/// How many messages on either side are shown with a cited one.
const NEIGHBOURS: usize = 2;

/// The positions of a message and its neighbours, in a chat of this length.
pub fn around(position: usize, length: usize) -> std::ops::Range<usize> {
    position.saturating_sub(NEIGHBOURS)..length.min(position + NEIGHBOURS + 1)
}

/// A message as its event announces it: not yet masked, and with no name for its sender.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incoming {
    pub place: Place,
    /// Sent to the bot one-to-one.
    pub private: bool,
    pub sender_id: PersonId,
    /// Unix milliseconds.
    pub sent_at: i64,
    pub text: String,
    /// Whom it mentions, less those known to be people.
    pub possible_bots: Vec<Mentioned>,
    /// The open ids of everyone it mentions, in order.
    pub mentions: Vec<PersonId>,
    pub kind: Kind,
    /// The message that it quotes or, in a thread, the thread's first.
    pub parent_id: Option<String>,
    /// It mentions everyone.
    pub broadcast: bool,
    /// The key of a voice message's sound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sound: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Typed by its sender.
    #[default]
    Words,
    /// A vote, a to-do, an event or the like. It has words, but they are never a command.
    Shared,
    /// Several messages forwarded as one, which must be fetched.
    Forward,
    Voice,
    /// A picture, a video or a file.
    Attachment,
    /// A sticker, a system notice, or a type that is new to us.
    Other,
}

/// Something that happened in a chat, other than a message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    Recalled {
        message_id: String,
    },
    BotAdded {
        chat_name: String,
    },
    BotRemoved,
    /// Someone opened their private chat with the bot for the first time.
    FirstVisit,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mentioned {
    pub open_id: PersonId,
    pub name: String,
}

/// Where something was asked, and so where the answer goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub chat_id: ChatId,
    /// Empty where there is nothing to answer, as for a welcome.
    pub message_id: String,
    pub thread_id: Option<String>,
}

impl Place {
    /// A person's chat with the bot.
    pub fn of_person(person: &PersonId) -> Self {
        Self::of_chat(&person.chat())
    }

    /// The chat itself, with no message to answer.
    pub fn of_chat(chat_id: &ChatId) -> Self {
        Self { chat_id: chat_id.to_owned(), message_id: String::new(), thread_id: None }
    }
}
