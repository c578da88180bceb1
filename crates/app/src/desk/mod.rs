//! A person's desk: what Shield and Mentor keep about them, and the orders that change it.

mod chores;
mod orders;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use chores::{Chore, TIMER};
use domain::language::Language;
use domain::task::{Group, Place};
use domain::triage::SenderRole;
pub(crate) use orders::Caller;
use serde::{Deserialize, Serialize};

use crate::guard::Sealed;
use crate::mentor::{Schedule, Tally};
use crate::ports::{Chat, DAY, Expect, Item, Key, Standing, Write};
use crate::records::load;
use crate::{Error, Ledger, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Desk {
    /// That of their last command.
    pub language: Language,
    /// Their chat with the bot, once they have used it.
    pub private_chat: Option<String>,
    pub circle: Circle,
    pub buzz: bool,
    pub push: Option<Sealed>,
    pub calendar: bool,
    /// The start of the last calendar event that began a session, so that ending it early holds.
    pub last_event: i64,
    pub session: Option<Session>,
    /// Oldest first.
    pub past: Vec<Session>,
    /// When the last P0 messages came.
    pub alarms: Vec<i64>,
    /// When a model last drafted for them unasked.
    pub unasked: Vec<i64>,
    pub schedules: Vec<Schedule>,
    /// Actions that they have marked as done, oldest first.
    pub done: Vec<String>,
    /// By month, as `2026-10`.
    pub growth: BTreeMap<String, Tally>,
    pub standing: Standing,
    pub standing_at: i64,
    /// When they were last shown the card that confirms a deletion.
    pub erasable: Option<i64>,
}

/// Who matters to a person, by open id.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Circle {
    pub whitelist: BTreeSet<String>,
    pub roles: BTreeMap<String, SenderRole>,
    /// From their feedback.
    pub shifts: BTreeMap<String, f32>,
}

/// A focus session.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Session {
    /// It is known by this.
    pub from: i64,
    pub until: i64,
    pub working_on: String,
    pub groups: Vec<Group>,
    /// Once it has ended: the last stamp in each group that the recovery card covers.
    pub read_to: BTreeMap<String, i64>,
}

pub(crate) fn person_item(person: &str, sort: impl Into<String>) -> Key {
    Key::new(format!("person#{person}"), sort)
}

/// Where a message to this person alone goes. Its jobs are a queue of their own.
pub(crate) fn direct(person: &str) -> Place {
    Place { chat_id: person.to_owned(), message_id: String::new(), thread_id: None }
}

impl Desk {
    pub fn saved(&self, person: &str, expect: Expect) -> Write {
        Item::new(person_item(person, "desk"), self).put(expect)
    }

    /// Oldest first.
    pub fn sessions(&self) -> impl DoubleEndedIterator<Item = &Session> {
        self.past.iter().chain(&self.session)
    }

    /// Asks the directory once a day. Without the scope, they have no superior or department there.
    pub async fn look_up(&mut self, chat: &dyn Chat, person: &str, now: i64) {
        if now - self.standing_at > DAY {
            match chat.standing(person).await {
                Ok(standing) => (self.standing, self.standing_at) = (standing, now),
                Err(Error::Rejected(_)) => {
                    (self.standing, self.standing_at) = (Standing::default(), now)
                }
                Err(_) => {}
            }
        }
    }
}

impl Circle {
    pub fn people(&self) -> BTreeSet<&String> {
        self.whitelist.iter().chain(self.roles.keys()).collect()
    }
}

impl Ledger {
    pub(crate) async fn desk(&self, person: &str) -> Result<(Desk, Expect)> {
        let (desk, expect) = load(&*self.store, &person_item(person, "desk")).await?;
        Ok((desk.unwrap_or_default(), expect))
    }
}
