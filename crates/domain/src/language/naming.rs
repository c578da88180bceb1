//! Matching a name that someone typed against the subjects that it could mean.

use std::collections::HashSet;

use super::folded;
use super::terms::{han_pairs, latin_words};

/// Words too common in subjects to identify one.
const GENERAL: [&str; 14] = [
    "日期", "时间", "金额", "数量", "the", "date", "time", "day", "for", "and", "our", "new", "of",
    "to",
];

/// Not stemmed: a watch stores their hashes, and a looser match could change the wrong fact.
fn terms(text: &str) -> HashSet<String> {
    let plain = folded(text);
    let words = latin_words(&plain).filter(|word| word.len() > 1);
    let singular = words.map(|word| word.trim_end_matches('s'));
    singular.chain(han_pairs(&plain)).map(str::to_owned).collect()
}

pub(crate) fn telling_terms(text: &str) -> impl Iterator<Item = String> + use<> {
    terms(text).into_iter().filter(|term| !GENERAL.contains(&term.as_str()))
}

pub(crate) fn is_telling(subject: &str) -> bool {
    telling_terms(subject).next().is_some()
}

/// How well `words` name `subject`. Zero is not at all.
pub(crate) fn likeness(subject: &str, words: &str) -> usize {
    let (own, said) = (terms(subject), terms(words));
    let shared = || own.intersection(&said);
    let telling = shared().filter(|term| !GENERAL.contains(&term.as_str())).count();
    let exact = folded(subject) == folded(words.trim());
    if telling == 0 && !exact {
        return 0;
    }
    10 * shared().count() + usize::from(own.is_subset(&said)) + 100 * usize::from(exact)
}

/// Whether `words` have every term of `subject`.
pub(crate) fn names(words: &str, subject: &str) -> bool {
    let own = terms(subject);
    !own.is_empty() && own.is_subset(&terms(words))
}

/// The one candidate that scores best. A tie names none, since a guess could change the wrong thing.
pub(crate) fn best<T>(all: impl Iterator<Item = T>, score: impl Fn(&T) -> usize) -> Option<T> {
    let mut scored: Vec<_> = all.map(|each| (score(&each), each)).filter(|(n, _)| *n > 0).collect();
    scored.sort_by_key(|(score, _)| *score);
    let (top, winner) = scored.pop()?;
    scored.last().is_none_or(|(next, _)| *next < top).then_some(winner)
}
