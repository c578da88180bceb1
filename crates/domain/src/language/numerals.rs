//! Numbers in digits, Chinese numerals or English words.

pub const ENGLISH: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

pub fn parse(text: &str) -> Option<f64> {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return text.replace(',', "").parse().ok();
    }
    if let Some(number) = ENGLISH.iter().position(|word| *word == text) {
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

fn digit(c: char) -> Option<u32> {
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
