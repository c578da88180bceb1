//! Dates and numbers by what they mean, whatever their spelling.

use std::ops::Range;

use jiff::civil::{Date, DateTime, date};

use super::calendar::weekday_number;
use super::numerals::{DIGITS, close, number_in};
use super::patterns::{pattern, patterns};
use super::values::{Form, Value};
use super::vocabulary::{CHINESE_DAYS, CHINESE_WEEK, SHORT_MONTHS};
use super::{folded, numerals, values};

/// The time assumed for text that has none. Its month has 31 days, and its year a 29 February.
const ANY_TIME: DateTime = date(2024, 1, 1).at(0, 0, 0, 0);
const DAY_SECONDS: f64 = 86_400.0;

patterns! { pattern:
    YEAR = "20[0-9][0-9]";
    MONTH = format!("月|[0-9][-/.][0-9]|{SHORT_MONTHS}");
    WEEKDAY = format!(r"(?:{CHINESE_WEEK})([{CHINESE_DAYS}])|(?-u:\b)(mon(?:day)?(?-u:\b)|tue|wed|thu|fri|sat|sun)");
    /// These leave no doubt which week a weekday is in.
    NAMES_THE_WEEK = "^[下上本这]|last|this";
    /// The 5 of 12月3-5日 and of Dec 3–5.
    LAST_DAY = r"(?:^|[^-0-9])[0-9]{1,2}(?:st|nd|rd|th)?(?: ?[-~–到至]| to )([0-9]{1,2})";
    SCALE = r"(千万|百万|亿|万|千)|[0-9 $€£¥](?:(k|w|m|mn|mil|bn|b)|(thousand|million|billion)s?)(?-u:\b)";
}

