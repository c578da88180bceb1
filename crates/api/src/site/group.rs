//! Questions about a group's conversation, and its running record. Only an order is posted in the
//! group.

use app::site::{Answers, GroupRecord, Membership};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use domain::conversation::EntryState;
use domain::id::ChatId;
use serde::Deserialize;
use utoipa::ToSchema;

use super::Shared;
use super::login::Caller;
use super::personal::InLanguage;
use super::problem::{Outcome, Problem};

#[derive(Deserialize, ToSchema)]
pub struct GroupQuestion {
    /// A question, or a request for a catch-up, a notice or a translation.
    text: String,
}

#[derive(Deserialize, ToSchema)]
pub struct GroupOrder {
    /// The question's words, or better ones. The group sees them.
    text: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Marking {
    /// open, done or dropped.
    #[schema(value_type = String)]
    state: EntryState,
}

impl Shared {
    async fn membership<'a>(
        &'a self,
        caller: &'a Caller,
        group: &'a ChatId,
    ) -> Outcome<Membership<'a>> {
        app::site::membership(&self.site, &caller.visitor, group)
            .await?
            .ok_or_else(Problem::not_found)
    }
}

/// The caller's latest questions about this group, with their answers.
#[utoipa::path(get, path = "/api/groups/{group}/questions", params(("group" = String, Path)), responses((status = 200, body = Answers), (status = 404, body = Problem)))]
pub async fn answers(
    State(shared): State<Shared>,
    caller: Caller,
    Path(group): Path<ChatId>,
) -> Outcome<Json<Answers>> {
    Ok(Json(shared.membership(&caller, &group).await?.answers().await?))
}

/// Asks about the group's conversation. The answer comes to the list of questions.
#[utoipa::path(post, path = "/api/groups/{group}/questions", params(("group" = String, Path)), request_body = GroupQuestion, responses((status = 202), (status = 400, body = Problem), (status = 404, body = Problem), (status = 409, body = Problem)))]
pub async fn ask(
    State(shared): State<Shared>,
    caller: Caller,
    Path(group): Path<ChatId>,
    Json(GroupQuestion { text }): Json<GroupQuestion>,
) -> Outcome<StatusCode> {
    if text.trim().is_empty() {
        return Err(Problem::new(StatusCode::BAD_REQUEST, "the question is empty"));
    }
    shared.membership(&caller, &group).await?.ask(&text).await?.map_err(Problem::refused)?;
    Ok(StatusCode::ACCEPTED)
}

/// Carries out, once, a question that `is_an_order`. Its words are posted in the group under the caller's name.
#[utoipa::path(post, path = "/api/groups/{group}/questions/{id}", params(("group" = String, Path), ("id" = String, Path)), request_body = GroupOrder, responses((status = 202), (status = 400, body = Problem), (status = 404, body = Problem), (status = 409, body = Problem)))]
pub async fn carry_out(
    State(shared): State<Shared>,
    caller: Caller,
    Path((group, id)): Path<(ChatId, String)>,
    Json(GroupOrder { text }): Json<GroupOrder>,
) -> Outcome<StatusCode> {
    if text.trim().is_empty() {
        return Err(Problem::new(StatusCode::BAD_REQUEST, "the order is empty"));
    }
    shared
        .membership(&caller, &group)
        .await?
        .carry_out(&id, &text)
        .await?
        .map_err(Problem::refused)?;
    Ok(StatusCode::ACCEPTED)
}

/// The group's actions, open questions and decisions, as of the last update.
#[utoipa::path(get, path = "/api/groups/{group}/record", params(("group" = String, Path)), responses((status = 200, body = GroupRecord), (status = 404, body = Problem)))]
pub async fn record(
    State(shared): State<Shared>,
    caller: Caller,
    Path(group): Path<ChatId>,
) -> Outcome<Json<GroupRecord>> {
    Ok(Json(shared.membership(&caller, &group).await?.record().await?))
}

/// Has the record brought up to date from the new messages. Its `updated_at` then changes.
#[utoipa::path(post, path = "/api/groups/{group}/record", params(("group" = String, Path), InLanguage), responses((status = 202), (status = 404, body = Problem), (status = 409, body = Problem)))]
pub async fn update_record(
    State(shared): State<Shared>,
    caller: Caller,
    Path(group): Path<ChatId>,
    Query(asked): Query<InLanguage>,
) -> Outcome<StatusCode> {
    let membership = shared.membership(&caller, &group).await?;
    membership.update_record(asked.language).await?.map_err(Problem::refused)?;
    Ok(StatusCode::ACCEPTED)
}

/// Sets an entry's state.
#[utoipa::path(post, path = "/api/groups/{group}/record/{id}", params(("group" = String, Path), ("id" = u32, Path)), request_body = Marking, responses((status = 204), (status = 404, body = Problem)))]
pub async fn mark(
    State(shared): State<Shared>,
    caller: Caller,
    Path((group, id)): Path<(ChatId, u32)>,
    Json(Marking { state }): Json<Marking>,
) -> Outcome<StatusCode> {
    let is_there = shared.membership(&caller, &group).await?.mark(id, state).await?;
    is_there.then_some(StatusCode::NO_CONTENT).ok_or_else(Problem::not_found)
}
