//! What an answer may draw on, with the asker's rights: talk, shared sources, deliverables and knowledge.

use std::collections::{BTreeSet, HashMap};

use domain::chat::Message;
use domain::conversation::relevant;
use domain::language::folded;
use domain::limits::SOURCES;
use domain::material::{Excerpt, GivenSource, Locator, Material, MaterialPart, PartBody};
use domain::notice::Notice;
use domain::task::{Group, Place, Task};
use futures_util::future::try_join_all;
use jiff::civil::DateTime;

use crate::Result;
use crate::desk::direct;
use crate::errand::Run;
use crate::memory::{GROUPS, Hit};
use crate::pilot::Shelf;
use crate::ports::{History, HistoryQuery};

const DELIVERABLES: usize = 2;
const PASSAGES: usize = 8;
/// What a line of the listing adds to a message's words.
const LINE_BYTES: usize = 20;

/// Each message's chat and sender, by its id.
pub(super) type Origins = HashMap<String, (String, String)>;

pub(super) struct Reading {
    pub messages: Vec<Message>,
    pub excerpts: Vec<Excerpt>,
    pub notices: Vec<Notice>,
    pub origins: Origins,
    /// The messages that carried the sources, or that the record's entries rest on.
    pub behind_sources: Vec<String>,
}

impl Reading {
    /// Keeps the messages that bear on the question, and then the latest. Says whether any had to go.
    pub fn fit(&mut self, question: &str, bytes: usize) -> bool {
        let passages = self.excerpts.iter().flat_map(|excerpt| &excerpt.passages);
        let sources: usize = passages.map(|passage| passage.text.len() + LINE_BYTES).sum();
        let size = |message: &Message| message.text.len() + message.sender.len() + LINE_BYTES;
        if sources + self.messages.iter().map(size).sum::<usize>() <= bytes {
            return false;
        }
        let mut left = bytes / 2;
        for excerpt in &mut self.excerpts {
            excerpt.passages.retain(|passage| {
                left = left.saturating_sub(passage.text.len() + LINE_BYTES);
                left > 0
            });
        }
        let (mut kept, mut left) = (BTreeSet::new(), left + bytes / 2);
        let matching = relevant(question, &self.messages);
        let latest = (0..self.messages.len()).rev();
        for at in matching.into_iter().take(bytes / 1000).chain(latest) {
            if !kept.contains(&at) {
                let Some(rest) = left.checked_sub(size(&self.messages[at])) else { break };
                left = rest;
                kept.insert(at);
            }
        }
        self.messages = kept.into_iter().map(|at| self.messages[at].clone()).collect();
        true
    }
}

pub(super) fn material(
    name: String,
    url: Option<String>,
    lines: impl Iterator<Item = String>,
) -> GivenSource {
    let part = |(line, number)| MaterialPart {
        at: Locator::Block { number, id: None },
        body: PartBody::Text(line),
    };
    Material { name, url, parts: lines.zip(1..).map(part).collect() }.into()
}

