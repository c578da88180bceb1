//! What people keep in the office suite and send to a chat, and turning their speech into words.

use async_trait::async_trait;
use domain::link::Link;
use domain::material::{Material, Unreadable};
use domain::speech::{Recording, SpeechError};
use domain::tools::Table;
use serde_json::Value;

use crate::Result;

/// What was asked for, or why the task must go on without it.
pub type Fetched<T> = Result<std::result::Result<T, Unreadable>>;

/// A file or a picture that a message carries.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Upload {
    pub key: String,
    /// A picture has none.
    pub name: Option<String>,
}

/// The links and uploads of one message.
#[derive(Debug, Clone)]
pub struct Carried {
    pub message_id: String,
    pub sent_at: i64,
    /// It was said to the bot, and so is no part of the conversation.
    pub to_bot: bool,
    /// It has no words, and is counted among the unread.
    pub wordless: bool,
    pub links: Vec<Link>,
    pub uploads: Vec<Upload>,
}

/// An event in a person's calendar, in Unix milliseconds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Appointment {
    pub title: String,
    pub from: i64,
    pub until: i64,
    pub link: Option<String>,
}

#[async_trait]
pub trait Library: Send + Sync {
    /// With a person's access token, and never with the app's. `only_if_given_to` names a group
    /// that must be able to see all of it already.
    async fn read(
        &self,
        link: &Link,
        token: &str,
        only_if_given_to: Option<&str>,
    ) -> Fetched<Material>;

    /// None for a link to anything but a spreadsheet or a base.
    async fn tables(&self, link: &Link, token: &str) -> Fetched<Vec<Table>>;

    /// A tool's call. It is not repeated after a fault, so an error that is passing leaves its effect unknown.
    async fn call(&self, call: &Permitted) -> Fetched<serde_json::Value>;

    /// Those of the token's owner that overlap a time, less any that last all day or were declined.
    async fn appointments(&self, token: &str, from: i64, until: i64) -> Fetched<Vec<Appointment>>;

    /// Stops at [`domain::limits::SOURCE_BYTES`].
    async fn download(&self, message_id: &str, upload: &Upload) -> Fetched<Vec<u8>>;

    async fn recording(
        &self,
        message_id: &str,
        key: &str,
    ) -> Result<std::result::Result<Recording, SpeechError>>;
}

#[async_trait]
pub trait Recogniser: Send + Sync {
    /// Empty if it heard no words.
    async fn recognise(&self, recording: &Recording) -> Result<String>;
}

/// A call to Feishu that is on its tool's list. Nothing outside this module can make one.
#[non_exhaustive]
pub struct Permitted {
    pub method: &'static str,
    pub path: Vec<String>,
    pub query: Vec<(String, String)>,
    pub body: Option<Value>,
    /// `None` is the app's.
    pub token: Option<String>,
}
