//! Bringing a group's record up to date from its new messages.

use std::collections::BTreeSet;

use domain::chat::Message;
use domain::conversation::Entry;
use domain::draft::Corpus;
use domain::facts::Source;
use domain::id::{ChatId, PersonId};
use domain::job::Opening;
use domain::material::GivenSource;
use domain::request::Window;
use domain::task::Task;
use jiff::civil::DateTime;
use serde_json::json;

use super::entries::{Bookmark, Kept, Records};
use super::reading::{Origins, Reading, material};
use super::{answer, cards};
use crate::context::{JobRun, Unaided};
use crate::guard::{Guard, ReplyText};
use crate::ports::{DAY, Expect, Write};
use crate::prompts::{Assignment, room_for_material};
use crate::store::until_unraced;
use crate::tasks::Tasks;
use crate::wording::Conversation;
use crate::{Result, traces};

/// A question sets off an update once this many messages are unread.
const BEHIND: usize = 30;
/// How many messages before the new ones the model sees.
const CONTEXT: usize = 10;
/// One call reads at most so many new messages, and one update makes at most so many calls.
const BATCHES: (usize, usize) = (300, 5);
/// With the bookmark, they fit one commit.
const CHANGES: usize = 90;
const LISTED: usize = 200;

/// The messages in the order in which they arrived, and the position of the first that the record has not read.
fn by_arrival(reading: &Reading, bookmark: &Bookmark) -> (Vec<Message>, usize) {
    let mut messages = reading.messages.clone();
    messages.sort_by_key(|message| reading.arrival(message));
    let first_new = bookmark.read_to.as_ref().map_or(0, |(id, time)| {
        match messages.iter().position(|message| message.id == *id) {
            Some(at) => at + 1,
            None => messages.partition_point(|message| reading.arrival(message) < *time),
        }
    });
    (messages, first_new)
}

fn origins_of(record: &[Kept], chat_id: &ChatId) -> Origins {
    let sources = record.iter().flat_map(|kept| kept.entry.sources.iter().zip(&kept.senders));
    let origin = |(source, sender): (&Source, &PersonId)| {
        (source.message_id.clone(), (chat_id.to_owned(), sender.clone()))
    };
    sources.map(origin).collect()
}

pub(super) async fn record_if_behind(run: &JobRun<'_>, reading: &Reading) -> Result<Vec<Write>> {
    let (db, task) = (&run.services.db, run.task);
    if task.private || task.unattended || reading.messages.len() < BEHIND {
        return Ok(Vec::new());
    }
    let (bookmark, _) = Records(db).bookmark(&task.place.chat_id).await?;
    let (messages, first_new) = by_arrival(reading, &bookmark);
    if messages.len() - first_new < BEHIND {
        return Ok(Vec::new());
    }
    let chat_id = &task.place.chat_id;
    let mut update =
        super::silent_task(&task.id, chat_id, &task.owner, "", Opening::Record, run.now());
    update.request.language = run.language();
    Tasks(db).opening(&update)
}

/// As a source for an answer: what the conversation since `first` cannot tell.
pub(super) async fn older_record(
    run: &JobRun<'_>,
    first: Option<DateTime>,
) -> Result<(Option<GivenSource>, Origins)> {
    let (chat_id, language) = (&run.task.place.chat_id, run.language());
    let is_older = |source: &Source| first.is_none() || source.time < first;
    let mut record = Records(&run.services.db).entries(chat_id).await?;
    record.retain(|Kept { entry, .. }| entry.is_marked || entry.sources.iter().any(is_older));
    let line = |Kept { entry, .. }: &Kept| {
        let kind = Conversation::Kind(entry.kind).words(language);
        format!("{kind}: {}", Conversation::Entry { entry, is_overdue: false }.words(language))
    };
    let name = Conversation::Record.words(language);
    let source =
        (!record.is_empty()).then(|| material(name, record_page(run), record.iter().map(line)));
    Ok((source, origins_of(&record, chat_id)))
}

