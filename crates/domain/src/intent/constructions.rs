//! The grammatical constructions that make a request.

use super::context::ClauseContext;
use super::indirect;
use super::lexicon::*;

/// The width allowed between a verb and its object, which leaves room to describe the object.
const OBJECT_GAP: usize = 16;

/// How the clause makes a request, if it does.
pub(super) fn of(context: &ClauseContext) -> Option<&'static str> {
    Some(match () {
        () if lacks(context) => "a deliverable is due and not begun",
        () if makes(context) => "someone asks for a deliverable to be made",
        () if needs(context) => "a deliverable is needed",
        () if goes_ahead(context) => "a deliverable that was named gets the go-ahead",
        () if elides(context) => "a piece of writing is asked for by its measure word",
        () if indirect::holds(context) => "what is asked for implies a deliverable",
        () => return None,
    })
}

/// 得弄个PPT, 把片子攒出来, "can someone put together a deck".
fn makes(context: &ClauseContext) -> bool {
    let clause = context.clause;
    let after = clause.pairs(VERB, NOUN | SHAPE, OBJECT_GAP).filter(|(verb, noun)| {
        let is_new = clause.classes_in(*verb..*noun) & (INDEFINITE | INTO) != 0;
        let is_other = clause.is_at(noun - 1, OTHER_WORK) && clause.is_at(*noun, LOOSE);
        !clause.is_at(noun + 1, OTHER_WORK)
            && !is_other
            && (is_new || clause.classes_in(verb + 1..*noun) & (HANDLE | OTHER_WORK) == 0)
    });
    let fronted = clause.pairs(NOUN, VERB, 8).filter(|(noun, verb)| {
        clause.classes_in(clause.after(*noun)) & (OTHER_WORK | LEISURE) == 0
            && clause.classes_in(noun + 1..*verb) & HANDLE == 0
            && clause.unknown_in(clause.after(*verb)) <= 3
    });
    // Whatever the verb, 成 and "into" say that something is made: 存成文档.
    let converts = clause.pairs(INTO, ARTEFACT, 2).any(|(into, noun)| {
        into > 0
            && clause.classes_in(into..clause.words.len().min(noun + 2)) & ASPECT == 0
            && (clause.has(PLEASE | WANT | URGE) || context.message.has(SOURCE))
    });
    converts
        || after
            .chain(fronted.map(|(noun, verb)| (verb, noun)))
            .any(|(verb, noun)| context.is_deliverable(noun) && context.is_asked(verb))
}

/// 拢成一篇, 写一份能公示的: the measure word stands for the noun.
fn elides(context: &ClauseContext) -> bool {
    let clause = context.clause;
    clause.pairs(VERB, THING, 2).any(|(verb, measure)| {
        let rest = &clause.words[measure + 1..];
        let has_no_noun = clause.unknown_in(clause.after(measure)) == 0
            || rest.last().is_some_and(|word| word.is(ASPECT));
        clause.is_at(measure, INDEFINITE)
            && has_no_noun
            && clause.classes_in(verb..measure) & COMPOSE != 0
            && context.is_asked(verb)
    })
}

