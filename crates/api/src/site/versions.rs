//! What a task has made: its brief, and each delivered version with its pictures and files.

use app::writeups::{Download, disposition};
use axum::Json;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use domain::content::{Citations, Content, Folder, Format};
use domain::facts::Brief;
use domain::id::TaskId;
use domain::task::Task;

use super::content::{Facts, Neighbourhood, Version};
use super::login::Caller;
use super::problem::{Outcome, Problem};
use super::{INERT, Shared};

/// In place of a version's number: the latest, with people's edits.
const LIVE: &str = "live";

impl Shared {
    async fn made(&self, task: &Task, number: &str) -> Outcome<(Brief, Content)> {
        let reader = self.site.reader(task);
        let made = match number.parse() {
            Ok(number) => reader.version(number).await?,
            Err(_) if number == LIVE => reader.edited().await?,
            Err(_) => None,
        };
        made.ok_or_else(Problem::not_found)
    }

    /// The live copy's files are made when they are asked for.
    async fn edited_file(&self, task: &Task, name: &str) -> Outcome<Option<Download>> {
        let named = |format: &Format| format.file_name() == name;
        let Some(format) = task.request.formats().into_iter().find(named) else { return Ok(None) };
        super::live::catch_up(&self.site, task).await;
        let (brief, content) = self.made(task, LIVE).await?;
        let master = self.site.reader(task).master(format, &content).await?;
        let (folder, disposition) = (Folder::default(), disposition(&content, name));
        let render = move || render::render(format, &brief, &content, &folder, master.as_deref());
        match tokio::task::spawn_blocking(render).await.map_err(app::Error::fatal)? {
            Err(render::RenderError::Absent(_)) => Ok(None),
            bytes => {
                Ok(Some(Download::Bytes { bytes: bytes.map_err(app::Error::fatal)?, disposition }))
            }
        }
    }
}

/// The latest brief, with the owner's rulings. 404 until the task is planned.
#[utoipa::path(get, path = "/api/tasks/{id}/brief", params(("id" = String, Path)), responses((status = 200, body = Facts), (status = 404, body = Problem)))]
pub async fn brief(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<TaskId>,
) -> Outcome<Json<Facts>> {
    let task = shared.task(&caller, &id).await?;
    let brief = shared.site.reader(&task).brief().await?.ok_or_else(Problem::not_found)?;
    Ok(Json(Facts::new(&brief, None)))
}

/// `number` is a version's, or `live` for the latest with people's edits. So too for its pictures and files.
#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}", params(("id" = String, Path), ("number" = String, Path)), responses((status = 200, body = Version), (status = 404, body = Problem)))]
pub async fn version(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number)): Path<(TaskId, String)>,
) -> Outcome<Json<Version>> {
    let task = shared.task(&caller, &id).await?;
    if number == LIVE {
        super::live::catch_up_unless_editing(&shared.site, &task).await?;
    }
    let made = shared.made(&task, &number).await?;
    let path = format!("/api/tasks/{id}/versions/{number}");
    let (number, files) = match number.parse() {
        Ok(number) => (number, shared.site.reader(&task).file_names()),
        Err(_) => (
            task.versions.last().map_or(0, |latest| latest.revision),
            task.request.formats().into_iter().map(Format::file_name).collect(),
        ),
    };
    Ok(Json(Version::new(number, &made, &task.request, &path, files)))
}

/// The whole message behind the citation numbered `position`, among its neighbours, as the task read them.
/// 404 for a file or a page, and for a message that was recalled or is no longer kept.
#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}/citations/{position}",
    params(("id" = String, Path), ("number" = String, Path), ("position" = usize, Path)),
    responses((status = 200, body = Neighbourhood), (status = 404, body = Problem)))]
pub async fn citation(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number, position)): Path<(TaskId, String, usize)>,
) -> Outcome<Json<Neighbourhood>> {
    let task = shared.task(&caller, &id).await?;
    let (brief, content) = shared.made(&task, &number).await?;
    let cited = Citations::new(&brief, &content).messages();
    let cited = position.checked_sub(1).and_then(|at| cited.get(at));
    let cited = cited.ok_or_else(Problem::not_found)?;
    let messages = shared.site.neighbourhood(&caller.visitor, &task, cited).await?;
    if messages.is_empty() {
        return Err(Problem::not_found());
    }
    Ok(Json(Neighbourhood::new(messages, cited)))
}

/// `kind` is slide, diagram or chart, and `position` counts from 1. A chart's is that of its block.
#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}/pictures/{kind}/{position}",
    params(("id" = String, Path), ("number" = String, Path), ("kind" = String, Path), ("position" = usize, Path)),
    responses((status = 200, content_type = "image/svg+xml", body = String)))]
pub async fn picture(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number, kind, position)): Path<(TaskId, String, String, usize)>,
) -> Outcome<Response> {
    let task = shared.task(&caller, &id).await?;
    let (brief, content) = shared.made(&task, &number).await?;
    let draw = move || match (kind.as_str(), position.checked_sub(1)?) {
        ("slide", at) => render::slide_picture(&brief, &content, at),
        ("chart", at) => render::chart_picture(&brief, &content, at),
        ("diagram", at) => render::diagram_picture(&brief, &content, at),
        _ => None,
    };
    let svg = tokio::task::spawn_blocking(draw)
        .await
        .map_err(app::Error::fatal)?
        .ok_or_else(Problem::not_found)?;
    let headers =
        [(header::CONTENT_TYPE, "image/svg+xml"), (header::CONTENT_SECURITY_POLICY, INERT)];
    Ok((headers, svg).into_response())
}

/// A browser saves it under the title.
#[utoipa::path(get, path = "/api/tasks/{id}/versions/{number}/files/{name}",
    params(("id" = String, Path), ("number" = String, Path), ("name" = String, Path)),
    responses((status = 200, content_type = "application/octet-stream"), (status = 303, description = "On AWS, to the file in S3"), (status = 404, body = Problem)))]
pub async fn file(
    State(shared): State<Shared>,
    caller: Caller,
    Path((id, number, name)): Path<(TaskId, String, String)>,
) -> Outcome<Response> {
    let task = shared.task(&caller, &id).await?;
    let download = match number.parse() {
        Ok(number) => app::writeups::download(&shared.site.reader(&task), number, &name).await?,
        Err(_) if number == LIVE => shared.edited_file(&task, &name).await?,
        Err(_) => None,
    };
    Ok(match download.ok_or_else(Problem::not_found)? {
        Download::Bytes { bytes, disposition } => {
            ([(header::CONTENT_DISPOSITION, disposition)], bytes).into_response()
        }
        Download::Address(address) => Redirect::to(&address).into_response(),
    })
}
