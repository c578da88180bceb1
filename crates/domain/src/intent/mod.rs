//! Whether a group's talk holds a wish for a document, a deck or a diagram: the first gate before
//! the bot offers help unasked. Silence is the default.
//!
//! Words are looked up in a lexicon of classes, and the rules are about those classes. No pattern
//! is compiled, since this runs on every message, also straight after a cold start.

mod doubt;
mod ending;
mod implying;
mod lexicon;
mod reading;
mod senses;
mod setting;
mod topic;
mod voicing;

pub use topic::same_topic;

use crate::chat::Message;
use crate::content::Deliverable;
use lexicon::*;
use reading::{Clause, Line};
use setting::Setting;

/// How many of the last messages are read.
pub const WINDOW: usize = 15;
/// How many earlier messages a wish may lean on for its object or its occasion.
const REACH: usize = 3;
/// How many later messages may say what it is for.
const REPLIES: usize = 2;
/// So many clauses that bear on work are material, whether or not anyone points to them.
const CLAUSES_OF_MATERIAL: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wish {
    /// The index of the message that voices it.
    pub message: usize,
    /// Empty when no form is named or implied.
    pub deliverables: Vec<Deliverable>,
    /// A few of the talk's own words.
    pub topic: Option<String>,
    /// The talk holds, or points to, material to write from.
    pub has_source: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    pub wish: Option<Wish>,
    /// Why there is a wish, or why there is none.
    pub reasons: Vec<&'static str>,
}

struct Voiced {
    line: usize,
    clause: usize,
    forms: Classes,
    reason: &'static str,
}

/// The latest wish that is still alive in the last messages of a chat, oldest first.
pub fn judge(messages: &[Message]) -> Judgement {
    let skipped = messages.len().saturating_sub(WINDOW);
    let lines: Vec<_> =
        messages[skipped..].iter().map(|each| Line::read(&each.sender, &each.text)).collect();
    let mut alive: Vec<Voiced> = Vec::new();
    let mut silence = "no deliverable is wanted";
    for (at, line) in lines.iter().enumerate() {
        let earlier = &lines[at.saturating_sub(REACH)..at];
        let later = &lines[at + 1..lines.len().min(at + 1 + REPLIES)];
        for (place, clause) in line.clauses.iter().enumerate() {
            let setting = Setting { clause, place, line, earlier, later };
            match voicing::of(&setting).map(|reason| doubt::of(&setting).map_or(Ok(reason), Err)) {
                Some(Ok(reason)) => {
                    alive.push(Voiced { line: at, clause: place, forms: setting.forms(), reason });
                    continue;
                }
                Some(Err(reason)) => silence = reason,
                None => {}
            }
            alive.retain(|wish| {
                let ended = ending::of(clause, line, wish.forms, at - wish.line);
                silence = ended.unwrap_or(silence);
                ended.is_none()
            });
        }
    }
    let Some(latest) = alive.last() else {
        return Judgement { wish: None, reasons: vec![silence] };
    };
    let together = || alive.iter().filter(|wish| wish.line == latest.line);
    let forms = together().fold(0, |forms, wish| forms | wish.forms);
    let clause = together().next().map_or(latest.clause, |first| first.clause);
    let wish = Wish {
        message: skipped + latest.line,
        deliverables: deliverables(forms),
        topic: topic::of(&lines[latest.line.saturating_sub(REACH)..=latest.line], clause),
        has_source: has_source(&lines, latest.line),
    };
    let reasons = [latest.reason].into_iter().chain(weights(&lines, latest.line)).collect();
    Judgement { wish: Some(wish), reasons }
}

fn deliverables(forms: Classes) -> Vec<Deliverable> {
    let named = Deliverable::ALL.into_iter().zip([DOCUMENT, DECK, DIAGRAM]);
    named.filter(|(_, form)| forms & form != 0).map(|(deliverable, _)| deliverable).collect()
}

fn has_source(lines: &[Line], voiced: usize) -> bool {
    let informs = |clause: &&Clause| clause.has(MATTER | WORK | NUMBER) && !clause.has(LEISURE);
    lines[voiced.saturating_sub(REACH)..].iter().any(|line| line.has(SOURCE | LINK))
        || lines.iter().flat_map(|line| &line.clauses).filter(informs).count()
            >= CLAUSES_OF_MATERIAL
}

/// What speaks for a wish, and never makes one.
fn weights(lines: &[Line], voiced: usize) -> impl Iterator<Item = &'static str> {
    let around = &lines[voiced.saturating_sub(REACH)..];
    [
        (around.iter().any(|line| line.has(TIME)), "a time is given"),
        (around.iter().any(|line| line.sender != around[0].sender), "several people take part"),
        (around.iter().any(|line| line.has(LINK)), "a link is shared"),
    ]
    .into_iter()
    .filter_map(|(holds, reason)| holds.then_some(reason))
}
