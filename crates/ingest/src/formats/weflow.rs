//! WeFlow's exports of WeChat, as JSON and as a workbook. Its text export is in `wechat_text`.

use super::{Format, Input};
use crate::error::Problem;
use crate::json::{self, Object, Seen};
use crate::raw::{RawChat, RawMessage};
use crate::table::{Header, Row, Table};
use crate::time::Stamp;
use crate::wordless::MessageKind;

const TABLE: Table = Table {
    header: |row| Header::naming(row, "内容", &["发送者身份", "消息类型"]),
    row,
};

pub(super) struct WeFlow;

impl Format for WeFlow {
    fn recognises(&self, input: &Input) -> bool {
        input.has_object(is_message) || TABLE.recognises(input)
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        if TABLE.recognises(input) {
            return TABLE.read(input);
        }
        let mut chat = RawChat::default();
        json::walk(input.text(), |object, place| {
            if !object.has("localId") && !is_message(object) {
                // The compact form lists people once, by number.
                for sender in object.objects("senders") {
                    let name = sender.first(&["displayName", "nickname", "wxid"]);
                    chat.people.meet(&sender.text("senderID"), &name);
                }
                return Ok(Seen::Wrapper);
            }
            let account = object.first(&["senderID", "senderUsername"]);
            let sender = chat.people.meet(&account, &object.text("senderDisplayName"));
            let stamp = Stamp::read(&object.first(&["formattedTime", "createTime"]), place)?;
            let (kind, text) =
                kind_and_text(&object.first(&["type", "localType"]), &object.text("content"));
            chat.push_as(kind, RawMessage::new(place, &sender, stamp, &text))?;
            Ok(Seen::Message)
        })?;
        Ok(chat)
    }
}

fn is_message(object: &Object) -> bool {
    object.has("createTime") && (object.has("senderUsername") || object.has("senderID"))
}

fn row(row: &Row, chat: &mut RawChat) -> Result<(), Problem> {
    if row.text().is_empty() && row.first(&["消息类型"]).is_empty() {
        return Ok(());
    }
    let name = match row.first(&["发送者身份"]) {
        "我" | "" => row.first(&["群昵称", "发送者昵称", "发送者身份"]),
        name => name,
    };
    let sender = chat.people.meet(row.first(&["发送者微信ID"]), name);
    let stamp = Stamp::read(row.first(&["时间"]), row.place)?;
    let (kind, text) = kind_and_text(row.first(&["消息类型"]), row.text());
    chat.push_as(kind, RawMessage::new(row.place, &sender, stamp, &text))
}

fn kind_and_text(kind: &str, text: &str) -> (MessageKind, String) {
    if kind == "语音消息" { voice(text) } else { (MessageKind::of(kind), text.to_owned()) }
}

/// A recording has words only if the export wrote them out.
pub(super) fn voice(text: &str) -> (MessageKind, String) {
    let words = text.trim_start_matches("[语音转文字]").trim();
    let is_stand_in = words.starts_with(['[', '<']) || words.ends_with(".wav");
    (if is_stand_in { MessageKind::Attachment } else { MessageKind::Words }, words.to_owned())
}
