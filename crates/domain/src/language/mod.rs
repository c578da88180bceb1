//! Chinese and English text: normalising it, cutting it into words and sentences, and reading its
//! numbers and dates. This module depends on no other.

pub(crate) mod calendar;
pub mod cells;
pub(crate) mod classes;
pub(crate) mod figure;
pub(crate) mod naming;
mod normalize;
pub(crate) mod notation;
pub(crate) mod numerals;
pub mod patterns;
pub(crate) mod sentences;
pub(crate) mod terms;
pub mod values;
pub mod vocabulary;
pub(crate) mod words;

pub use normalize::{capitalized, excerpt, folded, is_han, narrow, single_spaced};
pub(crate) use normalize::{match_key, visible};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Zh,
    En,
}

impl Language {
    /// Chinese speakers mix in English words far more often than the reverse, so a few Han
    /// characters outweigh many letters.
    pub fn of(text: &str) -> Self {
        let han = text.chars().filter(|c| is_han(*c)).count();
        let letters = text.chars().filter(char::is_ascii_alphabetic).count();
        if han * 8 >= letters { Self::Zh } else { Self::En }
    }
}
