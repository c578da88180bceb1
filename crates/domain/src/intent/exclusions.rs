//! Why a clause that looks like a request is none: a joke, a refusal, the past and so on.

use super::context::ClauseContext;
use super::lexicon::*;

pub(super) fn of(context: &ClauseContext) -> Option<&'static str> {
    let (clause, message) = (context.clause, context.message);
    let verb = clause.positions(VERB).find(|verb| context.is_asked(*verb));
    let pivot =
        verb.or_else(|| clause.positions(OBJECT | EMPTY).last()).unwrap_or(clause.words.len());
    let lead = clause.classes_in(0..pivot);
    let before = message.clauses[..context.index].iter().fold(0, |all, other| all | other.classes);
    let is_lack = clause.has(LACK | EMPTY);
    let is_plea = clause.has(PLEASE | URGE | INTO);
    let is_request = is_plea || is_lack || clause.has(INDEFINITE | SOFTENER);
    // A word bears on the verb only if no new request starts between them.
    let governs = |class: Classes| {
        let last = clause.positions(class).take_while(|at| *at < pivot).last();
        last.is_some_and(|at| clause.unknown_in(at..pivot) <= 4)
    };
    let is_private = clause.has(LEISURE) || message.has(LEISURE) && !clause.has(ARTEFACT);
    // A bakery or a vet uses leisure words for its work.
    let is_work = message.has(AUDIENCE | OCCASION | WORK)
        || clause.has(COMPOSE) && clause.has(ARTEFACT | CONTENT) && is_plea;
    Some(match () {
        () if message.has(JOKE)
            || message.has(COMPLAINT)
                && !(is_plea && context.near(SERIOUS) || clause.has(URGE))
                && !is_lack
                && context.demand() < 4 =>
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
        () if lead & OUTSIDER != 0 && clause.has(VERB) && !clause.has(US | PLEASE) => {
            "it is someone else's work"
        }
        () if lead & ASK != 0
            && lead & WANT == 0
            && !is_plea
            && !is_lack
            && !clause.has(INDEFINITE) =>
        {
            "it asks for information"
        }
        () if is_private && !is_work => "it is not about work",
        () => return None,
    })
}
