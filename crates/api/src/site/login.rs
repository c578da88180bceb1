//! The login, its cookies, and the check that every other route begins with.

use app::ports::SECOND;
use app::site::Visitor;
use app::tokens::SESSION_LASTS;
use axum::Json;
use axum::extract::{FromRequestParts, Query, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use utoipa::{IntoParams, ToSchema};

use super::Shared;
use super::problem::{DeadEnd, Outcome, Problem};

pub const SESSION: &str = "larkpilot_session";
/// Ties a login's end to the browser that began it.
const STATE: &str = "larkpilot_state";
/// The page sets it to log out, which works offline too: the next request ends the session.
const LEFT: &str = "larkpilot_left";
const STATE_SECONDS: i64 = 600;
const NEXT_BYTES: usize = 500;

/// Someone who is logged in and, for a write, has proved that our own page sent it.
pub struct Caller {
    pub visitor: Visitor,
    token: String,
}

#[derive(Serialize, ToSchema)]
pub struct Me {
    id: String,
    name: String,
    csrf: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Begin {
    /// A path on this site to come back to.
    next: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Finish {
    code: Option<String>,
    state: Option<String>,
}

fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let found = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name);
    found.map(|cookie| cookie.value().to_owned())
}

fn csrf(token: &str) -> String {
    hex::encode(Sha256::digest(format!("csrf {token}")))
}

impl Shared {
    fn set_cookie(&self, name: &str, value: &str, seconds: i64) -> (HeaderName, String) {
        let cookie = Cookie::build((name, value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.site.origin.starts_with("https:"))
            .max_age(Duration::seconds(seconds));
        (header::SET_COOKIE, cookie.to_string())
    }

    fn set_session(&self, token: &str, seconds: i64) -> AppendHeaders<[(HeaderName, String); 2]> {
        AppendHeaders([self.set_cookie(SESSION, token, seconds), self.set_cookie(LEFT, "", 0)])
    }

    /// Whether this browser has logged out, in which case its session is now ended.
    async fn has_left(&self, headers: &HeaderMap) -> Outcome<bool> {
        let has_left = cookie(headers, LEFT).is_some_and(|value| !value.is_empty());
        if has_left && let Some(token) = cookie(headers, SESSION) {
            app::site::log_out(&self.site, &token).await?;
        }
        Ok(has_left)
    }
}

impl FromRequestParts<Shared> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Outcome<Self> {
        // Only the MCP server, within this process, can put one there.
        if let Some(visitor) = parts.extensions.get::<Visitor>() {
            return Ok(Self { visitor: visitor.clone(), token: String::new() });
        }
        let logged_out = || Problem::new(StatusCode::UNAUTHORIZED, "log in first");
        if shared.has_left(&parts.headers).await? {
            return Err(logged_out());
        }
        let token = cookie(&parts.headers, SESSION).ok_or_else(logged_out)?;
        let visitor = app::site::visitor(&shared.site, &token).await?.ok_or_else(logged_out)?;
        let proof = parts.headers.get("x-csrf-token").map_or(&[][..], |value| value.as_bytes());
        if !parts.method.is_safe() && !bool::from(proof.ct_eq(csrf(&token).as_bytes())) {
            return Err(Problem::new(StatusCode::FORBIDDEN, "X-CSRF-Token is missing or wrong"));
        }
        Ok(Self { visitor, token })
    }
}

/// Sends the browser to Feishu.
#[utoipa::path(get, path = "/auth/login", params(Begin), security(()), responses((status = 303)))]
pub async fn begin(State(shared): State<Shared>, Query(asked): Query<Begin>) -> Outcome<Response> {
    if !app::rate::admits_login(&shared.site.db).await? {
        return Err(Problem::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too many logins; try again in a minute",
        ));
    }
    // It goes after our own origin, so once it begins with a slash it cannot lead elsewhere.
    let is_path = |next: &String| {
        next.starts_with('/')
            && next.len() <= NEXT_BYTES
            && next.bytes().all(|b| b.is_ascii_graphic())
    };
    let next = asked.next.filter(is_path).unwrap_or_else(|| "/".to_owned());
    let (url, state) = app::site::begin_login(&shared.site, next).await?;
    Ok(([shared.set_cookie(STATE, &state, STATE_SECONDS)], Redirect::to(&url)).into_response())
}

/// Where Feishu sends the browser back.
#[utoipa::path(get, path = "/auth/callback", params(Finish), security(()), responses((status = 303), (status = 400)))]
pub async fn finish(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Query(back): Query<Finish>,
) -> Outcome<Response> {
    let state = back.state.filter(|state| Some(state) == cookie(&headers, STATE).as_ref());
    let finished = match state.zip(back.code) {
        Some((state, code)) => app::site::finish_login(&shared.site, &state, &code).await?,
        None => None,
    };
    let Some((token, next)) = finished else { return Ok(DeadEnd::Login.into_response()) };
    shared.has_left(&headers).await?;
    let onward = Redirect::to(&format!("{}{next}", shared.site.origin));
    Ok((shared.set_session(&token, SESSION_LASTS / SECOND), onward).into_response())
}

#[utoipa::path(post, path = "/auth/logout", responses((status = 204)))]
pub async fn log_out(
    State(shared): State<Shared>,
    headers: HeaderMap,
    caller: Outcome<Caller>,
) -> Outcome<Response> {
    if !shared.has_left(&headers).await? {
        app::site::log_out(&shared.site, &caller?.token).await?;
    }
    Ok((StatusCode::NO_CONTENT, shared.set_session("", 0)).into_response())
}

#[utoipa::path(get, path = "/api/me", responses((status = 200, body = Me), (status = 401, body = Problem)))]
pub async fn me(Caller { visitor, token }: Caller) -> Json<Me> {
    Json(Me { id: visitor.id.into(), name: visitor.name, csrf: csrf(&token) })
}
