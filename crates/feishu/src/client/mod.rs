//! The API client, which serves the app's [`Chat`] port.

mod cards;
mod chats;
pub(crate) mod device;
mod directory;
mod history;
mod library;
mod login;
mod office;
mod scopes;
mod transcript;
pub(crate) mod transport;
mod trial;
mod voice;

use std::collections::BTreeMap;
use std::time::Instant;

use app::card::Card;
use app::ports::{CardChange, Chat, Directory, History, HistoryQuery, Outgoing, Signals, Standing};
use app::settings::Source;
use app::{Error, Result};
use async_trait::async_trait;
use domain::chat::Place;
use domain::id::{ChatId, PersonId};
use domain::task::{Cause, Group};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use reqwest::multipart::{Form, Part};
use reqwest::{Method, Url};
pub use scopes::{Feature, READING_SCOPES, SCOPES, Scopes};
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};
use transport::{Fault, Transport};
pub use trial::{Area, Finding};

use crate::card::{CardJson, person};
use crate::event::text;

const FEISHU: &str = "https://open.feishu.cn";
/// The message was recalled, deleted or hidden, its topic is gone, or its type takes no reply.
const TAKES_NO_REPLY: [i64; 6] = [230_011, 231_003, 230_050, 230_019, 230_054, 230_111];
const FILE_BYTES: usize = 30 * 1024 * 1024;

#[derive(Clone)]
pub struct Settings {
    /// `https://open.feishu.cn`, `https://open.larksuite.com`, or a sandbox.
    pub base_url: Url,
    pub app_id: String,
    pub app_secret: String,
    /// The groups' wall clock. Feishu's times carry no zone.
    pub utc_offset: Offset,
}

impl Settings {
    pub fn from_source(source: Source) -> Result<Self> {
        Ok(Self {
            app_id: source.required("FEISHU_APP_ID")?,
            app_secret: source.required("FEISHU_APP_SECRET")?,
            base_url: Self::base_url(source)?,
            utc_offset: source.utc_offset()?,
        })
    }

    pub fn base_url(source: Source) -> Result<Url> {
        source
            .web_address("FEISHU_BASE_URL")?
            .map_or_else(|| FEISHU.parse().map_err(Error::fatal), Ok)
    }

    /// A page of the app in the developer console.
    pub fn console(&self, page: &str) -> String {
        format!("{}/app/{}/{page}", self.base_url.as_str().trim_end_matches('/'), self.app_id)
    }
}

pub struct Client {
    transport: Transport,
    utc_offset: Offset,
    bot_id: OnceCell<PersonId>,
    /// What a login asks for, and until when that holds.
    known_scopes: Mutex<Option<(Vec<&'static str>, Instant)>>,
}

fn required(value: &Value, what: &str) -> Result<String> {
    text(value).ok_or_else(|| {
        Error::transient(Cause::FeishuUnavailable, format!("the answer has no {what}"))
    })
}

fn text_content(people: &[PersonId], words: &str) -> String {
    let mentions =
        people.iter().filter_map(|id| person(id)).map(|id| format!("<at user_id=\"{id}\"></at> "));
    // In the words, `<at …>` would mention someone and `[…](…)` hide a link.
    let text = mentions.chain([words.replace('<', "＜").replace("](", "] (")]).collect::<String>();
    json!({"text": text}).to_string()
}

fn card_content(card: &Card) -> Result<String> {
    serde_json::to_string(&CardJson::from(card)).map_err(Error::fatal)
}

impl Client {
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self {
            utc_offset: settings.utc_offset,
            transport: Transport::new(settings)?,
            bot_id: OnceCell::new(),
            known_scopes: Mutex::default(),
        })
    }

    async fn upload(&self, name: &str, bytes: &[u8]) -> Result<String> {
        if bytes.len() > FILE_BYTES {
            return Err(Error::rejected(
                Cause::FeishuRefused,
                "a file is over Feishu's limit of 30 MB",
            ));
        }
        // Feishu shows the name exactly as given, so it must not be percent-encoded.
        let name: String =
            name.chars().filter(|c| !c.is_control() && !matches!(c, '"' | '\\' | '/')).collect();
        let form = || {
            let file = Part::bytes(bytes.to_vec()).file_name("file");
            Form::new()
                .text("file_type", "stream")
                .text("file_name", name.clone())
                .part("file", file)
        };
        let answer = self
            .transport
            .call(Method::POST, &["im", "v1", "files"], |request| request.multipart(form()))
            .await?;
        required(&answer["data"]["file_key"], "file key")
    }
}

#[async_trait]
impl Chat for Client {
    async fn bot_id(&self) -> Result<PersonId> {
        let fetch = || async {
            let answer =
                self.transport.call(Method::GET, &["bot", "v3", "info"], |request| request).await?;
            required(&answer["bot"]["open_id"], "bot id").map(PersonId::from)
        };
        self.bot_id.get_or_try_init(fetch).await.cloned()
    }

