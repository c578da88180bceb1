//! Moving deliverables from one brief to another, in which the same facts may have other ids.

use std::collections::HashMap;

use crate::content::{Content, Run, Show, Slide, Text};
use crate::facts::{Brief, Fact, FactId, Status};

/// The fact that `to` read from the same words.
pub(super) fn twin<'a>(fact: &Fact, to: &'a Brief) -> Option<&'a Fact> {
    let same = |other: &&Fact| {
        (other.kind, other.message(), &other.value) == (fact.kind, fact.message(), &fact.value)
    };
    let twins = || to.listed().filter(same);
    let named = |other: &&Fact| (&other.subject, &other.series) == (&fact.subject, &fact.series);
    let same_id = twins().find(|other| other.id == fact.id && named(other));
    same_id.or_else(|| twins().find(named)).or_else(|| twins().next())
}

fn counterpart<'a>(fact: &Fact, to: &'a Brief) -> Option<&'a Fact> {
    if let Some(picture) = &fact.picture {
        return to.picture(&picture.name);
    }
    if let Some(base) = fact.restates.as_ref() {
        let same =
            |other: &&Fact| other.restates.as_ref() == Some(base) && other.subject == fact.subject;
        if let Some(same) = to.fact(&fact.id).filter(same) {
            return Some(same);
        }
    }
    if fact.status == Status::Superseded {
        return twin(fact, to).filter(|twin| twin.status == Status::Superseded);
    }
    let named = |other: &&Fact| {
        (other.kind, &other.subject, &other.series) == (fact.kind, &fact.subject, &fact.series)
    };
    let kept = || to.fact(&fact.id).filter(named).and_then(|kept| to.standing(kept));
    twin(fact, to)
        .and_then(|twin| to.standing(twin))
        .or_else(kept)
        .or_else(|| to.current().find(named))
}

/// A reference to a fact that `to` lacks becomes the words that it showed.
pub fn carry(content: &Content, from: &Brief, to: &Brief) -> Content {
    let mut ids: HashMap<FactId, Option<FactId>> = HashMap::new();
    let mut new_id = |id: &FactId| {
        let find = || Some(counterpart(from.fact(id)?, to)?.id.clone());
        ids.entry(id.clone()).or_insert_with(find).clone()
    };
    let mut content = content.clone();
    for text in content.texts_mut() {
        for run in &mut text.0 {
            let Run::Fact { fact, show } = run else { continue };
            let show: Show = *show;
            *run = match new_id(fact) {
                Some(fact) => Run::Fact { fact, show },
                None => Run::Words(Text(vec![run.clone()]).plain(from)),
            };
        }
    }
    let slides = content.deck.iter_mut().flat_map(|deck| &mut deck.slides);
    let items = slides.flat_map(Slide::parts_mut);
    let nodes = content.diagrams.iter_mut().flat_map(|diagram| &mut diagram.nodes);
    for facts in items.map(|item| &mut item.facts).chain(nodes.map(|node| &mut node.facts)) {
        *facts = facts.iter().filter_map(&mut new_id).collect();
    }
    content.joined()
}
