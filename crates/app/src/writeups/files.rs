//! Reading a file's bytes: pictures, alone or inside it, by the model, and anything else by the reader.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::limits::{PICTURE_BYTES, SOURCES};
use domain::material::{GivenSource, Material, Pictures, Unreadable};
use domain::task::{Cause, Failure};
use futures_util::future::try_join_all;

use super::prompts;
use super::step::Step;
use crate::guard::Guard;
use crate::ports::{Fetched, History};
use crate::{Error, Result};

const PICTURES_AT_ONCE: usize = 5;

/// The kinds that a model is sent.
fn picture_kind(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("jpeg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("webp"),
        _ => None,
    }
}

pub(super) async fn read_files(step: &Step<'_>, history: &mut History) -> Result<()> {
    let mut cells = domain::limits::TABLE_CELLS;
    for (at, name) in std::mem::take(&mut history.files).into_iter().enumerate() {
        history.sources.push(if history.sources.len() < SOURCES {
            read_file(step, &name, step.services.chat.file(at).await?, true)
                .await?
                .sharing_cells(&mut cells)
        } else {
            GivenSource::unread(name, Unreadable::TooMany)
        });
    }
    Ok(())
}

/// A picture cannot be masked, so it goes to the model only if somebody pointed at it.
pub(super) async fn read_file(
    step: &Step<'_>,
    name: &str,
    bytes: Vec<u8>,
    pointed_at: bool,
) -> Result<GivenSource> {
    let guard = step.services.guard.as_ref().filter(|guard| pointed_at && guard.reads_pictures());
    let read = match (picture_kind(&bytes), guard) {
        (Some(_), Some(guard)) => {
            let read = read_picture(step, guard, name, &bytes).await?;
            return Ok(GivenSource { transcribed: true, ..GivenSource::new(name, read) });
        }
        (Some(_), None) => Err(Unreadable::Picture),
        (None, Some(guard)) => match step.services.reader.read(name, bytes.clone()).await {
            read if Pictures::are_in(&read) => {
                return with_pictures(step, guard, GivenSource::new(name, read), bytes).await;
            }
            read => read,
        },
        (None, None) => step.services.reader.read(name, bytes).await,
    };
    let is_unfit = guard.is_some() && read == Err(Unreadable::Picture);
    Ok(GivenSource::new(name, if is_unfit { Err(Unreadable::PictureUnfit) } else { read }))
}

/// The file as it was, if no picture in it gives any words.
async fn with_pictures(
    step: &Step<'_>,
    guard: &Guard,
    file: GivenSource,
    bytes: Vec<u8>,
) -> Result<GivenSource> {
    let Ok(pictures) = step.services.reader.pictures(bytes).await else { return Ok(file) };
    let blank = || Material { name: file.name.clone(), url: None, parts: Vec::new() };
    let mut material = file.read.clone().unwrap_or_else(|_| blank());
    let (mut all_read, mut transcribed) = (!pictures.has_more, false);
    for batch in pictures.found.chunks(PICTURES_AT_ONCE) {
        let copying = batch.iter().map(|(_, bytes)| read_picture(step, guard, &file.name, bytes));
        for ((at, _), copied) in batch.iter().zip(try_join_all(copying).await?) {
            transcribed |= copied.is_ok();
            match copied {
                Ok(copied) => material.insert(at, copied),
                Err(why) => all_read &= why == Unreadable::Empty,
            }
        }
    }
    material.settle_pictures(all_read);
    Ok(if transcribed { GivenSource { read: Ok(material), transcribed, ..file } } else { file })
}

async fn read_picture(
    step: &Step<'_>,
    guard: &Guard,
    name: &str,
    bytes: &[u8],
) -> Fetched<Material> {
    let Some(kind) = picture_kind(bytes).filter(|_| bytes.len() <= PICTURE_BYTES) else {
        return Ok(Err(Unreadable::PictureUnfit));
    };
    let address = format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes));
    let question = prompts::picture(&step.task.request, address)?;
    let markdown = match guard.transcribe(&step.task, question).await {
        Ok(Some(markdown)) => markdown,
        // Servers answer a damaged picture with a 400 or a 500.
        Ok(None)
        | Err(
            Error::Rejected(Failure { cause: Cause::ModelRefused, .. })
            | Error::Transient(Failure { cause: Cause::ModelUnavailable, .. }),
        ) => return Ok(Err(Unreadable::PictureFailed)),
        Err(error) => return Err(error),
    };
    let as_markdown = Path::new(name).with_extension("md");
    let read = step.services.reader.read(&as_markdown.to_string_lossy(), markdown.into()).await;
    Ok(read.map(|material| Material { name: name.to_owned(), ..material }))
}
