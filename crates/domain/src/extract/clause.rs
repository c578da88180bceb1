//! A message cut into clauses, the unit that is read and quoted.

use std::ops::Range;

use super::cue::cues;
use super::people::People;
use super::values::{self, NOT_WORDS, Reading};
use super::words::{Terms, chunks};
use crate::chat::Message;
use crate::facts::Kind;
use crate::language::is_han;

/// Unpunctuated text is cut here, so that work on one clause is bounded.
const LONGEST_CLAUSE: usize = 400;

pub struct Clause<'a> {
    /// Bytes of the message.
    pub span: Range<usize>,
    pub text: &'a str,
    /// The text with names and values overwritten by markers, byte for byte.
    pub masked: String,
    /// `masked` in lower case, for cues to match.
    pub shape: String,
    pub values: Vec<Reading>,
    pub names: Vec<(Range<usize>, &'a str)>,
    pub terms: Terms,
    pub asks: bool,
    pub ends_sentence: bool,
    pub casual: bool,
}

cues! {
    BREAK = r"[，,。；;！!？?\n…～]+|\.+(?: |$)| [-–—]+ |—+| +";
    CONJUNCTION = r"^(?:(?:but|so|because|which|though)\b|and (?:i|i'll|we|we'll|you|then|it's|\w+ (?:will|can|owns|takes))\b)";
    /// The 前 of 月底前, which is not the start of 前台.
    POSTPOSITION = r"^(?:[前后][台端期勤厨]|内[容部测]|([前后内起]))";
    /// A one-character verb before 了.
    VERB_ENDING = r"[出停挂涨降卖买收发退加减砍批订签付交换选写找拿跑掉丢坏超省亏赚招谈印摆租约请带要]$";
    NOUN_ENDING = r"(?:[营验税签招]收|[打复]印|[房月年日场]租|[支首赔]付|外卖|支出|[研开批]发|成交|[增追]加|[审首]批|[预签合]约|[校社]招|申请|[皮胶]带|[洽访]谈)$";
    PLACEHOLDER = r"^\[[a-z]+-\d+\]";
    QUESTION = r"[吗呢么]$|[了有定好来到][没不]$|了没有$|\bwhat (?:rate|price|cost)$|多少|多久|多大|多长|啥时|什么时候|何时|几[号点个天步家人位台]|哪[天家个里儿些]|咋样|怎么样|咋办|怎么办|
        是不是|要不要|能不能|行不行|够不够|有没有|为啥|为什么|谁|[是用选叫做][啥]|什么情况|
        ^(?:(?:and|so|ok|wait|also|btw|but) )*(?:<who> )?(?:who|who's|what's|when's|where's|how|why|which one|
        (?:what|when|where) (?:is|are|do|does|did|about|time|date|was|will|can|should)|
        (?:do|does|did|is|are|can|could|should|shall|will|would|have|has) (?:we|you|i|they|anyone|someone|that|there))\b";
    /// A question word inside a statement.
    NO_QUESTION = r"谁都|谁也|谁要|多少都|没多少|不[管论知]|无论|[看查问断认]下?.{0,6}(?:是不是|有没有|要不要)|[什这那怎要]么$|^(?:do|did|is|have) that";
}

pub fn split<'a>(message: &'a Message, people: &People<'a>) -> Vec<Clause<'a>> {
    let text = message.text.as_str();
    let values = values::read(text, message.time);
    let mut names = people.find(text);
    let mut masked = text.as_bytes().to_vec();
    for Reading { value, .. } in &values {
        masked[value.span.clone()].fill(if value.kind == Kind::Date { 2 } else { 3 });
    }
    names.retain(|(span, _)| masked[span.clone()] == text.as_bytes()[span.clone()]);
    for (span, _) in &names {
        masked[span.clone()].fill(1);
    }
    for noise in NOT_WORDS.find_iter(text).filter(|noise| !PLACEHOLDER.is_match(noise.as_str())) {
        masked[noise.range()].fill(b';');
    }
    for (at, emoji) in text.char_indices().filter(|(_, c)| is_pictograph(*c)) {
        masked[at..at + emoji.len_utf8()].fill(b';');
    }
    let masked = String::from_utf8(masked).expect("whole characters were overwritten");
    let shape = masked.to_ascii_lowercase();

    let (mut values, mut names) = (values.into_iter().peekable(), names.into_iter().peekable());
    let mut clauses = Vec::new();
    for (span, stop) in pieces(text, &shape) {
        let inside = |part: &Range<usize>| span.start <= part.start && part.end <= span.end;
        let relative = |part: &Range<usize>| part.start - span.start..part.end - span.start;
        let values = std::iter::from_fn(|| values.next_if(|next| next.value.span.start < span.end));
        let values = values.filter(|reading| inside(&reading.value.span)).map(|mut reading| {
            reading.value.span = relative(&reading.value.span);
            reading
        });
        let names = std::iter::from_fn(|| names.next_if(|(next, _)| next.start < span.end));
        let names = names.filter(|(at, _)| inside(at)).map(|(at, name)| (relative(&at), name));
        let shape = &shape[span.clone()];
        clauses.push(Clause {
            text: &text[span.clone()],
            masked: masked[span.clone()].to_owned(),
            shape: shape.to_owned(),
            values: values.collect(),
            names: names.collect(),
            terms: Terms::of(&masked[span.clone()]),
            asks: stop.contains(['?', '？'])
                || QUESTION.is_match(shape) && !NO_QUESTION.is_match(shape),
            ends_sentence: stop.contains(['。', '.', '!', '！', '?', '？', '\n']),
            casual: false,
            span,
        });
    }
    clauses
}

