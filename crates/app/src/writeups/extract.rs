//! Extract: the calls that can run at once. The guard saves each reply, and later stages find it there.

use super::step::Step;
use super::{drafts, plan, write, writer};
use crate::Result;

/// One for each part of a long chat, or else one for the reading and one for each early writer.
pub(super) async fn extract_branches(step: &Step<'_>) -> Result<Vec<usize>> {
    let count = match step.guard() {
        _ if step.task.sources.inherited.is_some() => 0,
        None => 1,
        Some(_) => {
            let corpus = drafts::corpus(&step.reader()).await?;
            let writers = if write::writes_early(step, &corpus).await? {
                write::written(step).len()
            } else {
                0
            };
            writer::parts(step, &corpus).await?.len().max(1 + writers)
        }
    };
    Ok((0..count).collect())
}

pub(super) async fn extract(step: &Step<'_>, branch: usize) -> Result<()> {
    if step.guard().is_none() {
        return Ok(());
    }
    let writer = writer::unlisted_writer(step).await?;
    let parts = writer::parts(step, &writer.corpus).await?;
    if !parts.is_empty() {
        let Some(part) = parts.get(branch) else { return Ok(()) };
        return writer.take_notes(part).await.map(drop);
    }
    match branch.checked_sub(1).map(|at| write::written(step).get(at).copied()) {
        None => plan::reading(step, &writer::writer(step).await?).await.map(drop),
        Some(Some(deliverable)) if write::writes_early(step, &writer.corpus).await? => {
            write::draft(step, &writer::writer(step).await?, deliverable, None).await.map(drop)
        }
        Some(_) => Ok(()),
    }
}
