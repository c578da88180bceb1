//! A finished brief as the material of a later task.

use super::{Locator, MaterialPart, PartBody};
use crate::facts::{Brief, Fact, Kind, Status};

/// A paragraph for each fact that stands, and for each open question. A value that was
/// corrected is left out, and so is each side of a dispute, which alone would read as settled.
pub fn as_parts(brief: &Brief) -> Vec<MaterialPart> {
    let is_deadline =
        |fact: &Fact| brief.facts.iter().any(|work| work.due.as_ref() == Some(&fact.id));
    let (mut bodies, mut section) = (Vec::new(), None);
    for fact in brief.facts.iter().filter(|fact| {
        matches!(fact.status, Status::Current | Status::Quoted) && !is_deadline(fact)
    }) {
        if fact.section.is_some() && fact.section != section {
            section.clone_from(&fact.section);
            bodies.extend(section.clone().map(PartBody::Heading));
        }
        bodies.push(PartBody::Text(restated(brief, fact)));
    }
    bodies.extend(brief.questions.iter().map(|question| PartBody::Text(question.text.clone())));
    let part = |(at, body)| MaterialPart { at: Locator::Block { number: at + 1, id: None }, body };
    bodies.into_iter().enumerate().map(part).collect()
}

/// The fact as a sentence that needs no context: with its speaker, and with 下周三 as a date.
pub fn restated(brief: &Brief, fact: &Fact) -> String {
    let day = |date: &Fact| match &date.normalized {
        Some(day)
            if date.kind == Kind::Date && !date.value.contains(|c: char| c.is_ascii_digit()) =>
        {
            day.clone()
        }
        _ => date.value.clone(),
    };
    if fact.status == Status::Quoted && fact.section.is_none() {
        return format!("{}: “{}”", fact.speaker(), fact.text);
    }
    let text = fact.text.replacen(&fact.value, &day(fact), 1);
    let owner = fact.owner.clone().filter(|owner| !text.contains(owner));
    let due = brief.facts.iter().find(|date| Some(&date.id) == fact.due.as_ref()).map(day);
    let more: Vec<_> = owner.into_iter().chain(due.filter(|due| !text.contains(due))).collect();
    if more.is_empty() { text } else { format!("{text} ({})", more.join(", ")) }
}
