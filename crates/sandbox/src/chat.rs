//! People, chats and messages.

use std::cmp::Reverse;

use serde_json::{Value, json};

use crate::Tenant;
use crate::tenant::new_id;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Person {
    pub open_id: String,
    pub name: String,
}

#[derive(Debug, Clone, Default)]
pub struct Chat {
    pub name: String,
    pub private: bool,
    pub members: Vec<Person>,
    pub owner: Option<Person>,
    pub managers: Vec<Person>,
    /// A topic group, where every message is in a thread.
    pub topics: bool,
    pub without_bot: bool,
    /// It has members from other companies.
    pub external: bool,
    /// The app lacks the ability to be shared outside, so the history and the members are refused.
    pub closed_to_the_app: bool,
    /// Its messages may not be copied or forwarded, so its history is refused.
    pub restricted: bool,
    /// Threads that began before the bot joined, where new members see no history.
    pub hidden_threads: Vec<String>,
    /// Whether a card may hold `<at id=all>`.
    pub allows_at_all: bool,
    /// Its place in the order in which chats were opened.
    pub order: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Message {
    pub id: String,
    pub chat_id: String,
    /// `None` is the bot.
    pub sender: Option<Person>,
    pub kind: String,
    /// Of a card, how it looks now, even if it was sent by `card_id`.
    pub content: Value,
    /// `@_user_1` is the first.
    pub mentions: Vec<Person>,
    /// Unix milliseconds.
    pub time: i64,
    pub parent_id: Option<String>,
    pub thread_id: Option<String>,
    pub recalled: bool,
    pub updated: bool,
    /// What a `merge_forward` holds.
    pub children: Vec<Message>,
}

#[derive(Debug, Clone)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Person {
    pub fn named(name: &str) -> Self {
        Self { open_id: new_id("ou_"), name: name.to_owned() }
    }
}

impl Tenant {
    /// Opens a chat that the bot is in, and returns its id.
    pub fn open_chat(&mut self, private: bool) -> String {
        let id = new_id("oc_");
        self.chats.insert(id.clone(), Chat { private, order: self.chats.len(), ..Chat::default() });
        id
    }

    /// The id of a person's chat with the bot, which is opened if need be.
    pub fn private_chat(&mut self, person: &Person) -> String {
        let theirs = self
            .chats
            .iter()
            .filter(|(_, chat)| chat.private && chat.members.first() == Some(person));
        if let Some((id, _)) = theirs.min_by_key(|(_, chat)| chat.order) {
            return id.clone();
        }
        let id = self.open_chat(true);
        self.join(&id, person);
        id
    }

    /// The tenant's one person of that name, who is added if need be.
    pub fn person(&mut self, name: &str) -> Person {
        self.people.iter().find(|person| person.name == name).cloned().unwrap_or_else(|| {
            let person = Person::named(name);
            self.people.push(person.clone());
            person
        })
    }

    pub fn person_by_id(&self, open_id: &str) -> Option<&Person> {
        let members = self.chats.values().flat_map(|chat| &chat.members);
        self.people.iter().chain(members).find(|person| person.open_id == open_id)
    }

    /// The member of that name, who joins if need be.
    pub fn member(&mut self, chat_id: &str, name: &str) -> Person {
        let person = self.person(name);
        self.join(chat_id, &person);
        person
    }

    pub(crate) fn join(&mut self, chat_id: &str, person: &Person) {
        let members = &mut self.chats.entry(chat_id.to_owned()).or_default().members;
        if !members.contains(person) {
            members.push(person.clone());
        }
    }

    /// A text message as the client would make it: `@Name` of a member or the bot is a mention.
    /// It is not in the chat until it is pushed to `messages`.
    pub fn typed(&mut self, chat_id: &str, sender: &str, text: &str, time: i64) -> Message {
        let sender = self.member(chat_id, sender);
        let mut known: Vec<_> =
            std::iter::once(&self.app.bot).chain(&self.chats[chat_id].members).collect();
        // One name can be the start of another.
        known.sort_by_key(|person| Reverse(person.name.len()));
        let (mut text, mut mentions) = (text.to_owned(), Vec::new());
        for person in known {
            let written = format!("@{}", person.name);
            if text.contains(&written) {
                mentions.push(person.clone());
                text = text.replace(&written, &format!("@_user_{}", mentions.len()));
            }
        }
        Message {
            id: new_id("om_"),
            sender: Some(sender),
            kind: "text".into(),
            content: json!({"text": text}),
            mentions,
            time,
            ..self.top_level(chat_id)
        }
    }

    /// A merged forward of `children`, not yet sent.
    pub fn forward(
        &mut self,
        chat_id: &str,
        sender: &str,
        children: Vec<Message>,
        time: i64,
    ) -> Message {
        Message {
            kind: "merge_forward".into(),
            content: json!({"content": "Merged and Forwarded Message"}),
            children,
            ..self.typed(chat_id, sender, "", time)
        }
    }

    /// The place of a message that answers none.
    pub(crate) fn top_level(&self, chat_id: &str) -> Message {
        let thread_id = self.chats[chat_id].topics.then(|| new_id("omt_"));
        Message { chat_id: chat_id.to_owned(), thread_id, ..Message::default() }
    }

    pub fn message(&mut self, id: &str) -> Option<&mut Message> {
        self.messages.iter_mut().find(|message| message.id == id)
    }

    pub(crate) fn find_message(&self, id: &str) -> Option<&Message> {
        self.messages.iter().find(|message| message.id == id)
    }

    pub fn sent_by_bot<'a>(&'a self, chat_id: &'a str) -> impl Iterator<Item = &'a Message> {
        self.messages
            .iter()
            .filter(move |message| message.chat_id == chat_id && message.sender.is_none())
    }

    /// The key and the file that a file or image message carries.
    pub fn attachment(&self, message: &Message) -> Option<(&String, &File)> {
        let key = if message.kind == "image" { "image_key" } else { "file_key" };
        self.files.get_key_value(message.content[key].as_str()?)
    }

    /// Feishu leaves these fields out instead of sending null.
    pub(crate) fn add_optional_fields(
        &self,
        message: &Message,
        body: &mut Value,
        mention: impl Fn(&Person) -> Value,
    ) {
        let parent_of = |id: &&String| self.find_message(id)?.parent_id.as_ref();
        let ancestors = std::iter::successors(message.parent_id.as_ref(), parent_of);
        let root = ancestors.take(self.messages.len() + 1).last();
        let parent = if message.thread_id.is_some() { root } else { message.parent_id.as_ref() };
        for (field, id) in
            [("parent_id", parent), ("root_id", root), ("thread_id", message.thread_id.as_ref())]
        {
            if let Some(id) = id {
                body[field] = json!(id);
            }
        }
        let keyed = |(at, person)| {
            let mut mention: Value = mention(person);
            mention["key"] = json!(format!("@_user_{}", at + 1));
            mention
        };
        if !message.mentions.is_empty() {
            body["mentions"] = message.mentions.iter().enumerate().map(keyed).collect();
        }
    }
}
