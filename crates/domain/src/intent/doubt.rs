//! What keeps words that look like a wish from being one.

use super::lexicon::*;
use super::setting::Setting;

pub(super) fn of(setting: &Setting) -> Option<&'static str> {
    let (clause, line) = (setting.clause, setting.line);
    let verb = clause.places(VERB).find(|verb| setting.is_asked(*verb));
    let pivot = verb.or_else(|| clause.places(OBJECT | EMPTY).last()).unwrap_or(clause.words.len());
    let lead = clause.classes_in(0..pivot);
    let before = line.clauses[..setting.place].iter().fold(0, |all, other| all | other.classes);
    let is_lack = clause.has(LACK | EMPTY);
    let is_plea = clause.has(BID | URGE | INTO);
    let is_request = is_plea || is_lack || clause.has(FRESH | SOFTENER);
    // A word bears on the verb only if no new request starts between them.
    let governs = |class: Classes| {
        let last = clause.places(class).take_while(|at| *at < pivot).last();
        last.is_some_and(|at| clause.foreign_in(at..pivot) <= 4)
    };
    let is_private = clause.has(LEISURE) || line.has(LEISURE) && !clause.has(ARTEFACT);
    // A bakery's or a vet's work is told in the words of leisure.
    let is_work = line.has(AUDIENCE | OCCASION | WORK)
        || clause.has(COMPOSE) && clause.has(ARTEFACT | MATTER) && is_plea;
    Some(match () {
        () if line.has(JOKE)
            || line.has(GRIPE)
                && !(is_plea && setting.near(SERIOUS) || clause.has(URGE))
                && !is_lack
                && setting.call() < 4 =>
        {
            "it is a joke or a complaint"
        }
        () if governs(NOT) || clause.has(DROP) || clause.follows(NOUN, NOT, 2) => {
            "it is turned down"
        }
        () if clause.has(LATER) || before & LATER != 0 && is_lack => "it is put off",
        () if governs(DONE) && !is_lack || clause.follows(VERB, FINISH, 0) && verb.is_none() => {
            "it is done"
        }
        () if governs(BUSY) && !is_lack => "someone is making it",
        () if (lead & IF != 0 || before & IF != 0 && !is_plea) && !clause.has(URGE) => {
            "it is hypothetical"
        }
        () if lead & PAST != 0 && !clause.has(SOURCE | INTO)
            || before & PAST != 0 && !is_plea
            || lead & HABIT != 0 && !is_request =>
        {
            "it is about the past or a habit"
        }
        () if lead & OUTSIDER != 0 && clause.has(VERB) && !clause.has(US | BID) => {
            "it is someone else's work"
        }
        () if lead & ASK != 0 && lead & WANT == 0 && !is_plea && !is_lack && !clause.has(FRESH) => {
            "it asks for information"
        }
        () if is_private && !is_work => "it is not about work",
        () => return None,
    })
}
