//! Pictures for slides: finding those on offer, and fetching the ones that a deck uses. A writer
//! knows one only by when it was sent or by the words beside it, and never sees it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use domain::chat::Incoming;
use domain::content::{Content, Deliverable};
use domain::facts::{Brief, Fact, Source, SourceKind};
use domain::guard::injection::{Verdict, screen};
use domain::language::excerpt;
use domain::limits::DECK_PICTURES;
use domain::material::{FoundPicture, GivenSource, Unreadable};
use domain::notice::Notice;
use domain::picture::{Holder, Image, Picture};
use domain::request::Window;
use domain::revise::{Reviser, means_a_logo, means_a_picture, place_picture};
use domain::task::{Addition, Task};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::files::picture_kind;
use super::step::Step;
use super::{files, speakers};
use crate::ports::{Carried, DAY, Expect, Fetched, History, HistoryQuery, Item, Upload, Write};
use crate::store::task_item;
use crate::wording::Say;
use crate::{Result, hash};

const BESIDE_CHARS: usize = 80;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Offer {
    fact: Fact,
    /// It came with the request or the instruction, and was not merely shared.
    is_given: bool,
}

impl Offer {
    /// It has no name yet.
    fn new(source: Source, file: Holder, nth: Option<usize>, is_given: bool) -> Self {
        let picture = Picture { name: String::new(), image: Image::Unfetched { file, nth } };
        Self { fact: Fact::of_picture(picture, source), is_given }
    }

    pub(super) fn fact(&self) -> Fact {
        self.fact.clone()
    }

    pub(super) fn sources(&self) -> &[Source] {
        &self.fact.sources
    }

    /// For a prompt.
    pub(super) fn record(&self) -> Value {
        let source = self.fact.sources.first().cloned().unwrap_or_default();
        json!({
            "picture": self.fact.subject, "from": source.sender, "given": self.is_given,
            "sent": source.time.map(|time| time.strftime("%F %R").to_string()),
            "beside": Some(&source.quote).filter(|quote| **quote != source.sender),
        })
    }
}

/// A file that is a picture, or the pictures inside it. `message` is the one that carried it.
pub(super) fn in_file(
    step: &Step,
    read: &GivenSource,
    (file, message): (Holder, Option<&Carried>),
    is_given: bool,
) -> Vec<Offer> {
    let offer = |FoundPicture { nth, beside }: &FoundPicture| {
        let source = Source {
            message_id: message.map(|own| own.message_id.clone()).unwrap_or_default(),
            quote: excerpt(if beside.is_empty() { &read.name } else { beside }, BESIDE_CHARS),
            sender: read.name.clone(),
            time: message.and_then(|own| step.services.chat.wall_clock(own.sent_at)),
            ..Source::default()
        };
        Offer::new(source, file.clone(), *nth, is_given && nth.is_none())
    };
    read.pictures.iter().map(offer).collect()
}

pub(super) fn holder(upload: &Upload) -> Holder {
    Holder::Upload { key: upload.key.clone(), is_file: upload.name.is_some() }
}

/// A message's pictures, which are not fetched for this.
pub(super) fn in_message(step: &Step, message: &Carried, is_given: bool) -> Vec<Offer> {
    let is_picture = |upload: &&Upload| {
        let name = upload.name.as_deref().map(str::to_lowercase);
        name.is_none_or(|name| {
            [".png", ".jpg", ".jpeg", ".webp"].iter().any(|end| name.ends_with(end))
        })
    };
    let offers = |upload: &Upload| {
        let name =
            upload.name.clone().unwrap_or_else(|| Say::Picture.words(step.task.request.language));
        in_file(step, &files::unread_picture(&name), (holder(upload), Some(message)), is_given)
    };
    message.uploads.iter().filter(is_picture).flat_map(offers).collect()
}

