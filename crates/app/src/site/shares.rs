//! Public view links: one for a task at a time, unguessable, expiring and revocable.

use domain::id::{PersonId, TaskId};
use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::{Site, random_token};
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::store::task_item;
use crate::tasks::Tasks;
use crate::vault::Sealed;
use crate::{Result, hash};

pub struct Share {
    pub url: String,
    pub expires_at: i64,
    /// The version that it stays on. With none it shows the current copy.
    pub pinned: Option<u32>,
}

/// A task's id, and the version that its link is pinned to.
type Target = (TaskId, Option<u32>);

#[derive(Serialize, Deserialize)]
struct Made {
    #[serde(flatten)]
    token: Sealed,
    maker: Option<PersonId>,
}

fn link_key(token: &str) -> Key {
    Key::new(format!("share#{}", hash::sha256(token)), "share")
}

pub async fn share(site: &Site, task: &Task, days: u32, pinned: Option<u32>) -> Result<()> {
    let (token, until) = (random_token(), site.db.now() + i64::from(days) * DAY);
    let made = Made { token: site.vault.seal(&task.id, &token)?, maker: Some(task.owner.clone()) };
    let items = [
        Item::new(link_key(&token), &(&task.id, pinned)),
        Item::new(task_item(&task.id, "share"), &made),
    ];
    site.db.commit(items.map(|item| item.expiring(until).put(Expect::Anything)).into()).await
}

/// The version that is the same as the current copy. There is none once people have edited that.
pub async fn version_to_pin(site: &Site, task: &Task) -> Result<Option<u32>> {
    let reader = site.reader(task);
    let (delivered, edited) = (reader.latest().await?, reader.edited().await?);
    let is_same = delivered.zip(edited).is_some_and(|((_, delivered), (_, edited))| {
        delivered.tidied().joined() == edited.tidied().joined()
    });
    Ok(task.versions.last().map(|last| last.revision).filter(|_| is_same))
}

/// The link keeps its address and its end. `false` if there is no link.
pub async fn pin(site: &Site, task: &Task, pinned: Option<u32>) -> Result<bool> {
    let Some((token, until)) = live_token(site, task).await? else { return Ok(false) };
    let link = Item::new(link_key(&token), &(&task.id, pinned)).expiring(until);
    site.db.commit(vec![link.put(Expect::Anything)]).await.map(|()| true)
}

pub async fn revoke(site: &Site, task: &Task) -> Result<()> {
    site.db.commit(vec![Write::delete(task_item(&task.id, "share"))]).await
}

pub async fn share_of(site: &Site, task: &Task) -> Result<Option<Share>> {
    let Some((token, expires_at)) = live_token(site, task).await? else { return Ok(None) };
    let url = format!("{}/s/{token}", site.origin);
    Ok(target(site, &token).await?.map(|(_, pinned)| Share { url, expires_at, pinned }))
}

async fn target(site: &Site, token: &str) -> Result<Option<Target>> {
    site.unexpired(&link_key(token)).await?.map(|link| link.value()).transpose()
}

/// A link holds only while its task still names it, so a new one ends the last.
pub async fn shared_task(site: &Site, token: &str) -> Result<Option<(Task, Option<u32>)>> {
    let Some((id, pinned)) = target(site, token).await? else { return Ok(None) };
    let Some(task) = Tasks(&site.db).get(&id).await? else { return Ok(None) };
    let is_live = live_token(site, &task).await?.is_some_and(|(live, _)| live == token);
    Ok(is_live.then_some((task, pinned)))
}

/// There is none once its maker can no longer see the task.
async fn live_token(site: &Site, task: &Task) -> Result<Option<(String, i64)>> {
    let Some(item) = site.unexpired(&task_item(&task.id, "share")).await? else {
        return Ok(None);
    };
    let Made { token, maker } = item.value()?;
    if !site.admits(maker.as_ref().unwrap_or(&task.owner), task).await? {
        return Ok(None);
    }
    Ok(Some((site.vault.open(&task.id, &token)?, item.expires.unwrap_or_default())))
}
