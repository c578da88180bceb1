//! `GET /health` on one machine, where the disk can fill. It calls nothing outside.

use app::ports::{Expect, Item, Key};
use app::store::Db;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use local::FolderBlobs;
use serde_json::{Value, json};
use std::sync::Arc;

/// Whether the long connection is open. A webhook has none.
type IsConnected = Option<tokio::sync::watch::Receiver<bool>>;

pub fn routes(db: Db, blobs: FolderBlobs, is_connected: IsConnected) -> Router {
    Router::new().route("/health", get(health)).with_state(Arc::new((db, blobs, is_connected)))
}

fn failing(cause: &str) -> (StatusCode, Json<Value>) {
    (StatusCode::SERVICE_UNAVAILABLE, Json(json!({"status": "failing", "cause": cause})))
}

async fn health(
    State(state): State<Arc<(Db, FolderBlobs, IsConnected)>>,
) -> (StatusCode, Json<Value>) {
    let (db, blobs, is_connected) = &*state;
    if is_connected.as_ref().is_some_and(|is_connected| !*is_connected.borrow()) {
        return failing("connection");
    }
    let checked = async {
        blobs.check_room().await?;
        let probe = Item::new(Key::new("health", "probe"), &());
        db.commit(vec![probe.put(Expect::Anything)]).await?;
        app::dispatch::jobs_given_up(db).await
    };
    match checked.await {
        Ok(0) => (StatusCode::OK, Json(json!({"status": "ok"}))),
        Ok(jobs) => (StatusCode::OK, Json(json!({"status": "ok", "jobs_given_up": jobs}))),
        Err(error) => {
            tracing::error!(%error, "the data folder cannot be written");
            failing("storage")
        }
    }
}
