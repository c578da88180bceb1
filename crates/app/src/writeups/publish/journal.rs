//! The record of a task's one Feishu document. Each edit is noted before it is made, so that a
//! step that was cut short can read the document and tell whether it happened.

use domain::task::Task;
use serde::{Deserialize, Serialize};

use super::held::{Held, HeldLine, Live};
use crate::ports::{Expect, Item, Key, Write};
use crate::store::{Db, task_item};
use crate::tasks::Tasks;
use crate::{Result, hash};

#[derive(Serialize, Deserialize)]
pub(super) struct Published {
    pub document: String,
    pub title: HeldLine,
    /// In the bot's order, which people may have changed. What they deleted stays listed.
    pub entries: Vec<Held>,
    pub pending: Option<Edit>,
    /// How many edits are known to be made.
    pub edits: u32,
    pub url: Option<String>,
    pub editors: Vec<String>,
    /// The revision that found the document before this one deleted.
    pub replaces_in: Option<u32>,
    /// The blocks that the chat was told stay in Feishu alone.
    pub told: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Edit {
    Rewrite(Vec<HeldLine>),
    Insert {
        /// A position among the entries.
        at: usize,
        entries: Vec<Held>,
        /// The blocks that people had added by then.
        theirs: Vec<String>,
    },
    Remove(Vec<String>),
}

impl Published {
    pub fn position(&self, block: &str) -> Option<usize> {
        self.entries.iter().position(|held| held.block == block)
    }

    /// The same for a repeat of this edit, and different for the same edit in a later version.
    pub fn key(&self, edit: &impl Serialize) -> String {
        format!("{}#{}#{}", self.document, self.edits, hash::short(hash::text_of(edit)))
    }

    pub fn take_lines(&mut self, lines: &[HeldLine]) {
        let all = self.entries.iter_mut().flat_map(|held| &mut held.lines);
        for line in all.chain([&mut self.title]) {
            if let Some(new) = lines.iter().find(|new| new.block == line.block) {
                line.clone_from(new);
            }
        }
    }

    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Rewrite(lines) => self.take_lines(&lines),
            Edit::Insert { at, entries, .. } => drop(self.entries.splice(at..at, entries)),
            Edit::Remove(blocks) => self.entries.retain(|held| !blocks.contains(&held.block)),
        }
        self.pending = None;
        self.edits += 1;
    }

    /// Applies as much of the pending edit as the document shows.
    pub fn settle(&mut self, live: &Live) {
        let Some(mut edit) = self.pending.take() else { return };
        let made = match &mut edit {
            Edit::Rewrite(lines) => {
                lines.retain(|line| live.is_untouched(line));
                lines.len()
            }
            Edit::Remove(blocks) => {
                blocks.retain(|block| live.get(block).is_none());
                blocks.len()
            }
            Edit::Insert { entries, theirs, .. } => {
                let mut new: Vec<_> = live.top().iter().collect();
                new.retain(|block| {
                    !theirs.contains(&block.id) && self.position(&block.id).is_none()
                });
                let find = |held: Held| {
                    let at = new.iter().position(|block| held.found_in(block).is_some())?;
                    let placed = held.found_in(new.remove(at))?;
                    Some(held.at(placed))
                };
                *entries = std::mem::take(entries).into_iter().filter_map(find).collect();
                entries.len()
            }
        };
        if made > 0 {
            self.apply(edit);
        }
    }
}

pub(super) struct Journal<'a> {
    db: &'a Db,
    task: &'a Task,
    expect: Expect,
}

fn key(task: &Task) -> Key {
    task_item(&task.id, "published#document".to_owned())
}

impl<'a> Journal<'a> {
    pub async fn open(db: &'a Db, task: &'a Task) -> Result<(Self, Option<Published>)> {
        let (published, expect) = db.load(&key(task)).await?;
        Ok((Self { db, task, expect }, published))
    }

    /// For a transaction of the caller's.
    pub fn write(self, published: &Published) -> Write {
        Item::new(key(self.task), published).put(self.expect)
    }

    /// Of two runs of a step, the one that saves second stops here.
    pub async fn save(&mut self, published: &Published) -> Result<()> {
        let item = Item::new(key(self.task), published);
        let saved = Expect::Version(item.version);
        self.db.commit(vec![item.put(self.expect)]).await?;
        self.expect = saved;
        Ok(())
    }

    /// Comes before each call that changes something, which only the task's execution may make.
    pub async fn announce(&mut self, published: &Published) -> Result<()> {
        self.save(published).await?;
        // Recalled words are taken out between runs.
        if !self.task.state.is_running() {
            return Ok(());
        }
        Tasks(self.db).running(&self.task.execution()).await.map(drop)
    }
}
