//! `calendar_create`

use app::ports::MINUTE;
use app::tools::{Api, Attempt, Gate, Prepared};
use app::wording::Tools;
use async_trait::async_trait;
use domain::guard::rules::{Permission, Risk};
use domain::tools::{Change, Difference, Fault, Finding, Line, Topic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::moment;
use crate::own::{Own, parsed, text};

const PRIMARY: Api = Api::Read("POST calendar/v4/calendars/primary");
const CREATE: Api = Api::Write("POST calendar/v4/calendars/*/events");
const INVITE: Api = Api::Write("POST calendar/v4/calendars/*/events/*/attendees");

/// Creates an event in the asker's calendar, and invites people.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    title: String,
    start: String,
    /// An hour after the start, if the asker does not say.
    end: Option<String>,
    /// Names, without the asker's own.
    #[serde(default)]
    #[schemars(length(max = 30))]
    invite: Vec<String>,
}

#[async_trait]
impl Own for Create {
    const NAME: &str = "calendar_create";
    const TITLE: [&str; 2] = ["新建日程", "Create an event"];
    const TOPIC: Topic = Topic::Calendar;
    const RISK: Risk = Risk::Send;
    const PERMISSION: Permission = Permission::Approve;
    const APIS: &[Api] = &[PRIMARY, CREATE, INVITE];

    async fn prepare(self, gate: &Gate) -> Attempt<Prepared> {
        let (from, until) = match self.end.as_deref() {
            _ if !self.start.contains(':') => {
                return Err(app::tools::Stop::Missing(vec!["start".to_owned()]));
            }
            Some(end) => super::span(gate, &self.start, Some(end))?,
            None => moment(gate, &self.start).map(|from| (from, from + 60 * MINUTE))?,
        };
        if until <= gate.now() {
            return Err(Fault::BadTime.into());
        }
        let mut guests = Vec::new();
        for name in &self.invite {
            guests.push(json!({"type": "user", "user_id": gate.person(name).await?}));
        }
        let primary = gate.feishu(PRIMARY, &[], &[], None).await?;
        let time = |at: i64| json!({"timestamp": (at / 1000).to_string()});
        let event =
            json!({"summary": self.title, "start_time": time(from), "end_time": time(until)});
        let shown = |at| gate.policy().wall_clock(at).strftime("%F %R").to_string();
        let mut diff = vec![
            Difference::new("title", self.title),
            Difference::new("start", shown(from)),
            Difference::new("end", shown(until)),
        ];
        diff.extend(
            (!guests.is_empty()).then(|| Difference::new("invite", self.invite.join(", "))),
        );
        let plan =
            json!([text(&primary["calendars"][0]["calendar"]["calendar_id"]), event, guests]);
        Ok(Prepared::Change(Change {
            target: Tools::Label("calendar").words(gate.language()),
            diff,
            plan,
        }))
    }

    async fn commit(gate: &Gate, plan: Value) -> Attempt<Finding> {
        let (calendar, event, guests): (String, Value, Vec<Value>) = parsed(plan)?;
        let title = text(&event["summary"]);
        let made = gate.feishu(CREATE, &[&calendar], &[], Some(event)).await?;
        if !guests.is_empty() {
            let (event, body) = (text(&made["event"]["event_id"]), json!({"attendees": guests}));
            gate.feishu(INVITE, &[&calendar, &event], &[("user_id_type", "open_id")], Some(body))
                .await?;
        }
        let url = made["event"]["app_link"].as_str().map(str::to_owned);
        Ok(Finding { lines: vec![Line { text: title, url, at: None }], ..Finding::default() })
    }
}
