//! Public view links, and the page behind one.

use app::wording::Reply;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use domain::id::TaskId;
use domain::task::Task;
use serde::Deserialize;
use utoipa::ToSchema;

use super::login::Caller;
use super::problem::{DeadEnd, Outcome, Problem};
use super::tasks::TaskView;
use super::{INERT, Shared};

const MOST_DAYS: u32 = 30;

#[derive(Deserialize, ToSchema)]
pub struct Sharing {
    #[schema(minimum = 1, maximum = 30)]
    days: u32,
    /// Keeps the link on the latest version. Otherwise it shows the current copy.
    #[serde(default)]
    pinned: bool,
}

#[derive(Deserialize, ToSchema)]
pub struct Pinning {
    pinned: bool,
}

async fn own_task(shared: &Shared, caller: &Caller, id: &TaskId) -> Outcome<Task> {
    let task = shared.task(caller, id).await?;
    if task.owner != caller.visitor.id || task.versions.is_empty() {
        return Err(Problem::new(
            StatusCode::FORBIDDEN,
            "only the owner of a delivered task can share it",
        ));
    }
    Ok(task)
}

/// Pinning a version that lacks people's edits would publish what they have deleted.
async fn version_to_pin(shared: &Shared, task: &Task, pinned: bool) -> Outcome<Option<u32>> {
    if !pinned {
        return Ok(None);
    }
    let edited = || Problem::refused(Reply::PinNeedsVersion.words(task.request.language));
    app::site::version_to_pin(&shared.site, task).await?.map(Some).ok_or_else(edited)
}

/// A new link, which ends the last.
#[utoipa::path(post, path = "/api/tasks/{id}/share", params(("id" = String, Path)), request_body = Sharing, responses((status = 200, body = TaskView), (status = 403, body = Problem), (status = 409, body = Problem)))]
pub async fn make(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
    Json(asked): Json<Sharing>,
) -> Outcome<Json<TaskView>> {
    let task = own_task(&shared, &caller, &id).await?;
    if !(1..=MOST_DAYS).contains(&asked.days) {
        return Err(Problem::new(
            StatusCode::BAD_REQUEST,
            format!("days must be from 1 to {MOST_DAYS}"),
        ));
    }
    let pinned = version_to_pin(&shared, &task, asked.pinned).await?;
    app::site::share(&shared.site, &task, asked.days, pinned).await?;
    shared.view(&caller, &task).await
}

/// Keeps the link on the latest version, or lets it follow again. 409 with no link, or with edits that no version holds.
#[utoipa::path(post, path = "/api/tasks/{id}/share/pin", params(("id" = String, Path)), request_body = Pinning, responses((status = 200, body = TaskView), (status = 403, body = Problem), (status = 409, body = Problem)))]
pub async fn pin(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
    Json(Pinning { pinned }): Json<Pinning>,
) -> Outcome<Json<TaskView>> {
    let task = own_task(&shared, &caller, &id).await?;
    if !app::site::pin(&shared.site, &task, version_to_pin(&shared, &task, pinned).await?).await? {
        return Err(Problem::refused("the task has no public link".to_owned()));
    }
    shared.view(&caller, &task).await
}

#[utoipa::path(delete, path = "/api/tasks/{id}/share", params(("id" = String, Path)), responses((status = 200, body = TaskView), (status = 403, body = Problem)))]
pub async fn revoke(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
) -> Outcome<Json<TaskView>> {
    let task = own_task(&shared, &caller, &id).await?;
    app::site::revoke(&shared.site, &task).await?;
    shared.view(&caller, &task).await
}

/// The current copy or the pinned version, without quotes, speakers or sources. It needs no login and no script.
#[utoipa::path(get, path = "/s/{token}", params(("token" = String, Path)), security(()), responses((status = 200, content_type = "text/html", body = String), (status = 404)))]
pub async fn page(State(shared): State<Shared>, Path(token): Path<String>) -> Outcome<Response> {
    let Some((task, pinned)) = app::site::shared_task(&shared.site, &token).await? else {
        return Ok(DeadEnd::Link.into_response());
    };
    let reader = shared.site.reader(&task);
    let shown = match pinned {
        Some(number) => reader.version(number).await?,
        None => reader.edited().await?,
    };
    let Some(((brief, content), latest)) = shown.zip(task.versions.last()) else {
        return Ok(DeadEnd::Link.into_response());
    };
    let number = pinned.unwrap_or(latest.revision);
    let edition = render::Edition { number, is_outdated: number < latest.revision };
    let drawn =
        tokio::task::spawn_blocking(move || render::public_page(brief, content, edition)).await;
    let page = drawn.map_err(app::Error::fatal)?.map_err(app::Error::fatal)?;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, INERT),
        (HeaderName::from_static("x-robots-tag"), "noindex"),
    ];
    Ok((headers, Html(page)).into_response())
}