impl Run<'_> {
    /// In private: the groups that the words name, or else the asker's most active.
    async fn groups(&self) -> Result<Vec<Group>> {
        let (ledger, chat, task) = (&self.ports.ledger, &*self.ports.chat, self.task);
        if !task.private {
            return Ok(Vec::new());
        }
        let (mut groups, words) =
            (ledger.groups_of(chat, &task.owner).await?, folded(&task.request.text));
        let is_named =
            |group: &Group| group.name.chars().count() > 2 && words.contains(&folded(&group.name));
        if groups.iter().any(is_named) {
            groups.retain(is_named);
        }
        groups.truncate(GROUPS);
        Ok(groups)
    }

    /// Empty for a group that the asker has left.
    async fn history_of(&self, place: Place, is_here: bool) -> Result<History> {
        let (ledger, chat, task) = (&self.ports.ledger, &*self.ports.chat, self.task);
        let names = match is_here {
            true => ledger.fresh_roster(chat, &place.chat_id).await?.names,
            false => match ledger.roster_for(chat, &place.chat_id, &task.owner).await? {
                Some(roster) => roster.names,
                None => return Ok(History::default()),
            },
        };
        let replies_to_a_person = is_here && self.replied_to().await?.is_none();
        let query = HistoryQuery {
            place: &place,
            private: is_here && task.private,
            window: Some(task.request.window.unwrap_or_default()),
            asked_at: task.asked_at,
            until: task.asked_at,
            quoted: if replies_to_a_person { &task.sources.quoted } else { &[] },
            names: &names,
            spoken: &ledger.spoken(&place.chat_id).await?,
        };
        chat.history(&query).await
    }

    /// Sources are read only `for_a_model`.
    pub(super) async fn read(&self, tasks: &[Task], for_a_model: bool) -> Result<Reading> {
        let (task, groups) = (self.task, self.groups().await?);
        let elsewhere = groups.iter().map(|group| self.history_of(direct(&group.id), false));
        let theirs = try_join_all(elsewhere).await?;
        let mut history = self.history_of(task.place.clone(), true).await?;
        history.messages.retain(|message| message.id != task.place.message_id);

        let mut origins = HashMap::new();
        let mut note = |chat_id: &String, history: &History| {
            let carriers = history.carried.iter().map(|carried| carried.message_id.clone());
            origins.extend(carriers.map(|id| (id, (chat_id.clone(), String::new()))));
            for (person, ids) in &history.speakers {
                origins
                    .extend(ids.iter().map(|id| (id.clone(), (chat_id.clone(), person.clone()))));
            }
        };
        note(&task.place.chat_id, &history);
        for (group, mut more) in groups.iter().zip(theirs).rev() {
            note(&group.id, &more);
            for message in &mut more.messages {
                message.sender = format!("{} [{}]", message.sender, group.name);
            }
            history.messages.splice(..0, more.messages);
            history.carried.extend(more.carried);
            for (person, ids) in more.speakers {
                history.speakers.entry(person).or_default().extend(ids);
            }
        }
        history.carried.sort_by_key(|carried| carried.sent_at);

        let carriers = history.carried.iter().rev().take(SOURCES);
        let mut behind_sources: Vec<_> =
            carriers.map(|carried| carried.message_id.clone()).collect();
        let mut more = Vec::new();
        if for_a_model {
            let first = history.messages.iter().filter_map(|message| message.time).min();
            let (record, theirs) = self.older_record(first).await?;
            behind_sources.extend(theirs.keys().cloned());
            origins.extend(theirs);
            more = record.into_iter().chain(self.stored_sources(tasks, first).await?).collect();
        }
        let (messages, excerpts, notices) =
            self.ports.screened(task, history, more, for_a_model).await?;
        Ok(Reading { messages, excerpts, notices, origins, behind_sources })
    }

    /// The latest deliverables, and what the memory has on the question from before `first`.
    async fn stored_sources(
        &self,
        tasks: &[Task],
        first: Option<DateTime>,
    ) -> Result<Vec<GivenSource>> {
        let (ports, mut sources) = (self.ports, Vec::new());
        for task in tasks.iter().filter(|task| !task.versions.is_empty()).take(DELIVERABLES) {
            let shelf =
                Shelf { ledger: &ports.ledger, blobs: &*ports.blobs, chat: &*ports.chat, task };
            let Some((brief, content)) = shelf.edited().await? else { continue };
            let lines = domain::revise::as_read(&brief, &content).into_iter();
            sources.push(material(format!("《{}》", content.title), self.link_to(task), lines));
        }
        let mut hits =
            ports.recall(self.task, &self.task.request.text, true, (2, PASSAGES)).await?;
        let time = |hit: &Hit| hit.sent_at.and_then(|at| ports.chat.wall_clock(at));
        hits.retain(|hit| hit.mark.is_none() || first.is_none_or(|first| time(hit) < Some(first)));
        for hit in hits {
            let day = time(&hit).map(|time| time.date().to_string()).unwrap_or_default();
            let name = format!("{} {}{day}", hit.title, hit.heading).trim().to_owned();
            sources.push(material(name, hit.url, hit.text.lines().map(str::to_owned)));
        }
        Ok(sources)
    }
}
