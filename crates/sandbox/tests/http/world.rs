use std::sync::{Arc, Mutex};

use axum::{Json, Router, routing::post};
use base64::prelude::*;
use cbc::cipher::{BlockModeDecrypt, KeyIvInit, block_padding::Pkcs7};
use larkpilot_sandbox::{App, Message, Person, Sandbox};
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;
pub const INVALID: i64 = 99_992_402;

/// A sandbox with one group, of Ann and Bo, and an app that only records what it is told.
#[derive(Clone)]
pub struct World {
    pub sandbox: Sandbox,
    pub chat: String,
    pub ann: Person,
    pub heard: Arc<Mutex<Vec<Value>>>,
    origin: String,
    token: Arc<Mutex<String>>,
    http: reqwest::Client,
}

async fn serve(routes: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    origin
}

impl World {
    pub async fn new() -> Self {
        let sandbox = Sandbox::new(App::new(String::new())).unwrap();
        // These tests break the contract on purpose.
        sandbox.tenant().log = None;
        let chat = sandbox.tenant().open_chat(false);
        let ann = sandbox.tenant().member(&chat, "Ann");
        sandbox.tenant().member(&chat, "Bo");
        let world = Self {
            origin: serve(sandbox.router()).await,
            http: reqwest::Client::builder().no_proxy().build().unwrap(),
            sandbox,
            chat,
            ann,
            heard: Arc::default(),
            token: Arc::default(),
        };
        world.sign_in().await;
        world.answers(json!({})).await;
        world
    }

    pub async fn sign_in(&self) -> Value {
        let app = self.sandbox.tenant().app.clone();
        let answer = self
            .post(
                "auth/v3/tenant_access_token/internal",
                json!({"app_id": app.id, "app_secret": app.secret}),
            )
            .await;
        *self.token.lock().unwrap() = answer["tenant_access_token"].as_str().unwrap().into();
        answer
    }

    pub async fn advance(&self, millis: i64) {
        self.sandbox.tenant().advance(millis);
        self.sign_in().await;
    }

    pub async fn answers(&self, answer: Value) {
        self.answers_after(move || std::future::ready(answer.clone())).await;
    }

    pub async fn answers_after<F: Future<Output = Value> + Send + 'static>(
        &self,
        work: impl Fn() -> F + Clone + Send + Sync + 'static,
    ) {
        let (heard, key) =
            (self.heard.clone(), Sha256::digest(&self.sandbox.tenant().app.encrypt_key));
        let handler = move |Json(body): Json<Value>| async move {
            let bytes = BASE64_STANDARD.decode(body["encrypt"].as_str().unwrap()).unwrap();
            let cipher =
                cbc::Decryptor::<aes::Aes256>::new_from_slices(&key, &bytes[..16]).unwrap();
            let clear = cipher.decrypt_padded_vec::<Pkcs7>(&bytes[16..]).unwrap();
            heard.lock().unwrap().push(serde_json::from_slice(&clear).unwrap());
            Json(work().await)
        };
        let url = serve(Router::new().route("/", post(handler))).await;
        self.sandbox.tenant().app.callback_url = url;
    }

    pub fn last_heard(&self) -> Value {
        self.heard.lock().unwrap().last().unwrap().clone()
    }

    pub fn request(&self, method: &str, path: &str) -> reqwest::RequestBuilder {
        let request =
            self.http.request(method.parse().unwrap(), format!("{}/open-apis/{path}", self.origin));
        request.bearer_auth(self.token.lock().unwrap())
    }

    pub async fn call(&self, method: &str, path: &str, body: Value) -> Value {
        self.request(method, path).json(&body).send().await.unwrap().json().await.unwrap()
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        self.call("POST", path, body).await
    }

    pub async fn get(&self, path: &str) -> Value {
        self.request("GET", path).send().await.unwrap().json().await.unwrap()
    }

    pub async fn upload(&self, path: &str, fields: &[(&'static str, &str)], bytes: &[u8]) -> Value {
        let form = fields
            .iter()
            .fold(Form::new(), |form, (name, value)| form.text(*name, value.to_string()));
        let form = form.part("file", Part::bytes(bytes.to_vec()).file_name("file"));
        self.request("POST", path).multipart(form).send().await.unwrap().json().await.unwrap()
    }

    pub async fn send(&self, kind: &str, content: &Value) -> Value {
        let body =
            json!({"receive_id": self.chat, "msg_type": kind, "content": content.to_string()});
        self.post("im/v1/messages?receive_id_type=chat_id", body).await
    }

    pub async fn send_card(&self, card: &Value) -> Message {
        self.message(&text(&self.send("interactive", card).await, "/data/message_id"))
    }

    pub async fn patch(&self, id: &str, card: &Value) -> Value {
        self.call("PATCH", &format!("im/v1/messages/{id}"), json!({"content": card.to_string()}))
            .await
    }

    pub fn message(&self, id: &str) -> Message {
        self.sandbox.tenant().message(id).unwrap().clone()
    }

    pub fn typed(&self, words: &str) -> Message {
        let mut tenant = self.sandbox.tenant();
        let time = 1_791_784_800_000 + 1000 * tenant.messages.len() as i64;
        tenant.typed(&self.chat, "Ann", words, time)
    }

    pub fn said(&self, words: &str) -> Message {
        let message = self.typed(words);
        self.sandbox.tenant().messages.push(message.clone());
        message
    }

    pub async fn document(&self) -> String {
        text(
            &self.post("docx/v1/documents", json!({"title": "Plan"})).await,
            "/data/document/document_id",
        )
    }
}

#[track_caller]
pub fn text(answer: &Value, pointer: &str) -> String {
    answer
        .pointer(pointer)
        .and_then(Value::as_str)
        .unwrap_or_else(|| panic!("no {pointer} in {answer}"))
        .into()
}

pub fn column(list: &Value, pointer: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| text(item, pointer)).collect()
}

pub fn card(elements: Value) -> Value {
    json!({"schema": "2.0", "config": {"update_multi": true}, "body": {"elements": elements}})
}

pub fn plain(content: &str) -> Value {
    json!({"tag": "plain_text", "content": content})
}

pub fn markdown(content: &str) -> Value {
    json!({"tag": "markdown", "content": content})
}

pub fn button(label: &str) -> Value {
    json!({"tag": "button", "text": plain(label), "behaviors": [{"type": "callback", "value": {"op": label}}]})
}

pub fn panel(element: Value) -> Value {
    json!({"tag": "collapsible_panel", "header": {"title": plain("More")}, "elements": [element]})
}

/// A form whose button, Save, is in a column in a panel.
pub fn form(mut controls: Vec<Value>) -> Value {
    let save = json!({"tag": "button", "name": "save", "text": plain("Save"), "form_action_type": "submit"});
    controls.push(panel(
        json!({"tag": "column_set", "columns": [{"tag": "column", "elements": [save]}]}),
    ));
    json!({"tag": "form", "name": "form", "elements": controls})
}
