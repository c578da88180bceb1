//! The caller's focus, drafts and schedules. A change is queued, and its answer comes in their chat with the bot.

use app::focus::Arrival;
use app::site::{Drafts, Focus};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use domain::id::{ChatId, PersonId};
use domain::language::Language;
use domain::personal_command::PersonalCommand;
use domain::personal_drafts::{Period, Reader};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::login::Caller;
use super::problem::{Outcome, Problem};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct InLanguage {
    /// zh or en, for words in the answer.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    pub language: Language,
}

#[derive(Deserialize, ToSchema)]
pub struct Naming {
    /// As it stands in a group that you share.
    name: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Focusing {
    minutes: Option<u32>,
    #[serde(default)]
    working_on: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Feedback {
    /// The id from GET /api/focus.
    message: String,
    /// Whether its level was too low.
    raise: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum DraftKind {
    Draft,
    Clarification,
    Weekly,
    Monthly,
}

#[derive(Deserialize, ToSchema)]
pub struct Drafting {
    kind: DraftKind,
    #[serde(default)]
    text: String,
    /// superior, peer or report.
    #[schema(value_type = Option<String>)]
    reader: Option<Reader>,
}

impl Shared {
    pub(super) async fn order(
        &self,
        caller: &Caller,
        order: PersonalCommand,
        group: Option<ChatId>,
        language: Language,
    ) -> Outcome<StatusCode> {
        app::site::send_command(&self.site, &caller.visitor, order, group, language)
            .await?
            .map_err(Problem::refused)?;
        Ok(StatusCode::ACCEPTED)
    }
}

/// The session under way, today's messages with their scores, and the whitelist.
#[utoipa::path(get, path = "/api/focus", params(InLanguage), responses((status = 200, body = Focus)))]
pub async fn focus(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
) -> Outcome<Json<Focus>> {
    Ok(Json(app::site::focus(&shared.site, &caller.visitor, asked.language).await?))
}

/// Starts focus, or moves its end.
#[utoipa::path(post, path = "/api/focus", params(InLanguage), request_body = Focusing, responses((status = 202), (status = 409, body = Problem)))]
pub async fn start_focus(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
    Json(Focusing { minutes, working_on }): Json<Focusing>,
) -> Outcome<StatusCode> {
    shared
        .order(&caller, PersonalCommand::Focus { minutes, working_on }, None, asked.language)
        .await
}

/// Ends focus.
#[utoipa::path(delete, path = "/api/focus", params(InLanguage), responses((status = 202), (status = 409, body = Problem)))]
pub async fn end_focus(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
) -> Outcome<StatusCode> {
    shared.order(&caller, PersonalCommand::FocusOff, None, asked.language).await
}

/// Marks a level as wrong, which shifts that sender.
#[utoipa::path(post, path = "/api/focus/feedback", params(InLanguage), request_body = Feedback, responses((status = 202), (status = 409, body = Problem)))]
pub async fn feedback(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
    Json(Feedback { message, raise }): Json<Feedback>,
) -> Outcome<StatusCode> {
    shared.order(&caller, PersonalCommand::Feedback { message, raise }, None, asked.language).await
}

/// The level that a message would get, as `larkpilot explain triage` gives it.
#[utoipa::path(post, path = "/api/triage", request_body = Arrival, responses((status = 200, body = Object)))]
pub async fn triage(
    State(shared): State<Shared>,
    _: Caller,
    Json(arrival): Json<Arrival>,
) -> Json<serde_json::Value> {
    Json(arrival.explain(shared.site.defaults.policy.lines))
}

/// Puts someone on the whitelist.
#[utoipa::path(post, path = "/api/focus/people", params(InLanguage), request_body = Naming, responses((status = 202), (status = 404, body = Problem)))]
pub async fn whitelist(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
    Json(Naming { name }): Json<Naming>,
) -> Outcome<StatusCode> {
    let id = app::site::colleague(&shared.site, &caller.visitor, &name)
        .await?
        .ok_or_else(Problem::not_found)?;
    shared.order(&caller, PersonalCommand::Whitelist(vec![id]), None, asked.language).await
}

/// Takes someone off the whitelist, and drops their role.
#[utoipa::path(delete, path = "/api/focus/people/{id}", params(("id" = String, Path), InLanguage), responses((status = 202), (status = 409, body = Problem)))]
pub async fn unlist(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<PersonId>,
    Query(asked): Query<InLanguage>,
) -> Outcome<StatusCode> {
    shared.order(&caller, PersonalCommand::Unlist(vec![id]), None, asked.language).await
}

/// The latest drafts, newest first, and the schedules.
#[utoipa::path(get, path = "/api/drafts", params(InLanguage), responses((status = 200, body = Drafts)))]
pub async fn drafts(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
) -> Outcome<Json<Drafts>> {
    Ok(Json(app::site::drafts(&shared.site, &caller.visitor, asked.language).await?))
}

/// Asks for a draft, a clarification or a report.
#[utoipa::path(post, path = "/api/drafts", params(InLanguage), request_body = Drafting, responses((status = 202), (status = 409, body = Problem)))]
pub async fn draft(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
    Json(Drafting { kind, text, reader }): Json<Drafting>,
) -> Outcome<StatusCode> {
    let order = match kind {
        DraftKind::Draft => PersonalCommand::Draft { text, reader },
        DraftKind::Clarification => PersonalCommand::Clarify(text),
        DraftKind::Weekly => PersonalCommand::Report(Period::Week),
        DraftKind::Monthly => PersonalCommand::Report(Period::Month),
    };
    shared.order(&caller, order, None, asked.language).await
}

/// Cancels a schedule.
#[utoipa::path(delete, path = "/api/schedules/{id}", params(("id" = u32, Path), InLanguage), responses((status = 202), (status = 409, body = Problem)))]
pub async fn unschedule(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<u32>,
    Query(asked): Query<InLanguage>,
) -> Outcome<StatusCode> {
    shared.order(&caller, PersonalCommand::Unschedule(id), None, asked.language).await
}