/// 缺张图, 他要书面的, "a one-pager would help".
fn needs(context: &ClauseContext) -> bool {
    let clause = context.clause;
    let wanted = clause.pairs(WANT, NOUN | SHAPE, OBJECT_GAP).any(|(want, noun)| {
        let between = clause.classes_in(want..noun);
        let is_new = between & INDEFINITE != 0 || clause.is_at(noun, SHAPE | INDEFINITE);
        let is_last = clause.words[noun + 1..].iter().all(|word| word.is(FILLER | ASPECT));
        let is_plain = clause.words[want + 1..noun].iter().all(|word| word.is(HAVE | WANT));
        let is_demanded = is_last
            && (clause.classes_in(0..want) & AUDIENCE != 0
                || clause.words[want].width > 1 && clause.is_at(noun, ARTEFACT | FORMAL)
                || context.message.has(TIME));
        let is_bare = between & (HANDLE | DEFINITE) == 0
            && !clause.is_at(want + 1, ASPECT)
            && (is_plain || is_demanded);
        let is_part = clause.is_at(noun + 1, HANDLE | OTHER_WORK) && !is_new;
        let is_event = clause.is_at(noun, OCCASION) && !is_new;
        (is_new || is_bare)
            && !(is_part || is_event)
            && between & (OTHER_WORK | LEISURE) == 0
            && clause.classes_in(noun.saturating_sub(1)..noun) & DEFINITE == 0
            && context.is_deliverable(noun)
    });
    let welcome = clause.pairs(INDEFINITE | HAVE, NOUN | SHAPE, 8).any(|(_, noun)| {
        let is_hoped = clause.words.iter().any(|word| word.is(URGE) && word.is(WANT));
        let is_begged = (clause.has(PLEASE)
            || clause.is_question && clause.has(MODAL) && !clause.has(ASK))
            && clause.is_at(noun, ARTEFACT)
            && clause.follows(INDEFINITE, ARTEFACT, 2);
        (is_hoped || is_begged && !clause.has(HANDLE | DEFINITE)) && context.is_deliverable(noun)
    });
    wanted || welcome
}

/// 纪要还没人写, "we pitch on Friday and have nothing to show".
fn lacks(context: &ClauseContext) -> bool {
    let clause = context.clause;
    if clause.has(OTHER_WORK | LEISURE) || !clause.has(LACK | EMPTY) {
        return false;
    }
    let is_bare = clause.unknown_width() <= 2 && !clause.has(WORK | NUMBER);
    let is_named = clause.positions(NOUN | SHAPE).any(|at| context.is_deliverable(at));
    let is_due = context.near(ARTEFACT | FORMAL | OCCASION) || context.demand() >= 3;
    let is_unbegun = clause.has(EMPTY)
        || clause.words.iter().any(|word| word.is(LACK) && word.is(START))
        || clause
            .pairs(LACK, VERB | START | SHAPE, 4)
            .any(|(_, verb)| !clause.is_at(verb + 1, FINISH));
    let is_unwritten = clause.follows(LACK, COMPOSE, 4) && context.near(SERIOUS)
        || clause.follows(LACK, SHAPE, 4) && context.near(SERIOUS)
        || clause.has(OCCASION) && clause.follows(LACK, VERB, 2);
    let trails = |lack: usize| clause.words[lack + 1..].iter().all(|word| word.is(FILLER));
    let is_absent = clause.positions(LACK).any(trails)
        || clause.pairs(LACK, NOUN | SHAPE, 4).any(|(lack, noun)| {
            clause.classes_in(lack..noun) & (HANDLE | USE | DEFINITE) == 0
                && clause.unknown_in(clause.after(lack)) == 0
                && !clause.is_at(noun, OCCASION)
        });
    // A bare 还没 answers the question before it.
    let answers = context.preceding().next().is_some_and(|question| {
        (question.has(HAVE | VERB) || question.has(NOUN) && question.unknown_width() == 0)
            && !question.has(HANDLE | OTHER_WORK)
            && question.unknown_width() <= 4
    });
    let is_wanted = context.demand() >= 3 || context.near(WANT) && context.near(SERIOUS);
    is_unbegun
        && (is_named
            || is_bare && is_due
            || is_unwritten
            || context.near(OCCASION) && clause.has(EMPTY))
        || is_absent && is_named && is_wanted && !clause.has(HANDLE)
        || is_absent && clause.unknown_width() == 0 && answers && is_due && is_wanted
}

/// 那就写呗, after 没有prd不排期.
fn goes_ahead(context: &ClauseContext) -> bool {
    let clause = context.clause;
    clause.unknown_width() <= 1
        && (clause.has(URGE | WANT | PLEASE) || clause.follows(VERB, INDEFINITE | SOFTENER, 0))
        && clause
            .positions(VERB)
            .any(|verb| context.is_asked(verb) && !clause.is_at(verb + 1, HANDLE))
        && !clause.has(LEISURE | OTHER_WORK)
        && context.preceding().take(4).any(|other| {
            other.has(ARTEFACT | FORMAL | SHAPE) && !other.has(LEISURE | NOT | DONE | BUSY)
        })
}
