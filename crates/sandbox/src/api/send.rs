//! Sending messages and files.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::history::NOT_IN_CHAT;
use super::{Answered, Call, MEGABYTE, data};
use crate::card::{self, items};
use crate::refusal::{Refusal, ensure, invalid, refusal, valid};
use crate::tenant::{MINUTE, new_id};
use crate::throttle::Rate;
use crate::{File, Message, Tenant};

pub(super) const PER_CHAT: Rate = Rate::per_second(5).refused_with(400, 230_020);
pub(super) const BAD_REQUEST: i64 = 230_001;

pub(super) fn bad_card(cause: impl std::fmt::Display) -> Refusal {
    refusal(230_099, format!("Failed to create card content, ext={cause}"))
}

/// The `content` of a call, which is JSON in a string.
pub(super) fn content_of(call: &Call, kind: &str) -> Result<Value, Refusal> {
    let text = call.text("content")?;
    ensure(
        text.len() <= if kind == "text" { 150 * 1024 } else { card::MOST_BYTES },
        230_025,
        "The message is too long",
    )?;
    serde_json::from_str(text).map_err(|_| refusal(BAD_REQUEST, "content is not JSON"))
}

fn is_post(content: &Value) -> bool {
    let fits = |paragraph: &Value| {
        let nodes = items(paragraph);
        let known = |node: &Value| {
            ["text", "a", "at", "img", "media", "emotion", "code_block", "hr", "md"]
                .iter()
                .any(|tag| node["tag"] == *tag)
        };
        paragraph.is_array()
            && nodes.iter().all(|node| known(node) && (node["tag"] != "md" || nodes.len() == 1))
    };
    let locales = content.as_object().filter(|locales| !locales.is_empty());
    locales.is_some_and(|locales| {
        locales.values().all(|post| {
            post["content"].as_array().is_some_and(|paragraphs| paragraphs.iter().all(fits))
        })
    })
}

impl Tenant {
    /// Whether the bot may show this in its chat.
    pub(super) fn admit(&self, message: &Message) -> Result<(), Refusal> {
        static PERSONAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)\b1[3-9][0-9]{9}\b|[\w.+-]+@[\w-]+\.[a-z]{2,}")
                .expect("a valid pattern")
        });
        let content = &message.content;
        let fits = match message.kind.as_str() {
            "interactive" => {
                card::check(self, &message.chat_id, content).map(|()| true).map_err(bad_card)?
            }
            "text" => content["text"].as_str().is_some_and(|text| !text.is_empty()),
            "post" => is_post(content),
            "file" => {
                let kind =
                    content["file_key"].as_str().and_then(|key| self.hidden.file_types.get(key));
                ensure(
                    kind.is_none_or(|kind| kind != "opus" && kind != "mp4"),
                    230_055,
                    "The file's type does not match the message's",
                )?;
                self.attachment(message).is_some()
            }
            _ => false,
        };
        ensure(fits, BAD_REQUEST, "The content does not fit the message type")?;
        ensure(
            !self.leak_check || !PERSONAL.is_match(&message.shown()),
            230_028,
            "The messages do NOT pass the audit",
        )
    }

    /// The answer to a call whose `uuid` made a message within the hour.
    fn repeated(&self, call: &Call) -> Result<Option<Value>, Refusal> {
        let id = call.optional("uuid", 50)?.and_then(|uuid| self.uuids.get(uuid));
        let earlier =
            id.filter(|id| self.age(id) < 60 * MINUTE).and_then(|id| self.find_message(id));
        Ok(earlier.map(|message| self.listed(message, call)))
    }

    fn post_as_bot(&mut self, call: &Call, place: Message) -> Answered {
        self.throttle(&place.chat_id, PER_CHAT)?;
        let kind = call.text("msg_type")?;
        let sent = content_of(call, kind)?;
        let card_id = (kind == "interactive" && sent["type"] == "card")
            .then(|| sent["data"]["card_id"].as_str().unwrap_or_default());
        let message = Message {
            id: new_id("om_"),
            kind: kind.to_owned(),
            content: card_id.map_or_else(|| Ok(sent.clone()), |id| self.unsent_card(id))?,
            // Not the clock, since a conversation can be staged at any date.
            time: self
                .messages
                .iter()
                .map(|message| message.time + 1)
                .max()
                .unwrap_or_else(|| self.now()),
            ..place
        };
        self.admit(&message)?;
        if let Some(entity) = card_id.and_then(|id| self.hidden.entities.get_mut(id)) {
            entity.message_id = Some(message.id.clone());
        }
        self.uuids
            .extend(call.optional("uuid", 50)?.map(|uuid| (uuid.to_owned(), message.id.clone())));
        self.hidden.sent_at.insert(message.id.clone(), self.now());
        let item = self.listed(&message, call);
        self.messages.push(message);
        data(item)
    }
}

