//! One normal form for messages and for the word lists, so that a plain search finds whole words.

use crate::language::{is_han, narrow};

const MOST_CHARS: usize = 2000;

/// The first 2000 characters in lower case and half width. A Latin word has a space of its own on
/// either side and no apostrophe, a number is `#`, and a gap between Han characters is a comma.
pub(super) fn normalized(text: &str) -> String {
    let mut out = String::with_capacity(text.len().min(4 * MOST_CHARS) * 3 / 2 + 2);
    let mut last = ' ';
    let mut gap = false;
    for c in text.chars().take(MOST_CHARS).map(|c| narrow(c).to_ascii_lowercase()) {
        let in_word = last.is_ascii_lowercase() && !gap;
        let in_number = last.is_ascii_digit() && !gap;
        if matches!(c, '\'' | '’') || in_number && c == '.' {
            continue;
        }
        if in_word && !c.is_ascii_lowercase() {
            out.push(' ');
        }
        match c {
            '\n' => out.push(','),
            ' ' | '\t' | '\r' | '-' | '_' => {
                gap = true;
                continue;
            }
            'a'..='z' if !in_word => out.extend([' ', c]),
            '0'..='9' if in_number => {}
            '0'..='9' => out.push('#'),
            '#' => out.push('/'),
            _ if gap && is_han(last) && is_han(c) => out.extend([',', c]),
            _ => out.push(c),
        }
        (last, gap) = (c, false);
    }
    if last.is_ascii_lowercase() && !gap {
        out.push(' ');
    }
    out
}
