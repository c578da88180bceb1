//! The bot's chats and their members.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::{Answered, Call, data};
use crate::refusal::{Refusal, ensure, refusal};
use crate::{Chat, Tenant};

const OUTSIDE: i64 = 232_011;

impl Tenant {
    /// A chat that the bot is in. Each API has its own code for any other.
    pub(super) fn bot_chat(&self, id: &str, code: i64) -> Result<&Chat, Refusal> {
        self.chats
            .get(id)
            .filter(|chat| !chat.without_bot)
            .ok_or_else(|| refusal(code, "The bot is not in the chat"))
    }
}

fn described(chat: &Chat) -> Value {
    let mut item = json!({"name": chat.name, "external": chat.external, "chat_status": "normal"});
    if let Some(owner) = &chat.owner {
        item["owner_id"] = json!(owner.open_id);
        item["owner_id_type"] = json!("open_id");
    }
    item
}

pub(super) fn list(tenant: &mut Tenant, call: &Call) -> Answered {
    let mut groups: Vec<_> =
        tenant.chats.iter().filter(|(_, chat)| !chat.private && !chat.without_bot).collect();
    groups.sort_by_key(|(id, chat)| (chat.order, *id));
    if call.choice("sort_type", &["ByCreateTimeAsc", "ByActiveTimeDesc"])? == "ByActiveTimeDesc" {
        groups.sort_by_cached_key(|(id, _)| {
            Reverse(tenant.messages.iter().rposition(|message| message.chat_id == **id))
        });
    }
    data(call.page(&groups, 20, 100, |(id, chat)| {
        let mut item = described(chat);
        item["chat_id"] = json!(id);
        item
    })?)
}

pub(super) fn get(tenant: &mut Tenant, call: &Call) -> Answered {
    call.choice("user_id_type", &["open_id"])?;
    let chat = tenant.bot_chat(&call.id, OUTSIDE)?;
    if chat.private {
        return data(json!({"chat_mode": "p2p", "chat_status": "normal"}));
    }
    let mut item = described(chat);
    item["chat_mode"] = json!(if chat.topics { "topic" } else { "group" });
    item["user_manager_id_list"] =
        chat.managers.iter().map(|person| person.open_id.as_str()).collect();
    item["user_count"] = json!(chat.members.len().to_string());
    data(item)
}

pub(super) fn members(tenant: &mut Tenant, call: &Call) -> Answered {
    call.choice("member_id_type", &["open_id"])?;
    let chat = tenant.bot_chat(&call.id, OUTSIDE)?;
    ensure(!chat.closed_to_the_app, 232_033, "The app may not manage external chats")?;
    let members = &chat.members;
    let mut page = call.page(members, 20, 100, |person| json!({"member_id": person.open_id, "member_id_type": "open_id", "name": person.name}))?;
    page["member_total"] = json!(members.len());
    data(page)
}
