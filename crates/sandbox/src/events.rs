//! Callbacks to the app, encrypted and signed as Feishu does it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeEncrypt, KeyIvInit};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::tenant::new_id;
use crate::{Message, Person, Sandbox, Tenant, scope};

pub(crate) const TENANT_KEY: &str = "sandbox";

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
    /// False if Feishu would not tell the app, as without the scope. The status is then 200.
    pub delivered: bool,
    /// Why a click did nothing, or why the card in its answer was not applied.
    pub problem: Option<String>,
}

impl Answer {
    pub(crate) fn undelivered() -> Self {
        Self { status: 200, body: Value::Null, delivered: false, problem: None }
    }
}

impl Tenant {
    pub(crate) fn envelope(&self, event_type: &str, create_time: i64, event: &Value) -> Value {
        let header = json!({
            "event_id": new_id(""), "event_type": event_type, "create_time": create_time.to_string(),
            "token": self.app.verification_token, "app_id": self.app.id, "tenant_key": TENANT_KEY,
        });
        json!({"schema": "2.0", "header": header, "event": event})
    }

    /// Each call gives a new `event_id`, as a redelivery has.
    pub fn message_event(&self, message: &Message) -> Value {
        let mut body = json!({
            "message_id": message.id, "chat_id": message.chat_id, "message_type": message.kind,
            "chat_type": if self.chats[&message.chat_id].private { "p2p" } else { "group" },
            "content": message.content.to_string(), "create_time": message.time.to_string(),
            "update_time": message.time.to_string(),
        });
        self.add_optional_fields(message, &mut body, |person| {
            let kind = if *person == self.app.bot { "bot" } else { "user" };
            json!({"id": {"open_id": person.open_id}, "name": person.name, "mentioned_type": kind, "tenant_key": TENANT_KEY})
        });
        let open_id = message.sender.as_ref().map(|person| &person.open_id);
        let sender = json!({"sender_id": {"open_id": open_id}, "sender_type": "user", "tenant_key": TENANT_KEY});
        self.envelope(
            "im.message.receive_v1",
            self.now(),
            &json!({"sender": sender, "message": body}),
        )
    }

    fn bot_hears(&self, message: &Message) -> bool {
        match self.chats.get(&message.chat_id).filter(|chat| !chat.without_bot) {
            None => false,
            Some(chat) if chat.private => self.grants(scope::HEAR_PRIVATE),
            Some(_) => {
                self.grants(scope::HEAR_GROUPS)
                    || self.grants(scope::HEAR_MENTIONS) && message.mentions.contains(&self.app.bot)
            }
        }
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

impl Sandbox {
    pub async fn post(&self, callback: Sealed) -> reqwest::Result<Answer> {
        let url = self.tenant().app.callback_url.clone();
        if url.is_empty() {
            return Ok(Answer::undelivered());
        }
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
            delivered: true,
            problem: None,
        })
    }

    /// Over the long connection if the app has ever opened one, and else to its callback URL.
    pub(crate) async fn emit(&self, event: Value) -> reqwest::Result<Answer> {
        let sealed = {
            let tenant = self.tenant();
            let is_this = |kind: &String| event["header"]["event_type"] == **kind;
            if tenant.subscribed.as_ref().is_some_and(|kinds| !kinds.iter().any(is_this)) {
                return Ok(Answer::undelivered());
            }
            (tenant.connections.opened == 0).then(|| tenant.seal(&event))
        };
        match sealed {
            Some(sealed) => self.post(sealed).await,
            None => Ok(self.push(event).await),
        }
    }

    /// Changes the tenant, and sends the event if that gives one.
    async fn tell(
        &self,
        happen: impl FnOnce(&mut Tenant) -> Option<Value>,
    ) -> reqwest::Result<Answer> {
        let event = happen(&mut self.tenant());
        match event {
            Some(event) => self.emit(event).await,
            None => Ok(Answer::undelivered()),
        }
    }

    /// Puts a person's message in its chat and tells the app, if its scopes let it hear.
    pub async fn send(&self, message: &Message) -> reqwest::Result<Answer> {
        self.tenant().messages.push(message.clone());
        self.deliver(message).await
    }

    /// Tells the app of a message, perhaps not for the first time.
    pub async fn deliver(&self, message: &Message) -> reqwest::Result<Answer> {
        self.tell(|tenant| tenant.bot_hears(message).then(|| tenant.message_event(message))).await
    }

    pub async fn recall(&self, message_id: &str) -> reqwest::Result<Answer> {
        self.tell(|tenant| {
            let message = tenant.message(message_id)?;
            message.recalled = true;
            let (chat_id, now) = (message.chat_id.clone(), tenant.now());
            let event = json!({"message_id": message_id, "chat_id": chat_id, "recall_time": now.to_string(), "recall_type": "message_owner"});
            (tenant.grants(scope::READ) && !tenant.chats.get(&chat_id)?.without_bot)
                .then(|| tenant.envelope("im.message.recalled_v1", now, &event))
        })
        .await
    }

    pub async fn add_bot(&self, chat_id: &str, by: &Person) -> reqwest::Result<Answer> {
        self.move_bot(chat_id, by, false).await
    }

    pub async fn remove_bot(&self, chat_id: &str, by: &Person) -> reqwest::Result<Answer> {
        self.move_bot(chat_id, by, true).await
    }

    async fn move_bot(&self, chat_id: &str, by: &Person, out: bool) -> reqwest::Result<Answer> {
        self.tell(|tenant| {
            let chat = tenant.chats.get_mut(chat_id)?;
            chat.without_bot = out;
            let event = json!({
                "chat_id": chat_id, "operator_id": {"open_id": by.open_id}, "external": false,
                "operator_tenant_key": TENANT_KEY, "name": chat.name, "i18n_names": {},
            });
            let kind =
                if out { "im.chat.member.bot.deleted_v1" } else { "im.chat.member.bot.added_v1" };
            tenant.grants(scope::BOT_ACCESS).then(|| tenant.envelope(kind, tenant.now(), &event))
        })
        .await
    }

    /// A person opens their chat with the bot.
    pub async fn enter_private(&self, chat_id: &str, person: &Person) -> reqwest::Result<Answer> {
        self.tell(|tenant| {
            tenant.join(chat_id, person);
            let mut event = json!({"chat_id": chat_id, "operator_id": {"open_id": person.open_id}});
            if let Some(last) = tenant.messages.iter().rfind(|message| message.chat_id == chat_id) {
                event["last_message_id"] = json!(last.id);
                event["last_message_create_time"] = json!(last.time.to_string());
            }
            Some(tenant.envelope(
                "im.chat.access_event.bot_p2p_chat_entered_v1",
                tenant.now(),
                &event,
            ))
        })
        .await
    }
}
