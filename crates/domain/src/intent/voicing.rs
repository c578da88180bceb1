//! The constructions that voice a wish.

use super::implying;
use super::lexicon::*;
use super::setting::Setting;

/// Beats between a verb and its object, which leave room for a description of the object.
const OBJECT_GAP: usize = 16;

/// How the clause voices a wish, if it does.
pub(super) fn of(setting: &Setting) -> Option<&'static str> {
    Some(match () {
        () if lacks(setting) => "a deliverable is due and not begun",
        () if makes(setting) => "someone asks for a deliverable to be made",
        () if needs(setting) => "a deliverable is needed",
        () if goes_ahead(setting) => "a deliverable that was named gets the go-ahead",
        () if elides(setting) => "a piece of writing is asked for by its measure word",
        () if implying::holds(setting) => "what is asked for implies a deliverable",
        () => return None,
    })
}

/// 得弄个PPT, 把片子攒出来, "can someone put together a deck".
fn makes(setting: &Setting) -> bool {
    let clause = setting.clause;
    let after = clause.pairs(VERB, NOUN | SHAPE, OBJECT_GAP).filter(|(verb, noun)| {
        let is_new = clause.classes_in(*verb..*noun) & (FRESH | INTO) != 0;
        let is_other = clause.is_at(noun - 1, CHORE) && clause.is_at(*noun, LOOSE);
        !clause.is_at(noun + 1, CHORE)
            && !is_other
            && (is_new || clause.classes_in(verb + 1..*noun) & (HANDLE | CHORE) == 0)
    });
    let fronted = clause.pairs(NOUN, VERB, 8).filter(|(noun, verb)| {
        clause.classes_in(clause.after(*noun)) & (CHORE | LEISURE) == 0
            && clause.classes_in(noun + 1..*verb) & HANDLE == 0
            && clause.foreign_in(clause.after(*verb)) <= 3
    });
    // Whatever the verb, 成 and "into" say that something is made: 存成文档.
    let converts = clause.pairs(INTO, ARTEFACT, 2).any(|(into, noun)| {
        into > 0
            && clause.classes_in(into..clause.words.len().min(noun + 2)) & ASPECT == 0
            && (clause.has(BID | WANT | URGE) || setting.line.has(SOURCE))
    });
    converts
        || after
            .chain(fronted.map(|(noun, verb)| (verb, noun)))
            .any(|(verb, noun)| setting.is_deliverable(noun) && setting.is_asked(verb))
}

/// 拢成一篇, 写一份能公示的: the measure word stands for the noun.
fn elides(setting: &Setting) -> bool {
    let clause = setting.clause;
    clause.pairs(VERB, THING, 2).any(|(verb, measure)| {
        let rest = &clause.words[measure + 1..];
        let has_no_noun = clause.foreign_in(clause.after(measure)) == 0
            || rest.last().is_some_and(|word| word.is(ASPECT));
        clause.is_at(measure, FRESH)
            && has_no_noun
            && clause.classes_in(verb..measure) & COMPOSE != 0
            && setting.is_asked(verb)
    })
}

