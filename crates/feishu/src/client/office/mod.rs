//! Docs, whiteboards and Drive, which serve the app's [`Office`] port.

use app::Result;
use app::ports::Office;
use async_trait::async_trait;
use reqwest::Method;
use serde_json::json;

use super::{Client, required};

#[async_trait]
impl Office for Client {
    async fn create_document(&self, title: &str) -> Result<String> {
        let (path, body) = (["docx", "v1", "documents"], json!({"title": title}));
        let answer = self.transport.call(Method::POST, &path, |call| call.json(&body)).await?;
        required(&answer["data"]["document"]["document_id"], "document id")
    }
}
