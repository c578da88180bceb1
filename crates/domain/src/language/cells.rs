//! Reading one cell of a table, strictly and fast enough for every row of a long one.

use jiff::civil::Date;

use super::patterns::{caseless, patterns};
use super::{folded, numerals};

const TOTAL_LABEL_CHARS: usize = 12;

patterns! { caseless:
    TOTAL = r"[合总小]计|^(?:总和|汇总|全年|平均|(?:grand |sub-?)?total|sum|average)(?:$|[ :：(（])";
    FIGURE = r"^(?<minus>[-−(])?\+?(?<sign>[$¥€£])? ?(?<inner>-)?(?<digits>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?) ?(?<scale>[万亿]|k(?-u:\b))?(?<unit>[%$€£]|\p{Han}{1,2}|[a-z]{1,3})?\)?$";
}

/// A day with its year first: 2026-03-01, 2026/3/1, 2026年3月1日.
pub(crate) fn day(text: &str) -> Option<Date> {
    let parts = text.trim_end_matches('日').split(['-', '/', '.', '年', '月']).collect::<Vec<_>>();
    let [year, month, day] = parts[..] else { return None };
    Date::new(
        year.parse().ok().filter(|year| *year >= 1900)?,
        month.parse().ok()?,
        day.parse().ok()?,
    )
    .ok()
}

/// A number in the usual notation, and its unit.
pub(crate) fn figure(text: &str) -> Option<(f64, String)> {
    if text.bytes().all(|c| c.is_ascii_digit() || c == b'.') {
        return Some((text.parse().ok()?, String::new()));
    }
    let plain = folded(text);
    let found = FIGURE.captures(&plain)?;
    let part = |name| found.name(name).map_or("", |part| part.as_str());

    let size =
        part("digits").replace(',', "").parse::<f64>().ok()? * numerals::scale(part("scale"));
    let is_negative = !part("minus").is_empty() || !part("inner").is_empty();
    let unit = if part("sign").is_empty() { part("unit") } else { part("sign") };
    Some((if is_negative { -size } else { size }, unit.replace('¥', "元")))
}

/// Whether a row's or a column's name says that it totals the others.
pub(crate) fn is_total(text: &str) -> bool {
    TOTAL.is_match(text)
}

/// As [`is_total`], for a cell that may instead be a record's own text, such as 汇总计划.
pub(crate) fn is_total_label(text: &str) -> bool {
    is_total(text) && !text.contains("计划") && text.chars().count() <= TOTAL_LABEL_CHARS
}
