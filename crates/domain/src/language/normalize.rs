//! Normalising text: width, case, spaces and length.

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{20000}'..='\u{2fa1f}')
}

/// The half-width form of a full-width letter, digit, mark or space.
pub fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '\u{3000}' | '\u{a0}' => ' ',
        _ => c,
    }
}

pub fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// Lower case, with full-width forms narrowed.
pub fn folded(text: &str) -> String {
    text.chars().map(narrow).collect::<String>().to_lowercase()
}

/// At most `chars` characters, the last of them … if any were cut.
pub fn excerpt(text: &str, chars: usize) -> String {
    if text.chars().nth(chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(chars - 1).chain(['…']).collect()
}

/// Folded and without spaces, for comparing names and cells.
pub(crate) fn match_key(text: &str) -> String {
    folded(text).split_whitespace().collect()
}

/// Without the characters that hide a word from a pattern and not from a reader.
pub(crate) fn visible(text: &str) -> String {
    let invisible =
        |c: &char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}');
    text.chars().filter(|c| !invisible(c)).collect()
}

/// On one line, with one space between words.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
