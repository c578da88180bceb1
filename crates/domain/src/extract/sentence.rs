//! Cutting text into sentences and clauses, with the values and the people that each one names.

use std::collections::HashMap;
use std::ops::{Deref, Range};

use super::people::People;
use crate::chat::Message;
use crate::facts::{Fact, Kind, Source, Status};
use crate::guard::personal::PLACEHOLDER;
use crate::language::patterns::{cue, patterns};
use crate::language::terms::Terms;
use crate::language::values::{Form, NOT_WORDS, Value};
use crate::language::{is_han, sentences, values};
use crate::limits::VALUE_CHARS;

patterns! { cue:
    CLAUSE_END = r"[，,;（）()] ?| [-–—] | ";
    QUESTION = r"[?？]|[吗么]$|[行好对是得]不$|咋样$|多少|多久|[啥什]么?时候|怎么办|咋办|要不要|能不能|有没有|是不是|行不行|谁[^都也]|定了没|
        ^(?:so |and |ok )?(?:who|what|when|where|why|how|which|(?:should|shall|can|could|do|did|does|are|is) (?:we|you|it|they|there|anyone))\b";
    /// Times such as "today", which more often date a remark than set a deadline.
    NOW = r"^(?:[今昨前刚]|today|tonight|yesterday|last |this (?:morning|afternoon))";
}

/// A text with the values and the people found in it. Spans are bytes of `text`.
pub struct Annotated<'a> {
    pub text: &'a str,
    /// In lower case, with each name, date and figure masked for [`cue`] patterns.
    pub shape: String,
    pub values: Vec<Value>,
    pub people: Vec<(Range<usize>, &'a str)>,
}

pub struct Sentence<'a> {
    annotated: Annotated<'a>,
    pub message: &'a Message,
    /// Its message's position in the chat.
    pub turn: usize,
    /// The position of the message that its own replies to.
    pub replies_to: Option<usize>,
    /// Bytes of its message.
    pub span: Range<usize>,
    pub terms: Terms,
    pub asks: bool,
}

impl<'a> Annotated<'a> {
    pub fn new(text: &'a str, values: Vec<Value>, people: Vec<(Range<usize>, &'a str)>) -> Self {
        let mut shape = text.to_ascii_lowercase();
        let names = people.iter().map(|(span, _)| (span, "\x01"));
        let mark = |value: &Value| if value.kind == Kind::Date { "\x02" } else { "\x03" };
        for (span, mark) in names.chain(values.iter().map(|each| (&each.span, mark(each)))) {
            shape.replace_range(span.clone(), &mark.repeat(span.len()));
        }
        Self { text, shape, values, people }
    }

    /// Cut at commas and brackets, and at the spaces that Chinese chat has in their place.
    pub fn clauses(&self) -> Vec<Range<usize>> {
        let breaks = CLAUSE_END.find_iter(&self.shape).filter(|end| {
            let (before, after) = (&self.shape[..end.start()], &self.shape[end.end()..]);
            end.as_str() != " "
                || before.ends_with(|c| is_han(c) || c == '\x02' || c == '\x03')
                    && after.starts_with(is_han)
        });
        between(breaks.map(|end| end.range()), self.text.len())
    }

    pub fn values_in(&self, clause: &Range<usize>) -> impl DoubleEndedIterator<Item = &Value> {
        self.values.iter().filter(move |value| clause.contains(&value.span.start))
    }

    /// The text without its values, names, emoji codes and links.
    pub fn plain_words(&self) -> String {
        let kept = |(at, c)| if self.shape.as_bytes()[at] < 4 { '|' } else { c };
        NOT_WORDS.replace_all(&self.text.char_indices().map(kept).collect::<String>(), "|").into()
    }
}

impl<'a> Deref for Sentence<'a> {
    type Target = Annotated<'a>;

    fn deref(&self) -> &Annotated<'a> {
        &self.annotated
    }
}

impl Sentence<'_> {
    pub fn speaker(&self) -> &str {
        &self.message.sender
    }

    pub fn source(&self) -> Source {
        Source::new(self.message, self.text)
    }

    /// Whether it is another speaker's reply to `earlier`, or comes within so many messages of
    /// that.
    pub fn follows(&self, earlier: &Self, messages: usize) -> bool {
        let near = (earlier.turn + 1..=earlier.turn + messages).contains(&self.turn);
        self.speaker() != earlier.speaker() && self.replies_to.map_or(near, |to| to == earlier.turn)
    }
}

pub fn of_messages(messages: &[Message]) -> Vec<Sentence<'_>> {
    let people = People::of(messages);
    let turns: HashMap<&str, usize> = messages.iter().map(|said| &*said.id).zip(0..).collect();
    let mut all = Vec::new();
    for (turn, message) in messages.iter().enumerate() {
        let replies_to = message.reply_to.as_deref().and_then(|id| turns.get(id).copied());
        for span in spans(&message.text) {
            let text = &message.text[span.clone()];
            let mut values = values::scan(text, message.time);
            values.retain(|value| is_notable(text, value));
            let annotated = Annotated::new(text, values, people.find(text));
            let terms = Terms::of(&annotated.plain_words());
            let asks = QUESTION.is_match(&NOT_WORDS.replace_all(&annotated.shape, ""));
            all.push(Sentence { annotated, message, turn, replies_to, span, terms, asks });
        }
    }
    all
}

fn is_notable(text: &str, value: &Value) -> bool {
    let typed = text[value.span.clone()].to_ascii_lowercase();
    !(value.slight || value.form == Form::Relative && NOW.is_match(&typed))
}

/// The dates and figures that a reader looks for, without the likes of 一个 and "today".
pub(crate) fn notable_values(text: &str) -> Vec<Range<usize>> {
    let values = values::scan(text, None).into_iter();
    values.filter(|value| is_notable(text, value)).map(|each| each.span).collect()
}

/// A fact that asserts nothing. Its value is the first in the words, or else how they start.
pub fn quoted(subject: &str, words: &str) -> Fact {
    let start = words.char_indices().nth(VALUE_CHARS).map_or(words.len(), |(at, _)| at);
    let value = notable_values(words).into_iter().next().unwrap_or(0..start);
    Fact { status: Status::Quoted, ..Fact::new(Kind::Statement, subject, &words[value], words) }
}

/// The sentences of a text, less their list markers and full stops, and less each clause that
/// held personal data.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let parts = sentences::split(text).flat_map(|span| without_personal_data(text, span));
    parts.map(|span| sentences::trimmed(text, span)).filter(|span| !span.is_empty()).collect()
}

fn without_personal_data(text: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let sentence = &text[span.clone()];
    if !PLACEHOLDER.is_match(sentence) {
        return vec![span];
    }
    let clauses = Annotated::new(sentence, values::scan(sentence, None), Vec::new()).clauses();
    let runs = clauses.split(|clause| PLACEHOLDER.is_match(&sentence[clause.clone()]));
    runs.filter_map(|run| Some(span.start + run.first()?.start..span.start + run.last()?.end))
        .collect()
}

/// What lies between the breaks of a text that is `length` bytes long.
fn between(breaks: impl Iterator<Item = Range<usize>>, length: usize) -> Vec<Range<usize>> {
    let mut start = 0;
    let parts = breaks
        .chain(std::iter::once(length..length))
        .map(|end| std::mem::replace(&mut start, end.end)..end.start);
    parts.filter(|part| !part.is_empty()).collect()
}
