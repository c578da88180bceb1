//! Reading what a task has made so far, from outside its steps.

use crate::context::Services;
use domain::content::{Content, Format};
use domain::facts::Brief;
use domain::revise::{Difference, condensed, differences};
use domain::task::{Basis, Task, Version};

use super::artifacts::{Artifacts, FINAL, Final, file_names};
use super::{decisions, template};
use crate::Result;
use crate::ports::{Blobs, Chat};
use crate::store::Db;

pub struct TaskReader<'a> {
    pub db: &'a Db,
    pub blobs: &'a dyn Blobs,
    pub chat: &'a dyn Chat,
    pub task: &'a Task,
}

impl<'a> TaskReader<'a> {
    pub(crate) fn of(services: &'a Services, task: &'a Task) -> Self {
        Self { db: &services.db, blobs: &*services.blobs, chat: &*services.chat, task }
    }

    /// The latest, with the owner's decisions. `None` until the task is planned.
    pub async fn brief(&self) -> Result<Option<Brief>> {
        match Artifacts::new(self.blobs, self.task).find_plan().await? {
            Some(planned) => Ok(Some(decisions::decided(self, planned).await?.brief)),
            None if self.task.changes.in_place => Ok(self.latest().await?.map(|(brief, _)| brief)),
            None => Ok(None),
        }
    }

    pub async fn version(&self, number: u32) -> Result<Option<(Brief, Content)>> {
        let Some(artifacts) = self.delivered(number) else { return Ok(None) };
        let Final { brief, edition, .. } = artifacts.load(FINAL).await?;
        Ok(Some((brief, edition.content)))
    }

    /// The stored master of the deck's template, if making this file takes one.
    pub async fn master(&self, format: Format, content: &Content) -> Result<Option<Vec<u8>>> {
        template::master(self.blobs, format, content).await
    }

    pub fn file_names(&self) -> Vec<&'static str> {
        file_names(self.task).collect()
    }

    pub async fn file(&self, number: u32, name: &str) -> Result<Option<Vec<u8>>> {
        match self.delivered(number).filter(|_| self.file_names().contains(&name)) {
            Some(artifacts) => artifacts.file(name).await.map(Some),
            None => Ok(None),
        }
    }

    /// How a version differs from the one before it. The first differs in nothing.
    pub async fn changes(&self, number: u32) -> Result<Option<Vec<Difference>>> {
        let Some((brief, content)) = self.version(number).await? else { return Ok(None) };
        let before = self.version(number.saturating_sub(1)).await?;
        let since =
            |(old, shown): (Brief, Content)| differences((&old, &shown), (&brief, &content));
        Ok(Some(condensed(before.map(since).unwrap_or_default())))
    }

    pub(crate) async fn latest(&self) -> Result<Option<(Brief, Content)>> {
        match self.task.versions.last() {
            Some(version) => self.version(version.revision).await,
            None => Ok(None),
        }
    }

    pub(super) async fn result(&self, version: &Version) -> Result<Final> {
        self.artifacts(version).load(FINAL).await
    }

    pub(super) fn latest_artifacts(&self) -> Option<Artifacts<'_>> {
        Some(self.artifacts(self.task.versions.last()?))
    }

    pub(super) fn delivered(&self, number: u32) -> Option<Artifacts<'_>> {
        Some(self.artifacts(self.task.versions.iter().find(|version| version.revision == number)?))
    }

    fn artifacts(&self, &Version { revision, attempt, .. }: &Version) -> Artifacts<'_> {
        Artifacts::at(self.blobs, &Basis { task: self.task.id.clone(), revision, attempt })
    }
}
