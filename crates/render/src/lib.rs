//! Content into files.
//!
//! Slides and diagrams are laid out once, as a `scene` of measured boxes, lines, tables and charts.
//! `pptx` writes a scene as native shapes, and `draw` paints it as SVG, PDF or PNG. The same input
//! always gives the same bytes.
//!
//! What is forwarded shows the writer's words alone. Quotes, states and formulas are in `index.html`,
//! `brief.md` and the speaker notes.

mod archive;
mod brief;
mod calendar;
mod columns;
mod diagram;
mod document;
mod draw;
mod index;
mod markdown;
mod office;
mod origins;
mod palette;
mod pptx;
mod scene;
mod slides;
#[cfg(test)]
mod tests;
mod text;
mod transcript;
mod view;
mod web;
mod wording;

use domain::content::page::Page;
use domain::content::{Content, Folder, Format, Misfit};
use domain::facts::Brief;

pub use crate::archive::archive;
use crate::document::{Purpose, Report};
use crate::view::View;
pub use crate::web::{Edition, chart_picture, diagram_picture, public_page, slide_picture};

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("the content holds nothing for {}", .0.file_name())]
    Absent(Format),
    #[error("the deck's template is not stored")]
    NoMaster,
    #[error("a template failed: {0}")]
    Template(#[from] askama::Error),
    #[error("the file could not be written: {0}")]
    Write(String),
}

impl RenderError {
    fn write(cause: impl std::fmt::Display) -> Self {
        Self::Write(cause.to_string())
    }
}

/// Makes one file. The PPTX of a deck on a template needs that template's `master`.
pub fn render(
    format: Format,
    brief: &Brief,
    content: &Content,
    folder: &Folder,
    master: Option<&[u8]>,
) -> Result<Vec<u8>, RenderError> {
    let view = View::new(brief, content);
    let absent = || RenderError::Absent(format);
    let report = || Report::new(&view, Purpose::Forwarding).ok_or_else(absent);
    let deck = || content.deck.as_ref().filter(|deck| !deck.slides.is_empty()).ok_or_else(absent);
    let diagrams = || Some(&content.diagrams[..]).filter(|all| !all.is_empty()).ok_or_else(absent);
    match format {
        Format::BriefMarkdown => brief::markdown(&view).map(String::into_bytes),
        Format::DocumentMarkdown => document::markdown(&report()?).map(String::into_bytes),
        Format::DocumentDocx => document::docx(&report()?),
        Format::DocumentPdf => document::pdf(&report()?),
        Format::DeckPptx => pptx::write(&view, deck()?, master),
        Format::DeckPdf => slides::pdf(&view, deck()?),
        Format::DiagramSvg => diagram::svg(&view, diagrams()?).map(String::into_bytes),
        Format::DiagramMermaid => diagram::mermaid(&view, diagrams()?).map(String::into_bytes),
        Format::Index => index::html(&view, folder).map(String::into_bytes),
    }
}

/// The document and the diagrams, with the text, numbers and layout that the files have.
pub fn page(brief: &Brief, content: &Content) -> Page {
    document::page(&View::new(brief, content))
}

/// The text that slides had to cut. A shortened source line is by design and not listed.
pub fn misfits(brief: &Brief, content: &Content) -> Vec<Misfit> {
    let Some(deck) = &content.deck else { return Vec::new() };
    let scenes = slides::scenes(&View::new(brief, content), deck);
    let cuts = deck.slides.iter().zip(scenes).flat_map(|(slide, scene)| {
        scene.cut.into_iter().map(|text| Misfit { slide: slide.id.clone(), text })
    });
    cuts.collect()
}
