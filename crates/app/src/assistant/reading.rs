//! What an answer may draw on, with the asker's rights: messages, shared sources, deliverables and
//! knowledge.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use domain::chat::{Message, Place};
use domain::conversation::relevant;
use domain::id::{ChatId, PersonId};
use domain::language::{excerpt, folded};
use domain::limits::SOURCES;
use domain::material::{Excerpt, GivenSource, Locator, Material, MaterialPart, PartBody};
use domain::notice::Notice;
use domain::task::{Group, Task};
use futures_util::future::try_join_all;
use jiff::civil::DateTime;

use super::record;
use crate::chats::{Chats, Rosters};
use crate::context::JobRun;
use crate::memory::{self, GROUPS, Hit};
use crate::ports::{History, HistoryQuery};
use crate::writeups::{self, TaskReader};
use crate::{Result, traces};

const DELIVERABLES: usize = 2;
const REPLIED_CHARS: usize = 2000;
const PASSAGES: usize = 8;
/// What a line of the listing adds to a message's words.
const LINE_BYTES: usize = 20;

/// Each message's chat and sender, by its id.
pub(super) type Origins = HashMap<String, (ChatId, PersonId)>;

pub(super) struct Reading {
    pub messages: Vec<Message>,
    pub excerpts: Vec<Excerpt>,
    pub notices: Vec<Notice>,
    pub origins: Origins,
    /// The messages behind the sources: those that carried one, and those that the record or the memory holds.
    pub behind_sources: Vec<String>,
    /// The bot's own answer that the words reply to.
    pub replied_answer: Option<String>,
    forwarded_at: BTreeMap<String, DateTime>,
}

impl Reading {
    /// When it came into the chat. A forwarded message is dated when it was first sent.
    pub fn arrival(&self, message: &Message) -> Option<DateTime> {
        self.forwarded_at.get(&message.id).copied().or(message.time)
    }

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

/// In private: the groups that the words name, or else the asker's most active.
async fn groups(run: &JobRun<'_>) -> Result<Vec<Group>> {
    let (db, chat, task) = (&run.services.db, &*run.services.chat, run.task);
    if !task.private {
        return Ok(Vec::new());
    }
    let (mut groups, words) =
        (Rosters(db).groups_of(chat, &task.owner).await?, folded(&task.request.text));
    let is_named =
        |group: &Group| group.name.chars().count() > 2 && words.contains(&folded(&group.name));
    if groups.iter().any(is_named) {
        groups.retain(is_named);
    }
    groups.truncate(GROUPS);
    Ok(groups)
}

/// Empty for a group that the asker has left.
async fn history_of(run: &JobRun<'_>, place: Place, is_here: bool) -> Result<History> {
    let (db, chat, task) = (&run.services.db, &*run.services.chat, run.task);
    let names = match is_here {
        true => Rosters(db).fresh(chat, &place.chat_id).await?.names,
        false => match Rosters(db).for_member(chat, &place.chat_id, &task.owner).await? {
            Some(roster) => roster.names,
            None => return Ok(History::default()),
        },
    };
    // A task's card says nothing that its deliverables do not.
    let is_quoted = is_here && super::replied_to(run).await?.flatten().is_none();
    let query = HistoryQuery {
        quoted: if is_quoted { &task.sources.quoted } else { &[] },
        names: &names,
        spoken: &Chats(db).spoken(&place.chat_id).await?,
        ..HistoryQuery::until(
            &place,
            is_here && task.private,
            task.request.window.unwrap_or_default(),
            task.asked_at,
        )
    };
    chat.history(&query).await
}

/// Sources are read only `for_a_model`.
pub(super) async fn read(run: &JobRun<'_>, tasks: &[Task], for_a_model: bool) -> Result<Reading> {
    let (task, groups) = (run.task, groups(run).await?);
    let elsewhere = groups.iter().map(|group| history_of(run, Place::of_chat(&group.id), false));
    let theirs = try_join_all(elsewhere).await?;
    let mut history = history_of(run, task.place.clone(), true).await?;
    history.messages.retain(|message| message.id != task.place.message_id);

    let mut origins = HashMap::new();
    let mut note = |chat_id: &ChatId, history: &History| {
        let carriers = history.carried.iter().map(|carried| carried.message_id.clone());
        origins.extend(carriers.map(|id| (id, (chat_id.clone(), PersonId::default()))));
        for (person, ids) in &history.speakers {
            origins.extend(ids.iter().map(|id| (id.clone(), (chat_id.clone(), person.clone()))));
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
    let mut behind_sources: Vec<_> = carriers.map(|carried| carried.message_id.clone()).collect();
    let mut more = Vec::new();
    if for_a_model {
        let first = history.messages.iter().filter_map(|message| message.time).min();
        let (record, mut theirs) = record::older_record(run, first).await?;
        let stored = stored_sources(run, tasks, first, &mut theirs).await?;
        behind_sources.extend(theirs.keys().cloned());
        origins.extend(theirs);
        more = record.into_iter().chain(stored).collect();
    }
    let forwarded_at = std::mem::take(&mut history.forwarded_at);
    let replied_answer = match history.own_quoted.take() {
        // It may quote someone who has since erased their words.
        Some((at, _)) if traces::erasures(&run.services.db).await?.any_since(at) => None,
        quoted => quoted.map(|(_, words)| excerpt(&words, REPLIED_CHARS)),
    };
    let (messages, excerpts, notices) =
        writeups::screened(run.services, task, history, more, for_a_model).await?;
    Ok(Reading {
        messages,
        excerpts,
        notices,
        origins,
        behind_sources,
        replied_answer,
        forwarded_at,
    })
}

/// The latest deliverables, and what the memory has on the question from before `first`.
async fn stored_sources(
    run: &JobRun<'_>,
    tasks: &[Task],
    first: Option<DateTime>,
    origins: &mut Origins,
) -> Result<Vec<GivenSource>> {
    let (services, mut sources) = (run.services, Vec::new());
    for task in tasks.iter().filter(|task| !task.versions.is_empty()).take(DELIVERABLES) {
        let reader = TaskReader::of(services, task);
        let Some((brief, content)) = reader.edited().await? else { continue };
        let lines = domain::revise::as_read(&brief, &content).into_iter();
        sources.push(material(format!("《{}》", content.title), run.link_to(task), lines));
    }
    let mut hits =
        memory::find(services, run.task, &run.task.request.text, true, (2, PASSAGES)).await?;
    let time = |hit: &Hit| hit.sent_at.and_then(|at| services.chat.wall_clock(at));
    hits.retain(|hit| hit.mark.is_none() || first.is_none_or(|first| time(hit) < Some(first)));
    for hit in hits {
        if let (Some(id), Some(mark)) = (&hit.message_id, &hit.mark) {
            origins.insert(id.clone(), (mark.chat_id.clone(), hit.by.clone()));
        }
        let day = time(&hit).map(|time| time.date().to_string()).unwrap_or_default();
        let name = format!("{} {}{day}", hit.title, hit.heading).trim().to_owned();
        sources.push(material(name, hit.url, hit.text.lines().map(str::to_owned)));
    }
    Ok(sources)
}
