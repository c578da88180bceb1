//! Who is in a chat. Events carry no names, and the callback may not ask Feishu for them.

use super::key;
use std::collections::BTreeMap;

use domain::id::{ChatId, PersonId};
use domain::task::{Group, Task};
use serde::{Deserialize, Serialize};

use crate::ports::{DAY, Directory, Expect, Item, MINUTE, SECOND};
use crate::store::Db;
use crate::{Error, Result};

/// Each may cost a call to learn who is in it.
pub(crate) const GROUPS: usize = 30;
const A_MOMENT: i64 = 10 * SECOND;
const FRESH: i64 = 10 * MINUTE;
/// A card can be clicked for 14 days.
const KEPT: i64 = 15 * DAY;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// By open id.
    pub names: BTreeMap<PersonId, String>,
    read_at: i64,
}

/// Each chat's members, cached.
pub(crate) struct Rosters<'a>(pub &'a Db);

impl Rosters<'_> {
    pub(crate) async fn stored(&self, chat_id: &ChatId) -> Result<Roster> {
        Ok(self.0.load(&key(chat_id, "roster")).await?.0.unwrap_or_default())
    }

    pub(crate) async fn fresh(&self, chat: &dyn Directory, chat_id: &ChatId) -> Result<Roster> {
        self.within(chat, chat_id, FRESH).await
    }

    /// For someone who is expected there, and may have only just joined.
    pub(crate) async fn look_for(
        &self,
        chat: &dyn Directory,
        chat_id: &ChatId,
        person: &PersonId,
        age: i64,
    ) -> Result<()> {
        if !self.stored(chat_id).await?.names.contains_key(person) {
            // Without them the caller still has an answer, so a failure here is none of its own.
            self.within(chat, chat_id, age).await.unwrap_or_default();
        }
        Ok(())
    }

    /// A list that was made for this very request, a moment ago, is as good as a new one.
    pub(crate) async fn members_now(
        &self,
        chat: &dyn Directory,
        chat_id: &ChatId,
        task: &Task,
    ) -> Result<Roster> {
        let since_asked = self.0.now() - task.asked_at;
        let is_just_asked = task.turn == 0 && since_asked < A_MOMENT;
        self.within(chat, chat_id, if is_just_asked { since_asked } else { 0 }).await
    }

    async fn within(&self, chat: &dyn Directory, chat_id: &ChatId, age: i64) -> Result<Roster> {
        let (known, now) = (self.stored(chat_id).await?, self.0.now());
        if now - known.read_at < age {
            return Ok(known);
        }
        let roster = Roster { names: chat.members(chat_id).await?, read_at: now };
        self.keep(Item::new(key(chat_id, "roster"), &roster)).await?;
        Ok(roster)
    }

    /// As of at most ten minutes ago. Nobody is a member of a chat that Feishu will not list.
    pub(crate) async fn is_member(
        &self,
        chat: &dyn Directory,
        chat_id: &ChatId,
        person: &PersonId,
    ) -> Result<bool> {
        match self.fresh(chat, chat_id).await {
            Err(Error::Rejected(_)) => Ok(false),
            roster => Ok(roster?.names.contains_key(person)),
        }
    }

    /// As of a moment ago, and only if this person is on it.
    pub(crate) async fn for_member(
        &self,
        chat: &dyn Directory,
        chat_id: &ChatId,
        person: &PersonId,
    ) -> Result<Option<Roster>> {
        match self.within(chat, chat_id, A_MOMENT).await {
            Err(Error::Rejected(_)) => Ok(None),
            roster => Ok(Some(roster?).filter(|roster| roster.names.contains_key(person))),
        }
    }

    /// The bot's most active groups, or none if Feishu will not say.
    pub(crate) async fn groups(&self, chat: &dyn Directory) -> Result<Vec<Group>> {
        match chat.groups(GROUPS).await {
            Err(Error::Rejected(_)) => Ok(Vec::new()),
            groups => groups,
        }
    }

    /// Those of them that this person is in.
    pub(crate) async fn groups_of(
        &self,
        chat: &dyn Directory,
        person: &PersonId,
    ) -> Result<Vec<Group>> {
        let mut theirs = Vec::new();
        for group in self.groups(chat).await? {
            self.look_for(chat, &group.id, person, MINUTE).await?;
            theirs.extend(self.is_member(chat, &group.id, person).await?.then_some(group));
        }
        Ok(theirs)
    }

    /// The names of everyone who shares one of those with them.
    pub(crate) async fn names_around(
        &self,
        chat: &dyn Directory,
        person: &PersonId,
    ) -> Result<BTreeMap<PersonId, String>> {
        let mut names = BTreeMap::new();
        for group in self.groups_of(chat, person).await? {
            names.extend(self.stored(&group.id).await?.names);
        }
        Ok(names)
    }

    pub(crate) async fn admins(&self, chat_id: &ChatId) -> Result<Vec<PersonId>> {
        Ok(self.0.load(&key(chat_id, "admins")).await?.0.unwrap_or_default())
    }

    /// If Feishu will not say, nobody counts as an admin.
    pub(crate) async fn learn_admins(&self, chat: &dyn Directory, chat_id: &ChatId) -> Result<()> {
        let admins = match chat.admins(chat_id).await {
            Err(error) if !error.is_passing() => Vec::new(),
            admins => admins?,
        };
        self.keep(Item::new(key(chat_id, "admins"), &admins)).await
    }

    async fn keep(&self, item: Item) -> Result<()> {
        self.0.commit(vec![item.expiring(self.0.now() + KEPT).put(Expect::Anything)]).await
    }
}
