//! Bringing a whiteboard to a new version, node by node.

use domain::content::page::Board;
use domain::language::excerpt;
use domain::notice::{Notice, Obstacle};

use super::drawing::Drawing;
use super::held::Held;
use super::merge::OFFER_CHARS;
use super::native::refusal_as_obstacle;
use super::update::{Report, Update};
use crate::Result;

impl Update<'_> {
    /// A board that cannot be read may hold anyone's work.
    pub(super) async fn is_board_untouched(&self, held: &Held) -> Result<bool> {
        let Some(mut drawing) = held.drawing.clone() else { return Ok(true) };
        let nodes = refusal_as_obstacle(self.office.live_nodes(&drawing.whiteboard).await)?;
        Ok(nodes.is_ok_and(|nodes| {
            drawing.settle(&nodes);
            drawing.is_all_there_is(&nodes)
        }))
    }

    /// `is_deleted` if someone took the board's block out of the document.
    pub(super) async fn board(
        &mut self,
        block: &str,
        board: &Board,
        is_deleted: bool,
        section: &str,
        report: &mut Report,
    ) -> Result<()> {
        let held = self.published.position(block);
        let Some((at, drawn)) =
            held.and_then(|at| Some((at, self.published.entries[at].drawing.clone()?)))
        else {
            report.undrawn.push(Obstacle::Answer("no whiteboard".into()));
            return Ok(());
        };
        let wanted = Drawing::from(board);
        if drawn.shows(&wanted) {
            return Ok(());
        }
        let redrawn = match is_deleted {
            true => Ok(false),
            false => refusal_as_obstacle(self.redraw(at, drawn.clone(), board).await)?,
        };
        match redrawn {
            Ok(true) => {}
            Ok(false) => {
                let is_new = |text: &&String| drawn.marks.iter().all(|old| old.look.text != **text);
                let texts = wanted.marks.iter().map(|mark| &mark.look.text).filter(is_new);
                let texts: Vec<_> = texts.map(|text| text.replace('\n', " ")).collect();
                let offered = excerpt(&texts.join(" | "), OFFER_CHARS);
                report.boards_kept.push(Notice::BoardKept { section: section.into(), offered });
            }
            Err(obstacle) => report.undrawn.push(obstacle),
        }
        Ok(())
    }

    /// False if a person's change is in the way. Half a diagram would mislead, so all of it stays.
    async fn redraw(&mut self, at: usize, mut drawn: Drawing, board: &Board) -> Result<bool> {
        let (wanted, whiteboard) = (Drawing::from(board), drawn.whiteboard.clone());
        if !drawn.marks.is_empty() {
            let nodes = self.office.live_nodes(&whiteboard).await?;
            drawn.settle(&nodes);
            if !drawn.can_become(&wanted, &nodes) {
                return Ok(false);
            }
        }

        let mut stale: Vec<String> =
            drawn.beyond(&wanted).filter_map(|mark| mark.node.clone()).collect();
        // Connectors first.
        stale.reverse();
        if !stale.is_empty() {
            for mark in &mut drawn.marks {
                mark.being_erased = mark.node.as_ref().is_some_and(|node| stale.contains(node));
            }
            let key = self.announce_drawing(at, &drawn).await?;
            self.office.erase(&whiteboard, &stale, &key).await?;
            self.published.edits += 1;
        }

        let standing: Vec<_> = wanted.marks.iter().map(|mark| drawn.node_of(&mark.hash)).collect();
        drawn.marks = wanted.marks;
        drawn.marks.iter_mut().zip(&standing).for_each(|(mark, node)| mark.node.clone_from(node));
        if standing.contains(&None) {
            let key = self.announce_drawing(at, &drawn).await?;
            let nodes = self.office.draw(&whiteboard, board, &standing, &key).await?;
            let new = drawn.marks.iter_mut().filter(|mark| mark.node.is_none());
            new.zip(nodes).for_each(|(mark, node)| mark.node = Some(node));
            self.published.edits += 1;
        }
        self.published.entries[at].drawing = Some(drawn);
        Ok(true)
    }

    /// Returns the idempotency key.
    async fn announce_drawing(&mut self, at: usize, drawing: &Drawing) -> Result<String> {
        self.published.entries[at].drawing = Some(drawing.clone());
        self.journal.announce(&self.published).await?;
        Ok(self.published.key(drawing))
    }
}
