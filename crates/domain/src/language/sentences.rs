//! Where sentences end.

use std::ops::Range;

use super::patterns::{cue, patterns};

const CLOSERS: [char; 8] = ['"', '\'', ')', '”', '’', '」', '』', '）'];
const ABBREVIATIONS: [&str; 8] = ["Mr", "Mrs", "Ms", "Dr", "St", "No", "vs", "approx"];
/// Speech that runs on with no full stop is cut at about this length.
const LONGEST_BYTES: usize = 600;

patterns! { cue:
    END = r#"[。！？；]+[”」）]?|\n|[.!?]+[”"]? "#;
    SHORTENED = r"(?:\b(?:Mrs?|Ms|Dr|St|vs|Inc|Co|Ltd|approx|e\.g|i\.e|[A-Z]|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|^ *\d{1,2})\. $";
    MARKER = r"^(?:[•·▪●◦■◆➢–\x{f0a7}\x{f0b7}] *|[-*] +|[(（]?\d{1,2}[、)）] *|\d{1,2}\. +)";
}

/// The ends of sentences in written prose. A doubtful stop is no end, since a missed one only moves
/// a citation further on.
pub fn ends(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().filter_map(|(at, c)| {
        let rest = text[at + c.len_utf8()..].trim_start_matches(CLOSERS);
        let is_end = match c {
            '。' | '！' | '？' => !rest.starts_with(['。', '！', '？']),
            '.' | '!' | '?' => {
                let word = text[..at].rsplit([' ', '.', '(']).next().unwrap_or_default();
                let is_short = word.len() == 1 && word.starts_with(char::is_alphabetic);
                let opens = |c: char| !c.is_lowercase() && !c.is_ascii_digit();
                rest.starts_with(' ')
                    && rest.trim_start().starts_with(opens)
                    && !is_short
                    && !ABBREVIATIONS.contains(&word)
            }
            _ => false,
        };
        is_end.then_some(text.len() - rest.len())
    })
}

/// The sentences of chat, where capitals are unreliable and a line break or a semicolon ends one too.
pub fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut whole, mut start) = (Vec::new(), 0);
    for end in END.find_iter(text) {
        if !SHORTENED.is_match(&text[start..end.end()]) {
            whole.push(start..end.end());
            start = end.end();
        }
    }
    whole.push(start..text.len());
    whole.into_iter().flat_map(|span| bounded(text, span))
}

fn bounded(text: &str, mut rest: Range<usize>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    while rest.len() > LONGEST_BYTES {
        let head = &text[rest.start..text.floor_char_boundary(rest.start + LONGEST_BYTES)];
        let pause = ["，", ", ", " "].iter().find_map(|mark| Some(head.rfind(mark)? + mark.len()));
        let end = rest.start + pause.unwrap_or(head.len());
        parts.push(rest.start..end);
        rest.start = end;
    }
    parts.push(rest);
    parts
}

/// Without its list marker and its full stop.
pub fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let rest = &rest[MARKER.find(rest).map_or(0, |marker| marker.end())..];
    let start = span.end - rest.len();
    start
        ..start
            + rest.trim_end_matches(|c: char| c.is_whitespace() || "。；;.，,".contains(c)).len()
}
