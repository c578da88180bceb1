//! The office suite beside the chat: documents, whiteboards and slides.

use async_trait::async_trait;

use crate::Result;

#[async_trait]
pub trait Office: Send + Sync {
    /// An empty document. There is no idempotency key, so the caller saves the id at once.
    async fn create_document(&self, title: &str) -> Result<String>;
}
