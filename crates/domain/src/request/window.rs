//! The span of messages that a request means.

use jiff::ToSpan;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Window {
    JustNow,
    Today,
    SinceYesterday,
    ThisWeek,
    SinceLastWeek,
    #[default]
    Fortnight,
    Month,
    Everything,
}

/// Widest first, so that 昨天和今天 takes both days.
const CUES: [(Window, &[&str]); 7] = [
    (
        Window::Everything,
        &[
            "所有聊天",
            "全部聊天",
            "所有讨论",
            "全部讨论",
            "所有消息",
            "whole chat",
            "entire chat",
            "all history",
        ],
    ),
    (Window::Month, &["本月", "这个月", "近一个月", "this month", "past month"]),
    (Window::SinceLastWeek, &["上周", "last week"]),
    (Window::ThisWeek, &["本周", "这周", "这个星期", "this week"]),
    (Window::SinceYesterday, &["昨天", "昨晚", "yesterday", "last night"]),
    (Window::Today, &["今天", "今日", "today", "this morning"]),
    (Window::JustNow, &["刚才", "刚刚", "just now", "just discussed"]),
];

/// A time followed by one of these is a deadline or a subject, as in 今天下班前给我.
const DEADLINE_WORDS: [&str; 9] = ["前", "内", "之前", "下班", "要", "给", "交", "发我", "就要"];

impl Window {
    pub(super) fn named_in(plain: &str) -> Option<Self> {
        let means_chat = |cue: &&str| {
            plain.match_indices(*cue).any(|(at, _)| {
                let (before, after) = (&plain[..at], &plain[at + cue.len()..]);
                let about_chat = !cue.is_ascii()
                    || after.starts_with("'s")
                    || before.ends_with("from ")
                    || before.ends_with("discussed ")
                    || before.ends_with("the ")
                    || cue.starts_with("just");
                about_chat && !DEADLINE_WORDS.iter().any(|word| after.starts_with(word))
            })
        };
        CUES.iter().find(|(_, cues)| cues.iter().any(means_chat)).map(|(window, _)| *window)
    }

    /// Where it starts on the group's wall clock. `None` is the start of the chat.
    pub fn start(self, asked: DateTime) -> Option<DateTime> {
        let monday = i64::from(asked.weekday().to_monday_zero_offset());
        let days = match self {
            Self::Everything => return None,
            Self::JustNow => return Some(asked.saturating_sub(3.hours())),
            Self::Today => 0,
            Self::SinceYesterday => 1,
            Self::ThisWeek => monday,
            Self::SinceLastWeek => monday + 7,
            Self::Fortnight => 14,
            Self::Month => 31,
        };
        Some(asked.start_of_day().saturating_sub(days.days()))
    }
}
