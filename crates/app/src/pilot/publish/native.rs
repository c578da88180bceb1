//! The deliverables as the office suite's own documents, or the files that stand in for them.

use domain::content::page::{BYLINE, Element, Entry, Page};
use domain::content::{Content, Deliverable, Format};
use domain::language::excerpt;
use domain::task::{Cause, Link, Notice, Obstacle, Task};
use serde::{Deserialize, Serialize};

use super::receipts::Receipts;
use crate::pilot::artifacts::Final;
use crate::ports::{Editor, Office, Placed, Resource};
use crate::records::encode;
use crate::{Error, Ledger, Result, hash};

/// How much of Feishu's answer a notice repeats.
const ANSWER_CHARS: usize = 120;

pub(super) struct Publisher<'a> {
    pub office: &'a dyn Office,
    pub ledger: &'a Ledger,
    pub task: &'a Task,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub link: Option<Link>,
    /// What the chat must receive.
    pub files: Vec<Format>,
    pub notice: Option<Notice>,
}

/// One entry as it was written, for a later revision to find and compare.
#[derive(Serialize, Deserialize)]
struct Written {
    entry: String,
    hash: String,
    placed: Placed,
}

/// Tells a refusal that a file can get round from a fault that ends the step.
fn lasting<T>(result: Result<T>) -> Result<std::result::Result<T, Obstacle>> {
    match result {
        Err(Error::Rejected(failure)) if failure.cause == Cause::FeishuScope => {
            Ok(Err(Obstacle::Scope(failure.detail)))
        }
        Err(Error::Rejected(failure)) if failure.cause == Cause::FeishuRefused => {
            Ok(Err(Obstacle::Answer(excerpt(&failure.detail, ANSWER_CHARS))))
        }
        result => result.map(Ok),
    }
}

