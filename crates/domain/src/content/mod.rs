//! The deliverables as views of the brief. Their text refers to facts; code puts in the values.

mod citations;
mod deck;
mod diagram;
mod document;
mod format;
pub mod page;
mod text;

pub use citations::{Citation, Citations};
pub use deck::{Deck, Item, Layout, Slide, Theme};
pub use diagram::{Diagram, DiagramKind, Edge, Node, NodeShape};
pub use document::{Block, Body, Document, Section};
pub use format::{Deliverable, Format};
use serde::{Deserialize, Serialize};
pub use text::{Run, Show, Span, Text};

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
    /// Every fact that a deliverable shows or cites, with repeats.
    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        let document = self.document.iter().flat_map(Document::facts);
        let slides = self.deck.iter().flat_map(|deck| &deck.slides).flat_map(Slide::facts);
        document.chain(slides).chain(self.diagrams.iter().flat_map(Diagram::facts))
    }
}

/// A slide whose text had to be cut to fit at the smallest allowed size.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Misfit {
    pub slide: String,
    pub text: String,
}
