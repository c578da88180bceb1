//! Durations, reminders and schedules, as people type them.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, ToSpan};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::Flaw;
use crate::facts::Kind;
use crate::id::{ChatId, PersonId};
use crate::language::calendar::weekday_number;
use crate::language::patterns::caseless;
use crate::language::values::{Form, Value, scan};
use crate::language::{folded, narrow, numerals};
use crate::personal_drafts::Period;

const MORNING: Time = Time::constant(9, 0, 0, 0);
const EVENING: Time = Time::constant(18, 0, 0, 0);
const LONGEST_MINUTES: f64 = 5.0 * 366.0 * 24.0 * 60.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    Once(DateTime),
    Daily(Time),
    /// Monday to Friday.
    Workdays(Time),
    /// From Monday as 0.
    Weekly(i8, Time),
    /// A shorter month's last day stands for a day that it lacks.
    Monthly(i8, Time),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScheduledAction {
    Say(String),
    Report(Period),
    Digest,
    Overdue,
    /// Remind these people in a group or, with no group, each in private. With no people it is for the group.
    Tell {
        group: Option<ChatId>,
        people: Vec<PersonId>,
        /// Their names, for the list of schedules.
        names: String,
        text: String,
    },
    /// Do what these words ask, in this chat, unless nothing has been said there since.
    Request {
        chat_id: ChatId,
        private: bool,
        text: String,
        since: i64,
    },
}

const AMOUNT: &str = r"(?<count>-?[0-9]+(?:\.[0-9]+)?|[一二两三四五六七八九十百]+|半|half an?|an?) ?个?(?<half>半)? ?";
const UNIT: &str = r"(?<unit>分钟?|小时|钟头|天|(?:min(?:ute)?s?|m|hours?|hrs?|h|days?)(?-u:\b))";

static LEADING: LazyLock<Regex> = LazyLock::new(|| caseless(&format!("^(?:for )?{AMOUNT}{UNIT}?")));
static DELAY: LazyLock<Regex> = LazyLock::new(|| {
    caseless(&format!(r"(?<before>(?-u:\b)in |过)?{AMOUNT}{UNIT}(?<after>[之以]?后)?"))
});
static REPEAT: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        "(?:定时)?每个?(?:(?<work>工作日)|[天日]|(?<week>周|星期|礼拜)(?:(?<report>日报)|[一二三四五六日天])?|\
         (?<month>月)(?:(?<nth>[0-9]{1,2}|[一二三四五六七八九十]{1,3})[号日]|底|最后一天)?)|\
         (?:every|each) (?:(?<workday>(?:week|work) ?day)|day|morning|evening|(?<name>(?:mon|tues|wednes|thurs|fri|satur|sun)day|week)|\
         (?<monthly>month)(?: on the (?<date>[0-9]{1,2})(?:st|nd|rd|th)?)?)",
    )
});
/// What is left of a time such as 25:00, which is none.
static ODD_TIME: LazyLock<Regex> = LazyLock::new(|| caseless(r"^\s*(?:at )?[0-9]+[:：点]"));
/// Words of time that were not read, so that the reminder would ring at another time than was meant.
static BARE_HOUR: LazyLock<Regex> = LazyLock::new(|| {
    caseless(r"(?-u:\b)at [0-9]{1,2}(?: (?:to|that|about|on|every|today|tomorrow) |[\s.,]*$)")
});
static UNREAD_REPEAT: LazyLock<Regex> =
    LazyLock::new(|| caseless(r"remind me (?:daily|weekly|monthly) "));
static END_DATE: LazyLock<Regex> = LazyLock::new(|| caseless("(?: until |为止)"));
static FILLER: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        r"^(?:[\s,:，。]|请|麻烦你?|帮我|给我|在|的时候|提醒我?一?下?|(?:please|remind|me|at|on|to|about|that|of)(?:\s|$))+|(?:[\s,.。]|\s(?:at|on))+$",
    )
});
static STANDING: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        "^(?:自动|写|生成|发送?|推送|查看?|我的?|(?:write|send|show|me|my|the) )*\
         (?:[日周月]报|逾期(?:事项|任务|提醒)?|(?:daily|weekly|monthly) report|(?:daily )?digest|overdue(?: actions)?)$",
    )
});

