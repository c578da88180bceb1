//! A delivered task in one piece, with all that a revision needs, for keeping outside any store.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use domain::material::Excerpt;
use domain::task::{Basis, Task};
use serde::{Deserialize, Serialize};

use super::artifacts::{
    Artifacts, Chunk, FINAL, GATHERED, PLAN, RESEARCHED, REVISED_PLAN, Slot, delivered_files,
    file_names,
};
use super::template;
use crate::ports::{Blobs, Expect, Item};
use crate::store::{Db, task_key};
use crate::{Error, Result, hash};

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    pub task: Task,
    /// By their paths.
    artifacts: BTreeMap<String, String>,
    /// The masters of its templates in base64, by their paths.
    masters: BTreeMap<String, String>,
    /// A hash of each delivered file, by its name.
    files: BTreeMap<String, String>,
}

impl Bundle {
    pub async fn of(blobs: &dyn Blobs, task: &Task) -> Result<Self> {
        let mut artifacts = BTreeMap::new();
        for version in &task.versions {
            let (revision, attempt) = (version.revision, version.attempt);
            let held = Artifacts::at(blobs, &Basis { task: task.id.clone(), revision, attempt });
            let packs = [GATHERED, RESEARCHED].map(|slot| held.path(slot));
            let plans = [PLAN, REVISED_PLAN].map(|slot| held.path(slot));
            // An editor needs the material.
            let chunks = (0..held.gathered().await?.chunks).flat_map(|number| {
                [held.path::<Chunk>(Slot::nth(number)), held.path::<Excerpt>(Slot::nth(number))]
            });
            for path in packs.into_iter().chain(plans).chain([held.path(FINAL)]).chain(chunks) {
                if let Some(bytes) = blobs.get(&path).await? {
                    artifacts.insert(path, String::from_utf8(bytes).map_err(Error::fatal)?);
                }
            }
        }
        let mut masters = BTreeMap::new();
        for path in task
            .versions
            .iter()
            .filter_map(|version| version.wishes.theme.look())
            .map(template::path)
        {
            masters.extend(blobs.get(&path).await?.map(|bytes| (path, STANDARD.encode(bytes))));
        }
        let files = delivered_files(blobs, task).await?.into_iter();
        let files = files.map(|(name, bytes)| (name.to_owned(), hash::short(bytes))).collect();
        Ok(Self { task: task.clone(), artifacts, masters, files })
    }

    /// Notes a file that was written beside the deliverables.
    pub fn wrote(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert(name.to_owned(), hash::short(bytes));
    }

    pub fn is_as_written(&self, name: &str, bytes: &[u8]) -> bool {
        self.files.get(name) == Some(&hash::short(bytes))
    }

    /// The first of its files that `read` finds to be no longer as delivered.
    pub fn altered(&self, read: impl Fn(&str) -> Option<Vec<u8>>) -> Option<&str> {
        let differs =
            |name: &&str| read(name).is_some_and(|bytes| !self.is_as_written(name, &bytes));
        file_names(&self.task).find(|name| differs(name))
    }

    /// Into stores that do not hold the task yet.
    pub async fn unpack(&self, db: &Db, blobs: &dyn Blobs) -> Result<()> {
        for (path, text) in &self.artifacts {
            blobs.put(path, text.clone().into_bytes()).await?;
        }
        for (path, master) in &self.masters {
            blobs.put(path, STANDARD.decode(master).map_err(Error::fatal)?).await?;
        }
        let state = Item::new(task_key(&self.task.id), &self.task);
        db.commit(vec![state.put(Expect::Absent)]).await
    }
}
