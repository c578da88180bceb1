//! Joining the briefs of a long chat's parts. Late corrections win.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stale::scrub;
use crate::compose::Topic;
use crate::facts::{Brief, Fact, FactId, Kind, Question, Status};
use crate::language::folded;

/// What a model sees across parts that code cannot: one thing under two names.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Merging {
    /// Groups of facts that give different values for one thing, where the chat settled on the last.
    #[schemars(length(max = 100))]
    pub corrected: Vec<Vec<FactId>>,
    /// Groups of facts that give different values for one thing, with nothing settled.
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub disputed: Vec<Vec<FactId>>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    pub outline: Vec<Topic>,
}

/// One brief from the parts', in order. Parts overlap, so a fact may come twice.
pub fn join(parts: Vec<Brief>) -> Brief {
    let mut whole = Brief::new(Vec::new(), Vec::new());
    let mut by_origin: HashMap<(Kind, String, String), usize> = HashMap::new();
    let mut standing: HashMap<(Kind, String, Option<String>), Vec<usize>> = HashMap::new();
    for part in parts {
        whole.topic = whole.topic.or(part.topic);
        let earlier = whole.facts.len();
        let mut renamed = HashMap::new();
        let mut added = Vec::new();
        for fact in &part.facts {
            let message =
                fact.sources.first().map(|source| source.message_id.clone()).unwrap_or_default();
            let next = earlier + added.len();
            let first = *by_origin.entry((fact.kind, message, folded(&fact.value))).or_insert(next);
            let at = if first < earlier { first } else { next };
            renamed.insert(fact.id.clone(), Fact::id_at(at));
            if at < earlier {
                // The later part saw more of what followed.
                whole.facts[at].status = fact.status;
            } else {
                added.push(fact.clone());
            }
        }
        whole.facts.extend(added.into_iter().map(|fact| relinked(fact, &renamed)));
        whole.questions.extend(
            part.questions
                .into_iter()
                .map(|question| Question { facts: known(&question.facts, &renamed), ..question }),
        );
        settle_by_subject(&mut whole.facts, earlier, &mut standing);
    }
    tidy(&mut whole);
    whole
}

/// A current fact of the newest part replaces earlier parts' facts about the same thing.
fn settle_by_subject(
    facts: &mut [Fact],
    earlier: usize,
    standing: &mut HashMap<(Kind, String, Option<String>), Vec<usize>>,
) {
    for at in earlier..facts.len() {
        if facts[at].status == Status::Superseded
            || matches!(facts[at].kind, Kind::Risk | Kind::Requirement)
        {
            continue;
        }
        let rivals = standing
            .entry((facts[at].kind, folded(&facts[at].subject), facts[at].series.clone()))
            .or_default();
        if facts[at].status == Status::Current {
            for old in rivals.extract_if(.., |old| *old < earlier) {
                supersede(facts, old, at);
            }
        }
        rivals.push(at);
    }
}

fn supersede(facts: &mut [Fact], old: usize, new: usize) {
    if facts[old].status == Status::Superseded {
        return;
    }
    facts[old].status = Status::Superseded;
    let (before, after) = (facts[old].clone(), &mut facts[new]);
    let same_value = before.value == after.value
        || (before.normalized.is_some() && before.normalized == after.normalized);
    if same_value && before.owner == after.owner {
        // Said again, not changed. `tidy` drops the fact that is left without sources.
        after.supersedes.extend(before.supersedes);
        after.sources.extend(before.sources);
        after.due = after.due.take().or(before.due);
        facts[old].sources.clear();
    } else {
        after.supersedes.push(before.id);
    }
}

/// Applies a model's merging. The latest fact of a group wins, whatever order the model gave.
pub fn apply(brief: &mut Brief, merging: &Merging) -> Vec<Topic> {
    let position: HashMap<FactId, usize> =
        brief.facts.iter().enumerate().map(|(at, fact)| (fact.id.clone(), at)).collect();
    let standing = |facts: &[Fact], group: &[FactId]| {
        let mut found: Vec<usize> = group
            .iter()
            .filter_map(|id| position.get(id).copied())
            .filter(|at| facts[*at].status != Status::Superseded)
            .collect();
        found.sort_unstable();
        found.dedup();
        let comparable =
            found.len() >= 2 && found.iter().all(|at| facts[*at].kind == facts[found[0]].kind);
        if comparable { found } else { Vec::new() }
    };
    for group in &merging.corrected {
        if let Some((last, rest)) = standing(&brief.facts, group).split_last() {
            brief.facts[*last].status = Status::Current;
            for old in rest {
                supersede(&mut brief.facts, *old, *last);
            }
        }
    }
    for group in &merging.disputed {
        let sides = standing(&brief.facts, group);
        let Some(first) = sides.first() else { continue };
        let subject = brief.facts[*first].subject.clone();
        for at in sides {
            (brief.facts[at].status, brief.facts[at].subject) = (Status::Disputed, subject.clone());
        }
    }
    let renamed = tidy(brief);
    scrub(brief);
    merging
        .outline
        .iter()
        .map(|topic| Topic { heading: topic.heading.clone(), facts: known(&topic.facts, &renamed) })
        .collect()
}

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
/// question. Returns each old id's new one.
pub(crate) fn tidy(brief: &mut Brief) -> HashMap<FactId, FactId> {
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
            brief.questions.push(Question {
                text: fact.subject.clone(),
                facts: Vec::new(),
                decider: None,
                sources: Vec::new(),
            });
        }
        brief.questions[at].facts.push(fact.id.clone());
    }
    renamed
}
