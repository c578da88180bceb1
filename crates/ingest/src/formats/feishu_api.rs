//! Feishu's own JSON: history items and `im.message.receive_v1` events.

use feishu::content::{self, Mention};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Format, Input};
use crate::error::{Cause, Excerpt, Place, Problem};
use crate::json::{self, Object, Seen, reason, scalar};
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::timeline::Timeline;

pub(super) struct FeishuApi;

impl Format for FeishuApi {
    fn recognises(&self, input: &Input) -> bool {
        input.has_object(|object| {
            is_message(object)
                || (!super::plain_json::is_message(object)
                    && !matches!(holds_no_message(object), Ok(false)))
        })
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let (mut chat, mut timeline) = (RawChat::default(), Timeline::default());
        json::walk(input.text(), |object, place| {
            if is_message(object) {
                timeline.add(message(object, place, &mut chat)?)?;
                return Ok(Seen::Message);
            }
            let is_aside = holds_no_message(object).map_err(|cause| cause.at(place))?;
            Ok(if is_aside { Seen::Aside } else { Seen::Wrapper })
        })?;
        timeline.add_to(chat)
    }
}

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

fn is_message(object: &Object) -> bool {
    let is_item =
        object.has("msg_type") && (object.object("body").is_some() || object.has("deleted"));
    is_item
        || object
            .object("message")
            .is_some_and(|inner| inner.has("message_type") || inner.has("message_id"))
}

/// Whether this is an empty page, or an event of another kind. An error for what hides messages.
fn holds_no_message(object: &Object) -> Result<bool, Cause> {
    if object.has("encrypt") {
        return Err(Cause::Encrypted);
    }
    let code = object.text("code");
    if object.has("msg") && !matches!(&*code, "" | "0") {
        return Err(Cause::FeishuRefusal(code.as_str().into()));
    }
    let event_type = object.object("header").map(|header| header.text("event_type"));
    Ok(event_type.is_some_and(|kind| !matches!(&*kind, "" | "im.message.receive_v1"))
        || object.has("challenge")
        || (object.has("has_more") && object.wrapped().is_none()))
}

/// A person's words, with their time in milliseconds.
fn message(
    object: &Object,
    place: &Place,
    chat: &mut RawChat,
) -> Result<Option<(i64, RawMessage)>, Problem> {
    let broken = |error| Cause::BrokenFeishuMessage(reason(&error)).at(place);
    let envelope: Envelope = serde_json::from_str(object.source).map_err(broken)?;
    let item = match envelope.message {
        Some(item) => item,
        None => serde_json::from_str(object.source).map_err(broken)?,
    };
    let sender = envelope.sender.unwrap_or_default();
    let from_bot = matches!(sender.sender_type.as_deref(), Some("app" | "bot"));
    let mentions = item.mentions.into_iter().flatten().map(|Mentioned { key, id, name }| {
        let open_id = open_id(id);
        chat.people.meet(&open_id, &name);
        Mention { key, open_id: open_id.into(), name }
    });
    let mentions: Vec<_> = mentions.collect();
    let kind = item.msg_type.trim().to_lowercase();
    // Kinds without words are left out, so a mangled kind would lose its message.
    if kind.is_empty() || !kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        let reason = format!("{:?} is no message type", Excerpt::from(&*item.msg_type));
        return Err(Cause::BrokenFeishuMessage(reason).at(place));
    }
    if from_bot || item.deleted == Some(true) || kind == "system" {
        return Ok(None);
    }
    // Feishu sends JSON inside a string; some export scripts unpack it.
    let body = item.body.and_then(|body| body.content).or(item.content);
    let body = body.map(|raw| scalar(&raw).unwrap_or_else(|| raw.get().to_owned()));
    let body = body.unwrap_or_default();
    let Some(text) = content::read(&kind, &body, &mentions) else {
        if matches!(&*kind, "text" | "post") && !body.is_empty() {
            Object::parse(&body).map_err(broken)?;
        }
        chat.unread += 1;
        return Ok(None);
    };
    let created = item.create_time.and_then(|time| scalar(&time)).unwrap_or_default();
    let name = sender.sender_name.or(sender.name).unwrap_or_default();
    let sender = chat.people.meet(&open_id(sender.id), &name);
    let raw = RawMessage::new(place, &sender, Stamp::read(&created, place)?, &text)
        .with_ids(item.message_id.unwrap_or_default(), item.parent_id.unwrap_or_default());
    Ok(Some((created.parse().ok().or(raw.stamp.rank()).unwrap_or_default(), raw)))
}
