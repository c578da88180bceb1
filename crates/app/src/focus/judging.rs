//! In a group's queue: who is in focus there, and what each message is to them.

use std::collections::BTreeMap;

use domain::chat::Incoming;
use domain::chat::Place;
use domain::guard::rules::Point;
use domain::id::{ChatId, PersonId};
use domain::job::{Mark, StepJob};
use domain::task::Group;
use domain::triage::{Level, Reading, triage};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::context::Bot;
use crate::jobs::{self, Job, PersonalJob};
use crate::memory::{Messages, Remembered, Triaged};
use crate::people::FocusState;
use crate::ports::{DAY, Expect, Item, Key, MINUTE, Write};
use crate::store::Db;
use crate::tasks::{self, Tasks};

/// Feishu's last redelivery comes after about seven hours.
const STRAGGLERS: i64 = 8 * 60 * MINUTE;

/// For one message: how many people one commit tells, and for how many a model decides.
const TOLD_AT_ONCE: usize = 20;
const ARBITRATED: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Watchers(pub BTreeMap<PersonId, FocusState>);

fn key(chat_id: &ChatId) -> Key {
    Key::new(jobs::partition(chat_id), "watchers")
}

impl Watchers {
    pub fn saved(mut self, chat_id: &ChatId, now: i64) -> Write {
        self.0.retain(|_, watcher| now < watcher.until + STRAGGLERS);
        match self.0.values().map(|watcher| watcher.until).max() {
            Some(last) => Item::new(key(chat_id), &self).expiring(last + DAY).put(Expect::Anything),
            None => Write::delete(key(chat_id)),
        }
    }
}

pub(crate) async fn watchers(db: &Db, chat_id: &ChatId) -> Result<Watchers> {
    Ok(db.load(&key(chat_id)).await?.0.unwrap_or_default())
}

/// Gives `said` a verdict for everyone in focus, and returns the jobs that follow. It costs one read.
pub(crate) async fn judge(
    bot: &Bot,
    message: &Incoming,
    said: &mut Remembered,
) -> Result<Vec<Write>> {
    let (chat_id, policy) = (&message.place.chat_id, &bot.defaults.policy);
    let mut watchers = watchers(&bot.db, chat_id).await?.0;
    watchers
        .retain(|person, watcher| *person != message.sender_id && watcher.covers(message.sent_at));
    let mut text = said.text.clone();
    if watchers.is_empty() || !policy.rules.hook(Point::BeforeClassify, [&mut text]) {
        return Ok(Vec::new());
    }
    let (reading, now) = (Reading::of(&text), bot.db.now());
    let mark = Mark { chat_id: chat_id.clone(), stamp: said.stamp };
    let (mut writes, mut told, mut arbitrated) = (Vec::new(), Vec::new(), 0);
    let mut watchers: Vec<_> = watchers.into_iter().collect();
    watchers.sort_by_key(|(person, _)| !message.mentions.contains(person));
    for (person, watcher) in watchers {
        let mut triage = triage(&reading, &watcher.setting(&person, message), policy.lines);
        policy.rules.reconsider(&mut triage, &text);
        // A P0 never waits for a model.
        let is_doubtful = triage.near.is_some() && triage.level != Level::P0 && !watcher.ended;
        if is_doubtful && policy.has_model && arbitrated < ARBITRATED {
            arbitrated += 1;
            let (name, what) = (format!("{}#{person}", said.id), StepJob::Arbitrate(mark.clone()));
            let mut task = tasks::for_job(&name, &person, Place::of_person(&person), what, now);
            task.request.language = watcher.language;
            task.sources.group = Some(Group { id: chat_id.clone(), name: String::new() });
            writes.extend(Tasks(&bot.db).opening(&task)?);
        } else if triage.level <= if watcher.ended { Level::P2 } else { Level::P1 } {
            told.push(person.clone());
        }
        said.verdicts.insert(person, Triaged { session: watcher.from, triage, arbitrated: false });
    }
    Ok([writes, tell(bot, chat_id, said.stamp, told)].concat())
}

pub(crate) fn tell(
    bot: &Bot,
    chat_id: &ChatId,
    stamp: i64,
    mut people: Vec<PersonId>,
) -> Vec<Write> {
    let (now, others) = (bot.db.now(), people.split_off(people.len().min(TOLD_AT_ONCE)));
    let alert = |person: &PersonId| {
        PersonalJob::Alert(Mark { chat_id: chat_id.to_owned(), stamp })
            .job()
            .now(&person.chat(), now)
    };
    let rest = (!others.is_empty()).then(|| Job::Tell { stamp, people: others }.now(chat_id, now));
    people.iter().map(alert).chain(rest).collect()
}

pub(crate) async fn settle(
    bot: &Bot,
    chat_id: &ChatId,
    stamp: i64,
    person: PersonId,
    level: Option<Level>,
) -> Result<Vec<Write>> {
    let mark = Mark { chat_id: chat_id.to_owned(), stamp };
    let Some((mut said, item)) = Messages(&bot.db).get(&mark).await? else { return Ok(Vec::new()) };
    let Some(verdict) = said.verdicts.get_mut(&person) else { return Ok(Vec::new()) };
    verdict.triage.level = level.unwrap_or(verdict.triage.level);
    verdict.arbitrated = level.is_some();
    let told = Vec::from_iter((verdict.triage.level <= Level::P1).then_some(person));
    Ok([vec![item.replaced_by(&said)], tell(bot, chat_id, stamp, told)].concat())
}

pub(crate) async fn watch(
    bot: &Bot,
    chat_id: &ChatId,
    person: PersonId,
    watcher: FocusState,
) -> Result<Vec<Write>> {
    let mut watchers = watchers(&bot.db, chat_id).await?;
    watchers.0.insert(person, watcher);
    Ok(vec![watchers.saved(chat_id, bot.db.now())])
}

/// Whatever was held after the recovery card read this group is passed on now.
pub(crate) async fn unwatch(
    bot: &Bot,
    chat_id: &ChatId,
    person: &PersonId,
    (from, until): (i64, i64),
    read_to: i64,
) -> Result<Vec<Write>> {
    let (mut watchers, now) = (watchers(&bot.db, chat_id).await?, bot.db.now());
    if let Some(watcher) = watchers.0.get_mut(person).filter(|watcher| watcher.from == from) {
        (watcher.ended, watcher.until) = (true, until);
    }
    let is_held = |said: &&Remembered| {
        let verdict = said.verdicts.get(person);
        verdict.is_some_and(|verdict| verdict.session == from && verdict.triage.level == Level::P2)
    };
    let since = Messages(&bot.db).between(chat_id, read_to + 1, i64::MAX).await?;
    let mark = |said: &Remembered| Mark { chat_id: chat_id.to_owned(), stamp: said.stamp };
    let late: Vec<_> = since.iter().filter(is_held).map(mark).collect();
    let late = (!late.is_empty()).then(|| PersonalJob::Late(late).job().now(&person.chat(), now));
    Ok([watchers.saved(chat_id, now)].into_iter().chain(late).collect())
}
