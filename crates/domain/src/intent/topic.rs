//! What a request is about, in the chat's own words.

use std::collections::BTreeSet;

use super::lexicon::*;
use super::parse::{Clause, ParsedMessage, Word};
use crate::language::is_han;
use crate::language::terms::{han_pairs, latin_words};

/// A shorter phrase, such as 年终, qualifies a subject and is none.
const MIN_WIDTH: usize = 4;
const MAX_WIDTH: usize = 14;
const NAMING: Classes = WORK | CONTENT | LEISURE | OTHER_WORK;

fn is_content(word: &Word) -> bool {
    word.classes == 0
        || word.is(NAMING) && !word.is(VERB | SOURCE | FILLER) && (word.is(WORK) || !word.is(NOUN))
}

/// The likeliest phrase in the messages. The last one makes the request, in its clause `asking`.
pub(super) fn of(parsed: &[ParsedMessage], asking: usize) -> Option<String> {
    let mut best = None;
    for (distance, message) in parsed.iter().rev().enumerate() {
        for (index, clause) in message.clauses.iter().enumerate() {
            // What follows the request in its message says how it should be, and not what about.
            if distance == 0 && index > asking {
                break;
            }
            for (weight, phrase) in phrases(clause, &message.text) {
                let nearness =
                    usize::from(distance == 0) + usize::from((distance, index) == (0, asking));
                if best.is_none_or(|(most, _)| weight + nearness > most) {
                    best = Some((weight + nearness, phrase));
                }
            }
        }
    }
    best.map(|(_, phrase)| phrase.to_owned())
}

/// Runs of content words that name work or describe a deliverable, each with a weight.
fn phrases<'a>(clause: &Clause, text: &'a str) -> Vec<(usize, &'a str)> {
    let mut found = Vec::new();
    let mut end = 0;
    for run in clause.words.chunk_by(|a, b| is_content(a) == is_content(b)) {
        end += run.len();
        let lead = clause.words[..end - run.len()].iter().rfind(|word| !word.is(DEFINITE | US));
        let describes = !clause.has(NOT)
            && (clause.is_at(end, NOUN | OCCASION)
                || clause.has(NOUN) && lead.is_some_and(|word| word.is(ABOUT)));
        // Unknown words after the last known noun are mostly its predicate.
        let head = run.iter().rposition(|word| word.is(WORK | CONTENT)).filter(|at| *at > 0);
        let Some(last) = describes.then_some(run.len() - 1).or(head) else { continue };
        // A lone unknown character before a known word is mostly a measure word or a verb.
        let is_stray = last > 0 && run[0].classes == 0 && run[0].width == 1 && run[1].classes != 0;
        let (run, last) = if is_stray { (&run[1..], last - 1) } else { (run, last) };
        let width: usize = run[..=last].iter().map(|word| word.width).sum();
        let names_work = run.iter().any(|word| word.is(WORK));
        // What comes before an occasion is mostly who attends it: 养老院家属会.
        let is_host = clause.is_at(end, OCCASION) && !clause.is_at(end, NOUN) && !names_work;
        // A phrase that starts after one of these has lost its first character or word.
        let start = end - run.len();
        let is_cut = start > 0 && clause.is_at(start - 1, HANDLE | UN | SUFFIX | NUMBER);
        let is_subject = is_content(&run[0]) && !is_host && !is_cut;
        if is_subject && (MIN_WIDTH..=MAX_WIDTH).contains(&width) {
            let weight = 2 * usize::from(describes) + 2 * usize::from(names_work);
            found.push((weight, &text[run[0].span.start..run[last].span.end]));
        }
    }
    found
}

/// Whether two offers are about the same thing. Each side is an offer's topic, or its request's
/// whole text when it has none.
pub fn same_topic(a: &str, b: &str) -> bool {
    let (a, b) = (terms(a), terms(b));
    let fewer = a.len().min(b.len());
    if fewer == 0 {
        // A request that names no subject is taken to repeat the last one that named none.
        return a.len() == b.len();
    }
    3 * a.intersection(&b).count() >= 2 * fewer
}

/// Latin words, and pairs of Han characters, of the words that carry the subject.
fn terms(text: &str) -> BTreeSet<String> {
    let message = ParsedMessage::read("", text);
    let mut terms = BTreeSet::new();
    for clause in &message.clauses {
        let runs = clause.words.chunk_by(|a, b| is_content(a) == is_content(b));
        for run in runs.filter(|run| is_content(&run[0])) {
            let phrase =
                message.text[run[0].span.start..run[run.len() - 1].span.end].to_lowercase();

            terms.extend(latin_words(&phrase).map(|word| word.trim_end_matches('s').to_owned()));
            let han: String = phrase.chars().filter(|c| is_han(*c)).collect();
            terms.extend(han_pairs(&han).map(str::to_owned));
        }
    }
    terms
}
