//! Where a passage is, in words.

use askama::Template;

use super::Locator;
use crate::language::Language;

pub(super) enum Place<'a> {
    Part(&'a Locator),
    /// In a table that has no page or sheet to go by.
    Row {
        table: usize,
        row: usize,
    },
}

#[derive(Template)]
#[template(path = "extract/place.zh.txt")]
struct Chinese<'a> {
    place: &'a Place<'a>,
}

#[derive(Template)]
#[template(path = "extract/place.en.txt")]
struct English<'a> {
    place: &'a Place<'a>,
}

impl Place<'_> {
    pub fn words(&self, language: Language) -> String {
        let words = match language {
            Language::Zh => Chinese { place: self }.to_string(),
            Language::En => English { place: self }.to_string(),
        };
        words.trim().to_owned()
    }
}

/// A, B, …, Z, AA.
fn letters(column: &usize) -> String {
    let places = std::iter::successors(column.checked_sub(1), |rest| (rest / 26).checked_sub(1));
    let mut letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    letters.reverse();
    letters.into_iter().collect()
}
