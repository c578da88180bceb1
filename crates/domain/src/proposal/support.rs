//! Whether words are really in their source.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use crate::extract::values::{Value, scan};
use crate::facts::Kind;
use crate::language::{folded, narrow};

static DIGITS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(?:[.,][0-9]+)*").expect("valid"));

/// The part of `text` that `quote` is. Only spaces, letter case and the width of marks may differ,
/// and the quote may not start or end inside a number: 5% is not in 25%.
pub fn locate<'t>(text: &'t str, quote: &str) -> Option<&'t str> {
    let fold = |c: char| narrow(c).to_ascii_lowercase();
    let wanted: String = quote.chars().filter(|c| !c.is_whitespace()).map(fold).collect();
    let (mut plain, mut origin) = (String::new(), Vec::new());
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        plain.push(fold(c));
        origin.resize(plain.len(), (at, at + c.len_utf8()));
    }
    let found = plain.match_indices(&wanted).filter(|_| !wanted.is_empty());
    let mut spans = found.map(|(at, _)| (origin[at].0, origin[at + wanted.len() - 1].1));
    let (start, end) =
        spans.find(|(start, end)| !inside_number(text, *start) && !inside_number(text, *end))?;
    Some(&text[start..end])
}

fn inside_number(text: &str, at: usize) -> bool {
    let digit = |c: char| narrow(c).is_ascii_digit() || "零一二三四五六七八九十百千".contains(c);
    let (mut before, mut after) = (text[..at].chars().rev(), text[at..].chars());
    match (before.next(), after.next()) {
        (Some(left), Some(right)) if digit(left) && digit(right) => {
            left.is_ascii() == right.is_ascii()
        }
        (Some(left), Some('.')) if left.is_ascii_digit() => {
            after.next().is_some_and(|c| c.is_ascii_digit())
        }
        (Some('.'), Some(right)) if right.is_ascii_digit() => {
            before.next().is_some_and(|c| c.is_ascii_digit())
        }
        (Some(left), Some('万' | '亿')) => digit(left),
        _ => false,
    }
}

/// Words that may be relied on, and when they were said.
pub type Evidence<'a> = (&'a str, Option<DateTime>);

/// The first date or number in `words` that no evidence holds, in any spelling. `counts` are small
/// whole numbers that need none, such as the number of rows on a slide.
pub fn unsupported(words: &str, evidence: &[Evidence], counts: &[usize]) -> Option<String> {
    let at = evidence.first().and_then(|(_, at)| *at);
    let held = |surface: &str| evidence.iter().any(|(text, _)| locate(text, surface).is_some());
    let respelled = |value: &Value| {
        let same = |other: Value| {
            other.normalized == value.normalized
                && (other.unit == value.unit || other.unit.is_none() || value.unit.is_none())
        };
        value.normalized.is_some()
            && evidence.iter().any(|(text, at)| scan(text, *at).into_iter().any(same))
    };
    let counted = |number: &str| number.parse().is_ok_and(|count| counts.contains(&count));

    let mut rest = String::new();
    let mut end = 0;
    for value in scan(words, at) {
        let surface = &words[value.span.clone()];
        let is_count = value.kind == Kind::Metric
            && value.unit.as_deref() != Some("%")
            && value.normalized.as_deref().is_some_and(counted);
        if !(held(surface) || is_count || respelled(&value)) {
            return Some(surface.to_owned());
        }
        rest.push_str(words.get(end..value.span.start).unwrap_or_default());
        rest.push(' ');
        end = value.span.end;
    }
    let rest = folded(&(rest + &words[end..]));
    DIGITS
        .find_iter(&rest)
        .map(|digits| digits.as_str())
        .find(|digits| !held(digits) && !counted(digits))
        .map(str::to_owned)
}