pub(super) fn send(tenant: &mut Tenant, call: &Call) -> Answered {
    let receiver = call.text("receive_id")?;
    let chat_id = match call.param("receive_id_type") {
        Some("chat_id") => tenant.bot_chat(receiver, NOT_IN_CHAT).map(|_| receiver.to_owned())?,
        Some("open_id") => {
            let is_in_range = !tenant.out_of_range.iter().any(|id| id == receiver);
            ensure(is_in_range, 230_013, "Bot has NO availability to this user.")?;
            let person = tenant.person_by_id(receiver).cloned();
            tenant.private_chat(&person.ok_or_else(|| refusal(99_992_361, "open_id cross app"))?)
        }
        Some("union_id" | "user_id" | "email") => {
            return Err(refusal(230_034, "The receive_id is invalid"));
        }
        _ => return Err(invalid("receive_id_type")),
    };
    match tenant.repeated(call)? {
        Some(earlier) => data(earlier),
        None => tenant.post_as_bot(call, tenant.top_level(&chat_id)),
    }
}

pub(super) fn reply(tenant: &mut Tenant, call: &Call) -> Answered {
    if let Some(earlier) = tenant.repeated(call)? {
        return data(earlier);
    }
    let target = tenant.standing(&call.id)?;
    let in_thread = &call.body["reply_in_thread"];
    valid(in_thread.is_null() || in_thread.is_boolean(), "reply_in_thread")?;
    let root = target.parent_id.clone().filter(|_| target.thread_id.is_some());
    let opens_thread = in_thread == true || tenant.chats[&target.chat_id].topics;
    let thread_id = target.thread_id.clone().or_else(|| opens_thread.then(|| new_id("omt_")));
    let place = Message {
        chat_id: target.chat_id.clone(),
        thread_id: thread_id.clone(),
        parent_id: root.or_else(|| Some(call.id.clone())),
        ..Message::default()
    };
    let answer = tenant.post_as_bot(call, place)?;
    if let Some(target) = tenant.message(&call.id).filter(|target| target.thread_id != thread_id) {
        // It is now the root of a thread.
        (target.thread_id, target.parent_id) = (thread_id, None);
    }
    Ok(answer)
}

pub(super) fn upload(tenant: &mut Tenant, call: &Call) -> Answered {
    let (kind, name) = (call.text("file_type")?, call.text("file_name")?);
    ensure(
        ["opus", "mp4", "pdf", "doc", "xls", "ppt", "stream"].contains(&kind),
        234_001,
        "Invalid file_type",
    )?;
    ensure(!call.file.is_empty(), 234_010, "The file is empty")?;
    ensure(call.file.len() <= 30 * MEGABYTE, 234_006, "The file is too large")?;
    let key = new_id("file_");
    tenant.files.insert(key.clone(), File { name: name.to_owned(), bytes: call.file.clone() });
    tenant.hidden.file_types.insert(key.clone(), kind.to_owned());
    data(json!({"file_key": key}))
}
