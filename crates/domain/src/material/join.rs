//! One brief from a task's sources and its talk.

use std::collections::HashMap;

use super::Excerpt;
use crate::compose::Topic;
use crate::extract::values::scan;
use crate::facts::{Brief, Fact, FactId, Status};
use crate::language::folded;
use crate::proposal::merge::tidy;

/// They tell no two things apart: 上线日期 is 上线, and the total budget is the budget.
const IDLE_WORDS: [&str; 9] = ["日期", "时间", "总额", "总", "正式", "date", "total", "the ", " "];

/// The sources come first, so that wherever the later fact wins, the talk does.
pub fn join(sources: Vec<Brief>, talk: Brief) -> Brief {
    let mut whole = Brief::new(Vec::new(), Vec::new());
    whole.topic = talk.topic.clone().filter(|_| !talk.facts.is_empty());
    sources.into_iter().for_each(|source| append(&mut whole, source));
    let written = whole.facts.len();
    append(&mut whole, talk);
    compare(&mut whole, written);
    tidy(&mut whole);
    whole
}

/// A section of the outline for each table, since no model is shown them before it writes.
pub fn tables(brief: &Brief) -> Vec<Topic> {
    let tables = brief.facts.chunk_by(|a, b| a.table() == b.table());
    let topic = |cells: &[Fact]| {
        let heading = cells[0].table().and(cells[0].section.clone())?;
        Some(Topic { heading, facts: cells.iter().map(|cell| cell.id.clone()).collect() })
    };
    tables.filter_map(topic).collect()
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

/// Where the talk gives another value than a source, it has either corrected that very value, or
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

impl Excerpt {
    /// A model's verified reading of [`Self::messages`], cited to its places, with the facts that
    /// the rules read from the tables.
    pub fn with_reading(&self, mut read: Brief, mut by_rules: Brief) -> Brief {
        let position: HashMap<&str, usize> =
            self.passages.iter().enumerate().map(|(at, passage)| (&*passage.id, at)).collect();
        let passage = |id: &str| position.get(id).map(|at| &self.passages[*at]);
        for fact in &mut read.facts {
            let first = fact.sources.first().and_then(|source| passage(&source.message_id));
            fact.section = first.map(|passage| passage.section.clone());
        }
        // A question in a document waits for nobody's answer.
        read.questions.retain(|question| !question.facts.is_empty());
        let stated = read.facts.iter_mut().flat_map(|fact| &mut fact.sources);
        for source in stated.chain(read.questions.iter_mut().flat_map(|asked| &mut asked.sources)) {
            if let Some(passage) = passage(&source.message_id) {
                *source = self.source(passage, &source.quote);
            }
        }
        by_rules.facts.retain(|fact| fact.axis.is_some());
        let mut whole = Brief::new(Vec::new(), Vec::new());
        append(&mut whole, by_rules);
        append(&mut whole, read);
        whole.facts.sort_by_key(|fact| {
            fact.sources.first().and_then(|source| position.get(&*source.message_id).copied())
        });
        tidy(&mut whole);
        whole
    }
}
