//! A chat and its sources given as files, in place of Feishu.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use app::card::Card;
use app::ports::{CardChange, Chat, Directory, History, HistoryQuery, Outgoing, Signals, Standing};
use async_trait::async_trait;
use domain::chat::Place;
use domain::id::{ChatId, PersonId};
use domain::task::{Cause, Group};
use ingest::DateOrder;
use jiff::civil::DateTime;

use crate::run::{load, load_start};
use crate::settings::ZoneArgs;

#[derive(clap::Args)]
pub struct Input {
    /// Pasted text, JSON, CSV, XLSX, captions (VTT, SRT) or a chat app's export; not needed with --source, or to research a topic
    chat: Option<PathBuf>,
    /// A DOCX, PPTX, XLSX, XLS, CSV, PDF, Markdown, HTML, text or picture file to draw on; give it once for each
    #[arg(long, value_name = "FILE")]
    source: Vec<PathBuf>,
    /// The encoding of the chat file and of text sources, such as gbk [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How to read a date such as 01/02/26: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    #[command(flatten)]
    zone: ZoneArgs,
}

impl Input {
    pub fn is_empty(&self) -> bool {
        self.chat.is_none() && self.source.is_empty()
    }

    pub fn read(&self) -> Result<ChatFile> {
        let options = ingest::Options {
            encoding: self.encoding.clone(),
            date_order: self.date_order,
            utc_offset: self.zone.offset()?,
        };
        let history =
            self.chat.as_ref().map(|path| ingest::read_chat(path, &options)).transpose()?;
        let file = ChatFile::of_files("--source", &self.source)?;
        let history = History { files: file.history.files, ..history.unwrap_or_default() };
        let encoding = self.encoding.as_deref().map(ingest::SourceEncoding::named).transpose()?;
        Ok(ChatFile { history, encoding, ..file })
    }
}

/// A chat that is a file: all of it is the history.
#[derive(Default)]
pub struct ChatFile {
    pub history: History,
    sources: Vec<PathBuf>,
    encoding: Option<ingest::SourceEncoding>,
    pub replies: Option<tokio::sync::mpsc::UnboundedSender<Outgoing>>,
}

impl ChatFile {
    /// With no messages. `flag` names the files in an error.
    pub fn of_files(flag: &str, paths: &[PathBuf]) -> Result<Self> {
        let mut history = History::default();
        for path in paths {
            // A pipe can be opened only once.
            if !path.exists() || path.is_file() || path.is_dir() {
                load_start(flag, path, 1)?;
            }
            history.files.push(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        }
        Ok(Self { history, sources: paths.to_vec(), ..Self::default() })
    }
}

#[async_trait]
impl Chat for ChatFile {
    async fn bot_id(&self) -> app::Result<PersonId> {
        Ok(PersonId::default())
    }

    async fn history(&self, _: &HistoryQuery<'_>) -> app::Result<History> {
        Ok(self.history.clone())
    }

    async fn file(&self, position: usize) -> app::Result<Vec<u8>> {
        let path = &self.sources[position];
        let bytes =
            load("--source", path).map_err(|error| app::Error::fatal(format!("{error:#}")))?;
        Ok(self.encoding.and_then(|encoding| encoding.in_utf8(path, &bytes)).unwrap_or(bytes))
    }

    async fn reply(&self, _: &Place, message: Outgoing, key: &str) -> app::Result<String> {
        if let Some(replies) = &self.replies {
            replies.send(message).map_err(app::Error::fatal)?;
        }
        Ok(key.to_owned())
    }

    async fn update_card(&self, _: &str, _: &Card) -> app::Result<()> {
        Ok(())
    }

    fn wall_clock(&self, _: i64) -> Option<DateTime> {
        None
    }
}

/// Nobody watches a file, so its cards do not stream.
#[async_trait]
impl Signals for ChatFile {
    async fn create_card(&self, _: &Card) -> app::Result<String> {
        Err(app::Error::rejected(Cause::FeishuRefused, "cards cannot stream here"))
    }

    async fn change_card(&self, _: &str, _: u64, _: CardChange<'_>) -> app::Result<()> {
        Ok(())
    }

    async fn react(&self, _: &str) -> app::Result<()> {
        Ok(())
    }

    async fn buzz(&self, _: &str, _: &PersonId) -> app::Result<()> {
        Ok(())
    }
}

/// A file has speakers, but no members.
#[async_trait]
impl Directory for ChatFile {
    async fn standing(&self, _: &PersonId) -> app::Result<Standing> {
        Ok(Standing::default())
    }

    fn link(&self, _: &ChatId) -> Option<String> {
        None
    }

    async fn members(&self, _: &ChatId) -> app::Result<BTreeMap<PersonId, String>> {
        Ok(BTreeMap::new())
    }

    async fn admins(&self, _: &ChatId) -> app::Result<Vec<PersonId>> {
        Ok(Vec::new())
    }

    async fn name(&self, _: &ChatId) -> app::Result<Option<String>> {
        Ok(None)
    }

    async fn groups(&self, _: usize) -> app::Result<Vec<Group>> {
        Ok(Vec::new())
    }

    async fn missing_scopes(&self) -> app::Result<Vec<&'static str>> {
        Ok(Vec::new())
    }
}
