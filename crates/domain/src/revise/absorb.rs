//! Adding to the brief the facts that an instruction states.

use std::collections::HashMap;

use super::clauses::{NAMES_A_PART, is_conditional, pattern};
use super::fact_rules::standing;
use super::{Reviser, is_instruction};
use crate::chat::Message;
use crate::extract;
use crate::facts::{Fact, Kind, Source};
use crate::language::folded;
use crate::language::naming::{best, is_telling, likeness};
use crate::language::patterns::patterns;

patterns! { pattern:
    /// A denial, or a step from a value that no rule found, states no value.
    NO_STATEMENT = r"不是|不要|不用|(?:[加减涨降砍]|提高|[上下]调|降低|减少|减掉|砍掉|提前|推迟|延后)了? ?\W?[0-9<numerals>]|\b(?:not|don.?t)\b|^(?:increase|raise|decrease|reduce|lower|cut|push|delay) .* by |^(?:push|delay|postpone|move|bring|pull) .*<period>";
}

/// Says whether the words stated any fact.
pub fn absorb(reviser: &mut Reviser, words: &str, source: &Source) -> bool {
    if NAMES_A_PART.is_match(words) || is_conditional(words) || NO_STATEMENT.is_match(words) {
        return false;
    }
    let Source { message_id: id, sender, time, .. } = source.clone();
    let read = extract::stated(&[Message { id, sender, time, text: words.into(), reply_to: None }]);
    // A request about the wording reads like a requirement, a decision, or work with no owner.
    let stated = |fact: &&Fact| match fact.kind {
        Kind::Action => fact.owner.is_some(),
        kind => matches!(kind, Kind::Date | Kind::Amount | Kind::Metric | Kind::Process),
    };
    let mut new: Vec<_> = read.current().filter(stated).cloned().collect();
    if let [only] = &new[..]
        && matches!(only.kind, Kind::Date | Kind::Amount | Kind::Metric)
    {
        // A second value for a known subject would contradict the first.
        let subject = folded(&only.subject);
        let same = |old: &&Fact| {
            (old.kind == Kind::Date) == (only.kind == Kind::Date)
                && old.normalized.is_some()
                && folded(&old.subject).contains(&subject)
        };
        let known: Vec<_> = standing(&reviser.brief).filter(same).collect();
        if !known.is_empty() || !is_telling(&subject) {
            let meant = best(known.into_iter(), |old| likeness(&old.subject, &subject));
            let id = meant.map(|old| old.id.clone());
            return id.and_then(|id| reviser.set_value(&id, &only.value, source)).is_some();
        }
    }
    // A change whose subject is not known would leave the old value standing beside the new.
    if new.iter().any(|fact| !fact.supersedes.is_empty()) || is_instruction(words) {
        return false;
    }
    new.sort_by_key(|fact| fact.due.is_some());
    let found = !new.is_empty();
    reviser.change_facts(|brief| {
        let mut ids = HashMap::new();
        for fact in new {
            let due = fact.due.as_ref().and_then(|due| ids.get(due).cloned());
            ids.insert(fact.id.clone(), brief.add(Fact { due, ..fact }));
        }
    });
    found
}
