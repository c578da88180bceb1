//! Bringing a task's Feishu document to a new version. The first version updates an empty one.

use std::collections::HashSet;

use domain::content::page::{Element, Entry, Line, Page, Words, plain};
use domain::notice::{Notice, Obstacle};
use domain::task::Task;

use super::held::{Held, HeldLine, Kind, Live};
use super::journal::{Edit, Journal, Published};
use super::merge::Merge;
use super::pairing::pair;
use crate::ports::{LiveBlock, Office};
use crate::store::Db;
use crate::tasks::Tasks;
use crate::{Error, Result};

pub(super) struct Update<'a> {
    pub office: &'a dyn Office,
    pub journal: Journal<'a>,
    pub published: Published,
}

#[derive(Default)]
pub(super) struct Report {
    pub edits_kept: Vec<Notice>,
    pub boards_kept: Vec<Notice>,
    /// What stopped each board that does not show this version.
    pub undrawn: Vec<Obstacle>,
}

/// What becomes of an entry of the new version.
enum Slot {
    New,
    /// An old block goes on as it. One that could not move with it marks no place for others.
    Kept {
        block: String,
        in_order: bool,
    },
}

fn title_line(title: &str) -> Line {
    vec![Words { text: title.trim().to_owned(), ..Words::default() }]
}

impl<'a> Update<'a> {
    /// The task's document and how it stands. One is made if there is none, or it was deleted.
    pub async fn begin(
        office: &'a dyn Office,
        db: &'a Db,
        task: &'a Task,
        title: &str,
    ) -> Result<(Self, LiveBlock)> {
        let (mut journal, earlier) = Journal::open(db, task).await?;
        let replaces_in = earlier.as_ref().map(|_| task.revision);
        if let Some(mut published) = earlier
            && let Some(page) = office.live_page(&published.document).await?
        {
            published.settle(&Live::new(&page));
            return Ok((Self { office, journal, published }, page));
        }
        Tasks(db).running(&task.execution()).await?;
        let (document, line) = (office.create_document(title).await?, title_line(title));
        let published = Published {
            document: document.clone(),
            title: HeldLine::new(&document, &line),
            entries: Vec::new(),
            pending: None,
            edits: 0,
            url: None,
            editors: Vec::new(),
            replaces_in,
            told: Vec::new(),
        };
        journal.save(&published).await?;
        Ok((
            Self { office, journal, published },
            LiveBlock { id: document, line, ..LiveBlock::default() },
        ))
    }

    pub async fn write(&mut self, page: Page, standing: &LiveBlock) -> Result<Report> {
        let live = Live::new(standing);
        let entries = self.office.batches(page.entries).concat();
        let mut merge = Merge::default();
        merge.row(&live, std::slice::from_ref(&self.published.title), &[&title_line(&page.title)]);
        let (slots, leaving) = self.compare(&live, &entries, &mut merge).await?;

        self.published.take_lines(&merge.agreed);
        if !merge.rewrites.is_empty() {
            let lines = merge.rewrites.iter().map(|new| HeldLine::new(&new.block, &new.line));
            let lines: Vec<_> = lines.collect();
            let key = self.announce(Edit::Rewrite(lines.clone())).await?;
            self.office.rewrite(&self.published.document, &merge.rewrites, &key).await?;
            self.published.apply(Edit::Rewrite(lines));
        }
        let is_deleted =
            |slot: &Slot| matches!(slot, Slot::Kept { block, .. } if live.get(block).is_none());
        let deleted: Vec<bool> = slots.iter().map(is_deleted).collect();
        let blocks = self.insert(&live, &entries, slots).await?;
        let mut report = Report::default();
        let mut section = page.title;
        for ((entry, block), is_deleted) in entries.iter().zip(&blocks).zip(deleted) {
            match &entry.element {
                Element::Heading(line) => section = plain(line),
                Element::Board(board) => {
                    self.board(block, board, is_deleted, &section, &mut report).await?
                }
                _ => {}
            }
        }
        self.remove(leaving).await?;
        self.journal.save(&self.published).await?;
        Ok(Report { edits_kept: merge.offers, ..report })
    }

