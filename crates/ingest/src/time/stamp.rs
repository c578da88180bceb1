//! One written time, in the spellings that chat apps, spreadsheets and people use.

use domain::language::narrow;
use domain::language::patterns::{pattern, patterns};
use domain::language::vocabulary::{CHINESE_DAYS, CHINESE_WEEK, MONTHS, WEEKDAYS};
use jiff::civil::{self, Date, DateTime, Time};
use jiff::{SignedDuration, Timestamp};
use regex::Captures;

use super::DateOrder;
use crate::error::{Cause, Place, Problem};

#[derive(Debug, Clone, Default)]
pub(crate) struct Stamp {
    pub(super) day: Option<Day>,
    pub(super) clock: Option<Time>,
}

#[derive(Debug, Clone)]
pub(super) enum Day {
    Instant(Timestamp),
    Known(Date),
    /// Such as 01/02/2026.
    Unordered {
        numbers: [i16; 3],
        written: String,
    },
    Yearless {
        month: i16,
        day: i16,
    },
    /// Such as 昨天: the file does not say when it was copied.
    Unknowable,
}

const LONGEST_STAMP_BYTES: usize = 80;

patterns! { pattern:
    /// A clock at the end of a stamp. Its zone is matched only to be dropped.
    CLOCK = r"(?x)(?<before>凌晨|半夜|清晨|早上|上午|中午|下午|傍晚|晚上|午前|午後|오전|오후)?\ *
        (?<hour>[0-9]{1,2})[:时点](?<minute>[0-9]{2})
        (?:[:分](?<second>[0-9]{2})(?:[.,][0-9]+)?)?[分秒]?
        \ *(?<after>[ap]\.?\ ?m\.?|vorm\.|nachm\.|上午|下午)?
        \ *(?:z|utc|gmt|[ecmp][sd]t|ces?t|[bijk]st|hkt|sgt)?
        \ *(?:[+-][0-9]{1,2}(?::?[0-9]{2})?)?(?:\[[a-z_/]+\])?$";
    DAY_PART = format!(r"(?x)(?<number>[0-9]+)(?:st|nd|rd|th)?
        | (?<relative>今天|昨天|前天|today|yesterday|(?:{CHINESE_WEEK})[{CHINESE_DAYS}])
        | (?<filler>[-/.,()年月日号\ ]+)
        | [a-z]+ | .");
}

impl Stamp {
    /// A date, a clock, both, an epoch time or a spreadsheet's serial number.
    pub(crate) fn parse(written: &str) -> Option<Self> {
        if written.len() > LONGEST_STAMP_BYTES {
            return None;
        }
        let text: String = written.trim().chars().map(plain_char).collect();
        if let Ok(number) = text.parse::<f64>() {
            return Self::from_number(number);
        }
        let (day, clock) = match CLOCK.captures(&text) {
            Some(found) => (&text[..found.get_match().start()], Some(clock(&found)?)),
            None => (&*text, None),
        };
        let day = day.trim();
        Some(Self { day: if day.is_empty() { None } else { Some(parse_day(day)?) }, clock })
    }

    /// As `parse`, where the format says that this is a time.
    pub(crate) fn read(written: &str, place: &Place) -> Result<Self, Problem> {
        Self::parse(written).ok_or_else(|| Cause::BadTime(written.into()).at(place))
    }

    /// The time, if the stamp says all of it, in seconds. Fit only to compare with its like.
    pub(crate) fn rank(&self) -> Option<i64> {
        match self.day {
            Some(Day::Instant(instant)) => Some(instant.as_second()),
            _ => Some(self.wall_clock()?.duration_since(DateTime::ZERO).as_secs()),
        }
    }

    /// So much later. No time, unless this stamp names its date in full.
    pub(crate) fn after(&self, elapsed: SignedDuration) -> Self {
        let later = self.wall_clock().and_then(|time| time.checked_add(elapsed).ok());
        later.map(Self::at).unwrap_or_default()
    }

    fn wall_clock(&self) -> Option<DateTime> {
        let Some(Day::Known(date)) = self.day else { return None };
        Some(date.to_datetime(self.clock.unwrap_or_default()))
    }

    fn at(time: DateTime) -> Self {
        Self { day: Some(Day::Known(time.date())), clock: Some(time.time()) }
    }

    pub(crate) fn has_day(&self) -> bool {
        self.day.is_some()
    }

    pub(crate) fn has_clock(&self) -> bool {
        self.clock.is_some()
    }

    /// Fills what this stamp lacks from a separate date column or a date line.
    pub(crate) fn on(self, date: Self) -> Self {
        Self { day: self.day.or(date.day), clock: self.clock.or(date.clock) }
    }

    /// The size tells the unit: each range holds only years in which people chat.
    fn from_number(number: f64) -> Option<Self> {
        let whole = number as i64;
        let instant = |second| {
            Some(Self {
                day: Some(Day::Instant(Timestamp::from_second(second).ok()?)),
                clock: None,
            })
        };
        let compact = |format| DateTime::strptime(format, whole.to_string()).ok().map(Self::at);
        match number {
            0.0..1.0 => Some(Self { day: None, clock: Some(from_serial(number)?.time()) }),
            3e4..8e4 => from_serial(number).map(Self::at),
            19e6..21e6 => {
                Some(Self { day: parse_day(&whole.to_string()), clock: None }).filter(Self::has_day)
            }
            19e10..21e10 => compact("%Y%m%d%H%M"),
            19e12..21e12 => compact("%Y%m%d%H%M%S"),
            5e8..5e9 => instant(whole),
            5e11..5e12 => instant(whole / 1_000),
            5e14..5e15 => instant(whole / 1_000_000),
            _ => None,
        }
    }
}

/// A place in a recording: `35:10`, `1:02:15` or `00:00:02.120`.
pub(crate) fn elapsed(written: &str) -> Option<SignedDuration> {
    let (clock, fraction) = written.split_once(['.', ',']).unwrap_or((written, "0"));
    fraction.parse::<u32>().ok()?;
    let parts: Option<Vec<u16>> = clock.split(':').map(|part| part.parse().ok()).collect();
    let (hours, minutes, seconds) = match parts?[..] {
        [minutes, seconds @ ..60] => (0, minutes, seconds),
        [hours, minutes @ ..60, seconds @ ..60] => (hours, minutes, seconds),
        _ => return None,
    };
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(i64::from);
    Some(SignedDuration::from_secs(3600 * hours + 60 * minutes + seconds))
}

/// A spreadsheet's count of days, to the nearest second.
pub(crate) fn from_serial(days: f64) -> Option<DateTime> {
    let since = SignedDuration::from_secs((days * 86_400.0).round() as i64);
    civil::date(1899, 12, 30).at(0, 0, 0, 0).checked_add(since).ok()
}

pub(super) fn date(year: i16, month: i16, day: i16) -> Option<Date> {
    let year = if year < 100 { year + 2000 } else { year };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok().filter(|_| year >= 1900)
}

/// Half-width, lower case, and one kind of space and dash.
fn plain_char(c: char) -> char {
    match c {
        '‐'..='―' | '−' => '-',
        _ if c.is_whitespace() => ' ',
        _ => narrow(c).to_ascii_lowercase(),
    }
}

fn clock(found: &Captures) -> Option<Time> {
    let number = |name| found.name(name).map_or(Some(0), |part| part.as_str().parse::<i8>().ok());
    let half = found.name("before").or(found.name("after")).map_or("", |part| part.as_str());
    let hour = match (half.trim_end_matches(['.', 'm', ' ']), number("hour")?) {
        ("a" | "vor" | "凌晨" | "半夜" | "早上" | "上午" | "晚上" | "午前" | "오전", 12) => {
            0
        }
        ("p" | "nach" | "下午" | "傍晚" | "晚上" | "午後" | "오후", hour @ 1..12)
        | ("中午", hour @ 1..3) => hour + 12,
        (_, hour) => hour,
    };
    Time::new(hour, number("minute")?, number("second")?, 0).ok()
}

fn parse_day(text: &str) -> Option<Day> {
    let mut numbers: Vec<i16> = Vec::new();
    let (mut month, mut relative) = (None, false);
    for part in DAY_PART.captures_iter(text) {
        let word = &part[0];
        if let Some(digits) = part.name("number").map(|digits| digits.as_str()) {
            let pieces = match digits.len() {
                8 => &[&digits[..4], &digits[4..6], &digits[6..]][..],
                _ => &[digits],
            };
            for piece in pieces {
                numbers.push(piece.parse().ok()?);
            }
        } else if part.name("relative").is_some() || named(WEEKDAYS, word).is_some() {
            relative = true;
        } else if let Some(number) = named(MONTHS, word) {
            month = Some(number);
        } else if part.name("filler").is_none() && !["t", "at", "of"].contains(&word) {
            return None;
        }
    }
    let known = |year, month, day| date(year, month, day).map(Day::Known);
    // 2000 is a leap year, so every real month and day passes.
    let yearless = |month, day| date(2000, month, day).map(|_| Day::Yearless { month, day });
    match (month, &numbers[..]) {
        (None, []) if relative => Some(Day::Unknowable),
        (Some(month), &[day]) => yearless(month, day),
        (Some(month), &[year @ 100..=9999, day] | &[day, year]) => known(year, month, day),
        (None, &[month, day]) if text.contains('月') => yearless(month, day),
        (None, &[month @ 1..=12, day @ 13..=31] | &[day @ 13..=31, month]) => yearless(month, day),
        (None, &[1..=12, 1..=12]) => Some(Day::Unknowable),
        (None, &[year, month, day]) if year >= 100 || text.contains('年') => {
            known(year, month, day)
        }
        (None, &[first, second, third]) => {
            let numbers = [first, second, third];
            let is_a_date = DateOrder::ALL.iter().any(|order| order.read(numbers).is_some());
            is_a_date.then(|| Day::Unordered { numbers, written: text.to_owned() })
        }
        _ => None,
    }
}

/// The position, from 1, of the name that the word spells or abbreviates.
fn named(names: &str, word: &str) -> Option<i16> {
    let spelled = |(name, _): &(&str, i16)| word.len() >= 3 && name.starts_with(word);
    names.split('|').zip(1..).find(spelled).map(|(_, position)| position)
}
