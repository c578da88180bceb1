//! Words that may not be shown, whatever their figures.

use super::Corpus;
use crate::guard::injection::{Verdict, screen};
use crate::guard::personal;
use crate::language::patterns::{pattern, patterns};

patterns! { pattern:
    ADDRESS = r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]";
    /// Only code numbers the sources, so a typed [2] would point at any message or none.
    NUMBERED_SOURCE = r"[\[【]\^?[0-9]+[\]】]";
}

pub(super) fn is_unsafe(words: &str, corpus: &Corpus) -> bool {
    let is_foreign = |found: regex::Match| {
        let mut records = corpus.records.iter().chain(&corpus.allowed);
        !records.any(|record| {
            record.text().contains(found.as_str())
                || record.source.url.as_deref() == Some(found.as_str())
        })
    };
    !personal::find(words).is_empty()
        || personal::PLACEHOLDER.is_match(words)
        || screen(words).verdict == Verdict::Block
        || ADDRESS.find_iter(words).chain(NUMBERED_SOURCE.find_iter(words)).any(is_foreign)
}

/// The words with each web address blanked, since its digits are no figures.
pub(super) fn without_addresses(words: &str) -> String {
    ADDRESS.replace_all(words, |found: &regex::Captures| " ".repeat(found[0].len())).into_owned()
}
