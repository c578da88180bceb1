//! The JSON of QQ Chat Exporter, for versions of QQ that export no text themselves.

use jiff::Timestamp;

use super::{Format, Input};
use crate::error::Problem;
use crate::json::{self, Seen};
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::wordless::MessageKind;

pub(super) struct QqExporter;

impl Format for QqExporter {
    fn recognises(&self, input: &Input) -> bool {
        input.has_object(|object| {
            object.object("content").is_some()
                && object.object("sender").is_some_and(|sender| sender.has("uin"))
        })
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let mut chat = RawChat::default();
        json::walk(input.text(), |object, place| {
            let (Some(from), Some(content)) = (object.object("sender"), object.object("content"))
            else {
                return Ok(Seen::Wrapper);
            };
            let sender = chat.people.meet(&from.first(&["uin", "uid"]), &from.text("name"));
            // It writes UTC, which is not the group's clock.
            let time = object.text("timestamp");
            let epoch = time.parse().map(|instant: Timestamp| instant.as_second().to_string());
            let stamp = Stamp::read(&epoch.unwrap_or(time), place)?;
            let parent = content.object("reply").map(|reply| reply.text("referencedMessageId"));
            let raw = RawMessage::new(place, &sender, stamp, &content.text("text"))
                .with_ids(object.first(&["messageId", "id"]), parent.unwrap_or_default());
            let marks = ["isSystemMessage", "system", "isRecalled", "recalled"];
            let is_system = marks.iter().any(|mark| object.is(mark));
            chat.push_as(if is_system { MessageKind::System } else { MessageKind::Words }, raw)?;
            Ok(Seen::Message)
        })?;
        Ok(chat)
    }
}
