//! Parsing a message into clauses, and giving each word its classes.

use std::ops::Range;

use super::disambiguate;
use super::lexicon::*;
use crate::language::{is_han, narrow};

/// Of a longer message only the two ends are read, where people put what they want.
const CHARS_AT_EACH_END: usize = 200;
/// The most characters or Latin words that an entry of the lexicon has.
const LONGEST_ENTRY: usize = 6;

pub(super) struct Word {
    pub span: Range<usize>,
    pub classes: Classes,
    /// Its length, such that both languages compare: 1 for a Han character, 2 for a Latin word.
    pub width: usize,
}

#[derive(Default)]
pub(super) struct Clause {
    pub words: Vec<Word>,
    pub classes: Classes,
    pub is_question: bool,
}

pub(super) struct ParsedMessage<'a> {
    pub sender: &'a str,
    /// What was read of the message, in half-width forms.
    pub text: String,
    pub clauses: Vec<Clause>,
    pub classes: Classes,
}

impl Word {
    pub fn is(&self, any: Classes) -> bool {
        self.classes & any != 0
    }
}

impl Clause {
    pub fn has(&self, any: Classes) -> bool {
        self.classes & any != 0
    }

    pub fn is_at(&self, at: usize, any: Classes) -> bool {
        self.words.get(at).is_some_and(|word| word.is(any))
    }

    pub fn positions(&self, any: Classes) -> impl Iterator<Item = usize> {
        (0..self.words.len()).filter(move |at| self.is_at(*at, any))
    }

    pub fn classes_in(&self, positions: Range<usize>) -> Classes {
        self.words[positions].iter().fold(0, |all, word| all | word.classes)
    }

    /// The positions of a `first` word and of a `second` that follows it within a width of `gap`.
    pub fn pairs(
        &self,
        first: Classes,
        second: Classes,
        gap: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        self.positions(first).flat_map(move |from| {
            let mut width = 0;
            let near = (from + 1..self.words.len()).take_while(move |to| {
                let is_near = width <= gap;
                width += self.words[*to].width;
                is_near
            });
            near.filter(move |to| self.is_at(*to, second)).map(move |to| (from, to))
        })
    }

    pub fn follows(&self, first: Classes, second: Classes, gap: usize) -> bool {
        self.pairs(first, second, gap).next().is_some()
    }

    /// The width of those words that the lexicon does not know, or that are about leisure or other
    /// work.
    pub fn unknown_in(&self, positions: Range<usize>) -> usize {
        let unknown = |word: &&Word| word.classes == 0 || word.is(LEISURE | OTHER_WORK);
        self.words[positions].iter().filter(unknown).map(|word| word.width).sum()
    }

    pub fn unknown_width(&self) -> usize {
        self.unknown_in(self.after(0))
    }

    /// The positions from this one to the end.
    pub fn after(&self, at: usize) -> Range<usize> {
        at.min(self.words.len())..self.words.len()
    }
}

impl<'a> ParsedMessage<'a> {
    pub fn read(sender: &'a str, text: &str) -> Self {
        let text = both_ends(text);
        let lower = text.to_ascii_lowercase().replace('-', " ");
        let units = units(&lower);
        let mut clauses = Vec::new();
        let mut open = Clause::default();
        let mut rest = &units[..];
        while let Some(first) = rest.first() {
            let (count, classes) = longest_entry(&lower, rest);
            let span = first.start..rest[count - 1].end;
            let width = rest[..count].iter().map(|unit| width(&lower[unit.clone()])).sum();
            rest = &rest[count..];
            let (before, word) = (&lower[..span.start], &lower[span.clone()]);
            let is_stop = word.starts_with([',', '.', ';', '!', '?', '。', '…', '~', '\n', '—']);
            let is_pause = word.starts_with(is_han) && ends_in_pause(before);
            open.is_question |= matches!(word, "?" | "吗" | "么");
            if (is_stop || is_pause || classes & TURN != 0) && !open.words.is_empty() {
                clauses.push(std::mem::take(&mut open));
            }
            if !is_stop {
                open.words.push(Word { span, classes, width });
            }
        }
        clauses.extend((!open.words.is_empty()).then_some(open));
        clauses.iter_mut().for_each(disambiguate::settle);
        let classes = clauses.iter().fold(0, |all, clause| all | clause.classes);
        Self { sender, text, clauses, classes }
    }

    pub fn has(&self, any: Classes) -> bool {
        self.classes & any != 0
    }
}

/// Chinese chat uses a space as a comma, unless it sets off a Latin word on both sides.
fn ends_in_pause(text: &str) -> bool {
    let Some(text) = text.strip_suffix(' ') else { return false };
    text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with(is_han)
}

fn both_ends(text: &str) -> String {
    let head = text.char_indices().nth(CHARS_AT_EACH_END).map_or(text.len(), |(at, _)| at);
    let tail = text.char_indices().nth_back(CHARS_AT_EACH_END).map_or(0, |(at, _)| at);
    let parts = if tail > head { [&text[..head], "\n", &text[tail..]] } else { [text, "", ""] };
    parts
        .into_iter()
        .flat_map(str::chars)
        .map(|c| if c == '’' { '\'' } else { narrow(c) })
        .collect()
}

/// Links, mentions, Latin words and single other characters, without the spaces between them.
fn units(text: &str) -> Vec<Range<usize>> {
    let mut units = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |goes_on: fn(char) -> bool| rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
        let length = match first {
            _ if is_link(rest) => run(|c| c.is_ascii_graphic()),
            '@' => rest.find(' ').filter(|end| *end <= 16).unwrap_or(1),
            'a'..='z' => run(|c| c.is_ascii_alphanumeric() || c == '\''),
            '0'..='9' => run(|c| c.is_ascii_digit()),
            _ => first.len_utf8(),
        };
        if first != ' ' {
            units.push(at..at + length);
        }
        at += length;
    }
    units
}

fn is_link(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

fn width(unit: &str) -> usize {
    if unit.starts_with(|c: char| c.is_ascii_alphabetic()) { 2 } else { 1 }
}

/// How many of the units the next word takes, and its classes.
fn longest_entry(text: &str, units: &[Range<usize>]) -> (usize, Classes) {
    let first = &text[units[0].clone()];
    let unlisted = match first.chars().next() {
        _ if is_link(first) => LINK,
        Some('0'..='9') => NUMBER,
        Some(c) if c.is_alphabetic() => 0,
        _ => FILLER,
    };
    (1..=units.len().min(LONGEST_ENTRY))
        .rev()
        .find_map(|count| Some((count, classes_of(&text[units[0].start..units[count - 1].end])?)))
        .unwrap_or((1, unlisted))
}
