//! A chart, placed so exactly that Office draws it where the PDF does.

use domain::content::Notation;

use super::{Point, Rect};
use crate::palette::Color;
use crate::text::{Block, Run};

#[derive(Debug, Clone)]
pub struct Chart {
    pub rect: Rect,
    /// Inside the axes. Each category has an equal band of it.
    pub plot: Rect,
    pub kind: Plot,
    /// What the categories are.
    pub axis: String,
    pub categories: Vec<String>,
    /// The categories as the axis shows them. A blank one is skipped, and with none there is no axis.
    pub labels: Vec<Block>,
    pub text_size: f32,
    pub series: Vec<Series>,
    pub notation: Notation,
    /// The values at the plot's two ends.
    pub range: (f64, f64),
    /// Between the lines of a grid, if it has one.
    pub step: Option<f64>,
    /// How much of its band a category's bars fill.
    pub bar_share: f32,
    pub alt: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plot {
    Bars { stacked: bool },
    Columns { stacked: bool },
    Line,
    Donut,
}

#[derive(Debug, Clone)]
pub struct Series {
    pub name: String,
    /// With none it is not drawn, and only lifts what is stacked on it.
    pub color: Option<Color>,
    pub data: Vec<Datum>,
}

#[derive(Debug, Clone, Default)]
pub struct Datum {
    /// `None` is a gap.
    pub value: Option<f64>,
    /// Where it differs from its series'. On a line, it makes a dot.
    pub color: Option<Color>,
    pub label: Option<Run>,
    /// On a line: whether the label is under it.
    pub is_under: bool,
}

impl Chart {
    /// The hole of a donut, as a share of its width. LibreOffice draws no other.
    pub const HOLE: f32 = 0.5;

    pub fn is_sideways(&self) -> bool {
        matches!(self.kind, Plot::Bars { .. })
    }

    pub fn is_stacked(&self) -> bool {
        matches!(self.kind, Plot::Bars { stacked: true } | Plot::Columns { stacked: true })
    }

    /// A level line beside others is a target or a limit, and is dashed.
    pub fn is_limit(&self, series: &Series) -> bool {
        self.kind == Plot::Line
            && self.series.len() > 1
            && series.data.iter().all(|datum| datum.value == series.data[0].value)
    }

    pub fn band(&self, category: usize) -> Rect {
        let count = self.categories.len();
        if self.is_sideways() {
            self.plot.rows(count, 0.0)[category]
        } else {
            self.plot.columns(count, 0.0)[category]
        }
    }

    /// The `x` of a value in a sideways chart, and else its `y`.
    pub fn along(&self, value: f64) -> f32 {
        let share = ((value - self.range.0) / (self.range.1 - self.range.0)) as f32;
        if self.is_sideways() {
            self.plot.x + self.plot.w * share
        } else {
            self.plot.bottom() - self.plot.h * share
        }
    }

    pub fn point(&self, category: usize, value: f64) -> Point {
        (self.band(category).center().0, self.along(value))
    }

    pub fn bar(&self, series: usize, category: usize) -> Option<Rect> {
        let value = self.series[series].data[category].value?;
        let below = self.series[..series].iter().filter_map(|own| own.data[category].value);
        let (base, slot, slots) = match self.is_stacked() {
            true => (below.filter(|own| (*own < 0.0) == (value < 0.0)).sum(), 0, 1),
            false => (0.0, series, self.series.len()),
        };
        let (band, spare) = (self.band(category), (1.0 - self.bar_share) / 2.0);
        let (from, to) = (self.along(base.max(self.range.0)), self.along(base + value));
        Some(if self.is_sideways() {
            let own = band.inset(0.0, band.h * spare).rows(slots, 0.0)[slot];
            Rect::between((from, own.y), (to, own.bottom()))
        } else {
            let own = band.inset(band.w * spare, 0.0).columns(slots, 0.0)[slot];
            Rect::between((own.x, from), (own.right(), to))
        })
    }

    /// The values at which the grid has a line.
    pub fn grid(&self) -> Vec<f64> {
        let Some(step) = self.step else { return Vec::new() };
        let count = ((self.range.1 - self.range.0) / step).round() as usize;
        (0..=count).map(|at| self.range.0 + step * at as f64).collect()
    }

    /// As the grid writes its values, with no more decimals than its step needs.
    pub fn grid_notation(&self) -> Notation {
        let step = self.step.unwrap_or(self.notation.scale) / self.notation.scale;
        Notation { decimals: (-step.log10()).ceil().max(0.0) as usize, ..self.notation.clone() }
    }
}
