//! How far a message bears on what the person is working on.

use super::normalize::normalized;
use crate::language::is_han;

/// Only so much of the description is compared, since this runs once for each person in focus.
const MOST_CHARS: usize = 60;
/// So many shared terms make a message wholly relevant.
const ENOUGH: usize = 2;
/// English words are compared by their first letters, so that "tests" finds "testing".
const STEM: usize = 5;
/// Words of any description of work, which say nothing of its subject.
const EMPTY: [&str; 14] = [
    " writ", " work", " with", " from", " that", " this", " into", " about", " doing", "准备",
    "整理", "处理", "一下", "工作",
];

/// From 0 to 1, by the Han pairs and Latin words that a [`normalized`] text shares with the work.
pub(super) fn of(text: &str, working_on: &str) -> f32 {
    let end = working_on.char_indices().nth(MOST_CHARS).map_or(working_on.len(), |(at, _)| at);
    let work = normalized(&working_on[..end]);
    let shared = work
        .char_indices()
        .filter_map(|(at, _)| term(&work[at..]))
        .filter(|term| !EMPTY.iter().any(|empty| term.starts_with(empty)) && text.contains(term));
    shared.take(ENOUGH).count() as f32 / ENOUGH as f32
}

/// The term that a text begins with, if any.
fn term(text: &str) -> Option<&str> {
    let mut chars = text.chars();
    let (first, second) = (chars.next()?, chars.next()?);
    if is_han(first) && is_han(second) {
        return Some(&text[..first.len_utf8() + second.len_utf8()]);
    }
    let letters = text.strip_prefix(' ')?.bytes().take_while(u8::is_ascii_lowercase).count();
    (letters > 3).then(|| &text[..=letters.min(STEM)])
}
