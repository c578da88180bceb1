//! One brief from a task's sources and its chat.

use std::collections::HashMap;

use super::tidy::tidy;
use crate::facts::{Brief, Fact, FactId, Status};
use crate::language::folded;
use crate::language::values::scan;

/// Words to ignore when subjects are compared: 上线日期 is 上线, and the total budget is the budget.
const IDLE_WORDS: [&str; 9] = ["日期", "时间", "总额", "总", "正式", "date", "total", "the ", " "];

/// The sources come first, so the chat wins wherever the later fact does.
pub fn join(sources: Vec<Brief>, chat: Brief) -> Brief {
    let mut whole = Brief::new(Vec::new(), Vec::new());
    whole.topic = chat.topic.clone().filter(|_| !chat.facts.is_empty());
    sources.into_iter().for_each(|source| append(&mut whole, source));
    let written = whole.facts.len();
    append(&mut whole, chat);
    compare(&mut whole, written);
    tidy(&mut whole);
    whole
}

fn append(whole: &mut Brief, mut part: Brief) {
    let ids = part.facts.iter().zip(whole.facts.len()..);
    let renamed: HashMap<FactId, FactId> =
        ids.map(|(fact, at)| (fact.id.clone(), Fact::id_at(at))).collect();
    let facts = part.facts.iter_mut().flat_map(|fact| {
        std::iter::once(&mut fact.id).chain(&mut fact.supersedes).chain(&mut fact.due)
    });
    for id in facts.chain(part.questions.iter_mut().flat_map(|question| &mut question.facts)) {
        *id = renamed.get(id).cloned().unwrap_or_default();
    }
    whole.topic = whole.topic.take().or(part.topic);
    whole.facts.extend(part.facts);
    whole.questions.extend(part.questions);
}

/// Where the chat gives another value than a source, it has either corrected that very value, or
/// the two are in dispute.
fn compare(brief: &mut Brief, written: usize) {
    let key = |fact: &Fact| {
        let name =
            IDLE_WORDS.iter().fold(folded(&fact.subject), |name, word| name.replace(word, ""));
        (fact.kind, name)
    };
    let comparable =
        |fact: &Fact| fact.status == Status::Current && fact.is_quantity() && fact.stands_alone();
    let mut stated: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, fact) in brief.facts[..written].iter().enumerate().filter(|(_, f)| comparable(f)) {
        stated.entry(key(fact)).or_default().push(at);
    }
    for said in written..brief.facts.len() {
        let new = &brief.facts[said];
        let rivals = stated.get(&key(new)).filter(|_| comparable(new) && new.series.is_none());
        // A subject that a source uses twice names two things.
        let Some(&[old]) = rivals.map(Vec::as_slice) else { continue };
        let time = new.sources.first().and_then(|source| source.time);
        let Some(value) = scan(&brief.facts[old].value, time).pop() else { continue };
        let units_differ = value.unit.is_some() && new.unit.is_some() && value.unit != new.unit;
        if value.normalized.is_none() || new.normalized.is_none() || units_differ {
            continue;
        }
        if value.normalized == new.normalized || brief.facts[old].status != Status::Current {
            continue;
        }
        let history = std::iter::successors(brief.former(new), |former| brief.former(former));
        if history.take(brief.facts.len()).any(|former| former.normalized == value.normalized) {
            let id = brief.facts[old].id.clone();
            brief.facts[old].status = Status::Superseded;
            brief.facts[said].supersedes.insert(0, id);
        } else {
            brief.facts[old].subject = brief.facts[said].subject.clone();
            (brief.facts[old].status, brief.facts[said].status) =
                (Status::Disputed, Status::Disputed);
        }
    }
}
