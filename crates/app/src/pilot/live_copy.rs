//! The live copy of a delivered task: seeded from its latest version, and read with that one's brief.

use domain::content::Content;
use domain::content::page::Page;
use domain::facts::Brief;
use live::Live;

use super::{Shelf, Step};
use crate::edits::{self, EditLog, Update, Updates};
use crate::{Error, Result};

impl Shelf<'_> {
    pub fn edits(&self) -> EditLog<'_> {
        EditLog { ledger: self.ledger, blobs: self.blobs, task: &self.task.id }
    }

    /// The updates after this one, or `None` before the first delivery. Whoever opens the copy first
    /// seeds it, so a task that nobody edits stores none.
    pub async fn opened<F: Future<Output = Result<Page>>>(
        &self,
        after: u64,
        lay_out: impl FnOnce(Brief, Content) -> F,
    ) -> Result<Option<Updates>> {
        let held = self.edits().after(after).await?;
        if held.number > 0 {
            return Ok(Some(held));
        }
        let Some((brief, content)) = self.latest().await? else { return Ok(None) };
        let boards = lay_out(brief.clone(), Content { document: None, ..content.clone() }).await?;
        let seed = Live::seed(&brief, &content, &boards).map_err(Error::fatal)?;
        self.edits().seed(Update::of(&seed)).await?;
        self.edits().after(0).await.map(Some)
    }

    /// The latest version with people's edits.
    pub async fn edited(&self) -> Result<Option<(Brief, Content)>> {
        let Some((brief, mut content)) = self.latest().await? else { return Ok(None) };
        let Updates { updates, .. } = self.edits().after(0).await?;
        if !updates.is_empty() {
            content =
                edits::open(&updates)?.content(&brief, &content).map_err(Error::fatal)?.tidied();
        }
        Ok(Some((brief, content)))
    }
}

/// The live copy at one moment, and how it reads.
pub(super) struct LiveCopy {
    pub live: Live,
    pub content: Content,
}

impl Step<'_> {
    /// Seeds it if nobody has, so that one who opens it during this run gets the run's changes too.
    pub(super) async fn live_copy(&self) -> Result<LiveCopy> {
        let shelf = self.shelf();
        let opened = shelf.opened(0, |brief, content| self.ports.renderer.page(brief, content));
        let (Some(Updates { updates, .. }), Some((brief, version))) =
            (opened.await?, shelf.latest().await?)
        else {
            return Err(Error::fatal("nothing has been delivered"));
        };
        let live = edits::open(&updates)?;
        let content = live.content(&brief, &version).map_err(Error::fatal)?.tidied();
        Ok(LiveCopy { live, content })
    }
}
