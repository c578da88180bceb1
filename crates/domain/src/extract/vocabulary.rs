//! How widely each term is used in the chat.

use std::collections::HashMap;

use super::turn::Turn;

pub struct Vocabulary(HashMap<u64, usize>);

impl Vocabulary {
    pub fn of(turns: &[Turn]) -> Self {
        let mut counts = HashMap::new();
        for turn in turns {
            turn.terms().iter().for_each(|term| *counts.entry(term).or_default() += 1);
        }
        Self(counts)
    }

    pub fn turns_with(&self, term: u64) -> usize {
        self.0.get(&term).copied().unwrap_or(0)
    }
}
