//! The digest that is made with no model: what the brief asserts, and its quotes, arranged. Also
//! the parts that code always makes, such as diagrams and the page count.

mod amendment;
mod assemble;
mod chapter_slides;
mod chapters;
mod charts;
mod diagram;
mod digest;
mod document;
mod outline;
mod phrase;
mod quotes;
mod rehearsal;
mod slides;
mod supplement;
mod table;
mod unquoted;
mod wording;
mod written;

pub use amendment::Amendment;
pub use digest::Digest;
pub use outline::Heading;
pub(crate) use phrase::{Phrase, Word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use supplement::{made, supplement_deck};
pub(crate) use table::as_table;
pub(crate) use wording::Wording;
pub use written::formalize;

use crate::content::{Deck, Diagram, Document, Slide, Text};
use crate::facts::{Brief, FactId};
use crate::notice::Notice;
use crate::request::Request;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub title: String,
    pub outline: Vec<Topic>,
}

/// One section of the outline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Topic {
    pub heading: String,
    pub facts: Vec<FactId>,
}

/// The way in to the stages, each of which is a function of what it needs.
pub struct Composer<'a> {
    wording: Wording<'a>,
    digest: Digest<'a>,
    request: &'a Request,
}

impl<'a> Composer<'a> {
    pub fn new(brief: &'a Brief, request: &'a Request) -> Self {
        Self {
            wording: Wording { brief, language: request.language },
            digest: Digest::new(brief),
            request,
        }
    }

    pub fn title(&self) -> String {
        outline::title(self.wording, self.request)
    }

    /// A model's outline, less what it names wrongly, or else the usual one for the request.
    pub fn plan(&self, mut outline: Vec<Topic>) -> Plan {
        for topic in &mut outline {
            topic.facts.retain(|id| self.wording.brief.fact(id).is_some());
        }
        outline.retain(|topic| !topic.facts.is_empty());
        if outline.is_empty() {
            outline = document::outline(self.wording, &self.digest, self.request);
        }
        Plan { title: self.title(), outline }
    }

    pub fn document(&self) -> Document {
        document::document(self.wording, &self.digest, self.request)
    }

    pub fn deck(&self) -> Deck {
        assemble::deck(self.wording, &self.digest, self.request)
    }

    pub fn document_by_rules(&self, plan: &Plan, amendment: Option<&Amendment>) -> Document {
        match amendment {
            Some(amendment) => {
                outline::amended_document(self.wording, &self.digest, self.request, plan, amendment)
            }
            None => self.document(),
        }
    }

    pub fn deck_by_rules(&self, plan: &Plan, amendment: Option<&Amendment>) -> Deck {
        match amendment {
            Some(_) => outline::amended_deck(self.wording, &self.digest, self.request, plan),
            None => self.deck(),
        }
    }

    pub fn diagrams(&self) -> (Vec<Diagram>, Option<Notice>) {
        diagram::diagrams(self.wording, &self.digest, self.request)
    }

    pub fn assemble(&self, slides: Vec<Slide>) -> Deck {
        assemble::assemble(self.wording, &self.digest, self.request, slides)
    }

    pub fn page_notice(&self, deck: &Deck) -> Option<Notice> {
        assemble::page_notice(self.request, deck)
    }

    pub fn likely_questions(&self) -> Vec<(String, Text)> {
        rehearsal::likely_questions(self.wording, &self.digest)
    }

    pub(crate) fn supplement(&self, document: &mut Document, wanted: Vec<&FactId>) {
        supplement::supplement_with(self.wording, &self.digest, self.request, document, wanted);
    }
}

/// Splits into the fewest pages of at most `capacity`, so that none is left nearly empty.
pub(crate) fn evenly<T>(items: &[T], capacity: usize) -> Vec<&[T]> {
    let pages = items.len().div_ceil(capacity.max(1));
    let bound = |page: usize| (items.len() * page).div_ceil(pages);
    (0..pages).map(|page| &items[bound(page)..bound(page + 1)]).collect()
}
