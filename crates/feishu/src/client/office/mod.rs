//! Docs, whiteboards and Drive, which serve the app's [`Office`] port.

mod blocks;
mod board;
mod import;
mod live;

use std::ops::Range;

use app::ports::{Editor, Imported, LiveBlock, LiveNode, Office, Placed, Resource, Rewrite};
use app::{Error, Result};
use async_trait::async_trait;
use domain::content::page::{Board, Entry};
use domain::language::excerpt;
use domain::task::Cause;
use reqwest::{Method, RequestBuilder, Url};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::transport::Fault;
use super::{Client, required};
use crate::event::entries;

const DOCUMENTS: &str = "docx:document";
const TITLE_CHARS: usize = 800;
/// In one request.
const REWRITES: usize = 200;
const ERASURES: usize = 100;

/// Feishu's own words for a missing scope are too long for a card.
fn naming_scope(scope: &str, fault: Fault) -> Error {
    match Error::from(fault) {
        Error::Rejected(failure) if failure.cause == Cause::FeishuScope => {
            Error::rejected(Cause::FeishuScope, scope)
        }
        error => error,
    }
}

impl Client {
    /// The answer's `data`.
    async fn call_with_scope(
        &self,
        scope: &str,
        method: Method,
        path: &[&str],
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Value> {
        let answer = self.transport.call(method, path, fill).await;
        Ok(answer.map_err(|fault| naming_scope(scope, fault))?["data"].take())
    }

    /// `part` is the rest of the path, after the document's blocks.
    async fn edit_document(
        &self,
        method: Method,
        document: &str,
        part: &[&str],
        key: &str,
        body: Value,
    ) -> Result<Value> {
        let path = [&["docx", "v1", "documents", document, "blocks"], part].concat();
        let query = [("document_revision_id", "-1"), ("client_token", &client_token(key))];
        self.call_with_scope(DOCUMENTS, method, &path, |call| call.query(&query).json(&body)).await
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

    async fn live_page(&self, document: &str) -> Result<Option<LiveBlock>> {
        let Some(blocks) = self.list_blocks(document).await? else { return Ok(None) };
        let lacking = || Error::transient(Cause::FeishuUnavailable, "the answer has no page");
        live::tree(document, &blocks).ok_or_else(lacking).map(Some)
    }

    async fn insert(
        &self,
        document: &str,
        at: usize,
        batch: &[Entry],
        key: &str,
    ) -> Result<Vec<Placed>> {
        let (part, body) = ([document, "descendant"], blocks::request(at, batch));
        blocks::placed(batch, &self.edit_document(Method::POST, document, &part, key, body).await?)
    }

    async fn rewrite(&self, document: &str, rewrites: &[Rewrite], key: &str) -> Result<()> {
        for (number, batch) in rewrites.chunks(REWRITES).enumerate() {
            let body = json!({"requests": batch.iter().map(blocks::update).collect::<Value>()});
            let key = format!("{key}#{number}");
            self.edit_document(Method::PATCH, document, &["batch_update"], &key, body).await?;
        }
        Ok(())
    }

    async fn remove(&self, document: &str, blocks: Range<usize>, key: &str) -> Result<()> {
        let part = [document, "children", "batch_delete"];
        let body = json!({"start_index": blocks.start, "end_index": blocks.end});
        self.edit_document(Method::DELETE, document, &part, key, body).await.map(drop)
    }

    async fn live_nodes(&self, whiteboard: &str) -> Result<Vec<LiveNode>> {
        let path = ["board", "v1", "whiteboards", whiteboard, "nodes"];
        let scope = "board:whiteboard:node:read";
        let data = self.call_with_scope(scope, Method::GET, &path, |call| call).await?;
        Ok(entries(&data["nodes"]).filter_map(board::live).collect())
    }

    async fn draw(
        &self,
        whiteboard: &str,
        board: &Board,
        standing: &[Option<String>],
        key: &str,
    ) -> Result<Vec<String>> {
        let path = ["board", "v1", "whiteboards", whiteboard, "nodes"];
        let query = [("client_token", &*client_token(key))];
        let nodes = board::nodes(board, standing);
        let post = |nodes: &[Value]| {
            self.post_with_scope(
                "board:whiteboard:node:create",
                &path,
                &query,
                json!({"nodes": nodes}),
            )
        };
        let data = match post(&nodes).await {
            Err(Error::Rejected(failure)) if failure.detail.starts_with(board::INVALID_NODE) => {
                post(&nodes.iter().map(board::without_color_types).collect::<Vec<_>>()).await?
            }
            answer => answer?,
        };
        (0..nodes.len()).map(|at| required(&data["ids"][at], "node id")).collect()
    }

    async fn erase(&self, whiteboard: &str, nodes: &[String], key: &str) -> Result<()> {
        let path = ["board", "v1", "whiteboards", whiteboard, "nodes", "batch_delete"];
        for (number, ids) in nodes.chunks(ERASURES).enumerate() {
            let query = [("client_token", client_token(&format!("{key}#{number}")))];
            let fill = |call: RequestBuilder| call.query(&query).json(&json!({"ids": ids}));
            self.call_with_scope("board:whiteboard:node:delete", Method::DELETE, &path, fill)
                .await?;
        }
        Ok(())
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
