//! A number as its format shows it.

use domain::language::patterns::{pattern, patterns};
use domain::language::single_spaced;
use ssfmt::ast::{DatePart, FormatPart};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// Excel's own limit.
const CODE_CHARS: usize = 255;
/// Past the year 9999.
const LAST_DAY: f64 = 2_958_465.0;

patterns! { pattern:
    /// Other numerals and calendars, which spell the same value.
    NUMERALS = r"(?i)\[(?:dbnum|natnum|\$-)[^\]]*\]";
    DIGITS = r"[0-9][0-9,]*(?:\.[0-9]+)?";
    /// `#.##` shows a half as .5.
    BARE_POINT = r"^([-($¥€£]*)\.([0-9])";
    AFTER_CURRENCY = "([$¥￥€£]) ";
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precision {
    Shown,
    /// With the decimals that the format rounds away, which would be missed in a long total.
    Unrounded,
    /// The value that an edit would replace. Only a share or a date keeps its form.
    Stored,
}

#[derive(Clone, Default)]
pub(super) struct Format {
    /// `None` for General, and for a code that makes no sense.
    parsed: Option<NumberFormat>,
    /// Whether it shows nothing for a positive number, a negative one and zero.
    hides: [bool; 3],
    in_1904: bool,
}

/// The codes that a file gives only by number. Those from 27 are a Chinese Excel's.
pub(super) fn built_in(id: u32) -> &'static str {
    match id {
        5 | 6 | 41 | 42 => "#,##0",
        7 | 8 | 43 | 44 => "#,##0.00",
        27 | 36 | 50 | 52 | 57 => r#"yyyy"年"m"月""#,
        28 | 29 | 51 | 53 | 54 | 58 => r#"m"月"d"日""#,
        30 | 31 => "yyyy-mm-dd",
        32 | 34 | 55 => "h:mm",
        33 | 35 | 56 => "h:mm:ss",
        47 => "mm:ss.0",
        id => ssfmt::format_code_from_id(id).unwrap_or_default(),
    }
}

/// Without the noise of binary fractions.
pub(crate) fn general(number: f64) -> String {
    let number: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    let places = if number.abs() < 1e-4 { 30 } else { 9 };
    let short: f64 = format!("{number:.places$}").parse().unwrap_or(number);
    (short + 0.0).to_string()
}

/// The same parts of a date, spelled so that they have one meaning: 3/4/26 and Mar-26 have two.
fn unambiguous(code: &str, parsed: &NumberFormat) -> Option<String> {
    use DatePart::{
        Day, Day2, Hour, Hour2, Month, Month2, MonthAbbr, MonthFull, Second, Second2, Year2, Year3,
        Year4,
    };
    let parts = &parsed.sections().first()?.parts;
    let has = |wanted: &[DatePart]| {
        parts.iter().any(|part| matches!(part, FormatPart::DatePart(own) if wanted.contains(own)))
    };
    let (is_chinese, is_named) = (code.contains('月'), has(&[MonthAbbr, MonthFull]));
    let month = is_named || has(&[Month, Month2]);
    let day = match (has(&[Year2, Year3, Year4]), month, has(&[Day, Day2])) {
        (true, true, false) if is_chinese => r#"yyyy"年"m"月""#,
        (false, true, true) if is_chinese => r#"m"月"d"日""#,
        (true, true, false) if is_named => "mmm yyyy",
        (true, true, false) => "yyyy-mm",
        (false, true, true) if is_named => "d mmm",
        (_, true, true) => "yyyy-mm-dd",
        _ => return None,
    };
    let time = match (has(&[Hour, Hour2]), has(&[Second, Second2])) {
        (true, true) => " hh:mm:ss",
        (true, false) => " hh:mm",
        (false, _) => "",
    };
    Some(format!("{day}{time}"))
}

