//! Superseded dates and figures in a model's words. The message of a correction often holds the
//! old value too, so being in a source does not clear one.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::support::same;
use crate::extract::values::{Value, scan};
use crate::facts::{Brief, Fact, Source, Status};
use crate::language::{Language, capitalized, folded};

/// Up to here a number is too common to be taken for an old value on sight.
const COMMON: f64 = 12.0;

pub struct Stale<'a>(Vec<Old<'a>>);

struct Old<'a> {
    fact: &'a Fact,
    /// Where it was stated or replaced.
    messages: HashSet<&'a str>,
}

fn states(fact: &Fact, value: &Value, text: &str) -> bool {
    if fact.normalized.is_none() {
        return folded(&fact.value) == folded(&text[value.span.clone()]);
    }
    fact.normalized == value.normalized && {
        let (normalized, unit) = (fact.normalized.clone(), fact.unit.clone());
        same(value, &Value { span: 0..0, kind: fact.kind, normalized, unit })
    }
}

impl<'a> Stale<'a> {
    pub fn of(brief: &'a Brief) -> Self {
        let mut messages: HashMap<&str, HashSet<&str>> = HashMap::new();
        for fact in &brief.facts {
            let own = (fact.status == Status::Superseded).then_some(&fact.id);
            for old in fact.supersedes.iter().chain(own) {
                let cited = fact.sources.iter().map(|source| source.message_id.as_str());
                messages.entry(old).or_default().extend(cited);
            }
        }
        let olds = brief
            .facts
            .iter()
            .filter(|fact| fact.status == Status::Superseded && fact.is_quantity());
        let old = |fact: &'a Fact| Old {
            fact,
            messages: messages.remove(fact.id.as_str()).unwrap_or_default(),
        };
        Self(olds.map(old).collect())
    }

    /// The first old value in `words`, which stand on the `live` facts and on `sources`. The same
    /// day or figure said of something else is not one.
    pub fn find(
        &self,
        words: &str,
        live: &[&Fact],
        sources: &[&Source],
    ) -> Option<(Range<usize>, &'a Fact)> {
        let at = sources.first().copied().or(self.0.first()?.fact.sources.first())?.time;
        scan(words, at).into_iter().find_map(|value| {
            let meant = |old: &&Old| {
                let (shared, others): (Vec<&Source>, Vec<&Source>) = sources
                    .iter()
                    .partition(|source| old.messages.contains(source.message_id.as_str()));
                let holds = |source: &&Source| {
                    let values = scan(&source.quote, source.time);
                    values.iter().any(|other| states(old.fact, other, &source.quote))
                };
                let common = old.fact.number().is_some_and(|number| number <= COMMON);
                (!common || shared.iter().any(holds)) && !others.iter().any(holds)
            };
            let old = self.0.iter().filter(|old| states(old.fact, &value, words)).find(meant)?;
            let current = live.iter().any(|fact| states(fact, &value, words));
            (!current).then_some((value.span, old.fact))
        })
    }

    fn without(&self, label: &str, live: &[&Fact], sources: &[&Source]) -> String {
        let mut label = label.to_owned();
        while let Some((span, _)) = self.find(&label, live, sources) {
            label.replace_range(span, "");
        }
        label.trim().to_owned()
    }
}

/// A statement made of checked parts alone, for a fact whose own sentence cannot stand.
pub(super) fn plain_statement(fact: &Fact) -> String {
    let (subject, value) = (folded(&fact.subject), folded(&fact.value));
    match Language::of(&fact.subject) {
        _ if subject.contains(&value) => fact.subject.clone(),
        _ if value.contains(&subject) => capitalized(&fact.value),
        Language::Zh => format!("{}：{}", fact.subject, fact.value),
        Language::En => format!("{}: {}", fact.subject, fact.value),
    }
}

/// Takes old values out of all that a model worded in a brief. Code adds the history itself.
pub(super) fn scrub(brief: &mut Brief) {
    let before = brief.clone();
    let stale = Stale::of(&before);
    let standing = |(_, was): &(&mut Fact, &Fact)| was.status != Status::Superseded;
    for (fact, was) in brief.facts.iter_mut().zip(&before.facts).filter(standing) {
        let due = was.due.as_deref().and_then(|due| before.fact(due));
        let live: Vec<&Fact> = due.into_iter().chain([was]).collect();
        let sources: Vec<&Source> = was.sources.iter().collect();
        let outdated = |words: &str| stale.find(words, &live, &sources).is_some();
        let steps = fact.flow.iter_mut().flat_map(|flow| {
            let links = flow.links.iter_mut().filter_map(|link| link.label.as_mut());
            flow.steps.iter_mut().map(|step| &mut step.label).chain(links)
        });
        for label in steps.chain(&mut fact.series).chain([&mut fact.subject]) {
            *label = stale.without(label, &live, &sources);
        }
        if !fact.is_quantity() && outdated(&fact.value) {
            fact.value = stale.without(&fact.value, &live, &sources);
            fact.text = plain_statement(fact);
        }
        if fact.subject.is_empty() {
            fact.subject = fact.value.clone();
        }
        if outdated(&fact.text) {
            fact.text = plain_statement(fact);
        }
        fact.reason.take_if(|reason| outdated(reason));
    }
    brief.questions.retain_mut(|question| {
        let sides: Vec<&Fact> = question.facts.iter().filter_map(|id| before.fact(id)).collect();
        let sources: Vec<&Source> = question.sources.iter().collect();
        if stale.find(&question.text, &sides, &sources).is_none() {
            return true;
        }
        sides
            .first()
            .map(|side| question.text = stale.without(&side.subject, &sides, &[]))
            .is_some()
    });
    let current: Vec<&Fact> = before.current().collect();
    brief.topic.take_if(|topic| stale.find(topic, &current, &[]).is_some());
}
