//! The API's routes, each with its scope and its rate limits.

mod app;
mod blocks;
mod board;
mod call;
mod cardkit;
mod chats;
mod convert;
mod docx;
mod drive;
mod history;
mod import;
mod library;
mod login;
mod people;
mod rewrite;
mod rights;
mod send;
mod speech;
mod tables;
mod tasks;
mod update;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on, post};
pub(crate) use call::Call;
pub(crate) use cardkit::Entity;
pub(crate) use convert::blocks_of;
pub(crate) use import::Import;
pub(crate) use login::Code;
pub use people::{Appointment, Department};
use serde_json::{Value, json};
pub use speech::Utterance;
pub use tasks::Todo;

use crate::refusal::Refusal;
use crate::throttle::{Rate, TOO_MANY_CALLS};
use crate::{Sandbox, Tenant, accounts, connection, gateway, scope};

pub(crate) type Answered = Result<Value, Refusal>;
type Handler = fn(&mut Tenant, &Call) -> Answered;
type Download = fn(&mut Tenant, &Call) -> Result<Vec<u8>, Refusal>;

#[derive(Clone, Copy)]
pub(crate) enum Serves {
    Json(Handler),
    /// Bytes on success, and JSON on failure.
    File(Download),
}

#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub path: &'static str,
    pub scope: Option<&'static str>,
    pub rates: &'static [Rate],
    pub serves: Serves,
}

const MEGABYTE: usize = 1024 * 1024;
const USUAL: &[Rate] = &[Rate::per_second(50), Rate::per_minute(1000)];
const DOCX_EDIT: &[Rate] = &[Rate::per_second(3).refused_with(400, TOO_MANY_CALLS)];
const DOCX_READ: &[Rate] = &[Rate::per_second(5).refused_with(400, TOO_MANY_CALLS)];
const SLOW: &[Rate] = &[Rate::per_second(5)];
const DRIVE: &[Rate] = &[Rate::per_minute(100)];

