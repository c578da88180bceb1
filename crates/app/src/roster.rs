//! Who is in a chat. Events carry no names, and the callback may not ask Feishu for them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ports::{Chat, DAY, Expect, Item, Key, MINUTE};
use crate::records::load;
use crate::{Ledger, Result, jobs};

const FRESH: i64 = 10 * MINUTE;
/// A card can be clicked for 14 days.
const KEPT: i64 = 15 * DAY;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    /// By open id.
    pub names: BTreeMap<String, String>,
    read_at: i64,
}

fn key(chat_id: &str, what: &str) -> Key {
    Key::new(jobs::partition(chat_id), what)
}

impl Ledger {
    pub(crate) async fn roster(&self, chat_id: &str) -> Result<Roster> {
        Ok(load(&*self.store, &key(chat_id, "roster")).await?.0.unwrap_or_default())
    }

    pub(crate) async fn fresh_roster(&self, chat: &dyn Chat, chat_id: &str) -> Result<Roster> {
        let (known, now) = (self.roster(chat_id).await?, self.clock.now());
        if now - known.read_at < FRESH {
            return Ok(known);
        }
        let roster = Roster { names: chat.members(chat_id).await?, read_at: now };
        self.keep(Item::new(key(chat_id, "roster"), &roster)).await?;
        Ok(roster)
    }

    pub(crate) async fn admins(&self, chat_id: &str) -> Result<Vec<String>> {
        Ok(load(&*self.store, &key(chat_id, "admins")).await?.0.unwrap_or_default())
    }

    /// If Feishu will not say, nobody counts as an admin.
    pub(crate) async fn learn_admins(&self, chat: &dyn Chat, chat_id: &str) -> Result<()> {
        let admins = match chat.admins(chat_id).await {
            Err(error) if !error.is_passing() => Vec::new(),
            admins => admins?,
        };
        self.keep(Item::new(key(chat_id, "admins"), &admins)).await
    }

    async fn keep(&self, item: Item) -> Result<()> {
        self.store.commit(vec![item.expiring(self.clock.now() + KEPT).put(Expect::Anything)]).await
    }
}
