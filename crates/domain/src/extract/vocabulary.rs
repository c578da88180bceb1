//! How widely each term is used in the chat.

use std::collections::HashMap;

use super::turn::Turn;

struct Usage {
    turns: usize,
    first: usize,
    last: usize,
}

pub struct Vocabulary(HashMap<u64, Usage>);

impl Vocabulary {
    pub fn of(turns: &[Turn]) -> Self {
        let mut usages = HashMap::new();
        for turn in turns {
            for term in turn.terms().iter() {
                let at = turn.index;
                let usage = usages.entry(term).or_insert(Usage { turns: 0, first: at, last: at });
                (usage.turns, usage.last) = (usage.turns + 1, at);
            }
        }
        Self(usages)
    }

    pub fn turns_with(&self, term: u64) -> usize {
        self.0.get(&term).map_or(0, |usage| usage.turns)
    }

    /// Whether some turn more than `distance` from the one at `at` uses the term.
    pub fn is_used_beyond(&self, term: u64, at: usize, distance: usize) -> bool {
        self.0
            .get(&term)
            .is_some_and(|usage| usage.first + distance < at || usage.last > at + distance)
    }
}
