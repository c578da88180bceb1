//! Reading a file's bytes: pictures, alone or inside it, by the model, and anything else by the reader.

use std::path::Path;

use super::pictures::{self, Offer};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::content::Deliverable;
use domain::limits::{PICTURE_BYTES, SOURCES};
use domain::material::{FoundPicture, GivenSource, Locator, Material, Pictures, Unreadable};
use domain::picture::Holder;
use domain::task::{Cause, Failure};
use futures_util::future::try_join_all;

use super::prompts;
use super::step::Step;
use crate::guard::Guard;
use crate::ports::{Fetched, History};
use crate::{Error, Result};

const PICTURES_AT_ONCE: usize = 5;

/// The kinds that a model is sent.
pub(super) fn picture_kind(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("jpeg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("webp"),
        _ => None,
    }
}

/// Returns their pictures.
pub(super) async fn read_files(step: &Step<'_>, history: &mut History) -> Result<Vec<Offer>> {
    let (mut cells, mut offers) = (domain::limits::TABLE_CELLS, Vec::new());
    for (at, name) in std::mem::take(&mut history.files).into_iter().enumerate() {
        let read = match history.sources.len() < SOURCES {
            true => read_file(step, &name, step.services.chat.file(at).await?, true).await?,
            false => GivenSource::unread(name, Unreadable::TooMany),
        };
        offers.extend(pictures::in_file(step, &read, (Holder::File(at), None), true));
        history.sources.push(read.sharing_cells(&mut cells));
    }
    Ok(offers)
}

pub(super) fn unread_picture(name: &str) -> GivenSource {
    let pictures = vec![FoundPicture { nth: None, beside: String::new() }];
    GivenSource { pictures, ..GivenSource::unread(name, Unreadable::Picture) }
}

/// A picture cannot be masked, so it goes to the model only if somebody pointed at it.
pub(super) async fn read_file(
    step: &Step<'_>,
    name: &str,
    bytes: Vec<u8>,
    pointed_at: bool,
) -> Result<GivenSource> {
    let guard = step.services.guard.as_ref().filter(|guard| pointed_at && guard.reads_pictures());
    if picture_kind(&bytes).is_some() {
        let Some(guard) = guard else { return Ok(unread_picture(name)) };
        let read = read_picture(step, guard, name, &bytes).await?;
        return Ok(GivenSource { read, transcribed: true, ..unread_picture(name) });
    }
    let reader = &step.services.reader;
    let wants_pictures = guard.is_some()
        || step.writes() && step.task.request.deliverables.contains(&Deliverable::Deck);
    let kept = wants_pictures.then(|| bytes.clone());
    let mut file = GivenSource::new(name, reader.read(name, bytes).await);
    if guard.is_some() && file.read == Err(Unreadable::Picture) {
        file.read = Err(Unreadable::PictureUnfit);
    }
    let Some(bytes) = kept.filter(|_| Pictures::are_in(&file.read)) else { return Ok(file) };
    let Ok(pictures) = reader.pictures(bytes).await else { return Ok(file) };
    let found = |(nth, (at, _)): (usize, &(Locator, _))| {
        // A PDF gives whole pages.
        let material = file.read.as_ref().ok().filter(|_| !matches!(at, Locator::Page(_)))?;
        Some(FoundPicture { nth: Some(nth), beside: material.words_before(at)?.to_owned() })
    };
    file.pictures = pictures.found.iter().enumerate().filter_map(found).collect();
    match guard {
        Some(guard) => with_pictures(step, guard, file, pictures).await,
        None => Ok(file),
    }
}

/// The file as it was, if no picture in it gives any words.
async fn with_pictures(
    step: &Step<'_>,
    guard: &Guard,
    file: GivenSource,
    pictures: Pictures,
) -> Result<GivenSource> {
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
