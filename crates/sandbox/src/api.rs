//! The API's routes.

use std::collections::HashMap;

use axum::extract::{DefaultBodyLimit, Multipart, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, patch, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};

use crate::gateway::{self, Refusal, refusal};
use crate::tenant::new_id;
use crate::{File, Message, Person, Sandbox, Tenant, card};

type Params = HashMap<String, String>;
type Answered = Result<Json<Value>, Refusal>;

const SCOPES: [&str; 7] = [
    "im:message.p2p_msg:readonly",
    "im:message.group_at_msg:readonly",
    "im:message.group_msg",
    "im:message:readonly",
    "im:message:send_as_bot",
    "im:resource",
    "im:chat.members:read",
];
const INVALID_FIELD: i64 = 99_992_402;
const NOT_IN_CHAT: i64 = 230_002;

impl Sandbox {
    /// The API under `/open-apis`, and under `/files` what the bot has sent, for a browser.
    pub fn router(&self) -> Router {
        let api = Router::new()
            .route("/auth/v3/tenant_access_token/internal", post(token))
            .route("/bot/v3/info", get(bot))
            .route("/application/v6/scopes", get(scopes))
            .route("/im/v1/messages", get(history).post(send))
            .route("/im/v1/messages/{id}", patch(update_card))
            .route("/im/v1/messages/{id}/reply", post(reply))
            .route("/im/v1/chats/{id}/members", get(members))
            .route("/im/v1/files", post(upload).layer(DefaultBodyLimit::max(30 * 1024 * 1024)))
            .layer(middleware::from_fn_with_state(self.clone(), gateway::pass));
        Router::new()
            .nest("/open-apis", api)
            .route("/files/{key}", get(download))
            .with_state(self.clone())
    }
}

fn data(data: Value) -> Json<Value> {
    Json(json!({"code": 0, "msg": "success", "data": data}))
}

fn invalid(field: &str) -> Refusal {
    refusal(INVALID_FIELD, format!("field validation failed: {field}"))
}

impl Tenant {
    fn require(&self, scope: &'static str, code: i64) -> Result<(), Refusal> {
        let denied = self.withheld_scopes.contains(&scope);
        if denied {
            Err(refusal(
                code,
                format!("Access denied. One of the following scopes is required: [{scope}]"),
            ))
        } else {
            Ok(())
        }
    }

    fn listed(&self, message: &Message) -> Value {
        let sender = match &message.sender {
            Some(person) => {
                json!({"id": person.open_id, "id_type": "open_id", "sender_type": "user"})
            }
            None => json!({"id": self.app.id, "id_type": "app_id", "sender_type": "app"}),
        };
        let content = if message.recalled {
            "This message was recalled".to_owned()
        } else {
            message.content.to_string()
        };
        let mut item = json!({
            "message_id": message.id, "chat_id": message.chat_id, "msg_type": message.kind, "sender": sender,
            "create_time": message.time.to_string(), "deleted": message.recalled, "body": {"content": content},
        });
        let mention = |(at, person): (usize, &Person)| json!({"key": format!("@_user_{}", at + 1), "id": person.open_id, "id_type": "open_id", "name": person.name});
        message.add_optional_fields(
            &mut item,
            message.mentions.iter().enumerate().map(mention).collect(),
        );
        item
    }

    /// Stores a message of the bot's, unless its `uuid` made one before.
    fn post_as_bot(&mut self, body: &Value, at: Message) -> Answered {
        self.require("im:message:send_as_bot", 99_991_672)?;
        let uuid = body["uuid"].as_str();
        if uuid.is_some_and(|uuid| uuid.len() > 50) {
            return Err(invalid("uuid"));
        }
        let id = match uuid.and_then(|uuid| self.uuids.get(uuid)) {
            Some(earlier) => earlier.clone(),
            None => {
                let kind = body["msg_type"].as_str().ok_or_else(|| invalid("msg_type"))?;
                let time =
                    self.messages.iter().map(|message| message.time + 1).max().unwrap_or_default();
                let message = Message {
                    id: new_id("om_"),
                    kind: kind.to_owned(),
                    content: self.content(kind, body)?,
                    time,
                    ..at.clone()
                };
                self.uuids.extend(uuid.map(|uuid| (uuid.to_owned(), message.id.clone())));
                self.messages.push(message.clone());
                message.id
            }
        };
        Ok(data(json!({"message_id": id, "chat_id": at.chat_id})))
    }