    /// A slot for each entry, and the blocks to remove. There is no call that moves a block or
    /// reshapes a table at once, so either is written anew, if nobody has worked on it.
    async fn compare(
        &mut self,
        live: &Live<'_>,
        entries: &[Entry],
        merge: &mut Merge,
    ) -> Result<(Vec<Slot>, HashSet<String>)> {
        let new: Vec<Held> = entries.iter().map(Held::new).collect();
        let old = self.published.entries.clone();
        let pairs = pair(&old, &new);
        let (mut slots, mut leaving) = (Vec::new(), HashSet::new());
        for ((entry, new), pair) in entries.iter().zip(&new).zip(&pairs) {
            if new.kind == Kind::Heading {
                merge.section = new.words();
            }
            let Some(pair) = pair else {
                slots.push(Slot::New);
                continue;
            };
            let (old, block) = (&old[pair.old], old[pair.old].block.clone());
            if !(pair.in_order && old.has_the_shape_of(new)) && self.can_go(live, old).await? {
                leaving.insert(block);
                slots.push(Slot::New);
            } else {
                merge.entry(live, old, new, &entry.element.lines());
                self.published.entries[pair.old].entry.clone_from(&entry.id);
                slots.push(Slot::Kept { block, in_order: pair.in_order });
            }
        }

        let paired: HashSet<usize> = pairs.iter().flatten().map(|pair| pair.old).collect();
        merge.section.clear();
        for (at, old) in old.iter().enumerate() {
            if old.kind == Kind::Heading {
                merge.section = old.words();
            }
            if paired.contains(&at) {
                continue;
            }
            if live.get(&old.block).is_none() {
                self.published.entries.retain(|held| held.block != old.block);
            } else if self.can_go(live, old).await? {
                leaving.insert(old.block.clone());
            } else {
                merge.dropped(live, old);
            }
        }
        Ok((slots, leaving))
    }

    async fn can_go(&self, live: &Live<'_>, held: &Held) -> Result<bool> {
        Ok(live.removable_at(held).is_some() && self.is_board_untouched(held).await?)
    }

    /// Returns the block of each entry.
    async fn insert(
        &mut self,
        live: &Live<'_>,
        entries: &[Entry],
        slots: Vec<Slot>,
    ) -> Result<Vec<String>> {
        let mut top: Vec<String> = live.top().iter().map(|block| block.id.clone()).collect();
        let mut theirs = top.clone();
        theirs.retain(|block| self.published.position(block).is_none());
        // Where the next new entry goes: in the document, and in the record.
        let (mut there, mut here) = (0, 0);
        let mut blocks: Vec<String> = Vec::new();
        for run in slots.chunk_by(|a, b| matches!((a, b), (Slot::New, Slot::New))) {
            if let [Slot::Kept { block, in_order }] = run {
                if *in_order {
                    there = top.iter().position(|id| id == block).map_or(there, |at| at + 1);
                    here = self.published.position(block).map_or(here, |at| at + 1);
                }
                blocks.push(block.clone());
                continue;
            }
            let run = &entries[blocks.len()..][..run.len()];
            // What people added at the end of a section stays in that section.
            if matches!(run[0].element, Element::Heading(_)) {
                there += top[there..].iter().take_while(|id| theirs.contains(id)).count();
            }
            for batch in self.office.batches(run.to_vec()) {
                let edit = |entries| Edit::Insert { at: here, entries, theirs: theirs.clone() };
                let new: Vec<Held> = batch.iter().map(Held::new).collect();
                let key = self.announce(edit(new.clone())).await?;
                let placed =
                    self.office.insert(&self.published.document, there, &batch, &key).await?;
                let ids: Vec<String> = placed.iter().map(|placed| placed.block.clone()).collect();
                let held = new.into_iter().zip(placed).map(|(held, placed)| held.at(placed));
                self.published.apply(edit(held.collect()));
                top.splice(there..there, ids.clone());
                (there, here) = (there + ids.len(), here + ids.len());
                blocks.extend(ids);
            }
        }
        Ok(blocks)
    }

    /// Blocks are deleted by position, so the document is read just before each run of them.
    async fn remove(&mut self, mut leaving: HashSet<String>) -> Result<()> {
        while !leaving.is_empty() {
            // Deleted meanwhile: the step runs again and makes a new one.
            let page =
                self.office.live_page(&self.published.document).await?.ok_or(Error::Conflict)?;
            let live = Live::new(&page);
            let held = self.published.entries.iter().filter(|held| leaving.contains(&held.block));
            let mut places: Vec<usize> = held.filter_map(|held| live.removable_at(held)).collect();
            places.sort_unstable();
            let Some(run) = places.chunk_by(|a, b| a + 1 == *b).next() else { break };
            let blocks: Vec<String> = run.iter().map(|&at| live.top()[at].id.clone()).collect();
            let key = self.announce(Edit::Remove(blocks.clone())).await?;
            self.office.remove(&self.published.document, run[0]..run[0] + run.len(), &key).await?;
            leaving.retain(|block| !blocks.contains(block));
            self.published.apply(Edit::Remove(blocks));
        }
        Ok(())
    }

    /// Returns the edit's idempotency key.
    async fn announce(&mut self, edit: Edit) -> Result<String> {
        let key = self.published.key(&edit);
        self.published.pending = Some(edit);
        self.journal.announce(&self.published).await?;
        Ok(key)
    }
}