impl Publisher<'_> {
    /// A fallback holds for this attempt, so that the chat, the card and the manifest agree.
    /// A retry starts another attempt, which tries again.
    fn outcomes(&self) -> Receipts<'_> {
        Receipts::new(self.ledger, self.task, &format!("a{}", self.task.attempt))
    }

    pub async fn document(&self, page: Page) -> Result<Outcome> {
        self.outcomes().once("document", self.publish_page(page)).await
    }

    pub async fn deck(&self, result: &Final, pptx: &[u8]) -> Result<Outcome> {
        self.outcomes().once("deck", self.publish_slides(result, pptx)).await
    }

    async fn publish_page(&self, page: Page) -> Result<Outcome> {
        let asked = |deliverable| self.task.request.deliverables.contains(&deliverable);
        let deliverable =
            if asked(Deliverable::Document) { Deliverable::Document } else { Deliverable::Diagram };
        let as_files = |notice| {
            let files = [Format::DocumentDocx, Format::DiagramSvg].into_iter();
            let files = files.filter(|format| format.deliverable().is_some_and(asked)).collect();
            Outcome { link: None, files, notice: Some(notice) }
        };

        // A retry reads the chat anew. If it then says something else, it must not finish the
        // document that the earlier text began. More small talk changes only the byline.
        let said: Vec<&Entry> = page.entries.iter().filter(|entry| entry.id != BYLINE).collect();
        let subject = format!("page-{}", hash::short(encode(&(&page.title, said))));
        let receipts = Receipts::new(self.ledger, self.task, &subject);
        let is_board = |entry: &&Entry| matches!(entry.element, Element::Board(_));
        let boards = page.entries.iter().filter(is_board).count();

        let made = async {
            let document = receipts.once("id", self.office.create_document(&page.title)).await?;
            let undrawn = self.fill(&receipts, &document, page.entries).await?;
            let url = receipts.once("url", self.office.document_url(&document)).await?;
            Ok((document, undrawn, url))
        };
        let (document, undrawn, url) = match lasting(made.await)? {
            Ok(made) => made,
            Err(obstacle) => return Ok(as_files(Notice::DocumentNotMade { obstacle })),
        };
        let missing = undrawn.len();
        let gap = undrawn.into_iter().next();
        let gap = match gap.map(|obstacle| Notice::BoardsNotDrawn { boards: missing, obstacle }) {
            // Nothing that was asked for is in it.
            Some(gap) if deliverable == Deliverable::Diagram && missing == boards => {
                return Ok(as_files(gap));
            }
            gap => gap,
        };
        Ok(match lasting(self.grant(&receipts, Resource::Document(&document)).await)? {
            Ok(()) => Outcome {
                link: Some(Link { deliverable, url }),
                files: gap.iter().map(|_| Format::DiagramSvg).collect(),
                notice: gap,
            },
            Err(obstacle) => as_files(Notice::NotGranted { deliverable, obstacle }),
        })
    }

    /// Writes the entries and draws the boards. Returns what stopped each board that stays empty.
    async fn fill(
        &self,
        receipts: &Receipts<'_>,
        document: &str,
        entries: Vec<Entry>,
    ) -> Result<Vec<Obstacle>> {
        let mut undrawn = Vec::new();
        for (number, batch) in self.office.batches(entries).iter().enumerate() {
            let name = format!("batch-{number:04}");
            let written = receipts.once(&name, self.append(document, batch, &name)).await?;
            for (entry, Written { placed, .. }) in batch.iter().zip(written) {
                let Element::Board(board) = &entry.element else { continue };
                let Some(whiteboard) = placed.whiteboard else {
                    undrawn.push(Obstacle::Answer("no whiteboard".into()));
                    continue;
                };
                let name = format!("board-{whiteboard}");
                let drawn = receipts.once(&name, self.office.draw(&whiteboard, board, &name)).await;
                undrawn.extend(lasting(drawn)?.err());
            }
        }
        Ok(undrawn)
    }

    async fn append(&self, document: &str, batch: &[Entry], name: &str) -> Result<Vec<Written>> {
        let placed = self.office.append(document, batch, &format!("{document}#{name}")).await?;
        let written = batch.iter().zip(placed).map(|(entry, placed)| Written {
            entry: entry.id.clone(),
            hash: hash::short(encode(&entry.element)),
            placed,
        });
        Ok(written.collect())
    }

    async fn publish_slides(&self, result: &Final, pptx: &[u8]) -> Result<Outcome> {
        let Content { title, deck, .. } = &result.edition.content;
        let subject = format!("slides-{}", hash::short(encode(&(deck, &result.brief))));
        let receipts = Receipts::new(self.ledger, self.task, &subject);
        let outcome = |link, notice| Outcome { link, files: vec![Format::DeckPptx], notice };
        let not_imported = |obstacle| outcome(None, Some(Notice::SlidesNotImported { obstacle }));

        let imported = async {
            let ticket = receipts.once("ticket", self.office.import_slides(title, pptx)).await?;
            self.office.imported(&ticket).await
        };
        let slides = match self.optional(imported.await).await? {
            Ok(Some(slides)) => slides,
            Ok(None) => return Ok(not_imported(Obstacle::TooSlow)),
            Err(obstacle) => return Ok(not_imported(obstacle)),
        };
        let deliverable = Deliverable::Deck;
        let granted = self.grant(&receipts, Resource::Slides(&slides.token)).await;
        Ok(match self.optional(granted).await? {
            Ok(()) => outcome(Some(Link { deliverable, url: slides.url }), None),
            Err(obstacle) => outcome(None, Some(Notice::NotGranted { deliverable, obstacle })),
        })
    }

    /// Slides only add to the file, so an outage of theirs gets one more try and fails no task.
    async fn optional<T>(&self, result: Result<T>) -> Result<std::result::Result<T, Obstacle>> {
        if let Err(Error::Transient(failure)) = &result
            && failure.cause == Cause::FeishuUnavailable
            && !self.outcomes().save_first("deck-fault", &()).await?
        {
            return Ok(Err(Obstacle::Answer(excerpt(&failure.detail, ANSWER_CHARS))));
        }
        lasting(result)
    }

    async fn grant(&self, receipts: &Receipts<'_>, resource: Resource<'_>) -> Result<()> {
        let task = self.task;
        let editor = match task.private {
            true => Editor::Person(&task.owner),
            false => Editor::Group(&task.place.chat_id),
        };
        let (Editor::Person(id) | Editor::Group(id)) = editor;
        receipts.once(&format!("grant-{id}"), self.office.grant(resource, editor)).await
    }
}
