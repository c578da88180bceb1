//! Fetching the links and uploads that a task was pointed at, and those shared in its conversation.

use super::pictures::{self, Offer};
use std::collections::HashSet;

use domain::id::PersonId;
use domain::limits::{SHARED_SOURCES, SOURCES};
use domain::link::{Link, Target, links_in};
use domain::material::{GivenSource, Material, Unreadable};
use domain::task::Cause;

use super::step::Step;
use super::{earlier, files};
use crate::chats::Chats;
use crate::ports::{Carried, Fetched, History, Office, Upload};
use crate::wording::Say;
use crate::{Error, Result};

enum Thing<'a> {
    Link(Link),
    Upload(&'a Carried, &'a Upload),
}

struct Wanted<'a> {
    thing: Thing<'a>,
    /// Who pointed the bot at it. With nobody, it was only shared in the conversation.
    by: Option<&'a PersonId>,
}

impl Thing<'_> {
    fn is_picture(&self) -> bool {
        matches!(self, Self::Upload(_, Upload { name: None, .. }))
    }

    fn identity(&self) -> (String, Option<String>) {
        match self {
            Self::Link(link) => (link.token.clone(), link.tab.clone()),
            Self::Upload(_, upload) => (upload.key.clone(), None),
        }
    }
}

fn things_in(message: &Carried) -> impl Iterator<Item = Thing<'_>> {
    let uploads = message.uploads.iter().map(move |upload| Thing::Upload(message, upload));
    message.links.iter().cloned().map(Thing::Link).chain(uploads)
}

/// Adds the sources to a history. Where the request means them alone, the conversation is dropped.
/// Returns the pictures that a deck may use.
pub(super) async fn fetch_sources(step: &Step<'_>, history: &mut History) -> Result<Vec<Offer>> {
    let Some(office) = step.services.office.as_deref() else { return Ok(Vec::new()) };
    let (task, carried) = (&step.task, std::mem::take(&mut history.carried));
    let mut seen = HashSet::new();
    let mut pointed = pointed_at(step, &carried);
    pointed.retain(|wanted| seen.insert(wanted.thing.identity()));
    let earlier = earlier::earlier_work(step).await?;
    let is_given = earlier.is_some() || pointed.iter().any(|wanted| !wanted.thing.is_picture());
    history.sources.extend(earlier.map(GivenSource::from));
    let mut offers = fetch(step, office, pointed, history).await?;
    // A picture that gave no words cannot stand in for the conversation.
    let alone = (is_given || history.sources.iter().any(|source| source.read.is_ok()))
        && !(task.request.wants_chat_too() || history.forwarded || task.sources.group.is_some());
    let mut wanted = Vec::new();
    for addition in &task.sources.additions {
        let by = Some(&addition.by);
        wanted.extend(links_in(&addition.text).map(|link| Wanted { thing: Thing::Link(link), by }));
    }
    wanted.retain(|wanted| seen.insert(wanted.thing.identity()));
    if alone {
        let added =
            history.messages.split_off(history.messages.len() - task.sources.additions.len());
        let is_meant =
            |id: &String| *id == task.place.message_id || task.sources.quoted.contains(id);
        history.messages = history
            .messages
            .iter()
            .filter(|message| is_meant(&message.id))
            .cloned()
            .chain(added)
            .collect();
        (history.unread, history.lacks) = (0, None);
    } else {
        let templates = templates_among(step, &carried).await?;
        history.unread = history.unread.saturating_sub(templates.len());
        let is_ordinary =
            |message: &&Carried| !message.to_bot && !templates.contains(&message.message_id);
        let ordinary = || carried.iter().rev().filter(is_ordinary);
        offers.extend(ordinary().flat_map(|message| pictures::in_message(step, message, false)));
        let shared = ordinary()
            .flat_map(things_in)
            .filter(|thing| !thing.is_picture() && seen.insert(thing.identity()));
        let shared: Vec<_> = shared.take(SHARED_SOURCES).collect();
        wanted.extend(shared.into_iter().rev().map(|thing| Wanted { thing, by: None }));
    }
    offers.extend(fetch(step, office, wanted, history).await?);
    Ok(offers)
}

