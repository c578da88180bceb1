//! Reads a file or a web page into parts that can each be cited.

mod cards;
mod chart;
mod child;
pub(crate) mod csv;
mod docx;
mod drawing;
mod encoding;
mod grid;
mod html;
mod markdown;
pub(crate) mod number;
pub(crate) mod package;
mod pdf;
mod pptx;
mod runs;
mod sheet;
mod text;
mod xls;
mod xlsx;

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::path::Path;

pub use child::{ChildReader, read_if_child};
use domain::limits::{PICTURE_BYTES, PICTURES_IN_A_FILE, SOURCE_BYTES};
use domain::material::{Locator, Material, MaterialPart, Omission, PartBody, Pictures, Unreadable};
use domain::tools::{Home, Table};
pub use encoding::{SourceEncoding, UnknownEncoding};
use package::Package;

use crate::archive;

/// What a reader keeps of a table. A task uses less, and says so.
const ROWS: usize = 1 << 20;
const COLUMNS: usize = 64;
/// All the text that a reader may gather outside sheets. Merged cells can multiply a small file.
const TEXT_BYTES: usize = 32 * 1024 * 1024;

const PICTURES: [&[u8]; 5] = [b"\x89PNG", b"\xFF\xD8\xFF", b"GIF8", b"II*\0", b"MM\0*"];
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
/// The stream that holds a password-protected DOCX, PPTX or XLSX, in UTF-16.
const ENCRYPTED_STREAM: &[u8] = b"E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0";

pub(crate) type Outcome<T = ()> = Result<T, Unreadable>;

/// The content picks the form, and the name's ending does for text. This survives a reader's panic;
/// [`ChildReader`] also survives one that runs away.
pub fn read_material(name: &str, bytes: &[u8]) -> Result<Material, Unreadable> {
    read_parts(name, bytes, false)
}

/// The sheets of an XLSX or a CSV, with every row, and no number rounded.
pub fn read_tables(name: &str, bytes: &[u8]) -> Result<Vec<Table>, Unreadable> {
    let table = |MaterialPart { at, body }| match (at, body) {
        (Locator::Cell { sheet, row, .. }, PartBody::Table(grid)) => {
            Some(Table { book: name.to_owned(), name: sheet, home: Home::File, top: row, grid })
        }
        _ => None,
    };
    Ok(read_parts(name, bytes, true)?.parts.into_iter().filter_map(table).collect())
}

/// The scanned pages and large pictures of a PDF or an Office file.
pub fn read_pictures(bytes: &[u8]) -> Result<Pictures, Unreadable> {
    let gather = || {
        let pictures = Some(Pictures::default());
        let mut parts = Parts { name: "any.pdf".to_owned(), pictures, ..Parts::default() };
        match read(bytes, &mut parts) {
            Ok(()) | Err(Unreadable::Scanned) => Ok(parts.pictures.unwrap_or_default()),
            Err(why) => Err(why),
        }
    };
    catch_unwind(gather).unwrap_or(Err(Unreadable::Corrupt))
}

fn read_parts(name: &str, bytes: &[u8], exact: bool) -> Outcome<Material> {
    if bytes.len() > SOURCE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let read = || {
        let mut parts = Parts { name: name.to_owned(), exact, ..Parts::default() };
        read(bytes, &mut parts)?;
        parts.finish()
    };
    catch_unwind(read).unwrap_or(Err(Unreadable::Corrupt))
}

fn holds(bytes: &[u8], mark: &[u8]) -> bool {
    bytes.windows(mark.len()).any(|window| window == mark)
}

/// An Office file with a password.
pub(crate) fn is_locked(bytes: &[u8]) -> bool {
    bytes.starts_with(COMPOUND_FILE) && holds(bytes, ENCRYPTED_STREAM)
}

fn read(bytes: &[u8], parts: &mut Parts) -> Outcome {
    let ending = parts.name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
    match ending.as_deref().unwrap_or_default() {
        _ if bytes.is_empty() => Err(Unreadable::Empty),
        _ if bytes.starts_with(archive::SIGNATURE) => {
            let mut package = Package::open(bytes)?;
            if package.has(package::WORKBOOK) {
                return xlsx::read(&mut package, parts);
            }
            match package.main_part()? {
                main if main.starts_with("word/") => docx::read(&mut package, &main, parts),
                main if main.starts_with("ppt/") => pptx::read(&mut package, &main, parts),
                _ => Err(Unreadable::Unsupported),
            }
        }
        _ if bytes.starts_with(b"%PDF-") => pdf::read(bytes, parts),
        "pdf" if holds(&bytes[..bytes.len().min(1024)], b"%PDF-") => pdf::read(bytes, parts),
        _ if is_locked(bytes) => Err(Unreadable::Encrypted),
        // A tool could not edit an XLS file.
        _ if bytes.starts_with(COMPOUND_FILE) && parts.exact => Err(Unreadable::Unsupported),
        _ if bytes.starts_with(COMPOUND_FILE) => xls::read(bytes, parts),
        _ if PICTURES.iter().any(|mark| bytes.starts_with(mark)) => Err(Unreadable::Picture),
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "heic" | "bmp" | "svg" => {
            Err(Unreadable::Picture)
        }
        "docx" | "pptx" | "xlsx" | "pdf" => Err(Unreadable::Corrupt),
        "html" | "htm" => html::read(bytes, parts),
        // Many systems export a web page or tabbed text under this ending.
        "xls" if parts.exact || holds(bytes, b"<Worksheet") => Err(Unreadable::Unsupported),
        "xls" if holds(bytes, b"<table") || holds(bytes, b"<TABLE") => html::read(bytes, parts),
        "csv" | "tsv" | "xls" => csv::read(&decoded(bytes, None)?, parts),
        "md" | "markdown" => markdown::read(&decoded(bytes, None)?, parts),
        "txt" | "text" | "" => text::read(&decoded(bytes, None)?, parts),
        _ => Err(Unreadable::Unsupported),
    }
}

