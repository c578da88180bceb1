//! Routes for whoever runs an agent here: call a method, raise a flag, read the journal.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};

use super::{Refused, guard, refused};
use crate::catalog::Invocation;
use crate::{Record, Sandbox};

impl Sandbox {
    /// Like the page it needs no login, and so it refuses other origins and hosts.
    pub fn control(&self) -> Router {
        Router::new()
            .route("/control/call", post(call))
            .route("/control/flags/{flag}", post(raise))
            .route("/control/connections", get(connections).delete(drop_connections))
            .route("/control/journal", get(journal))
            .route_layer(middleware::from_fn(guard::same_origin))
            .route_layer(middleware::from_fn_with_state(self.clone(), guard::own_host))
            .with_state(self.clone())
    }
}

async fn call(
    State(sandbox): State<Sandbox>,
    Json(invocation): Json<Invocation>,
) -> Result<Json<Value>, Refused> {
    let answer = sandbox.tenant().invoke(&invocation);
    sandbox.0.calls.send_replace(());
    answer.map(Json).map_err(|why| (StatusCode::BAD_REQUEST, why))
}

async fn raise(State(sandbox): State<Sandbox>, Path(flag): Path<String>) -> Result<(), Refused> {
    let ended = sandbox.tenant().raise(&flag);
    ended
        .then_some(())
        .ok_or_else(|| refused(StatusCode::NOT_FOUND, "no fault waits for this flag"))
}

async fn connections(State(sandbox): State<Sandbox>) -> Json<Value> {
    let all = &sandbox.tenant().connections;
    Json(json!({"open": all.open(), "opened": all.opened, "pings": all.pings}))
}

async fn drop_connections(State(sandbox): State<Sandbox>) {
    sandbox.tenant().connections.drop_all();
}

async fn journal(State(sandbox): State<Sandbox>) -> Json<Vec<Record>> {
    Json(sandbox.tenant().journal.clone().unwrap_or_default().records)
}