pub(super) async fn keep_record(run: &JobRun<'_>) -> Result<Vec<Write>> {
    let unaided = match &run.services.guard {
        None => Some(Unaided::NoModel),
        Some(guard) => Unaided::sorted(until_unraced(|| update_record(run, guard)).await)?.err(),
    };
    if super::is_on_site(run) {
        return Ok(Vec::new());
    }
    let chat_id = &run.task.place.chat_id;
    let record = Records(&run.services.db).entries(chat_id).await?;
    let (card, shown) = cards::record_card(run, &record, unaided);
    let cited: Vec<_> =
        shown.iter().flat_map(|entry| &entry.sources).map(|source| &source.message_id).collect();
    let words = card.as_text();
    answer::sent(run, card, &words, &cited, &origins_of(&record, chat_id)).await
}

/// The conversation, and last what the asker has just said of it.
async fn talk(run: &JobRun<'_>, bookmark: &Bookmark) -> Result<Reading> {
    let mut wider = run.task.clone();
    wider.request.window = match bookmark.updated_at.map_or(0, |at| run.now() - at) / DAY {
        ..13 => None,
        13..28 => Some(Window::Month),
        _ => Some(Window::Everything),
    };
    let mut reading =
        super::reading::read(&JobRun { services: run.services, task: &wider }, &[], false).await?;
    let Task { place, owner, request, asked_at, .. } = run.task;
    if !request.text.is_empty() {
        reading.messages.push(Message {
            id: place.message_id.clone(),
            sender: super::asker(run).await?.unwrap_or_default(),
            time: run.services.chat.wall_clock(*asked_at),
            text: request.text.clone(),
            reply_to: None,
        });
        reading.origins.insert(place.message_id.clone(), (place.chat_id.clone(), owner.clone()));
    }
    Ok(reading)
}

/// `None` if the model's reply was unusable, which leaves the record behind.
async fn update_record(run: &JobRun<'_>, guard: &Guard) -> Result<Option<()>> {
    let (db, chat_id) = (&run.services.db, &run.task.place.chat_id);
    let room = room_for_material(guard.model_for(run.task).await?) / 2;
    let (mut bookmark, mut expect) = Records(db).bookmark(chat_id).await?;
    let reading = talk(run, &bookmark).await?;
    let (messages, mut start) = by_arrival(&reading, &bookmark);
    for _ in 0..BATCHES.1 {
        let (record, mut bytes) = (Records(db).entries(chat_id).await?, 0);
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
                changes(run, guard, talk, &messages[start].id, &record, bookmark.last_number);
            let Some(changes) = asked.await? else { return Ok(None) };
            bookmark.read_to = Some((last.id.clone(), reading.arrival(last)));
            bookmark.last_number =
                changes.iter().map(|entry| entry.number).fold(bookmark.last_number, u32::max);
            writes = saved_entries(run, changes, &record, &reading.origins).await?;
        }
        let is_done = end == messages.len();
        bookmark.updated_at = is_done.then(|| run.now()).or(bookmark.updated_at);
        let saved = bookmark.item(chat_id);
        let replaced = std::mem::replace(&mut expect, Expect::Version(saved.version));
        writes.push(saved.put(replaced));
        db.commit(writes).await?;
        if is_done {
            break;
        }
        start = end;
    }
    Ok(Some(()))
}

async fn changes(
    run: &JobRun<'_>,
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
    let question = Assignment::Record.question(run.language(), &[&corpus.listing()], records)?;
    let read = |said: &ReplyText| match said.text() {
        reply if reply.contains('|') || reply.trim().eq_ignore_ascii_case("ok") => {
            let mut changes = Entry::changes(reply, &known, &corpus, last_number);
            changes.truncate(CHANGES);
            Ok(changes)
        }
        _ => Err("is neither OK nor a list of entries".to_owned()),
    };
    let audience = run.task.audience();
    guard.ask_watched(run.task, &audience, question, None, read).await
}

/// Leaves each sender a trace first, which their erasure follows.
async fn saved_entries(
    run: &JobRun<'_>,
    changes: Vec<Entry>,
    record: &[Kept],
    origins: &Origins,
) -> Result<Vec<Write>> {
    let (chat_id, until) = (&run.task.place.chat_id, run.services.policy.kept_until(run.now()));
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
    let traces = speakers.iter().map(|person| traces::chat(person, chat_id));
    run.services.db.commit_all(traces.collect()).await?;
    Ok(writes)
}

pub(super) fn record_page(run: &JobRun) -> Option<String> {
    let site = run.task.site.as_ref()?;
    Some(format!("{site}/#/group?group={}", run.task.place.chat_id))
}
