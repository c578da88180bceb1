//! The units by which two texts are compared: English words or their stems, and pairs of Chinese
//! characters.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::is_han;
use super::words::chunks;

/// Each two Chinese characters that stand side by side.
pub fn han_pairs(text: &str) -> impl Iterator<Item = &str> {
    let pairs = text.char_indices().zip(text.chars().skip(1));
    let pairs = pairs.filter(|((_, first), second)| is_han(*first) && is_han(*second));
    pairs.map(|((at, first), second)| &text[at..at + first.len_utf8() + second.len_utf8()])
}

/// The runs of ASCII letters and digits.
pub fn latin_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// An English word in lower case without its ending. The search index stores these, so a change
/// needs every document indexed again.
pub fn stem(word: &str) -> &str {
    let endings = ["ing", "ies", "ed", "es", "s", "e", "y"];
    let mut stems = endings.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() >= 3).unwrap_or(word)
}

/// The [`stem`], cut further so that "bookings" meets "book" and "shipment" meets "ship".
pub fn root(word: &str) -> &str {
    let singular = word.strip_suffix('s').filter(|rest| rest.len() >= 6 && rest.ends_with("ing"));
    let stem = stem(singular.unwrap_or(word));
    stem.strip_suffix("ment").filter(|verb| verb.len() >= 4).unwrap_or(stem)
}

/// What a phrase is about: its English stems and Chinese character pairs, hashed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Terms(Vec<u64>);

impl Terms {
    pub fn of(text: &str) -> Self {
        let mut terms = Vec::new();
        for run in chunks(text) {
            let run = text[run].to_lowercase();
            terms.extend(han_pairs(&run).map(hash));
            let words = run.split(|c: char| !c.is_alphanumeric() || is_han(c));
            terms.extend(words.filter(|word| !word.is_empty() && *word != "s").map(root).map(hash));
        }

        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn shared(&self, other: &Self) -> usize {
        self.0.iter().filter(|term| other.0.binary_search(term).is_ok()).count()
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.shared(other) > 0
    }

    pub fn within(&self, other: &Self) -> bool {
        !self.is_empty() && self.shared(other) == self.0.len()
    }

    /// Whether most of the shorter phrase is in the longer.
    pub fn resembles(&self, other: &Self) -> bool {
        self.shared(other) * 2 > self.0.len().min(other.0.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied()
    }
}

fn hash(term: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    term.hash(&mut hasher);
    hasher.finish()
}
