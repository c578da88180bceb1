//! Slack's export and its `conversations.history` pages. `users.json` may stand in the same text.

use domain::language::patterns::{pattern, patterns};
use html_escape::decode_html_entities;
use regex::Captures;

use super::{Format, Input, markup};
use crate::error::Problem;
use crate::json::{self, Object, Seen};
use crate::people::People;
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::timeline::Timeline;

/// Every other subtype is a bot's message or a line such as "has joined the channel".
const SPOKEN: [&str; 5] = ["", "thread_broadcast", "reply_broadcast", "me_message", "file_share"];
const NAMES: &[&str] = &["real_name", "display_name", "name"];

patterns! { pattern:
    /// `<@U123>`, `<#C123|general>`, `<!here>`, `<https://example.com|the test>`.
    REFERENCE = r"<((?:[@#!]|[a-z]+:)[^<>|\s]+)(?:\|([^<>]*))?>";
}

pub(super) struct Slack;

impl Format for Slack {
    fn recognises(&self, input: &Input) -> bool {
        input.has_object(|object| {
            let is_message = object.text("type") == "message" && object.text("ts").contains('.');
            is_message
                || (object.has("ts") && object.has("user_profile"))
                || (object.has("team_id") && object.has("profile"))
        })
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let (mut chat, mut timeline) = (RawChat::default(), Timeline::default());
        json::walk(input.text(), |object, place| {
            if let Some(profile) = object.object("profile") {
                let name = Some(profile.first(NAMES)).filter(|name| !name.is_empty());
                chat.people.meet(&object.text("id"), &name.unwrap_or_else(|| object.first(NAMES)));
                return Ok(Seen::Aside);
            }
            if !object.has("ts") {
                return Ok(Seen::Wrapper);
            }
            let sender = chat.people.meet(&object.text("user"), &name(object));
            let is_spoken =
                SPOKEN.contains(&&*object.text("subtype")) && object.text("bot_id").is_empty();
            let (ts, text) = (object.text("ts"), object.text("text"));
            if is_spoken && text.trim().is_empty() {
                chat.unread += 1;
            } else if is_spoken {
                let microseconds = (ts.parse::<f64>().unwrap_or_default() * 1e6) as i64;
                let parent = Some(object.text("thread_ts")).filter(|parent| *parent != ts);
                let raw = RawMessage::new(place, &sender, Stamp::read(&ts, place)?, &text);
                timeline.add([(microseconds, raw.with_ids(ts, parent.unwrap_or_default()))])?;
            }
            Ok(Seen::Message)
        })?;
        // Only now, since a later message may be what names a person.
        timeline.texts().for_each(|text| *text = shown(text, &chat.people));
        timeline.add_to(chat)
    }
}

fn name(message: &Object) -> String {
    message
        .object("user_profile")
        .map_or_else(|| message.text("user_name"), |profile| profile.first(NAMES))
}

fn shown(text: &str, people: &People) -> String {
    let text = REFERENCE.replace_all(text, |found: &Captures| {
        let (target, label) = (&found[1], found.get(2).map(|label| label.as_str()));
        match (target.split_at_checked(1), label) {
            (Some(("@", id)), _) => format!("@{}", people.name(id).or(label).unwrap_or(id)),
            (Some(("#", id)), _) => format!("#{}", label.unwrap_or(id)),
            (Some(("!", "here" | "channel" | "everyone")), _) => "@all".to_owned(),
            (Some(("!", _)), Some(label)) => label.to_owned(),
            (_, Some(label)) if target.ends_with(label) => label.to_owned(),
            (_, Some(label)) => format!("[{label}]({target})"),
            (_, None) => target.to_owned(),
        }
    });
    decode_html_entities(&markup::plain(&text)).into_owned()
}