/// Each clause's bytes, and the punctuation that ends it.
fn pieces<'a>(text: &str, shape: &'a str) -> Vec<(Range<usize>, &'a str)> {
    let stops = BREAK.find_iter(shape).filter(|stop| {
        !stop.as_str().trim_matches(' ').is_empty() || space_breaks(text, shape, stop.range())
    });
    let mut pieces = Vec::new();
    let mut start = 0;
    for stop in stops.map(|stop| stop.range()).chain(std::iter::once(shape.len()..shape.len())) {
        while start < stop.start {
            let end = text.floor_char_boundary(stop.start.min(start + LONGEST_CLAUSE));
            let piece = &shape[start..end];
            let from = end - piece.trim_start().len();
            if !piece.trim().is_empty() {
                pieces.push((from..from + piece.trim().len(), &shape[stop.clone()]));
            }
            start = end;
        }
        start = stop.end;
    }
    pieces
}

/// Chinese typists use a space for a comma, but also pad numbers and Latin words with spaces.
fn space_breaks(text: &str, shape: &str, space: Range<usize>) -> bool {
    let (before, after) = (&shape[..space.start], &shape[space.end..]);
    let value = |c: char| matches!(c, '\x02' | '\x03');
    let padded = || before.trim_end_matches(value).ends_with(' ');
    let han_after = after.starts_with(is_han) && !after.starts_with(['前', '的', '左', '以', '之']);
    let phrase_after = after.chars().take(4).filter(|c| is_han(*c)).count() == 4;
    let value_opens = || before.trim_end_matches(value).is_empty();
    let ended = before.ends_with(is_han)
        || before.ends_with(value) && (!padded() && !value_opens() || phrase_after)
        || before.ends_with('\x01') && text[..space.start].ends_with(is_han);
    // 去年剩一仓库 800本够了: a value that runs straight into words opens a clause.
    let long_before = before.chars().rev().take(4).filter(|c| is_han(*c) || value(*c)).count() == 4
        && before.ends_with(is_han);
    ended && han_after
        || long_before
            && after.starts_with(value)
            && after.trim_start_matches(value).starts_with(is_han)
        || before.ends_with(is_han) && after.starts_with('\x01')
        || CONJUNCTION.is_match(after)
}

fn is_pictograph(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{2793}' | '\u{fe0f}' | '\u{200d}' | '\u{1f000}'..='\u{1faff}')
}

impl Clause<'_> {
    pub fn whole(&self) -> Range<usize> {
        0..self.text.len()
    }

    /// The content runs in a part of the clause, names and values left out.
    pub fn chunks(&self, part: Range<usize>) -> Vec<Range<usize>> {
        let runs = chunks(&self.masked[part.clone()]).into_iter();
        let runs = runs.map(|run| part.start + run.start..part.start + run.end).map(|mut run| {
            if self.shape[..run.start].trim_end().ends_with(['\x02', '\x03']) {
                run.start += POSTPOSITION
                    .captures(&self.shape[run.clone()])
                    .and_then(|found| found.get(1))
                    .map_or(0, |word| word.end());
            }
            let (phrase, after) = (&self.shape[run.clone()], &self.shape[run.end..]);
            if (after.starts_with(['了', '几', '\x03']) || after.starts_with("多少"))
                && !NOUN_ENDING.is_match(phrase)
            {
                run.end -= VERB_ENDING.find(&self.shape[run.clone()]).map_or(0, |verb| verb.len());
            }
            run
        });
        runs.filter(|run| self.text[run.clone()].chars().nth(1).is_some()).collect()
    }

    pub fn is_chinese(&self) -> bool {
        self.text.contains(is_han)
    }

    pub fn has_figures(&self) -> bool {
        self.values.iter().any(|reading| !reading.slight)
    }
}
