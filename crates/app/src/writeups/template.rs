//! A chat's own PPTX template: keeping its file, and the task that takes it in.

use domain::content::look::{Look, Unfit};
use domain::content::{Content, Format, Theme};

use crate::ports::{Blobs, Reader};
use crate::{Error, Result, hash};

pub(super) fn path(look: &Look) -> String {
    format!("templates/{:016x}.pptx", look.file)
}

/// Reads a file as a template, and stores what decks will need of it.
pub async fn keep_template(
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
pub(super) async fn master(
    blobs: &dyn Blobs,
    format: Format,
    content: &Content,
) -> Result<Option<Vec<u8>>> {
    match content.deck.as_ref().map(|deck| &deck.theme) {
        Some(Theme::Own(look)) if format == Format::DeckPptx => blobs.get(&path(look)).await,
        _ => Ok(None),
    }
}
