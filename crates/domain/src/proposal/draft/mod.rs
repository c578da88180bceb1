//! A model's draft of a document or deck, and its way into the content model.

mod binding;
mod deck;
mod document;
mod repair;

pub use deck::{DeckDraft, SlideDraft};
pub use document::{BlockDraft, DocumentDraft};
pub use repair::Rewrites;
