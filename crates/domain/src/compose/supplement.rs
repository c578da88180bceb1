//! Adding to a document or a deck the facts that it leaves out.

use std::collections::HashSet;

use super::digest::Digest;
use super::document::section;
use super::phrase::{Part, Word};
use super::wording::Wording;
use super::{Phrase, document, slides};
use crate::content::{Content, Deck, Document, Layout, Section};
use crate::facts::{Fact, FactId};
use crate::request::Request;

/// The facts that a document must show. A source is drawn on, not copied out.
fn key_facts<'a>(digest: &Digest<'a>) -> Vec<&'a FactId> {
    let sides = digest.disputes.iter().flat_map(|dispute| dispute.sides.clone());
    let said = digest.brief.current().filter(|fact| fact.section.is_none());
    sides.chain(said).map(|fact| &fact.id).collect()
}

/// Adds the key facts that the document leaves out, in the brief's own words.
pub(super) fn supplement(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    document: &mut Document,
) {
    document.sections.retain(|section| !section.blocks.is_empty());
    supplement_with(wording, digest, request, document, key_facts(digest));
}

/// Whether it is laid out as a digest, which what rules made in format 1 is not.
pub(crate) fn made(wording: Wording, content: &Content) -> bool {
    let mut sections = content.document.iter().flat_map(|document| &document.sections);
    let mut slides = content.deck.iter().flat_map(|deck| &deck.slides);
    let label = wording.label(&Phrase::Word(Word::Digest));
    sections.any(|section| section.id == Section::OPENING)
        || slides.any(|slide| slide.section == label)
}

/// Gives each of these values a slide, before any list of sources.
pub(crate) fn supplement_deck(wording: Wording, deck: &mut Deck, wanted: &[FactId]) {
    let at = deck.slides.iter().position(|slide| slide.layout == Layout::Sources);
    let at = at.unwrap_or(deck.slides.len());
    let facts = wanted.iter().filter_map(|id| wording.brief.fact(id));
    let layout = |fact: &Fact| if fact.is_quantity() { Layout::Figures } else { Layout::Table };
    deck.slides.splice(at..at, facts.map(|fact| slides::values(wording, layout(fact), &[fact])));
}

pub(super) fn supplement_with(
    wording: Wording,
    digest: &Digest,
    request: &Request,
    document: &mut Document,
    wanted: Vec<&FactId>,
) {
    let shown: HashSet<_> = document.facts().collect();
    let missing: HashSet<_> = wanted.into_iter().filter(|id| !shown.contains(id)).collect();
    if missing.is_empty() {
        return;
    }
    let bodies = document::asserted(wording, digest, request, &|fact| missing.contains(&fact.id))
        .into_iter();
    let bodies = bodies.flat_map(|(_, bodies)| bodies);
    let id = (1..)
        .map(|n| format!("x{n}"))
        .find(|id| document.sections.iter().all(|section| section.id != *id));
    document.sections.extend(section(
        id.unwrap_or_default(),
        wording.heading(Part::More),
        bodies.collect(),
    ));
}
