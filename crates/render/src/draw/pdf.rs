//! Drawings as the pages of a PDF, with the used part of the font embedded.

use domain::content::Theme;
use krilla::Document;
use krilla::color::rgb;
use krilla::destination::XyzDestination;
use krilla::geom::{self, PathBuilder};
use krilla::image::Image;
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{self, Fill, Paint, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};

use super::{Drawing, Painter, Step, dashes};
use crate::RenderError;
use crate::palette::Color;
use crate::scene::{Picture, Point, Rect, Stroke};
use crate::text::{Run, font};
use crate::view::View;

pub struct Bookmark {
    pub title: String,
    pub page: usize,
    pub y: f32,
}

struct PdfPainter<'a> {
    surface: Surface<'a>,
    fonts: &'a [Font; 3],
    theme: Theme,
}

pub fn write(
    view: &View,
    theme: Theme,
    pages: &[Drawing],
    bookmarks: Vec<Bookmark>,
) -> Result<Vec<u8>, RenderError> {
    let load = |face: &font::Face| {
        Font::new(face.data.into(), 0).ok_or_else(|| RenderError::write("unreadable font"))
    };
    let fonts = [load(font::face(false))?, load(font::face(true))?, load(font::emoji())?];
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
            line_cap: paint::LineCap::Round,
            line_join: paint::LineJoin::Round,
            dash: dashes(stroke).map(|array| StrokeDash { array, offset: 0.0 }),
            ..paint::Stroke::default()
        }));
    }
}

impl Painter for PdfPainter<'_> {
    fn picture(&mut self, rect: Rect, picture: &Picture) -> Option<()> {
        let image = match picture.file()? {
            ("jpeg", bytes) => Image::from_jpeg(bytes.into(), true),
            (_, bytes) => Image::from_png(bytes.into(), true),
        };
        let (image, size) = (image.ok()?, geom::Size::from_wh(rect.w, rect.h)?);
        self.surface.push_transform(&geom::Transform::from_translate(rect.x, rect.y));
        self.surface.draw_image(image, size);
        self.surface.pop();
        Some(())
    }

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

    fn run(&mut self, (mut x, y): Point, run: &Run) {
        let glyphs = font::face(run.bold).glyphs(&run.text);
        for alike in glyphs.chunk_by(|a, b| a.is_emoji == b.is_emoji) {
            let placed = |glyph: &font::Glyph| {
                let id = GlyphId::new(glyph.id.to_u32());
                KrillaGlyph::new(id, glyph.ems, 0.0, 0.0, 0.0, glyph.text.clone(), None)
            };
            let placed: Vec<KrillaGlyph> = alike.iter().map(placed).collect();
            let [regular, bold, emoji] = self.fonts;
            let font = if alike[0].is_emoji {
                emoji
            } else if run.bold {
                bold
            } else {
                regular
            };
            self.pens(Some(run.color), None);
            let start = geom::Point::from_xy(x, y);
            self.surface.draw_glyphs(start, &placed, font.clone(), &run.text, run.size, false);
            x += alike.iter().map(|glyph| glyph.ems).sum::<f32>() * run.size;
        }
    }
}
