//! Drafts that are handed in, and a delivered version as drafts again.

use domain::content::Deliverable;
use domain::draft::{Corpus, Draft, Manuscript};
use domain::guard::personal::mask;
use domain::id::TaskId;
use domain::language::Language;
use domain::limits::DRAFT_BYTES;
use domain::task::{Cause, Task};

use super::reader::TaskReader;
use crate::ports::Blobs;
use crate::store::{decode, encode, task_prefix};
use crate::{Error, Result};

fn path(task: &TaskId) -> String {
    format!("{}drafts.json", task_prefix(task))
}

/// Gives a task that is yet to be opened its drafts, which then say what it makes.
pub async fn attach_drafts(
    blobs: &dyn Blobs,
    task: &mut Task,
    markdown: Vec<String>,
) -> Result<()> {
    let mut drafts: Vec<Draft> = Vec::new();
    for (markdown, number) in markdown.iter().zip(1..) {
        let refused =
            |why: &str| Err(Error::rejected(Cause::BadDraft, format!("draft {number} {why}")));
        if markdown.len() > DRAFT_BYTES {
            return refused(&format!("is over the limit of {DRAFT_BYTES} bytes"));
        }
        let draft = Draft::new(&mask(markdown));
        if !draft.has_a_body() {
            return refused("has no text under its headings");
        } else if drafts.iter().any(|other| other.deliverable == draft.deliverable) {
            return refused("is of the same kind as an earlier one");
        }
        drafts.push(draft);
    }
    drafts.sort_by_key(|draft| draft.deliverable);
    if task.request.text.is_empty() {
        task.request.language = Language::of(&markdown.concat());
    }
    task.request.deliverables = drafts.iter().map(|draft| draft.deliverable).collect();
    task.drafted = true;
    blobs.put(&path(&task.id), encode(&drafts).into_bytes()).await
}

fn file_name(deliverable: Deliverable) -> &'static str {
    match deliverable {
        Deliverable::Document => "document.draft.md",
        Deliverable::Deck => "deck.draft.md",
        Deliverable::Diagram => "diagram.draft.md",
    }
}

pub(super) async fn corpus(reader: &TaskReader<'_>) -> Result<Corpus> {
    let (messages, excerpts) = reader.material().await?;
    Ok(Corpus::new(&messages, &excerpts))
}

pub(super) async fn handed_in(reader: &TaskReader<'_>) -> Result<Vec<Draft>> {
    reader.blobs.get(&path(&reader.task.id)).await?.map_or(Ok(Vec::new()), |bytes| decode(&bytes))
}

/// The latest version in the draft format, by file name. A digest has none.
pub async fn as_drafts(reader: &TaskReader<'_>) -> Result<Vec<(&'static str, String)>> {
    let Some(last) = reader.task.versions.last() else { return Ok(Vec::new()) };
    let result = reader.result(last).await?;
    if !result.edition.by_model {
        return Ok(Vec::new());
    }
    let drafts =
        Manuscript::of(&result.edition.content, &result.brief, &corpus(reader).await?).drafts();
    Ok(drafts.into_iter().map(|draft| (file_name(draft.deliverable), draft.markdown)).collect())
}
