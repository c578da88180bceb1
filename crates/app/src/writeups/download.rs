//! Handing a delivered file to a browser.

use domain::content::{Content, Format};
use domain::language::excerpt;

use super::reader::TaskReader;
use crate::Result;
use crate::wording::Say;

/// File systems take 255 bytes, and a character may need four.
const TITLE_CHARS: usize = 50;

pub enum Download {
    /// Whoever has it can fetch the file, for a short while.
    Address(String),
    Bytes {
        bytes: Vec<u8>,
        disposition: String,
    },
}

/// The name under which a browser saves one of a version's files. No two get the same.
pub fn saved_name(content: &Content, name: &str) -> String {
    let is_barred = |c: char| c.is_control() || c.is_whitespace() || r#"/\:*?"<>|"#.contains(c);
    let words: Vec<_> = content.title.split(is_barred).filter(|word| !word.is_empty()).collect();
    let title = excerpt(words.join(" ").trim_matches(['.', ' ']), TITLE_CHARS);
    if title.is_empty() {
        return name.to_owned();
    }
    match Format::ALL.into_iter().find(|format| format.file_name() == name) {
        None | Some(Format::BriefMarkdown | Format::DeckPdf) => format!("{title}-{name}"),
        Some(format) => {
            let suffix = Say::FileSuffix(format).words(content.language);
            format!("{title}{suffix}.{}", format.extension())
        }
    }
}

/// The `Content-Disposition` of that file. A program that reads only `filename` gets our own name for it.
pub fn disposition(content: &Content, name: &str) -> String {
    let saved = saved_name(content, name);
    let encoded: String = url::form_urlencoded::byte_serialize(saved.as_bytes()).collect();
    format!("attachment; filename=\"{name}\"; filename*=UTF-8''{}", encoded.replace('+', "%20"))
}

/// `None` if that version has no such file.
pub async fn download(
    reader: &TaskReader<'_>,
    number: u32,
    name: &str,
) -> Result<Option<Download>> {
    let artifacts = reader.delivered(number).filter(|_| reader.file_names().contains(&name));
    let Some((artifacts, (_, content))) = artifacts.zip(reader.version(number).await?) else {
        return Ok(None);
    };
    let (path, disposition) = (artifacts.file_path(name), disposition(&content, name));
    Ok(Some(match reader.blobs.download_address(&path, &disposition).await? {
        Some(address) => Download::Address(address),
        None => Download::Bytes { bytes: artifacts.file(name).await?, disposition },
    }))
}
