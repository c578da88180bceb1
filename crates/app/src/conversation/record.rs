//! Bringing a group's record up to date from its new messages.

use std::collections::BTreeSet;

use domain::chat::Message;
use domain::conversation::{Entry, Opening};
use domain::draft::Corpus;
use domain::facts::Source;
use domain::guard::Audience;
use domain::material::GivenSource;
use domain::request::Window;
use domain::task::{Cause, Task};
use jiff::civil::DateTime;
use serde_json::json;

use super::entries::{Bookmark, Kept};
use super::reading::{Origins, Reading, material};
use crate::errand::{Run, Unaided};
use crate::guard::{Guard, Said};
use crate::memory::trace;
use crate::pilot::{Job, room_for_material};
use crate::ports::{DAY, Write};
use crate::records::until_unraced;
use crate::wording::Conversation;
use crate::{Error, Result};

/// A question sets off an update once this many messages are unread.
const BEHIND: usize = 30;
/// How many messages before the new ones the model sees.
const CONTEXT: usize = 10;
/// One call reads at most so many new messages, and one update makes at most so many calls.
const BATCHES: (usize, usize) = (300, 5);
/// With the bookmark, they fit one commit.
const CHANGES: usize = 90;
const LISTED: usize = 200;

/// The position of the first message that the record has not read.
fn first_new(bookmark: &Bookmark, messages: &[Message]) -> usize {
    let Some((id, time)) = &bookmark.read_to else { return 0 };
    let read = messages.iter().position(|message| message.id == *id);
    read.map_or_else(|| messages.partition_point(|message| message.time < *time), |at| at + 1)
}

fn origins_of(record: &[Kept], chat_id: &str) -> Origins {
    let sources = record.iter().flat_map(|kept| kept.entry.sources.iter().zip(&kept.senders));
    let origin = |(source, sender): (&Source, &String)| {
        (source.message_id.clone(), (chat_id.to_owned(), sender.clone()))
    };
    sources.map(origin).collect()
}

