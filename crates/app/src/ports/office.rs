//! The office suite beside the chat: documents, whiteboards and slides.

use async_trait::async_trait;
use domain::content::page::{Board, Entry};
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resource<'a> {
    Document(&'a str),
    Slides(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Editor<'a> {
    /// Every member of this chat.
    Group(&'a str),
    Person(&'a str),
}

/// What an entry became in the document.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placed {
    pub block: String,
    /// The empty whiteboard that a board's block comes with.
    pub whiteboard: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    pub token: String,
    pub url: String,
}

/// What is made here belongs to the app: nobody can open it before [`Office::grant`].
/// A refusal for want of a scope has that scope's name as its detail.
#[async_trait]
pub trait Office: Send + Sync {
    /// An empty document. There is no idempotency key, so the caller saves the id at once.
    async fn create_document(&self, title: &str) -> Result<String>;

    /// The entries in order, in runs that one [`Office::append`] takes. Long tables are split.
    fn batches(&self, entries: Vec<Entry>) -> Vec<Vec<Entry>>;

    /// Answers for each entry, in order. A repeat with the same `key` adds nothing.
    async fn append(&self, document: &str, batch: &[Entry], key: &str) -> Result<Vec<Placed>>;

    /// A repeat with the same `key` adds nothing.
    async fn draw(&self, whiteboard: &str, board: &Board, key: &str) -> Result<()>;

    /// The address differs by tenant and between Feishu and Lark, so it is asked for.
    async fn document_url(&self, document: &str) -> Result<String>;

    async fn grant(&self, resource: Resource<'_>, editor: Editor<'_>) -> Result<()>;

    /// Starts turning a PPTX file into slides, and returns the ticket. There is no idempotency key.
    async fn import_slides(&self, title: &str, pptx: &[u8]) -> Result<String>;

    /// Waits a bounded time. `None` if the import is still under way.
    async fn imported(&self, ticket: &str) -> Result<Option<Imported>>;
}
