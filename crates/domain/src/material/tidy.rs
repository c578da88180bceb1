//! Renumbering a joined brief.

use std::collections::{HashMap, HashSet};

use crate::facts::{Brief, Fact, FactId, Kind, Question, Status};

fn known(ids: &[FactId], renamed: &HashMap<FactId, FactId>) -> Vec<FactId> {
    ids.iter().filter_map(|id| renamed.get(id).cloned()).collect()
}

fn relinked(fact: Fact, renamed: &HashMap<FactId, FactId>) -> Fact {
    let id = renamed[&fact.id].clone();
    let mut supersedes = known(&fact.supersedes, renamed);
    supersedes.retain(|old| *old != id);
    Fact { due: fact.due.and_then(|due| renamed.get(&due).cloned()), supersedes, id, ..fact }
}

/// Numbers the facts by position, drops links that lead nowhere, and gives every disputed fact one
/// question.
pub(super) fn tidy(brief: &mut Brief) {
    brief.facts.retain(|fact| !fact.sources.is_empty());
    let renamed: HashMap<_, _> = brief
        .facts
        .iter()
        .enumerate()
        .map(|(at, fact)| (fact.id.clone(), Fact::id_at(at)))
        .collect();
    brief.facts =
        std::mem::take(&mut brief.facts).into_iter().map(|fact| relinked(fact, &renamed)).collect();

    // A deadline follows its date's corrections, and only a date can be one.
    let successor: HashMap<FactId, FactId> = brief
        .facts
        .iter()
        .flat_map(|fact| fact.supersedes.iter().map(|old| (old.clone(), fact.id.clone())))
        .collect();
    for at in 0..brief.facts.len() {
        let chain =
            std::iter::successors(brief.facts[at].due.clone(), |due| successor.get(due).cloned());
        brief.facts[at].due = chain.take(successor.len() + 1).find(|due| {
            brief
                .fact(due)
                .is_some_and(|date| date.kind == Kind::Date && date.status != Status::Superseded)
        });
    }

    let mut unasked: HashSet<FactId> = brief
        .facts
        .iter()
        .filter(|fact| fact.status == Status::Disputed)
        .map(|fact| fact.id.clone())
        .collect();
    let mut texts = HashSet::new();
    brief.questions.retain_mut(|question| {
        if question.facts.is_empty() {
            return texts.insert(question.text.clone());
        }
        question.facts = known(&question.facts, &renamed);
        question.facts.retain(|id| unasked.remove(id));
        !question.facts.is_empty()
    });
    let mut by_subject: HashMap<String, usize> = HashMap::new();
    for (at, question) in brief.questions.iter().enumerate() {
        by_subject.extend(
            question.facts.iter().filter_map(|id| Some((brief.fact(id)?.subject.clone(), at))),
        );
    }
    for fact in brief.facts.iter().filter(|fact| unasked.contains(&fact.id)) {
        let at = *by_subject.entry(fact.subject.clone()).or_insert(brief.questions.len());
        if at == brief.questions.len() {
            brief.questions.push(Question::new(&fact.subject, Vec::new()));
        }
        brief.questions[at].facts.push(fact.id.clone());
    }
}
