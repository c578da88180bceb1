//! Reading a verified event.

use domain::chat::{Incoming, Mentioned};
use domain::task::Place;
use serde_json::Value;

use crate::callback::Callback;
use crate::content::{self, Mention};

pub(crate) fn read(payload: &Value) -> Callback {
    let event = &payload["event"];
    let known = match payload["header"]["event_type"].as_str() {
        Some("im.message.receive_v1") => message(event).map(Callback::Message),
        Some("card.action.trigger") => {
            text(&event["operator"]["open_id"]).map(|operator| Callback::Click {
                operator,
                click: serde_json::from_value(event["action"]["value"].clone()).ok(),
            })
        }
        _ => None,
    };
    known.unwrap_or(Callback::Other)
}

pub(crate) fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// An event nests a mention's id, and history gives it as a plain string.
pub(crate) fn mention(entry: &Value) -> Mention {
    Mention {
        key: text(&entry["key"]).unwrap_or_default(),
        open_id: text(&entry["id"]["open_id"]).or_else(|| text(&entry["id"])).unwrap_or_default(),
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
    Some(Incoming {
        place: Place {
            chat_id: text(&message["chat_id"])?,
            message_id: text(&message["message_id"])?,
            thread_id: text(&message["thread_id"]),
        },
        private: message["chat_type"] == "p2p",
        sender_id: text(&event["sender"]["sender_id"]["open_id"])?,
        sent_at: message["create_time"].as_str()?.parse().ok()?,
        text: content::read(
            message["message_type"].as_str()?,
            message["content"].as_str()?,
            &mentions,
        )?,
        possible_bots: possible_bots
            .filter(|mention| !mention.open_id.is_empty())
            .map(|mention| Mentioned { open_id: mention.open_id, name: mention.name })
            .collect(),
    })
}
