//! What one person sees of the tenant.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use axum::Json;
use axum::extract::{Query, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Refused, Who};
use crate::{Chat, Message, Person, Sandbox, Tenant};

const LONGEST_WAIT: Duration = Duration::from_secs(25);
const LATEST_MESSAGES: usize = 500;

#[derive(Deserialize)]
pub(super) struct Seen {
    #[serde(default)]
    seen: String,
}

/// A long poll: answers once the view differs from the one seen.
pub(super) async fn watch(
    State(sandbox): State<Sandbox>,
    Query(who): Query<Who>,
    Query(Seen { seen }): Query<Seen>,
) -> Result<Json<Value>, Refused> {
    let me = who.or_first(&sandbox.tenant())?;
    sandbox.tenant().private_chat(&me);
    let changed =
        sandbox.wait_for(|tenant| Some(view(tenant, &me)).filter(|now| now["version"] != seen));
    let changed = tokio::time::timeout(LONGEST_WAIT, changed).await;
    Ok(Json(changed.unwrap_or_else(|_| view(&sandbox.tenant(), &me))))
}

pub(super) fn person(person: &Person) -> Value {
    json!({"id": person.open_id, "name": person.name})
}

pub(super) fn people(people: &[Person]) -> Value {
    people.iter().map(person).collect()
}

fn view(tenant: &Tenant, me: &Person) -> Value {
    let mut chats: Vec<_> =
        tenant.chats.iter().filter(|(_, chat)| chat.members.contains(me)).collect();
    chats.sort_by_key(|(_, chat)| (chat.private, chat.order));
    let mut view = json!({
        "origin": tenant.origin, "me": person(me), "bot": person(&tenant.app.bot),
        "people": people(&tenant.people),
        "chats": chats.into_iter().map(|(id, each)| chat(tenant, id, each)).collect::<Value>(),
    });
    let mut hasher = DefaultHasher::new();
    view.hash(&mut hasher);
    view["version"] = json!(format!("{:x}", hasher.finish()));
    view
}

fn chat(tenant: &Tenant, id: &str, chat: &Chat) -> Value {
    let all: Vec<_> = tenant.messages.iter().filter(|message| message.chat_id == id).collect();
    let latest = &all[all.len().saturating_sub(LATEST_MESSAGES)..];
    json!({
        "id": id, "name": chat.name, "private": chat.private, "members": people(&chat.members),
        "messages": latest.iter().map(|each| message(tenant, each)).collect::<Value>(),
    })
}

fn message(tenant: &Tenant, message: &Message) -> Value {
    let reactions = tenant.reactions.iter().filter(|(id, _)| *id == message.id);
    let file = tenant
        .attachment(message)
        .map(|(key, file)| json!({"key": key, "name": file.name, "size": file.bytes.len()}));
    // The bot mentions by id, and the client supplies the name.
    let text = message.content["text"].as_str().unwrap_or_default();
    let by_id = tenant.people.iter().filter(|each| text.contains(&each.open_id));
    let mentions: Value = message.mentions.iter().chain(by_id).map(person).collect();
    json!({
        "id": message.id, "kind": message.kind, "time": message.time,
        "sender": person(message.sender.as_ref().unwrap_or(&tenant.app.bot)),
        "fromBot": message.sender.is_none(),
        "content": (!message.recalled).then_some(&message.content), "recalled": message.recalled,
        "mentions": mentions, "file": file,
        "parent": message.parent_id, "thread": message.thread_id,
        "reactions": reactions.map(|(_, emoji)| emoji.as_str()).collect::<Value>(),
        "forwarded": message.children.iter().map(|each| self::message(tenant, each)).collect::<Value>(),
    })
}
