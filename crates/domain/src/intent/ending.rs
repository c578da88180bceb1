//! What ends a wish after it was voiced.

use super::lexicon::*;
use super::reading::{Clause, Line};

/// For so many messages, a clause with no object of its own is still about the wish.
const ELLIPSIS_REACH: usize = 5;

/// Why the clause ends a wish for these forms, voiced `distance` messages before it.
pub(super) fn of(
    clause: &Clause,
    line: &Line,
    forms: Classes,
    distance: usize,
) -> Option<&'static str> {
    let nouns = clause.places(NOUN).fold(0, |all, at| all | clause.words[at].classes);
    let is_elliptic = clause.foreign_beats() <= 3 && !clause.has(MATTER | CHORE | LEISURE);
    let is_about_it = match nouns {
        0 => distance <= ELLIPSIS_REACH && (is_elliptic || clause.has(DROP) && distance <= 2),
        _ => forms == 0 || nouns & forms != 0,
    };
    if !is_about_it || clause.is_question || clause.has(IF | LACK) {
        return None;
    }
    let is_refusal = clause.places(NOT).any(|at| {
        clause.words[at + 1..]
            .iter()
            .all(|word| word.is(VERB | NOUN | FILLER | ASPECT | FRESH | KNOWN | URGE))
    });
    let is_done = clause.follows(VERB, FINISH, 0)
        || clause.has(DONE)
        || distance > 0 && clause.follows(VERB | HAVE, ASPECT, 0) && !line.has(WANT);
    Some(match () {
        () if clause.has(DROP) || is_refusal => "it was called off",
        () if clause.has(LATER) => "it was put off",
        () if is_done => "it is done",
        () if clause.has(BUSY | CLAIM) && (clause.has(VERB) || clause.foreign_beats() == 0) => {
            "someone is making it"
        }
        () if clause.has(OUTSIDER) && clause.has(VERB) => "it is someone else's work",
        () => return None,
    })
}
