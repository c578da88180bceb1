//! Reading a chat into a brief by rules alone.
//!
//! Messages become [`turn`]s of [`clause`]s. The [`reader`] walks them once and enters claims in a
//! [`ledger`], where later turns accept, reject, replace or contest them. [`sifting`] drops
//! what is stale or idle, and [`closing`] turns the rest into facts. Every look back is bounded, so
//! time is linear in the chat.

mod actions;
mod asks;
mod cells;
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
mod prose;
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

pub(crate) use self::words::is_function_word;
use crate::chat::Message;
use crate::facts::{Brief, Fact};
use crate::material::Excerpt;

/// The messages are in order, with personal data already masked.
pub fn brief(messages: &[Message]) -> Brief {
    closing::brief(reader::Reader::read(&turn::turns(messages)))
}

/// A source is written down, not argued over: its sentences and cells stand as they are.
pub fn source_brief(excerpt: &Excerpt) -> Brief {
    let mut facts: Vec<Fact> = Vec::new();
    for (passage, sentences) in excerpt.passages.iter().zip(prose::chosen(excerpt)) {
        let mut found = cells::facts(excerpt, passage, facts.len());
        found.extend(sentences.into_iter().flat_map(|said| prose::facts(excerpt, passage, said)));
        for fact in found {
            let section = Some(passage.section.clone());
            facts.push(Fact { id: Fact::id_at(facts.len()), section, ..fact });
        }
    }
    Brief { topic: Some(excerpt.title.clone()), ..Brief::new(facts, Vec::new()) }
}
