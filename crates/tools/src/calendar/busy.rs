//! `calendar_busy`

use app::tools::{Api, Attempt, Gate, Prepared};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Finding, Line, Topic};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::own::{LINES, Own, items};

const BUSY: Api = Api::Read("POST calendar/v4/freebusy/list");

/// Tells when colleagues are busy, and not with what.
#[derive(Deserialize, JsonSchema)]
pub struct Busy {
    /// Their names.
    #[schemars(length(max = 10))]
    people: Vec<String>,
    /// A day or a time.
    from: String,
    until: Option<String>,
}

#[async_trait]
impl Own for Busy {
    const NAME: &str = "calendar_busy";
    const TITLE: [&str; 2] = ["查忙闲", "Free and busy"];
    const TOPIC: Topic = Topic::Calendar;
    const RISK: Risk = Risk::Read;
    const PERMISSION: Permission = Permission::Read;
    const APIS: &[Api] = &[BUSY];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let (policy, (from, until)) =
            (gate.policy(), super::span(gate, &self.from, self.until.as_deref())?);
        let written = |at| {
            Timestamp::from_millisecond(at)
                .unwrap_or_default()
                .display_with_offset(policy.offset)
                .to_string()
        };
        let read = |at: &Value| Some(at.as_str()?.parse::<Timestamp>().ok()?.as_millisecond());
        let mut lines = Vec::new();
        for name in &self.people {
            let body = json!({"time_min": written(from), "time_max": written(until), "user_id": gate.person(name).await?});
            let found = gate.feishu(BUSY, &[], &[("user_id_type", "open_id")], Some(body)).await?;
            let line = |span: &Value| {
                let (from, until) = (read(&span["start_time"])?, read(&span["end_time"])?);
                let text = format!(
                    "{} ({}–{})",
                    Tools::Busy(name).words(gate.language()),
                    policy.hour(from),
                    policy.hour(until)
                );
                Some(Line { text, url: None, at: Some(from) })
            };
            let busy: Vec<_> = items(&found["freebusy_list"]).filter_map(line).collect();
            lines.extend(busy.is_empty().then(|| Tools::Free(name).words(gate.language()).into()));
            lines.extend(busy);
        }
        let title = format!("{} – {}", policy.moment(from), policy.moment(until));
        Ok(Prepared::Found(Finding::of(title, lines.into_iter(), LINES)))
    }
}
