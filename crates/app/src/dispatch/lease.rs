//! The lease under which one process at a time does a chat's jobs.

use domain::id::ChatId;
use serde::{Deserialize, Serialize};

use super::Dispatcher;
use crate::jobs::{self, LEASE};
use crate::ports::{DAY, Expect, Item, Key, MINUTE, Write};
use crate::{Error, Result};

/// Renewed with every job.
const LEASE_TIME: i64 = 2 * MINUTE;
/// A job is given up after this many processes have died in it.
const DEATHS: u32 = 4;

/// It drains a chat only once at a time, so a lease of its own is one that it could not release.
pub struct Process {
    name: String,
    /// No other can be using the store, so another's lease is a dead one's.
    is_alone: bool,
}

#[derive(Serialize, Deserialize)]
struct Lease {
    until: i64,
    holder: Option<String>,
    /// The holders in a row that got through no job.
    deaths: u32,
}

/// Whether the process still has the lease.
pub(super) enum Held {
    Yes,
    No,
}

impl Process {
    pub fn alone() -> Self {
        Self { is_alone: true, ..Self::among_others() }
    }

    pub fn among_others() -> Self {
        Self { name: format!("{:x}", rand::random::<u64>()), is_alone: false }
    }
}

fn key(chat_id: &ChatId) -> Key {
    Key::new(jobs::partition(chat_id), LEASE)
}

pub(super) fn release(lease: &Item) -> Write {
    Write::Delete(lease.key.clone(), Expect::Version(lease.version))
}

impl Dispatcher {
    fn new_lease(&self, chat_id: &ChatId, deaths: u32) -> Item {
        let until = self.bot.db.now() + LEASE_TIME;
        let lease = Lease { until, holder: Some(self.process.name.clone()), deaths };
        Item::new(key(chat_id), &lease).expiring(until + DAY)
    }

    /// With whether the oldest job keeps ending its process.
    pub(super) async fn take_lease(&self, chat_id: &ChatId) -> Result<Option<(Item, bool)>> {
        let (held, expect) = self.bot.db.load::<Lease>(&key(chat_id)).await?;
        let deaths = match held {
            None => 0,
            Some(held) if held.holder.as_ref() == Some(&self.process.name) => held.deaths,
            Some(held) if self.process.is_alone || held.until <= self.bot.db.now() => {
                held.deaths + 1
            }
            Some(_) => return Ok(None),
        };
        let lease = self.new_lease(chat_id, deaths);
        match self.bot.db.commit(vec![lease.clone().put(expect)]).await {
            Err(Error::Conflict) => Ok(None),
            taken => taken.map(|()| Some((lease, deaths >= DEATHS))),
        }
    }

    /// Commits, and renews the lease or, with the last job, gives it up, which saves a commit.
    /// Writes that lose a race are dropped, and their job is done again.
    pub(super) async fn commit_under(
        &self,
        lease: &mut Item,
        chat_id: &ChatId,
        mut writes: Vec<Write>,
        is_last: bool,
    ) -> Result<Held> {
        let renewed = self.new_lease(chat_id, 0);
        let renewal = renewed.clone().put(Expect::Version(lease.version));
        writes.push(if is_last { release(lease) } else { renewal.clone() });
        match self.bot.db.commit(writes).await {
            Err(Error::Conflict) => self.bot.db.commit(vec![renewal]).await?,
            Ok(()) if is_last => return Ok(Held::No),
            committed => committed?,
        }
        *lease = renewed;
        Ok(Held::Yes)
    }
}
