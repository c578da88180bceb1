//! Telling the tasks that follow a chat of its new messages, and of recalls.

use std::collections::BTreeSet;

use domain::chat::Message;
use domain::id::{ChatId, PersonId, TaskId};
use domain::job::StepJob;
use domain::revise::{CONFIRMS_WITHIN, Correction, Fingerprint, Watch, is_a_change, may_correct};
use domain::task::{Event, Overtaking, Task};

use crate::chats::{RecentMessage, Rosters};
use crate::context::Bot;
use crate::ports::Write;
use crate::store::Db;
use crate::tasks::{self, Follower, Followers, Tasks};
use crate::{Result, traces};

/// A change in other words than a task's own is put to a model for this many of the latest tasks.
const UNNAMED_FOR: usize = 5;
/// How many of the latest messages a model is shown when it judges the last.
const JUDGED_AMONG: usize = 12;
/// How many tasks change in the message's own transaction, which is limited.
const AT_ONCE: usize = 8;

/// Tells a task of the corrections that were found in `talk`, and of those that have lapsed.
pub(super) async fn corrected(
    db: &Db,
    task: &Task,
    (found, lapsed): (Vec<Correction>, Vec<Correction>),
    talk: &[(PersonId, Message)],
) -> Result<Vec<Write>> {
    if found.is_empty() && lapsed.is_empty() {
        return Ok(Vec::new());
    }
    let sources = found.iter().filter_map(Correction::new_value).flat_map(|new| &new.sources);
    let quoted = talk
        .iter()
        .filter(|(_, message)| sources.clone().any(|source| source.message_id == message.id));
    let speakers: BTreeSet<_> = quoted.map(|(sender, _)| sender).collect();
    let mut writes: Vec<_> =
        speakers.into_iter().map(|person| traces::wrote(person, task)).collect();
    writes.extend(
        Tasks(db)
            .decide(&task.id, &Event::Corrected { found, lapsed })
            .await?
            .1
            .unwrap_or_default(),
    );
    Ok(writes)
}

/// `talk` ends with the new message, which quotes `parent`.
pub(crate) async fn hear_corrections(
    bot: &Bot,
    chat_id: &ChatId,
    talk: &[&RecentMessage],
    parent: Option<&String>,
) -> Result<Vec<Write>> {
    let latest = || talk.iter().rev().take(CONFIRMS_WITHIN);
    let Some(last) = talk.last().filter(|_| latest().any(|heard| may_correct(&heard.text))) else {
        return Ok(Vec::new());
    };
    let words: Vec<_> = latest().map(|heard| heard.text.as_str()).collect();
    let said = Fingerprint::of(&words.join("\n"), parent.map(String::as_str));
    let is_judged = bot.defaults.policy.has_model && words.iter().any(|text| is_a_change(text));
    let concerned = Followers(&bot.db).of(chat_id).await?.into_iter().enumerate().filter_map(
        |(at, follower)| match follower {
            Follower::Reading { task, is_overtaken: false } => Some(task),
            Follower::Watching { task, gist } => {
                (gist.meets(&said) || is_judged && at < UNNAMED_FOR).then_some(task)
            }
            _ => None,
        },
    );
    let mut changes = Vec::new();
    for task in tasks_of(bot, chat_id, concerned.collect()).await? {
        if task.is_reading() && last.at > task.read_until() {
            changes.push(overtaken(bot, &task, Overtaking::Talk).await?);
        } else if let Some(watch) = watch_of(bot, &task).await? {
            changes.push(heard_by(bot, &task, &watch, talk, parent).await?);
        }
    }
    within_a_transaction(bot, changes).await
}

