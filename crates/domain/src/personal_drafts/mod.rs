//! Rules for personal drafts: what a message or a task leaves out, and what belongs in a report.

mod clarify;
mod draft;
mod report;

pub use clarify::{Aspect, Clarity, Queries};
pub use draft::{Element, Reader, Review, Tone, Versions, is_harsh};
pub use report::{Line, Lines, Period, Section};

use crate::language::folded;

/// Whether every number in a model's words is in what it was given.
pub fn invents_no_number(words: &str, given: &str) -> bool {
    let numbers = |text: &str| -> Vec<String> {
        let plain = folded(text).replace(',', "");
        let runs = plain.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        runs.map(|run| run.trim_start_matches('0').to_owned()).collect()
    };
    let known = numbers(given);
    numbers(words).iter().all(|number| known.contains(number))
}
