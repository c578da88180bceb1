//! The tasks on a person's workbench, and the names of their groups.

use std::collections::{BTreeMap, HashMap};

use domain::id::ChatId;
use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::Site;
use super::sessions::Visitor;
use crate::Result;
use crate::chats::Rosters;
use crate::ports::{Expect, Item, Key, MINUTE};
use crate::tasks::{Listing, Tasks};

/// The workbench holds a person's own newest tasks, and those of their groups among everyone's newest.
const OWN: usize = 100;
const EVERYONES: usize = 200;
/// Where others' tasks fill that list, each of the person's groups adds this many.
const OF_A_GROUP: usize = 20;
const NAMES_FRESH: i64 = 10 * MINUTE;

/// The list is polled, so Feishu is not asked each time.
#[derive(Default, Serialize, Deserialize)]
struct Groups {
    /// By chat id. A group that has gone quiet keeps its last name.
    names: BTreeMap<ChatId, String>,
    /// The ids of the most active.
    active: Vec<ChatId>,
    read_at: i64,
}

pub struct Listed {
    pub task: Task,
    /// The name of the group that it is in, or that a private task reads.
    pub group: Option<String>,
}

/// Read again sooner for a group that is new.
async fn known_groups(site: &Site, tasks: &[Task]) -> Result<Groups> {
    let (key, now) = (Key::new("groups", "names"), site.db.now());
    let mut known: Groups = site.db.load(&key).await?.0.unwrap_or_default();
    let is_new = |task: &Task| {
        !task.private
            && task.asked_at >= known.read_at
            && !known.names.contains_key(&task.place.chat_id)
    };
    if now - known.read_at < NAMES_FRESH && !tasks.iter().any(is_new) {
        return Ok(known);
    }
    // The list is of use without names, so Feishu's trouble is none of its own.
    if let Ok(groups) = Rosters(&site.db).groups(&*site.chat).await {
        known.active = groups.iter().map(|group| group.id.clone()).collect();
        known.names.extend(groups.into_iter().map(|group| (group.id, group.name)));
    }
    known.read_at = now;
    site.db.commit(vec![Item::new(key, &known).put(Expect::Anything)]).await?;
    Ok(known)
}

async fn newest(site: &Site, listing: Listing<'_>, most: usize) -> Result<Vec<Task>> {
    Tasks(&site.db).list(listing, (most, most), |_| true).await
}

/// Newest first.
pub async fn tasks(site: &Site, visitor: &Visitor) -> Result<Vec<Listed>> {
    let mut tasks = newest(site, Listing::All, EVERYONES).await?;
    let groups = known_groups(site, &tasks).await?;
    if tasks.len() == EVERYONES {
        for id in &groups.active {
            if Rosters(&site.db).is_member(&*site.chat, id, &visitor.id).await? {
                tasks.extend(newest(site, Listing::Chat(id), OF_A_GROUP).await?);
            }
        }
    }
    tasks.extend(newest(site, Listing::Person(&visitor.id), OWN).await?);
    tasks.sort_by(|a, b| (b.asked_at, &b.id).cmp(&(a.asked_at, &a.id)));
    tasks.dedup_by(|a, b| a.id == b.id);
    let (mut admitted, mut theirs) = (HashMap::new(), Vec::new());
    for task in tasks {
        let admits = match admitted.get(&task.place.chat_id) {
            Some(known) => *known,
            None => site.admits(&visitor.id, &task).await?,
        };
        admitted.insert(task.place.chat_id.clone(), admits);
        let read = task.sources.group.as_ref().map(|group| &group.name);
        let group = groups.names.get(&task.place.chat_id).or(read).cloned();
        theirs.extend(admits.then_some(Listed { task, group }));
    }
    Ok(theirs)
}
