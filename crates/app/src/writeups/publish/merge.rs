//! One entry's new words against what was written and what stands there now.

use domain::content::page::{Line, plain};
use domain::language::excerpt;
use domain::notice::Notice;

use super::held::{Held, HeldLine, Live, words};
use super::pairing::Bigrams;
use crate::ports::Rewrite;

const PLACE_CHARS: usize = 30;
pub(super) const OFFER_CHARS: usize = 300;

#[derive(Default)]
pub(super) struct Merge {
    pub rewrites: Vec<Rewrite>,
    /// Lines that someone already changed to just what this version says.
    pub agreed: Vec<HeldLine>,
    /// The changes that someone's edit stands in the way of.
    pub offers: Vec<Notice>,
    /// The heading that the entries now come under.
    pub section: String,
}

fn row_text<'a>(lines: impl Iterator<Item = &'a Line>) -> String {
    lines.map(plain).collect::<Vec<_>>().join(" | ")
}

impl Merge {
    pub fn entry(&mut self, live: &Live, old: &Held, new: &Held, lines: &[&Line]) {
        let old_rows: Vec<_> = old.lines.chunks(old.columns).collect();
        let new_rows = new.lines.chunks(new.columns).zip(lines.chunks(new.columns));
        if old.has_the_shape_of(new) && edited_rows_stay(live, old, new) {
            for (old_row, (_, row)) in old_rows.into_iter().zip(new_rows) {
                self.row(live, old_row, row);
            }
            return;
        }
        // Rows were added, dropped or reordered, which would part an edit from its row.
        let is_old = |row: &[HeldLine]| old_rows.iter().any(|old| words(old) == words(row));
        let fresh: Vec<_> = new_rows.clone().filter(|(row, _)| !is_old(row)).collect();
        let shown = if fresh.is_empty() { new_rows.skip(1).collect() } else { fresh };
        let rows: Vec<_> = shown.iter().map(|(_, row)| row_text(row.iter().copied())).collect();
        self.offer(live, edited_row(live, old), Some(rows.join("\n")));
    }

    pub fn row(&mut self, live: &Live, old: &[HeldLine], new: &[&Line]) {
        let mut is_blocked = false;
        for (old, &line) in old.iter().zip(new) {
            let wanted = HeldLine::new(&old.block, line);
            match live.get(&old.block) {
                _ if wanted.hash == old.hash
                    || old.hash.is_empty() && wanted.words == old.words => {}
                Some(found) if old.reads_as(found) => self.rewrites.push(Rewrite {
                    block: wanted.block,
                    line: line.clone(),
                    comments: found.comments.clone(),
                }),
                Some(found) if plain(&found.line) == plain(line) => self.agreed.push(wanted),
                _ => is_blocked = true,
            }
        }
        if is_blocked {
            self.offer(live, old, Some(row_text(new.iter().copied())));
        }
    }

    /// An entry that this version drops, and someone has worked on.
    pub fn dropped(&mut self, live: &Live, old: &Held) {
        self.offer(live, edited_row(live, old), None);
    }

    fn offer(&mut self, live: &Live, row: &[HeldLine], offered: Option<String>) {
        let standing: Vec<_> = row.iter().filter_map(|line| live.get(&line.block)).collect();
        let theirs = row_text(standing.iter().map(|block| &block.line));
        self.offers.push(Notice::EditKept {
            section: excerpt(&self.section, PLACE_CHARS),
            theirs: (!standing.is_empty()).then(|| excerpt(&theirs, PLACE_CHARS)),
            offered: offered.map(|text| excerpt(&text, OFFER_CHARS)),
        });
    }
}

/// The first, or else the first row of all.
fn edited_row<'a>(live: &Live, held: &'a Held) -> &'a [HeldLine] {
    let mut rows = held.lines.chunks(held.columns);
    let first = rows.clone().next().unwrap_or_default();
    rows.find(|row| !row.iter().all(|line| live.is_untouched(line))).unwrap_or(first)
}

/// Whether each row that someone edited is still most like the new row in its place.
fn edited_rows_stay(live: &Live, old: &Held, new: &Held) -> bool {
    let rows = old.lines.chunks(old.columns).enumerate();
    rows.filter(|(_, row)| !row.iter().all(|line| live.is_untouched(line))).all(|(at, row)| {
        let row = Bigrams::of(&words(row));
        let likeness = |other| row.likeness(&Bigrams::of(&words(other)));
        let all: Vec<f32> = new.lines.chunks(new.columns).map(likeness).collect();
        all.iter().all(|other| *other <= all[at])
    })
}
