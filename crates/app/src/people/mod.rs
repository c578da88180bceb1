//! A person's settings, and what focus, drafts and schedules keep about them.

mod focus;
mod schedule;

pub(crate) use focus::{FocusSession, FocusState};
pub(crate) use schedule::Schedule;

use std::collections::BTreeMap;

use domain::id::{ChatId, PersonId};
use domain::language::Language;
use serde::{Deserialize, Serialize};

use self::focus::Contacts;

use crate::ports::{DAY, Directory, Expect, Item, Standing, Write};
use crate::settings::Policy;
use crate::store::{Db, person_item};
use crate::vault::Sealed;
use crate::{Error, Result};

const MONTHS: usize = 24;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MonthlyCounts {
    pub drafts: u32,
    /// How many of those lacked each element.
    pub elements: [u32; 4],
    pub clarifications: u32,
    pub aspects: [u32; 4],
    pub reports: u32,
    pub focus_minutes: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    /// That of their last command.
    pub language: Language,
    /// Their chat with the bot, once they have used it.
    pub private_chat: Option<ChatId>,
    pub circle: Contacts,
    pub buzz: bool,
    pub push: Option<Sealed>,
    pub calendar: bool,
    /// The start of the last calendar event that began a session, so that ending it early holds.
    pub last_event: i64,
    pub session: Option<FocusSession>,
    /// Oldest first.
    pub past: Vec<FocusSession>,
    /// When the last P0 messages came.
    pub alarms: Vec<i64>,
    /// When a model last drafted for them unasked.
    pub unasked: Vec<i64>,
    pub schedules: Vec<Schedule>,
    /// Actions that they have marked as done, oldest first.
    pub done: Vec<String>,
    /// By month, as `2026-10`.
    pub growth: BTreeMap<String, MonthlyCounts>,
    pub standing: Standing,
    pub standing_at: i64,
    /// When they were last shown the card that confirms a deletion.
    pub erasable: Option<i64>,
}

impl Profile {
    pub fn tally(&mut self, policy: &Policy, at: i64) -> &mut MonthlyCounts {
        if self.growth.len() > MONTHS {
            self.growth.pop_first();
        }
        self.growth.entry(policy.day(at).strftime("%Y-%m").to_string()).or_default()
    }

    pub fn saved(&self, person: &PersonId, expect: Expect) -> Write {
        Item::new(person_item(person, "desk"), self).put(expect)
    }

    /// Oldest first.
    pub fn sessions(&self) -> impl DoubleEndedIterator<Item = &FocusSession> {
        self.past.iter().chain(&self.session)
    }

    /// Asks the directory once a day. Without the scope, they have no superior or department there.
    pub async fn look_up(&mut self, chat: &dyn Directory, person: &PersonId, now: i64) {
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

/// Each person's settings.
pub(crate) struct Profiles<'a>(pub &'a Db);

impl Profiles<'_> {
    pub(crate) async fn get(&self, person: &PersonId) -> Result<(Profile, Expect)> {
        let (profile, expect) = self.0.load(&person_item(person, "desk")).await?;
        Ok((profile.unwrap_or_default(), expect))
    }
}
