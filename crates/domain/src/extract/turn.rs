//! Messages as turns of a dialogue, with small talk marked.

use std::collections::HashMap;

use super::clause::{self, Clause};
use super::people::People;
use super::small_talk;
use super::words::Terms;
use crate::chat::Message;
use crate::facts::Source;
use crate::language::Language;

/// A longer message is read as several turns, so that work on one turn is bounded.
const CLAUSES_PER_TURN: usize = 32;

pub struct Turn<'a> {
    pub index: usize,
    pub message: &'a Message,
    pub speaker: &'a str,
    pub replies_to: Option<usize>,
    pub clauses: Vec<Clause<'a>>,
    pub language: Language,
}

pub fn turns(messages: &[Message]) -> Vec<Turn<'_>> {
    let people = People::of(messages);
    let mut by_id = HashMap::new();
    let mut turns: Vec<Turn> = Vec::with_capacity(messages.len());
    for message in messages {
        let replies_to = message.reply_to.as_deref().and_then(|id| by_id.get(id)).copied();
        let language = match turns.last() {
            Some(last) if !message.text.contains(char::is_alphabetic) => last.language,
            _ => Language::of(&message.text),
        };
        let mut rest = clause::split(message, &people).into_iter().peekable();
        loop {
            let (index, speaker) = (turns.len(), message.sender.as_str());
            let clauses = rest.by_ref().take(CLAUSES_PER_TURN).collect();
            turns.push(Turn { index, message, speaker, replies_to, clauses, language });
            if rest.peek().is_none() {
                by_id.insert(message.id.as_str(), index);
                break;
            }
        }
    }
    small_talk::mark(&mut turns);
    turns
}

impl<'a> Turn<'a> {
    /// The clauses that are about work, with their positions.
    pub fn work(&self) -> impl DoubleEndedIterator<Item = (usize, &Clause<'a>)> {
        self.clauses.iter().enumerate().filter(|(_, clause)| !clause.casual)
    }

    pub fn is_casual(&self) -> bool {
        self.clauses.first().is_some_and(|clause| clause.casual)
    }

    pub fn says(&self, cue: &regex::Regex) -> bool {
        self.work().any(|(_, clause)| cue.is_match(&clause.shape))
    }

    pub fn terms(&self) -> Terms {
        Terms::union(self.work().map(|(_, clause)| &clause.terms))
    }

    /// Quotes the clauses from `first` to `last`.
    pub fn quote(&self, first: usize, last: usize) -> Source {
        let span = self.clauses[first].span.start..self.clauses[last].span.end;
        Source::new(self.message, &self.message.text[span])
    }
}
