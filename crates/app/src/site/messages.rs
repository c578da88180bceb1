//! A group's messages, for an agent that writes a draft of its own.

use crate::rate;
use std::fmt;
use std::str::FromStr;

use domain::chat::{Message, Place};
use domain::guard::injection::{Verdict, screen};
use domain::id::ChatId;
use domain::language::Language;
use domain::limits::REQUESTS_PER_MINUTE;
use domain::request::Window;
use serde_json::json;

use super::personal::views;
use super::sessions::Visitor;
use super::{Answer, Site};
use crate::chats::{Chats, Rosters};
use crate::ports::HistoryQuery;
use crate::wording::{Reply, Say};
use crate::{Error, Result};

/// A page ends early once its text is this long.
const PAGE_BYTES: usize = 300_000;

views! {
    pub struct MessagePage {
        /// Goes with a draft, so that it is checked against the same stretch of the chat.
        reading: String,
        /// Oldest first, with personal data masked.
        messages: Vec<ListedMessage>,
        /// The `after` of the next page, if there is one.
        next: Option<String>,
    }

    struct ListedMessage {
        /// What a draft cites.
        id: String,
        sender: String,
        /// On the group's clock.
        time: Option<String>,
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        reply_to: Option<String>,
    }
}

/// The stretch of a chat that was read. A window such as "today" moves, so it is counted from `at`.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub window: Window,
    pub at: i64,
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", json!(self.window).as_str().unwrap_or_default(), self.at)
    }
}

impl FromStr for Reading {
    type Err = ();

    fn from_str(text: &str) -> std::result::Result<Self, ()> {
        let (window, at) = text.split_once('-').ok_or(())?;
        let window = serde_json::from_value(window.into()).map_err(drop)?;
        Ok(Self { window, at: at.parse().map_err(drop)? })
    }
}

impl From<Message> for ListedMessage {
    fn from(Message { id, sender, time, text, reply_to }: Message) -> Self {
        let time = time.map(|time| time.strftime("%Y-%m-%d %a %H:%M").to_string());
        Self { id, sender, time, text, reply_to }
    }
}

/// Up to `limit` of the messages that follow the one with the id `after`. `None` if the
/// visitor is not in the group.
pub async fn messages(
    site: &Site,
    visitor: &Visitor,
    group: &ChatId,
    window: Window,
    (after, limit): (Option<&str>, usize),
) -> Result<Option<Answer<MessagePage>>> {
    if rate::take(&site.db, &visitor.id).await? > REQUESTS_PER_MINUTE {
        return Ok(Some(Err(Reply::TooManyRequests.words(Language::En))));
    }
    let Some(roster) = Rosters(&site.db).for_member(&*site.chat, group, &visitor.id).await? else {
        return Ok(None);
    };
    let (place, at) = (Place::of_chat(group), site.db.now());
    let query = HistoryQuery {
        names: &roster.names,
        spoken: &Chats(&site.db).spoken(group).await?,
        ..HistoryQuery::until(&place, false, window, at)
    };
    let history = match site.chat.history(&query).await {
        Err(Error::Rejected(failure)) => {
            return Ok(Some(Err(Say::Cause(failure.cause).words(Language::En))));
        }
        history => history?,
    };
    if let Some(scope) = history.lacks {
        return Ok(Some(Err(format!("the app lacks the Feishu scope {scope}"))));
    }
    let Some((mut messages, next)) = page(history.messages, after, limit) else {
        return Ok(Some(Err("after names no message in this window".to_owned())));
    };
    // As for our own model: the reader is one too.
    messages.retain(|message| {
        screen(&message.text).verdict != Verdict::Block
            && !site.defaults.policy.rules.denies(&message.text)
    });
    site.vault.mask_messages(group, &mut messages).await?;
    let messages = messages.into_iter().map(ListedMessage::from).collect();
    Ok(Some(Ok(MessagePage { reading: Reading { window, at }.to_string(), messages, next })))
}

/// With the id of its last message, if more follow. `None` if `after` is not there.
fn page(
    mut messages: Vec<Message>,
    after: Option<&str>,
    limit: usize,
) -> Option<(Vec<Message>, Option<String>)> {
    if let Some(after) = after {
        messages.drain(..=messages.iter().position(|message| message.id == after)?);
    }
    let mut bytes = 0;
    let fits = |message: &&Message| {
        bytes += json!(message).to_string().len();
        bytes <= PAGE_BYTES
    };
    let count = messages.iter().take(limit).take_while(fits).count().max(1);
    let next = (count < messages.len()).then(|| messages[count - 1].id.clone());
    messages.truncate(count);
    Some((messages, next))
}
