//! Reading messages.

use serde_json::{Value, json};

use super::{Answered, Call, data};
use crate::events::TENANT_KEY;
use crate::refusal::{Refusal, ensure, invalid, refusal, valid};
use crate::{Message, Tenant, scope};

pub(super) const NOT_IN_CHAT: i64 = 230_002;

impl Tenant {
    /// A message in a chat that the bot is in.
    pub(super) fn visible(&self, id: &str) -> Result<&Message, Refusal> {
        let message = self.find_message(id).ok_or_else(|| refusal(230_001, "No such message"))?;
        self.bot_chat(&message.chat_id, NOT_IN_CHAT)?;
        Ok(message)
    }

    fn gives_messages_of(&self, chat_id: &str) -> Result<(), Refusal> {
        let chat = self.bot_chat(chat_id, NOT_IN_CHAT)?;
        ensure(!chat.closed_to_the_app, 230_027, "Lack of necessary permissions.")?;
        if chat.private { Ok(()) } else { self.require(scope::HEAR_GROUPS, 230_027) }
    }

    pub(super) fn listed(&self, message: &Message, call: &Call) -> Value {
        let mut sender = match &message.sender {
            Some(person) => {
                json!({"id": person.open_id, "id_type": "open_id", "sender_type": "user", "tenant_key": TENANT_KEY})
            }
            None => {
                json!({"id": self.app.id, "id_type": "app_id", "sender_type": "app", "tenant_key": TENANT_KEY})
            }
        };
        if call.param("with_sender_name").is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
            && !self.hides_sender_names
        {
            sender["sender_name"] = json!(message.sender.as_ref().unwrap_or(&self.app.bot).name);
        }
        let as_sent = call.param("card_msg_content_type") == Some("user_card_content");
        let content = match message.kind.as_str() {
            _ if message.recalled => "This message was recalled".to_owned(),
            "merge_forward" => "Merged and Forwarded Message".to_owned(),
            "interactive" if !as_sent && message.content.get("body").is_some() => {
                lossy(message).to_string()
            }
            _ => message.content.to_string(),
        };
        let mut item = json!({
            "message_id": message.id, "chat_id": message.chat_id, "msg_type": message.kind, "sender": sender,
            "create_time": message.time.to_string(), "update_time": message.time.to_string(),
            "deleted": message.recalled, "updated": message.updated, "body": {"content": content},
        });
        self.add_optional_fields(
            message,
            &mut item,
            |person| json!({"id": person.open_id, "id_type": "open_id", "name": person.name}),
        );
        item
    }

    fn list_forwarded(&self, upper: &Message, call: &Call, items: &mut Vec<Value>) {
        for child in &upper.children {
            let mut item = self.listed(child, call);
            item["upper_message_id"] = json!(upper.id);
            items.push(item);
        }
        // Level by level, so that the flat order is not the reading order.
        for child in &upper.children {
            self.list_forwarded(child, call, items);
        }
    }
}

/// How a 2.0 card comes to a caller that does not ask for it as it was sent.
fn lossy(card: &Message) -> Value {
    let notice = json!({"tag": "text", "text": "请升级至最新版本客户端，以查看内容"});
    json!({"title": card.content["header"]["title"]["content"], "elements": [[notice]]})
}

pub(super) fn list(tenant: &mut Tenant, call: &Call) -> Answered {
    let id = call.param("container_id").ok_or_else(|| invalid("container_id"))?;
    let (start, end) = (call.number("start_time")?, call.number("end_time")?);
    let seconds = start.unwrap_or(0)..=end.unwrap_or(i64::MAX);
    let all = tenant.messages.iter();
    let (chat_id, mut messages): (_, Vec<_>) = match call.param("container_id_type") {
        Some("chat") => {
            let in_range = all.filter(|message| {
                message.chat_id == id && seconds.contains(&(message.time / 1000))
            });
            (
                id,
                in_range
                    .filter(|message| message.thread_id.is_none() || message.parent_id.is_none())
                    .collect(),
            )
        }
        Some("thread") => {
            valid(start.is_none() && end.is_none(), "a thread takes no start_time or end_time")?;
            let thread: Vec<_> =
                all.filter(|message| message.thread_id.as_deref() == Some(id)).collect();
            let first = *thread.first().ok_or_else(|| refusal(230_001, "No such thread"))?;
            (first.chat_id.as_str(), thread)
        }
        _ => return Err(invalid("container_id_type")),
    };
    tenant.gives_messages_of(chat_id)?;
    let chat = &tenant.chats[chat_id];
    ensure(!chat.restricted, 231_203, "The chat type is not supported.")?;
    let is_hidden = chat.hidden_threads.iter().any(|thread| thread == id);
    ensure(!is_hidden, 230_073, "The thread is invisible to the operator.")?;
    messages.sort_by_key(|message| message.time);
    if call.choice("sort_type", &["ByCreateTimeAsc", "ByCreateTimeDesc"])? == "ByCreateTimeDesc" {
        messages.reverse();
    }
    data(call.page(&messages, 20, 50, |message| tenant.listed(message, call))?)
}

pub(super) fn get(tenant: &mut Tenant, call: &Call) -> Answered {
    let message = tenant.visible(&call.id)?;
    tenant.gives_messages_of(&message.chat_id)?;
    let mut items = vec![tenant.listed(message, call)];
    if !message.recalled {
        tenant.list_forwarded(message, call, &mut items);
    }
    data(json!({"items": items}))
}

fn carries(message: &Message, field: &str) -> bool {
    message.content.to_string().contains(field)
        || message.children.iter().any(|child| carries(child, field))
}

/// What a message carries. What is inside a forward is reached by the outermost one's id alone.
pub(super) fn resource(tenant: &mut Tenant, call: &Call) -> Result<Vec<u8>, Refusal> {
    let message =
        tenant.find_message(&call.id).ok_or_else(|| refusal(234_001, "Invalid request param."))?;
    tenant.bot_chat(&message.chat_id, 234_004)?;
    ensure(!message.recalled, 230_110, "Action unavailable as the message has been deleted.")?;
    ensure(
        !matches!(&*message.kind, "interactive" | "sticker"),
        234_043,
        "Unsupported message type.",
    )?;
    let kind = call.param("type").filter(|kind| ["image", "file"].contains(kind));
    let kind = kind.ok_or_else(|| refusal(234_001, "Invalid request param."))?;
    let carried = carries(message, &format!("\"{kind}_key\":\"{}\"", call.part));
    let file = tenant.files.get(&call.part).filter(|_| carried);
    Ok(file.ok_or_else(|| refusal(234_003, "File not in message."))?.bytes.clone())
}
