//! A group's remembered messages. Each is one item, which focus, reports and search all point at.
//! Only the group's drain adds to them.

use std::collections::BTreeMap;

use domain::chat::Incoming;
use domain::guard::personal::redact;
use domain::id::{ChatId, PersonId};
use domain::job::Mark;
use domain::language::excerpt;
use domain::triage::Triage;
use serde::{Deserialize, Serialize};

use super::summaries::Summaries;
use crate::context::Bot;
use crate::jobs::Job;
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::store::{Db, memory_item};
use crate::{Result, traces};

/// Working memory holds this many messages, and gives up the oldest this many at a time.
pub(super) const WORKING: usize = 200;
pub(super) const STRETCH: usize = 50;
const SAID_CHARS: usize = 1000;
/// The most that is read of one group at once. The newest are kept.
const READ: usize = 20_000;
const PAGE: usize = 2000;
const SPEAKERS: usize = 20;
const HELD_FOR: i64 = 2 * DAY;
const LAST_STAMP: i64 = 9_999_999_999_999;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Triaged {
    /// The start of the session.
    pub session: i64,
    pub triage: Triage,
    /// A model chose the level.
    pub arbitrated: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Remembered {
    pub stamp: i64,
    pub id: String,
    pub sender_id: PersonId,
    pub at: i64,
    /// Masked, with no way back.
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<PersonId>,
    /// For those who were in focus, by open id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub verdicts: BTreeMap<PersonId, Triaged>,
    /// It is kept for them alone, and is no part of the memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub held_only: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    last: i64,
    /// Working memory is what came after this stamp.
    pub archived_to: i64,
    pub working: usize,
    /// The latest, who are known to have a trace to this group.
    pub speakers: Vec<PersonId>,
}

fn said_key(chat_id: &ChatId, stamp: i64) -> Key {
    memory_item(chat_id, format!("said#{:013}", stamp.clamp(0, LAST_STAMP)))
}

impl Tally {
    pub fn saved(&self, chat_id: &ChatId, expect: Expect) -> Write {
        Item::new(memory_item(chat_id, "tally"), self).put(expect)
    }
}

/// Each group's remembered messages.
pub(crate) struct Messages<'a>(pub &'a Db);

