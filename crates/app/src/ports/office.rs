//! The office suite beside the chat: documents, whiteboards and slides.

use std::ops::Range;

use async_trait::async_trait;
use domain::content::page::{Board, Entry, Line, Rgb};
use serde::{Deserialize, Serialize};

use super::identity::Identity;
use super::library::{Library, Recogniser};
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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placed {
    pub block: String,
    /// The blocks that hold its lines, in reading order.
    pub lines: Vec<String>,
    /// The empty whiteboard that a board's block comes with.
    pub whiteboard: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BlockKind {
    /// Any other words, or what only holds other blocks.
    #[default]
    Text,
    Heading,
    Subheading,
    Bullet,
    Step,
    Callout,
    /// Its children are its cells, row by row.
    Table {
        columns: usize,
    },
    /// A picture, a file, a sheet, a whiteboard or the like.
    Embedded,
}

/// A block as it stands now, after whatever people did to it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LiveBlock {
    pub id: String,
    pub kind: BlockKind,
    pub line: Line,
    /// It holds what no [`Line`] can: a link, a mention, italics.
    pub embellished: bool,
    pub comments: Vec<String>,
    pub whiteboard: Option<String>,
    pub children: Vec<LiveBlock>,
}

/// New words for a block, which keeps its id and these comments.
pub struct Rewrite {
    pub block: String,
    pub line: Line,
    pub comments: Vec<String>,
}

/// What a person can change about a node of a whiteboard. A connector has only its text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeLook {
    pub text: String,
    /// Left, top, width and height.
    pub frame: [i32; 4],
    pub fill: Option<Rgb>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LiveNode {
    pub id: String,
    pub look: NodeLook,
    /// The nodes that a connector is attached to, and the group that a node was put in.
    pub ties: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    pub token: String,
    pub url: String,
}

/// What is made here belongs to the app: nobody can open it before [`Office::grant`].
/// A refusal for want of a scope has that scope's name as its detail.
#[async_trait]
pub trait Office: Library + Identity + Recogniser {
    /// An empty document. There is no idempotency key, so the caller saves the id at once.
    async fn create_document(&self, title: &str) -> Result<String>;

    /// The entries in order, in runs that one [`Office::insert`] takes. Long tables are split.
    fn batches(&self, entries: Vec<Entry>) -> Vec<Vec<Entry>>;

    /// The page, whose line is the title. `None` if the document was deleted.
    async fn live_page(&self, document: &str) -> Result<Option<LiveBlock>>;

    /// Answers for each entry, in order. Here and below, a repeat with the same `key` does nothing.
    async fn insert(
        &self,
        document: &str,
        at: usize,
        batch: &[Entry],
        key: &str,
    ) -> Result<Vec<Placed>>;

    async fn rewrite(&self, document: &str, rewrites: &[Rewrite], key: &str) -> Result<()>;

    /// Takes positions among the page's blocks, since there is no deleting by id.
    async fn remove(&self, document: &str, blocks: Range<usize>, key: &str) -> Result<()>;

    async fn live_nodes(&self, whiteboard: &str) -> Result<Vec<LiveNode>>;

    /// `standing` has, for each shape and then each connector, its id if it is already there.
    /// Draws the others, and returns their ids in order.
    async fn draw(
        &self,
        whiteboard: &str,
        board: &Board,
        standing: &[Option<String>],
        key: &str,
    ) -> Result<Vec<String>>;

    async fn erase(&self, whiteboard: &str, nodes: &[String], key: &str) -> Result<()>;

    /// The address differs by tenant and between Feishu and Lark, so it is asked for.
    async fn document_url(&self, document: &str) -> Result<String>;

    async fn grant(&self, resource: Resource<'_>, editor: Editor<'_>) -> Result<()>;

    /// Starts turning a PPTX file into slides, and returns the ticket. There is no idempotency key.
    async fn import_slides(&self, title: &str, pptx: &[u8]) -> Result<String>;

    /// Waits a bounded time. `None` if the import is still under way.
    async fn imported(&self, ticket: &str) -> Result<Option<Imported>>;
}
