//! Write-ups that an agent makes itself: reading a group's messages, and handing in drafts.

use app::site::{MessagePage, Reading};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use domain::content::Deliverable;
use domain::id::ChatId;
use domain::limits::DRAFT_BYTES;
use domain::request::Window;
use domain::task::Cause;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::login::Caller;
use super::problem::{Outcome, Problem};
use super::tasks::TaskSummary;

const DRAFTS: usize = Deliverable::ALL.len();
/// Escaping can double the length of Chinese in JSON.
pub const BODY_BYTES: usize = 2 * DRAFTS * DRAFT_BYTES + super::BODY_BYTES;
const PAGE_MESSAGES: usize = 500;
const READING_LASTS: i64 = app::ports::DAY;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Stretch {
    /// just_now, today, since_yesterday, this_week, since_last_week, fortnight (the default), month or everything
    #[param(value_type = Option<String>)]
    window: Option<Window>,
    /// The `next` of the page before.
    after: Option<String>,
    /// The most messages in a page; 500 by default.
    limit: Option<usize>,
}

#[derive(Deserialize, ToSchema)]
pub struct Submission {
    /// As it came with the group's messages, within the last day.
    reading: String,
    /// Markdown: a document, a deck, a diagram, or one of each.
    drafts: Vec<String>,
}

impl Submission {
    fn checked(self, now: i64) -> Result<(Reading, Vec<String>), String> {
        let reading = self.reading.parse().ok();
        let reading = reading
            .filter(|reading: &Reading| {
                (now - READING_LASTS..=now + app::ports::MINUTE).contains(&reading.at)
            })
            .ok_or("reading must be as it came with the group's messages, within the last day")?;
        if !(1..=DRAFTS).contains(&self.drafts.len()) {
            return Err(format!("give 1 to {DRAFTS} drafts"));
        }
        Ok((reading, self.drafts))
    }
}

/// What people have said in one of the caller's groups, with the ids that a draft cites.
#[utoipa::path(get, path = "/api/groups/{group}/messages", params(("group" = String, Path), Stretch), responses((status = 200, body = MessagePage), (status = 404, body = Problem), (status = 409, body = Problem)))]
pub async fn messages(
    State(shared): State<Shared>,
    caller: Caller,
    Path(group): Path<ChatId>,
    Query(Stretch { window, after, limit }): Query<Stretch>,
) -> Outcome<Json<MessagePage>> {
    let page = (after.as_deref(), limit.unwrap_or(PAGE_MESSAGES));
    let read = app::site::messages(
        &shared.site,
        &caller.visitor,
        &group,
        window.unwrap_or_default(),
        page,
    )
    .await?;
    Ok(Json(read.ok_or_else(Problem::not_found)?.map_err(Problem::refused)?))
}

/// Starts a task that checks the drafts against the group's messages and makes their files. Its card appears in that group.
#[utoipa::path(post, path = "/api/groups/{group}/drafts", params(("group" = String, Path)), request_body = Submission, responses((status = 201, body = TaskSummary), (status = 400, body = Problem), (status = 404, body = Problem), (status = 409, body = Problem)))]
pub async fn submit(
    State(shared): State<Shared>,
    caller: Caller,
    Path(group): Path<ChatId>,
    Json(submission): Json<Submission>,
) -> Outcome<(StatusCode, Json<TaskSummary>)> {
    let (reading, drafts) = submission
        .checked(shared.site.db.now())
        .map_err(|why| Problem::new(StatusCode::BAD_REQUEST, why))?;
    let started = match shared.site.submit(&caller.visitor, &group, reading, drafts).await {
        Err(app::Error::Rejected(failure)) if failure.cause == Cause::BadDraft => {
            return Err(Problem::new(StatusCode::BAD_REQUEST, failure.detail));
        }
        started => started?,
    };
    let task = started.ok_or_else(Problem::not_found)?.map_err(Problem::refused)?;
    Ok((StatusCode::CREATED, Json(TaskSummary::new(&task, &caller.visitor, &Default::default()))))
}
