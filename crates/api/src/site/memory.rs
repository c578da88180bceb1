//! Notes, knowledge and skills: the caller's own or, with `group`, those of a group that they are in.

use app::site::{Answer, Conversation, Documents, Hits, Recollection, Remembered, Skills};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use domain::id::ChatId;
use domain::job::Mark;
use domain::language::{Language, excerpt};
use domain::limits::QUERY_CHARS;
use domain::memory::notes::Level;
use domain::personal_command::PersonalCommand;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::login::Caller;
use super::problem::{Outcome, Problem};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Scope {
    /// Without it, the caller's own.
    #[param(value_type = Option<String>)]
    group: Option<ChatId>,
    /// zh or en, for words in the answer.
    #[serde(default)]
    #[param(value_type = Option<String>)]
    language: Language,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Words {
    query: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Noting {
    /// enterprise, workspace, department, group, user or session.
    #[schema(value_type = String)]
    level: Level,
    text: String,
    /// The id of the note that this one takes the place of.
    replaces: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub struct Importing {
    /// Its first line is the title. Or a link to a Feishu document.
    text: String,
}

#[derive(Deserialize, ToSchema)]
pub struct SkillText {
    markdown: String,
}

impl Shared {
    async fn memory<'a>(
        &'a self,
        caller: &'a Caller,
        scope: &'a Scope,
    ) -> Outcome<Recollection<'a>> {
        app::site::memory(&self.site, &caller.visitor, scope.group.as_ref(), scope.language)
            .await?
            .ok_or_else(Problem::not_found)
    }
}

pub(super) fn changed(answer: Answer<()>) -> Outcome<StatusCode> {
    answer.map(|()| StatusCode::NO_CONTENT).map_err(Problem::refused)
}

/// The notes that apply, and a group's summaries.
#[utoipa::path(get, path = "/api/memory", params(Scope), responses((status = 200, body = Remembered), (status = 404, body = Problem)))]
pub async fn remembered(
    State(shared): State<Shared>,
    caller: Caller,
    Query(scope): Query<Scope>,
) -> Outcome<Json<Remembered>> {
    Ok(Json(shared.memory(&caller, &scope).await?.remembered().await?))
}

/// Adds or replaces a note.
#[utoipa::path(post, path = "/api/notes", params(Scope), request_body = Noting, responses((status = 204), (status = 409, body = Problem)))]
pub async fn note(
    State(shared): State<Shared>,
    caller: Caller,
    Query(scope): Query<Scope>,
    Json(new): Json<Noting>,
) -> Outcome<StatusCode> {
    changed(
        shared
            .memory(&caller, &scope)
            .await?
            .note(new.level, &new.text, new.replaces.as_deref())
            .await?,
    )
}

/// Deletes a note.
#[utoipa::path(delete, path = "/api/notes/{id}", params(("id" = String, Path), Scope), responses((status = 204), (status = 409, body = Problem)))]
pub async fn forget(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<String>,
    Query(scope): Query<Scope>,
) -> Outcome<StatusCode> {
    changed(shared.memory(&caller, &scope).await?.forget(&id).await?)
}

/// The knowledge base's documents, newest first.
#[utoipa::path(get, path = "/api/knowledge", params(Scope), responses((status = 200, body = Documents), (status = 404, body = Problem)))]
pub async fn documents(
    State(shared): State<Shared>,
    caller: Caller,
    Query(scope): Query<Scope>,
) -> Outcome<Json<Documents>> {
    Ok(Json(shared.memory(&caller, &scope).await?.documents().await?))
}

/// Queues an import. Its outcome is said in the group, or in the caller's chat with the bot.
#[utoipa::path(post, path = "/api/knowledge", params(Scope), request_body = Importing, responses((status = 202), (status = 409, body = Problem)))]
pub async fn import(
    State(shared): State<Shared>,
    caller: Caller,
    Query(scope): Query<Scope>,
    Json(new): Json<Importing>,
) -> Outcome<StatusCode> {
    shared.memory(&caller, &scope).await?;
    shared
        .order(
            &caller,
            PersonalCommand::Import(new.text.trim().to_owned()),
            scope.group,
            scope.language,
        )
        .await
}

/// Searches documents and remembered messages by BM25. The caller's own search covers their groups
/// too.
#[utoipa::path(get, path = "/api/knowledge/search", params(Scope, Words), responses((status = 200, body = Hits), (status = 404, body = Problem)))]
pub async fn search(
    State(shared): State<Shared>,
    caller: Caller,
    Query(scope): Query<Scope>,
    Query(words): Query<Words>,
) -> Outcome<Json<Hits>> {
    Ok(Json(
        shared.memory(&caller, &scope).await?.search(&excerpt(&words.query, QUERY_CHARS)).await?,
    ))
}

/// Deletes a document.
#[utoipa::path(delete, path = "/api/knowledge/{id}", params(("id" = String, Path), Scope), responses((status = 204), (status = 409, body = Problem)))]
pub async fn discard(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<String>,
    Query(scope): Query<Scope>,
) -> Outcome<StatusCode> {
    changed(shared.memory(&caller, &scope).await?.discard(&id).await?)
}

/// The learned skills.
#[utoipa::path(get, path = "/api/skills", params(Scope), responses((status = 200, body = Skills), (status = 404, body = Problem)))]
pub async fn skills(
    State(shared): State<Shared>,
    caller: Caller,
    Query(scope): Query<Scope>,
) -> Outcome<Json<Skills>> {
    Ok(Json(shared.memory(&caller, &scope).await?.skills().await?))
}

/// Replaces a skill's SKILL.md.
#[utoipa::path(post, path = "/api/skills/{id}", params(("id" = u32, Path), Scope), request_body = SkillText, responses((status = 204), (status = 409, body = Problem)))]
pub async fn edit_skill(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<u32>,
    Query(scope): Query<Scope>,
    Json(new): Json<SkillText>,
) -> Outcome<StatusCode> {
    changed(shared.memory(&caller, &scope).await?.change_skill(id, Some(&new.markdown)).await?)
}

/// Deletes a skill.
#[utoipa::path(delete, path = "/api/skills/{id}", params(("id" = u32, Path), Scope), responses((status = 204), (status = 409, body = Problem)))]
pub async fn drop_skill(
    State(shared): State<Shared>,
    caller: Caller,
    Path(id): Path<u32>,
    Query(scope): Query<Scope>,
) -> Outcome<StatusCode> {
    changed(shared.memory(&caller, &scope).await?.change_skill(id, None).await?)
}

/// A cited message among its neighbours, for a member of its group.
#[utoipa::path(get, path = "/api/sources/{chat}/{stamp}", params(("chat" = String, Path), ("stamp" = i64, Path)), responses((status = 200, body = Conversation), (status = 404, body = Problem)))]
pub async fn source(
    State(shared): State<Shared>,
    caller: Caller,
    Path((chat_id, stamp)): Path<(ChatId, i64)>,
) -> Outcome<Json<Conversation>> {
    app::site::source(&shared.site, &caller.visitor, &Mark { chat_id, stamp })
        .await?
        .map(Json)
        .ok_or_else(Problem::not_found)
}