/// The given ones first, and then the latest, masked and named after those that `brief` has.
pub(super) async fn offered(
    step: &Step<'_>,
    mut all: Vec<Offer>,
    brief: Option<&Brief>,
) -> Result<Vec<Offer>> {
    if !step.task.request.deliverables.contains(&Deliverable::Deck) {
        return Ok(Vec::new());
    }
    all.sort_by_key(|offer| {
        (!offer.is_given, std::cmp::Reverse(offer.fact.sources.first().and_then(|own| own.time)))
    });
    let mut offers: Vec<Offer> = Vec::new();
    for offer in all {
        if offers.len() < DECK_PICTURES
            && offers.iter().all(|other| other.fact.picture != offer.fact.picture)
        {
            offers.push(offer);
        }
    }
    let sources = offers.iter_mut().flat_map(|offer| &mut offer.fact.sources);
    let words: Vec<_> =
        sources.flat_map(|source| [&mut source.quote, &mut source.sender]).collect();
    if !words.is_empty() {
        step.services.vault.mask(&step.task.place.chat_id, words).await?;
    }
    let is_safe = |source: &Source| {
        [&source.quote, &source.sender].iter().all(|words| screen(words).verdict != Verdict::Block)
    };
    offers.retain(|offer| offer.fact.sources.iter().all(is_safe));
    let names = (1..).map(|number| format!("img{number}"));
    let free = names.filter(|name| brief.is_none_or(|brief| brief.picture(name).is_none()));
    for (Offer { fact, .. }, name) in offers.iter_mut().zip(free) {
        if let Some((picture, mut source)) = fact.picture.take().zip(fact.sources.pop()) {
            if source.message_id.is_empty() {
                source.message_id = SourceKind::Passage.id(&name);
            }
            *fact = Fact::of_picture(Picture { name, ..picture }, source);
        }
    }
    Ok(offers)
}

fn instruction_key(task: &Task, words: &str) -> crate::ports::Key {
    task_item(&task.id, format!("instruction#{}", hash::short(words.trim())))
}

/// Notes the message of an instruction about a picture, and the one that it quotes.
pub(crate) fn point_at(
    task: &Task,
    words: &str,
    said: &Incoming,
    quoted: Option<&String>,
    now: i64,
) -> Option<Write> {
    let messages: Vec<_> = [&said.place.message_id].into_iter().chain(quoted).collect();
    let item =
        || Item::new(instruction_key(task, words), &(said.sent_at, messages)).expiring(now + DAY);
    means_a_picture(words).then(|| item().put(Expect::Anything))
}

/// What "this picture" means: those in the instruction's message or the one that it quotes, or else
/// the last that its author sent.
pub(super) async fn meant_by(
    step: &Step<'_>,
    said: &Addition,
    brief: &Brief,
) -> Result<Vec<Offer>> {
    if !means_a_picture(&said.text) {
        return Ok(Vec::new());
    }
    let (task, services) = (&step.task, step.services);
    let (pointed, _) =
        services.db.load::<(i64, Vec<String>)>(&instruction_key(task, &said.text)).await?;
    let (at, pointed) = pointed.unwrap_or((said.at, Vec::new()));
    let query = HistoryQuery {
        quoted: &pointed,
        ..HistoryQuery::until(&task.place, task.private, Window::JustNow, at)
    };
    let mut history = services.chat.history(&query).await?;
    speakers::leave_out_the_erased(step, &mut history).await?;
    let mut pictures = files::read_files(step, &mut history).await?;
    let History { carried, mut speakers, .. } = history;
    let offers = |message: &Carried| in_message(step, message, true);
    pictures
        .extend(carried.iter().filter(|own| pointed.contains(&own.message_id)).flat_map(offers));
    if pictures.is_empty() {
        let theirs = speakers.get(&said.by).cloned().unwrap_or_default();
        let latest = carried.iter().rev().filter(|own| theirs.contains(&own.message_id));
        pictures.extend(latest.map(offers).find(|found| !found.is_empty()).unwrap_or_default());
    }
    let is_used = |id: &String| {
        pictures.iter().any(|offer| offer.fact.sources.iter().any(|own| own.message_id == *id))
    };
    speakers.retain(|_, ids| {
        ids.retain(is_used);
        !ids.is_empty()
    });
    speakers::add(step, said.at, speakers).await?;
    offered(step, pictures, Some(brief)).await
}