fn minutes(found: &Captures) -> Option<i64> {
    let count = match folded(&found["count"]).as_str() {
        "半" | "half a" | "half an" => 0.5,
        "a" | "an" => 1.0,
        negative if negative.starts_with('-') => -1.0,
        count => numerals::parse(count)?,
    };
    let each = match found.name("unit").and_then(|unit| folded(unit.as_str()).chars().next()) {
        Some('小' | '钟' | 'h') => 60.0,
        Some('天' | 'd') => 24.0 * 60.0,
        _ => 1.0,
    };
    let half = if found.name("half").is_some() { 0.5 } else { 0.0 };
    Some(((count + half) * each).min(LONGEST_MINUTES).round() as i64)
}

/// The duration that the text begins with, and what follows it. Bare digits are minutes.
pub(super) fn leading_minutes(text: &str) -> Option<(i64, &str)> {
    let narrowed: String = text.chars().map(narrow).collect();
    let (mut plain, mut total, mut chars) = (&*narrowed, None, 0);
    // 1小时30分 has two parts.
    while let Some(found) = LEADING.captures(plain) {
        let is_bare = total.is_none() && found["count"].ends_with(|c: char| c.is_ascii_digit());
        if found.name("unit").is_none() && !is_bare {
            break;
        }
        total = Some(total.unwrap_or(0) + minutes(&found)?);
        let rest = plain[found.get_match().end()..].trim_start();
        chars += plain[..plain.len() - rest.len()].chars().count();
        plain = rest;
    }
    Some((total?, text.char_indices().nth(chars).map_or("", |(at, _)| &text[at..])))
}

/// Takes the first date and time out of the text. Times further on belong to the reminder's words.
fn take_moment(text: &mut String, now: DateTime) -> Option<(Date, Option<Time>)> {
    let dated = scan(text, Some(now)).into_iter().filter(|value| value.kind == Kind::Date);
    let (span, written) = dated.filter_map(|value| Some((value.span, value.normalized?))).next()?;
    let moment: DateTime = written.parse().ok()?;
    text.replace_range(span, " ");
    Some((moment.date(), written.contains('T').then(|| moment.time())))
}

fn take_repeat(text: &mut String, now: DateTime) -> Option<When> {
    let whole = text.clone();
    let found = REPEAT.captures(&whole)?;
    let end = found.name("report").map_or(found.get_match().end(), |report| report.start());
    let said = folded(&whole[found.get_match().start()..end]);
    text.replace_range(found.get_match().start()..end, " ");
    let usual = if said.contains("morning") { MORNING } else { EVENING };
    let time = take_moment(text, now).and_then(|(_, time)| time).unwrap_or(usual);
    let named = |names: [&str; 2]| names.into_iter().find_map(|name| found.name(name));
    Some(if named(["work", "workday"]).is_some() {
        When::Workdays(time)
    } else if named(["week", "name"]).is_some() {
        let last = said.char_indices().last().map_or("", |(at, _)| &said[at..]);
        let day = found.name("name").map_or(last.to_owned(), |name| folded(name.as_str()));
        When::Weekly(weekday_number(&day).unwrap_or(4), time)
    } else if named(["month", "monthly"]).is_some() {
        let day = named(["nth", "date"]).and_then(|day| numerals::small(day.as_str()));
        When::Monthly(day.unwrap_or(31).clamp(1, 31), time)
    } else {
        When::Daily(time)
    })
}

/// "Every Friday at 5pm" does. 每周例会的纪要 and "each week's sales" only name a subject.
pub fn says_to_repeat(text: &str) -> bool {
    let text = text.trim_end_matches(|c: char| !c.is_alphanumeric());
    REPEAT.find_iter(text).any(|found| {
        let rest = text[found.end()..].trim_start();
        let has_a_time =
            |value: &Value| value.form == Form::Clock && value.span.start <= " at ".len();
        let names_a_day = found.as_str().chars().count() > 2 && found.start() == 0;
        rest.is_empty() && found.as_str().is_ascii() && !text[..found.start()].ends_with("for ")
            || names_a_day && !rest.starts_with(['的', '\'', '’'])
            || scan(rest, None).iter().any(has_a_time)
    })
}

