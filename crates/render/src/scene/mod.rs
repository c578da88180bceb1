//! A page as placed shapes whose text is already broken into lines.

mod chart;
mod geometry;
mod icon;
mod picture;
mod refit;

pub use chart::{Chart, Datum, Plot, Series};
use domain::content::look::Holder;
pub use geometry::{Point, Rect, Side, Step};
pub use icon::Icon;
pub use picture::Picture;

use crate::palette::Color;
use crate::text::{Block, Para, fit, fit_alike};

pub const CELL_PADDING: f32 = 10.0;

#[derive(Debug, Clone)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    pub ground: Color,
    /// From back to front.
    pub shapes: Vec<Shape>,
    /// Text that is set too small, or not shown in full.
    pub cut: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Shape {
    Panel(Panel),
    Connector(Connector),
    Table(Table),
    Chart(Chart),
    Picture(Rect, Picture),
    Icon(Rect, Icon, Color),
}

/// A box with a fill, an outline, text, or any mix of them.
#[derive(Debug, Clone, Default)]
pub struct Panel {
    pub rect: Rect,
    pub form: Form,
    pub fill: Option<Color>,
    pub stroke: Option<Stroke>,
    pub text: Block,
    pub padding: Point,
    pub anchor: Anchor,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Rectangle,
    Ellipse,
    Pill,
    Diamond,
    /// Pointed at both ends. It holds more text than a diamond.
    Decision,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Anchor {
    #[default]
    Top,
    Middle,
    Bottom,
}

/// The panels that an Office file treats specially.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// Belongs to the layout, not to the slide.
    Backdrop,
    Title,
    Body,
    Subtitle,
    Takeaway,
    /// Stands on a chart, and says something of one of its points.
    Annotation,
    Section,
    SourceLine,
    DeckName,
    PageNumber,
    /// Fills the placeholder of a template that has this kind and index.
    Held(Holder, u32),
}

#[derive(Debug, Clone, Copy)]
pub struct Stroke {
    pub color: Color,
    pub width: f32,
    pub dashed: bool,
}

#[derive(Debug, Clone)]
pub struct Connector {
    pub points: Vec<Point>,
    pub stroke: Stroke,
    pub arrow: bool,
    /// The shapes at its two ends, by position in the scene.
    pub glue: Option<[(usize, Side); 2]>,
    pub alt: String,
}

#[derive(Debug, Clone)]
pub struct Table {
    pub rect: Rect,
    pub columns: Vec<f32>,
    /// At either side of a cell.
    pub padding: f32,
    /// Whether the first row is one.
    pub has_header: bool,
    pub rows: Vec<Row>,
    pub alt: String,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub height: f32,
    pub rule: Stroke,
    pub cells: Vec<Block>,
    /// One for each cell.
    pub fills: Vec<Option<Color>>,
}

impl Stroke {
    pub const fn solid(color: Color, width: f32) -> Self {
        Self { color, width, dashed: false }
    }

    pub const fn dashed(color: Color, width: f32) -> Self {
        Self { color, width, dashed: true }
    }
}

impl Panel {
    pub fn filled(rect: Rect, color: Color) -> Self {
        Self { rect, fill: Some(color), ..Self::default() }
    }

    pub fn text(rect: Rect, anchor: Anchor, paras: &[Para]) -> Self {
        Self { rect, anchor, text: fit(paras, rect.w, rect.h), ..Self::default() }
    }

    pub fn text_area(&self) -> Rect {
        self.rect.inset(self.padding.0, self.padding.1)
    }

    /// The outline of a decision or a diamond, from the panel's own top left.
    pub fn corners(&self) -> Vec<Point> {
        let Rect { w, h, .. } = self.rect;
        let depth = if self.form == Form::Diamond { w / 2.0 } else { (h / 4.0).min(18.0) };
        let mut corners = vec![
            (0.0, h / 2.0),
            (depth, 0.0),
            (w - depth, 0.0),
            (w, h / 2.0),
            (w - depth, h),
            (depth, h),
        ];
        corners.dedup();
        corners
    }
}

impl Connector {
    pub fn line(points: Vec<Point>, stroke: Stroke) -> Self {
        Self { points, stroke, arrow: false, glue: None, alt: String::new() }
    }
}

impl Scene {
    pub fn new(width: f32, height: f32, ground: Color) -> Self {
        Self { width, height, ground, shapes: Vec::new(), cut: Vec::new() }
    }

    /// Returns the panel's position, for connectors to be glued to.
    pub fn add(&mut self, mut panel: Panel) -> usize {
        self.cut.append(&mut panel.text.cut);
        if panel.fill.is_some() || panel.stroke.is_some() || !panel.text.is_empty() {
            self.shapes.push(Shape::Panel(panel));
        }
        self.shapes.len().saturating_sub(1)
    }

    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.add(Panel::filled(rect, color));
    }

    pub fn text(&mut self, rect: Rect, anchor: Anchor, paras: &[Para]) {
        self.add(Panel::text(rect, anchor, paras));
    }

    /// Text that stands on a chart.
    pub fn annotate(&mut self, rect: Rect, anchor: Anchor, paras: &[Para]) {
        self.add(Panel { role: Role::Annotation, ..Panel::text(rect, anchor, paras) });
    }

    pub fn chart(&mut self, mut chart: Chart) {
        chart.labels.iter_mut().for_each(|label| self.cut.append(&mut label.cut));
        self.shapes.push(Shape::Chart(chart));
    }

    pub fn line(&mut self, from: Point, to: Point, stroke: Stroke) {
        self.connect(Connector::line(vec![from, to], stroke));
    }

    /// Fills boxes of one size with text of one size.
    pub fn texts(
        &mut self,
        rects: impl IntoIterator<Item = Rect>,
        anchor: Anchor,
        stacks: &[Vec<Para>],
    ) {
        let rects: Vec<Rect> = rects.into_iter().collect();
        let Some(first) = rects.first() else { return };
        for (text, rect) in fit_alike(stacks, first.w, first.h).into_iter().zip(&rects) {
            self.add(Panel { rect: *rect, anchor, text, ..Panel::default() });
        }
    }

    /// Like `texts`, with all starting on one level and the tallest centred in its box.
    pub fn texts_level(&mut self, rects: Vec<Rect>, stacks: &[Vec<Para>]) {
        let Some(&Rect { w, h, .. }) = rects.first() else { return };
        let texts = fit_alike(stacks, w, h);
        let spare = h - texts.iter().map(Block::height).fold(0.0, f32::max);
        for (text, rect) in texts.into_iter().zip(rects) {
            self.add(Panel { rect, padding: (0.0, spare / 2.0), text, ..Panel::default() });
        }
    }

    pub fn connect(&mut self, connector: Connector) {
        self.shapes.push(Shape::Connector(connector));
    }

    /// A line across `span` at height `y`.
    pub fn rule(&mut self, span: Rect, y: f32, color: Color, width: f32) {
        self.connect(Connector::line(
            vec![(span.x, y), (span.right(), y)],
            Stroke::solid(color, width),
        ));
    }
}
