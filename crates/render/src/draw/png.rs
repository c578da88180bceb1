//! A drawing as a picture, for the Word file.

use domain::content::Theme;
use skrifa::MetadataProvider;
use skrifa::instance::Size;
use skrifa::outline::OutlinePen;
use tiny_skia::{
    FillRule, FilterQuality, Paint, PathBuilder, Pixmap, PixmapPaint, StrokeDash, Transform,
};

use super::{Drawing, Painter, Step, dashes};
use crate::RenderError;
use crate::palette::Color;
use crate::scene::{Picture, Point, Rect, Stroke};
use crate::text::{Run, font};

const PIXELS_PER_POINT: f32 = 2.0;
const MOST_PIXELS: f32 = 6e6;

struct PngPainter {
    pixmap: Pixmap,
    transform: Transform,
    theme: Theme,
}

/// Collects glyph outlines, whose y axis points up from `origin`.
struct GlyphPen {
    builder: PathBuilder,
    origin: Point,
}

pub fn write(drawing: &Drawing, theme: Theme) -> Result<Vec<u8>, RenderError> {
    let scale = PIXELS_PER_POINT.min((MOST_PIXELS / (drawing.width * drawing.height)).sqrt());
    let pixmap = Pixmap::new((drawing.width * scale) as u32, (drawing.height * scale) as u32);
    let pixmap = pixmap.ok_or_else(|| RenderError::write("empty picture"))?;
    let mut painter = PngPainter { pixmap, transform: Transform::from_scale(scale, scale), theme };
    painter.paint(drawing);
    painter.pixmap.encode_png().map_err(RenderError::write)
}

impl PngPainter {
    fn ink(&mut self, builder: PathBuilder, fill: Option<Color>, stroke: Option<Stroke>) {
        let Some(path) = builder.finish() else { return };
        let paint = |color: Color| {
            let (mut paint, [red, green, blue]) = (Paint::default(), color.rgb(self.theme));
            paint.set_color_rgba8(red, green, blue, u8::MAX);
            paint
        };
        if let Some(fill) = fill {
            self.pixmap.fill_path(&path, &paint(fill), FillRule::Winding, self.transform, None);
        }
        if let Some(stroke) = stroke {
            let dash = dashes(stroke).and_then(|lengths| StrokeDash::new(lengths, 0.0));
            let pen = tiny_skia::Stroke {
                width: stroke.width,
                dash,
                line_cap: tiny_skia::LineCap::Round,
                line_join: tiny_skia::LineJoin::Round,
                ..Default::default()
            };
            self.pixmap.stroke_path(&path, &paint(stroke.color), &pen, self.transform, None);
        }
    }
}

impl Painter for PngPainter {
    fn picture(&mut self, rect: Rect, picture: &Picture) -> Option<()> {
        let pixels = picture.pixels()?;
        let (across, down) = (rect.w / pixels.width() as f32, rect.h / pixels.height() as f32);
        let place = self.transform.pre_translate(rect.x, rect.y).pre_scale(across, down);
        let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        self.pixmap.draw_pixmap(0, 0, pixels.as_ref(), &paint, place, None);
        Some(())
    }

    fn path(&mut self, steps: &[Step], fill: Option<Color>, stroke: Option<Stroke>) {
        let mut outline = PathBuilder::new();
        steps.iter().for_each(|step| match *step {
            Step::Close => outline.close(),
            Step::Move(to) => outline.move_to(to.0, to.1),
            Step::Line(to) => outline.line_to(to.0, to.1),
            Step::Curve([a, b, to]) => outline.cubic_to(a.0, a.1, b.0, b.1, to.0, to.1),
        });
        self.ink(outline, fill, stroke);
    }

    fn run(&mut self, at: Point, run: &Run) {
        let face = font::face(run.bold);
        let mut pen = GlyphPen { builder: PathBuilder::new(), origin: at };
        for glyph in face.glyphs(&run.text) {
            let outlines = if glyph.is_emoji { font::emoji() } else { face }.font.outline_glyphs();
            // A glyph with no outline, such as a space, only moves the pen.
            outlines
                .get(glyph.id)
                .and_then(|outline| outline.draw(Size::new(run.size), &mut pen).ok());
            pen.origin.0 += glyph.ems * run.size;
        }
        self.ink(pen.builder, Some(run.color), None);
    }
}

impl OutlinePen for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.builder.move_to(self.origin.0 + x, self.origin.1 - y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.builder.line_to(self.origin.0 + x, self.origin.1 - y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let (left, base) = self.origin;
        self.builder.quad_to(left + cx, base - cy, left + x, base - y);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        let (left, base) = self.origin;
        self.builder.cubic_to(left + ax, base - ay, left + bx, base - by, left + x, base - y);
    }

    fn close(&mut self) {
        self.builder.close();
    }
}