pub(crate) fn decoded(bytes: &[u8], encoding: Option<&str>) -> Outcome<String> {
    let is_blank = || bytes.iter().all(u8::is_ascii_whitespace);
    crate::file::decode(bytes, encoding)
        .map_err(|_| if is_blank() { Unreadable::Empty } else { Unreadable::Garbled })
}

#[derive(Default)]
struct Parts {
    name: String,
    all: Vec<MaterialPart>,
    /// Of each heading, with 0 for a title.
    levels: Vec<u8>,
    bytes: usize,
    /// Of all its sheets.
    cells: usize,
    omissions: BTreeSet<Omission>,
    /// A table is wanted whole or not at all.
    exact: bool,
    /// `None` unless they are wanted.
    pictures: Option<Pictures>,
}

impl Parts {
    /// Notes something that is not read, for a notice.
    fn omit(&mut self, omission: Omission) {
        self.omissions.insert(omission);
    }

    /// Keeps a picture, if they are wanted and there is room for it.
    fn picture(&mut self, at: Locator, bytes: impl FnOnce() -> Option<Vec<u8>>) {
        let Some(Pictures { found, has_more }) = &mut self.pictures else { return };
        let held: usize = found.iter().map(|(_, bytes)| bytes.len()).sum();
        let has_room = found.len() < PICTURES_IN_A_FILE && held < SOURCE_BYTES;
        match has_room.then(bytes).flatten().filter(|bytes| bytes.len() <= PICTURE_BYTES) {
            Some(bytes) if found.iter().any(|(_, known)| *known == bytes) => {}
            Some(bytes) => found.push((at, bytes)),
            None => *has_more = true,
        }
    }

    fn last_block(&self) -> Locator {
        Locator::Block { number: self.all.len().max(1), id: None }
    }

    fn next_block(&self) -> Locator {
        Locator::Block { number: self.all.len() + 1, id: None }
    }

    /// Counts a text against the limit. Call it before the text is copied.
    fn charge(&mut self, text: &str) -> Outcome {
        self.bytes += text.len() + size_of::<String>();
        if self.bytes > TEXT_BYTES { Err(Unreadable::TooLarge) } else { Ok(()) }
    }

    /// A paragraph, or a heading if it has a level.
    fn text(&mut self, at: Locator, level: Option<u8>, text: &str) -> Outcome {
        self.charge(text)?;
        self.bytes += size_of::<MaterialPart>();
        let text = text.trim().to_owned();
        if !text.is_empty() {
            self.levels.extend(level);
            let body = if level.is_some() { PartBody::Heading(text) } else { PartBody::Text(text) };
            self.all.push(MaterialPart { at, body });
        }
        Ok(())
    }

    fn block(&mut self, level: Option<u8>, text: &str) -> Outcome {
        self.text(self.next_block(), level, text)
    }

    fn table(&mut self, at: Locator, rows: Vec<Vec<String>>) {
        if rows.iter().flatten().any(|cell| !cell.trim().is_empty()) {
            self.all.push(MaterialPart { at, body: PartBody::Table(rows) });
        }
    }

    /// An opening heading is taken for the title, so the file's name goes first if other headings
    /// have its level.
    fn finish(mut self) -> Outcome<Material> {
        let first = self.all.first().ok_or(Unreadable::Empty)?;
        if let (PartBody::Heading(_), [top, rest @ ..]) = (&first.body, &self.levels[..])
            && rest.iter().any(|level| level <= top)
        {
            let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy();
            self.all.insert(
                0,
                MaterialPart { at: first.at.clone(), body: PartBody::Heading(stem.into()) },
            );
        }
        let at = self.all[0].at.clone();
        let omission =
            |omission| MaterialPart { at: at.clone(), body: PartBody::Omitted(omission) };
        self.all.extend(self.omissions.into_iter().map(omission));
        Ok(Material { name: self.name, url: None, parts: self.all })
    }
}
