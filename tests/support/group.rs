//! A group in the sandbox, as its members see it.

use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicI64, Ordering};

use sandbox::{Answer, Document, File, Message, Person, Sandbox};

use crate::eventually;

/// A correction, an open dispute, a phone number and small talk.
pub const LAUNCH: [(&str, &str); 8] = [
    ("李娜", "上线日期定在11月15日"),
    ("赵磊", "推广预算要80万"),
    ("王芳", "不行，推广预算只能给60万"),
    ("赵磊", "中午吃火锅吗"),
    ("陈晨", "支付对接延期了，上线日期改到11月22日"),
    ("李娜", "复购率目标25%"),
    ("陈晨", "埋点方案我来写，10月30日前给，有事打13800001234"),
    ("李娜", "预算先不定，等周总拍板"),
];

/// A correction, and nothing to ask the owner about.
pub const AGREED: [(&str, &str); 4] = [LAUNCH[0], LAUNCH[4], LAUNCH[5], LAUNCH[6]];

const GO_ON: [&str; 2] = ["继续生成", "Go on"];

/// Monday 12 October 2026, 14:00 in China.
const START: i64 = 1_791_784_800_000;

pub struct Group {
    pub sandbox: Sandbox,
    pub id: String,
    /// The time of the last message.
    pub time: AtomicI64,
}

impl Group {
    pub fn new(sandbox: &Sandbox) -> Self {
        let id = sandbox.tenant().open_chat(false);
        Self { sandbox: sandbox.clone(), id, time: AtomicI64::new(START) }
    }

    /// Someone's chat with the bot alone, a little after this group's last message.
    pub fn private(&self, name: &str) -> Self {
        let person = self.sandbox.tenant().person(name);
        let id = self.sandbox.tenant().private_chat(&person);
        Self { sandbox: self.sandbox.clone(), id, time: self.time.load(Ordering::Relaxed).into() }
    }

    pub fn chat(&self, change: impl FnOnce(&mut sandbox::Chat)) {
        change(self.sandbox.tenant().chats.get_mut(&self.id).unwrap());
    }

    pub fn member(&self, name: &str) -> Person {
        self.sandbox.tenant().member(&self.id, name)
    }

    /// A message that is typed and not yet sent.
    pub fn typed(&self, sender: &str, text: &str) -> Message {
        let time = self.time.fetch_add(1000, Ordering::Relaxed) + 1000;
        self.sandbox.tenant().typed(&self.id, sender, text, time)
    }

    /// Messages forwarded as one, and not yet sent.
    pub fn forward(&self, sender: &str, messages: Vec<Message>) -> Message {
        let time = self.typed(sender, "").time;
        self.sandbox.tenant().forward(&self.id, sender, messages, time)
    }

    /// Talk from before, which the bot finds only in the history.
    pub fn earlier(&self, lines: &[(&str, &str)]) {
        for (sender, text) in lines {
            self.remember(self.typed(sender, text));
        }
    }

    pub fn remember(&self, message: Message) {
        self.sandbox.tenant().messages.push(message);
    }

    pub async fn send(&self, message: Message) -> Message {
        assert_eq!(self.sandbox.send(&message).await.unwrap().status, 200);
        message
    }

    pub async fn say(&self, sender: &str, text: &str) -> Message {
        self.send(self.typed(sender, text)).await
    }

    pub async fn bot_message(&self, what: &str, matches: impl Fn(&Message) -> bool) -> Message {
        eventually(
            what,
            self.sandbox.wait_for(|tenant| {
                tenant.sent_by_bot(&self.id).find(|message| matches(message)).cloned()
            }),
        )
        .await
    }

    /// Sends a message and waits for the bot's answer to it.
    pub async fn ask(&self, sender: &str, text: &str) -> Message {
        self.answer_to(&self.say(sender, text).await).await
    }

    pub async fn answer_to(&self, asked: &Message) -> Message {
        self.bot_message("an answer", |message| message.parent_id.as_ref() == Some(&asked.id)).await
    }

    /// Sends a message that quotes another.
    pub async fn reply(&self, to: &Message, sender: &str, text: &str) -> Message {
        self.send(Message { parent_id: Some(to.id.clone()), ..self.typed(sender, text) }).await
    }

    /// A card, once it shows these words.
    pub async fn card(&self, words: &str) -> Message {
        self.bot_message(words, |message| {
            message.colour().is_some() && message.shown().contains(words)
        })
        .await
    }

    /// A message that notifies this person.
    pub async fn call_to(&self, name: &str, words: &str) -> Message {
        let id = self.member(name).open_id;
        let calls = |message: &Message| {
            let text = message.content.to_string();
            message.kind == "text" && text.contains(&id) && text.contains(words)
        };
        self.bot_message(words, calls).await
    }

    pub async fn click(&self, name: &str, card: &Message, label: &str) -> Answer {
        self.submit(name, card, label, &[]).await
    }

