//! Whether words are really in their source.

use std::collections::HashSet;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use crate::extract::values::{Value, scan};
use crate::facts::Kind;
use crate::guard::injection::{Verdict, screen};
use crate::guard::personal;
use crate::language::{folded, narrow};
use crate::patterns::pattern;

static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+(?:[.,][0-9]+)*"));
/// Q3, H1, v2.4: digits that name a thing and measure nothing.
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"[a-z]+[0-9]+(?:[.-][0-9]+)*"));
static CITATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\[【]\^?[0-9]+[\]】]"));
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]"));
/// What follows a digit and is still the same number.
static NUMBER_GOES_ON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:\.[0-9]|,[0-9]{3}(?-u:\b)|(?i:k|w|m|bn)(?-u:\b))"));
/// Units that measure. Any other, such as 项 or "hires", only says what is counted.
static MEASURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)[%折成倍年月周天日晚时分秒期米里斤克吨升亩度岁平㎡℃]|^[A-Z]{3}$|
        \b(?:(?:day|week|wk|month|year|yr|hour|hr|minute|min|second|sec|night|time|lb)s?|
        [a-z]{1,2}|kwh|sqm|qps|rps)$",
    )
});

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

pub fn inside_number(text: &str, at: usize) -> bool {
    let digit = |c: char| narrow(c).is_ascii_digit() || "零一二三四五六七八九十百千".contains(c);
    let goes_on = |at: usize| {
        text[..at].ends_with(|c: char| c.is_ascii_digit()) && NUMBER_GOES_ON.is_match(&text[at..])
    };
    match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(left), Some(right)) if digit(left) && digit(right) => {
            left.is_ascii() == right.is_ascii()
        }
        (Some('.' | ','), _) => goes_on(at - 1),
        (Some(left), Some('万' | '亿')) => digit(left),
        _ => goes_on(at),
    }
}

/// Words that may be relied on, and when they were said.
pub type Evidence<'a> = (&'a str, Option<DateTime>);

/// The names with digits in them that a chat uses. Said once, they hold for all of it.
pub struct Names(HashSet<String>);

impl Names {
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let names = |text| -> Vec<String> {
            NAME.find_iter(&folded(text)).map(|name| name.as_str().to_owned()).collect()
        };
        Self(texts.into_iter().flat_map(names).collect())
    }
}

fn measures(value: &Value) -> bool {
    value.unit.as_deref().is_some_and(|unit| MEASURE.is_match(unit))
}

/// Whether two spellings are of one date or figure.
pub fn same(one: &Value, other: &Value) -> bool {
    let is_share = |value: &Value| value.unit.as_deref() == Some("%");
    let units_agree = match (&one.unit, &other.unit) {
        (Some(a), Some(b)) => {
            a.trim_end_matches('s') == b.trim_end_matches('s') || !measures(one) && !measures(other)
        }
        _ => !is_share(one) && !is_share(other),
    };
    one.normalized.is_some() && one.normalized == other.normalized && units_agree
}

fn whole(value: &Value) -> Option<usize> {
    value.normalized.as_deref().filter(|_| value.kind == Kind::Metric)?.parse().ok()
}

/// The first date or number in `words` that no evidence holds, in any spelling. `counts` are small
/// whole numbers that need none, such as the number of rows on a slide. They excuse no "2 weeks".
pub fn unsupported(
    words: &str,
    evidence: &[Evidence],
    names: &Names,
    counts: &[usize],
) -> Option<String> {
    let counted = |value: &Value| {
        !measures(value) && whole(value).is_some_and(|count| counts.contains(&count))
    };
    first_unheld(words, evidence, names, &counted)
}

/// Whether `words` hold a date or figure that is nowhere in `chat`. A small number may be a count
/// or a paraphrase, so it is no sign of invention.
pub fn invents(words: &str, chat: &[Evidence], names: &Names) -> bool {
    let small = |value: &Value| {
        value.unit.as_deref() != Some("%") && whole(value).is_some_and(|number| number <= 10)
    };
    first_unheld(words, chat, names, &small).is_some()
}

fn first_unheld(
    words: &str,
    evidence: &[Evidence],
    names: &Names,
    excused: &dyn Fn(&Value) -> bool,
) -> Option<String> {
    let at = evidence.first().and_then(|(_, at)| *at);
    let held = |surface: &str| evidence.iter().any(|(text, _)| locate(text, surface).is_some());
    let respelled = |value: &Value| {
        evidence.iter().any(|(text, at)| scan(text, *at).iter().any(|other| same(value, other)))
    };
    // Only code numbers the sources, so a typed [2] would point at any message or none.
    if let Some(citation) = CITATION.find_iter(words).find(|found| !held(found.as_str())) {
        return Some(citation.as_str().to_owned());
    }

    let mut rest = String::new();
    let mut end = 0;
    for value in scan(words, at) {
        let surface = &words[value.span.clone()];
        if !(held(surface) || excused(&value) || respelled(&value)) {
            return Some(surface.to_owned());
        }
        rest.push_str(words.get(end..value.span.start).unwrap_or_default());
        rest.push(' ');
        end = value.span.end;
    }
    let rest = folded(&(rest + &words[end..]));
    let mut named = NAME.find_iter(&rest).map(|name| name.as_str());
    if let Some(name) = named.find(|name| !names.0.contains(*name) && !held(name)) {
        return Some(name.to_owned());
    }
    let bare = |digits: &str| Value {
        span: 0..0,
        kind: Kind::Metric,
        normalized: Some(digits.to_owned()),
        unit: None,
    };
    DIGITS
        .find_iter(&NAME.replace_all(&rest, " "))
        .map(|digits| digits.as_str())
        .find(|digits| !held(digits) && !excused(&bare(digits)))
        .map(str::to_owned)
}

/// Why a model's own words may not be shown, whatever their figures.
pub fn hazard(words: &str, evidence: &[Evidence]) -> Option<&'static str> {
    let foreign = |link: &str| !evidence.iter().any(|(text, _)| text.contains(link));
    if !personal::find(words).is_empty() || personal::PLACEHOLDER.is_match(words) {
        Some("holds personal data")
    } else if screen(words).verdict == Verdict::Block {
        Some("holds instructions to a model")
    } else if LINK.find_iter(words).any(|link| foreign(link.as_str())) {
        Some("holds a link that its sources do not")
    } else {
        None
    }
}
