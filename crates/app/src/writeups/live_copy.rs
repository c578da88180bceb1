//! The live copy of a delivered task: seeded from its latest version, and read with that one's brief.

use domain::content::page::Page;
use domain::content::{Content, Folder};
use domain::facts::Brief;
use domain::revise::differences;
use live::Live;

use super::edits::{self, EditLog, Update, Updates};
use super::publish;
use super::reader::TaskReader;
use super::step::Step;
use crate::{Error, Result};

impl TaskReader<'_> {
    pub fn edits(&self) -> EditLog<'_> {
        EditLog { db: self.db, blobs: self.blobs, task: &self.task.id }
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

pub(super) async fn take_in_feishus_edits(step: &Step<'_>) -> Result<()> {
    let Some(office) = step.services.office.as_deref() else { return Ok(()) };
    publish::take_in_now(&step.reader(), office, |brief, content| {
        step.services.renderer.page(brief, content)
    })
    .await
}

/// The files as people have edited them, if they have since the last version.
pub(super) async fn edited_files(step: &Step<'_>) -> Result<Vec<(String, Vec<u8>)>> {
    take_in_feishus_edits(step).await?;
    let (reader, mut files) = (step.reader(), Vec::new());
    let (Some((_, version)), Some((brief, content))) =
        (reader.latest().await?, reader.edited().await?)
    else {
        return Ok(files);
    };
    if differences((&brief, &version), (&brief, &content)).is_empty() {
        return Ok(files);
    }
    let formats = step.task.request.formats().into_iter();
    for format in formats.filter(|format| format.deliverable().is_some()) {
        let (master, folder) = (reader.master(format, &content).await?, Folder::default());
        let bytes =
            step.services.renderer.render(format, brief.clone(), content.clone(), folder, master);
        files.push((format!("edited/{}", format.file_name()), bytes.await?));
    }
    Ok(files)
}

/// Seeds it if nobody has, so that one who opens it during this run gets the run's changes too.
pub(super) async fn live_copy(step: &Step<'_>) -> Result<LiveCopy> {
    let reader = step.reader();
    let opened = reader.opened(0, |brief, content| step.services.renderer.page(brief, content));
    let (Some(Updates { updates, .. }), Some((brief, version))) =
        (opened.await?, reader.latest().await?)
    else {
        return Err(Error::fatal("nothing has been delivered"));
    };
    let live = edits::open(&updates)?;
    let content = live.content(&brief, &version).map_err(Error::fatal)?.tidied();
    Ok(LiveCopy { live, content })
}
