//! Words whose classes depend on their neighbours.

use super::lexicon::*;
use super::parse::Clause;

pub(super) fn settle(clause: &mut Clause) {
    for at in 0..clause.words.len() {
        let classes = sense(clause, at);
        clause.words[at].classes = classes;
        clause.classes |= classes;
    }
}

fn sense(clause: &Clause, at: usize) -> Classes {
    let word = &clause.words[at];
    let before = clause.classes_in(at.saturating_sub(1)..at);
    let next_is = |any: Classes| clause.is_at(at + 1, any);
    let is_requested = before & (PLEASE | WANT) != 0;
    let acts = || {
        let next = clause.after(at + 1).find(|next| !clause.is_at(*next, TIME));
        next.is_some_and(|next| clause.is_at(next, VERB))
    };
    let ends_compound = at > 0 && (before == 0 || before & (WORK | CONTENT | AUDIENCE) != 0)
        || before & INDEFINITE != 0 && word.is(NOUN);
    let takes_object =
        next_is(SOFTENER | INTO | DEFINITE | ASK | US) && before & (INDEFINITE | DEFINITE) == 0;
    let is_need_possible = || {
        clause.classes_in(clause.after(at + 1)) & (VERB | HAVE | INDEFINITE | PLEASE | OBJECT | USE)
            != 0
    };
    match () {
        () if word.is(UN | LACK) && next_is(VERB | NOUN) && is_negated_again(clause, at) => WANT,
        () if word.is(UN) && (next_is(VERB | WANT | NOUN) || at + 1 == clause.words.len()) => {
            word.classes | NOT
        }
        () if word.is(DOER) && !is_requested && acts() => BUSY | FILLER,
        () if word.is(SUFFIX) && !ends_compound => word.classes & FILLER,
        () if word.is(GERUND) && !is_requested => word.classes & !VERB | BUSY,
        () if word.is(VERBAL) && takes_object => word.classes & FORM | COMPOSE,
        () if word.is(PAGE) && before & NUMBER != 0 => word.classes | SHAPE | INDEFINITE,
        // 摆个鱼骨: whatever comes before a measure word and a deliverable is a verb of making.
        () if word.classes == 0 && word.width == 1 && introduces_a_noun(clause, at + 1) => MAKE,
        // The 得 of 吹得没边 is not "need", since nothing follows that could be needed.
        () if word.is(ASPECT) && at > 0 && before == 0 && !is_need_possible() => {
            word.classes & !WANT
        }
        // Nor is the 得 of 画得真好.
        () if word.is(ASPECT) && before & VERB != 0 => word.classes & !WANT,
        () => word.classes,
    }
}

fn introduces_a_noun(clause: &Clause, at: usize) -> bool {
    let is_measure =
        clause.words.get(at).is_some_and(|word| word.is(INDEFINITE) && word.width == 1);
    is_measure
        && clause.is_at(at + 1, NOUN)
        && !clause.is_at(at + 1, OCCASION | SUFFIX)
        && clause.words[at + 2..].iter().all(|word| word.is(FILLER | URGE | AUDIENCE | USE | NOUN))
}

/// Two negations make a need: 不写个东西推不动, 没有prd不排期.
fn is_negated_again(clause: &Clause, at: usize) -> bool {
    clause.after(at + 2).any(|next| {
        clause.is_at(next, CONFUSION) || clause.is_at(next, UN) && !clause.is_at(next + 1, VERB)
    })
}