#[rustfmt::skip]
pub(crate) fn routes() -> Vec<(MethodFilter, Route)> {
    use MethodFilter as M;
    use scope::*;
    let open = |method, path, handle: Handler| (method, Route { path, scope: None, rates: &[], serves: Serves::Json(handle) });
    let route = |method, path, scope, rates, handle: Handler| (method, Route { path, scope: Some(scope), rates, serves: Serves::Json(handle) });
    let file = |path, scope, rates, handle: Download| (M::GET, Route { path, scope: Some(scope), rates, serves: Serves::File(handle) });
    vec![
        open(M::POST, "/auth/v3/tenant_access_token/internal", app::token),
        open(M::POST, "/authen/v2/oauth/token", login::token),
        open(M::GET, "/authen/v1/user_info", login::user_info),
        open(M::GET, "/bot/v3/info", app::bot),
        open(M::GET, "/application/v6/scopes", app::scopes),
        route(M::GET, "/im/v1/messages", READ, USUAL, history::list),
        route(M::GET, "/im/v1/messages/{id}", READ, USUAL, history::get),
        file("/im/v1/messages/{id}/resources/{part}", READ, USUAL, history::resource),
        route(M::POST, "/speech_to_text/v1/speech/file_recognize", SPEECH, USUAL, speech::recognise),
        route(M::GET, "/wiki/v2/spaces/get_node", WIKI, DRIVE, library::node),
        route(M::GET, "/sheets/v3/spreadsheets/{id}", SHEETS, DRIVE, library::spreadsheet),
        route(M::GET, "/sheets/v3/spreadsheets/{id}/sheets/query", SHEETS, DRIVE, library::sheets),
        route(M::GET, "/sheets/v2/spreadsheets/{id}/values/{part}", SHEETS, USUAL, library::values),
        route(M::GET, "/bitable/v1/apps/{id}", BASES, USUAL, library::base),
        route(M::GET, "/bitable/v1/apps/{id}/tables", BASES, USUAL, library::tables),
        route(M::GET, "/bitable/v1/apps/{id}/tables/{part}/fields", BASES, USUAL, library::fields),
        route(M::POST, "/bitable/v1/apps/{id}/tables/{part}/records/search", BASES, USUAL, library::records),
        route(M::GET, "/minutes/v1/minutes/{id}", MINUTES, SLOW, library::minutes),
        file("/minutes/v1/minutes/{id}/transcript", TRANSCRIPT, SLOW, library::transcript),
        route(M::GET, "/drive/v1/permissions/{id}/members", COLLABORATORS, USUAL, rights::members),
        route(M::GET, "/drive/v2/permissions/{id}/public", READ_LINK, USUAL, rights::link),
        route(M::POST, "/im/v1/messages", SEND, USUAL, send::send),
        route(M::POST, "/im/v1/messages/{id}/reply", SEND, USUAL, send::reply),
        route(M::POST, "/im/v1/files", UPLOAD, USUAL, send::upload),
        route(M::PATCH, "/im/v1/messages/{id}", SEND, USUAL, update::patch),
        route(M::PUT, "/im/v1/messages/{id}", SEND, USUAL, update::edit),
        route(M::DELETE, "/im/v1/messages/{id}", SEND, USUAL, update::recall),
        route(M::POST, "/im/v1/messages/{id}/reactions", REACT, USUAL, update::react),
        route(M::PATCH, "/im/v1/messages/{id}/urgent_app", BUZZ, USUAL, people::buzz),
        route(M::GET, "/contact/v3/users/{id}", DIRECTORY, USUAL, people::user),
        route(M::GET, "/contact/v3/departments/{id}", DIRECTORY, USUAL, people::department),
        route(M::POST, "/calendar/v4/calendars/primary", CALENDARS, USUAL, people::primary),
        route(M::GET, "/calendar/v4/calendars/{id}/events/instance_view", EVENTS, USUAL, people::instances),
        route(M::POST, "/calendar/v4/calendars/{id}/events", ADD_EVENT, USUAL, people::add_event),
        route(M::POST, "/calendar/v4/calendars/{id}/events/{part}/attendees", INVITE, USUAL, people::invite),
        route(M::POST, "/calendar/v4/freebusy/list", BUSY, USUAL, people::busy),
        route(M::POST, "/task/v2/tasks", ASSIGN, USUAL, tasks::create),
        route(M::GET, "/task/v2/tasks", TASKS, USUAL, tasks::list),
        route(M::POST, "/wiki/v1/nodes/search", FIND_WIKI, DRIVE, library::search),
        route(M::POST, "/bitable/v1/apps/{id}/tables/{part}/records", ADD_RECORD, USUAL, tables::add_record),
        route(M::POST, "/bitable/v1/apps/{id}/tables/{part}/records/batch_update", SET_RECORD, USUAL, tables::set_records),
        route(M::POST, "/sheets/v2/spreadsheets/{id}/values_batch_update", SET_CELLS, USUAL, tables::set_cells),
        route(M::GET, "/im/v1/chats", CHATS, USUAL, chats::list),
        route(M::GET, "/im/v1/chats/{id}", CHATS, USUAL, chats::get),
        route(M::GET, "/im/v1/chats/{id}/members", MEMBERS, USUAL, chats::members),
        route(M::POST, "/cardkit/v1/cards", CARDKIT, USUAL, cardkit::create),
        route(M::PUT, "/cardkit/v1/cards/{id}", CARDKIT, USUAL, cardkit::replace),
        route(M::PATCH, "/cardkit/v1/cards/{id}/settings", CARDKIT, USUAL, cardkit::settings),
        route(M::PUT, "/cardkit/v1/cards/{id}/elements/{part}/content", CARDKIT, USUAL, cardkit::stream),
        route(M::POST, "/docx/v1/documents", DOCX, DOCX_EDIT, docx::create),
        route(M::GET, "/docx/v1/documents/{id}", DOCX, DOCX_READ, docx::get),
        route(M::GET, "/docx/v1/documents/{id}/raw_content", DOCX, DOCX_READ, docx::raw_content),
        route(M::GET, "/docx/v1/documents/{id}/blocks", DOCX, DOCX_READ, docx::list),
        route(M::POST, "/docx/v1/documents/{id}/blocks/{part}/children", DOCX, DOCX_EDIT, docx::add_children),
        route(M::POST, "/docx/v1/documents/{id}/blocks/{part}/descendant", DOCX, DOCX_EDIT, docx::add_descendants),
        route(M::DELETE, "/docx/v1/documents/{id}/blocks/{part}/children/batch_delete", DOCX, DOCX_EDIT, docx::delete),
        route(M::PATCH, "/docx/v1/documents/{id}/blocks/batch_update", DOCX, DOCX_EDIT, rewrite::batch),
        route(M::POST, "/docx/v1/documents/blocks/convert", CONVERT, DOCX_READ, convert::convert),
        route(M::POST, "/drive/v1/permissions/{id}/members", GRANT, DRIVE, drive::grant),
        route(M::PATCH, "/drive/v2/permissions/{id}/public", LINK, DRIVE, drive::share_link),
        route(M::POST, "/drive/v1/metas/batch_query", METAS, USUAL, drive::metas),
        route(M::DELETE, "/drive/v1/files/{id}", DELETE_FILE, SLOW, drive::delete),
        route(M::POST, "/drive/v1/medias/upload_all", MEDIA, SLOW, import::upload),
        route(M::POST, "/drive/v1/import_tasks", IMPORT, DRIVE, import::start),
        route(M::GET, "/drive/v1/import_tasks/{id}", IMPORT, DRIVE, import::poll),
        route(M::POST, "/board/v1/whiteboards/{id}/nodes", DRAW, USUAL, board::draw),
        route(M::POST, "/board/v1/whiteboards/{id}/nodes/plantuml", DRAW, SLOW, board::import),
        route(M::DELETE, "/board/v1/whiteboards/{id}/nodes/batch_delete", ERASE, USUAL, board::erase),
        route(M::GET, "/board/v1/whiteboards/{id}/nodes", READ_BOARD, USUAL, board::list),
    ]
}

