//! An icon as a path, which a slide holds as a native shape.

use kurbo::{BezPath, PathEl};

use super::{Point, Step};

/// A line for each: its name and its SVG paths, separated by tabs.
const ICONS: &str = include_str!(concat!(env!("OUT_DIR"), "/icons.txt"));

#[derive(Debug, Clone)]
pub struct Icon {
    /// Within a square of [`Self::SIZE`].
    pub steps: Vec<Step>,
}

impl Icon {
    pub const SIZE: f32 = 24.0;
    pub const STROKE: f32 = 1.5;

    pub fn named(name: &str) -> Option<Self> {
        let paths = ICONS.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t'))?;
        let point = |point: kurbo::Point| -> Point { (point.x as f32, point.y as f32) };
        let (mut steps, mut last) = (Vec::new(), kurbo::Point::ZERO);
        for element in paths.split('\t').filter_map(|path| BezPath::from_svg(path).ok()).flatten() {
            steps.push(match element {
                PathEl::MoveTo(to) => Step::Move(point(to)),
                PathEl::LineTo(to) => Step::Line(point(to)),
                PathEl::QuadTo(by, to) => {
                    Step::Curve([last.lerp(by, 2.0 / 3.0), to.lerp(by, 2.0 / 3.0), to].map(point))
                }
                PathEl::CurveTo(first, second, to) => Step::Curve([first, second, to].map(point)),
                PathEl::ClosePath => Step::Close,
            });
            last = element.end_point().unwrap_or(last);
        }
        Some(Self { steps })
    }
}
