//! In a group's queue: who is in focus there, and what each message is to them.

use std::collections::BTreeMap;

use domain::chat::Incoming;
use domain::desk::{Errand, Mark};
use domain::guard::rules::Point;
use domain::language::Language;
use domain::task::Group;
use domain::triage::{Level, MessageContext, Reading, SenderRole, Triage, triage};
use serde::{Deserialize, Serialize};

use crate::desk::{Chore, Circle, direct};
use crate::memory::Said;
use crate::ports::{DAY, Expect, Item, Key, MINUTE, Write};
use crate::records::load;
use crate::{Dispatcher, Ledger, Result, errand, jobs};

/// Feishu's last redelivery comes after about seven hours.
const STRAGGLERS: i64 = 8 * 60 * MINUTE;
/// In a group this small, or after this many exchanges, a sender is a peer.
const TEAM: u32 = 30;
const ACQUAINTED: u32 = 3;
/// For one message: how many people one commit tells, and for how many a model decides.
const TOLD_AT_ONCE: usize = 20;
const ARBITRATED: usize = 3;

/// All that judging needs of one person, so that it reads nothing of theirs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Watcher {
    pub from: i64,
    pub until: i64,
    /// The recovery card has gone.
    pub ended: bool,
    pub working_on: String,
    pub language: Language,
    pub members: u32,
    pub circle: Circle,
    /// Exchanges in the last week, by open id.
    pub contacts: BTreeMap<String, u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Watchers(pub BTreeMap<String, Watcher>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Verdict {
    /// The start of the session.
    pub session: i64,
    pub triage: Triage,
    /// A model chose the level.
    pub arbitrated: bool,
}

fn key(chat_id: &str) -> Key {
    Key::new(jobs::partition(chat_id), "watchers")
}

impl Watcher {
    fn covers(&self, sent_at: i64) -> bool {
        sent_at <= self.until && (!self.ended || sent_at >= self.from)
    }

    fn setting(&self, person: &String, message: &Incoming) -> MessageContext<'_> {
        let sender = &message.sender_id;
        let contacts = self.contacts.get(sender).copied();
        let is_close = self.members <= TEAM || contacts >= Some(ACQUAINTED);
        let usual = if is_close { SenderRole::Peer } else { SenderRole::Occasional };
        MessageContext {
            role: self.circle.roles.get(sender).copied().unwrap_or(usual),
            direct: self.members == 2,
            members: self.members,
            mentioned: message.mentions.contains(person),
            broadcast: message.broadcast,
            whitelisted: self.circle.whitelist.contains(sender),
            working_on: &self.working_on,
            contacts,
            shift: self.circle.shifts.get(sender).copied().unwrap_or_default(),
        }
    }
}

impl Watchers {
    pub fn saved(mut self, chat_id: &str, now: i64) -> Write {
        self.0.retain(|_, watcher| now < watcher.until + STRAGGLERS);
        match self.0.values().map(|watcher| watcher.until).max() {
            Some(last) => Item::new(key(chat_id), &self).expiring(last + DAY).put(Expect::Anything),
            None => Write::Delete(key(chat_id), Expect::Anything),
        }
    }
}

impl Ledger {
    pub(crate) async fn watchers(&self, chat_id: &str) -> Result<Watchers> {
        Ok(load(&*self.store, &key(chat_id)).await?.0.unwrap_or_default())
    }
}

