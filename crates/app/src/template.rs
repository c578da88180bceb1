//! A chat's own PPTX template: keeping its file, and the task that takes it in.

use domain::chat::Incoming;
use domain::content::look::{Look, Unfit};
use domain::content::{Content, Format, Theme};
use domain::language::Language;
use domain::request::Request;
use domain::task::Task;
use serde::{Deserialize, Serialize};

use crate::ports::{Blobs, Reader};
use crate::{Error, Result, hash, task_id};

/// What came of a call to use an upload as the template. The chat's drain applies it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Adoption {
    pub chat_id: String,
    /// The message that carries the file.
    pub upload: String,
    /// `None` if it was unfit.
    pub look: Option<Box<Look>>,
    pub asked_at: i64,
}

pub(crate) fn path(look: &Look) -> String {
    format!("templates/{:016x}.pptx", look.file)
}

/// Reads a file as a template, and stores what decks will need of it.
pub async fn keep(
    reader: &dyn Reader,
    blobs: &dyn Blobs,
    bytes: Vec<u8>,
) -> Result<std::result::Result<Look, Unfit>> {
    let (look, master) = match reader.template(bytes).await {
        Ok(read) => read,
        Err(why) => return Ok(Err(why)),
    };
    let file = u64::from_str_radix(&hash::short(&master)[..16], 16).map_err(Error::fatal)?;
    let look = Look { file, ..look };
    blobs.put(&path(&look), master).await?;
    Ok(Ok(look))
}

/// The stored master, if making this file takes one.
pub(crate) async fn master(
    blobs: &dyn Blobs,
    format: Format,
    content: &Content,
) -> Result<Option<Vec<u8>>> {
    match content.deck.as_ref().map(|deck| &deck.theme) {
        Some(Theme::Own(look)) if format == Format::DeckPptx => blobs.get(&path(look)).await,
        _ => Ok(None),
    }
}

/// Reading the file takes a step, so it is given to a task that is never shown.
pub(crate) fn adopter(message: &Incoming, language: Language) -> Task {
    let id = task_id(&format!("{}#template", message.place.message_id));
    let request = Request { language, ..Request::parse("") };
    let mut task =
        Task::new(id, message.sender_id.clone(), message.place.clone(), request, message.sent_at);
    task.sources.quoted.extend(message.parent_id.clone());
    Task { takes_template: true, private: message.private, ..task.overheard() }
}
