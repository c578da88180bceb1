//! A source other than the chat: a file, a Feishu document or a web page, read into parts that
//! can each be cited.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Material {
    /// A file's name or a document's title.
    pub name: String,
    pub url: Option<String>,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub at: Locator,
    pub body: Matter,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matter {
    Heading(String),
    Text(String),
    /// Rows as they stand, titles and blanks included. A merged cell's text is in each of its cells.
    Table(Vec<Vec<String>>),
}

/// Where a reader finds a part. Numbers count from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Locator {
    Page(usize),
    Slide(usize),
    Block {
        number: usize,
        /// Its anchor under the material's address.
        id: Option<String>,
    },
    /// A table's first cell.
    Cell {
        sheet: String,
        row: usize,
        column: usize,
    },
    /// A turn in a recording.
    Spoken {
        speaker: String,
        at: String,
    },
}

/// Why a source was not read. The task goes on without it, and says so.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unreadable {
    Encrypted,
    Scanned,
    Corrupt,
    Garbled,
    TooLarge,
    Unsupported,
    Empty,
    NoAccess,
    /// The asker has yet to let the bot read in their name.
    NeedsLogin,
    NotFound,
    Unreachable,
    PrivateAddress,
}