    fn content(&self, kind: &str, body: &Value) -> Result<Value, Refusal> {
        let text = body["content"].as_str().ok_or_else(|| invalid("content"))?;
        let content: Value =
            serde_json::from_str(text).map_err(|_| refusal(230_001, "content is not JSON"))?;
        match kind {
            _ if text.len() > if kind == "text" { 150 * 1024 } else { 30 * 1024 } => {
                Err(refusal(230_025, "The message is too long"))
            }
            "interactive" => {
                card::fault(&content).map_or(Ok(content), |fault| Err(refusal(230_099, fault)))
            }
            "file"
                if content["file_key"].as_str().is_some_and(|key| self.files.contains_key(key)) =>
            {
                Ok(content)
            }
            "text" if content["text"].is_string() => Ok(content),
            _ => Err(refusal(230_001, "The content does not fit the message type")),
        }
    }
}

/// One page of `all`, each item put into JSON by `listed`.
fn page<T>(all: &[T], params: &Params, most: usize, listed: impl Fn(&T) -> Value) -> Answered {
    let number = |name: &str, default| {
        params
            .get(name)
            .map_or(Ok(default), |text| text.parse::<usize>().map_err(|_| invalid(name)))
    };
    let (start, size) = (number("page_token", 0)?, number("page_size", 20)?);
    if !(1..=most).contains(&size) {
        return Err(invalid("page_size"));
    }
    let items: Vec<_> = all.iter().skip(start).take(size).map(listed).collect();
    let end = start + items.len();
    Ok(data(json!({"items": items, "has_more": end < all.len(), "page_token": end.to_string()})))
}

async fn token(State(sandbox): State<Sandbox>, Json(body): Json<Value>) -> Json<Value> {
    let mut tenant = sandbox.tenant();
    if body["app_id"] != *tenant.app.id || body["app_secret"] != *tenant.app.secret {
        return Json(json!({"code": 10014, "msg": "app secret invalid"}));
    }
    let token = new_id("t-");
    tenant.tokens.insert(token.clone());
    Json(json!({"code": 0, "msg": "ok", "tenant_access_token": token, "expire": 7200}))
}

async fn bot(State(sandbox): State<Sandbox>) -> Json<Value> {
    let bot = sandbox.tenant().app.bot.clone();
    Json(json!({"code": 0, "msg": "ok", "bot": {"open_id": bot.open_id, "app_name": bot.name}}))
}

async fn scopes(State(sandbox): State<Sandbox>) -> Json<Value> {
    let tenant = sandbox.tenant();
    let listed = |scope: &str| json!({"scope_name": scope, "scope_type": "tenant", "grant_status": if tenant.withheld_scopes.contains(&scope) { 2 } else { 1 }});
    data(json!({"scopes": SCOPES.map(listed)}))
}

async fn history(State(sandbox): State<Sandbox>, Query(params): Query<Params>) -> Answered {
    let tenant = sandbox.tenant();
    let id = params.get("container_id").ok_or_else(|| invalid("container_id"))?;
    let seconds = |name: &str| params.get(name).and_then(|text| text.parse::<i64>().ok());
    let range = seconds("start_time").unwrap_or(0)..=seconds("end_time").unwrap_or(i64::MAX);
    let mut messages: Vec<&Message> = match params.get("container_id_type").map(String::as_str) {
        Some("chat") => {
            if !tenant
                .chats
                .get(id)
                .ok_or_else(|| refusal(NOT_IN_CHAT, "The bot is not in the chat"))?
                .private
            {
                tenant.require("im:message.group_msg", 230_027)?;
            }
            let in_chat = tenant
                .messages
                .iter()
                .filter(|message| message.chat_id == *id && range.contains(&(message.time / 1000)));
            in_chat
                .filter(|message| message.thread_id.is_none() || message.parent_id.is_none())
                .collect()
        }
        Some("thread") => tenant
            .messages
            .iter()
            .filter(|message| message.thread_id.as_ref() == Some(id))
            .collect(),
        _ => return Err(invalid("container_id_type")),
    };
    messages.sort_by_key(|message| message.time);
    if params.get("sort_type").is_some_and(|order| order == "ByCreateTimeDesc") {
        messages.reverse();
    }
    page(&messages, &params, 50, |message| tenant.listed(message))
}

