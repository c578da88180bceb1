//! Reading what a task has made so far, from outside its steps.

use domain::content::{Content, Format};
use domain::facts::Brief;
use domain::task::{Basis, Task};

use super::artifacts::{Artifacts, Final, Planned, file_names};
use crate::ports::{Blobs, Chat};
use crate::{Ledger, Result};

pub struct Shelf<'a> {
    pub ledger: &'a Ledger,
    pub blobs: &'a dyn Blobs,
    pub chat: &'a dyn Chat,
    pub task: &'a Task,
}

impl Shelf<'_> {
    /// The latest, with the owner's decisions. `None` until the task is planned.
    pub async fn brief(&self) -> Result<Option<Brief>> {
        match Artifacts::new(self.blobs, self.task).find::<Planned>(0).await? {
            Some(planned) => Ok(Some(self.decided(planned).await?.brief)),
            None => Ok(None),
        }
    }

    pub async fn version(&self, number: u32) -> Result<Option<(Brief, Content)>> {
        let Some(artifacts) = self.delivered(number) else { return Ok(None) };
        let Final { brief, edition, .. } = artifacts.load(0).await?;
        Ok(Some((brief, edition.content)))
    }

    /// The stored master of the deck's template, if making this file takes one.
    pub async fn master(&self, format: Format, content: &Content) -> Result<Option<Vec<u8>>> {
        crate::template::master(self.blobs, format, content).await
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

    pub(super) fn delivered(&self, number: u32) -> Option<Artifacts<'_>> {
        let version = self.task.versions.iter().find(|version| version.revision == number)?;
        let basis =
            Basis { task: self.task.id.clone(), revision: number, attempt: version.attempt };
        Some(Artifacts::at(self.blobs, &basis))
    }
}