/// 缺张图, 他要书面的, "a one-pager would help".
fn needs(setting: &Setting) -> bool {
    let clause = setting.clause;
    let wanted = clause.pairs(WANT, NOUN | SHAPE, OBJECT_GAP).any(|(want, noun)| {
        let between = clause.classes_in(want..noun);
        let is_new = between & FRESH != 0 || clause.is_at(noun, SHAPE | FRESH);
        let is_last = clause.words[noun + 1..].iter().all(|word| word.is(FILLER | ASPECT));
        let is_plain = clause.words[want + 1..noun].iter().all(|word| word.is(HAVE | WANT));
        let is_demanded = is_last
            && (clause.classes_in(0..want) & AUDIENCE != 0
                || clause.words[want].beats > 1 && clause.is_at(noun, ARTEFACT | FORMAL)
                || setting.line.has(TIME));
        let is_bare = between & (HANDLE | KNOWN) == 0
            && !clause.is_at(want + 1, ASPECT)
            && (is_plain || is_demanded);
        let is_part = clause.is_at(noun + 1, HANDLE | CHORE) && !is_new;
        let is_event = clause.is_at(noun, OCCASION) && !is_new;
        (is_new || is_bare)
            && !(is_part || is_event)
            && between & (CHORE | LEISURE) == 0
            && clause.classes_in(noun.saturating_sub(1)..noun) & KNOWN == 0
            && setting.is_deliverable(noun)
    });
    let welcome = clause.pairs(FRESH | HAVE, NOUN | SHAPE, 8).any(|(_, noun)| {
        let is_hoped = clause.words.iter().any(|word| word.is(URGE) && word.is(WANT));
        let is_begged = (clause.has(BID)
            || clause.is_question && clause.has(MODAL) && !clause.has(ASK))
            && clause.is_at(noun, ARTEFACT)
            && clause.follows(FRESH, ARTEFACT, 2);
        (is_hoped || is_begged && !clause.has(HANDLE | KNOWN)) && setting.is_deliverable(noun)
    });
    wanted || welcome
}

/// 纪要还没人写, "we pitch on Friday and have nothing to show".
fn lacks(setting: &Setting) -> bool {
    let clause = setting.clause;
    if clause.has(CHORE | LEISURE) || !clause.has(LACK | EMPTY) {
        return false;
    }
    let is_bare = clause.foreign_beats() <= 2 && !clause.has(WORK | NUMBER);
    let is_named = clause.places(NOUN | SHAPE).any(|at| setting.is_deliverable(at));
    let is_due = setting.near(ARTEFACT | FORMAL | OCCASION) || setting.call() >= 3;
    let is_unbegun = clause.has(EMPTY)
        || clause.words.iter().any(|word| word.is(LACK) && word.is(START))
        || clause
            .pairs(LACK, VERB | START | SHAPE, 4)
            .any(|(_, verb)| !clause.is_at(verb + 1, FINISH));
    let is_unwritten = clause.follows(LACK, COMPOSE, 4) && setting.near(SERIOUS)
        || clause.follows(LACK, SHAPE, 4) && setting.near(SERIOUS)
        || clause.has(OCCASION) && clause.follows(LACK, VERB, 2);
    let trails = |lack: usize| clause.words[lack + 1..].iter().all(|word| word.is(FILLER));
    let is_absent = clause.places(LACK).any(trails)
        || clause.pairs(LACK, NOUN | SHAPE, 4).any(|(lack, noun)| {
            clause.classes_in(lack..noun) & (HANDLE | USE | KNOWN) == 0
                && clause.foreign_in(clause.after(lack)) == 0
                && !clause.is_at(noun, OCCASION)
        });
    // A bare 还没 answers the question before it.
    let answers = setting.preceding().next().is_some_and(|question| {
        (question.has(HAVE | VERB) || question.has(NOUN) && question.foreign_beats() == 0)
            && !question.has(HANDLE | CHORE)
            && question.foreign_beats() <= 4
    });
    let is_wanted = setting.call() >= 3 || setting.near(WANT) && setting.near(SERIOUS);
    is_unbegun
        && (is_named
            || is_bare && is_due
            || is_unwritten
            || setting.near(OCCASION) && clause.has(EMPTY))
        || is_absent && is_named && is_wanted && !clause.has(HANDLE)
        || is_absent && clause.foreign_beats() == 0 && answers && is_due && is_wanted
}

/// 那就写呗, after 没有prd不排期.
fn goes_ahead(setting: &Setting) -> bool {
    let clause = setting.clause;
    clause.foreign_beats() <= 1
        && (clause.has(URGE | WANT | BID) || clause.follows(VERB, FRESH | SOFTENER, 0))
        && clause.places(VERB).any(|verb| setting.is_asked(verb) && !clause.is_at(verb + 1, HANDLE))
        && !clause.has(LEISURE | CHORE)
        && setting.preceding().take(4).any(|other| {
            other.has(ARTEFACT | FORMAL | SHAPE) && !other.has(LEISURE | NOT | DONE | BUSY)
        })
}
