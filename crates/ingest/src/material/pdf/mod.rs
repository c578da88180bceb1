//! PDF: the text of each page, with its headings and tables told from size and position.

mod layout;

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use domain::limits::INFLATED_BYTES;
use domain::material::Unreadable;
use flate2::read::ZlibDecoder;
use layout::{Line, Run};
use pdf_extract::{Document, MediaBox, OutputDev, OutputError, Stream, Transform};
use unicode_normalization::UnicodeNormalization;

use super::{Outcome, Parts};

/// In ems: a gap that parts two words, and one that parts two cells.
const SPACE: f64 = 0.18;
const GUTTER: f64 = 1.2;
/// Fewer characters a page than this are a scanner's stamp, or page numbers.
const STAMP_CHARS: usize = 12;

pub(super) fn read(bytes: &[u8], parts: &mut Parts) -> Outcome {
    let is_locked = || bytes.windows(8).any(|window| window == b"/Encrypt");
    let document = Document::load_mem(bytes)
        .map_err(|_| if is_locked() { Unreadable::Encrypted } else { Unreadable::Corrupt })?;
    if document.is_encrypted() && !document.was_encrypted() {
        return Err(Unreadable::Encrypted);
    }
    let streams = || document.objects.values().filter_map(|object| object.as_stream().ok());
    let mut room = INFLATED_BYTES;
    for stream in streams().filter(|stream| !is_picture(stream) && stream.filters().is_ok()) {
        let mut inflating = ZlibDecoder::new(&stream.content[..]).take(room + 1);
        // A stream with another filter fails at once, and counts for nothing.
        io::copy(&mut inflating, &mut io::sink()).ok();
        room = inflating.limit().checked_sub(1).ok_or(Unreadable::TooLarge)?;
    }

    let mut pages = Pages::default();
    match catch_unwind(AssertUnwindSafe(|| pdf_extract::output_doc(&document, &mut pages))) {
        Ok(Ok(())) if pages.all.is_empty() => return Err(Unreadable::Corrupt),
        Ok(Ok(())) => {}
        // The library panics on fonts that it cannot decode, such as those in GBK.
        Err(panic)
            if panic.downcast_ref::<String>().is_some_and(|why| why.contains("encoding")) =>
        {
            return Err(Unreadable::Garbled);
        }
        _ => return Err(Unreadable::Corrupt),
    }
    if pages.undecoded * 5 > pages.characters {
        return Err(Unreadable::Garbled);
    }
    if pages.characters < STAMP_CHARS * pages.all.len() && streams().any(is_picture) {
        return Err(Unreadable::Scanned);
    }
    layout::read(pages.all, parts)
}

fn is_picture(stream: &Stream) -> bool {
    stream.dict.get(b"Subtype").and_then(|kind| kind.as_name()).is_ok_and(|kind| kind == b"Image")
}

#[derive(Default)]
struct Pages {
    all: Vec<Vec<Line>>,
    characters: usize,
    undecoded: usize,
}

impl OutputDev for Pages {
    fn begin_page(
        &mut self,
        _: u32,
        _: &MediaBox,
        _: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        self.all.push(Vec::new());
        Ok(())
    }

    fn output_character(
        &mut self,
        place: &Transform,
        width: f64,
        _: f64,
        font_size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let is_unknown = |c: char| {
            c.is_control() && !c.is_whitespace()
                || matches!(c, '\u{fffd}' | '\u{e000}'..='\u{efff}')
        };
        self.characters += 1;
        self.undecoded += usize::from(text.is_empty() || text.contains(is_unknown));
        // Slanted text is a watermark.
        let is_level = place.m12.abs() < 0.2 * place.m11.abs();
        let size = font_size.abs() * place.m11.abs();
        let (x, y) = (place.m31, place.m32);
        let Some(lines) = self.all.last_mut().filter(|_| is_level && !text.contains(is_unknown))
        else {
            return Ok(());
        };
        // Fonts name ligatures and radicals where the letters and characters are meant.
        let stands_in = |c: char| matches!(c, '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fb06}');
        let text: String =
            if text.contains(stands_in) { text.nfkc().collect() } else { text.into() };
        if lines.last().is_none_or(|line| (line.y - y).abs() > 0.6 * size.max(line.size)) {
            lines.push(Line { y, size, runs: Vec::new() });
        }
        let Some(line) = lines.last_mut() else { return Ok(()) };
        let end = x + width * size;
        match line.runs.last_mut().filter(|run| (x - run.end).abs() < GUTTER * size) {
            Some(run) => {
                let is_latin = |c: char| c.is_ascii_graphic();
                let is_wordy = run.text.ends_with(is_latin) && text.starts_with(is_latin);
                run.text.extend((is_wordy && x - run.end > SPACE * size).then_some(' '));
                run.text.push_str(&text);
                run.end = end;
            }
            None if text.trim().is_empty() => {}
            None => line.runs.push(Run { start: x, end, text }),
        }
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}
