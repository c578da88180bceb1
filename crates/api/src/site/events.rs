//! A task's log, as server-sent events and for polling. Entries are numbered from 1 without gaps.

use std::collections::BTreeMap;
use std::time::Duration;

use app::tasks::{LogEntry, Tasks};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::sse::{self, Sse};
use axum::response::{IntoResponse, Response};
use domain::id::{PersonId, TaskId};
use domain::stage::{Role, Stage};
use domain::task::Event;
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::login::Caller;
use super::problem::Outcome;

/// How a stream follows the store. Each new one checks the caller's rights again.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    pub look_every: Duration,
    pub lasts: Duration,
    /// The answer is sent only when it is complete, so it ends as soon as it has anything to say.
    pub buffered: bool,
}

impl Pace {
    pub const ONE_MACHINE: Self = Self {
        look_every: Duration::from_millis(100),
        lasts: Duration::from_secs(25),
        buffered: false,
    };
    pub const LAMBDA: Self = Self {
        look_every: Duration::from_millis(500),
        lasts: Duration::from_secs(20),
        buffered: false,
    };
    pub const LAMBDA_BUFFERED: Self = Self { buffered: true, ..Self::LAMBDA };
}

#[derive(Serialize, ToSchema)]
pub struct LogLine {
    number: u64,
    at: i64,
    kind: String,
    #[schema(value_type = Option<String>)]
    role: Option<Role>,
    #[schema(value_type = Option<String>)]
    stage: Option<Stage>,
    act: Option<String>,
    /// A name.
    by: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct After {
    /// The number of the last entry that the caller has.
    pub after: Option<u64>,
}

impl After {
    pub fn resumed(&self, headers: &HeaderMap) -> u64 {
        let last = headers.get("last-event-id").and_then(|last| last.to_str().ok()?.parse().ok());
        last.or(self.after).unwrap_or_default()
    }
}

impl LogLine {
    fn new(entry: &LogEntry, names: &BTreeMap<PersonId, String>) -> Self {
        let tagged = json!(entry.event);
        let (stage, by) = match &entry.event {
            Event::Reached { stage, .. } => (Some(*stage), None),
            Event::Acted { by, .. } => (None, names.get(&by.id).cloned()),
            _ => (None, None),
        };
        let act = match &tagged["act"] {
            Value::Object(named) => named.keys().next().cloned(),
            name => name.as_str().map(str::to_owned),
        };
        let kind = tagged["type"].as_str().unwrap_or_default().to_owned();
        Self {
            number: entry.number,
            at: entry.at,
            kind,
            role: stage.map(Stage::role),
            stage,
            act,
            by,
        }
    }
}

#[utoipa::path(get, path = "/api/tasks/{id}/log", params(("id" = String, Path), After), responses((status = 200, body = Vec<LogLine>)))]
pub async fn log(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
    Query(asked): Query<After>,
) -> Outcome<Json<Vec<LogLine>>> {
    let names = shared.site.names(&shared.task(&caller, &id).await?).await?;
    let entries = Tasks(&shared.site.db).log_after(&id, asked.after.unwrap_or_default()).await?;
    Ok(Json(entries.iter().map(|entry| LogLine::new(entry, &names)).collect()))
}

/// Each event's id is its number and its data a LogLine. The stream ends within 25 seconds, and Last-Event-ID resumes it.
#[utoipa::path(get, path = "/api/tasks/{id}/events", params(("id" = String, Path), After), responses((status = 200, content_type = "text/event-stream", body = LogLine)))]
pub async fn stream(
    State(shared): State<Shared>,
    caller: Caller,
    headers: HeaderMap,
    Path(id): Path<TaskId>,
    Query(asked): Query<After>,
) -> Outcome<Response> {
    let names = shared.site.names(&shared.task(&caller, &id).await?).await?;
    let (pace, end) = (shared.pace, Instant::now() + shared.pace.lasts);
    let batches = stream::unfold(asked.resumed(&headers), move |after| {
        let (db, id) = (shared.site.db.clone(), id.clone());
        async move {
            while Instant::now() < end {
                // A fault only ends the stream, which the browser then opens again.
                let entries = Tasks(&db).log_after(&id, after).await.ok()?;
                if let Some(last) = entries.last().map(|last| last.number) {
                    return Some((entries, last));
                }
                sleep(pace.look_every).await;
            }
            None
        }
    });
    let events = batches
        .take(if pace.buffered { 1 } else { usize::MAX })
        .flat_map(stream::iter)
        .map(move |entry| {
            sse::Event::default()
                .id(entry.number.to_string())
                .json_data(LogLine::new(&entry, &names))
        });
    let opening = sse::Event::default().retry(Duration::from_millis(300));
    Ok(Sse::new(stream::iter([Ok(opening)]).chain(events)).into_response())
}
