//! A source other than the chat: a file, a Feishu document or a web page, read into parts that
//! can each be cited.

mod abridge;
mod cutter;
mod earlier;
mod form;
mod grid;
mod join;
mod long;
mod merged;
mod passages;
mod pictures;
mod place;
mod tidy;
mod totals;

pub use earlier::{as_parts, restated};
pub use join::join;
pub use long::LongTable;
pub(crate) use merged::is_filled;
pub use merged::{LEFT_OUT, Merged};
pub use passages::{Cell, CellRole, Excerpt, Passage};
pub use pictures::{FoundPicture, Pictures};
pub use place::column_letters;
use serde::{Deserialize, Serialize};

/// A source that a task was given, read or not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GivenSource {
    pub name: String,
    pub read: Result<Material, Unreadable>,
    /// Its words are a model's reading of a picture, which code cannot check.
    pub transcribed: bool,
    /// Only its start is kept.
    pub abridged: bool,
    /// Itself, or those inside it, for slides.
    pub pictures: Vec<FoundPicture>,
}

/// A source that was read, as the manifest lists it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub name: String,
    pub url: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Material {
    /// A file's name or a document's title.
    pub name: String,
    pub url: Option<String>,
    pub parts: Vec<MaterialPart>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MaterialPart {
    pub at: Locator,
    pub body: PartBody,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartBody {
    Heading(String),
    Text(String),
    /// Rows as they stand, titles and blanks included. See [`Merged`] and [`LEFT_OUT`].
    Table(Vec<Vec<String>>),
    /// Something that the reader passed over.
    Omitted(Omission),
}

/// What is missing from a source that was read. A notice names each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Omission {
    /// Rows or columns that are hidden, filtered out or struck out.
    Hidden,
    /// Formulas with no saved value.
    Formulas,
    /// Embedded files, form controls, and charts or diagrams with no data to read.
    Objects,
    /// Large ones, and not logos.
    Pictures,
    /// Cells past the limits for a table.
    Cells,
    /// The later rows of a long table, which only count in its totals.
    Rows,
    /// Those past what a digest quotes.
    Sentences,
    /// So many of a PDF's pages, from the first to the last.
    Pages { fault: PageFault, first: usize, last: usize, count: usize },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageFault {
    /// It is a picture, with next to no text.
    Scanned,
    /// Some or all of its characters cannot be decoded.
    Garbled,
    /// Its text is what a scanner made of its picture.
    Recognized,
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
    /// No model is set to read pictures, or nobody pointed at this one.
    Picture,
    /// Of a kind or a size that is not sent to the model.
    PictureUnfit,
    /// The model refused it, was down, or gave no usable reply.
    PictureFailed,
    /// Past [`crate::limits::SOURCES`].
    TooMany,
    Empty,
    NoAccess,
    /// Someone can open it, but it is not for the people who will see the result.
    OtherAudience,
    /// An earlier task that this chat may not draw on, or that does not exist.
    OtherChat,
    /// The asker has yet to let the bot read in their name.
    NeedsLogin,
    /// The app lacks a scope that reading it takes.
    NoScope,
    NotFound,
    Unreachable,
    PrivateAddress,
}

impl GivenSource {
    pub fn new(name: impl Into<String>, read: Result<Material, Unreadable>) -> Self {
        Self { name: name.into(), read, transcribed: false, abridged: false, pictures: Vec::new() }
    }

    /// Drops what a task will not read, so that many large sources are never held at once.
    #[must_use]
    pub fn within_limits(mut self) -> Self {
        self.abridged |= self.read.as_mut().is_ok_and(Material::abridge);
        self
    }

    /// As [`Self::within_limits`], with the long tables of several sources sharing `room` cells.
    #[must_use]
    pub fn sharing_cells(self, room: &mut usize) -> Self {
        let mut own = self.within_limits();
        own.abridged |= own.read.as_mut().is_ok_and(|material| material.keep_cells(room));
        own
    }

    pub fn unread(name: impl Into<String>, why: Unreadable) -> Self {
        Self::new(name, Err(why))
    }
}

impl From<Material> for GivenSource {
    fn from(material: Material) -> Self {
        Self::new(material.name.clone(), Ok(material))
    }
}
