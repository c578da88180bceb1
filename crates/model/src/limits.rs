//! The provider's limits on calls, kept in the store so that they hold across processes.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::time::Duration;

use app::ports::{Expect, Item, Key, MINUTE, SECOND};
use app::settings::Source;
use app::store::Db;
use app::{Error, Result};
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use crate::Settings;

/// How long the place of a call whose process has died stays taken.
const LEASE: i64 = 30 * SECOND;
const RENEW_EVERY: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub(crate) struct Limits {
    db: Db,
    key: Key,
    at_once: usize,
    per_minute: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Calls {
    /// The end of each lease, by a random id.
    running: BTreeMap<u32, i64>,
    /// When those of the last minute began.
    began: Vec<i64>,
}

impl Limits {
    /// `None` where there is no limit, so that no call pays for the store.
    pub fn from_source(source: Source, settings: &Settings, db: Db) -> Result<Option<Self>> {
        let at_once =
            source.parsed("LARKPILOT_MODEL_CONCURRENCY")?.or(settings.provider.calls_at_once());
        let per_minute = source.parsed("LARKPILOT_MODEL_RPM")?;
        let or_endless = |limit: Option<NonZeroUsize>| limit.map_or(usize::MAX, NonZeroUsize::get);
        Ok(at_once.or(per_minute).map(|_| Self {
            db,
            // A provider counts by account, whichever of its models is called.
            key: Key::new(
                format!("model#{}", settings.url.origin().ascii_serialization()),
                "calls",
            ),
            at_once: or_endless(at_once),
            per_minute: or_endless(per_minute),
        }))
    }

    /// Waits for a place, and holds it while the request runs.
    pub async fn hold<T>(&self, request: impl Future<Output = T>) -> Result<T> {
        let (id, mut pause) = (rand::random(), Duration::from_millis(50));
        while !self.change(|calls, now| self.admit(calls, id, now)).await? {
            sleep(pause.mul_f64(rand::random_range(0.5..1.0))).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        let outcome = tokio::select! {
            outcome = request => outcome,
            never = self.renew(id) => match never {},
        };
        // The reply is paid for, and a place that is not given back soon lapses.
        self.change(|calls, _| calls.running.remove(&id).is_some()).await.unwrap_or_default();
        Ok(outcome)
    }

    fn admit(&self, calls: &mut Calls, id: u32, now: i64) -> bool {
        let has_room = calls.running.len() < self.at_once && calls.began.len() < self.per_minute;
        if has_room {
            calls.running.insert(id, now + LEASE);
            calls.began.push(now);
        }
        has_room
    }

    async fn renew(&self, id: u32) -> Infallible {
        loop {
            sleep(RENEW_EVERY).await;
            let extend = |calls: &mut Calls, now| {
                calls.running.insert(id, now + LEASE);
                true
            };
            self.change(extend).await.unwrap_or_default();
        }
    }

    /// Saves what `change` did if it returns true, and returns the same.
    async fn change(&self, change: impl Fn(&mut Calls, i64) -> bool) -> Result<bool> {
        loop {
            let (mut calls, expect): (Calls, _) =
                match self.db.list(&self.key.partition, &self.key.sort, 1).await?.pop() {
                    Some(item) => (item.value()?, Expect::Version(item.version)),
                    None => (Calls::default(), Expect::Absent),
                };
            let now = self.db.now();
            calls.running.retain(|_, until| *until > now);
            calls.began.retain(|at| *at > now - MINUTE);
            if !change(&mut calls, now) {
                return Ok(false);
            }
            let item = Item::new(self.key.clone(), &calls).expiring(now + 2 * MINUTE);
            match self.db.commit(vec![item.put(expect)]).await {
                Err(Error::Conflict) => {}
                saved => return saved.map(|()| true),
            }
        }
    }
}
