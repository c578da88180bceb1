//! Notes at six levels, and which of them a prompt gets.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::id::{ChatId, PersonId};
use crate::language::folded;

/// About 1,500 tokens.
const BUDGET_BYTES: usize = 4500;
/// Words before a colon name the note's subject only if they are this short.
const SUBJECT_CHARS: usize = 24;

/// From the broadest to the narrowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Enterprise,
    Workspace,
    Department,
    Group,
    User,
    Session,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub id: String,
    /// Markdown, masked. A person's own keeps its phone numbers and addresses.
    pub text: String,
    pub by: PersonId,
    pub at: i64,
    /// The group in which it was said, whose members have therefore seen it.
    pub heard_in: Option<ChatId>,
}

impl Note {
    /// 语气 for `语气：正式`.
    pub fn subject(&self) -> Option<String> {
        let plain = folded(self.text.trim());
        let (subject, value) = plain.split_once(':').filter(|_| !plain.contains('\n'))?;
        let subject = subject.trim_matches(|c: char| c.is_whitespace() || "-*#".contains(c));
        // Not the colon of a time or an address.
        let is_name = !subject.ends_with(|c: char| c.is_ascii_digit()) && !value.starts_with("//");
        (is_name && (1..=SUBJECT_CHARS).contains(&subject.chars().count()))
            .then(|| subject.to_owned())
    }
}

/// For notes from the broadest and oldest on: whether each applies. One does not if a narrower level
/// has its subject, or if later ones have spent the budget.
pub fn applying(notes: &[(Level, &Note)]) -> Vec<bool> {
    let (mut narrowest, mut left) = (HashMap::new(), BUDGET_BYTES);
    let applies = |(level, note): &(Level, &Note)| {
        let is_overridden = note
            .subject()
            .is_some_and(|subject| narrowest.entry(subject).or_insert(*level) != level);
        let fits = !is_overridden && note.text.len() <= left;
        left -= if fits { note.text.len() } else { 0 };
        fits
    };
    let mut all: Vec<_> = notes.iter().rev().map(applies).collect();
    all.reverse();
    all
}
