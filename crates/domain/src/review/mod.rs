//! The five gates. Each finding names the passage that it is about.

mod gates;
mod passage;

use std::collections::HashSet;

pub use passage::Passage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compose::{Composer, Part};
use crate::content::{Content, Deliverable, Layout, Misfit, Slide, Text};
use crate::facts::Brief;
use crate::task::Notice;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    Complete,
    Consistent,
    Factual,
    Readable,
    Safe,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub gate: Gate,
    /// The id of a block, a heading or a slide.
    pub passage: String,
    pub problem: String,
}

/// A reviewing model's reply.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Opinion {
    #[schemars(length(max = 20))]
    pub findings: Vec<Finding>,
}

impl Gate {
    pub const ALL: [Self; 5] =
        [Self::Complete, Self::Consistent, Self::Factual, Self::Readable, Self::Safe];

    /// Whether a passage that fails it may not be shown at all.
    pub fn bars(self) -> bool {
        matches!(self, Self::Consistent | Self::Factual | Self::Safe)
    }
}

impl Finding {
    fn new(gate: Gate, passage: &str, problem: impl Into<String>) -> Self {
        Self { gate, passage: passage.to_owned(), problem: problem.into() }
    }
}

/// What code can find.
pub fn check(composer: &Composer, content: &Content, misfits: &[Misfit]) -> Vec<Finding> {
    let gates = gates::Gates::new(composer);
    let mut findings: Vec<Finding> =
        Passage::all(content).iter().flat_map(|passage| gates.findings(passage)).collect();
    let cut = |misfit: &Misfit| {
        Finding::new(
            Gate::Readable,
            &misfit.slide,
            format!("too long for its place: {}", misfit.text),
        )
    };
    findings.extend(misfits.iter().map(cut));
    findings.extend(incomplete(composer, content));
    findings
}

fn incomplete(composer: &Composer, content: &Content) -> Vec<Finding> {
    let made = |deliverable: &Deliverable| match deliverable {
        Deliverable::Document => {
            content.document.as_ref().is_some_and(|document| !document.sections.is_empty())
        }
        Deliverable::Deck => content.deck.as_ref().is_some_and(|deck| deck.slides.len() > 1),
        Deliverable::Diagram => !content.diagrams.is_empty(),
    };
    let absent = composer.request.deliverables.iter().filter(|deliverable| !made(deliverable));
    let mut findings: Vec<_> = absent
        .map(|absent| {
            Finding::new(Gate::Complete, &format!("{absent:?}").to_lowercase(), "is empty")
        })
        .collect();
    if let Some(document) = &content.document {
        let shown: HashSet<_> = document.facts().collect();
        let missing = composer.key_facts().into_iter().filter(|id| !shown.contains(id));
        findings.extend(
            missing.map(|id| Finding::new(Gate::Complete, "document", format!("leaves out {id}"))),
        );
    }
    findings
}

/// The fault of a barred passage may lie in a fact's own sentence, which would come back with the
/// fact. So those facts speak in their quotes instead.
pub fn without_doubted_wording(brief: &Brief, content: &Content, findings: &[Finding]) -> Brief {
    let doubted = |passage: &&Passage| {
        findings.iter().any(|finding| finding.gate.bars() && finding.passage == passage.id)
    };
    let passages = Passage::all(content);
    let ids: HashSet<_> = passages.iter().filter(doubted).flat_map(Passage::facts).collect();
    let mut brief = brief.clone();
    // A ruling is worded by code, and its side's quote would read as if still in dispute.
    for fact in brief.facts.iter_mut().filter(|fact| ids.contains(&fact.id) && !fact.is_ruled()) {
        fact.text = fact.sources.first().map_or_else(String::new, |source| source.quote.clone());
        fact.reason = None;
    }
    brief
}

/// Takes out what may not be shown, and puts the facts that went with it back in the brief's own
/// words. Returns the notice that says so.
pub fn remove_barred(
    composer: &Composer,
    content: &mut Content,
    findings: &[Finding],
) -> Option<Notice> {
    let barred: HashSet<&str> = findings
        .iter()
        .filter(|finding| finding.gate.bars())
        .map(|finding| finding.passage.as_str())
        .collect();
    if barred.is_empty() {
        return None;
    }
    if let Some(document) = &mut content.document {
        let cited: HashSet<_> = document.facts().cloned().collect();
        for section in &mut document.sections {
            section.blocks.retain(|block| !barred.contains(block.id.as_str()));
            if barred.contains(section.id.as_str()) {
                section.heading = composer.heading(Part::More);
            }
        }
        composer.restore(document, &cited);
    }
    if let Some(deck) = &mut content.deck {
        let kept = |slide: Slide| match slide.layout {
            _ if !barred.contains(slide.id.as_str()) => Some(slide),
            Layout::Cover => Some(Slide {
                lead: Default::default(),
                notes: Text::words(&content.title),
                items: Vec::new(),
                ..slide
            }),
            _ => None,
        };
        let slides: Vec<_> =
            std::mem::take(&mut deck.slides).into_iter().filter_map(kept).collect();
        *deck = composer.refill(slides);
    }
    Some(Notice::BlocksRemoved { blocks: barred.len() })
}
