//! Reading a chat with no model: quote, never guess.
//!
//! Messages are cut into [`sentence`]s. [`claims`] asserts the few that state a value, an
//! assignment or a process outright, and [`doubt`] withdraws any that later messages may have
//! changed. [`quotes`] chooses which of the rest matter, and [`topics`] puts them under headings.

mod assignment;
mod cells;
mod claims;
mod doubt;
mod hand_over;
mod people;
mod process;
mod prose;
mod quotes;
mod sentence;
mod small_talk;
mod statement;
mod topics;

use self::claims::Claims;
pub(crate) use self::hand_over::{hand_over, may_hand_over};
pub use self::prose::is_quoted_in_part;
pub(crate) use self::sentence::notable_values;
use crate::chat::Message;
use crate::facts::{Brief, Fact};
use crate::material::Excerpt;

/// The messages are in order, with personal data already masked.
pub fn brief(messages: &[Message]) -> Brief {
    let sentences = small_talk::without(sentence::of_messages(messages));
    let mut record = Claims::of(&sentences);
    doubt::withdraw_doubted(&mut record, &sentences);
    let quotes = topics::facts(&sentences, &quotes::choose(&sentences, &record.shown(&sentences)));
    record.into_brief(quotes)
}

/// Judged by itself. One with no word at all, such as 👍, is too.
pub(crate) fn is_small_talk(message: &Message) -> bool {
    !message.text.contains(char::is_alphanumeric)
        || small_talk::without(sentence::of_messages(std::slice::from_ref(message))).is_empty()
}

/// Only what the messages say outright, whatever was said around it. This is for a change that its
/// owner gave, or will be asked about.
pub fn stated(messages: &[Message]) -> Brief {
    Claims::of(&sentence::of_messages(messages)).into_brief(Vec::new())
}

/// The facts of a file or a document. Unlike a chat, it has no corrections or disputes to follow.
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
