//! Numbers in digits, Chinese numerals or English words.

use super::patterns::{pattern, patterns};
use super::vocabulary::{DECIMAL, ENGLISH_NUMBERS, ENGLISH_TENS};

patterns! { pattern:
    pub DIGITS = DECIMAL;
}

/// Digits with any thousands separators.
pub fn number_in(digits: &str) -> Option<f64> {
    digits.replace(',', "").parse().ok()
}

pub fn parse(text: &str) -> Option<f64> {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return number_in(text);
    }
    if let Some(number) = ENGLISH_NUMBERS.iter().position(|word| *word == text) {
        return Some(number as f64);
    }
    match text.split_once('点') {
        Some((whole, decimals)) => {
            let digits: String =
                decimals.chars().filter_map(|c| char::from_digit(digit(c)?, 10)).collect();
            format!("{}.{digits}", chinese(whole)?).parse().ok()
        }
        None if text == "半" => Some(0.5),
        None => chinese(text),
    }
}

/// A month, a day or an hour.
pub fn small(text: &str) -> Option<i8> {
    parse(text).filter(|number| *number < 100.0).map(|number| number as i8)
}

pub fn scale(word: &str) -> f64 {
    match word {
        "十" => 1e1,
        "百" => 1e2,
        "千" | "k" | "thousand" | "grand" => 1e3,
        "万" | "w" => 1e4,
        "百万" | "m" | "mn" | "mil" | "million" => 1e6,
        "千万" => 1e7,
        "亿" => 1e8,
        "bn" | "b" | "billion" => 1e9,
        _ => 1.0,
    }
}

/// Rounded, because 1.1 × 10000 is not exact in binary.
pub fn decimal(number: f64) -> String {
    format!("{number:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn digit(c: char) -> Option<u32> {
    let c = if c == '两' { '二' } else { c };
    "零一二三四五六七八九".chars().position(|numeral| numeral == c).map(|at| at as u32)
}

fn chinese(text: &str) -> Option<f64> {
    let (mut total, mut section, mut last_scale) = (0.0, 0.0, 10.0);
    let mut pending: Option<f64> = None;
    for (at, c) in text.char_indices() {
        match (digit(c), scale(&text[at..at + c.len_utf8()])) {
            (Some(0), _) => last_scale = 10.0,
            // 两三 and 七八十 are guesses between two numbers.
            (Some(_), _) if pending.is_some() => return None,
            (Some(digit), _) => pending = Some(f64::from(digit)),
            (None, scale) if scale == 1.0 || at == 0 && scale > 10.0 => return None,
            (None, scale) => {
                if scale >= 1e4 {
                    total += (section + pending.take().unwrap_or(0.0)) * scale;
                    section = 0.0;
                } else {
                    section += pending.take().unwrap_or(1.0) * scale;
                }
                last_scale = scale;
            }
        }
    }
    // The last digit of 两万五 counts in thousands.
    Some(total + section + pending.unwrap_or(0.0) * last_scale / 10.0)
}

/// Without the noise of binary fractions.
pub fn rounded(number: f64) -> f64 {
    format!("{number:.12e}").parse().unwrap_or(number)
}

/// Whether two sizes are equal but for their signs and for rounding errors.
pub fn close(one: f64, other: f64) -> bool {
    (one.abs() - other.abs()).abs() <= 1e-9 * one.abs().max(other.abs())
}

/// How many decimal places the first number in the words has.
pub fn decimals(words: &str) -> i32 {
    let fraction = DIGITS.find(words).and_then(|digits| digits.as_str().split_once('.'));
    fraction.map_or(0, |(_, fraction)| fraction.len().min(9) as i32)
}

/// The words with another number in place of their only one, grouped as that was.
pub fn respelled(words: &str, number: f64, decimals: i32) -> Option<String> {
    let mut all = DIGITS.find_iter(words);
    let old = all.next().filter(|_| all.next().is_none())?;
    let new = format!("{number:.*}", decimals as usize);
    let (whole, fraction) = new.split_at(new.find('.').unwrap_or(new.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let is_grouped =
        old.as_str().contains(',') || words.is_ascii() && old.len() < 4 && whole.len() > 4;
    let whole = groups.join(if is_grouped { "," } else { "" });
    Some(format!("{}{whole}{fraction}{}", &words[..old.start()], &words[old.end()..]))
}

/// A whole number that may be in several English words, such as "forty-two".
pub fn count(words: &str) -> usize {
    let tens = |word| ENGLISH_TENS.iter().position(|known| *known == word).map(|at| 30 + 10 * at);
    let value = |word| tens(word).or_else(|| Some(parse(word)? as usize));
    words.split([' ', '-']).filter_map(value).sum()
}
