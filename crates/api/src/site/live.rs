//! Editing together: the edit log, its stream, and who is present.

use app::site::Site;
use app::writeups::Refused;
use app::writeups::{Present, Update};
use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{self, Sse};
use axum::response::{IntoResponse, Response};
use domain::content::Content;
use domain::content::page::Page;
use domain::facts::Brief;
use domain::id::TaskId;
use domain::limits::EDIT_BYTES;
use domain::task::Task;
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::{Duration, Instant, sleep, timeout};
use utoipa::ToSchema;

use super::Shared;
use super::events::After;
use super::login::Caller;
use super::problem::{Outcome, Problem};

/// An update in base64, and the JSON around it.
pub const EDIT_BODY_BYTES: usize = EDIT_BYTES / 3 * 4 + 1024;
const STATE_BYTES: usize = 2048;
const FEISHU_WAIT: Duration = Duration::from_secs(5);

#[derive(Serialize, ToSchema)]
pub struct Edits {
    /// The length of the edit log.
    number: u64,
    /// Yjs updates (v1) in base64. They may overlap what the caller has.
    updates: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct LiveCopy {
    #[serde(flatten)]
    edits: Edits,
    present: Vec<Viewer>,
    editable: bool,
}

#[derive(PartialEq, Serialize, ToSchema)]
struct Viewer {
    client: u64,
    name: String,
    state: Value,
}

#[derive(Deserialize, ToSchema)]
pub struct Edit {
    /// A Yjs update (v1) in base64, of at most 512 KiB.
    update: String,
}

#[derive(Serialize, ToSchema)]
pub struct Saved {
    number: u64,
}

#[derive(Deserialize, ToSchema)]
pub struct Appearing {
    /// The browser's Yjs client id.
    client: u64,
    /// The editor's awareness, of at most 2 KiB. Null leaves.
    #[serde(default)]
    state: Value,
}

impl From<app::writeups::Updates> for Edits {
    fn from(read: app::writeups::Updates) -> Self {
        Self {
            number: read.number,
            updates: read.updates.into_iter().map(|update| update.0).collect(),
        }
    }
}

impl From<Refused> for Problem {
    fn from(why: Refused) -> Self {
        let status = match why {
            Refused::Malformed => StatusCode::BAD_REQUEST,
            Refused::UpdateTooLarge | Refused::Full => StatusCode::PAYLOAD_TOO_LARGE,
            Refused::Ahead => StatusCode::CONFLICT,
        };
        Self::new(status, why.to_string())
    }
}

async fn viewers(site: &Site, task: &Task) -> app::Result<Vec<Viewer>> {
    let viewer = |Present { client, name, state, .. }| Viewer { client, name, state };
    Ok(site.reader(task).edits().present().await?.into_iter().map(viewer).collect())
}

async fn lay_out(brief: Brief, content: Content) -> app::Result<Page> {
    Ok(render::page(&brief, &content))
}

/// Takes in the edits made in the Feishu document. After an outage the next look finds them.
pub async fn catch_up(site: &Site, task: &Task) {
    let reader = site.reader(task);
    if !matches!(
        timeout(FEISHU_WAIT, app::writeups::take_in(&reader, &*site.office, lay_out)).await,
        Ok(Ok(()))
    ) {
        tracing::warn!(task = %task.id, "could not read the Feishu document");
    }
}

/// An editor's page asks for the copy at every pause, which would use up the app's calls.
pub async fn catch_up_unless_editing(site: &Site, task: &Task) -> app::Result<()> {
    if viewers(site, task).await?.iter().all(|viewer| viewer.state["editing"] != true) {
        catch_up(site, task).await;
    }
    Ok(())
}

async fn opened(site: &Site, task: &Task, after: u64) -> Outcome<Edits> {
    Ok(site.reader(task).opened(after, lay_out).await?.ok_or_else(Problem::not_found)?.into())
}

/// The live copy's updates after the given one. 404 before the first delivery.
#[utoipa::path(get, path = "/api/tasks/{id}/live", params(("id" = String, Path), After), responses((status = 200, body = LiveCopy), (status = 404, body = Problem)))]
pub async fn read(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
    Query(asked): Query<After>,
) -> Outcome<Json<LiveCopy>> {
    let task = shared.task(&caller, &id).await?;
    Ok(Json(LiveCopy {
        edits: opened(&shared.site, &task, asked.after.unwrap_or_default()).await?,
        present: viewers(&shared.site, &task).await?,
        editable: task.is_editable(),
    }))
}

/// Adds an update. A repeat is harmless, and a refused one changes nothing.
#[utoipa::path(post, path = "/api/tasks/{id}/live", params(("id" = String, Path)), request_body = Edit,
    responses((status = 200, body = Saved), (status = 400, body = Problem), (status = 409, body = Problem), (status = 413, body = Problem)))]
