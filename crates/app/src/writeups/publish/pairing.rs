//! Which entry of the last version each entry of the new one continues.
//!
//! Ids alone cannot tell: those of list items and sources are positions, and reading the chat
//! anew numbers everything afresh.

use std::collections::{HashMap, HashSet, VecDeque};

use super::held::{Held, Kind};

/// Below this, two texts with different ids are different passages.
const ALIKE: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Pair {
    /// A position among the old entries.
    pub old: usize,
    /// Otherwise it has moved.
    pub in_order: bool,
}

pub(super) struct Bigrams(HashSet<(char, char)>);

impl Bigrams {
    pub fn of(text: &str) -> Self {
        Self(text.chars().zip(text.chars().skip(1)).collect())
    }

    /// From 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.0.intersection(&other.0).count() as f32
            / (self.0.len() + other.0.len()).max(1) as f32
    }
}

/// For each of `new`: by the same words first, then by the most alike, then by the same id.
pub(super) fn pair(old: &[Held], new: &[Held]) -> Vec<Option<Pair>> {
    let mut unpaired: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (at, held) in old.iter().enumerate() {
        unpaired.entry((held.kind, held.words())).or_default().push_back(at);
    }
    let same = |held: &Held| {
        let twins = unpaired.get_mut(&(held.kind, held.words()))?;
        twins.remove(twins.iter().position(|&at| old[at].entry == held.entry).unwrap_or(0))
    };
    let mut paired: Vec<Option<usize>> = new.iter().map(same).collect();

    let rest = unpaired.into_values().flatten();
    let rest: Vec<_> = rest.map(|at| (at, Bigrams::of(&old[at].words()))).collect();
    let mut candidates = Vec::new();
    for (at, held) in new.iter().enumerate().filter(|(at, _)| paired[*at].is_none()) {
        let bigrams = Bigrams::of(&held.words());
        for (from, theirs) in rest.iter().filter(|(from, _)| old[*from].kind == held.kind) {
            let (likeness, same_id) = (bigrams.likeness(theirs), old[*from].entry == held.entry);
            if likeness >= ALIKE || same_id {
                candidates.push((likeness, !same_id, at, *from));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2, a.3).cmp(&(b.1, b.2, b.3))));
    let mut taken = HashSet::new();
    for (_, _, at, from) in candidates {
        if paired[at].is_none() && taken.insert(from) {
            paired[at] = Some(from);
        }
    }

    let staying = staying(old, &paired.iter().flatten().copied().collect::<Vec<_>>());
    let with_order = |old| Pair { old, in_order: staying.contains(&old) };
    paired.into_iter().map(|from| from.map(with_order)).collect()
}

/// The rising run of `order` that leaves the most in place. The rest must move round it.
pub(super) fn staying(old: &[Held], order: &[usize]) -> HashSet<usize> {
    let weight = |at: usize| match old[at].kind {
        Kind::Board => order.len(),
        _ => old[at].lines.len(),
    };
    let mut best: Vec<(usize, Option<usize>)> = Vec::new();
    for (end, &at) in order.iter().enumerate() {
        let before = (0..end).filter(|&each| order[each] < at).max_by_key(|&each| best[each].0);
        best.push((weight(at) + before.map_or(0, |each| best[each].0), before));
    }
    let last = (0..order.len()).max_by_key(|&each| best[each].0);
    std::iter::successors(last, |&each| best[each].1).map(|each| order[each]).collect()
}

#[cfg(test)]
mod tests {
    use domain::content::page::{Element, Entry, Words};

    use super::*;

    fn bullets(texts: &[&str]) -> Vec<Held> {
        let bullet = |(at, text): (usize, &&str)| {
            let line = vec![Words { text: text.to_string(), ..Words::default() }];
            Held::new(&Entry { id: format!("list.{at}"), element: Element::Bullet(line) })
        };
        texts.iter().enumerate().map(bullet).collect()
    }

    fn paired(old: &[&str], new: &[&str]) -> Vec<Option<(usize, bool)>> {
        let pairs = pair(&bullets(old), &bullets(new)).into_iter();
        pairs.map(|pair| pair.map(|pair| (pair.old, pair.in_order))).collect()
    }

    #[test]
    fn an_item_is_followed_by_its_words_when_the_ids_shift() {
        let old = ["The launch is on 15 November", "Marketing gets 800,000"];
        let new = ["The hall costs 30,000", "The launch is on 22 November", old[1]];
        assert_eq!(paired(&old, &new), [None, Some((0, true)), Some((1, true))]);
    }

    #[test]
    fn an_item_that_is_wholly_reworded_is_followed_by_its_id() {
        assert_eq!(paired(&["one", "two"], &["one", "另一句"]), [Some((0, true)), Some((1, true))]);
    }

    #[test]
    fn the_fewest_items_move() {
        let moved = paired(&["aa", "bb", "cc"], &["cc", "aa", "bb"]);
        assert_eq!(moved, [Some((2, false)), Some((0, true)), Some((1, true))]);
    }
}
