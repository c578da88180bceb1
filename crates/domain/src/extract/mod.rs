//! Reading a chat into a brief by rules alone.
//!
//! Messages become [`turn`]s of [`clause`]s. The [`reader`] walks them once and enters claims in a
//! [`ledger`], where later turns accept, reject, replace or contest them. [`sifting`] drops
//! what is stale or idle, and [`closing`] turns the rest into facts. Every look back is bounded, so
//! time is linear in the chat.

mod actions;
mod asks;
mod choices;
mod choosing;
mod clause;
mod closing;
mod contests;
mod context;
mod cue;
mod deferrals;
mod figures;
mod ledger;
mod lexicon;
mod measure;
mod notes;
mod options;
mod people;
mod phrase;
mod process;
mod reader;
mod reasons;
mod series;
mod sifting;
mod small_talk;
mod stance;
mod ties;
mod topic;
mod turn;
pub mod values;
mod vocabulary;
mod wording;
mod words;
mod work;

use crate::chat::Message;
use crate::facts::Brief;

/// The messages are in order, with personal data already masked.
pub fn brief(messages: &[Message]) -> Brief {
    closing::brief(reader::Reader::read(&turn::turns(messages)))
}