/// Gives a place to each given picture that the deck lacks. Where a writer has chosen, only to a logo.
pub(super) fn place(reviser: &mut Reviser, offers: &[Offer], words: &str, writer_chose: bool) {
    let given: Vec<_> = offers.iter().filter(|offer| offer.is_given).collect();
    for Offer { fact, .. } in &given {
        let mut slides = reviser.content.deck.iter().flat_map(|deck| &deck.slides);
        let is_placed = slides
            .any(|slide| slide.picture(&reviser.brief).is_some_and(|own| own.name == fact.subject));
        // Among several pictures, only its file's name tells which is the logo.
        let words = if given.len() > 1 && means_a_logo(words) { "" } else { words };
        if !is_placed && (!writer_chose || means_a_logo(words) || means_a_logo(fact.speaker())) {
            place_picture(reviser, fact.clone(), words);
        }
    }
}

/// Fetches the pictures that slides have, and forgets the rest. One that cannot be had is left out.
pub(super) async fn fetch(
    step: &Step<'_>,
    brief: &mut Brief,
    content: &mut Content,
) -> Result<Vec<Notice>> {
    let mut notices = Vec::new();
    for fact in &mut brief.facts {
        let (Some(picture), [source]) = (&mut fact.picture, &fact.sources[..]) else { continue };
        let Image::Unfetched { file, nth } = &picture.image else { continue };
        if !content.facts().any(|id| *id == fact.id) {
            continue;
        }
        match url(step, source, file, *nth).await? {
            Ok(url) => picture.image = Image::Fetched(url),
            Err(reason) => {
                notices.push(Notice::SourceUnread { name: source.sender.clone(), reason });
                for deck in content.deck.iter_mut() {
                    deck.slides.retain_mut(|slide| {
                        !slide.lead.facts.contains(&fact.id) || slide.drop_picture()
                    });
                }
            }
        }
    }
    brief.facts.retain(|fact| fact.picture.is_none() || content.facts().any(|id| *id == fact.id));
    Ok(notices)
}

/// A picture that was meant for a slide need not have been read. `later` says why one is not there.
pub(super) fn is_about_one_used(notice: &Notice, brief: &Brief, later: &[Notice]) -> bool {
    let Notice::SourceUnread { name, reason: Unreadable::Picture } = notice else { return false };
    brief.facts.iter().any(|fact| fact.picture.is_some() && fact.speaker() == name)
        || later
            .iter()
            .any(|other| matches!(other, Notice::SourceUnread { name: own, .. } if own == name))
}

async fn url(
    step: &Step<'_>,
    source: &Source,
    file: &Holder,
    nth: Option<usize>,
) -> Fetched<String> {
    let services = step.services;
    let fetched = match (file, &services.office) {
        (Holder::File(position), _) => Ok(services.chat.file(*position).await?),
        (Holder::Upload { key, is_file }, Some(office)) => {
            let upload = Upload { key: key.clone(), name: is_file.then(|| source.sender.clone()) };
            office.download(&source.message_id, &upload).await?
        }
        (Holder::Upload { .. }, None) => Err(Unreadable::Unreachable),
    };
    let fitted = async {
        let mut bytes = fetched?;
        if let Some(nth) = nth {
            let inside = services.reader.pictures(bytes).await?.found;
            bytes = inside.into_iter().nth(nth).ok_or(Unreadable::NotFound)?.1;
        }
        let bytes = services.reader.slide_picture(bytes).await?;
        let kind = picture_kind(&bytes).ok_or(Unreadable::Corrupt)?;
        Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
    };
    Ok(fitted.await)
}
