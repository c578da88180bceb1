//! Reading a verified event.

use app::card::Fields;
use domain::chat::{Happening, Incoming, Kind, Mentioned, Place};
use serde_json::Value;

use crate::callback::Callback;
use crate::card::click_named;
use crate::content::{self, Mention};

pub(crate) fn read(payload: &Value) -> Callback {
    let event = &payload["event"];
    let happened = |happening| {
        let (chat_id, event_id) = (id(&event["chat_id"])?, text(&payload["header"]["event_id"])?);
        Some(Callback::Happened { chat_id, event_id, happening })
    };
    let known = match payload["header"]["event_type"].as_str() {
        Some("im.message.receive_v1") => message(event).map(Callback::Message),
        Some("card.action.trigger") => click(event),
        Some("im.message.recalled_v1") => text(&event["message_id"])
            .and_then(|message_id| happened(Happening::Recalled { message_id })),
        Some("im.chat.member.bot.added_v1") => {
            happened(Happening::BotAdded { chat_name: text(&event["name"]).unwrap_or_default() })
        }
        Some("im.chat.member.bot.deleted_v1") => happened(Happening::BotRemoved),
        Some("im.chat.access_event.bot_p2p_chat_entered_v1")
            if text(&event["last_message_id"]).is_none() =>
        {
            happened(Happening::FirstVisit)
        }
        _ => None,
    };
    known.unwrap_or(Callback::Other)
}

fn click(event: &Value) -> Option<Callback> {
    let action = &event["action"];
    let click = match &action["value"] {
        Value::String(value) => serde_json::from_str(value).ok(),
        value => serde_json::from_value(value.clone()).ok(),
    };
    let fields = action["form_value"].as_object().into_iter().flatten();
    Some(Callback::Click {
        operator: id(&event["operator"]["open_id"])?,
        click: click.or_else(|| click_named(action["name"].as_str()?)),
        fields: Fields(
            fields.filter_map(|(name, value)| Some((name.clone(), text(value)?))).collect(),
        ),
    })
}

pub(crate) fn kind_of(message_type: &str) -> Kind {
    match message_type {
        "text" | "post" => Kind::Words,
        "merge_forward" => Kind::Forward,
        "audio" => Kind::Voice,
        "image" | "file" | "folder" | "media" => Kind::Attachment,
        "todo" | "vote" | "interactive" | "location" | "video_chat" => Kind::Shared,
        "share_calendar_event" | "calendar" | "general_calendar" => Kind::Shared,
        _ => Kind::Other,
    }
}

pub(crate) fn id<T: From<String>>(value: &Value) -> Option<T> {
    text(value).map(T::from)
}

pub(crate) fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// An event nests a mention's id, and history gives it as a plain string.
pub(crate) fn mention(entry: &Value) -> Mention {
    Mention {
        key: text(&entry["key"]).unwrap_or_default(),
        open_id: id(&entry["id"]["open_id"]).or_else(|| id(&entry["id"])).unwrap_or_default(),
        name: text(&entry["name"]).unwrap_or_default(),
    }
}

pub(crate) fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn message(event: &Value) -> Option<Incoming> {
    if event["sender"]["sender_type"] != "user" {
        return None;
    }
    let message = &event["message"];
    let mentions: Vec<Mention> = entries(&message["mentions"]).map(mention).collect();
    let possible_bots = entries(&message["mentions"])
        .filter(|entry| entry["mentioned_type"] != "user")
        .map(mention);
    let (message_type, body) = (message["message_type"].as_str()?, message["content"].as_str()?);
    let words = content::read(message_type, body, &mentions).unwrap_or_default();
    let mut uploads = content::uploads(message_type, body);
    let kind = match kind_of(message_type) {
        // Already recalled, or a post that holds only pictures and files.
        Kind::Words if words.is_empty() && !uploads.is_empty() => Kind::Attachment,
        Kind::Words if words.is_empty() => Kind::Other,
        kind => kind,
    };
    let everyone = |(at, found): (usize, &str)| {
        !words[at + found.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
    };
    Some(Incoming {
        kind,
        sound: uploads.pop().filter(|_| kind == Kind::Voice).map(|(key, _)| key),
        parent_id: text(&message["parent_id"]),
        broadcast: body.contains("@_all") || words.match_indices("@all").any(everyone),
        mentions: mentions
            .iter()
            .map(|mention| mention.open_id.clone())
            .filter(|id| !id.is_empty())
            .collect(),
        place: Place {
            chat_id: id(&message["chat_id"])?,
            message_id: text(&message["message_id"])?,
            thread_id: text(&message["thread_id"]),
        },
        private: message["chat_type"] == "p2p",
        sender_id: id(&event["sender"]["sender_id"]["open_id"])?,
        sent_at: message["create_time"].as_str()?.parse().ok()?,
        text: words,
        possible_bots: possible_bots
            .filter(|mention| !mention.open_id.is_empty())
            .map(|mention| Mentioned { open_id: mention.open_id, name: mention.name })
            .collect(),
    })
}
