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
mod written;

pub use amendment::Amendment;
pub use digest::Digest;
pub use outline::Heading;
pub(crate) use phrase::{Phrase, Word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use written::formalize;

use crate::content::{Deck, Document, Text};
use crate::facts::{Brief, FactId};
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

pub struct Composer<'a> {
    pub brief: &'a Brief,
    pub request: &'a Request,
    pub digest: Digest<'a>,
}

impl<'a> Composer<'a> {
    pub fn new(brief: &'a Brief, request: &'a Request) -> Self {
        Self { brief, request, digest: Digest::new(brief) }
    }

    /// The name that the request gives outright, or else the chat's or the source's own.
    pub fn title(&self) -> String {
        let named = self.request.given_title().or(self.brief.topic.as_deref());
        named.map_or_else(|| self.label(&Phrase::Word(Word::Untitled)), str::to_owned)
    }

    /// A model's outline, less what it names wrongly, or else the usual one for the request.
    pub fn plan(&self, mut outline: Vec<Topic>) -> Plan {
        for topic in &mut outline {
            topic.facts.retain(|id| self.brief.fact(id).is_some());
        }
        outline.retain(|topic| !topic.facts.is_empty());
        Plan {
            title: self.title(),
            outline: if outline.is_empty() { self.outline() } else { outline },
        }
    }

    pub fn document_by_rules(&self, plan: &Plan, amendment: Option<&Amendment>) -> Document {
        amendment.map_or_else(|| self.document(), |amended| self.amended_document(plan, amended))
    }

    pub fn deck_by_rules(&self, plan: &Plan, amendment: Option<&Amendment>) -> Deck {
        amendment.map_or_else(|| self.deck(), |_| self.amended_deck(plan))
    }

    pub(crate) fn text(&self, phrase: &Phrase) -> Text {
        Text::parse(&phrase.markup(self.request.language))
    }

    pub(crate) fn label(&self, phrase: &Phrase) -> String {
        self.text(phrase).plain(self.brief)
    }

    /// In Chinese characters; a Latin letter is a little over half of one.
    fn width(&self, text: &Text) -> f32 {
        text.plain(self.brief).chars().map(|c| if c.is_ascii() { 0.56 } else { 1.0 }).sum()
    }

    /// The first phrase that is no wider than `width`, or else the last.
    fn fitting(&self, width: f32, phrases: &[Phrase]) -> Text {
        let mut texts: Vec<Text> = phrases.iter().map(|phrase| self.text(phrase)).collect();
        let chosen = texts.iter().position(|text| self.width(text) <= width);
        texts.swap_remove(chosen.unwrap_or(phrases.len() - 1))
    }
}

/// Splits into the fewest pages of at most `capacity`, so that none is left nearly empty.
pub(crate) fn evenly<T>(items: &[T], capacity: usize) -> Vec<&[T]> {
    let pages = items.len().div_ceil(capacity.max(1));
    let bound = |page: usize| (items.len() * page).div_ceil(pages);
    (0..pages).map(|page| &items[bound(page)..bound(page + 1)]).collect()
}