    /// Fills in the form that the button is in, if it is in one.
    pub async fn submit(
        &self,
        name: &str,
        card: &Message,
        label: &str,
        values: &[(&str, &str)],
    ) -> Answer {
        assert!(card.buttons().iter().any(|button| button == label), "{label} in {}", card.shown());
        let person = self.sandbox.tenant().person(name);
        let answer = match card.button(label) {
            Some(_) => self.sandbox.click(&person, card, label).await,
            None => self.sandbox.submit(&person, card, label, values).await,
        };
        let answer = answer.unwrap();
        assert_eq!((answer.status, &answer.problem), (200, &None));
        answer
    }

    /// Waits for the plan, and has the owner go on with every dispute left open.
    pub async fn go_on(&self) {
        let card = self.bot_message("the plan", |card| go_on_button(card).is_some()).await;
        let shown = card.shown();
        let owner = self
            .sandbox
            .tenant()
            .people
            .iter()
            .find(|person| shown.contains(&person.open_id))
            .cloned();
        self.click(&owner.unwrap().name, &card, go_on_button(&card).unwrap()).await;
    }

    /// The card, once it says how the task ended. A dispute on the way is left open.
    pub async fn outcome(&self) -> Message {
        loop {
            let stopped = |card: &Message| {
                matches!(card.colour(), Some("green" | "red" | "grey"))
                    || go_on_button(card).is_some()
            };
            match self.bot_message("a final card", stopped).await {
                card if go_on_button(&card).is_some() => self.go_on().await,
                card => return card,
            }
        }
    }

    /// The documents that only this chat's members can open.
    pub fn documents(&self) -> Vec<Document> {
        let witness = self.witness();
        let tenant = self.sandbox.tenant();
        let opens = |document: &&Document| tenant.can_open(&witness, &document.id);
        tenant.documents.iter().filter(opens).cloned().collect()
    }

    /// The words of the latest.
    pub fn document(&self) -> String {
        self.documents().last().expect("a document").text()
    }

    /// Someone who is in no other group, or in a private chat its one person.
    fn witness(&self) -> Person {
        let chat = self.sandbox.tenant().chats[&self.id].clone();
        if chat.private {
            chat.members[0].clone()
        } else {
            self.member(&format!("旁观者{}", self.id))
        }
    }

    /// What the delivery card says.
    pub async fn delivered(&self) -> String {
        let card = self.outcome().await;
        assert_eq!(card.colour(), Some("green"), "{}", card.shown());
        card.shown()
    }

    /// Everything the bot has sent, once the jobs so far are done. A chat's jobs run in order, so
    /// the answer to a new `/help` proves that.
    pub async fn transcript(&self) -> Vec<Message> {
        let answer = self.ask(&self.witness().name, "/help").await;
        let mut tenant = self.sandbox.tenant();
        tenant.messages.retain(|message| message.id != answer.id);
        tenant.sent_by_bot(&self.id).cloned().collect()
    }

    /// The transcript as a card's colour, a file's extension, or `text`, less the messages that only
    /// call someone to the card; and then `doc` for each document.
    pub async fn received(&self) -> Vec<String> {
        let messages = self.transcript().await;
        let documents = self.documents().into_iter().map(|_| "doc");
        let tenant = self.sandbox.tenant();
        let extension =
            |message| tenant.attachment(message).and_then(|(_, file)| file.name.rsplit('.').next());
        let calls = |message: &Message| {
            message.kind == "text" && message.content.to_string().contains("<at ")
        };
        let kinds = messages.iter().filter(|message| !calls(message));
        let kinds =
            kinds.map(|message| message.colour().or_else(|| extension(message)).unwrap_or("text"));
        kinds.chain(documents).map(str::to_owned).collect()
    }

    pub fn files(&self) -> Vec<File> {
        let tenant = self.sandbox.tenant();
        tenant
            .sent_by_bot(&self.id)
            .filter_map(|message| Some(tenant.attachment(message)?.1.clone()))
            .collect()
    }

    /// The words of the received file with this extension.
    pub fn read(&self, extension: &str) -> String {
        text_of(
            &self
                .files()
                .into_iter()
                .find(|file| file.name.ends_with(extension))
                .expect(extension)
                .bytes,
        )
    }
}

fn go_on_button(card: &Message) -> Option<&'static str> {
    GO_ON.into_iter().find(|label| card.buttons().iter().any(|button| button == label))
}

/// What a click's answer tells the one who clicked.
pub fn toast(answer: &Answer) -> &str {
    answer.body["toast"]["content"].as_str().unwrap_or_default()
}

/// Bytes as text, or every part of an Office file.
pub fn searchable(bytes: &[u8]) -> String {
    let mut markup = String::new();
    match zip::ZipArchive::new(Cursor::new(bytes)) {
        Ok(mut package) => {
            for at in 0..package.len() {
                // A part that is no text, such as a picture, adds nothing.
                let _ = package.by_index(at).unwrap().read_to_string(&mut markup);
            }
        }
        Err(_) => markup = String::from_utf8_lossy(bytes).into_owned(),
    }
    markup
}

/// What is between the tags of a page, a picture, or every part of an Office file.
pub fn text_of(bytes: &[u8]) -> String {
    let markup = searchable(bytes);
    markup.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}
