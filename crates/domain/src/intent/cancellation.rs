//! What cancels a request after it was made.

use super::lexicon::*;
use super::parse::{Clause, ParsedMessage};

/// For this many messages, a clause with no object of its own is still about the request.
const ELLIPSIS_REACH: usize = 5;
/// This many messages count as replies to it, whatever else they say.
const REPLY_REACH: usize = 2;

/// Why the clause cancels a request for these forms that was made `distance` messages before.
pub(super) fn of(
    clause: &Clause,
    message: &ParsedMessage,
    forms: Classes,
    distance: usize,
) -> Option<&'static str> {
    let nouns = clause.positions(NOUN).fold(0, |all, at| all | clause.words[at].classes);
    let is_reply = (1..=REPLY_REACH).contains(&distance);
    let slack = if is_reply { 7 } else { 3 };
    let is_elliptic =
        clause.unknown_width() <= slack && !clause.has(CONTENT | OTHER_WORK | LEISURE);
    let is_about_it = match nouns {
        0 => distance <= ELLIPSIS_REACH && (is_elliptic || clause.has(DROP) && is_reply),
        _ => forms == 0 || nouns & forms != 0 || clause.has(DROP) && nouns & OCCASION != 0,
    };
    if !is_about_it || clause.is_question && !clause.has(ASPECT) || clause.has(IF | LACK | EMPTY) {
        return None;
    }
    let is_oral = clause.has(ORAL) && !message.has(CONFUSION | NOT | UN) && distance > 0;
    let is_made_by = |who: Classes| clause.has(who) && clause.has(VERB | GERUND | NOUN);
    Some(match () {
        () if clause.has(DROP) || is_refusal(clause) || is_oral => "it was called off",
        () if clause.has(LATER) => "it was put off",
        () if exists(clause, distance) && !message.has(CONFUSION) => "it is done",
        () if is_made_by(BUSY)
            || clause.has(BUSY) && clause.unknown_width() <= 2 && distance > 0 =>
        {
            "someone is making it"
        }
        () if clause.has(OUTSIDER) && clause.has(VERB) && !clause.has(WANT | PLEASE | US) => {
            "it is someone else's work"
        }
        () => return None,
    })
}

/// 不用写了 refuses the thing; 不用太长 only says how it should be.
fn is_refusal(clause: &Clause) -> bool {
    let plain = VERB | NOUN | WANT | FILLER | ASPECT | INDEFINITE | DEFINITE | URGE;
    clause
        .positions(NOT)
        .any(|at| clause.words[at + 1..].iter().all(|word| word.is(plain | SOFTENER | ORAL)))
}

fn exists(clause: &Clause, distance: usize) -> bool {
    let is_reported = clause.follows(VERB, FINISH, 0)
        || clause.follows(VERB | HAVE, ASPECT, 0)
            && clause.words.last().is_some_and(|word| word.is(ASPECT))
        || distance > 0
            && clause.follows(VERB, ASPECT, 0)
            && clause.has(HABIT | PAST | INDEFINITE | THING)
        || distance > 0 && clause.has(NOUN) && clause.follows(HANDLE, ASPECT, 4);
    // 群里有, "there is"
    let is_located = distance > 0
        && clause.words.last().is_some_and(|word| word.is(HAVE) && !word.is(WANT))
        && !clause.is_question
        && !clause.has(CONTENT);
    let is_said = clause.has(DONE)
        && (clause.has(VERB | HAVE | HANDLE | NOUN) || distance > 0 && clause.unknown_width() <= 4);
    let is_about_input = clause.has(SOURCE | WORK | AUDIENCE) && !clause.has(NOUN | VERB);
    (is_said || is_located || is_reported && !clause.has(WANT | PLEASE | URGE)) && !is_about_input
}
