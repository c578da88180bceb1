//! Points and rectangles, in points from the top left.

pub type Point = (f32, f32);

/// A part of a path.
#[derive(Debug, Clone, Copy)]
pub enum Step {
    Move(Point),
    Line(Point),
    Curve([Point; 3]),
    Close,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

/// In the order of an Office shape's connection sites.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Top,
    Left,
    Bottom,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Top, Self::Left, Self::Bottom, Self::Right];

    pub fn outward(self) -> Point {
        match self {
            Self::Top => (0.0, -1.0),
            Self::Left => (-1.0, 0.0),
            Self::Bottom => (0.0, 1.0),
            Self::Right => (1.0, 0.0),
        }
    }
}

impl Rect {
    pub const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    pub fn around((x, y): Point, w: f32, h: f32) -> Self {
        Self::new(x - w / 2.0, y - h / 2.0, w, h)
    }

    pub fn between(a: Point, b: Point) -> Self {
        Self::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs())
    }

    pub fn right(self) -> f32 {
        self.x + self.w
    }

    pub fn bottom(self) -> f32 {
        self.y + self.h
    }

    pub fn center(self) -> Point {
        (self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    pub fn port(self, side: Side) -> Point {
        let ((x, y), (dx, dy)) = (self.center(), side.outward());
        (x + dx * self.w / 2.0, y + dy * self.h / 2.0)
    }

    pub fn inset(self, x: f32, y: f32) -> Self {
        Self::new(self.x + x, self.y + y, self.w - 2.0 * x, self.h - 2.0 * y)
    }

    /// The top part, and what is left after a gap.
    pub fn split_top(self, h: f32, gap: f32) -> (Self, Self) {
        (Self { h, ..self }, Self { y: self.y + h + gap, h: self.h - h - gap, ..self })
    }

    /// What is left before a gap, and the bottom part.
    pub fn split_bottom(self, h: f32, gap: f32) -> (Self, Self) {
        self.split_top(self.h - h - gap, gap)
    }

    pub fn split_left(self, w: f32, gap: f32) -> (Self, Self) {
        (Self { w, ..self }, Self { x: self.x + w + gap, w: self.w - w - gap, ..self })
    }

    pub fn rows(self, count: usize, gap: f32) -> Vec<Self> {
        let h = (self.h + gap) / count as f32 - gap;
        (0..count).map(|at| Self { y: self.y + at as f32 * (h + gap), h, ..self }).collect()
    }

    pub fn columns(self, count: usize, gap: f32) -> Vec<Self> {
        let w = (self.w + gap) / count as f32 - gap;
        (0..count).map(|at| Self { x: self.x + at as f32 * (w + gap), w, ..self }).collect()
    }

    /// Touching is not overlapping.
    pub fn overlaps(self, other: Self) -> bool {
        let (a, b) = (self.inset(0.01, 0.01), other.inset(0.01, 0.01));
        a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
    }

    pub fn contains(self, other: Self) -> bool {
        let a = self.inset(-0.01, -0.01);
        a.x <= other.x
            && a.y <= other.y
            && other.right() <= a.right()
            && other.bottom() <= a.bottom()
    }
}
