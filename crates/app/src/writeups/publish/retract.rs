//! Taking recalled or erased words out of a task's Feishu document.

use domain::content::page::{Words, plain};
use domain::revise::{Erasure, OMITTED};

use super::held::Live;
use super::journal::Journal;
use super::native::refusal_as_obstacle;
use super::update::Update;
use crate::context::Services;
use crate::ports::Rewrite;
use crate::writeups::reader::TaskReader;
use crate::{Error, Result};

/// The latest version has lost them already. A document that the bot may no longer change stays.
pub(crate) async fn retract(
    services: &Services,
    reader: &TaskReader<'_>,
    loss: &Erasure,
) -> Result<()> {
    let is_published = Journal::open(&services.db, reader.task).await?.1.is_some();
    let Some(office) = services.office.as_deref().filter(|_| is_published) else { return Ok(()) };
    let Some((brief, content)) = reader.latest().await? else { return Ok(()) };
    let page = services.renderer.page(brief, content).await?;
    let retracted = async {
        let (mut update, standing) =
            match Update::begin(office, &services.db, reader.task, &page.title).await {
                // It was deleted, and only a run makes a new one.
                Err(Error::Stale) => return Ok(()),
                begun => begun?,
            };
        update.write(page, &standing).await?;
        update.cut_from_what_was_kept(loss).await
    };
    if let Err(obstacle) = refusal_as_obstacle(retracted.await)? {
        tracing::warn!(task = %reader.task.id, ?obstacle, "the document keeps words that should go");
    }
    Ok(())
}

impl Update<'_> {
    /// An update leaves alone what someone has edited or commented on. There only the words themselves go.
    async fn cut_from_what_was_kept(&self, loss: &Erasure) -> Result<()> {
        let (office, published) = (self.office, &self.published);
        let Some(page) = office.live_page(&published.document).await? else { return Ok(()) };
        let live = Live::new(&page);
        let lines = published.entries.iter().flat_map(|held| &held.lines);
        let mut rewrites = Vec::new();
        for block in lines.filter_map(|line| live.get(&line.block)) {
            let words = plain(&block.line);
            let rest = loss.cut_from(&words);
            if rest != words {
                let text = if rest.trim().is_empty() { OMITTED.to_owned() } else { rest };
                let line = vec![Words { text, ..Words::default() }];
                rewrites.push(Rewrite {
                    block: block.id.clone(),
                    line,
                    comments: block.comments.clone(),
                });
            }
        }
        if !rewrites.is_empty() {
            let lines: Vec<_> = rewrites.iter().map(|new| (&new.block, &new.line)).collect();
            office.rewrite(&published.document, &rewrites, &published.key(&lines)).await?;
        }
        for drawing in published.entries.iter().filter_map(|held| held.drawing.as_ref()) {
            let mut nodes = office.live_nodes(&drawing.whiteboard).await?;
            nodes.retain(|node| {
                drawing.marks.iter().any(|mark| mark.node.as_ref() == Some(&node.id))
                    && loss.is_copied_in(&node.look.text)
            });
            let ids: Vec<_> = nodes.into_iter().map(|node| node.id).collect();
            if !ids.is_empty() {
                office.erase(&drawing.whiteboard, &ids, &published.key(&ids)).await?;
            }
        }
        Ok(())
    }
}
