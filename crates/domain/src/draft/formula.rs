//! Working a formula out, and holding its result against the figure that was written.

use jiff::ToSpan;
use jiff::civil::{Date, Time, date};
use regex::Captures;

use crate::language::figure::{Number, Unit};
use crate::language::numerals::{DIGITS, close, decimal, decimals, number_in, respelled};
use crate::language::patterns::{pattern, patterns};
use crate::language::vocabulary::DECIMAL;
use crate::language::{folded, numerals};

const LONGEST: usize = 4000;
const DEEPEST: usize = 40;
const EPOCH: Date = date(1970, 1, 1);
/// A result that is off by more than this factor comes from a wrong formula, not from bad
/// arithmetic.
const SLIP: f64 = 2.0;

patterns! { pattern:
    /// A date, a time of day or a number.
    pub(crate) OPERAND = r"20[0-9]{2}-[01][0-9]-[0-3][0-9]|[0-9]{1,2}:[0-9]{2}|[0-9]+(?:\.[0-9]+)?";
    WEEKDAYS = r"weekdays\(([0-9-]{10}), ?([0-9-]{10})\)";
    SCALED = format!(r"({DECIMAL})(?: ?(%|万|亿|千|(?:k|w|m|bn)(?-u:\b)))?");
}

/// As bare arithmetic: `$78,500 × 25%` is `78500*0.25`.
pub(super) fn tidied(formula: &str) -> String {
    let plain = folded(formula).replace(['×', 'x'], "*").replace('÷', "/").replace(['−', '–'], "-");
    // Without the space, its comma would be read as one between thousands.
    let plain = WEEKDAYS.replace_all(&plain, "weekdays($1, $2)");
    let number = |found: &Captures| {
        let scale = |word| if word == "%" { 0.01 } else { numerals::scale(word) };
        match (number_in(&found[1]), found.get(2)) {
            (Some(number), Some(word)) => decimal(number * scale(word.as_str())),
            _ => found[1].replace(',', ""),
        }
    };
    let numbers = SCALED.replace_all(&plain, number).replace(['$', '¥', '￥', '€', '£', '元'], "");
    numbers.trim_start_matches(['=', ' ']).split('=').next().unwrap_or_default().trim().to_owned()
}

/// A date counts in days, and a time in minutes.
pub(crate) fn size_of(operand: &str) -> Option<f64> {
    if operand.contains('-') {
        Some((operand.parse::<Date>().ok()? - EPOCH).get_days().into())
    } else if operand.contains(':') {
        let time = Time::strptime("%H:%M", operand).ok()?;
        Some(f64::from(time.hour()) * 60.0 + f64::from(time.minute()))
    } else {
        number_in(operand)
    }
}

pub(crate) fn day_of(days: f64) -> Option<Date> {
    EPOCH.checked_add(jiff::Span::new().try_days(days.round() as i64).ok()?).ok()
}

/// How many Mondays to Fridays there are from one day up to the day before another.
fn weekdays(from: &str, until: &str) -> Option<usize> {
    let until: Date = until.parse().ok()?;
    let days = from.parse::<Date>().ok()?.series(1.day()).take_while(|day| *day < until);
    Some(days.filter(|day| day.weekday().to_monday_zero_offset() < 5).count())
}

pub(crate) fn evaluate(expression: &str) -> Option<f64> {
    let size = |found: &Captures| {
        size_of(&found[0]).map_or_else(|| "?".to_owned(), |size| size.to_string())
    };
    let count = |found: &Captures| {
        weekdays(&found[1], &found[2]).map_or_else(|| "?".to_owned(), |days| days.to_string())
    };
    let expression = WEEKDAYS.replace_all(expression, count);
    let sum = OPERAND.replace_all(&expression, size);
    let is_arithmetic = sum.chars().all(|c| c.is_ascii_digit() || ".+-*/^() ".contains(c));
    let depth = sum.chars().scan(0_usize, |depth, c| {
        *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        Some(*depth)
    });
    let is_bounded = sum.len() <= LONGEST && depth.max() <= Some(DEEPEST);
    let result = (is_arithmetic && is_bounded).then(|| exmex::eval_str::<f64>(&sum).ok())??;
    (result.abs() < 1e15).then_some(result)
}

/// What the result may be multiplied by to give the written figure. `scales` are its operands'.
pub(super) fn factors(expression: &str, written: &Number, scales: &[f64]) -> Vec<f64> {
    let only_adds = !expression.contains(['*', '/', '^']);
    let rescales = DIGITS
        .find_iter(expression)
        .any(|number| close(number_in(number.as_str()).unwrap_or(0.0), written.scale));
    let mut factors = scales.to_vec();
    factors.extend((!only_adds || written.is_bare() || scales.is_empty()).then_some(1.0));
    factors.extend((written.unit == Unit::Percent).then_some(100.0));
    factors.extend((rescales && !only_adds).then_some(written.scale));
    if let (Unit::Seconds(unit), true) = (&written.unit, only_adds) {
        let own = if expression.contains(':') { 60.0 } else { 86_400.0 };
        if OPERAND.find_iter(expression).any(|operand| operand.as_str().contains([':', '-'])) {
            factors = vec![own / unit];
        }
    }
    factors
}

/// How a result compares with the figure that was written for it.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Right,
    /// The words with the true result in them.
    Slip(String),
    Wrong,
}

/// With the factor that fits best. It is negative where the words give a fall as a size.
pub(super) fn judge(result: f64, factors: &[f64], words: &str, written: &Number) -> (f64, Verdict) {
    let distance = |factor: &f64| match written.size == 0.0 {
        true => (result * factor).abs(),
        false => (result * factor / written.size).abs().ln().abs(),
    };
    let best =
        factors.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(1.0);
    let factor = if result * written.size < 0.0 { -best } else { best };
    let step =
        if words.contains('成') { 10.0 } else { written.scale / 10_f64.powi(decimals(words)) };
    let verdict = if (result * factor - written.size).abs() <= step / 2.0 * (1.0 + 1e-9) {
        Verdict::Right
    } else {
        // A figure with no unit gives no sign that another scale was meant.
        let is_scaled_surely = best == 1.0 || !written.is_bare();
        let is_near = distance(&best) <= SLIP.ln() && is_scaled_surely && !words.contains('成');
        let digits = (result * factor / written.scale).abs();
        respelled(words, digits, decimals(words))
            .filter(|_| is_near)
            .map_or(Verdict::Wrong, Verdict::Slip)
    };
    (factor, verdict)
}

/// As [`judge`], for a result that the writer could not know: the computed size replaces any
/// written one.
pub(super) fn overrule(result: f64, factor: f64, words: &str, written: &Number) -> (f64, Verdict) {
    match judge(result, &[factor], words, written) {
        (factor, Verdict::Wrong) if result >= 0.0 && factor > 0.0 && !words.contains('成') => {
            let words = respelled(words, result * factor / written.scale, decimals(words));
            (factor, words.map_or(Verdict::Wrong, Verdict::Slip))
        }
        judged => judged,
    }
}
