//! The bot's ports, each behind the chaos.

use std::collections::BTreeMap;
use std::sync::Arc;

use app::guard::{Cleared, Model, Reply};
use app::ports::{Blobs, Clock, Item, Key, Renderer, Store, Write};
use app::{Error, Result};
use async_trait::async_trait;
use axum::Json;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use domain::content::page::Page;
use domain::content::{Content, Folder, Format, Misfit};
use domain::facts::Brief;
use domain::task::Cause;
use local::{FileRenderer, MemoryBlobs, SqliteStore};
use sandbox::Sandbox;
use serde_json::json;

use crate::chaos::{Life, Service, Trouble};

pub struct Frail<T>(pub Life, pub T);

pub struct SandboxClock(pub Sandbox);

/// Lays out no file, which is most of a run's time and touches nothing that can fail.
pub struct Sketcher;

impl<T> Frail<T> {
    async fn call<R>(
        &self,
        service: Service,
        has_points: bool,
        work: impl Future<Output = Result<R>>,
    ) -> Result<R> {
        let cause =
            if service == Service::Model { Cause::ModelUnavailable } else { Cause::Storage };
        let outcome = self.0.call(service, has_points, work).await;
        outcome.unwrap_or_else(|trouble| Err(Error::transient(cause, format!("{trouble:?}"))))
    }
}

#[async_trait]
impl Store for Frail<SqliteStore> {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        self.call(Service::Table, false, self.1.get(key)).await
    }

    async fn list(&self, partition: &str, prefix: &str, limit: usize) -> Result<Vec<Item>> {
        self.call(Service::Table, false, self.1.list(partition, prefix, limit)).await
    }

    async fn range(&self, from: &Key, to: &str, limit: usize) -> Result<Vec<Item>> {
        self.call(Service::Table, false, self.1.range(from, to, limit)).await
    }

    async fn commit(&self, writes: Vec<Write>) -> Result<()> {
        self.call(Service::Table, true, self.1.commit(writes)).await
    }

    /// The sweep asks so often that it would use up every outage.
    async fn due(&self, by: i64) -> Result<Vec<Key>> {
        self.1.due(by).await
    }
}

#[async_trait]
impl Blobs for Frail<Arc<MemoryBlobs>> {
    async fn put(&self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.call(Service::Blobs, true, self.1.put(path, bytes)).await
    }

    async fn replace(&self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.call(Service::Blobs, true, self.1.replace(path, bytes)).await
    }

    async fn get(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.call(Service::Blobs, false, self.1.get(path)).await
    }

    async fn list(&self, folder: &str) -> Result<Vec<String>> {
        self.call(Service::Blobs, false, self.1.list(folder)).await
    }

    async fn remove(&self, path: &str) -> Result<()> {
        self.call(Service::Blobs, true, self.1.remove(path)).await
    }
}

#[async_trait]
impl Model for Frail<model::Client> {
    fn name(&self) -> &str {
        self.1.name()
    }

    fn context_tokens(&self) -> u64 {
        self.1.context_tokens()
    }

    fn picture_model(&self) -> Option<&str> {
        None
    }

    fn others(&self) -> &BTreeMap<String, Arc<dyn Model>> {
        self.1.others()
    }

    async fn complete(
        &self,
        prompt: &Cleared,
        watcher: Option<&dyn app::guard::Watcher>,
    ) -> Result<Reply> {
        self.call(Service::Model, true, self.1.complete(prompt, watcher)).await
    }
}

pub async fn feishu(life: Life, request: Request, next: Next) -> Response {
    match life.call(Service::Feishu, true, next.run(request)).await {
        Ok(response) => response,
        Err(Trouble::Throttled) => {
            let body = Json(json!({"code": 99_991_400, "msg": "request trigger frequency limit"}));
            (StatusCode::TOO_MANY_REQUESTS, [("x-ogw-ratelimit-reset", "0")], body).into_response()
        }
        Err(Trouble::Down | Trouble::AnswerLost) => StatusCode::BAD_GATEWAY.into_response(),
    }
}

impl Clock for SandboxClock {
    fn now(&self) -> i64 {
        self.0.tenant().now()
    }
}

#[async_trait]
impl Renderer for Sketcher {
    async fn render(
        &self,
        format: Format,
        _: Brief,
        _: Content,
        _: Folder,
        _: Option<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        self.archive(vec![(format.file_name().to_owned(), Vec::new())]).await
    }

    async fn page(&self, brief: Brief, content: Content) -> Result<Page> {
        FileRenderer.page(brief, content).await
    }

    async fn archive(&self, files: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>> {
        FileRenderer.archive(files).await
    }

    fn misfits(&self, _: &Brief, _: &Content) -> Vec<Misfit> {
        Vec::new()
    }
}
