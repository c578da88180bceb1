//! The deliverables as the office suite's own documents, or the files that stand in for them.

use domain::content::page::{Element, Entry, Page};
use domain::content::{Content, Deliverable, Format};
use domain::language::excerpt;
use domain::notice::{Notice, Obstacle};
use domain::task::{Cause, Link, Task};
use serde::{Deserialize, Serialize};

use super::receipts::Receipts;
use super::update::{Report, Update};
use crate::ports::{Editor, Office, Resource};
use crate::store::Db;
use crate::writeups::artifacts::Final;
use crate::{Error, Result, hash};

/// How much of Feishu's answer a notice repeats.
const ANSWER_CHARS: usize = 120;
/// How many changes a card offers one by one.
const OFFERS: usize = 5;

pub(super) struct Publisher<'a> {
    pub office: &'a dyn Office,
    pub db: &'a Db,
    pub task: &'a Task,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub link: Option<Link>,
    /// What the chat must receive.
    pub files: Vec<Format>,
    pub notices: Vec<Notice>,
}

/// Tells a refusal that a file can get round from a fault that ends the step.
pub(super) fn refusal_as_obstacle<T>(
    result: Result<T>,
) -> Result<std::result::Result<T, Obstacle>> {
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
        Receipts::new(self.db, self.task, &format!("a{}", self.task.attempt))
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
            Outcome { link: None, files, notices: vec![notice] }
        };

        let is_board = |entry: &&Entry| matches!(entry.element, Element::Board(_));
        let boards = page.entries.iter().filter(is_board).count();

        let made = async {
            let (mut update, standing) =
                Update::begin(self.office, self.db, self.task, &page.title).await?;
            let report = update.write(page, &standing).await?;
            let url = match update.published.url.clone() {
                Some(url) => url,
                None => self.office.document_url(&update.published.document).await?,
            };
            Ok((update, report, url))
        };
        let (mut update, report, url) = match refusal_as_obstacle(made.await)? {
            Ok(made) => made,
            Err(obstacle) if self.has_been_shown() => {
                return Ok(as_files(Notice::DocumentNotUpdated { obstacle }));
            }
            Err(obstacle) => return Ok(as_files(Notice::DocumentNotMade { obstacle })),
        };
        let Report { mut edits_kept, boards_kept, undrawn } = report;
        let missing = undrawn.len();
        let gap = undrawn.into_iter().next();
        let gap = match gap.map(|obstacle| Notice::BoardsNotDrawn { boards: missing, obstacle }) {
            // Nothing that was asked for is in it.
            Some(gap) if deliverable == Deliverable::Diagram && missing == boards => {
                return Ok(as_files(gap));
            }
            gap => gap,
        };
        if let Err(obstacle) = refusal_as_obstacle(self.share(&mut update, &url).await)? {
            return Ok(as_files(Notice::NotGranted { deliverable, obstacle }));
        }

        let places = edits_kept.len().saturating_sub(OFFERS);
        edits_kept.truncate(OFFERS);
        let files = [
            (Format::DocumentDocx, places > 0),
            (Format::DiagramSvg, gap.is_some() || !boards_kept.is_empty()),
        ];
        let files = files.into_iter().filter_map(|(format, needed)| needed.then_some(format));
        let is_replaced = update.published.replaces_in == Some(self.task.revision);
        let notices = (is_replaced.then_some(Notice::DocumentReplaced).into_iter())
            .chain(edits_kept)
            .chain((places > 0).then_some(Notice::MoreEditsKept { places }))
            .chain(boards_kept)
            .chain(gap);
        Ok(Outcome {
            link: Some(Link { deliverable, url }),
            files: files.filter(|format| format.deliverable().is_some_and(asked)).collect(),
            notices: notices.collect(),
        })
    }

    fn has_been_shown(&self) -> bool {
        let earlier = self.task.last_delivered.iter().flat_map(|task| &task.delivery);
        earlier
            .flat_map(|delivery| &delivery.links)
            .any(|link| link.deliverable != Deliverable::Deck)
    }

    async fn share(&self, update: &mut Update<'_>, url: &str) -> Result<()> {
        let Update { journal, published, .. } = update;
        let editor @ (Editor::Person(id) | Editor::Group(id)) = self.editor();
        if !published.editors.iter().any(|granted| granted == id) {
            published.url = Some(url.to_owned());
            journal.announce(published).await?;
            self.office.grant(Resource::Document(&published.document), editor).await?;
            published.editors.push(id.to_owned());
            journal.save(published).await?;
        }
        Ok(())
    }

    async fn publish_slides(&self, result: &Final, pptx: &[u8]) -> Result<Outcome> {
        let Content { title, deck, .. } = &result.edition.content;
        let subject = format!("slides-{}", hash::short(hash::text_of(&(deck, &result.brief))));
        let receipts = Receipts::new(self.db, self.task, &subject);
        let outcome = |link, notice: Option<Notice>| Outcome {
            link,
            files: vec![Format::DeckPptx],
            notices: Vec::from_iter(notice),
        };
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
        refusal_as_obstacle(result)
    }

    fn editor(&self) -> Editor<'_> {
        match self.task.private {
            true => Editor::Person(&self.task.owner),
            false => Editor::Group(&self.task.place.chat_id),
        }
    }

    async fn grant(&self, receipts: &Receipts<'_>, resource: Resource<'_>) -> Result<()> {
        let editor @ (Editor::Person(id) | Editor::Group(id)) = self.editor();
        receipts.once(&format!("grant-{id}"), self.office.grant(resource, editor)).await
    }
}
