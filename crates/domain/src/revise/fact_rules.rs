//! The rules for instructions that change a fact.

use regex::Captures;

use super::Reviser;
use super::clauses::{part, pattern};
use crate::edit::{Edit, Op};
use crate::facts::{Brief, Fact, Kind, Status};
use crate::language::folded;
use crate::language::naming::{best, likeness};
use crate::language::patterns::patterns;
use crate::language::values::{Value, sole};

patterns! { pattern:
    COUNT = "[人个家次天]数|数量|名额|headcount|number of|count|seats";
    MONEY = "预算|费|价|成本|金额|budget|cost|price|fee|spend";
}

/// The facts that can be given a value. Any side of a dispute stands for all of them.
pub(super) fn standing(brief: &Brief) -> impl Iterator<Item = &Fact> {
    let later_sides: Vec<_> = brief.disputes().flat_map(|open| &open.facts[1..]).collect();
    brief.facts.iter().filter(move |fact| {
        fact.has_value() && (fact.status == Status::Current || !later_sides.contains(&&fact.id))
    })
}

/// Whether `new`, said of `name`, is a quantity of the same sort as the fact.
fn is_of_its_sort(fact: &Fact, name: &str, new: &Value) -> bool {
    let is_share = |unit: &Option<String>| unit.as_deref() == Some("%");
    let units_clash = fact.unit.is_some()
        && new.unit.is_some()
        && (new.kind != fact.kind || is_share(&fact.unit) != is_share(&new.unit));
    let is_money = fact.kind == Kind::Amount || MONEY.is_match(&fact.subject);
    let names_another = match is_money {
        true => COUNT.is_match(name) && !COUNT.is_match(&fact.subject),
        false => MONEY.is_match(name),
    };
    match fact.kind {
        Kind::Date => new.kind == Kind::Date,
        Kind::Amount | Kind::Metric => new.kind != Kind::Date && !units_clash && !names_another,
        _ => false,
    }
}

fn is_worded(fact: &Fact, words: &str) -> bool {
    [fact.value.as_str(), fact.shown()].contains(&words)
}

/// How well the fact is named, by its subject or by its value.
fn named(fact: &Fact, name: &str, old: &str) -> usize {
    let column = fact.series.as_ref().map_or(0, |series| likeness(series, name));
    let by_value = 200 * usize::from(is_worded(fact, name) || is_worded(fact, old));
    let counted = fact.unit.as_ref().map_or(0, |unit| usize::from(likeness(unit, name) > 0));
    match likeness(&fact.subject, name) + by_value + counted {
        0 => 0,
        score => score + column,
    }
}

/// A new value for the fact that is named; else a new name for a part.
pub(super) fn value(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let (name, old, new) = (part(found, "a"), part(found, "old"), part(found, "b"));
    if let Some(only) = sole(new, None).filter(|_| !new.starts_with('得')) {
        let suited = standing(&work.brief).filter(|fact| is_of_its_sort(fact, name, &only));
        if let Some(fact) = best(suited, |fact| named(fact, name, old)) {
            let unsigned = new[..only.span.start].trim_end_matches(['-', '−', '－']);
            return Some(vec![Edit::new(Op::Value, &fact.id, &new[unsigned.len()..only.span.end])]);
        }
    }
    let judged = new.starts_with('得') || new.ends_with(['点', '些']) || new.contains("表格");
    let exactly =
        |fact: &&Fact| usize::from(is_worded(fact, name) || folded(&fact.subject) == folded(name));
    let worded = best(standing(&work.brief).filter(|fact| fact.normalized.is_none()), exactly);
    let edit = match (worded, work.node_named(name), work.section_named(name)) {
        _ if judged => return None,
        (Some(fact), ..) => Edit::new(Op::Value, &fact.id, new),
        (_, Some(node), _) => Edit::new(Op::Rename, node, new),
        (.., section) => Edit::new(Op::Rename, &work.chapters()[section?].id, new),
    };
    Some(vec![edit])
}

/// A figure that goes up or down by so much, or a date by so many days.
pub(super) fn step(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let (name, by) = (part(found, "a"), part(found, "b"));
    let up = found.name("up").is_some();
    let movable = work
        .brief
        .current()
        .filter(|fact| fact.has_value() && fact.stepped(by, up).is_some())
        .filter(|fact| !COUNT.is_match(name) || fact.kind != Kind::Amount);
    let fact = best(movable, |fact| named(fact, name, ""))?;
    Some(vec![Edit::new(if up { Op::Raise } else { Op::Lower }, &fact.id, by)])
}

/// Taking one side of a dispute.
pub(super) fn settle(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let words = part(found, "b");
    let chosen = sole(words, None)?;
    let is_chosen =
        |side: &&Fact| side.status == Status::Disputed && side.is_stated_by(words, &chosen);
    let sides = work.brief.facts.iter().filter(is_chosen);
    match best(sides, |side| 1 + likeness(&side.subject, part(found, "a"))) {
        Some(side) => Some(vec![Edit::new(Op::Value, &side.id, &words[chosen.span])]),
        None => value(work, found),
    }
}

pub(super) fn assign(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let name = part(found, "a");
    let actions = work.brief.current().filter(|fact| fact.kind == Kind::Action);
    let action = best(actions, |fact| likeness(&fact.subject, name) + likeness(&fact.value, name))?;
    Some(vec![Edit::new(Op::Assign, &action.id, part(found, "b"))])
}
