//! Removing from the deliverables whatever depends on a removed fact, or repeats erased text.

use std::collections::HashSet;

use super::Reviser;
use super::erasure::{Erasure, OMITTED, REMOVAL_MARK, run_of};
use crate::content::{Content, Item, Layout, Node, NodeShape, Run, Section, Span, Text};
use crate::facts::{Brief, Fact, FactId, Kind, Status};

/// The text without each sentence that refers to such a fact.
fn without(text: &Text, brief: &Brief, is_gone: impl Fn(&FactId) -> bool) -> Text {
    if !text.facts().any(&is_gone) {
        return text.clone();
    }
    let stands = |spans: &Vec<Span>| {
        spans.iter().filter_map(|span| span.fact).all(|(fact, _)| !is_gone(&fact.id))
    };
    let mut rest = Text(
        text.sentences(brief)
            .into_iter()
            .filter(stands)
            .flatten()
            .map(|span| run_of(&span))
            .collect(),
    )
    .joined();
    if let Some(Run::Words(first)) = rest.0.first_mut() {
        *first = first.trim_start().to_owned();
    }
    rest.joined()
}

/// Removes what depends on facts that `old` had. A written sentence on a dispute's losing side
/// stays, for the editor and the checker to handle.
pub(super) fn drop_lost(reviser: &mut Reviser, old: &Brief, settled: &[FactId]) {
    let (brief, is_written) = (&reviser.brief, reviser.by_rules.is_none());
    let stood = |id: &FactId, of: &Brief| Some(of.fact(id)?.status != Status::Superseded);
    let lost = |id: &FactId| match (stood(id, old), stood(id, brief)) {
        _ if settled.contains(id) => true,
        (before, None) => before.is_some(),
        (before, Some(now)) => before == Some(true) && !now,
    };
    let gone = |id: &FactId| lost(id) && (!is_written || brief.fact(id).is_none());
    // A row needs its first cell and one more.
    let survives = |texts: &[&Text]| {
        // A line that rules composed is removed whole, however many sentences it has.
        let emptied = |text: &&Text| match is_written {
            true => !text.is_empty() && without(text, old, gone).is_empty(),
            false => text.facts().any(gone),
        };
        let (first, rest) = texts.split_at(texts.len().min(1));
        !(first.iter().any(emptied)
            || rest.iter().any(emptied) && rest.iter().all(|text| text.is_empty() || emptied(text)))
    };
    if let Some(document) = &mut reviser.content.document {
        document.sections.retain_mut(|section| {
            let was_empty = section.blocks.is_empty();
            section.blocks.retain_mut(|block| {
                block.body.retain(|row| survives(&row.iter().collect::<Vec<_>>()))
            });
            was_empty || !section.blocks.is_empty()
        });
    }
    if let Some(deck) = &mut reviser.content.deck {
        deck.slides.retain_mut(|slide| {
            if slide.picture(old).is_some()
                && slide.lead.facts.iter().any(lost)
                && !slide.drop_picture()
            {
                return false;
            }
            let count = slide.items.len();
            let stands = |item: &Item| !item.facts.iter().any(lost) && survives(&item.texts());
            slide.items.retain(stands);
            slide.aside.retain(stands);
            let lead_lost = !stands(&slide.lead);
            if lead_lost {
                slide.lead = Item::default();
            }
            if !survives(&[&slide.title]) {
                slide.title = Text::words(if slide.section.is_empty() {
                    &reviser.content.title
                } else {
                    &slide.section
                });
            }
            if !slide.layout.capacity().contains(&slide.items.len()) && !slide.items.is_empty() {
                (slide.layout, slide.lead) = (Layout::Table, Item::default());
            }
            slide.layout == Layout::Cover || !slide.items.is_empty() || (count == 0 && !lead_lost)
        });
    }
    for diagram in &mut reviser.content.diagrams {
        diagram.nodes.retain(|node| !node.facts.iter().any(gone));
        let ids: HashSet<_> = diagram.nodes.iter().map(|node| &node.id).collect();
        diagram.edges.retain(|edge| ids.contains(&edge.from) && ids.contains(&edge.to));
    }
    for text in reviser.content.texts_mut() {
        *text = without(text, old, gone);
    }
}