impl Format {
    pub fn new(code: &str, in_1904: bool) -> Self {
        let code = NUMERALS.replace_all(code, "").replace("上午/下午", "").replace("!.", r"\.");
        let code =
            code.replace("G/通用格式", "General").replace("aaa", "ddd").replace("ddda", "dddd");
        let is_general = ["", "@", "general"].contains(&code.trim().to_lowercase().as_str());
        let is_usable = !is_general && code.chars().count() <= CODE_CHARS;
        let parsed = is_usable.then(|| NumberFormat::parse(&code).ok()).flatten().map(|parsed| {
            let plain = unambiguous(&code, &parsed);
            plain.and_then(|plain| NumberFormat::parse(&plain).ok()).unwrap_or(parsed)
        });
        let sections: Vec<_> = code.split(';').collect();
        let is_plain = sections.len() > 1 && !code.contains(['<', '>', '=']);
        let hides =
            [0, 1, 2].map(|at| is_plain && sections.get(at).unwrap_or(&sections[0]).is_empty());
        Self { parsed, hides, in_1904 }
    }

    pub fn is_date(&self) -> bool {
        self.parsed.as_ref().is_some_and(NumberFormat::is_date_format)
    }

    /// `;;;` is how people hide a cell.
    pub fn hides_all(&self) -> bool {
        self.hides == [true; 3]
    }

    pub fn show(&self, number: f64, precision: Precision) -> String {
        let sign = if number == 0.0 { 2 } else { usize::from(number < 0.0) };
        if self.hides[sign] && precision != Precision::Stored {
            return String::new();
        }
        let Some(parsed) = self.parsed.as_ref().filter(|_| number.abs() < 1e15) else {
            return general(number);
        };
        if precision == Precision::Stored && !self.is_date() {
            let is_share = parsed.is_percentage();
            return if is_share { general(number * 100.0) + "%" } else { general(number) };
        }
        if self.is_date() && !(0.0..=LAST_DAY).contains(&number) {
            return general(number);
        }
        let date_system = if self.in_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let Ok(shown) = parsed.try_format(nudged(number, parsed), &options) else {
            return general(number);
        };
        let shown = single_spaced(&shown);
        let shown = BARE_POINT.replace(&shown, "${1}0.$2");
        let shown = shown.strip_suffix('.').filter(|_| number.fract() == 0.0).unwrap_or(&shown);
        let shown = signed(&AFTER_CURRENCY.replace(shown, "$1"), number);
        let is_rounded = precision == Precision::Unrounded && !self.is_date();
        is_rounded.then(|| unrounded(&shown, number)).flatten().unwrap_or(shown)
    }
}

/// A hair further from zero, so that ssfmt rounds as a spreadsheet does. It would make 1.00 of 1.005,
/// and cut a whole number short when it scales it.
fn nudged(number: f64, format: &NumberFormat) -> f64 {
    let nudged = number.abs().next_up().next_up().copysign(number);
    let mut conditions = format.sections().iter().filter_map(|section| section.condition);
    let is_safe = !format.is_date_format()
        && number != 0.0
        && number.abs() < 1e12
        && conditions.all(|condition| condition.evaluate(number) == condition.evaluate(nudged));
    if is_safe { nudged } else { number }
}

/// A negative number always starts with its minus. A format may show it in brackets, or only in red.
fn signed(shown: &str, number: f64) -> String {
    let Some(digits) = DIGITS.find(shown).filter(|_| number < 0.0) else { return shown.to_owned() };
    let (before, after) = (&shown[..digits.start()], &shown[digits.start()..]);
    if before.contains(|c: char| "▲△▼▽↓".contains(c) || "降减负亏".contains(c)) {
        return shown.to_owned();
    }
    let after = if before.contains('(') { after.replacen(')', "", 1) } else { after.to_owned() };
    let minus = if after.contains(|c| ('1'..='9').contains(&c)) { "-" } else { "" };
    let before = before.replace(['-', '−', '(', ' '], "");
    format!("{minus}{before}{}", after.trim_end_matches(['-', ' ']))
}

/// `None` unless the format only rounds the number, and does not scale it.
fn unrounded(shown: &str, number: f64) -> Option<String> {
    let digits = DIGITS.find(shown).filter(|_| !shown.contains(['%', '/', 'E']))?;
    let size: f64 = digits.as_str().replace(',', "").parse().ok()?;
    let places = digits.as_str().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let off = (size - number.abs()).abs() * 10_f64.powi(places as i32);
    let (before, after) = (&shown[..digits.start()], &shown[digits.end()..]);
    let minus = if number < 0.0 && size == 0.0 { "-" } else { "" };
    (1e-6..=0.51).contains(&off).then(|| format!("{minus}{before}{}{after}", general(number.abs())))
}