impl Run<'_> {
    pub(super) async fn record_if_behind(&self, messages: &[Message]) -> Result<Vec<Write>> {
        let (ledger, task) = (&self.ports.ledger, self.task);
        if task.private || task.unattended || messages.len() < BEHIND {
            return Ok(Vec::new());
        }
        let (bookmark, _) = ledger.bookmark(&task.place.chat_id).await?;
        if messages.len() - first_new(&bookmark, messages) < BEHIND {
            return Ok(Vec::new());
        }
        let chat_id = &task.place.chat_id;
        let mut update =
            super::unseen(&task.id, chat_id, &task.owner, "", Opening::Record, self.now());
        update.request.language = self.language();
        ledger.opening(&update)
    }

    /// As a source for an answer: what the talk since `first` cannot tell.
    pub(super) async fn older_record(
        &self,
        first: Option<DateTime>,
    ) -> Result<(Option<GivenSource>, Origins)> {
        let (chat_id, language) = (&self.task.place.chat_id, self.language());
        let is_older = |source: &Source| first.is_none() || source.time < first;
        let mut record = self.ports.ledger.record(chat_id).await?;
        record.retain(|Kept { entry, .. }| entry.is_marked || entry.sources.iter().any(is_older));
        let line = |Kept { entry, .. }: &Kept| {
            let kind = Conversation::Kind(entry.kind).words(language);
            format!("{kind}: {}", Conversation::Entry { entry, is_overdue: false }.words(language))
        };
        let name = Conversation::Record.words(language);
        let source = (!record.is_empty())
            .then(|| material(name, self.record_page(), record.iter().map(line)));
        Ok((source, origins_of(&record, chat_id)))
    }

    pub(super) async fn keep_record(&self) -> Result<Vec<Write>> {
        let unaided = match &self.ports.guard {
            None => Some(Unaided::NoModel),
            Some(guard) => match until_unraced(|| self.update_record(guard)).await {
                Err(Error::Rejected(failure) | Error::Transient(failure))
                    if failure.cause != Cause::Storage =>
                {
                    Some(Unaided::Failed(failure.cause))
                }
                updated => updated?,
            },
        };
        if self.is_on_site() {
            return Ok(Vec::new());
        }
        let chat_id = &self.task.place.chat_id;
        let record = self.ports.ledger.record(chat_id).await?;
        let (card, shown) = self.record_card(&record, unaided);
        let cited: Vec<_> = shown
            .iter()
            .flat_map(|entry| &entry.sources)
            .map(|source| &source.message_id)
            .collect();
        let words = card.as_text();
        self.sent(card, &words, &cited, &origins_of(&record, chat_id)).await
    }

    /// The talk, and last what the asker has just said of it.
    async fn talk(&self, bookmark: &Bookmark) -> Result<Reading> {
        let mut wider = self.task.clone();
        wider.request.window = match bookmark.updated_at.map_or(0, |at| self.now() - at) / DAY {
            ..13 => None,
            13..28 => Some(Window::Month),
            _ => Some(Window::Everything),
        };
        let mut reading = Run { ports: self.ports, task: &wider }.read(&[], false).await?;
        let Task { place, owner, request, asked_at, .. } = self.task;
        if !request.text.is_empty() {
            reading.messages.push(Message {
                id: place.message_id.clone(),
                sender: self.asker().await?.unwrap_or_default(),
                time: self.ports.chat.wall_clock(*asked_at),
                text: request.text.clone(),
                reply_to: None,
            });
            reading
                .origins
                .insert(place.message_id.clone(), (place.chat_id.clone(), owner.clone()));
        }
        Ok(reading)
    }

    /// Says why, if the record stays behind.
    async fn update_record(&self, guard: &Guard) -> Result<Option<Unaided>> {
        let (ledger, chat_id) = (&self.ports.ledger, &self.task.place.chat_id);
        let room = room_for_material(guard.model_for(self.task).await?) / 2;
        for _ in 0..BATCHES.1 {
            let (mut bookmark, expect) = ledger.bookmark(chat_id).await?;
            let (Reading { messages, origins, .. }, record) =
                (self.talk(&bookmark).await?, ledger.record(chat_id).await?);
            let (start, mut bytes) = (first_new(&bookmark, &messages), 0);
            let fits = |message: &&Message| {
                bytes += message.text.len() + message.sender.len();
                bytes <= room
            };
            let count = messages[start..].iter().take(BATCHES.0).take_while(fits).count();
            let end = messages.len().min(start + count.max(1));
            let mut writes = Vec::new();
            if let Some(last) = messages[start..end].last() {
                let talk = &messages[start.saturating_sub(CONTEXT)..end];
                let asked =
                    self.changes(guard, talk, &messages[start].id, &record, bookmark.last_number);
                let Some(changes) = asked.await? else { return Ok(Some(Unaided::Unusable)) };
                bookmark.read_to = Some((last.id.clone(), last.time));
                bookmark.last_number =
                    changes.iter().map(|entry| entry.number).fold(bookmark.last_number, u32::max);
                writes = self.saved_entries(changes, &record, &origins).await?;
            }
            bookmark.updated_at = Some(self.now());
            writes.push(bookmark.saved(chat_id, expect));
            ledger.store.commit(writes).await?;
            if end == messages.len() {
                break;
            }
        }
        Ok(None)
    }

    async fn changes(
        &self,
        guard: &Guard,
        talk: &[Message],
        new_from: &str,
        record: &[Kept],
        last_number: u32,
    ) -> Result<Option<Vec<Entry>>> {
        let known: Vec<_> = record.iter().take(LISTED).map(|kept| kept.entry.clone()).collect();
        let mut corpus = Corpus::new(talk, &[]);
        known.iter().for_each(|entry| corpus.allow(&entry.text));
        let mut records: Vec<_> = known.iter().map(Entry::record).collect();
        records.push(json!({"new_from": corpus.alias(new_from)}));
        let question = Job::Record.question(self.language(), &[&corpus.listing()], records)?;
        let read = |said: &Said| match said.text() {
            reply if reply.contains('|') || reply.trim().eq_ignore_ascii_case("ok") => {
                let mut changes = Entry::changes(reply, &known, &corpus, last_number);
                changes.truncate(CHANGES);
                Ok(changes)
            }
            _ => Err("is neither OK nor a list of entries".to_owned()),
        };
        let audience = Audience::Chat(self.task.place.chat_id.clone());
        guard.ask_watched(self.task, &audience, question, None, read).await
    }

    /// Leaves each sender a trace first, which their erasure follows.
    async fn saved_entries(
        &self,
        changes: Vec<Entry>,
        record: &[Kept],
        origins: &Origins,
    ) -> Result<Vec<Write>> {
        let (chat_id, until) = (&self.task.place.chat_id, self.ports.policy.kept_until(self.now()));
        let (mut writes, mut speakers) = (Vec::new(), BTreeSet::new());
        for entry in changes {
            let old = record.iter().find(|kept| kept.entry.number == entry.number);
            let mut senders = old.map(|old| old.senders.clone()).unwrap_or_default();
            for source in &entry.sources[senders.len()..] {
                let sender = origins.get(&source.message_id).map(|(_, sender)| sender.clone());
                speakers.extend(sender.clone());
                senders.push(sender.unwrap_or_default());
            }
            writes.push(Kept { entry, senders }.saved(chat_id, until));
        }
        let traces = speakers.iter().map(|person| trace::chat(person, chat_id));
        self.ports.ledger.commit_all(traces.collect()).await?;
        Ok(writes)
    }

    pub(super) fn record_page(&self) -> Option<String> {
        let site = self.task.site.as_ref()?;
        Some(format!("{site}/#/group?group={}", self.task.place.chat_id))
    }
}
