//! `calendar_read`

use app::ports::Appointment;
use app::tools::{Api, Attempt, Gate, Prepared};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::language::values::scan;
use domain::tools::{Finding, Line, Topic};
use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::own::{LINES, Own, said};

/// Lists the asker's events.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    /// A day or a time.
    from: String,
    until: Option<String>,
}

#[async_trait]
impl Own for Read {
    const NAME: &str = "calendar_read";
    const TITLE: [&str; 2] = ["查看日程", "Read the calendar"];
    const TOPIC: Topic = Topic::Calendar;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[Api::Calendar];

    fn guess(gate: &Gate, words: &str) -> Option<Value> {
        said::<0>(
            "^[^约建加订]*(?:日[程历]|什么(?:安排|会))$|^(?:what.{0,10} |show )?my (?:calendar|schedule|agenda)",
            words,
        )?;
        let now = gate.policy().wall_clock(gate.now());
        if let Some([which]) =
            said("([本这下]周|this week|next week)(?:[^一二三四五六日天]|日[程历]|$)", words)
        {
            let ahead = if which.contains(['下', 'x']) { 7 } else { 0 }
                - now.weekday().to_monday_zero_offset();
            let monday = now.date().saturating_add(ahead.days());
            return Some(json!({"from": monday, "until": monday.saturating_add(6.days())}));
        }
        let named = scan(words, Some(now))
            .into_iter()
            .find_map(|value| value.normalized?.parse::<Date>().ok());
        Some(json!({"from": named.unwrap_or(now.date())}))
    }

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let (policy, (from, until)) =
            (gate.policy(), super::span(gate, &self.from, self.until.as_deref())?);
        let mut events = gate.appointments(from, until).await?;
        events.sort_by_key(|event| event.from);
        let line = |Appointment { title, from, until, link }| Line {
            text: format!("{title} ({}–{})", policy.hour(from), policy.hour(until)),
            url: link,
            at: Some(from),
        };
        let mut days = vec![policy.day(from).to_string(), policy.day(until - 1).to_string()];
        days.dedup();
        let title =
            format!("{} · {}", Tools::Label("calendar").words(gate.language()), days.join(" – "));
        Ok(Prepared::Found(Finding::of(title, events.into_iter().map(line), LINES)))
    }
}