/// Erases from the brief, and removes each sentence of the deliverables that depends on erased
/// text or repeats it. Everything else stays exactly as it is.
pub fn erase(reviser: &mut Reviser, erasure: &Erasure) {
    let before = reviser.content.clone();
    for run in reviser.content.texts_mut().into_iter().flat_map(|text| &mut text.0) {
        if let Run::Words(words) | Run::Bold { bold: words } = run {
            *words = erasure.untyped(words);
        }
    }

    // A written sentence cannot take the former value in place of its own, as a composed one can.
    if reviser.by_rules.is_none() {
        cut(reviser, erasure);
    }
    reviser.change_facts(|brief| erasure.withdraw(brief));
    if erasure.is_echoed_in(&reviser.content.title) {
        reviser.request.title.take_if(|title| erasure.is_echoed_in(title));
        let title = reviser.composer().title();
        let old = Text::words(std::mem::replace(&mut reviser.content.title, title.clone()));
        let slides = reviser.content.deck.iter_mut().flat_map(|deck| &mut deck.slides);
        slides
            .filter(|slide| slide.title == old)
            .for_each(|slide| slide.title = Text::words(&title));
    }
    cut(reviser, erasure);
    if reviser.content != before {
        close_gaps(reviser);
    }
}

fn cut(reviser: &mut Reviser, erasure: &Erasure) {
    erasure.take_from_names(&mut reviser.content);
    let (mut old, mut gone) = (reviser.brief.clone(), erasure.facts_in(&reviser.brief));
    let unknown =
        named(&mut reviser.content).into_iter().filter(|id| reviser.brief.fact(id).is_none());
    for id in unknown.chain([REMOVAL_MARK.to_owned()]) {
        old.facts.push(Fact { id: id.clone(), ..Fact::new(Kind::Statement, "", "", "") });
        gone.insert(id);
    }
    for text in reviser.content.texts_mut() {
        erasure.mark_copies(text, &old, reviser.by_rules.is_none());
    }
    if !named(&mut reviser.content).is_disjoint(&gone) {
        let whole = reviser.brief.clone();
        reviser.brief.facts.retain(|fact| !gone.contains(&fact.id));
        drop_lost(reviser, &old, &[]);
        reviser.brief = whole;
    }
}

/// A section needs a heading, and a diagram a node.
fn close_gaps(reviser: &mut Reviser) {
    reviser.content = reviser.content.clone().joined().tidied();
    let sections = reviser.content.document.iter_mut().flat_map(|document| &mut document.sections);
    for section in
        sections.filter(|section| section.id != Section::OPENING && section.heading.is_empty())
    {
        section.heading = Text::words(OMITTED);
    }
    for diagram in &mut reviser.content.diagrams {
        let is_blank = |node: &&Node| node.texts().iter().all(|text| text.is_empty());
        let blank: Vec<_> =
            diagram.nodes.iter().filter(is_blank).map(|node| node.id.clone()).collect();
        blank.iter().for_each(|id| diagram.remove(id));
        if diagram.nodes.is_empty() {
            diagram.nodes.push(Node {
                id: format!("{}n1", diagram.id),
                shape: NodeShape::Step,
                label: Text::words(OMITTED),
                detail: Text::default(),
                lane: None,
                facts: Vec::new(),
            });
        }
    }
}

/// Every fact that the deliverables name, whether the brief has it or not.
fn named(content: &mut Content) -> HashSet<FactId> {
    let mut ids: HashSet<_> = content.facts().cloned().collect();
    ids.extend(
        content.texts_mut().into_iter().flat_map(|text| text.facts().cloned().collect::<Vec<_>>()),
    );
    ids
}
