//! Public view links: one for a task at a time, unguessable, expiring and revocable.

use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::{Site, random_token};
use crate::guard::Sealed;
use crate::ledger::task_item;
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::{Result, hash};

pub struct Share {
    pub url: String,
    pub expires_at: i64,
}

#[derive(Serialize, Deserialize)]
struct Made {
    #[serde(flatten)]
    token: Sealed,
    #[serde(default)]
    maker: Option<String>,
}

fn link_key(token: &str) -> Key {
    Key::new(format!("share#{}", hash::sha256(token)), "share")
}

impl Site {
    /// The link shows the latest version as of now. A later one may hold talk that the owner has not seen.
    pub async fn share(&self, task: &Task, days: u32) -> Result<()> {
        let (token, until) = (random_token(), self.ledger.clock.now() + i64::from(days) * DAY);
        let made =
            Made { token: self.vault.seal(&task.id, &token)?, maker: Some(task.owner.clone()) };
        let items = [
            Item::new(
                link_key(&token),
                &(&task.id, task.versions.last().map_or(0, |last| last.revision)),
            ),
            Item::new(task_item(&task.id, "share"), &made),
        ];
        self.ledger
            .store
            .commit(items.map(|item| item.expiring(until).put(Expect::Anything)).into())
            .await
    }

    pub async fn revoke(&self, task: &Task) -> Result<()> {
        self.ledger
            .store
            .commit(vec![Write::Delete(task_item(&task.id, "share"), Expect::Anything)])
            .await
    }

    pub async fn share_of(&self, task: &Task) -> Result<Option<Share>> {
        let link =
            |(token, expires_at)| Share { url: format!("{}/s/{token}", self.origin), expires_at };
        Ok(self.live_token(task).await?.map(link))
    }

    /// A link holds only while its task still names it, so a new one ends the last.
    pub async fn shared_task(&self, token: &str) -> Result<Option<(Task, u32)>> {
        let Some(link) = self.unexpired(&link_key(token)).await? else { return Ok(None) };
        let (id, version): (String, u32) = link.value()?;
        let Some(task) = self.ledger.task(&id).await? else { return Ok(None) };
        let is_live = self.live_token(&task).await?.is_some_and(|(live, _)| live == token);
        Ok(is_live.then_some((task, version)))
    }

    /// There is none once its maker can no longer see the task.
    async fn live_token(&self, task: &Task) -> Result<Option<(String, i64)>> {
        let Some(item) = self.unexpired(&task_item(&task.id, "share")).await? else {
            return Ok(None);
        };
        let Made { token, maker } = item.value()?;
        if !self.admits(maker.as_ref().unwrap_or(&task.owner), task).await? {
            return Ok(None);
        }
        Ok(Some((self.vault.open(&task.id, &token)?, item.expires.unwrap_or_default())))
    }
}