#[derive(Debug, Clone)]
pub(crate) struct Figure {
    pub span: Range<usize>,
    pub value: Value,
    /// A range has two, and a date may have a weekday and a time. "Next week" has none.
    pub meanings: Vec<Meaning>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Meaning {
    Number(Number),
    Day(Day),
    Clock {
        hour: i8,
        minute: i8,
    },
    /// From Monday as 0.
    Weekday(i8),
    Month(i8),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Number {
    pub size: f64,
    /// What one written digit is worth: 10,000 in 60万.
    pub scale: f64,
    pub unit: Unit,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Unit {
    None,
    /// Whatever English word follows, which may be no unit at all.
    Noun,
    Measure,
    Percent,
    Money(String),
    Seconds(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Day {
    /// With whatever the words leave out filled in from when they were said.
    pub date: Date,
    pub names_year: bool,
    pub names_month: bool,
    /// Whether the time of the message is known.
    pub is_dated: bool,
}

/// The scales that a text mentions, such as the 万 of a column's heading.
pub(crate) fn scales_in(text: &str) -> Vec<f64> {
    let plain = folded(text);
    let word = |found: regex::Captures| {
        Some(numerals::scale(found.iter().skip(1).flatten().next()?.as_str()))
    };
    SCALE.captures_iter(&plain).filter_map(word).collect()
}

/// The figures of a message that was sent at that time.
pub(crate) fn said(text: &str, at: Option<DateTime>) -> Vec<Figure> {
    let figure = |mut value: Value| {
        let words = folded(&text[value.span.clone()]);
        let meanings = match value.form {
            Form::Day | Form::Relative | Form::Clock | Form::Month => {
                let meanings = times(&words, value.form, &value, at.is_some());
                value.normalized.take_if(|_| at.is_none() && !YEAR.is_match(&words));
                meanings
            }
            form => numbers(&words, form, &value),
        };

        Figure { span: value.span.clone(), value, meanings }
    };
    values::scan(text, at.or(Some(ANY_TIME))).into_iter().map(figure).collect()
}

/// The figures of a writer's words, in which "Friday" names no one day.
pub(crate) fn written(text: &str, at: Option<DateTime>) -> Vec<Figure> {
    // A writer's +55 is a rise, where a speaker's is more often a dialling code.
    let unsigned = text.strip_prefix('+').map(|rest| format!(" {rest}"));
    let mut figures = said(unsigned.as_deref().unwrap_or(text), at);
    for figure in &mut figures {
        if figure.value.form == Form::Relative {
            figure.meanings.retain(|meaning| !matches!(meaning, Meaning::Day(_)));
        }
        if matches!(figure.value.form, Form::Relative | Form::Clock) {
            figure.value.normalized = None;
        }
        figure.take_its_sign(text);
    }
    figures
}

/// The number that a writer's words begin with.
pub(crate) fn number_of(words: &str) -> Option<Number> {
    written(words, None).first()?.number().cloned()
}

fn numbers(words: &str, form: Form, value: &Value) -> Vec<Meaning> {
    let name = value.unit.as_deref().unwrap_or_default();
    let unit = match form {
        Form::Money => Unit::Money(name.to_owned()),
        Form::Percent if name != "折" => Unit::Percent,
        Form::Duration => Unit::Seconds(seconds_in(name)),
        _ if name.is_empty() => Unit::None,
        _ if name.is_ascii() => Unit::Noun,
        _ => Unit::Measure,
    };
    // The 千 of 千瓦 and the m of 5 m are units.
    let scale = scales_in(words.strip_suffix(name).unwrap_or(words)).pop().unwrap_or(1.0);
    let tenths = if name == "成" { 10.0 } else { 1.0 };
    let number =
        |size: f64| Meaning::Number(Number { size: size * tenths, scale, unit: unit.clone() });
    match value.normalized.as_deref().and_then(number_in) {
        Some(size) => vec![number(size)],
        None => {
            let ends = DIGITS.find_iter(words).filter_map(|digits| number_in(digits.as_str()));
            ends.map(|end| number(end * scale)).collect()
        }
    }
}

fn seconds_in(unit: &str) -> f64 {
    let is = |names: &[&str]| names.iter().any(|name| unit.contains(name));
    match () {
        () if is(&["年", "year", "yr"]) => 365.25 * DAY_SECONDS,
        () if is(&["月", "month"]) => 365.25 / 12.0 * DAY_SECONDS,
        () if is(&["周", "星期", "week", "wk"]) => 7.0 * DAY_SECONDS,
        () if is(&["天", "日", "晚", "day", "night"]) => DAY_SECONDS,
        () if is(&["小时", "h"]) => 3600.0,
        () if is(&["分", "min"]) => 60.0,
        () if is(&["毫秒", "ms"]) => 0.001,
        () => 1.0,
    }
}

fn times(words: &str, form: Form, value: &Value, is_dated: bool) -> Vec<Meaning> {
    if form == Form::Month {
        let name = YEAR.replace(words, "");
        let name = name.trim_start_matches(['今', '明', '去', '年', ' ']).split([' ', '月']).next();
        return name.and_then(numerals::small).map(Meaning::Month).into_iter().collect();
    }
    let when = value.normalized.as_deref().unwrap_or_default();
    let weekday = WEEKDAY
        .captures(words)
        .and_then(|name| weekday_number(name.get(1).or(name.get(2))?.as_str()));
    let is_relative = form == Form::Relative;
    let date = when.parse::<Date>().ok().filter(|_| form == Form::Day || is_relative && is_dated);
    let other = date.and_then(|date| match LAST_DAY.captures(words) {
        Some(last) if form == Form::Day => date.with().day(last[1].parse().ok()?).build().ok(),
        // A bare "Friday" may be the one just past, and "next Friday" the one to come.
        _ if is_relative && weekday.is_some() && !NAMES_THE_WEEK.is_match(words) => {
            date.checked_sub(jiff::Span::new().weeks(1)).ok()
        }
        _ => None,
    });
    let (names_year, names_month) = (YEAR.is_match(words), is_relative || MONTH.is_match(words));
    let day = |date| Meaning::Day(Day { date, names_year, names_month, is_dated });
    let time = when.parse::<DateTime>().ok().filter(|_| when.contains('T'));
    let clock = time.map(|time| Meaning::Clock { hour: time.hour(), minute: time.minute() });
    date.into_iter()
        .chain(other)
        .map(day)
        .chain(clock)
        .chain(weekday.map(Meaning::Weekday))
        .collect()
}

impl Figure {
    pub fn number(&self) -> Option<&Number> {
        if let [Meaning::Number(number)] = &self.meanings[..] { Some(number) } else { None }
    }

    /// Whether two things are unlikely to have this value by chance.
    pub(crate) fn is_distinctive(&self) -> bool {
        match self.meanings.first() {
            Some(Meaning::Number(number)) => number.size.abs() > 12.0,
            Some(Meaning::Day(day)) => day.names_month,
            _ => false,
        }
    }

    /// A minus that opens the text or follows a space is the number's own.
    fn take_its_sign(&mut self, text: &str) {
        let before = text[..self.span.start].strip_suffix(['-', '−']);
        let Some(before) =
            before.filter(|rest| !rest.ends_with(|c: char| c.is_ascii_graphic() && c != '('))
        else {
            return;
        };
        if let [Meaning::Number(number)] = &mut self.meanings[..]
            && !before.ends_with(['万', '亿', '元'])
        {
            (number.size, self.span.start) = (-number.size, before.len());
            self.value.normalized = Some(numerals::decimal(number.size));
        }
    }
}

impl Number {
    pub fn plain(size: f64) -> Self {
        Self { size, scale: 1.0, unit: Unit::None }
    }

    pub fn digits(&self) -> f64 {
        self.size / self.scale
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.unit, Unit::None | Unit::Noun) && close(self.scale, 1.0)
    }

    fn equals(&self, said: &Self) -> bool {
        let units_agree = match (&self.unit, &said.unit) {
            (Unit::Seconds(own), Unit::Seconds(other)) => {
                return close(self.size * own, said.size * other);
            }
            (Unit::Percent | Unit::Seconds(_), Unit::None) => false,
            (Unit::None, _) | (_, Unit::None) => true,
            (Unit::Noun | Unit::Measure, Unit::Noun | Unit::Measure) => true,
            (own, other) => own == other,
        };
        units_agree && close(self.size, said.size)
    }

    /// As `equals`, where one of the two omits its unit or scale, and the context mentions these
    /// `scales`.
    fn may_be(&self, said: &Self, scales: &[f64]) -> bool {
        let as_said = || close(self.size, said.size);
        if self.unit == Unit::None && self.is_bare() && close(self.size, said.digits()) {
            return true;
        }
        match (&self.unit, &said.unit) {
            (Unit::Percent, _) if said.is_bare() => {
                as_said() || close(self.size, said.size * 100.0)
            }
            (Unit::None, Unit::Percent) => close(self.size * 100.0, said.size),
            _ if said.is_bare() => {
                as_said() || scales.iter().any(|scale| close(self.size, said.size * scale))
            }
            (_, Unit::Noun) => as_said(),
            _ => false,
        }
    }
}

impl Day {
    fn equals(self, said: Self) -> bool {
        let years_agree = match (self.names_year, said.names_year) {
            (true, true) => self.date.year() == said.date.year(),
            // A date with no year is taken to lie ahead, but it may be in the past year.
            (true, false) if said.is_dated => {
                (0..=1).contains(&(said.date.year() - self.date.year()))
            }
            _ => true,
        };
        let months_agree = !self.names_month || self.date.month() == said.date.month();
        self.date.day() == said.date.day() && months_agree && years_agree
    }
}

impl Meaning {
    /// Whether the value that was `said` confirms this one.
    pub fn equals(&self, said: &Self) -> bool {
        match (self, said) {
            (Self::Number(own), Self::Number(said)) => own.equals(said),
            (Self::Day(own), Self::Day(said)) => own.equals(*said),
            // 3点 is as often 15:00 as 3:00.
            (Self::Clock { hour, minute }, Self::Clock { hour: said, minute: past }) => {
                hour % 12 == said % 12 && minute == past
            }
            (Self::Weekday(own), Self::Day(said)) => {
                (said.is_dated || said.names_year)
                    && *own == said.date.weekday().to_monday_zero_offset()
            }
            (Self::Month(own), Self::Day(said)) => *own == said.date.month(),
            _ => self == said,
        }
    }

    /// As [`Self::equals`], but trusting the writer for a unit, a scale or a month that the speaker
    /// left out.
    pub(crate) fn may_be(&self, said: &Self, scales: &[f64]) -> bool {
        match (self, said) {
            (Self::Number(own), Self::Number(said)) => own.may_be(said, scales),
            (Self::Day(own), Self::Day(said)) => {
                !said.names_month && own.date.day() == said.date.day()
            }
            _ => false,
        }
    }
}
