//! PDF: the text of each page, with its headings and tables told from size and position.

mod canvas;
mod columns;
mod heads;
mod layout;
mod lines;
mod marks;
mod picture;
mod ruled;
mod symbols;
mod unruled;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use domain::limits::INFLATED_BYTES;
use domain::material::{Locator, Omission, PageFault, Unreadable};
use flate2::read::ZlibDecoder;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, TransformExt,
    interpret_page,
};

use self::canvas::Canvas;
use self::columns::Region;
use self::symbols::UNKNOWN;
use super::{Outcome, Parts, holds};

/// Fewer characters on a page than this are a scanner's stamp, or a page number.
const STAMP_CHARS: usize = 12;
/// Fewer than this, on a page that is mostly a picture, are its running head or its caption.
const CAPTION_CHARS: usize = 80;
/// About a line of letters that are drawn as shapes.
const OUTLINE_CURVES: usize = 200;
/// As shares of a page: more than a logo takes, and most of what lies within its margins.
const LARGE_PICTURE: f64 = 0.1;
const PAGE_PICTURE: f64 = 0.4;

pub(super) fn read(bytes: &[u8], parts: &mut Parts) -> Outcome {
    let document = open(bytes)?;
    let cache = InterpreterCache::new();
    let mut pages = Vec::new();
    let mut faults: BTreeMap<PageFault, Vec<usize>> = BTreeMap::new();
    for (page, number) in document.pages().iter().zip(1..) {
        let (regions, fault) = read_page(page, number, &cache, parts);
        if fault == Some(PageFault::Scanned) {
            parts.picture(Locator::Page(number), || picture::of(page, None));
        }
        pages.push(regions);
        if let Some(fault) = fault {
            faults.entry(fault).or_default().push(number);
        }
    }
    if pages.iter().all(Vec::is_empty) {
        return Err(match faults.keys().next() {
            _ if pages.is_empty() => Unreadable::Corrupt,
            Some(PageFault::Garbled) => Unreadable::Garbled,
            Some(_) => Unreadable::Scanned,
            None => Unreadable::Empty,
        });
    }
    for (fault, numbers) in faults {
        let (first, last, count) = (numbers[0], numbers[numbers.len() - 1], numbers.len());
        parts.omit(Omission::Pages { fault, first, last, count });
    }
    heads::drop_running(&mut pages);
    layout::read(pages, parts)
}

fn open(bytes: &[u8]) -> Outcome<Pdf> {
    // The library repairs a file that was cut short, and would not say what is missing from it.
    let end = bytes.iter().rposition(|byte| *byte > b' ').map_or(0, |last| last + 1);
    if !holds(&bytes[end.saturating_sub(64 * 1024).max(end / 2)..end], b"%%EOF") {
        return Err(Unreadable::Corrupt);
    }
    let document = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Unreadable::Encrypted,
        LoadPdfError::Invalid => Unreadable::Corrupt,
    })?;
    let mut room = INFLATED_BYTES;
    for stream in document.objects().into_iter().filter_map(Object::into_stream) {
        if stream.dict().get::<Name>(b"Subtype").is_none_or(|kind| kind.as_str() != "Image") {
            let packed = stream.raw_data();
            let mut inflating = ZlibDecoder::new(&packed[..]).take(room + 1);
            // A stream with another filter fails at once, and counts for nothing.
            io::copy(&mut inflating, &mut io::sink()).ok();
            room = inflating.limit().checked_sub(1).ok_or(Unreadable::TooLarge)?;
        }
    }
    Ok(document)
}

/// With what is wrong with it, if anything is.
fn read_page<'a>(
    page: &'a Page<'a>,
    number: usize,
    cache: &InterpreterCache<'a>,
    parts: &mut Parts,
) -> (Vec<Region>, Option<PageFault>) {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let lacks_font = Arc::new(AtomicBool::new(false));
    let told = Arc::clone(&lacks_font);
    let warning_sink = Arc::new(move |warning| {
        told.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
    });
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let from_top = page.initial_transform(true).to_kurbo();
    let mut canvas = Canvas::new(area);
    interpret_page(
        page,
        &mut Context::new(from_top, area, cache, page.xref(), settings),
        &mut canvas,
    );

    let (pictured, curves) = (canvas.pictured / area.area(), canvas.curves);
    let pictures = canvas.around_pictures;
    let is_recognized = canvas.is_recognized();
    let layers = canvas.layers();
    let glyphs = || layers.iter().flat_map(|layer| &layer.glyphs).filter(|glyph| glyph.text != " ");
    let (all, unknown) =
        (glyphs().count(), glyphs().filter(|it| it.text.contains(UNKNOWN)).count());
    if unknown * 5 > all {
        return (Vec::new(), Some(PageFault::Garbled));
    } else if all < STAMP_CHARS && (pictured > LARGE_PICTURE || curves > OUTLINE_CURVES)
        || all == 0 && pictured > 0.0
    {
        return (Vec::new(), Some(PageFault::Scanned));
    }
    let is_damaged = page.raw().contains_key(b"Contents") && page.page_stream().is_none();
    let fault = if is_recognized {
        Some(PageFault::Recognized)
    } else if all < CAPTION_CHARS && pictured > PAGE_PICTURE {
        Some(PageFault::Scanned)
    } else {
        if pictured > LARGE_PICTURE {
            parts.omit(Omission::Pictures);
            parts.picture(Locator::Page(number), || picture::of(page, pictures));
        }
        let is_garbled = unknown > 0 || is_damaged || lacks_font.load(Ordering::Relaxed);
        is_garbled.then_some(PageFault::Garbled)
    };
    if has_undrawn_field(page) {
        parts.omit(Omission::Objects);
    }
    let regions = layers.into_iter().flat_map(|mut layer| {
        marks::apply(&mut layer);
        let tables = ruled::take(&layer.rules, &mut layer.glyphs);
        columns::regions(lines::words(layer.glyphs), tables)
    });
    (regions.collect(), fault)
}

/// A form's field that is filled in, and left for the viewer to draw.
fn has_undrawn_field(page: &Page) -> bool {
    let notes = page.raw().get::<Array>(b"Annots").unwrap_or_default();
    notes.filter_iter::<Dict>().any(|note| {
        let value = note.get::<Object>(b"V").and_then(Object::into_string);
        !note.contains_key(b"AP") && value.is_some_and(|value| !value.as_bytes().is_empty())
    })
}