fn take_once(text: &mut String, now: DateTime) -> Result<When, Flaw> {
    let whole = text.clone();
    let is_delay = |found: &Captures| found.name("before").or(found.name("after")).is_some();
    let at = match DELAY.captures_iter(&whole).find(is_delay) {
        Some(found) => {
            text.replace_range(found.get_match().range(), " ");
            now.saturating_add(SignedDuration::from_mins(minutes(&found).ok_or(Flaw::NoTime)?))
        }
        None => {
            let names_a_day = scan(text, None).iter().any(|value| {
                value.kind == Kind::Date && whole[value.span.clone()].contains(['今', '月', '号'])
            }) || folded(&whole).contains("today");
            let (day, time) = take_moment(text, now).ok_or(Flaw::NoTime)?;
            let at = day.to_datetime(time.unwrap_or(MORNING));
            // A bare hour that has passed is tomorrow's.
            let rolls = at <= now && day == now.date() && !names_a_day;
            if rolls { at.saturating_add(1.day()) } else { at }
        }
    };
    if at > now { Ok(When::Once(at)) } else { Err(Flaw::PastTime) }
}

pub(super) fn read(text: &str, now: DateTime) -> Result<(When, ScheduledAction), Flaw> {
    let asks_to_be_told = text.contains("提醒我") || folded(text).contains("remind me");
    let narrowed = |c: char| if c.is_numeric() { narrow(c) } else { c };
    let mut text: String = text.chars().map(narrowed).collect();
    let is_a_time = |value: &Value| value.normalized.as_ref().is_some_and(|at| at.contains('T'));
    let has_time = scan(&text, Some(now)).iter().any(is_a_time) || DELAY.is_match(&text);
    if UNREAD_REPEAT.is_match(&text) || !has_time && BARE_HOUR.is_match(&text) {
        return Err(Flaw::UnsureTime);
    }
    let when = match take_repeat(&mut text, now) {
        Some(_) if END_DATE.is_match(&text) => return Err(Flaw::UnsureTime),
        Some(_) if ODD_TIME.is_match(&text) => return Err(Flaw::NoTime),
        Some(when) => when,
        None => take_once(&mut text, now)?,
    };
    let words = FILLER.replace_all(&text, "").into_owned();
    let plain = folded(&words);
    let duty = match STANDING.is_match(&plain) {
        true if plain.contains("逾期") || plain.contains("overdue") => ScheduledAction::Overdue,
        _ if words.is_empty() => return Err(Flaw::Incomplete(super::Verb::Remind)),
        true if !asks_to_be_told => {
            let is_digest = plain.contains("digest")
                || (plain.ends_with("日报") && !plain.contains(['写', '生']));
            if is_digest {
                ScheduledAction::Digest
            } else {
                ScheduledAction::Report(Period::named_in(&plain))
            }
        }
        _ => ScheduledAction::Say(words),
    };
    Ok((when, duty))
}

impl When {
    /// The first time that is later than `after`.
    pub fn next(self, after: DateTime) -> Option<DateTime> {
        let weekday = |day: Date| day.weekday().to_monday_zero_offset();
        let on = |day: Date| match self {
            Self::Once(_) => None,
            Self::Daily(time) => Some(time),
            Self::Workdays(time) => (weekday(day) < 5).then_some(time),
            Self::Weekly(wanted, time) => (weekday(day) == wanted).then_some(time),
            Self::Monthly(nth, time) => (day.day() == nth.min(day.days_in_month())).then_some(time),
        };
        if let Self::Once(at) = self {
            return (at > after).then_some(at);
        }
        let days = after.date().series(1.day()).take(63);
        days.filter_map(|day| Some(day.to_datetime(on(day)?))).find(|at| *at > after)
    }
}
