//! Dates, amounts and metrics as people type them.

mod dates;
mod quantities;

use std::ops::Range;

use jiff::civil::DateTime;

use crate::language::narrow;
use crate::language::patterns::{cue, patterns};

/// Anything longer is no value.
pub const MAX_CHARS: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Value {
    /// Bytes of the scanned text.
    pub span: Range<usize>,
    pub kind: ValueKind,
    /// An ISO date or a plain decimal. A range, an offer such as 满60减15, a bare month
    /// and a date that needs the missing time of its message have none.
    pub normalized: Option<String>,
    pub unit: Option<String>,
    pub(crate) form: Form,
    /// A small number in words, such as 两个 or "three": usually just grammar.
    pub(crate) slight: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    Date,
    Amount,
    Metric,
}

/// How a value is written, which says what it can replace and how much it means alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// 11月22日, Nov 25, 6号.
    Day,
    /// 下周三, tomorrow, end of month.
    Relative,
    Clock,
    /// 7月, which more often labels a figure than dates anything.
    Month,
    Money,
    /// 80万, 78.5k: money or a count.
    Scaled,
    Percent,
    Duration,
    Count,
    /// 满60减15, 100分抵2元.
    Offer,
    Bare,
}

impl Value {
    fn new(span: Range<usize>, form: Form, normalized: Option<String>) -> Self {
        let kind = match form {
            Form::Day | Form::Relative | Form::Clock | Form::Month => ValueKind::Date,
            Form::Money | Form::Scaled => ValueKind::Amount,
            _ => ValueKind::Metric,
        };
        Self { span, kind, normalized, unit: None, form, slight: false }
    }
}

patterns! { cue:
    /// Placeholders, emoji codes and links.
    pub(crate) NOT_WORDS = r"\[[^\[\] \n]{1,16}\]|https?://[!-~]+|(?:[0-9.]+ ?[×x*] ?)?[0-9][0-9.,]*[⁺⁻]?[⁰¹²³⁴-⁹]+";
    SPACED_GROUPS = r"(?<head>(?:(?<sign>[$￥¥€£] ?)|^|[^0-9a-z.,:/#-])[1-9][0-9]{0,2})(?<groups>(?: [0-9]{3})+)\b";
}

/// The text's value, if it has exactly one.
pub(crate) fn sole(text: &str, at: Option<DateTime>) -> Option<Value> {
    <[Value; 1]>::try_from(scan(text, at)).ok().map(|[value]| value)
}

/// The day that a date with no year names, taking the year from a day that is `near` it.
pub(crate) fn day_near(text: &str, near: DateTime) -> Option<String> {
    let first = scan(text, Some(near)).into_iter().next()?;
    first.normalized.filter(|_| first.form == Form::Day)
}

/// Whether the text names a day that no calendar has, such as 11月31日.
pub(crate) fn names_no_day(text: &str) -> bool {
    // This month and the next have 31 days, and the one after has 29.
    let winter = jiff::civil::date(2023, 12, 1).into();
    scan(text, Some(winter)).iter().any(|day| day.form == Form::Day && day.normalized.is_none())
}

/// The value of a table's cell that holds one and nothing else. It may be signed, as in -5% or (120).
pub(crate) fn whole(cell: &str) -> Option<Value> {
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = bracketed.or_else(|| cell.strip_prefix(['-', '−', '－']));
    let size = negative.unwrap_or(cell).trim_start_matches('+');
    let value = sole(size, None)?;
    let signed = |number| if negative.is_some() { format!("-{number}") } else { number };
    (value.span.len() == size.len())
        .then(|| Value { normalized: value.normalized.clone().map(signed), ..value })
}

/// Every date and number in the text, in order and without overlaps. Relative dates resolve
/// against `at`.
pub fn scan(text: &str, at: Option<DateTime>) -> Vec<Value> {
    let (mut folded, offsets) = fold(text);
    let noise: Vec<_> = NOT_WORDS.find_iter(&folded).map(|found| found.range()).collect();
    folded = blank(&folded, noise);
    let mut values = dates::find(&folded, at);
    folded = blank(&folded, values.iter().map(|date| date.span.clone()));
    values.extend(quantities::find(&folded));
    values.sort_by_key(|value| value.span.start);
    for value in &mut values {
        value.span = offsets[value.span.start]..offsets[value.span.end];
    }
    values.retain(|value| text[value.span.clone()].chars().count() <= MAX_CHARS);
    values
}

/// Lower case with half-width digits and signs and plain spaces, and each byte's position in the original.
fn fold(text: &str) -> (String, Vec<usize>) {
    let mut folded = String::with_capacity(text.len());
    let mut offsets = Vec::with_capacity(text.len() + 1);
    for (at, c) in text.char_indices() {
        let c = match c {
            '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '％' | '．' | '／' | '：' | '＄' | '～' => {
                narrow(c)
            }
            c if c.is_whitespace() && !c.is_ascii() => ' ',
            _ => c,
        };
        if c == ' ' && folded.ends_with(' ') || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}') {
            continue;
        }
        folded.push(c.to_ascii_lowercase());
        offsets.resize(folded.len(), at);
    }
    offsets.push(text.len());
    // 3 100 may be two numbers. After a currency's sign, before 000 or with a typesetter's space it is one.
    let grouped = |found: &regex::Captures| {
        let span = found.get_match().range();
        let is_typeset = text[offsets[span.start]..offsets[span.end]]
            .contains(['\u{a0}', '\u{2009}', '\u{202f}']);
        let is_one = found.name("sign").is_some() || found["groups"].contains(" 0") || is_typeset;
        let groups = found["groups"].replace(' ', if is_one { "," } else { " " });
        format!("{}{groups}", &found["head"])
    };
    let folded = SPACED_GROUPS.replace_all(&folded, grouped).into_owned();
    (folded, offsets)
}

/// Overwrites ordered spans with a character that no pattern matches, keeping every offset.
fn blank(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut blanked = String::with_capacity(text.len());
    for span in spans {
        blanked.push_str(&text[blanked.len()..span.start]);
        blanked.extend(std::iter::repeat_n('|', span.len()));
    }
    blanked.push_str(&text[blanked.len()..]);
    blanked
}

/// Whether digits here belong to a name or a longer number, as in Q3, W2-318 or v3.8.2.
fn inside_a_code(text: &str, span: &Range<usize>) -> bool {
    let joins = |mut side: Box<dyn Iterator<Item = char> + '_>| match side.next() {
        Some('.' | '-' | '_' | '/') => side.next().is_some_and(|c| c.is_ascii_alphanumeric()),
        next => next.is_some_and(|c| c.is_ascii_alphanumeric() || c == '#'),
    };
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let own = &text[span.clone()];
    let runs_on =
        after.strip_prefix('.').unwrap_or(after).starts_with(|c: char| c.is_ascii_digit());
    own.starts_with(|c: char| c.is_ascii_digit()) && joins(Box::new(before.chars().rev()))
        || own.ends_with(|c: char| c.is_ascii_digit()) && runs_on
}

/// A few words before and after a span, so that looking at context costs a constant.
fn around<'a>(text: &'a str, span: &Range<usize>) -> (&'a str, &'a str) {
    const REACH: usize = 36;
    let start = text.floor_char_boundary(span.start.saturating_sub(REACH));
    (&text[start..span.start], &text[span.end..text.floor_char_boundary(span.end + REACH)])
}
