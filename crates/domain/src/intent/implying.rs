//! Wishes that fit no construction: 把结论攒成一份给他带着, "the board will expect something".
//! Someone must press for something, and the less the message says of a deliverable, the more the
//! talk around must call for one.

use super::lexicon::*;
use super::reading::Clause;
use super::setting::Setting;

const ENOUGH: usize = 4;

pub(super) fn holds(setting: &Setting) -> bool {
    let (clause, line) = (setting.clause, setting.line);
    let Some(head) = pressing(setting) else { return false };
    let rest = clause.classes_in(clause.after(head));
    let is_other_work = rest & (CHORE | LEISURE) != 0 && rest & INTO == 0
        || clause.has(CHORE) && !clause.has(MATTER | SOURCE | OBJECT);
    let is_idle = setting.near(LEISURE) && !line.has(SERIOUS);
    if is_other_work || is_idle || handles_a_file(setting) {
        return false;
    }
    // 画个笑脸吧 has an object of its own, which the talk around cannot turn into work.
    let has_own_object = clause.foreign_in(clause.after(head)) >= 2;
    if has_own_object && !line.has(SERIOUS | NOUN | SHAPE | USE) && setting.call() < 4 {
        return false;
    }
    let said = said(setting, head);
    let is_plain = clause.has(ARTEFACT | FORMAL) && clause.is_at(head, WANT);
    said > 0 && said + setting.call() >= ENOUGH && (is_plain || setting.near(SERIOUS))
}

/// The place of the word that presses for something.
fn pressing(setting: &Setting) -> Option<usize> {
    let clause = setting.clause;
    let asked = clause.places(VERB).find(|verb| setting.is_asked(*verb));
    let lacking = clause.places(LACK).find(|at| {
        clause.foreign_in(clause.after(*at)) <= 1 && !clause.is_at(at + 1, MATTER | HANDLE)
    });
    let wanting = clause
        .places(WANT | EMPTY)
        .find(|at| !clause.is_at(at + 1, HANDLE) || clause.is_at(at + 1, USE));
    let is_proposed = (clause.has(URGE) || clause.is_question && clause.has(MODAL))
        && is_new(clause)
        && !clause.has(HANDLE)
        || clause.follows(SHAPE, SOFTENER, 3)
        || clause.follows(COMPOSE, SHAPE, 1);
    let proposed = clause.places(OBJECT).next().filter(|_| is_proposed);
    asked.or(wanting).or(lacking).or(proposed).or(clause.places(BID).next())
}

fn is_new(clause: &Clause) -> bool {
    clause.has(INTO | SHAPE) || clause.follows(FRESH, OBJECT, 8) || clause.follows(VERB, FRESH, 0)
}

/// 文档权限给我开一下 is about a file that exists.
fn handles_a_file(setting: &Setting) -> bool {
    let clause = setting.clause;
    let is_old = |clause: &Clause| {
        let is_handled = clause.words.iter().any(|word| word.is(HANDLE) && !word.is(WANT));
        clause.has(NOUN) && (is_handled || clause.follows(KNOWN, NOUN, 0)) && !is_new(clause)
    };
    is_old(clause)
        || !is_new(clause) && !clause.has(COMPOSE) && setting.line.clauses.iter().any(is_old)
}

/// How much the message itself says of a deliverable, from 0 to 4.
fn said(setting: &Setting, head: usize) -> usize {
    let (clause, line) = (setting.clause, setting.line);
    let rest = clause.classes_in(clause.after(head));
    let is_verb = clause.is_at(head, VERB);
    let is_bare = clause.foreign_in(clause.after(head)) <= 1 && rest & NUMBER == 0;
    let has_purpose = line.clauses[setting.place..].iter().any(|clause| clause.has(USE));
    let has_content = clause.has(MATTER | SOURCE);
    let is_thing =
        clause.places(NOUN).any(|at| !clause.is_at(at, OCCASION) || clause.follows(FRESH, NOUN, 4));
    let is_object = is_thing && (rest & NOUN != 0 || is_bare);
    let is_named_later =
        line.clauses[setting.place + 1..].iter().any(|next| next.has(ARTEFACT | FORMAL));
    let is_demanded = clause.is_at(head, WANT) && clause.classes_in(0..head) & AUDIENCE != 0;
    let composes = rest & COMPOSE != 0;
    match () {
        // With no verb of making, a request is for a deliverable only if it is to be shown.
        () if clause.is_at(head, BID) && !clause.follows(FRESH, OBJECT, 2) => {
            3 * usize::from(clause.follows(AUDIENCE, USE, 0) && line.has(MATTER | SOURCE))
        }
        () if composes
            && (is_bare || has_content || rest & (THING | INTO | FRESH | SOFTENER) != 0) =>
        {
            4
        }
        () if rest & SHAPE != 0 || is_object && clause.has(ARTEFACT | FORMAL | FRESH) => 4,
        () if rest & THING != 0 && (has_purpose || clause.has(INTO | FRESH)) => 3,
        () if composes || is_object || line.has(SHAPE) => 3,
        () if is_verb && is_bare && setting.near(OCCASION) => 3,
        () if is_named_later && !line.has(CHORE) => 2,
        () if clause.has(THING) || is_verb && (has_purpose || has_content && is_bare) => 2,
        () if rest & USE != 0 && (has_content || clause.has(HAVE | FRESH)) && !line.has(CHORE) => 2,
        () if is_demanded && rest & FRESH != 0 && !line.has(CHORE) => 1 + usize::from(has_content),
        () if is_verb && rest & NUMBER == 0 && (is_bare || is_new(clause)) => 1,
        () if clause.has(EMPTY) => 1,
        () => 0,
    }
}
