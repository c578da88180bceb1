//! The HTTP routes, shared by the functions and by `serve`.

#[cfg(feature = "site")]
pub mod site;

use std::sync::Arc;

use app::store::Db;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use domain::limits::CALLBACK_BYTES;
use feishu::callback::{Callback, Refused, Verifier};
use feishu::card::ClickJson;
use serde_json::{Value, json};

pub const CALLBACK_PATH: &str = "/feishu/callback";

pub fn router(verifier: Verifier, db: Db) -> Router {
    callbacks(verifier, db).merge(web())
}

pub fn callbacks(verifier: Verifier, db: Db) -> Router {
    Router::new()
        .route(CALLBACK_PATH, post(callback))
        .layer(DefaultBodyLimit::max(CALLBACK_BYTES))
        .with_state(Arc::new((verifier, db)))
}

/// The routes for browsers and monitors.
pub fn web() -> Router {
    // It calls nothing: a monitor must not spend the tenant's API quota.
    Router::new().route("/health", get(async || Json(json!({"status": "ok"}))))
}

async fn callback(
    State(state): State<Arc<(Verifier, Db)>>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    let body = match body {
        Ok(body) => body,
        Err(refused) if refused.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let error = format!("the body is over the limit of {} KiB", CALLBACK_BYTES / 1024);
            return (refused.status(), Json(json!({"error": error}))).into_response();
        }
        Err(refused) => return refused.into_response(),
    };
    let (verifier, db) = &*state;
    let verified = verifier.verify(|name| headers.get(name).map(|value| value.as_bytes()), &body);
    let callback = match verified {
        Ok(callback) => callback,
        Err(refused) => {
            let check = match refused {
                Refused::Unproven => "the app id, the token and the encrypt key",
                Refused::Stale => "this machine's clock, by which it is over 12 hours old",
            };
            tracing::warn!("refused a callback; if Feishu sent it, check {check}");
            return (StatusCode::UNAUTHORIZED, Json(json!({"error": "not verified"})))
                .into_response();
        }
    };
    match receive(db, callback).await {
        Some(answer) => Json(answer).into_response(),
        // Feishu delivers an event again after any answer but 200.
        None => {
            (StatusCode::SERVICE_UNAVAILABLE, Json(json!({"error": "not stored"}))).into_response()
        }
    }
}

/// Where the webhook and the long connection both lead. It has an answer only once the callback is stored.
pub async fn receive(db: &Db, callback: Callback) -> Option<Value> {
    let nothing = |()| json!({});
    let answer = match callback {
        Callback::Challenge(challenge) => Ok(json!({"challenge": challenge})),
        Callback::Message(message) => app::inbox::accept(db, message).await.map(nothing),
        Callback::Click { operator, click, fields } => {
            app::inbox::click(db, operator, click, &fields)
                .await
                .map(|answer| json!(ClickJson::from(&answer)))
        }
        Callback::Happened { chat_id, event_id, happening } => {
            app::inbox::note(db, &chat_id, &event_id, happening).await.map(nothing)
        }
        Callback::Other => Ok(json!({})),
    };
    answer.inspect_err(|error| tracing::error!(%error, "could not store a callback")).ok()
}
