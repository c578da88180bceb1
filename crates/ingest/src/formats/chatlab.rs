//! ChatLab's exchange format, as JSON or JSON Lines. Several exporters of WeChat and QQ write it.

use super::{Format, Input};
use crate::error::Problem;
use crate::json::{self, Object, Seen};
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::wordless::MessageKind;

/// The group knows a person by the first.
const NAMES: &[&str] = &["groupNickname", "accountName"];

pub(super) struct ChatLab;

impl Format for ChatLab {
    fn recognises(&self, input: &Input) -> bool {
        input.has_object(|object| {
            object.has("chatlab") || (object.has("sender") && object.has("accountName"))
        })
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let mut chat = RawChat::default();
        json::walk(input.text(), |object, place| {
            if !object.has("sender") {
                for member in object.objects("members").chain([object.clone()]) {
                    chat.people.meet(&member.text("platformId"), &member.first(NAMES));
                }
                return Ok(if object.has("_type") { Seen::Aside } else { Seen::Wrapper });
            }
            let account = object.text("sender");
            let is_known = chat.people.name(&account).is_some();
            let name = object.first(if is_known { &NAMES[..1] } else { NAMES });
            let sender = chat.people.meet(&account, &name);
            let stamp = Stamp::read(&object.text("timestamp"), place)?;
            let (kind, text) = kind_and_text(object);
            let raw = RawMessage::new(place, &sender, stamp, &text)
                .with_ids(object.text("platformMessageId"), object.text("replyToMessageId"));
            chat.push_as(kind, raw)?;
            Ok(Seen::Message)
        })?;
        Ok(chat)
    }
}

fn kind_and_text(message: &Object) -> (MessageKind, String) {
    let text = message.text("content");
    match &*message.text("type") {
        // Text, and a reply.
        "" | "0" | "25" => (MessageKind::Words, text),
        "2" => super::weflow::voice(&text),
        // A nudge, a system line and a recalled message.
        "22" | "80" | "81" => (MessageKind::System, text),
        _ => (MessageKind::Attachment, text),
    }
}
