//! Docs, whiteboards and Drive, which serve the app's [`Office`] port.

mod blocks;
mod board;
mod import;

use app::ports::{Editor, Imported, Office, Placed, Resource};
use app::{Error, Result};
use async_trait::async_trait;
use domain::content::page::{Board, Entry};
use domain::language::excerpt;
use domain::task::Cause;
use reqwest::{Method, RequestBuilder, Url};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Client, required};

const DOCUMENTS: &str = "docx:document";
const TITLE_CHARS: usize = 800;

impl Client {
    /// The answer's `data`. Feishu's own words for a missing scope are too long for a card.
    async fn call_with_scope(
        &self,
        scope: &str,
        method: Method,
        path: &[&str],
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Value> {
        match self.transport.call(method, path, fill).await.map_err(Error::from) {
            Err(Error::Rejected(failure)) if failure.cause == Cause::FeishuScope => {
                Err(Error::rejected(Cause::FeishuScope, scope))
            }
            answer => Ok(answer?["data"].take()),
        }
    }

    async fn post_with_scope(
        &self,
        scope: &str,
        path: &[&str],
        query: &[(&str, &str)],
        body: Value,
    ) -> Result<Value> {
        self.call_with_scope(scope, Method::POST, path, |call| call.query(query).json(&body)).await
    }
}

/// The same key always gives the same token, in the form of a version 4 UUID.
fn client_token(key: &str) -> String {
    let mut bytes = Sha256::digest(key);
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part])).join("-")
}

/// A card refuses any other kind of link, and would be lost with it.
fn web_address(value: &Value) -> Result<String> {
    let is_web =
        |url: &&str| Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "https" | "http"));
    let url = value.as_str().filter(is_web).map(str::to_owned);
    url.ok_or_else(|| Error::rejected(Cause::FeishuRefused, "no URL"))
}

#[async_trait]
impl Office for Client {
    async fn create_document(&self, title: &str) -> Result<String> {
        let body = match title.trim() {
            "" => json!({}),
            title => json!({"title": excerpt(title, TITLE_CHARS)}),
        };
        let data = self.post_with_scope(DOCUMENTS, &["docx", "v1", "documents"], &[], body).await?;
        required(&data["document"]["document_id"], "document id")
    }

    fn batches(&self, entries: Vec<Entry>) -> Vec<Vec<Entry>> {
        blocks::batches(entries)
    }

    async fn append(&self, document: &str, batch: &[Entry], key: &str) -> Result<Vec<Placed>> {
        let path = ["docx", "v1", "documents", document, "blocks", document, "descendant"];
        let query = [("document_revision_id", "-1"), ("client_token", &client_token(key))];
        let data = self.post_with_scope(DOCUMENTS, &path, &query, blocks::request(batch)).await?;
        blocks::placed(batch.len(), &data)
    }

    async fn draw(&self, whiteboard: &str, board: &Board, key: &str) -> Result<()> {
        let path = ["board", "v1", "whiteboards", whiteboard, "nodes"];
        let query = [("client_token", &*client_token(key))];
        let body = json!({"nodes": board::nodes(board)});
        self.post_with_scope("board:whiteboard:node:create", &path, &query, body).await.map(drop)
    }

    async fn document_url(&self, document: &str) -> Result<String> {
        let path = ["drive", "v1", "metas", "batch_query"];
        let body = json!({"request_docs": [{"doc_token": document, "doc_type": "docx"}], "with_url": true});
        let data = self.post_with_scope("drive:drive.metadata:readonly", &path, &[], body).await?;
        match data["failed_list"][0]["code"].as_i64() {
            Some(code) => Err(Error::rejected(Cause::FeishuRefused, format!("{code}: no URL"))),
            None => web_address(&data["metas"][0]["url"]),
        }
    }

    async fn grant(&self, resource: Resource<'_>, editor: Editor<'_>) -> Result<()> {
        let (kind, token) = match resource {
            Resource::Document(token) => ("docx", token),
            Resource::Slides(token) => ("slides", token),
        };
        let (id_type, member, id) = match editor {
            Editor::Group(id) => ("openchat", "chat", id),
            Editor::Person(id) => ("openid", "user", id),
        };
        let path = ["drive", "v1", "permissions", token, "members"];
        let body = json!({"member_type": id_type, "member_id": id, "type": member, "perm": "edit"});
        let scope = "docs:permission.member:create";
        self.post_with_scope(scope, &path, &[("type", kind)], body).await.map(drop)
    }

    async fn import_slides(&self, title: &str, pptx: &[u8]) -> Result<String> {
        self.start_import(title, pptx).await
    }

    async fn imported(&self, ticket: &str) -> Result<Option<Imported>> {
        self.await_import(ticket).await
    }
}
