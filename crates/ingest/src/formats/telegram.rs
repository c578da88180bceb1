//! The `result.json` that Telegram Desktop exports.

use serde_json::value::RawValue;

use super::{Format, Input};
use crate::error::{Cause, Place, Problem};
use crate::json::{self, Object, Seen, scalar};
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::wordless::MessageKind;

pub(super) struct Telegram;

impl Format for Telegram {
    fn recognises(&self, input: &Input) -> bool {
        input.has_object(|object| {
            let has_account = object.has("from_id") || object.has("actor_id");
            object.has("date_unixtime")
                || (has_account && matches!(&*object.text("type"), "message" | "service"))
                || all_chats(object).is_some()
        })
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let mut chat = RawChat::default();
        json::walk(input.text(), |object, place| {
            let Some(chats) = all_chats(object) else { return message(object, place, &mut chat) };
            let mut chats = chats.objects("list").filter(|chat| !chat.list("messages").is_empty());
            match (chats.next(), chats.next()) {
                (Some(first), Some(second)) => {
                    let [first, second] = [first, second].map(|chat| chat.first(&["name", "type"]));
                    return Err(Cause::SeveralChats((*first).into(), (*second).into()).into());
                }
                (Some(only), None) => {
                    json::walk(only.source, |object, place| message(object, place, &mut chat))?
                }
                _ => {}
            }
            Ok(Seen::Aside)
        })?;
        Ok(chat)
    }
}

/// What an export of the whole account holds.
fn all_chats<'a>(object: &Object<'a>) -> Option<Object<'a>> {
    object.object("chats").filter(|chats| chats.has("list"))
}

fn message(object: &Object, place: &Place, chat: &mut RawChat) -> Result<Seen, Problem> {
    let time = object.first(&["date", "date_unixtime"]);
    if time.is_empty() {
        return Ok(Seen::Wrapper);
    }
    // A forward is its author's words. A deleted account has only its id.
    let sender = object.first(&["forwarded_from", "from", "from_id"]);
    let text = object.text("text") + &object.list("text").into_iter().map(part).collect::<String>();
    let raw = RawMessage::new(place, &sender, Stamp::read(&time, place)?, &text)
        .with_ids(object.text("id"), object.text("reply_to_message_id"));
    let kind =
        if object.text("type") == "service" { MessageKind::System } else { MessageKind::Words };
    chat.push_as(kind, raw)?;
    Ok(Seen::Message)
}

/// Text with any style is a list of strings and styled parts.
fn part(part: &RawValue) -> String {
    let Ok(styled) = Object::parse(part.get()) else { return scalar(part).unwrap_or_default() };
    let text = styled.text("text");
    match &*styled.text("type") {
        "strikethrough" => String::new(),
        "text_link" => format!("[{text}]({})", styled.text("href")),
        "blockquote" => format!("> {}\n", text.trim_end().replace('\n', "\n> ")),
        "mention_name" if !text.starts_with('@') => format!("@{text}"),
        _ => text,
    }
}