async fn heard_by(
    bot: &Bot,
    task: &Task,
    watch: &Watch,
    talk: &[&RecentMessage],
    parent: Option<&String>,
) -> Result<Vec<Write>> {
    let names = Rosters(&bot.db).stored(task.source_chat()).await?.names;
    let message = |heard: &RecentMessage| Message {
        id: heard.id.clone(),
        sender: names.get(&heard.sender_id).cloned().unwrap_or_default(),
        time: bot.chat.wall_clock(heard.at),
        text: heard.text.clone(),
        reply_to: parent.filter(|_| talk.last().is_some_and(|last| last.id == heard.id)).cloned(),
    };
    let since = talk.iter().filter(|heard| heard.at > task.read_until());
    let mut talk: Vec<_> = since.map(|heard| (heard.sender_id.clone(), message(heard))).collect();
    let messages: Vec<_> = talk.iter().map(|(_, message)| message.clone()).collect();
    let Some(last) = messages.last() else { return Ok(Vec::new()) };
    if !bot.defaults.policy.has_model || task.quotes_only {
        let members: Vec<_> = names.values().map(String::as_str).collect();
        let heard = watch.corrections_in(&messages, messages.len() - 1, &members);
        return corrected(&bot.db, task, heard, &talk).await;
    }
    let talk = talk.split_off(talk.len().saturating_sub(JUDGED_AMONG));
    let judge = StepJob::Judge { task: task.id.clone(), talk };
    let job = tasks::for_job_of(task, &last.id, judge, bot.db.now());
    if !watch.may_be_changed_by(&messages) || Tasks(&bot.db).get(&job.id).await?.is_some() {
        return Ok(Vec::new());
    }
    Tasks(&bot.db).opening(&job)
}

/// `but` is a task that this transaction already changes. `sent_at` is the message's time, if known.
pub(crate) async fn hear_recall(
    bot: &Bot,
    chat_id: &ChatId,
    (message_id, sent_at): (&str, Option<i64>),
    but: Option<&TaskId>,
) -> Result<Vec<Write>> {
    let all =
        Followers(&bot.db).of(chat_id).await?.into_iter().filter_map(|follower| match follower {
            Follower::Reading { task, .. } | Follower::Watching { task, .. } => Some(task),
            Follower::Complete => None,
        });
    let mut changes = Vec::new();
    for task in tasks_of(bot, chat_id, all.filter(|task| but != Some(task)).collect()).await? {
        if task.is_reading() && sent_at <= Some(task.read_until()) {
            changes.push(overtaken(bot, &task, Overtaking::Recall).await?);
        } else if let Some(watch) = watch_of(bot, &task).await? {
            let proposed_by_it = |waiting: &&Correction| {
                let mut sources = waiting.new_value().into_iter().flat_map(|new| &new.sources);
                sources.any(|source| source.message_id == message_id)
            };
            let lapsed = task.changes.noticed.iter().filter(proposed_by_it).cloned().collect();
            let heard = (watch.recalled(message_id), lapsed);
            changes.push(corrected(&bot.db, &task, heard, &[]).await?);
        }
    }
    within_a_transaction(bot, changes).await
}

/// Someone who has left a group hears no more of it through a private task.
async fn tasks_of(bot: &Bot, chat_id: &ChatId, ids: BTreeSet<TaskId>) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for id in ids {
        let Some(task) = Tasks(&bot.db).get(&id).await? else { continue };
        let may_hear = task.sources.group.is_none()
            || task.is_reading()
            || Rosters(&bot.db)
                .members_now(&*bot.chat, chat_id, &task)
                .await?
                .names
                .contains_key(&task.owner);
        tasks.extend(may_hear.then_some(task));
    }
    Ok(tasks)
}

async fn watch_of(bot: &Bot, task: &Task) -> Result<Option<Watch>> {
    if task.is_watching() { Followers(&bot.db).watch(&task.id).await } else { Ok(None) }
}

async fn overtaken(bot: &Bot, task: &Task, by: Overtaking) -> Result<Vec<Write>> {
    Ok(Tasks(&bot.db).decide(&task.id, &Event::Overtaken { by }).await?.1.unwrap_or_default())
}

/// The rest are committed here, each alone. A task refuses to hear the same twice.
async fn within_a_transaction(bot: &Bot, mut changes: Vec<Vec<Write>>) -> Result<Vec<Write>> {
    changes.retain(|writes| !writes.is_empty());
    for writes in changes.split_off(changes.len().min(AT_ONCE)) {
        bot.db.commit(writes).await?;
    }
    Ok(changes.concat())
}
