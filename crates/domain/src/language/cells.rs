//! What one cell of a table holds: a number, a day, a period or the name of a total.

use jiff::civil::Date;

use super::patterns::{caseless, patterns};
use super::values::{ValueKind, whole};
use super::vocabulary::{DECIMAL, ORDINALS, TOTAL_ROW};
use super::{folded, match_key, numerals};

const TOTAL_LABEL_CHARS: usize = 12;

patterns! { caseless:
    PERIOD = format!(r"^(?:(?:fy ?)?(?:19|20)[0-9]{{2}}[-/ 年]*(?:[0-9]{{1,2}}月?|[qh][1-4])?|(?:[qh][1-4]|(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|ust|ember|ober)?)(?: ?[0-9]{{2,4}})?|第?[0-9{ORDINALS}]+(?:月份?|季度|周)|w(?:eek )?[0-9]+|[上下]半年)$");
    TOTAL = TOTAL_ROW;
    FIGURE = format!(r"^(?<minus>[-−(])?\+?(?<sign>[$¥€£])? ?(?<inner>-)?(?<digits>{DECIMAL}) ?(?<scale>[万亿]|k(?-u:\b))?(?<unit>[%$€£]|\p{{Han}}{{1,2}}|[a-z]{{1,3}})?\)?$");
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

/// A number in the usual notation, and its unit. Unlike [`whole`], it is fast enough for every row.
pub(crate) fn figure(text: &str) -> Option<(f64, String)> {
    if text.bytes().all(|c| c.is_ascii_digit() || c == b'.') {
        return Some((text.parse().ok()?, String::new()));
    }
    let plain = folded(text);
    let found = FIGURE.captures(&plain)?;
    let part = |name| found.name(name).map_or("", |part| part.as_str());

    let size = numerals::number_in(part("digits"))? * numerals::scale(part("scale"));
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

/// Whether the text names a year, a quarter, a month or a week.
pub(crate) fn is_period(text: &str) -> bool {
    PERIOD.is_match(text)
}

/// Whether the text is one number, with any sign and unit.
pub fn is_figure(cell: &str) -> bool {
    whole(cell).is_some_and(|value| value.kind != ValueKind::Date)
}

/// The one column with this heading, or else the one whose heading holds it, as 金额（元） holds 金额.
pub(crate) fn find_column(header: &[String], name: &str) -> Option<usize> {
    let name = Some(match_key(name)).filter(|name| !name.is_empty())?;
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut found = (0..header.len()).filter(|at| fits(&match_key(&header[*at])));
        found.next().filter(|_| found.next().is_none())
    };
    only(&|own| own == name).or_else(|| only(&|own| own.contains(&name)))
}
