//! Callbacks to the app, encrypted and signed as Feishu does it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeEncrypt, KeyIvInit};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::tenant::new_id;
use crate::{Message, Person, Sandbox, Tenant};

/// A callback ready for the wire.
#[derive(Debug, Clone)]
pub struct Sealed {
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub status: u16,
    pub body: Value,
}

impl Tenant {
    fn envelope(&self, event_type: &str, create_time: i64, event: &Value) -> Value {
        let header = json!({
            "event_id": new_id(""), "event_type": event_type, "create_time": create_time.to_string(),
            "token": self.app.verification_token, "app_id": self.app.id, "tenant_key": "sandbox",
        });
        json!({"schema": "2.0", "header": header, "event": event})
    }

    /// Each call gives a new `event_id`, as a redelivery has.
    pub fn message_event(&self, message: &Message) -> Value {
        let mention = |(at, person): (usize, &Person)| {
            let kind = if *person == self.app.bot { "bot" } else { "user" };
            json!({"key": format!("@_user_{}", at + 1), "id": {"open_id": person.open_id}, "name": person.name, "mentioned_type": kind})
        };
        let mut body = json!({
            "message_id": message.id, "chat_id": message.chat_id, "message_type": message.kind,
            "chat_type": if self.chats[&message.chat_id].private { "p2p" } else { "group" },
            "content": message.content.to_string(), "create_time": message.time.to_string(),
        });
        message.add_optional_fields(
            &mut body,
            message.mentions.iter().enumerate().map(mention).collect(),
        );
        let sender = json!({"sender_id": {"open_id": message.sender.as_ref().map(|person| &person.open_id)}, "sender_type": "user"});
        self.envelope(
            "im.message.receive_v1",
            message.time,
            &json!({"sender": sender, "message": body}),
        )
    }

    pub fn seal(&self, payload: &Value) -> Sealed {
        let key = &self.app.encrypt_key;
        let iv: [u8; 16] = rand::random();
        let cipher = cbc::Encryptor::<aes::Aes256>::new(&Sha256::digest(key), &iv.into());
        let encrypted =
            [&iv[..], &cipher.encrypt_padded_vec::<Pkcs7>(payload.to_string().as_bytes())].concat();
        let body = json!({"encrypt": BASE64_STANDARD.encode(encrypted)}).to_string();
        let timestamp = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().to_string();
        let nonce = rand::random::<u32>().to_string();
        let signature = hex::encode(Sha256::digest(format!("{timestamp}{nonce}{key}{body}")));
        let headers = [
            ("X-Lark-Request-Timestamp", timestamp),
            ("X-Lark-Request-Nonce", nonce),
            ("X-Lark-Signature", signature),
        ];
        Sealed { headers: headers.map(|(name, value)| (name.to_owned(), value)).into(), body }
    }
}

impl Message {
    /// Feishu leaves these out instead of sending null.
    pub(crate) fn add_optional_fields(&self, body: &mut Value, mentions: Vec<Value>) {
        let ids = [
            ("parent_id", &self.parent_id),
            ("root_id", &self.parent_id),
            ("thread_id", &self.thread_id),
        ];
        for (field, id) in ids.into_iter().filter(|(_, id)| id.is_some()) {
            body[field] = json!(id);
        }
        if !mentions.is_empty() {
            body["mentions"] = mentions.into();
        }
    }
}

impl Sandbox {
    pub async fn post(&self, callback: Sealed) -> reqwest::Result<Answer> {
        let url = self.tenant().app.callback_url.clone();
        let request =
            self.0.http.post(url).header("Content-Type", "application/json;charset=utf-8");
        let request = callback
            .headers
            .into_iter()
            .fold(request, |request, (name, value)| request.header(name, value));
        let response = request.body(callback.body).send().await?;
        Ok(Answer {
            status: response.status().as_u16(),
            body: response.json().await.unwrap_or_default(),
        })
    }

    /// Puts a person's message in its chat and tells the app.
    pub async fn send(&self, message: &Message) -> reqwest::Result<Answer> {
        self.tenant().messages.push(message.clone());
        self.deliver(message).await
    }

    /// Tells the app of a message, perhaps not for the first time.
    pub async fn deliver(&self, message: &Message) -> reqwest::Result<Answer> {
        let sealed = {
            let tenant = self.tenant();
            tenant.seal(&tenant.message_event(message))
        };
        self.post(sealed).await
    }

    /// Clicks a button of `card`, which may be how the message looked some time ago.
    pub async fn click(
        &self,
        person: &Person,
        card: &Message,
        label: &str,
    ) -> reqwest::Result<Answer> {
        let event = json!({
            "operator": {"open_id": person.open_id}, "token": new_id("c-"), "host": "im_message",
            "action": {"tag": "button", "value": card.button(label)},
            "context": {"open_message_id": card.id, "open_chat_id": card.chat_id},
        });
        let sealed = {
            let tenant = self.tenant();
            tenant.seal(&tenant.envelope("card.action.trigger", card.time * 1000, &event))
        };
        let answer = self.post(sealed).await?;
        if let (Some(message), Some(new)) =
            (self.tenant().message(&card.id), answer.body["card"].get("data"))
        {
            message.content = new.clone();
        }
        Ok(answer)
    }
}
