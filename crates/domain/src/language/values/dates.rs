//! Dates and times of day.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use regex::{Captures, Regex};

use crate::language::calendar;
use crate::language::calendar::{days_from, months_from, part_of_month, shift};
use crate::language::numerals::small;
use crate::language::patterns::{cue, patterns};
use crate::language::values::quantities::starts_with_unit;
use crate::language::values::{Form, Value, around, inside_a_code};
use crate::language::vocabulary::{
    CHINESE_DAYS, CHINESE_WEEK, MONTHS, NUMERALS, SHORT_MONTHS, WEEKDAYS,
};

patterns! { cue:
    FULL = r"(?<year>20\d\d)[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})";
    CHINESE = format!(r"(?:(?<year>20\d\d) ?年 ?|(?<years>[今明去])年)?(?<month>(?:\d{{1,2}}|[{NUMERALS}]{{1,3}})) ?月
        (?:(?<part>底|末|初|[上中下]旬)|份| ?(?<day>(?:\d{{1,2}}|[{NUMERALS}]{{1,3}})) ?(?:[-~到至]\d{{1,2}})?[日号])?");
    MORE_DIGITS = r"^(?:,\d{3}(?:\D|$)|\.\d)";
    CHINESE_SHORT = r"(?<month>\d{1,2})月(?<day>\d{1,2})";
    MONTH_FIRST = format!(r"\b(?<month>{MONTHS}|sept|{SHORT_MONTHS})\.? ?(?:the )?(?<day>\d{{1,2}})(?:st|nd|rd|th)?
        (?:[-–]\d{{1,2}}(?:st|nd|rd|th)?)?(?:,? (?<year>20[2-4]\d))?\b");
    DAY_FIRST = format!(r"\b(?:the )?(?<day>\d{{1,2}})(?:st|nd|rd|th)?(?:(?:[-–]| to )\d{{1,2}})? (?:of )?
        (?<month>{MONTHS}|sept|{SHORT_MONTHS})(?: (?<year>20[2-4]\d))?\b");
    MONTH_PART = format!(r"\b(?<part>early|mid|late|(?:end|start|beginning|middle) of)[- ]
        (?<month>{MONTHS}|sept|{SHORT_MONTHS})\b");
    NUMERIC = r"(?<month>\d{1,2})(?<mark>[/.])(?<day>\d{1,2})(?:/(?<year>20\d\d)|[号日])?";
    DAY_ALONE = format!(r"(?:(?<months>下下|下|上|本|这)个?月)?(?<day>(?:\d{{1,2}}|[{NUMERALS}]{{1,3}})) ?(?:号|日)|
        \b(?:the )?(?<nth>\d{{1,2}})(?:st|nd|rd|th)\b");
    PERIOD_END = r"(?:(?<shift>下下|下|上|本|这|今|明)个?)?(?<period>月|年|季度)(?<part>底|末|初|中旬)|
        \b(?:end of (?:the )?(?:(?<next>this|next) )?(?<span>day|week|month|quarter|year)|
        eo(?<letter>[dwmqy])|(?<first>month|quarter|year)[- ]end)\b";
    WEEK = format!(r"(?:(?<shift>下下|下|上上|上|本|这)个?)?(?:{CHINESE_WEEK})(?<day>[{CHINESE_DAYS}末])?|
        \b(?:(?<next>this|next|last) )?(?<name>{WEEKDAYS}|
        mon|tues?|weds?|thu|thurs?|fri|weekend|week)\b");
    NEAR = format!(r"大后天|后天|[明今昨][天日晚早]|前天|(?<count>(?:\d{{1,2}}|[{NUMERALS}]{{1,3}}))(?<unit>天|周)之?后|
        \b(?:day after tomorrow|tomorrow|tmrw?|today|tonight|yesterday|last night|
        this (?:morning|afternoon|evening)|in (?<number>\d{{1,2}}) (?<span>day|week)s?)\b");
    CLOCK = format!(r"(?:(?<half>凌晨|早上|上午|中午|下午|傍晚|晚上|早|晚) ?)?(?<hour>(?:\d{{1,2}}|[{NUMERALS}]{{1,3}}))
        (?::(?<minute>\d\d)(?: ?(?<noon>[ap]m)\b)?| ?(?<bare>[ap]m)\b|
        (?<dian>点)(?:(?<thirty>半)|(?<past>\d\d)分?|钟|整)?)");
    /// 3号 before one of these is a place or a thing.
    NUMBERED_THING = r"^ ?(?:楼|线|厅|馆|门|口|机|仓|库|房|室|桌|位|床|店|车|棚|炉|池|柜|窗|台|地块|码头|温室|
        会议室|教室|展|产线|电池|文件|选手|内|均|游|floor|place|time|round|party|grade|year|shift|
        line|attempt|anniversary|percentile|street|ave|one|option|edition|draft|batch)";
    DATE_BEFORE = r"(?:上线|发布|发版|截止|日期|时间|开[业展学工课幕始]|交[付货稿]|提测|[推延挪]到|推迟到?|提前到?|
        定在|ddl|deadline|\b(?:by|on|due|until|before|freeze|launch)) ?[是:到]? ?$";
    DATE_AFTER = r"^ ?(?:之?前|当天|那天|[上下]午|晚|周|开|上线|发|截止|交|到[货店场]|出发|提测|起|见|[(（]周)";
    MEASURE_BEFORE = r"(?:[$￥¥€£]|分|价|率|版本|系数|比|值|roi|\b(?:score|rating|version|ratio|about|of)) ?[是为到]? ?$";
    HALF_DAY = r"^ ?(?:[上下中]午|晚上|早上|(?:morning|afternoon|evening|night)\b)";
    JOINER = r"^[ ,(（)）的]{0,3}(?:at |@ ?)?$";
}

struct Found {
    span: Range<usize>,
    form: Form,
    date: Option<Date>,
    time: Option<Time>,
}

/// A match in its text. `None` from a resolver means that it is no date.
struct Candidate<'a> {
    groups: Captures<'a>,
    before: &'a str,
    after: &'a str,
    today: Option<Date>,
}

type Resolved = Option<(Form, Option<Date>)>;
type Resolver = fn(&Candidate) -> Resolved;

static DAYS: [(&LazyLock<Regex>, Resolver); 11] = [
    (&FULL, month_and_day),
    (&CHINESE, month_and_day),
    (&CHINESE_SHORT, unmarked_day),
    (&MONTH_FIRST, month_and_day),
    (&DAY_FIRST, month_and_day),
    (&MONTH_PART, month_and_day),
    (&NUMERIC, numeric),
    (&DAY_ALONE, day_alone),
    (&PERIOD_END, period_end),
    (&WEEK, week),
    (&NEAR, near),
];

pub fn find(text: &str, at: Option<DateTime>) -> Vec<Value> {
    let today = at.map(|at| at.date());
    let matches = |pattern: &'static Regex| {
        pattern.captures_iter(text).filter_map(move |groups| {
            let span = groups.get(0)?.range();
            let (before, after) = around(text, &span);
            let candidate = Candidate { groups, before, after, today };
            (!inside_a_code(text, &span)).then_some((span, candidate))
        })
    };
    let mut found = Vec::new();
    for (pattern, resolve) in DAYS {
        found.extend(matches(pattern).filter_map(|(span, candidate)| {
            resolve(&candidate).map(|(form, date)| Found { span, form, date, time: None })
        }));
    }
    found.extend(matches(&CLOCK).filter_map(|(mut span, candidate)| {
        span.end = candidate.figure_after_the_hour().unwrap_or(span.end);
        Some(Found { span, form: Form::Clock, date: None, time: Some(clock(&candidate)?) })
    }));
    found.sort_by_key(|found| (found.span.start, Reverse(found.span.end)));

    let mut last_day = today;
    let resolved = join(text, found).into_iter().map(|found| {
        let day = if found.form == Form::Clock { last_day } else { found.date };
        last_day = day.or(last_day);
        let normalized = day.map(|day| match found.time {
            Some(time) => format!("{day}T{:02}:{:02}", time.hour(), time.minute()),
            None => day.to_string(),
        });
        Value::new(found.span, found.form, normalized)
    });
    resolved.collect()
}

/// Drops overlaps, and makes one value of "Friday Nov 27 at 3pm" or 明天下午三点.
fn join(text: &str, found: Vec<Found>) -> Vec<Found> {
    let mut joined: Vec<Found> = Vec::new();
    for mut next in found {
        if let Some(last) = joined.last_mut() {
            // 明晚8点: the day and the time share a character.
            let shared = next.span.start < last.span.end;
            if shared && (next.form != Form::Clock || next.span.end <= last.span.end) {
                continue;
            }
            let gap = text.get(last.span.end..next.span.start).unwrap_or_default();
            let weekday = |one: &Found| WEEK.is_match(&text[one.span.clone()]);
            let same_day = match (last.form, next.form) {
                (Form::Day | Form::Relative, Form::Clock) => last.time.is_none(),
                (Form::Day, Form::Relative) => weekday(&next) && !gap.contains(','),
                (Form::Relative, Form::Day) => weekday(last),
                _ => false,
            };
            if same_day && JOINER.is_match(gap) {
                if next.form == Form::Day {
                    (last.form, last.date) = (next.form, next.date);
                }
                let bracket = text[next.span.end..].chars().next().filter(|c| ")）".contains(*c));
                let bracket = bracket.filter(|_| gap.contains(['(', '（']));
                last.span.end = next.span.end + bracket.map_or(0, char::len_utf8);
                last.time = next.time;
                continue;
            }
        }
        if next.form == Form::Relative {
            next.span.end += HALF_DAY.find(&text[next.span.end..]).map_or(0, |half| half.end());
        }
        joined.push(next);
    }
    joined
}

impl Candidate<'_> {
    /// The first of these groups that matched.
    fn get(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.groups.name(name)).map(|group| group.as_str())
    }

    /// Where the 19% of 3点19% begins.
    fn figure_after_the_hour(&self) -> Option<usize> {
        let digits =
            self.groups.name("past").filter(|past| past.end() == self.groups.get_match().end())?;
        let goes_on = self.after.starts_with(|c: char| c.is_ascii_digit() || c == '%');
        (goes_on || self.after.starts_with('.') && self.ends_inside_a_number())
            .then(|| digits.start())
    }

    /// "Mar 6,800" and "Oct 3.1" are a month's figures.
    fn ends_inside_a_number(&self) -> bool {
        self.groups[0].ends_with(|c: char| c.is_ascii_digit()) && MORE_DIGITS.is_match(self.after)
    }

    fn on(&self, month: i8, day: i8) -> Resolved {
        // A leap year, so that 29 February passes.
        Date::new(2024, month, day).ok()?;
        let named = self.get(&["year"]).and_then(|year| year.parse().ok());
        let shifted = || Some(self.today?.year() + i16::from(shift(self.get(&["years"])?)));
        let date = match named.or_else(shifted) {
            Some(year) => Date::new(year, month, day).ok(),
            None => self.today.and_then(|today| calendar::nearest(today, month, day)),
        };
        Some((Form::Day, date))
    }
}

fn month_and_day(found: &Candidate) -> Resolved {
    let month = found.get(&["month"])?;
    let month = calendar::month_number(month).or_else(|| small(month))?;
    match (found.get(&["day"]), found.get(&["part"])) {
        (Some(_), _) if found.after.starts_with('%') => None,
        (Some(_), _) if found.ends_inside_a_number() && !DATE_BEFORE.is_match(found.before) => None,
        // 11月31日 is a mistyped date, so its 11 must not be read as a figure.
        (Some(day), _) => {
            let day = small(day)?;
            let slip = || found.on(month, 1).filter(|_| day > 29 && day <= 31);
            found.on(month, day).or_else(|| slip().map(|_| (Form::Day, None)))
        }
        (None, Some(part)) => {
            let (form, month) = found.on(month, 15)?;
            Some((form, month.and_then(|month| part_of_month(month, part))))
        }
        (None, None) => found.on(month, 1).map(|_| (Form::Month, None)),
    }
}

/// 7月30 is a day, but 7月30万 is July's figure.
fn unmarked_day(found: &Candidate) -> Resolved {
    let (month, day) = (small(found.get(&["month"])?)?, small(found.get(&["day"])?)?);
    found.on(month, day).filter(|_| !found.after.starts_with('%') && !starts_with_unit(found.after))
}

fn numeric(found: &Candidate) -> Resolved {
    let (first, second) = (small(found.get(&["month"])?)?, small(found.get(&["day"])?)?);
    let dotted = found.get(&["mark"]) == Some(".");
    let marked = found.groups[0].ends_with(['号', '日']);
    if !marked && (starts_with_unit(found.after) || MEASURE_BEFORE.is_match(found.before)) {
        return None;
    }
    let swapped = first > 12 && !dotted;
    let (form, date) = if swapped { found.on(second, first) } else { found.on(first, second) }?;
    let cued = marked || DATE_BEFORE.is_match(found.before) || DATE_AFTER.is_match(found.after);
    let ahead = date.zip(found.today).map(|(date, today)| (date - today).get_days());
    let soon = ahead.is_some_and(|days| (-7..=120).contains(&days));
    let two_digits = first > 9 || second > 9;
    let likely = if dotted { soon && two_digits } else { soon || two_digits && first != 24 };
    (cued || likely).then_some((form, date))
}

fn day_alone(found: &Candidate) -> Resolved {
    let typed = found.get(&["day", "nth"])?;
    let day = small(typed).filter(|day| (1..=31).contains(day))?;
    let idiom = !typed.is_ascii() && found.groups[0].ends_with('日');
    // "On 5th" is a street.
    let street = found.before.ends_with("on ")
        && found.groups[0].starts_with(typed)
        && found.get(&["nth"]).is_some();
    if idiom || street || found.before.ends_with('第') || NUMBERED_THING.is_match(found.after) {
        return None;
    }
    let date = found.today.and_then(|today| match found.get(&["months"]) {
        Some(months) => months_from(today, shift(months))?.with().day(day).build().ok(),
        None => calendar::day_of_month(today, day),
    });
    Some((Form::Day, date))
}

fn period_end(found: &Candidate) -> Resolved {
    let period = found.get(&["period", "span", "letter", "first"])?.chars().next()?;
    let away = found.get(&["shift", "next"]).map_or(0, shift);
    let part = found.get(&["part"]).unwrap_or("end");
    let date = found.today.and_then(|today| {
        let length = match period {
            'd' => return Some(today),
            'w' => return calendar::weekday(today, Some(away), 4),
            '月' | 'm' => 1,
            '季' | 'q' => 3,
            _ => 12,
        };
        let first = away * length - (today.month() - 1) % length;
        part_of_month(months_from(today, first + if part == "初" { 0 } else { length - 1 })?, part)
    });
    Some((Form::Relative, date))
}

fn week(found: &Candidate) -> Resolved {
    let weeks = found.get(&["shift", "next"]).map(shift);
    let day = found.get(&["day", "name"]).and_then(calendar::weekday_number);
    let recurring = found.before.ends_with('每') || found.before.ends_with("every ");
    let counted = found.after.starts_with(['次', '天', '个']);
    let vague = weeks.is_none() && (day.is_none() || found.get(&["name"]) == Some("weekend"));
    if recurring || counted || vague {
        return None;
    }
    // A week stands for its Monday, and the current one for its Friday.
    let day = day.unwrap_or(if weeks == Some(0) { 4 } else { 0 });
    Some((Form::Relative, found.today.and_then(|today| calendar::weekday(today, weeks, day))))
}

fn near(found: &Candidate) -> Resolved {
    let days = match (&found.groups[0], found.get(&["count", "number"])) {
        (_, Some(count)) => {
            let weeks = matches!(found.get(&["unit", "span"]), Some("周" | "week"));
            i64::from(small(count)?) * if weeks { 7 } else { 1 }
        }
        ("大后天", _) => 3,
        ("后天" | "day after tomorrow", _) => 2,
        ("前天", _) => -2,
        (word, _) if word.starts_with('明') || word.starts_with("tm") || word == "tomorrow" => 1,
        (word, _) if word.starts_with(['昨', 'y', 'l']) => -1,
        _ => 0,
    };
    Some((Form::Relative, found.today.and_then(|today| days_from(today, days))))
}

fn clock(found: &Candidate) -> Option<Time> {
    let typed = found.get(&["hour"])?;
    let half = found.get(&["half", "noon", "bare"]);
    // 一点 is "a little", and 三点 may be three points.
    let vague = !typed.is_ascii() && found.get(&["thirty"]).is_none();
    if vague && (half.is_none() || typed == "一" && matches!(half, Some("早" | "晚"))) {
        return None;
    }
    let hour = match (small(typed)?, half) {
        (hour @ 1..=11, Some("下午" | "傍晚" | "晚上" | "晚" | "pm"))
        | (hour @ 1..=2, Some("中午")) => hour + 12,
        (12, Some("am" | "凌晨")) => 0,
        (hour, _) => hour,
    };
    let thirty = found.get(&["thirty"]).map(|_| 30);
    let minute = found.get(&["minute", "past"]).filter(|_| found.figure_after_the_hour().is_none());
    let minute = minute.and_then(small).or(thirty);
    Time::new(hour, minute.unwrap_or(0), 0, 0).ok()
}
