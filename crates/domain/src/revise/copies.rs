//! Recognising copies of erased text that cite no fact, as in a title, a heading or a card.

use std::collections::HashSet;

use crate::language::{folded, is_han};

/// Texts are compared in runs of this many units.
const RUN: usize = 3;
/// The shared units that make any text a copy, and the fewer that do if they are most of it.
const COPIED: (usize, usize) = (8, 4);
const NAME_LETTERS: usize = 4;

/// The phrases that only the erased text has. Any that someone else also said are left out.
#[derive(Debug, Default)]
pub(super) struct Copies {
    said: HashSet<String>,
    cited: HashSet<String>,
    /// Values and names, which identify it even alone.
    terms: HashSet<String>,
}

/// Each Chinese character, and each other word or number.
fn units(text: &str) -> Vec<String> {
    let (mut units, mut word) = (Vec::new(), String::new());
    let text = folded(text);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_point = letter == '.'
            && word.ends_with(|c: char| c.is_ascii_digit())
            && letters.peek().is_some_and(char::is_ascii_digit);
        let stands_alone = is_han(letter) || letter == '%';
        if !stands_alone && (letter.is_alphanumeric() || is_point) {
            word.push(letter);
        } else {
            units.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
            units.extend(stands_alone.then(|| letter.to_string()));
        }
    }
    units.extend((!word.is_empty()).then_some(word));
    units
}

fn runs(units: &[String]) -> impl Iterator<Item = String> {
    units.windows(RUN).map(|run| run.join(" "))
}

/// So that 3万 is not found in 13万.
fn spaced(units: &[String]) -> String {
    format!(" {} ", units.join(" "))
}

/// Words with a capital that no sentence starts with.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let sentences = text.split(['.', '!', '?', '\n']);
    let words =
        sentences.flat_map(|one| one.trim().split(|c: char| !c.is_ascii_alphanumeric()).skip(1));
    words.filter(|word| word.len() >= NAME_LETTERS && word.starts_with(char::is_uppercase))
}

impl Copies {
    /// `cited` is the part of `said` that the work draws on, and `values` what it takes from there.
    pub fn new(said: &[String], cited: &[String], values: &[String], kept: &[String]) -> Self {
        let runs_of = |texts: &[String]| -> HashSet<String> {
            texts.iter().flat_map(|text| runs(&units(text)).collect::<Vec<_>>()).collect()
        };
        let terms =
            values.iter().map(String::as_str).chain(cited.iter().flat_map(|text| names(text)));
        let tells = |units: &Vec<String>| units.len() > 1 || units.concat().len() >= NAME_LETTERS;
        let terms = terms.map(units).filter(tells).map(|units| spaced(&units)).collect();
        let mut copies = Self { said: runs_of(said), cited: runs_of(cited), terms };
        copies.said.extend(copies.cited.iter().cloned());
        for units in kept.iter().map(|text| units(text)) {
            for run in runs(&units) {
                copies.said.remove(&run);
                copies.cited.remove(&run);
            }
            let whole = spaced(&units);
            copies.terms.retain(|term| !whole.contains(term));
        }
        copies
    }

    pub fn is_copied_in(&self, text: &str) -> bool {
        let units = units(text);
        let mut shared = vec![false; units.len()];
        for (at, _) in runs(&units).enumerate().filter(|(_, run)| self.said.contains(run)) {
            shared[at..at + RUN].fill(true);
        }
        let (shared, whole) = (shared.iter().filter(|is| **is).count(), spaced(&units));
        shared >= COPIED.0
            || (shared >= COPIED.1 && 2 * shared > units.len())
            || self.terms.iter().any(|term| whole.contains(term))
    }

    /// A writer rewords, so a few units of what was cited are enough.
    pub fn is_echoed_in(&self, text: &str) -> bool {
        self.is_copied_in(text) || runs(&units(text)).any(|run| self.cited.contains(&run))
    }
}
