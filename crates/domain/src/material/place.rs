//! A passage's location as readers see it: `p. 3`, `Sales!B4`.

use askama::Template;

use super::Locator;
use crate::language::Language;

pub(super) enum Location<'a> {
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
    place: &'a Location<'a>,
}

#[derive(Template)]
#[template(path = "extract/place.en.txt")]
struct English<'a> {
    place: &'a Location<'a>,
}

impl Location<'_> {
    pub fn words(&self, language: Language) -> String {
        let words = match language {
            Language::Zh => Chinese { place: self }.to_string(),
            Language::En => English { place: self }.to_string(),
        };
        words.trim().to_owned()
    }
}

/// 1 is A, and 27 is AA.
pub fn column_letters(column: usize) -> String {
    match column.checked_sub(1) {
        Some(at) => format!("{}{}", column_letters(at / 26), char::from(b'A' + (at % 26) as u8)),
        None => String::new(),
    }
}