pub async fn edit(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
    edit: Result<Json<Edit>, JsonRejection>,
) -> Outcome<Json<Saved>> {
    let task = shared.task(&caller, &id).await?;
    let Json(edit) = edit.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refused::UpdateTooLarge,
        _ => Refused::Malformed,
    })?;
    opened(&shared.site, &task, u64::MAX).await?;
    if !task.is_editable() {
        return Err(Problem::refused("the task is archived, and can no longer be edited".into()));
    }
    shared.site.note_editor(&caller.visitor, &task).await?;
    let update = Update(edit.update);
    shared.site.reader(&task).edits().note_typist(&caller.visitor.id, &update).await?;
    let number = shared.site.reader(&task).edits().append(&update).await??;
    Ok(Json(Saved { number }))
}

/// Shows the caller to the other editors for 30 seconds.
#[utoipa::path(post, path = "/api/tasks/{id}/presence", params(("id" = String, Path)), request_body = Appearing, responses((status = 204), (status = 413, body = Problem)))]
pub async fn appear(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
    Json(Appearing { client, state }): Json<Appearing>,
) -> Outcome<StatusCode> {
    let task = shared.task(&caller, &id).await?;
    if state.to_string().len() > STATE_BYTES {
        return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "the state is larger than 2 KiB"));
    }
    let (person, name, at) = (caller.visitor.id, caller.visitor.name, shared.site.db.now());
    shared.site.reader(&task).edits().appear(&Present { client, person, name, state, at }).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// An `edits` event has the log's length as its id. A `present` event lists everyone who is there. The stream ends within 25 seconds, and Last-Event-ID resumes it.
#[utoipa::path(get, path = "/api/tasks/{id}/live/events", params(("id" = String, Path), After), responses((status = 200, content_type = "text/event-stream", body = Edits)))]
pub async fn follow(
    State(shared): State<Shared>,
    caller: Caller,
    headers: HeaderMap,
    Path(id): Path<TaskId>,
    Query(asked): Query<After>,
) -> Outcome<Response> {
    let task = shared.task(&caller, &id).await?;
    opened(&shared.site, &task, u64::MAX).await?;
    let (pace, end) = (shared.pace, Instant::now() + shared.pace.lasts);
    // A buffered answer ends at its first event, which must not be the list that the page already has.
    let known = if pace.buffered { Some(viewers(&shared.site, &task).await?) } else { None };
    let start = (asked.resumed(&headers), known, shared.site, task);
    let batches = stream::unfold(start, move |(after, known, site, task)| async move {
        while Instant::now() < end {
            let edits = Edits::from(site.reader(&task).edits().after(after).await.ok()?);
            let present = viewers(&site, &task).await.ok()?;
            let mut events = Vec::new();
            if !edits.updates.is_empty() {
                events.push(
                    sse::Event::default()
                        .event("edits")
                        .id(edits.number.to_string())
                        .json_data(&edits),
                );
            }
            if known.as_ref() != Some(&present) {
                events.push(sse::Event::default().event("present").json_data(&present));
            }
            if !events.is_empty() {
                return Some((events, (edits.number, Some(present), site, task)));
            }
            sleep(pace.look_every).await;
        }
        None
    });
    let events = batches.take(if pace.buffered { 1 } else { usize::MAX }).flat_map(stream::iter);
    let opening = sse::Event::default().retry(Duration::from_millis(300));
    Ok(Sse::new(stream::iter([Ok(opening)]).chain(events)).into_response())
}
