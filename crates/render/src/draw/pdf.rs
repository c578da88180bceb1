//! Drawings as the pages of a PDF, with the used part of the font embedded.

use domain::content::Theme;
use krilla::Document;
use krilla::color::rgb;
use krilla::destination::XyzDestination;
use krilla::geom::{self, PathBuilder};
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{self, Fill, Paint, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};

use super::{Drawing, Painter, Step, dashes};
use crate::RenderError;
use crate::palette::Color;
use crate::scene::{Point, Stroke};
use crate::text::{Run, font};
use crate::view::View;

pub struct Bookmark {
    pub title: String,
    pub page: usize,
    pub y: f32,
}

struct PdfPainter<'a> {
    surface: Surface<'a>,
    fonts: &'a [Font; 2],
    theme: Theme,
}

pub fn write(
    view: &View,
    theme: Theme,
    pages: &[Drawing],
    bookmarks: Vec<Bookmark>,
) -> Result<Vec<u8>, RenderError> {
    let load = |bold| {
        Font::new(font::face(bold).data.into(), 0)
            .ok_or_else(|| RenderError::write("unreadable font"))
    };
    let fonts = [load(false)?, load(true)?];
    let mut document = Document::new();
    document.set_metadata(Metadata::new().title(view.title()).language(view.locale().to_owned()));
    for drawing in pages {
        let size = PageSettings::from_wh(drawing.width, drawing.height);
        let mut page =
            document.start_page_with(size.ok_or_else(|| RenderError::write("empty page"))?);
        PdfPainter { surface: page.surface(), fonts: &fonts, theme }.paint(drawing);
    }
    let mut outline = Outline::new();
    for Bookmark { title, page, y } in bookmarks {
        outline.push_child(OutlineNode::new(
            title,
            XyzDestination::new(page, geom::Point::from_xy(0.0, y)),
        ));
    }
    document.set_outline(outline);
    document.finish().map_err(|cause| RenderError::write(format!("{cause:?}")))
}

impl PdfPainter<'_> {
    fn pens(&mut self, fill: Option<Color>, stroke: Option<Stroke>) {
        let paint = |color: Color| -> Paint {
            let [red, green, blue] = color.rgb(self.theme);
            rgb::Color::new(red, green, blue).into()
        };
        self.surface.set_fill(fill.map(|color| Fill { paint: paint(color), ..Fill::default() }));
        self.surface.set_stroke(stroke.map(|stroke| paint::Stroke {
            paint: paint(stroke.color),
            width: stroke.width,
            dash: dashes(stroke).map(|array| StrokeDash { array, offset: 0.0 }),
            ..paint::Stroke::default()
        }));
    }
}

impl Painter for PdfPainter<'_> {
    fn path(&mut self, steps: &[Step], fill: Option<Color>, stroke: Option<Stroke>) {
        let mut builder = PathBuilder::new();
        for step in steps {
            match *step {
                Step::Move((x, y)) => builder.move_to(x, y),
                Step::Line((x, y)) => builder.line_to(x, y),
                Step::Curve([a, b, c]) => builder.cubic_to(a.0, a.1, b.0, b.1, c.0, c.1),
                Step::Close => builder.close(),
            }
        }
        if let Some(path) = builder.finish() {
            self.pens(fill, stroke);
            self.surface.draw_path(&path);
        }
    }

    fn run(&mut self, (x, y): Point, run: &Run) {
        let glyphs = font::face(run.bold).glyphs(&run.text).into_iter().map(|glyph| {
            KrillaGlyph::new(
                GlyphId::new(glyph.id.to_u32()),
                glyph.ems,
                0.0,
                0.0,
                0.0,
                glyph.text,
                None,
            )
        });
        let glyphs: Vec<KrillaGlyph> = glyphs.collect();
        if !glyphs.is_empty() {
            self.pens(Some(run.color), None);
            let font = self.fonts[usize::from(run.bold)].clone();
            self.surface.draw_glyphs(
                geom::Point::from_xy(x, y),
                &glyphs,
                font,
                &run.text,
                run.size,
                false,
            );
        }
    }
}
