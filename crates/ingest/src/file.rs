//! From a path to bytes, and from bytes to text.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use domain::limits::CHAT_FILE_BYTES;
use encoding_rs::{Encoding, UTF_8};

use crate::error::{Cause, Place, Problem};

const OTHER_KINDS: &[(&[u8], &str)] = &[
    (b"%PDF-", "a PDF"),
    (b"\x89PNG", "an image"),
    (b"\xFF\xD8\xFF", "an image"),
    (b"GIF8", "an image"),
    (b"RIFF", "an image or a recording"),
    (b"\xD0\xCF\x11\xE0", "an old or password-protected Office file (.xls, .doc)"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"{\\rtf", "a rich text (RTF) file"),
    (b"<!DOCTYPE", "a web page"),
    (b"<!doctype", "a web page"),
    (b"<html", "a web page"),
    (b"<?xml", "an XML file"),
];

pub(crate) fn load(path: &Path) -> Result<Vec<u8>, Cause> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => Cause::Missing,
        _ => Cause::Unreadable(error),
    };
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(Cause::Folder);
    }
    if metadata.len() > CHAT_FILE_BYTES {
        return Err(Cause::TooLarge);
    }
    // A pipe reports no length, so the read is capped too.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = File::open(path).map_err(unreadable)?;
    file.take(CHAT_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > CHAT_FILE_BYTES {
        return Err(Cause::TooLarge);
    }
    match OTHER_KINDS.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        Some((_, kind)) => Err(Cause::OtherKind(kind)),
        None => Ok(bytes),
    }
}

/// The text, with every line ending as `\n`.
pub(crate) fn decode(bytes: &[u8], label: Option<&str>) -> Result<String, Problem> {
    let encoding = match label {
        None => UTF_8,
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Cause::UnknownEncoding(label.into()))?,
    };
    let (text, used, malformed) = encoding.decode(bytes);
    let text = unix_line_ends(&text);
    let line_of = |mark: char| {
        Place::Line(1 + text.chars().take_while(|&c| c != mark).filter(|&c| c == '\n').count())
    };
    if malformed {
        Err(Cause::Undecodable(used.name()).at(&line_of(char::REPLACEMENT_CHARACTER)))
    } else if text.contains('\0') {
        Err(Cause::NulByte.at(&line_of('\0')))
    } else if text.trim().is_empty() {
        Err(Cause::Empty.into())
    } else {
        Ok(text)
    }
}

pub(crate) fn unix_line_ends(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}