async fn members(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
    Query(params): Query<Params>,
) -> Answered {
    let tenant = sandbox.tenant();
    tenant.require("im:chat.members:read", 99_991_672)?;
    let chat =
        tenant.chats.get(&id).ok_or_else(|| refusal(232_011, "The bot is not in the chat"))?;
    page(
        &chat.members,
        &params,
        100,
        |person| json!({"member_id": person.open_id, "member_id_type": "open_id", "name": person.name}),
    )
}

async fn send(
    State(sandbox): State<Sandbox>,
    Query(params): Query<Params>,
    Json(body): Json<Value>,
) -> Answered {
    let mut tenant = sandbox.tenant();
    if params.get("receive_id_type").is_none_or(|kind| kind != "chat_id") {
        return Err(invalid("receive_id_type"));
    }
    let chat_id = body["receive_id"].as_str().filter(|id| tenant.chats.contains_key(*id));
    let chat_id =
        chat_id.ok_or_else(|| refusal(NOT_IN_CHAT, "The bot is not in the chat"))?.to_owned();
    tenant.post_as_bot(&body, Message { chat_id, ..Message::default() })
}

async fn reply(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
    Json(body): Json<Value>,
) -> Answered {
    let mut tenant = sandbox.tenant();
    let target = tenant.message(&id).ok_or_else(|| refusal(230_001, "No such message"))?.clone();
    if target.recalled {
        return Err(refusal(230_011, "The message was withdrawn"));
    }
    let parent_id = target.parent_id.filter(|_| target.thread_id.is_some()).or(Some(id));
    tenant.post_as_bot(
        &body,
        Message {
            chat_id: target.chat_id,
            thread_id: target.thread_id,
            parent_id,
            ..Message::default()
        },
    )
}

async fn update_card(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
    Json(body): Json<Value>,
) -> Answered {
    let mut tenant = sandbox.tenant();
    let content = tenant.content("interactive", &body)?;
    let shared = |card: &Value| card["config"]["update_multi"] == true;
    let own = tenant
        .message(&id)
        .filter(|message| message.sender.is_none() && shared(&message.content) && shared(&content));
    own.ok_or_else(|| refusal(230_001, "Not a shared card of this bot's"))?.content = content;
    Ok(data(json!({})))
}

async fn upload(State(sandbox): State<Sandbox>, mut form: Multipart) -> Answered {
    let mut fields = HashMap::new();
    while let Some(field) = form.next_field().await.map_err(|_| invalid("form"))? {
        let name = field.name().unwrap_or_default().to_owned();
        fields.insert(
            name,
            field.bytes().await.map_err(|_| refusal(234_006, "The file is too large"))?.to_vec(),
        );
    }
    let mut take = |name: &str| {
        fields.remove(name).filter(|bytes| !bytes.is_empty()).ok_or_else(|| invalid(name))
    };
    take("file_type")?;
    let file = File {
        name: String::from_utf8(take("file_name")?).map_err(|_| invalid("file_name"))?,
        bytes: take("file")?,
    };
    let mut tenant = sandbox.tenant();
    tenant.require("im:resource", 99_991_672)?;
    let key = new_id("file_");
    tenant.files.insert(key.clone(), file);
    Ok(data(json!({"file_key": key})))
}

async fn download(State(sandbox): State<Sandbox>, Path(key): Path<String>) -> Response {
    let Some(file) = sandbox.tenant().files.get(&key).cloned() else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match file.name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    (
        [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, "sandbox allow-downloads"),
        ],
        file.bytes,
    )
        .into_response()
}
