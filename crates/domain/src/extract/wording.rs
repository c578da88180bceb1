//! The few words that the rules add to the chat's own.

use askama::Template;

use crate::language::{Language, is_han};

#[derive(Clone, Copy)]
pub enum Phrase<'a> {
    Date(&'a str),
    Time(&'a str),
    Deadline(&'a str),
    Length(&'a str),
    Quantity(&'a str),
    Headcount,
    Cost(&'a str),
    Quote(&'a str),
    Target(&'a str),
    Budget,
    Total,
    Discount,
    Size,
    Choice,
    Process(&'a str),
    Pair(&'a str, &'a str),
    Owns(&'a str, &'a str),
    Will(&'a str, &'a str),
    Dispute(&'a str, &'a str, &'a str),
    Unowned(&'a str),
    Undecided(&'a str),
    Asks(&'a str),
    Yes,
    No,
}

#[derive(Template)]
#[template(path = "extract/wording.zh.txt")]
struct Chinese<'a> {
    phrase: Phrase<'a>,
}

#[derive(Template)]
#[template(path = "extract/wording.en.txt")]
struct English<'a> {
    phrase: Phrase<'a>,
}

impl Phrase<'_> {
    pub fn say(self, language: Language) -> String {
        match language {
            Language::Zh => Chinese { phrase: self }.to_string(),
            Language::En => English { phrase: self }.to_string().trim().to_owned(),
        }
    }
}

/// English phrases start with a capital, unless they are spelled like iOS.
pub fn capitalized(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let mut text = text.to_owned();
    if !text.contains(is_han)
        && !first_word.contains(char::is_uppercase)
        && let Some(first) = text.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    text
}