impl Messages<'_> {
    pub(crate) async fn tally(&self, chat_id: &ChatId) -> Result<(Tally, Expect)> {
        let (tally, expect) = self.0.load(&memory_item(chat_id, "tally")).await?;
        Ok((tally.unwrap_or_default(), expect))
    }

    pub(crate) async fn get(&self, mark: &Mark) -> Result<Option<(Remembered, Item)>> {
        let item = self.0.get(&said_key(&mark.chat_id, mark.stamp)).await?;
        item.filter(|item| self.0.is_kept(item)).map(|item| Ok((item.value()?, item))).transpose()
    }

    /// Gives each page of messages from one stamp to another to `read`, expired ones too.
    pub(crate) async fn page_through(
        &self,
        chat_id: &ChatId,
        (mut from, to): (i64, i64),
        mut read: impl FnMut(Remembered, &Item) + Send,
    ) -> Result<()> {
        while from <= to {
            let page =
                self.0.range(&said_key(chat_id, from), &said_key(chat_id, to).sort, PAGE).await?;
            for item in &page {
                let said: Remembered = item.value()?;
                from = said.stamp + 1;
                read(said, item);
            }
            if page.len() < PAGE {
                break;
            }
        }
        Ok(())
    }

    /// Oldest first.
    pub(crate) async fn between(
        &self,
        chat_id: &ChatId,
        from: i64,
        to: i64,
    ) -> Result<Vec<Remembered>> {
        let mut all = std::collections::VecDeque::new();
        let keep = |said, item: &Item| {
            all.extend(self.0.is_kept(item).then_some(said));
            all.drain(..all.len().saturating_sub(READ));
        };
        self.page_through(chat_id, (from, to), keep).await?;
        Ok(all.into())
    }

    pub(crate) async fn working(&self, chat_id: &ChatId) -> Result<Vec<Remembered>> {
        let (tally, _) = self.tally(chat_id).await?;
        let mut working = self.between(chat_id, tally.archived_to + 1, tally.last).await?;
        working.retain(|said| !said.held_only);
        Ok(working)
    }

    /// A recall names no time. Most come soon, so the last day is looked at first.
    pub(crate) async fn forget_message(
        &self,
        chat_id: &ChatId,
        message_id: &str,
    ) -> Result<Option<Remembered>> {
        let yesterday = self.0.now() - DAY;
        for stamps in [(yesterday, LAST_STAMP), (0, yesterday)] {
            if let Some(said) =
                self.forget(chat_id, stamps, |said| said.id == message_id).await?.pop()
            {
                return Ok(Some(said));
            }
        }
        Ok(None)
    }

    /// Returns the messages that went.
    pub(crate) async fn forget(
        &self,
        chat_id: &ChatId,
        stamps: (i64, i64),
        goes: impl Fn(&Remembered) -> bool + Sync,
    ) -> Result<Vec<Remembered>> {
        let mut gone = Vec::new();
        self.page_through(chat_id, stamps, |said, _| gone.extend(goes(&said).then_some(said)))
            .await?;
        let stamps: Vec<_> = gone.iter().map(|said| said.stamp).collect();
        // These first: a second try would not know what to take out of them.
        Summaries(self.0).drop_lines(chat_id, &stamps).await?;
        Summaries(self.0).drop_from_index(chat_id, &stamps).await?;
        let delete = |stamp: &i64| Write::delete(said_key(chat_id, *stamp));
        self.0.commit_all(stamps.iter().map(delete).collect()).await.map(|()| gone)
    }
}

/// A group's message on its way into the memory.
pub(crate) struct Arriving {
    pub said: Remembered,
    tally: Tally,
    expect: Expect,
}

impl Arriving {
    /// Unless it is `for_memory`, it is kept only as long as someone in focus needs it.
    pub async fn new(db: &Db, message: &Incoming, for_memory: bool) -> Result<Self> {
        let (mut tally, expect) = Messages(db).tally(&message.place.chat_id).await?;
        tally.last = db.now().max(tally.last + 1);
        let said = Remembered {
            stamp: tally.last,
            id: message.place.message_id.clone(),
            sender_id: message.sender_id.clone(),
            at: message.sent_at,
            // Masked before it is cut, or half a number would be left.
            text: excerpt(&redact(&excerpt(&message.text, 2 * SAID_CHARS)), SAID_CHARS),
            mentions: message.mentions.clone(),
            verdicts: BTreeMap::new(),
            held_only: !for_memory || message.text.is_empty(),
        };
        Ok(Self { said, tally, expect })
    }

    pub fn saved(self, bot: &Bot, chat_id: &ChatId) -> Vec<Write> {
        let (Self { said, mut tally, expect }, now, mut writes) = (self, bot.db.now(), Vec::new());
        if said.held_only && said.verdicts.is_empty() {
            return writes;
        }
        if !tally.speakers.contains(&said.sender_id) {
            tally.speakers.insert(0, said.sender_id.clone());
            tally.speakers.truncate(SPEAKERS);
            writes.push(traces::chat(&said.sender_id, chat_id));
        }
        tally.working += 1;
        writes.extend(
            (tally.working >= WORKING + STRETCH && tally.working % STRETCH == 0)
                .then(|| Job::Compact.now(chat_id, now)),
        );
        let expires =
            if said.held_only { now + HELD_FOR } else { bot.defaults.policy.kept_until(now) };
        writes.push(
            Item::new(said_key(chat_id, said.stamp), &said).expiring(expires).put(Expect::Anything),
        );
        writes.push(tally.saved(chat_id, expect));
        writes
    }
}
