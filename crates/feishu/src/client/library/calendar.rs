//! The events in a person's own calendar.

use app::ports::Appointment;
use domain::material::Unreadable;
use reqwest::Method;
use serde_json::{Value, json};

use super::session::{Reading, Session};
use crate::event::{entries, text};

/// An event that lasts all day has a date in place of a time.
fn appointment(event: &Value) -> Option<Appointment> {
    let millis =
        |end: &str| event[end]["timestamp"].as_str()?.parse::<i64>().ok()?.checked_mul(1000);
    let stands = event["status"] != "cancelled" && event["self_rsvp_status"] != "decline";
    let (from, until) = (millis("start_time")?, millis("end_time")?);
    stands.then_some(Appointment {
        title: text(&event["summary"])?,
        from,
        until,
        link: text(&event["app_link"]),
    })
}

impl Session<'_> {
    pub(super) async fn appointments(&self, from: i64, until: i64) -> Reading<Vec<Appointment>> {
        let primary = self
            .call(Method::POST, &["calendar", "v4", "calendars", "primary"], |request| {
                request.json(&json!({}))
            })
            .await?;
        let id = text(&primary["calendars"][0]["calendar"]["calendar_id"])
            .ok_or(Unreadable::NotFound)?;
        // This view lists each time that a repeating event falls.
        let path = ["calendar", "v4", "calendars", &id, "events", "instance_view"];
        let [from, until] = [from, until].map(|at| (at / 1000).to_string());
        let found = self.get(&path, &[("start_time", &from), ("end_time", &until)]).await?;
        Ok(entries(&found["items"]).filter_map(appointment).collect())
    }
}
