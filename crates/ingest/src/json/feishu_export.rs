//! Feishu's own JSON: history items and `im.message.receive_v1` events.

use std::collections::HashMap;

use domain::limits::MESSAGES;
use feishu::content::{self, Mention};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Object, reason, scalar};
use crate::draft::{Draft, Drafts};
use crate::error::{Cause, Excerpt, Place, Problem};
use crate::time::Stamp;

/// An event has its message beside the sender. A history item is the message, with the sender in it.
#[derive(Deserialize)]
struct Envelope {
    sender: Option<Sender>,
    message: Option<Item>,
}

#[derive(Deserialize)]
struct Item {
    message_id: Option<String>,
    #[serde(alias = "message_type")]
    msg_type: String,
    create_time: Option<Box<RawValue>>,
    parent_id: Option<String>,
    deleted: Option<bool>,
    body: Option<Body>,
    content: Option<Box<RawValue>>,
    mentions: Option<Vec<Mentioned>>,
}

#[derive(Deserialize)]
struct Body {
    content: Option<Box<RawValue>>,
}

#[derive(Deserialize, Default)]
struct Sender {
    #[serde(alias = "sender_id")]
    id: Option<UserId>,
    sender_type: Option<String>,
    sender_name: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
struct Mentioned {
    key: String,
    id: Option<UserId>,
    name: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum UserId {
    Plain(String),
    Several { open_id: Option<String>, user_id: Option<String> },
}

fn open_id(id: Option<UserId>) -> String {
    match id {
        Some(UserId::Plain(id)) => id,
        Some(UserId::Several { open_id, user_id }) => open_id.or(user_id).unwrap_or_default(),
        None => String::new(),
    }
}

fn nested<'a>(object: &Object<'a>, key: &str) -> Option<Object<'a>> {
    serde_json::from_str(object.get(key)?.get()).ok()
}

pub(super) fn is_message(object: &Object) -> bool {
    let is_item = object.contains_key("msg_type")
        && (nested(object, "body").is_some() || object.contains_key("deleted"));
    is_item
        || nested(object, "message").is_some_and(|inner| {
            ["message_type", "message_id"].iter().any(|key| inner.contains_key(*key))
        })
}

/// Whether this is an empty page, or an event of another kind. An error for what hides messages.
pub(super) fn holds_no_message(object: &Object) -> Result<bool, Cause> {
    let text = |object: &Object, key| scalar(object.get(key)?);
    if object.contains_key("encrypt") {
        return Err(Cause::Encrypted);
    }
    if let Some(code) = text(object, "code").filter(|code| code != "0")
        && object.contains_key("msg")
    {
        return Err(Cause::FeishuRefusal(code.as_str().into()));
    }
    let event_type = nested(object, "header").and_then(|header| text(&header, "event_type"));
    Ok(event_type.is_some_and(|kind| kind != "im.message.receive_v1")
        || object.contains_key("challenge")
        || (object.contains_key("has_more") && super::wrapped(object).is_none()))
}

/// Holds messages back until the file ends, since a later mention may be what names a sender.
#[derive(Default)]
pub(super) struct FeishuExport {
    /// With their times in milliseconds.
    drafts: Vec<(u64, Draft)>,
    positions: HashMap<String, usize>,
    names: HashMap<String, String>,
}

impl FeishuExport {
    pub(super) fn push(&mut self, value: &RawValue, place: Place) -> Result<(), Problem> {
        let broken = |error| Cause::BrokenFeishuMessage(reason(&error)).at(&place);
        let envelope: Envelope = serde_json::from_str(value.get()).map_err(broken)?;
        let item = match envelope.message {
            Some(item) => item,
            None => serde_json::from_str(value.get()).map_err(broken)?,
        };
        let sender = envelope.sender.unwrap_or_default();
        let from_bot = matches!(sender.sender_type.as_deref(), Some("app" | "bot"));
        let mentions = self.mentions(item.mentions.unwrap_or_default());
        let kind = item.msg_type.trim().to_lowercase();
        // Kinds without words are left out, so a mangled kind would lose its message unnoticed.
        if kind.is_empty() || !kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            let reason = format!("{:?} is no message type", Excerpt::from(&*item.msg_type));
            return Err(Cause::BrokenFeishuMessage(reason).at(&place));
        }
        if from_bot || item.deleted == Some(true) || kind == "system" {
            return Ok(());
        }
        // Feishu sends JSON inside a string; some export scripts unpack it.
        let body = item.body.and_then(|body| body.content).or(item.content);
        let body = body.map(|raw| scalar(&raw).unwrap_or_else(|| raw.get().to_owned()));
        let body = body.unwrap_or_default();
        let Some(text) = content::read(&kind, &body, &mentions) else {
            let has_words = matches!(&*kind, "text" | "post") && !body.is_empty();
            return match serde_json::from_str::<Object>(&body) {
                Err(error) if has_words => Err(broken(error)),
                _ => Ok(()),
            };
        };
        let created = item.create_time.and_then(|time| scalar(&time)).unwrap_or_default();
        let stamp = Stamp::parse(&created)
            .ok_or_else(|| Cause::BadTime(created.as_str().into()).at(&place))?;
        let id = open_id(sender.id);
        let name = sender.sender_name.or(sender.name).filter(|name| !name.is_empty());
        if let Some(name) = name.as_ref().filter(|_| !id.is_empty()) {
            self.names.insert(id.clone(), name.clone());
        }
        let reply_to = item.parent_id.filter(|parent| !parent.is_empty());
        let sender = name.unwrap_or(id);
        let draft = Draft { place, id: item.message_id, sender, stamp, text, reply_to };
        self.keep(created.parse().unwrap_or_default(), draft)
    }

    fn mentions(&mut self, mentioned: Vec<Mentioned>) -> Vec<Mention> {
        let mentions = mentioned.into_iter().map(|Mentioned { key, id, name }| {
            let open_id = open_id(id);
            if !open_id.is_empty() && !name.is_empty() {
                self.names.insert(open_id.clone(), name.clone());
            }
            Mention { key, open_id, name }
        });
        mentions.collect()
    }

    /// Feishu delivers an event again and pages overlap, so an exact repeat counts once.
    fn keep(&mut self, created: u64, draft: Draft) -> Result<(), Problem> {
        if let Some(id) = &draft.id {
            let first = *self.positions.entry(id.clone()).or_insert(self.drafts.len());
            if self.drafts.get(first).is_some_and(|(at, d)| *at == created && d.text == draft.text)
            {
                return Ok(());
            }
        }
        if self.drafts.len() == MESSAGES {
            return Err(Cause::TooManyMessages.into());
        }
        self.drafts.push((created, draft));
        Ok(())
    }

    pub(super) fn add_to(mut self, drafts: &mut Drafts) -> Result<(), Problem> {
        // Reversing first keeps messages of the same millisecond in order.
        let created = |entry: Option<&(u64, Draft)>| entry.map(|(created, _)| *created);
        if created(self.drafts.first()) > created(self.drafts.last()) {
            self.drafts.reverse();
        }
        self.drafts.sort_by_key(|(created, _)| *created);
        self.drafts.into_iter().try_for_each(|(_, mut draft)| {
            if let Some(name) = self.names.get(&draft.sender) {
                draft.sender.clone_from(name);
            }
            drafts.push(draft)
        })
    }
}
