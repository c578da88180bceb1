//! Text that stays text in Markdown, escaped only where it could be read as markup.

use crate::text::{Rich, clean};

pub fn escape(text: &str) -> String {
    inline(&text.into())
}

/// A superseded value is struck through.
pub fn inline(rich: &Rich) -> String {
    let mut markdown = String::new();
    let mut pieces = rich.0.iter().peekable();
    while let Some(piece) = pieces.next() {
        let text = clean(&piece.text);
        if !piece.strike || text.trim().is_empty() {
            push_escaped(&mut markdown, &text);
            continue;
        }
        // A delimiter between punctuation and a letter does not count as one.
        let text = text.trim();
        if !text.starts_with(char::is_alphanumeric) && markdown.ends_with(|c| c != ' ') {
            markdown.push(' ');
        }
        markdown.push_str("~~");
        push_escaped(&mut markdown, text);
        markdown.push_str("~~");
        let is_followed = |next: &&crate::text::Piece| {
            next.strike || next.text.starts_with(char::is_alphanumeric)
        };
        if pieces.peek().is_some_and(|next| {
            is_followed(next) && (next.strike || !text.ends_with(char::is_alphanumeric))
        }) {
            markdown.push(' ');
        }
    }
    guard_start(markdown.trim())
}

fn push_escaped(markdown: &mut String, text: &str) {
    for c in text.chars() {
        let after_bracket = matches!(c, '(' | ':') && markdown.ends_with(']');
        let starts_footnote = c == '^' && markdown.ends_with('[');
        if after_bracket || starts_footnote || r"\`*_<|~&#".contains(c) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
}

/// Keeps the start of a line from opening a list, a quotation or a rule.
fn guard_start(line: &str) -> String {
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let (number, rest) = line.split_at(digits);
    let is_marker = match digits {
        0 => {
            rest.starts_with(['-', '+', '=', '>'])
                || rest.starts_with("[ ]")
                || rest.starts_with("[x]")
        }
        _ => rest.starts_with(['.', ')']) && (rest.len() == 1 || rest[1..].starts_with(' ')),
    };
    if is_marker { format!("{number}\\{rest}") } else { line.to_owned() }
}

/// ` [1][4]`
pub fn cites(numbers: &[usize]) -> String {
    let marks: String = numbers.iter().map(|number| format!("[{number}]")).collect();
    if marks.is_empty() { marks } else { format!(" {marks}") }
}
