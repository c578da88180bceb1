//! A group in the sandbox, as its members see it.

use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicI64, Ordering};

use sandbox::{File, Message, Person, Sandbox};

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

    pub fn member(&self, name: &str) -> Person {
        self.sandbox.tenant().member(&self.id, name)
    }

    /// A message that is typed and not yet sent.
    pub fn typed(&self, sender: &str, text: &str) -> Message {
        let time = self.time.fetch_add(1000, Ordering::Relaxed) + 1000;
        self.sandbox.tenant().typed(&self.id, sender, text, time)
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

    /// The card, once it says how the task ended.
    pub async fn outcome(&self) -> Message {
        self.bot_message("a final card", |message| {
            message.colour().is_some_and(|colour| colour != "blue")
        })
        .await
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
        let asked = self.say("旁观者", "/help").await;
        let answer = self
            .bot_message("the help", |message| message.parent_id.as_ref() == Some(&asked.id))
            .await;
        let mut tenant = self.sandbox.tenant();
        tenant.messages.retain(|message| message.id != answer.id);
        tenant.sent_by_bot(&self.id).cloned().collect()
    }

    /// The transcript as a card's colour, a file's extension, or `text`.
    pub async fn received(&self) -> Vec<String> {
        let messages = self.transcript().await;
        let tenant = self.sandbox.tenant();
        let extension =
            |message| tenant.attachment(message).and_then(|(_, file)| file.name.rsplit('.').next());
        messages
            .iter()
            .map(|message| {
                message.colour().or_else(|| extension(message)).unwrap_or("text").to_owned()
            })
            .collect()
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

/// What is between the tags of a page, a picture, or every part of an Office file.
pub fn text_of(bytes: &[u8]) -> String {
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
    markup.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}
