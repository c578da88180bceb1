//! A scene reduced to paths and lines of text, which is all that SVG, PDF and PNG need to know.

mod chart;
pub mod pdf;
pub mod png;
mod shapes;
pub mod svg;

use crate::palette::Color;
use crate::scene::{Picture, Point, Rect, Scene, Step, Stroke};
use crate::text::{Align, Line};

#[derive(Debug, Clone)]
pub struct Drawing {
    pub width: f32,
    pub height: f32,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Clone)]
pub enum Mark {
    Path {
        steps: Vec<Step>,
        fill: Option<Color>,
        stroke: Option<Stroke>,
    },
    /// `at` is on the baseline, at the line's start, middle or end.
    Text {
        at: Point,
        align: Align,
        line: Line,
    },
    Picture {
        rect: Rect,
        picture: Picture,
    },
}

impl Drawing {
    pub fn blank(width: f32, height: f32, ground: Color) -> Self {
        Self { width, height, marks: vec![Mark::block(Rect::new(0.0, 0.0, width, height), ground)] }
    }

    pub fn of(scene: &Scene) -> Self {
        let mut drawing = Self::blank(scene.width, scene.height, scene.ground);
        scene.shapes.iter().for_each(|shape| drawing.shape(shape));
        drawing
    }

    pub fn place(&mut self, other: Self, origin: Point, scale: f32) {
        self.marks.extend(other.marks.into_iter().map(|mark| mark.moved(origin, scale)));
    }
}

impl Mark {
    pub fn block(rect: Rect, color: Color) -> Self {
        Self::Path { steps: shapes::rounded(rect, (0.0, 0.0)), fill: Some(color), stroke: None }
    }

    pub fn rule(from: Point, to: Point, stroke: Stroke) -> Self {
        Self::Path {
            steps: vec![Step::Move(from), Step::Line(to)],
            fill: None,
            stroke: Some(stroke),
        }
    }

    fn moved(mut self, origin: Point, scale: f32) -> Self {
        let shift =
            |point: &mut Point| *point = (origin.0 + point.0 * scale, origin.1 + point.1 * scale);
        match &mut self {
            Self::Path { steps, stroke, .. } => {
                stroke.iter_mut().for_each(|stroke| stroke.width *= scale);
                for step in steps {
                    match step {
                        Step::Move(point) | Step::Line(point) => shift(point),
                        Step::Curve(points) => points.iter_mut().for_each(shift),
                        Step::Close => {}
                    }
                }
            }
            Self::Picture { rect, .. } => {
                let mut corner = (rect.x, rect.y);
                shift(&mut corner);
                *rect = Rect::new(corner.0, corner.1, rect.w * scale, rect.h * scale);
            }
            Self::Text { at, line, .. } => {
                shift(at);
                line.0.iter_mut().for_each(|run| run.size *= scale);
            }
        }
        self
    }
}

/// What a painter that places glyphs itself must do. SVG leaves that to its viewer.
trait Painter {
    fn path(&mut self, steps: &[Step], fill: Option<Color>, stroke: Option<Stroke>);
    fn run(&mut self, at: Point, run: &crate::text::Run);
    /// `None` if it is damaged.
    fn picture(&mut self, rect: Rect, picture: &Picture) -> Option<()>;

    fn paint(&mut self, drawing: &Drawing) {
        for mark in &drawing.marks {
            match mark {
                Mark::Path { steps, fill, stroke } => self.path(steps, *fill, *stroke),
                Mark::Text { at, align, line } => self.line(*at, *align, line),
                Mark::Picture { rect, picture } => {
                    self.picture(*rect, picture).unwrap_or_else(|| {
                        self.path(&shapes::rounded(*rect, (0.0, 0.0)), Some(Color::Rule), None)
                    })
                }
            }
        }
    }

    fn line(&mut self, (mut x, y): Point, align: Align, line: &Line) {
        x -= match align {
            Align::Left => 0.0,
            Align::Center => line.width() / 2.0,
            Align::Right => line.width(),
        };
        for run in &line.0 {
            self.run((x, if run.raised { y - run.size / 2.0 } else { y }), run);
            x += run.width();
        }
    }
}

/// The lengths of a dash and of the space after it.
fn dashes(stroke: Stroke) -> Option<Vec<f32>> {
    stroke.dashed.then(|| vec![stroke.width * 4.0, stroke.width * 3.0])
}
