//! Reads a chat file, in any of the forms in `docs/input-files.md`, into messages, and any other
//! source on that page into a material.

mod archive;
mod edit;
mod error;
mod fields;
mod file;
mod formats;
mod json;
mod lines;
mod material;
mod pasted;
mod people;
mod picture;
mod quotes;
mod raw;
mod table;
mod template;
mod time;
mod timeline;
mod unpack;
mod wordless;

use std::path::Path;

use app::ports::History;
use jiff::tz::Offset;

pub use edit::edit_table;
pub use error::ChatFileError;
use error::{Cause, Problem};
use formats::Input;
pub use material::{ChildReader, read_if_child, read_material, read_pictures, read_tables};
pub use material::{SourceEncoding, UnknownEncoding};
pub use picture::slide_picture;
pub use template::read_template;
pub use time::{DateOrder, UnknownDateOrder};

#[derive(Debug, Clone)]
pub struct Options {
    /// A WHATWG label such as `gbk`. UTF-8 when absent; a byte-order mark overrides either.
    pub encoding: Option<String>,
    /// Settles dates such as 01/02/2026 where the file's other dates do not.
    pub date_order: Option<DateOrder>,
    /// Turns epoch times into the group's wall clock.
    pub utc_offset: Offset,
}

/// The file's messages, oldest first, and a count of those that could not be read.
pub fn read_chat(path: &Path, options: &Options) -> Result<History, ChatFileError> {
    read(path, options).map_err(|problem| ChatFileError::new(path, problem))
}

fn read(path: &Path, options: &Options) -> Result<History, Problem> {
    let mut bytes = file::load(path)?;
    let mut extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if bytes.starts_with(archive::SIGNATURE) {
        match unpack::chat(&bytes)? {
            Some(chat) => (bytes, extension) = (chat, String::new()),
            None => {
                return read_input(&Input::workbook(&bytes)?, &extension)?.into_history(options);
            }
        }
    }
    let text = file::decode(&bytes, options.encoding.as_deref())?;
    drop(bytes);
    read_input(&Input::of_text(&text), &extension)?.into_history(options)
}

/// The content picks the format. The extension only keeps a broken file from passing as pasted text.
fn read_input(input: &Input, extension: &str) -> Result<raw::RawChat, Problem> {
    match (formats::of(input), extension) {
        (Some(format), _) => format.read(input),
        (None, _) if matches!(input, Input::Workbook { .. }) => Err(Cause::NoHeader.into()),
        (None, "json" | "jsonl" | "ndjson") => formats::plain_json::read(input.text()),
        (None, "csv" | "tsv") => Err(Cause::NoHeader.into()),
        (None, "xlsx") => Err(Cause::BrokenWorkbook("it is not a ZIP archive".into()).into()),
        (None, _) => pasted::read(input.text()),
    }
}
