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

pub fn routes(db: Db, blobs: FolderBlobs) -> Router {
    Router::new().route("/health", get(health)).with_state(Arc::new((db, blobs)))
}

async fn health(State(state): State<Arc<(Db, FolderBlobs)>>) -> (StatusCode, Json<Value>) {
    let (db, blobs) = &*state;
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
            (
                StatusCode::SERVICE_UNAVAILABLE,
                Json(json!({"status": "failing", "cause": "storage"})),
            )
        }
    }
}
