//! The caller's approvals, audit, mailbox and MCP token. None of these is an MCP tool, so no program
//! that holds a token can approve a write.

use app::site::{Approvals, Audit, Connections};
use app::tools::Mailbox;
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Shared;
use super::login::Caller;
use super::memory::changed;
use super::personal::InLanguage;
use super::problem::{Outcome, Problem};

#[derive(Deserialize, ToSchema)]
pub struct Deciding {
    approve: bool,
}

#[derive(Deserialize, ToSchema)]
pub struct MailLogin {
    address: String,
    password: String,
}

#[derive(Serialize, ToSchema)]
pub struct McpToken {
    token: String,
}

/// The latest changes that were put to the caller, each with its whole diff.
#[utoipa::path(get, path = "/api/approvals", params(InLanguage), responses((status = 200, body = Approvals)))]
pub async fn approvals(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
) -> Outcome<Json<Approvals>> {
    Ok(Json(app::site::approvals(&shared.site, &caller.visitor, asked.language).await?))
}

/// Approves or declines. Of several answers, the first counts.
#[utoipa::path(post, path = "/api/approvals/{id}", params(("id" = String, Path), InLanguage), request_body = Deciding, responses((status = 202), (status = 404, body = Problem), (status = 409, body = Problem)))]
pub async fn decide(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<String>,
    Query(asked): Query<InLanguage>,
    Json(Deciding { approve }): Json<Deciding>,
) -> Outcome<StatusCode> {
    let decided =
        app::site::decide(&shared.site, &caller.visitor, id, approve, asked.language).await?;
    decided.ok_or_else(Problem::not_found)?.map(|()| StatusCode::ACCEPTED).map_err(Problem::refused)
}

/// The calls to models, the web and tools that were made for the caller's latest requests.
#[utoipa::path(get, path = "/api/audit", responses((status = 200, body = Audit)))]
pub async fn audit(State(shared): State<Shared>, caller: Caller) -> Outcome<Json<Audit>> {
    Ok(Json(app::site::audit(&shared.site, &caller.visitor).await?))
}

#[utoipa::path(get, path = "/api/connections", responses((status = 200, body = Connections)))]
pub async fn connections(
    State(shared): State<Shared>,
    caller: Caller,
) -> Outcome<Json<Connections>> {
    Ok(Json(app::site::connections(&shared.site, &caller.visitor).await?))
}

/// Binds the caller's mailbox. Their chat with the bot says whether its login works.
#[utoipa::path(post, path = "/api/mailbox", params(InLanguage), request_body = MailLogin, responses((status = 204), (status = 409, body = Problem)))]
pub async fn bind_mailbox(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
    Json(MailLogin { address, password }): Json<MailLogin>,
) -> Outcome<StatusCode> {
    let mailbox = Mailbox { address: address.trim().to_owned(), password };
    changed(
        app::site::bind_mailbox(&shared.site, &caller.visitor, Some(mailbox), asked.language)
            .await?,
    )
}

#[utoipa::path(delete, path = "/api/mailbox", params(InLanguage), responses((status = 204)))]
pub async fn drop_mailbox(
    State(shared): State<Shared>,
    caller: Caller,
    Query(asked): Query<InLanguage>,
) -> Outcome<StatusCode> {
    changed(app::site::bind_mailbox(&shared.site, &caller.visitor, None, asked.language).await?)
}

/// Makes the caller's token for /api/mcp, which ends their last one. It is shown this once.
#[utoipa::path(post, path = "/api/mcp-token", responses((status = 200, body = McpToken)))]
pub async fn new_token(State(shared): State<Shared>, caller: Caller) -> Outcome<Json<McpToken>> {
    Ok(Json(McpToken { token: app::site::new_mcp_token(&shared.site, &caller.visitor).await? }))
}

#[utoipa::path(delete, path = "/api/mcp-token", responses((status = 204)))]
pub async fn drop_token(State(shared): State<Shared>, caller: Caller) -> Outcome<StatusCode> {
    app::site::drop_mcp_token(&shared.site, &caller.visitor).await?;
    Ok(StatusCode::NO_CONTENT)
}
