//! The sandbox's state.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::Fault;

#[derive(Debug, Clone)]
pub struct App {
    pub id: String,
    pub secret: String,
    pub verification_token: String,
    pub encrypt_key: String,
    pub bot: Person,
    pub callback_url: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Person {
    pub open_id: String,
    pub name: String,
}

#[derive(Debug, Clone, Default)]
pub struct Chat {
    pub private: bool,
    pub members: Vec<Person>,
}

#[derive(Debug, Clone, Default)]
pub struct Message {
    pub id: String,
    pub chat_id: String,
    /// `None` is the bot.
    pub sender: Option<Person>,
    pub kind: String,
    pub content: Value,
    /// `@_user_1` is the first.
    pub mentions: Vec<Person>,
    /// Unix milliseconds.
    pub time: i64,
    pub parent_id: Option<String>,
    pub thread_id: Option<String>,
    pub recalled: bool,
}

#[derive(Debug, Clone)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Tenant {
    pub app: App,
    pub chats: HashMap<String, Chat>,
    /// In the order sent.
    pub messages: Vec<Message>,
    pub files: HashMap<String, File>,
    pub tokens: HashSet<String>,
    /// The message that each idempotency key made.
    pub uuids: HashMap<String, String>,
    pub withheld_scopes: Vec<&'static str>,
    pub faults: Vec<Fault>,
    /// Every call, as `METHOD path`.
    pub calls: Vec<String>,
}

pub(crate) fn new_id(prefix: &str) -> String {
    format!("{prefix}{}", hex::encode(rand::random::<[u8; 16]>()))
}

impl App {
    /// An app with fresh credentials.
    pub fn new(callback_url: String) -> Self {
        Self {
            id: new_id("cli_"),
            secret: new_id(""),
            verification_token: new_id(""),
            encrypt_key: new_id(""),
            bot: Person::named("LarkPilot"),
            callback_url,
        }
    }
}

impl Person {
    pub fn named(name: &str) -> Self {
        Self { open_id: new_id("ou_"), name: name.to_owned() }
    }
}

impl Tenant {
    pub(crate) fn new(app: App) -> Self {
        let (chats, files, uuids, tokens) = Default::default();
        Self {
            app,
            chats,
            messages: Vec::new(),
            files,
            tokens,
            uuids,
            withheld_scopes: Vec::new(),
            faults: Vec::new(),
            calls: Vec::new(),
        }
    }

    /// Opens a chat that the bot is in, and returns its id.
    pub fn open_chat(&mut self, private: bool) -> String {
        let id = new_id("oc_");
        self.chats.insert(id.clone(), Chat { private, members: Vec::new() });
        id
    }

    /// The member of that name, who joins if need be.
    pub fn member(&mut self, chat_id: &str, name: &str) -> Person {
        let members = &mut self.chats.entry(chat_id.to_owned()).or_default().members;
        members.iter().find(|member| member.name == name).cloned().unwrap_or_else(|| {
            members.push(Person::named(name));
            members[members.len() - 1].clone()
        })
    }

    /// A text message as the client would make it: `@Name` of a member or the bot is a mention.
    /// It is not in the chat until it is pushed to `messages`.
    pub fn typed(&mut self, chat_id: &str, sender: &str, text: &str, time: i64) -> Message {
        let sender = self.member(chat_id, sender);
        let (mut text, mut mentions) = (text.to_owned(), Vec::new());
        for person in std::iter::once(&self.app.bot).chain(&self.chats[chat_id].members) {
            let written = format!("@{}", person.name);
            if text.contains(&written) {
                mentions.push(person.clone());
                text = text.replace(&written, &format!("@_user_{}", mentions.len()));
            }
        }
        let content = json!({"text": text});
        Message {
            id: new_id("om_"),
            chat_id: chat_id.to_owned(),
            sender: Some(sender),
            kind: "text".into(),
            content,
            mentions,
            time,
            ..Message::default()
        }
    }

    pub fn message(&mut self, id: &str) -> Option<&mut Message> {
        self.messages.iter_mut().find(|message| message.id == id)
    }

    pub fn sent_by_bot<'a>(&'a self, chat_id: &'a str) -> impl Iterator<Item = &'a Message> {
        self.messages
            .iter()
            .filter(move |message| message.chat_id == chat_id && message.sender.is_none())
    }

    /// The key and the file that a file message carries.
    pub fn attachment(&self, message: &Message) -> Option<(&String, &File)> {
        self.files.get_key_value(message.content["file_key"].as_str()?)
    }
}