    async fn history(&self, query: &HistoryQuery<'_>) -> Result<History> {
        self.read_history(query).await
    }

    async fn reply(&self, place: &Place, message: Outgoing, key: &str) -> Result<String> {
        let (kind, content) = match message {
            Outgoing::Text(words) => ("text", text_content(&[], &words)),
            Outgoing::Call { people, text } => ("text", text_content(&people, &text)),
            Outgoing::Entity(id) => {
                ("interactive", json!({"type": "card", "data": {"card_id": id}}).to_string())
            }
            Outgoing::Card(card) => ("interactive", card_content(&card)?),
            Outgoing::File { name, bytes } => {
                ("file", json!({"file_key": self.upload(&name, &bytes).await?}).to_string())
            }
        };
        let mut body = json!({"msg_type": kind, "content": content, "uuid": key});
        let path = ["im", "v1", "messages", &place.message_id, "reply"];
        if !place.message_id.is_empty() {
            match self.transport.call(Method::POST, &path, |request| request.json(&body)).await {
                Err(Fault { code, .. }) if TAKES_NO_REPLY.contains(&code) => {}
                answer => return required(&answer?["data"]["message_id"], "message id"),
            }
        }
        body["receive_id"] = json!(place.chat_id);
        let id_type = if person(&place.chat_id).is_some() { "open_id" } else { "chat_id" };
        let to_chat = |request: reqwest::RequestBuilder| {
            request.query(&[("receive_id_type", id_type)]).json(&body)
        };
        let answer = self.transport.call(Method::POST, &path[..3], to_chat).await?;
        required(&answer["data"]["message_id"], "message id")
    }

    async fn file(&self, _: usize) -> Result<Vec<u8>> {
        Err(Error::fatal("files come with messages here, not with the request"))
    }

    fn wall_clock(&self, at: i64) -> Option<DateTime> {
        Timestamp::from_millisecond(at).ok().map(|time| self.utc_offset.to_datetime(time))
    }

    async fn update_card(&self, message_id: &str, card: &Card) -> Result<()> {
        let body = json!({"content": card_content(card)?});
        self.transport
            .call(Method::PATCH, &["im", "v1", "messages", message_id], |request| {
                request.json(&body)
            })
            .await?;
        Ok(())
    }
}

#[async_trait]
impl Signals for Client {
    async fn create_card(&self, card: &Card) -> Result<String> {
        self.create_entity(card).await
    }

    async fn change_card(&self, id: &str, sequence: u64, change: CardChange<'_>) -> Result<()> {
        self.change_entity(id, sequence, change).await
    }

    async fn react(&self, message_id: &str) -> Result<()> {
        let body = json!({"reaction_type": {"emoji_type": "OnIt"}});
        let path = ["im", "v1", "messages", message_id, "reactions"];
        self.transport.call(Method::POST, &path, |request| request.json(&body)).await?;
        Ok(())
    }

    async fn buzz(&self, message_id: &str, person: &PersonId) -> Result<()> {
        let (path, body) =
            (["im", "v1", "messages", message_id, "urgent_app"], json!({"user_id_list": [person]}));
        let fill = |request: reqwest::RequestBuilder| {
            request.query(&[("user_id_type", "open_id")]).json(&body)
        };
        self.transport.call(Method::PATCH, &path, fill).await?;
        Ok(())
    }
}

#[async_trait]
impl Directory for Client {
    async fn standing(&self, person: &PersonId) -> Result<Standing> {
        self.look_up(person).await
    }

    fn link(&self, chat_id: &ChatId) -> Option<String> {
        let is_lark = self.transport.settings.base_url.host_str() == Some("open.larksuite.com");
        let host = if is_lark { "applink.larksuite.com" } else { "applink.feishu.cn" };
        let url = Url::parse_with_params(
            &format!("https://{host}/client/chat/open"),
            [("openChatId", &**chat_id)],
        );
        url.ok().map(Into::into)
    }

    async fn members(&self, chat_id: &ChatId) -> Result<BTreeMap<PersonId, String>> {
        self.list_members(chat_id).await
    }

    async fn admins(&self, chat_id: &ChatId) -> Result<Vec<PersonId>> {
        self.list_admins(chat_id).await
    }

    async fn name(&self, chat_id: &ChatId) -> Result<Option<String>> {
        Ok(crate::event::text(&self.describe_chat(chat_id).await?["data"]["name"]))
    }

    async fn groups(&self, limit: usize) -> Result<Vec<Group>> {
        self.list_groups(limit).await
    }

    async fn missing_scopes(&self) -> Result<Vec<&'static str>> {
        self.ungranted_scopes().await
    }
}