async fn fetch(
    step: &Step<'_>,
    office: &dyn Office,
    wanted: Vec<Wanted<'_>>,
    history: &mut History,
) -> Result<Vec<Offer>> {
    let mut offers = Vec::new();
    let several = wanted.iter().filter(|wanted| wanted.thing.is_picture()).count() > 1;
    let mut count = 0;
    for Wanted { thing, by } in wanted {
        let name = match &thing {
            Thing::Link(link) => link.url.clone(),
            Thing::Upload(message, upload) => {
                history.unread = history.unread.saturating_sub(usize::from(message.wordless));
                upload.name.clone().unwrap_or_else(|| {
                    count += 1;
                    let word = Say::Picture.words(step.task.request.language);
                    if several { format!("{word} {count}") } else { word }
                })
            }
        };
        let unread = |why| GivenSource::unread(&name, why);
        let fetched = match &thing {
            _ if history.sources.len() >= SOURCES => Ok(unread(Unreadable::TooMany)),
            Thing::Link(link) => follow(step, office, link, by)
                .await
                .map(|read| read.map_or_else(unread, GivenSource::from)),
            Thing::Upload(message, upload) => {
                match office.download(&message.message_id, upload).await {
                    Ok(Ok(bytes)) => files::read_file(step, &name, bytes, by.is_some()).await,
                    Ok(Err(why)) => Ok(unread(why)),
                    Err(error) => Err(error),
                }
            }
        };
        if let Thing::Upload(message, upload) = &thing {
            let held = (pictures::holder(upload), Some(*message));
            offers.extend(
                fetched
                    .iter()
                    .flat_map(|read| pictures::in_file(step, read, held.clone(), by.is_some())),
            );
            history.brought.push((history.sources.len(), message.message_id.clone()));
        }
        history.sources.push(match fetched {
            // What nobody asked for must not hold the task up.
            Err(_) if by.is_none() => unread(Unreadable::Unreachable),
            fetched => fetched?.within_limits(),
        });
    }
    Ok(offers)
}

/// A template's sample slides are nothing that the group has said.
async fn templates_among(step: &Step<'_>, carried: &[Carried]) -> Result<HashSet<String>> {
    let uploads = carried.iter().filter(|message| !message.uploads.is_empty());
    let ids: Vec<_> = uploads.map(|message| message.message_id.clone()).collect();
    if ids.is_empty() {
        return Ok(HashSet::new());
    }
    let task = &step.task;
    let chat_id = task.sources.group.as_ref().map_or(&task.place.chat_id, |group| &group.id);
    let known = Chats(&step.services.db).settings(chat_id).await?.template_uploads;
    Ok(ids.into_iter().filter(|id| known.contains(id)).collect())
}

fn pointed_at<'a>(step: &'a Step, carried: &'a [Carried]) -> Vec<Wanted<'a>> {
    let task = &step.task;
    // The links of the request itself were noted when it came. Its pictures are only in the history.
    let request = carried
        .iter()
        .filter(|message| message.to_bot && message.message_id == task.place.message_id);
    let pictures = request.flat_map(things_in).filter(|thing| matches!(thing, Thing::Upload(..)));
    let mut wanted: Vec<_> =
        pictures.map(|thing| Wanted { thing, by: Some(&task.owner) }).collect();
    for pointer in &task.sources.pointed {
        let messages =
            carried.iter().filter(|message| pointer.messages.contains(&message.message_id));
        let things =
            pointer.links.iter().cloned().map(Thing::Link).chain(messages.flat_map(things_in));
        wanted.extend(things.map(|thing| Wanted { thing, by: Some(&pointer.by) }));
    }
    wanted
}

/// What one person can open reaches a group only if they pointed at it, or the group has it already.
async fn follow(
    step: &Step<'_>,
    office: &dyn Office,
    link: &Link,
    by: Option<&PersonId>,
) -> Fetched<Material> {
    let task = &step.task;
    if link.target == Target::Task {
        return earlier::linked_task(step, link, by).await;
    } else if link.target == Target::Other {
        return Ok(Err(Unreadable::Unsupported));
    }
    let group = (by.is_none() && !task.private).then_some(&*task.place.chat_id);
    let read = match step.services.token_of(by.unwrap_or(&task.owner)).await? {
        Some(token) => office.read(link, &token, group).await?,
        None => Err(Unreadable::NeedsLogin),
    };
    // After a login from a card the task goes on by itself, so it waits rather than do without.
    let can_wait = task.site.is_none()
        && task.job.is_none()
        && task.versions.is_empty()
        && by == Some(&task.owner);
    match read {
        Err(Unreadable::NeedsLogin) if can_wait => Err(Error::rejected(Cause::NeedsLogin, "")),
        read => Ok(read),
    }
}
