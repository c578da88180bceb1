//! Whether a group's chat implies a request for a document, a deck or a diagram. This is the first
//! check before the bot offers help unasked, and the default is to stay silent.
//!
//! Words are looked up in a lexicon of classes, and the rules are about those classes. No pattern
//! is compiled, since this runs on every message, also straight after a cold start.

mod cancellation;
mod constructions;
mod context;
mod disambiguate;
mod exclusions;
mod indirect;
mod lexicon;
mod parse;
mod topic;

pub use topic::same_topic;

use crate::chat::Message;
use crate::content::Deliverable;
use context::ClauseContext;
use lexicon::*;
use parse::{Clause, ParsedMessage};

/// How many of the last messages are read.
pub const WINDOW: usize = 15;
/// How many earlier messages may supply a request's object or occasion.
const REACH: usize = 3;
/// How many later messages may say what it is for.
const REPLIES: usize = 2;
/// With this many clauses about work, the chat counts as material even if nobody points to it.
const CLAUSES_OF_MATERIAL: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImpliedRequest {
    /// The index of the message that makes it.
    pub message: usize,
    /// Empty when no form is named or implied.
    pub deliverables: Vec<Deliverable>,
    /// A few of the chat's own words.
    pub topic: Option<String>,
    /// The chat holds, or points to, material to write from.
    pub has_source: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    pub request: Option<ImpliedRequest>,
    /// Why there is a request, or why there is none.
    pub reasons: Vec<&'static str>,
}

struct Candidate {
    message: usize,
    clause: usize,
    forms: Classes,
    reason: &'static str,
}

/// The latest request that nothing has cancelled, in the last messages of a chat, oldest first.
pub fn judge(messages: &[Message]) -> Judgement {
    let skipped = messages.len().saturating_sub(WINDOW);
    let parsed: Vec<_> = messages[skipped..]
        .iter()
        .map(|each| ParsedMessage::read(&each.sender, &each.text))
        .collect();
    let mut open_requests: Vec<Candidate> = Vec::new();
    let mut silence = "no deliverable is wanted";
    for (at, message) in parsed.iter().enumerate() {
        let earlier = &parsed[at.saturating_sub(REACH)..at];
        let later = &parsed[at + 1..parsed.len().min(at + 1 + REPLIES)];
        for (index, clause) in message.clauses.iter().enumerate() {
            let context = ClauseContext { clause, index, message, earlier, later };
            match constructions::of(&context)
                .map(|reason| exclusions::of(&context).map_or(Ok(reason), Err))
            {
                Some(Ok(reason)) => {
                    open_requests.push(Candidate {
                        message: at,
                        clause: index,
                        forms: context.forms(),
                        reason,
                    });
                    continue;
                }
                Some(Err(reason)) => silence = reason,
                None => {}
            }
            open_requests.retain(|request| {
                let ended = cancellation::of(clause, message, request.forms, at - request.message);
                silence = ended.unwrap_or(silence);
                ended.is_none()
            });
        }
    }
    let Some(latest) = open_requests.last() else {
        return Judgement { request: None, reasons: vec![silence] };
    };
    let together = || open_requests.iter().filter(|request| request.message == latest.message);
    let forms = together().fold(0, |forms, request| forms | request.forms);
    let clause = together().next().map_or(latest.clause, |first| first.clause);
    let request = ImpliedRequest {
        message: skipped + latest.message,
        deliverables: deliverables(forms),
        topic: topic::of(&parsed[latest.message.saturating_sub(REACH)..=latest.message], clause),
        has_source: has_source(&parsed, latest.message),
    };
    let reasons = [latest.reason].into_iter().chain(weights(&parsed, latest.message)).collect();
    Judgement { request: Some(request), reasons }
}

fn deliverables(forms: Classes) -> Vec<Deliverable> {
    let named = Deliverable::ALL.into_iter().zip([DOCUMENT, DECK, DIAGRAM]);
    named.filter(|(_, form)| forms & form != 0).map(|(deliverable, _)| deliverable).collect()
}

fn has_source(parsed: &[ParsedMessage], asking: usize) -> bool {
    let informs = |clause: &&Clause| clause.has(CONTENT | WORK | NUMBER) && !clause.has(LEISURE);
    parsed[asking.saturating_sub(REACH)..].iter().any(|message| message.has(SOURCE | LINK))
        || parsed.iter().flat_map(|message| &message.clauses).filter(informs).count()
            >= CLAUSES_OF_MATERIAL
}

/// Signs that support a request, but never make one alone.
fn weights(parsed: &[ParsedMessage], asking: usize) -> impl Iterator<Item = &'static str> {
    let around = &parsed[asking.saturating_sub(REACH)..];
    [
        (around.iter().any(|message| message.has(TIME)), "a time is given"),
        (
            around.iter().any(|message| message.sender != around[0].sender),
            "several people take part",
        ),
        (around.iter().any(|message| message.has(LINK)), "a link is shared"),
    ]
    .into_iter()
    .filter_map(|(holds, reason)| holds.then_some(reason))
}
