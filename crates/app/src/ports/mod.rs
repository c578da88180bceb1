//! Ports: the traits that each back end and outside service implements.

mod chat;
mod identity;
mod library;
mod office;
mod store;

pub use chat::{
    CardChange, Chat, Department, Directory, History, HistoryQuery, Outgoing, Signals, Standing,
};
pub use identity::{DeviceCode, Grant, Identity, Polled};
pub use library::{Appointment, Carried, Fetched, Library, Permitted, Recogniser, Upload};
pub use office::{
    BlockKind, Editor, Imported, LiveBlock, LiveNode, NodeLook, Office, Placed, Resource, Rewrite,
};
pub use store::{Expect, Item, Key, ROW_BYTES, Store, WRITES_PER_COMMIT, Write, admitted};

use async_trait::async_trait;
use domain::content::look::{Look, Unfit};
use domain::content::page::Page;
use domain::content::{Content, Folder, Format, Misfit};
use domain::facts::Brief;
use domain::material::{Material, Pictures, Unreadable};
use domain::stage::{Cursor, Execution};
use domain::tools::{Edit, Fault, Table};

use crate::Result;

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const DAY: i64 = 24 * 60 * MINUTE;

/// Objects that are written once, and change only to lose words.
#[async_trait]
pub trait Blobs: Send + Sync {
    /// The first write of a path wins; a later one succeeds and changes nothing.
    async fn put(&self, path: &str, bytes: Vec<u8>) -> Result<()>;
    /// A reader finds the old bytes or the new, and never none.
    async fn replace(&self, path: &str, bytes: Vec<u8>) -> Result<()>;

    async fn get(&self, path: &str) -> Result<Option<Vec<u8>>>;
    /// Every path under a folder, whose name ends in a slash.
    async fn list(&self, folder: &str) -> Result<Vec<String>>;
    /// Removing one that is not there succeeds.
    async fn remove(&self, path: &str) -> Result<()>;

    /// Where a browser can fetch the blob for a short while, with this `Content-Disposition`, if the store serves browsers itself.
    async fn download_address(&self, _path: &str, _disposition: &str) -> Result<Option<String>> {
        Ok(None)
    }
}

#[async_trait]
pub trait Workflows: Send + Sync {
    /// Starting an execution that is under way changes nothing.
    async fn start(&self, cursor: &Cursor) -> Result<()>;
    async fn is_running(&self, execution: &Execution) -> Result<bool>;
}

#[async_trait]
pub trait Renderer: Send + Sync {
    /// `master` is from [`Reader::template`].
    async fn render(
        &self,
        format: Format,
        brief: Brief,
        content: Content,
        folder: Folder,
        master: Option<Vec<u8>>,
    ) -> Result<Vec<u8>>;
    /// The document and the diagrams, for [`Office`] to publish.
    async fn page(&self, brief: Brief, content: Content) -> Result<Page>;
    /// A zip. The same files always give the same bytes.
    async fn archive(&self, files: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>>;
    fn misfits(&self, brief: &Brief, content: &Content) -> Vec<Misfit>;
}

#[async_trait]
pub trait Reader: Send + Sync {
    /// A file or a web page. No content makes this panic, hang or run out of memory.
    async fn read(&self, name: &str, bytes: Vec<u8>) -> std::result::Result<Material, Unreadable>;
    /// A file's scanned pages and large pictures.
    async fn pictures(&self, bytes: Vec<u8>) -> std::result::Result<Pictures, Unreadable>;
    /// A picture as a PNG or a JPEG of the size that a slide needs.
    async fn slide_picture(&self, bytes: Vec<u8>) -> std::result::Result<Vec<u8>, Unreadable>;
    /// A PPTX as a template: its measures, and a package of its master alone.
    async fn template(&self, bytes: Vec<u8>) -> std::result::Result<(Look, Vec<u8>), Unfit>;
    /// An XLSX or a CSV, whole.
    async fn tables(
        &self,
        name: &str,
        bytes: Vec<u8>,
    ) -> std::result::Result<Vec<Table>, Unreadable>;
    async fn edit(&self, bytes: Vec<u8>, edits: &[Edit]) -> std::result::Result<Vec<u8>, Fault>;
}

pub trait Clock: Send + Sync {
    /// Unix milliseconds.
    fn now(&self) -> i64;
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> i64 {
        jiff::Timestamp::now().as_millisecond()
    }
}
