//! The JSON of the official Lark CLI's `im` commands. It has turned each body into text, lists the
//! newest first, gives times to the minute, and keeps a thread's replies inside its first message.

use domain::language::patterns::{pattern, patterns};
use html_escape::decode_html_entities;

use super::{Format, Input};
use crate::error::{Cause, Place, Problem};
use crate::json::{self, Object, Seen};
use crate::lines;
use crate::raw::{RawChat, RawMessage};
use crate::time::Stamp;
use crate::timeline::Timeline;

patterns! { pattern:
    /// `[2026-11-02T09:30:05+08:00] 苏晚:`, above each message of a forward.
    FORWARDED = r"^ *\[([0-9]{4}-[-0-9]+T[-+:0-9Z]+|unknown)\] (.+):$";
    /// What stands for a picture, a file or a body that the CLI could not read.
    STAND_IN = r"(?x)!?\[(?:Image|Media|Voice|Sticker|(?:Chat|User)\ card)(?::\ [^\]]*)?\](?:\(img_[^)]*\))?
        | \[(?:Invalid\ [a-z\ ]+\ JSON|Rich\ text\ message)\]
        | <(?:file|folder|video|audio|hongbao)\b[^>]*/> | </?forwarded_messages/?>";
}

pub(super) struct LarkCli;

impl Format for LarkCli {
    fn recognises(&self, input: &Input) -> bool {
        input.has_object(|object| is_message(object) || is_failure(object))
    }

    fn read(&self, input: &Input) -> Result<RawChat, Problem> {
        let (mut chat, mut timeline) = (RawChat::default(), Timeline::default());
        json::walk(input.text(), |object, place| {
            if is_failure(object) {
                let code = object.object("error").map(|error| error.first(&["code", "type"]));
                return Err(Cause::FeishuRefusal((*code.unwrap_or_default()).into()).at(place));
            }
            if !object.has("msg_type") {
                let is_empty_page = object.has("has_more") && object.wrapped().is_none();
                return Ok(if is_empty_page { Seen::Aside } else { Seen::Wrapper });
            }
            // Only the command that lists one thread gives the oldest first.
            timeline.is_newest_first |= !object.has("thread_id") || object.has("thread_replies");
            let is_cut = object.is("thread_has_more") || object.is("thread_replies_error");
            chat.absent += usize::from(is_cut);
            let (root, mut group) =
                (object.text("message_id"), said(object, "", place, &mut chat)?);
            for reply in object.objects("thread_replies").filter(|r| r.text("message_id") != root) {
                group.extend(said(&reply, &root, place, &mut chat)?);
            }
            timeline.add(group)?;
            Ok(Seen::Message)
        })?;
        timeline.add_to(chat)
    }
}

fn is_message(object: &Object) -> bool {
    ["msg_type", "message_id", "content"].iter().all(|key| object.has(key))
        && object.object("sender").is_some()
        && object.text("create_time").contains(':')
}

fn is_failure(object: &Object) -> bool {
    object.text("ok") == "false" && object.object("error").is_some()
}

/// The message, or the messages that it forwards.
fn said(
    item: &Object,
    root: &str,
    place: &Place,
    chat: &mut RawChat,
) -> Result<Vec<(i64, RawMessage)>, Problem> {
    for mention in item.objects("mentions") {
        chat.people.meet(&mention.text("id"), &mention.text("name"));
    }
    let (kind, content) = (item.text("msg_type").trim().to_lowercase(), item.text("content"));
    if item.is("deleted") || kind == "system" {
        return Ok(Vec::new());
    }
    let sender = item.object("sender").ok_or_else(|| Cause::NoSender.at(place))?;
    if matches!(&*sender.text("sender_type"), "app" | "bot") {
        return Ok(Vec::new());
    }
    let stamp = Stamp::read(&item.text("create_time"), place)?;
    let (id, rank) = (item.text("message_id"), stamp.rank().unwrap_or_default());
    let mut said = Vec::new();
    if kind == "merge_forward" {
        let head = |line, _| FORWARDED.captures(line).map(|found| found.extract::<2>().1);
        for (block, number) in lines::blocks(&content, head).zip(1..) {
            let ([time, name], text) = (block.head, lines::filled(block.body).collect::<Vec<_>>());
            let stamp = Stamp::parse(time).unwrap_or_default();
            let raw = RawMessage::new(place, name, stamp, &words("post", &text.join("\n")));
            said.push(raw.with_ids(format!("{id}-{number}"), String::new()));
        }
        chat.absent += usize::from(said.is_empty());
    } else {
        let sender = chat.people.meet(&sender.text("id"), &sender.first(&["name", "sender_name"]));
        let parent = Some(item.text("reply_to")).filter(|parent| !parent.is_empty());
        let raw = RawMessage::new(place, &sender, stamp, &words(&kind, &content));
        said.push(raw.with_ids(id, parent.unwrap_or_else(|| root.to_owned())));
    }
    chat.unread += said.extract_if(.., |raw| raw.text.trim().is_empty()).count();
    Ok(said.into_iter().map(|raw| (rank, raw)).collect())
}

fn words(kind: &str, content: &str) -> String {
    let inner = || lines::filled(content).filter(|line| !line.starts_with('<'));
    match kind {
        "text" | "post" => STAND_IN.replace_all(content, "").into_owned(),
        "todo" | "calendar" | "share_calendar_event" | "general_calendar" => {
            decode_html_entities(&inner().collect::<Vec<_>>().join("\n")).into_owned()
        }
        _ => String::new(),
    }
}
