//! Calendar arithmetic: from a partial date or a period to a day, and from a day back to words.

use jiff::Span;
use jiff::civil::Date;

use super::patterns::{pattern, patterns};
use super::vocabulary::{CHINESE_WEEK, SHORT_MONTHS};
use super::{folded, is_han, numerals};

patterns! { pattern:
    PERIOD = format!(r"^(?<count>.+?) ?个?(?<unit>{CHINESE_WEEK}|天|个月|week|fortnight|day|month)s?$");
    SHORT = r"(?:^| )(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?-u:\b)";
}

pub fn days_from(today: Date, days: i64) -> Option<Date> {
    today.checked_add(Span::new().try_days(days).ok()?).ok()
}

pub fn months_from(today: Date, months: i8) -> Option<Date> {
    today.first_of_month().checked_add(Span::new().months(months)).ok()
}

/// Teams plan further ahead than they look back.
pub fn nearest(today: Date, month: i8, day: i8) -> Option<Date> {
    let earliest = days_from(today, -120)?;
    (-1..=1)
        .filter_map(|years| Date::new(today.year() + years, month, day).ok())
        .find(|date| *date >= earliest)
}

/// 6号 is in this month unless that is well past.
pub fn day_of_month(today: Date, day: i8) -> Option<Date> {
    let months = i8::from(day < today.day() - 5);
    months_from(today, months)?.with().day(day).build().ok()
}

/// `weekday` counts from Monday as 0. With no week named, it is the next such day.
pub fn weekday(today: Date, weeks: Option<i8>, weekday: i8) -> Option<Date> {
    let ahead = weekday - today.weekday().to_monday_zero_offset();
    days_from(today, weeks.map_or(ahead.rem_euclid(7), |weeks| ahead + 7 * weeks).into())
}

/// The day that 初, 中旬, 底, "early", "mid" or "end" stands for.
pub fn part_of_month(month: Date, part: &str) -> Option<Date> {
    match part.trim_end_matches(" of") {
        "初" | "上旬" | "early" | "start" | "beginning" => Some(month.first_of_month()),
        "中" | "中旬" | "mid" | "middle" => month.with().day(15).build().ok(),
        _ => Some(month.last_of_month()),
    }
}

/// How many weeks, months or years away 下下, 上 or "next" points.
pub fn shift(word: &str) -> i8 {
    match word {
        "下下" | "后" => 2,
        "下" | "明" | "next" => 1,
        "上" | "去" | "last" => -1,
        "上上" | "前" => -2,
        _ => 0,
    }
}

pub fn month_number(name: &str) -> Option<i8> {
    let months = SHORT_MONTHS.split('|');
    (1..).zip(months).find_map(|(number, month)| name.starts_with(month).then_some(number))
}

pub fn weekday_number(name: &str) -> Option<i8> {
    let days = ["mon 一", "tue 二", "wed 三", "thu 四", "fri 五", "sat 六 末 weekend", "sun 日 天"];
    (0..).zip(days).find_map(|(number, names)| {
        names.split(' ').any(|day| name.starts_with(day)).then_some(number)
    })
}

/// A length of time such as 两周 or "a month".
pub fn period_in(words: &str) -> Option<Span> {
    let words = folded(words);
    let found = PERIOD.captures(&words)?;
    let count = match &found["count"] {
        "a" | "another" => 1.0,
        count => numerals::parse(count)?,
    };
    let whole = |count: f64| (count.fract() == 0.0).then_some(count as i64);
    let period = match &found["unit"] {
        "个月" | "month" => Span::new().try_months(whole(count)?),
        "天" | "day" => Span::new().try_days(whole(count)?),
        "fortnight" => Span::new().try_days(whole(count * 14.0)?),
        _ => Span::new().try_days(whole(count * 7.0)?),
    };
    period.ok()
}

/// A day written as `like` is.
pub fn written_like(like: &str, day: Date) -> String {
    let (has_year, month) =
        (like.contains(&day.year().to_string()), if SHORT.is_match(like) { "%b" } else { "%B" });
    let form = match () {
        () if like.parse::<Date>().is_ok() => "%F".to_owned(),
        () if like.chars().any(is_han) => {
            format!("{}%-m月%-d日", if has_year { "%Y年" } else { "" })
        }
        () if like.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("%-d {month}{}", if has_year { " %Y" } else { "" })
        }
        () => format!("{month} %-d{}", if has_year { ", %Y" } else { "" }),
    };
    day.strftime(&form).to_string()
}
