//! What a task has made: its brief, and each delivered version with its pictures and files.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::content::{Facts, Version};
use super::login::Caller;
use super::problem::{Outcome, Problem};
use super::{INERT, Shared};

/// A version never changes, but the right to see it can.
const BRIEFLY: &str = "private, max-age=600";

/// The latest brief, with the owner's rulings. 404 until the task is planned.
#[utoipa::path(get, path = "/api/tasks/{id}/brief", params(("id" = String, Path)), responses((status = 200, body = Facts), (status = 404, body = Problem)))]
pub async fn brief(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<String>,
) -> Outcome<Json<Facts>> {
    let task = shared.task(&caller, &id).await?;
    let brief = shared.site.shelf(&task).brief().await?.ok_or_else(Problem::not_found)?;
    Ok(Json(Facts::new(&brief, None)))
}

#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}", params(("id" = String, Path), ("number" = u32, Path)), responses((status = 200, body = Version), (status = 404, body = Problem)))]
pub async fn version(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number)): Path<(String, u32)>,
) -> Outcome<Json<Version>> {
    let task = shared.task(&caller, &id).await?;
    let shelf = shared.site.shelf(&task);
    let made = shelf.version(number).await?.ok_or_else(Problem::not_found)?;
    let path = format!("/api/tasks/{id}/versions/{number}");
    Ok(Json(Version::new(number, &made, &task.request, &path, shelf.file_names())))
}

/// `kind` is slide or diagram, and `position` counts from 1.
#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}/pictures/{kind}/{position}",
    params(("id" = String, Path), ("number" = u32, Path), ("kind" = String, Path), ("position" = usize, Path)),
    responses((status = 200, content_type = "image/svg+xml", body = String)))]
pub async fn picture(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number, kind, position)): Path<(String, u32, String, usize)>,
) -> Outcome<Response> {
    let task = shared.task(&caller, &id).await?;
    let (brief, content) =
        shared.site.shelf(&task).version(number).await?.ok_or_else(Problem::not_found)?;
    let draw = move || match (kind.as_str(), position.checked_sub(1)?) {
        ("slide", at) => render::slide_picture(&brief, &content, at),
        ("diagram", at) => render::diagram_picture(&brief, &content, at),
        _ => None,
    };
    let svg = tokio::task::spawn_blocking(draw)
        .await
        .map_err(app::Error::fatal)?
        .ok_or_else(Problem::not_found)?;
    let headers = [
        (header::CONTENT_TYPE, "image/svg+xml"),
        (header::CONTENT_SECURITY_POLICY, INERT),
        (header::CACHE_CONTROL, BRIEFLY),
    ];
    Ok((headers, svg).into_response())
}

#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}/files/{name}",
    params(("id" = String, Path), ("number" = u32, Path), ("name" = String, Path)),
    responses((status = 200, content_type = "application/octet-stream"), (status = 404, body = Problem)))]
pub async fn file(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number, name)): Path<(String, u32, String)>,
) -> Outcome<Response> {
    let task = shared.task(&caller, &id).await?;
    let bytes =
        shared.site.shelf(&task).file(number, &name).await?.ok_or_else(Problem::not_found)?;
    // The name is one of our own, or there would be no bytes.
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], bytes)
        .into_response())
}
