//! Value a chat with no model: quote, never guess.
//!
//! Messages are cut into [`sentence`]s. The [`record`] asserts the few that say a value, a job or a
//! process outright, and takes back any that later talk casts doubt on. [`quotes`] chooses which of
//! the rest matter, and [`topics`] puts them under headings.

mod cells;
mod doubt;
mod hand_over;
mod job;
mod people;
mod process;
mod prose;
mod quotes;
mod record;
mod sentence;
mod small_talk;
mod statement;
mod topics;

pub(crate) use self::hand_over::{hand_over, may_hand_over};
pub use self::prose::is_quoted_in_part;
use self::record::Record;
pub(crate) use self::sentence::notable_values;
use crate::chat::Message;
use crate::facts::{Brief, Fact};
use crate::material::Excerpt;

/// The messages are in order, with personal data already masked.
pub fn brief(messages: &[Message]) -> Brief {
    let talk = small_talk::without(sentence::of_talk(messages));
    let mut record = Record::of(&talk);
    doubt::withdraw_doubted(&mut record, &talk);
    let quotes = topics::facts(&talk, &quotes::choose(&talk, &record.shown(&talk)));
    record.into_brief(quotes)
}

/// Only what the messages say outright, whatever was said around it. This is for a change that its
/// owner gave, or will be asked about.
pub fn stated(messages: &[Message]) -> Brief {
    Record::of(&sentence::of_talk(messages)).into_brief(Vec::new())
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
