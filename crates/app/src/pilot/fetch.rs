//! Fetching the links and uploads that a task was pointed at, and those shared in its talk.

use std::collections::HashSet;

use domain::limits::{SHARED_SOURCES, SOURCES};
use domain::link::{Link, Target, links_in};
use domain::material::{Material, Offered, Unreadable};
use domain::task::Cause;

use super::Step;
use crate::ports::{Carried, Fetched, History, MINUTE, Office, Upload};
use crate::tokens::{Access, Tokens};
use crate::wording::Say;
use crate::{Error, Result};

/// A token must outlast the reading of one source.
const READING_TAKES: i64 = 5 * MINUTE;

enum Thing<'a> {
    Link(Link),
    Upload(&'a Carried, &'a Upload),
}

struct Wanted<'a> {
    thing: Thing<'a>,
    /// Who pointed the bot at it. With nobody, it was only shared in the talk.
    by: Option<&'a str>,
}

impl Thing<'_> {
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

impl Step<'_> {
    /// Adds the sources to a history. Where the request means them alone, the talk is dropped.
    pub(super) async fn fetch_sources(&self, history: &mut History) -> Result<()> {
        let Some(office) = self.ports.office.as_deref() else { return Ok(()) };
        let (task, carried) = (&self.task, std::mem::take(&mut history.carried));
        let mut wanted = self.pointed_at(&carried);
        let earlier = self.earlier_work().await?;
        // A picture holds no facts, so it can only come with the talk.
        let is_picture =
            |thing: &Thing| matches!(thing, Thing::Upload(_, Upload { name: None, .. }));
        let alone = (earlier.is_some() || wanted.iter().any(|wanted| !is_picture(&wanted.thing)))
            && !(task.request.wants_talk_too()
                || history.forwarded
                || task.sources.group.is_some());
        history.sources.extend(earlier.map(Offered::from));
        for addition in &task.sources.additions {
            let by = Some(addition.by.as_str());
            wanted.extend(
                links_in(&addition.text).map(|link| Wanted { thing: Thing::Link(link), by }),
            );
        }
        let mut seen = HashSet::new();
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
            let templates = self.templates_among(&carried).await?;
            history.unread = history.unread.saturating_sub(templates.len());
            let is_talk =
                |message: &&Carried| !message.to_bot && !templates.contains(&message.message_id);
            let talk = carried.iter().rev().filter(is_talk).flat_map(things_in);
            let shared = talk.filter(|thing| !is_picture(thing) && seen.insert(thing.identity()));
            let shared: Vec<_> = shared.take(SHARED_SOURCES).collect();
            wanted.extend(shared.into_iter().rev().map(|thing| Wanted { thing, by: None }));
        }

        for Wanted { thing, by } in wanted {
            let name = match &thing {
                Thing::Link(link) => link.url.clone(),
                Thing::Upload(message, upload) => {
                    history.unread = history.unread.saturating_sub(usize::from(message.wordless));
                    let picture = || Say::Picture.words(task.request.language);
                    upload.name.clone().unwrap_or_else(picture)
                }
            };
            let fetched = match &thing {
                _ if history.sources.len() >= SOURCES => Ok(Err(Unreadable::TooMany)),
                Thing::Link(link) => self.follow(office, link, by).await,
                Thing::Upload(message, upload) => self.open(office, message, upload, &name).await,
            };
            history.sources.push(match fetched {
                Ok(Ok(material)) => material.into(),
                Ok(Err(why)) => Offered::unread(name, why),
                // What nobody asked for must not hold the task up.
                Err(_) if by.is_none() => Offered::unread(name, Unreadable::Unreachable),
                Err(error) => return Err(error),
            });
        }
        Ok(())
    }

    /// A template's sample slides are nothing that the group has said.
    async fn templates_among(&self, carried: &[Carried]) -> Result<HashSet<String>> {
        let uploads = carried.iter().filter(|message| !message.uploads.is_empty());
        let ids: Vec<_> = uploads.map(|message| message.message_id.clone()).collect();
        if ids.is_empty() {
            return Ok(HashSet::new());
        }
        let task = &self.task;
        let chat_id = task.sources.group.as_ref().map_or(&task.place.chat_id, |group| &group.id);
        let known = self.ports.ledger.room(chat_id).await?.template_uploads;
        Ok(ids.into_iter().filter(|id| known.contains(id)).collect())
    }

    fn pointed_at<'a>(&'a self, carried: &'a [Carried]) -> Vec<Wanted<'a>> {
        let task = &self.task;
        // The links of the request itself were noted when it came. Its pictures are only in the history.
        let request = carried
            .iter()
            .filter(|message| message.to_bot && message.message_id == task.place.message_id);
        let pictures =
            request.flat_map(things_in).filter(|thing| matches!(thing, Thing::Upload(..)));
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
        &self,
        office: &dyn Office,
        link: &Link,
        by: Option<&str>,
    ) -> Fetched<Material> {
        let task = &self.task;
        if link.target == Target::Task {
            return self.linked_task(link, by).await;
        } else if link.target == Target::Other {
            return Ok(Err(Unreadable::Unsupported));
        }
        let tokens =
            Tokens { ledger: &self.ports.ledger, vault: &self.ports.vault, identity: office };
        let group = (by.is_none() && !task.private).then_some(task.place.chat_id.as_str());
        match tokens.access(by.unwrap_or(&task.owner), READING_TAKES).await? {
            Access::Live(token) => office.read(link, &token, group).await,
            Access::Renewing => {
                Err(Error::transient(Cause::FeishuUnavailable, "a login is being renewed"))
            }
            Access::Lapsed => Ok(Err(Unreadable::NeedsLogin)),
        }
    }

    async fn open(
        &self,
        office: &dyn Office,
        message: &Carried,
        upload: &Upload,
        name: &str,
    ) -> Fetched<Material> {
        Ok(match office.download(&message.message_id, upload).await? {
            Ok(bytes) => self.ports.reader.read(name, bytes).await,
            Err(why) => Err(why),
        })
    }
}