impl Dispatcher {
    /// Gives `said` a verdict for everyone in focus, and returns the jobs that follow. It costs one read.
    pub(crate) async fn judge(&self, message: &Incoming, said: &mut Said) -> Result<Vec<Write>> {
        let (chat_id, policy) = (&message.place.chat_id, &self.defaults.policy);
        let mut watchers = self.ledger.watchers(chat_id).await?.0;
        watchers.retain(|person, watcher| {
            *person != message.sender_id && watcher.covers(message.sent_at)
        });
        let mut text = said.text.clone();
        if watchers.is_empty() || !policy.rules.hook(Point::BeforeClassify, [&mut text]) {
            return Ok(Vec::new());
        }
        let (reading, now) = (Reading::of(&text), self.ledger.clock.now());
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
                let (name, what) =
                    (format!("{}#{person}", said.id), Errand::Arbitrate(mark.clone()));
                let mut task = errand::new(&name, &person, direct(&person), what, now);
                task.request.language = watcher.language;
                task.sources.group = Some(Group { id: chat_id.clone(), name: String::new() });
                writes.extend(self.ledger.opening(&task)?);
            } else if triage.level <= if watcher.ended { Level::P2 } else { Level::P1 } {
                told.push(person.clone());
            }
            said.verdicts
                .insert(person, Verdict { session: watcher.from, triage, arbitrated: false });
        }
        Ok([writes, self.tell(chat_id, said.stamp, told)].concat())
    }

    pub(crate) fn tell(&self, chat_id: &str, stamp: i64, mut people: Vec<String>) -> Vec<Write> {
        let (now, others) =
            (self.ledger.clock.now(), people.split_off(people.len().min(TOLD_AT_ONCE)));
        let alert = |person: &String| {
            Chore::Alert(Mark { chat_id: chat_id.to_owned(), stamp }).now(person, now)
        };
        let rest =
            (!others.is_empty()).then(|| Chore::Tell { stamp, people: others }.now(chat_id, now));
        people.iter().map(alert).chain(rest).collect()
    }

    pub(crate) async fn settle(
        &self,
        chat_id: &str,
        stamp: i64,
        person: String,
        level: Option<Level>,
    ) -> Result<Vec<Write>> {
        let mark = Mark { chat_id: chat_id.to_owned(), stamp };
        let Some((mut said, item)) = self.ledger.said(&mark).await? else { return Ok(Vec::new()) };
        let Some(verdict) = said.verdicts.get_mut(&person) else { return Ok(Vec::new()) };
        verdict.triage.level = level.unwrap_or(verdict.triage.level);
        verdict.arbitrated = level.is_some();
        let told = Vec::from_iter((verdict.triage.level <= Level::P1).then_some(person));
        Ok([vec![item.replaced_by(&said)], self.tell(chat_id, stamp, told)].concat())
    }

    pub(crate) async fn watch(
        &self,
        chat_id: &str,
        person: String,
        watcher: Watcher,
    ) -> Result<Vec<Write>> {
        let mut watchers = self.ledger.watchers(chat_id).await?;
        watchers.0.insert(person, watcher);
        Ok(vec![watchers.saved(chat_id, self.ledger.clock.now())])
    }

    /// Whatever was held after the recovery card read this group is passed on now.
    pub(crate) async fn unwatch(
        &self,
        chat_id: &str,
        person: &str,
        (from, until): (i64, i64),
        read_to: i64,
    ) -> Result<Vec<Write>> {
        let (mut watchers, now) = (self.ledger.watchers(chat_id).await?, self.ledger.clock.now());
        if let Some(watcher) = watchers.0.get_mut(person).filter(|watcher| watcher.from == from) {
            (watcher.ended, watcher.until) = (true, until);
        }
        let is_held = |said: &&Said| {
            let verdict = said.verdicts.get(person);
            verdict
                .is_some_and(|verdict| verdict.session == from && verdict.triage.level == Level::P2)
        };
        let since = self.ledger.said_between(chat_id, read_to + 1, i64::MAX).await?;
        let mark = |said: &Said| Mark { chat_id: chat_id.to_owned(), stamp: said.stamp };
        let late: Vec<_> = since.iter().filter(is_held).map(mark).collect();
        let late = (!late.is_empty()).then(|| Chore::Late(late).now(person, now));
        Ok([watchers.saved(chat_id, now)].into_iter().chain(late).collect())
    }
}
