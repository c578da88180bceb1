//! The deliverables as views of the brief. Their text refers to facts; code puts in the values.

mod citations;
mod deck;
mod diagram;
mod document;
mod exhibit;
mod format;
mod layout;
pub mod look;
pub mod page;
pub(crate) mod sentences;
mod series;
mod sketch;
mod text;
mod theme;

pub use citations::{Citation, Citations, Sentence};
pub use deck::{Deck, Item, Slide};
pub use diagram::{Diagram, DiagramKind, Edge, Node, NodeShape};
pub use document::{Block, Body, Document, Section};
pub use exhibit::{Exhibit, Level, Unsuited, days_in};
pub use format::{Deliverable, Folder, Format};
pub use layout::{ICONS, Layout, Needs};
use serde::{Deserialize, Serialize};
pub use series::{Notation, Series, is_gap, is_number};
pub use sketch::{Figure, Form, Sketch};
pub use text::{Run, Show, Span, Text};
pub use theme::Theme;

use crate::facts::FactId;
use crate::language::Language;

pub const CONTENT_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub version: u32,
    pub language: Language,
    pub title: String,
    /// Where the facts came from and how the text was made. Every file shows it.
    pub byline: String,
    /// Fallbacks and gaps that a reader should know of, in plain words.
    pub notices: Vec<String>,
    pub document: Option<Document>,
    pub deck: Option<Deck>,
    pub diagrams: Vec<Diagram>,
}

impl Content {
    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        let mut texts = Vec::new();
        for section in self.document.iter_mut().flat_map(|document| &mut document.sections) {
            texts.push(&mut section.heading);
            texts.extend(section.blocks.iter_mut().flat_map(|block| block.body.texts_mut()));
        }
        texts.extend(
            self.deck.iter_mut().flat_map(|deck| &mut deck.slides).flat_map(Slide::texts_mut),
        );
        for diagram in &mut self.diagrams {
            texts.push(&mut diagram.title);
            texts.extend(
                diagram.nodes.iter_mut().flat_map(|node| [&mut node.label, &mut node.detail]),
            );
            if let Some(Sketch { figures, replaced }) = &mut diagram.sketch {
                texts.extend(figures.iter_mut().map(|figure| &mut figure.text).chain(replaced));
            }
        }
        texts
    }

    /// Whether it has that deliverable, with something in it.
    pub fn has(&self, deliverable: Deliverable) -> bool {
        match deliverable {
            Deliverable::Document => {
                self.document.iter().flat_map(Document::blocks).next().is_some()
            }
            Deliverable::Deck => self
                .deck
                .iter()
                .flat_map(|deck| &deck.slides)
                .any(|slide| slide.layout != Layout::Cover),
            Deliverable::Diagram => !self.diagrams.is_empty(),
        }
    }

    /// In the form that the live copy reads in, so that the two compare.
    #[must_use]
    pub fn joined(mut self) -> Self {
        self.texts_mut().into_iter().for_each(|text| *text = text.joined());
        self
    }

    /// Without the empty lines and rows that people leave while they type.
    #[must_use]
    pub fn tidied(mut self) -> Self {
        if let Some(document) = &mut self.document {
            for section in &mut document.sections {
                let says_something =
                    |texts: &[Text]| texts.iter().any(|text| !text.markup().trim().is_empty());
                section.blocks.retain_mut(|block| block.body.retain(says_something));
            }
            document
                .sections
                .retain(|section| !section.blocks.is_empty() || !section.heading.is_empty());
        }
        self
    }

    /// Every fact that a deliverable shows or cites, with repeats.
    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        let document = self.document.iter().flat_map(Document::facts);
        let slides = self.deck.iter().flat_map(|deck| &deck.slides).flat_map(Slide::facts);
        document.chain(slides).chain(self.diagrams.iter().flat_map(Diagram::facts))
    }
}

/// A slide's text that does not fit at the smallest size that its layout allows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Misfit {
    pub slide: String,
    pub text: String,
}
