//! Requests that fit no construction: 把结论攒成一份给他带着, "the board will expect something". Someone must
//! ask for something, and the less the message says of a deliverable, the more the messages around
//! it must.

use super::context::ClauseContext;
use super::lexicon::*;
use super::parse::Clause;

const ENOUGH: usize = 4;

pub(super) fn holds(context: &ClauseContext) -> bool {
    let (clause, message) = (context.clause, context.message);
    let Some(head) = pressing(context) else { return false };
    let rest = clause.classes_in(clause.after(head));
    let is_other_work = rest & (OTHER_WORK | LEISURE) != 0 && rest & INTO == 0
        || clause.has(OTHER_WORK) && !clause.has(CONTENT | SOURCE | OBJECT);
    let is_idle = context.near(LEISURE) && !message.has(SERIOUS);
    if is_other_work || is_idle || handles_a_file(context) {
        return false;
    }
    // 画个笑脸吧 has an object of its own, which the messages around cannot turn into work.
    let has_own_object = clause.unknown_in(clause.after(head)) >= 2;
    if has_own_object && !message.has(SERIOUS | NOUN | SHAPE | USE) && context.demand() < 4 {
        return false;
    }
    let explicitness = explicitness(context, head);
    let is_plain = clause.has(ARTEFACT | FORMAL) && clause.is_at(head, WANT);
    explicitness > 0
        && explicitness + context.demand() >= ENOUGH
        && (is_plain || context.near(SERIOUS))
}

/// The position of the word that asks for something.
fn pressing(context: &ClauseContext) -> Option<usize> {
    let clause = context.clause;
    let asked = clause.positions(VERB).find(|verb| context.is_asked(*verb));
    let lacking = clause.positions(LACK).find(|at| {
        clause.unknown_in(clause.after(*at)) <= 1 && !clause.is_at(at + 1, CONTENT | HANDLE)
    });
    let wanting = clause
        .positions(WANT | EMPTY)
        .find(|at| !clause.is_at(at + 1, HANDLE) || clause.is_at(at + 1, USE));
    let is_proposed = (clause.has(URGE) || clause.is_question && clause.has(MODAL))
        && is_new(clause)
        && !clause.has(HANDLE)
        || clause.follows(SHAPE, SOFTENER, 3)
        || clause.follows(COMPOSE, SHAPE, 1);
    let proposed = clause.positions(OBJECT).next().filter(|_| is_proposed);
    asked.or(wanting).or(lacking).or(proposed).or(clause.positions(PLEASE).next())
}

fn is_new(clause: &Clause) -> bool {
    clause.has(INTO | SHAPE)
        || clause.follows(INDEFINITE, OBJECT, 8)
        || clause.follows(VERB, INDEFINITE, 0)
}

/// 文档权限给我开一下 is about a file that exists.
fn handles_a_file(context: &ClauseContext) -> bool {
    let clause = context.clause;
    let is_old = |clause: &Clause| {
        let is_handled = clause.words.iter().any(|word| word.is(HANDLE) && !word.is(WANT));
        clause.has(NOUN) && (is_handled || clause.follows(DEFINITE, NOUN, 0)) && !is_new(clause)
    };
    is_old(clause)
        || !is_new(clause) && !clause.has(COMPOSE) && context.message.clauses.iter().any(is_old)
}

/// How much the message itself says of a deliverable, from 0 to 4.
fn explicitness(context: &ClauseContext, head: usize) -> usize {
    let (clause, message) = (context.clause, context.message);
    let rest = clause.classes_in(clause.after(head));
    let is_verb = clause.is_at(head, VERB);
    let is_bare = clause.unknown_in(clause.after(head)) <= 1 && rest & NUMBER == 0;
    let has_purpose = message.clauses[context.index..].iter().any(|clause| clause.has(USE));
    let has_content = clause.has(CONTENT | SOURCE);
    let is_thing = clause
        .positions(NOUN)
        .any(|at| !clause.is_at(at, OCCASION) || clause.follows(INDEFINITE, NOUN, 4));
    let is_object = is_thing && (rest & NOUN != 0 || is_bare);
    let is_named_later =
        message.clauses[context.index + 1..].iter().any(|next| next.has(ARTEFACT | FORMAL));
    let is_demanded = clause.is_at(head, WANT) && clause.classes_in(0..head) & AUDIENCE != 0;
    let composes = rest & COMPOSE != 0;
    match () {
        // With no verb of making, a request is for a deliverable only if it is to be shown.
        () if clause.is_at(head, PLEASE) && !clause.follows(INDEFINITE, OBJECT, 2) => {
            3 * usize::from(clause.follows(AUDIENCE, USE, 0) && message.has(CONTENT | SOURCE))
        }
        () if composes
            && (is_bare || has_content || rest & (THING | INTO | INDEFINITE | SOFTENER) != 0) =>
        {
            4
        }
        () if rest & SHAPE != 0 || is_object && clause.has(ARTEFACT | FORMAL | INDEFINITE) => 4,
        () if rest & THING != 0 && (has_purpose || clause.has(INTO | INDEFINITE)) => 3,
        () if composes || is_object || message.has(SHAPE) => 3,
        () if is_verb && is_bare && context.near(OCCASION) => 3,
        () if is_named_later && !message.has(OTHER_WORK) => 2,
        () if clause.has(THING) || is_verb && (has_purpose || has_content && is_bare) => 2,
        () if rest & USE != 0
            && (has_content || clause.has(HAVE | INDEFINITE))
            && !message.has(OTHER_WORK) =>
        {
            2
        }
        () if is_demanded && rest & INDEFINITE != 0 && !message.has(OTHER_WORK) => {
            1 + usize::from(has_content)
        }
        () if is_verb && rest & NUMBER == 0 && (is_bare || is_new(clause)) => 1,
        () if clause.has(EMPTY) => 1,
        () => 0,
    }
}