impl Sandbox {
    /// The API under `/open-apis`, the accounts host, the long connection, and under `/files` what the bot has sent, for a browser.
    pub fn router(&self) -> Router {
        let handler = |route| {
            move |State(sandbox): State<Sandbox>, request: Request| {
                gateway::pass(sandbox, route, request)
            }
        };
        let api = routes()
            .into_iter()
            .fold(Router::new(), |api, (method, route)| {
                api.route(route.path, on(method, handler(Some(route))))
            })
            .route("/authen/v1/authorize", get(login::authorize))
            .method_not_allowed_fallback(handler(None))
            .fallback(handler(None))
            .layer(DefaultBodyLimit::max(32 * MEGABYTE));
        Router::new()
            .nest("/open-apis", api)
            .merge(accounts::routes())
            .route("/callback/ws/endpoint", post(connection::endpoint))
            .route("/callback/ws", get(connection::upgrade))
            .route("/files/{key}", get(download))
            .with_state(self.clone())
    }
}

fn data(data: Value) -> Answered {
    Ok(json!({"code": 0, "msg": "success", "data": data}))
}

impl Tenant {
    /// Does `work` once for each `client_token`. A repeat gets the first answer.
    fn once(&mut self, call: &Call, work: impl FnOnce(&mut Self) -> Answered) -> Answered {
        let key = call.param("client_token").map(|token| (call.id.clone(), token.to_owned()));
        if let Some(first) = key.as_ref().and_then(|key| self.hidden.answers.get(key)) {
            return Ok(first.clone());
        }
        let answer = work(self)?;
        self.hidden.answers.extend(key.map(|key| (key, answer.clone())));
        Ok(answer)
    }
}

async fn download(State(sandbox): State<Sandbox>, Path(key): Path<String>) -> Response {
    let Some(file) = sandbox.tenant().files.get(&key).cloned() else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match file.name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    (
        [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, "sandbox allow-downloads"),
        ],
        file.bytes,
    )
        .into_response()
}
