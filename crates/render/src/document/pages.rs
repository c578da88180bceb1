//! Running text poured onto pages. Everything is a band: columns of lines that advance together.

use super::{MARGIN, PAGE, TEXT_WIDTH};
use crate::draw::{Drawing, Mark};
use crate::palette::Color;
use crate::scene::{Rect, Stroke};
use crate::text::Lines;

/// A band of up to this many lines is not split between pages.
const UNBROKEN_LINES: usize = 4;
const FOOT: f32 = PAGE.1 - MARGIN;

#[derive(Default, Clone)]
pub struct Band {
    /// Each with its distance from the margin.
    pub columns: Vec<(f32, Lines)>,
    pub padding: f32,
    pub fill: Option<Color>,
    pub rule: Option<Color>,
}

pub struct Pages {
    pub done: Vec<Drawing>,
    current: Drawing,
    pub y: f32,
}

impl Band {
    fn line_count(&self) -> usize {
        self.columns.iter().map(|(_, text)| text.lines.len()).max().unwrap_or(0)
    }

    fn leading(&self) -> f32 {
        self.columns.iter().map(|(_, text)| text.leading).fold(0.0, f32::max)
    }

    /// The room that it needs on the page where it starts.
    pub fn opening_height(&self) -> f32 {
        self.line_count().min(UNBROKEN_LINES) as f32 * self.leading() + 2.0 * self.padding
    }
}

fn blank() -> Drawing {
    Drawing::blank(PAGE.0, PAGE.1, Color::Surface)
}

impl Pages {
    pub fn new() -> Self {
        Self { done: Vec::new(), current: blank(), y: MARGIN }
    }

    /// Turns the page unless this much is left. Returns whether it did.
    pub fn make_room(&mut self, height: f32) -> bool {
        let is_full = self.y + height > FOOT && self.y > MARGIN;
        if is_full {
            self.done.push(std::mem::replace(&mut self.current, blank()));
            self.y = MARGIN;
        }
        is_full
    }

    pub fn band(&mut self, band: &Band) {
        let (count, leading) = (band.line_count(), band.leading());
        self.make_room(band.opening_height());
        let mut first = 0;
        while first < count {
            self.make_room(leading + 2.0 * band.padding);
            let room = ((FOOT - self.y - 2.0 * band.padding) / leading) as usize;
            let shown = room.clamp(1, count - first);
            let area =
                Rect::new(MARGIN, self.y, TEXT_WIDTH, shown as f32 * leading + 2.0 * band.padding);
            self.current.marks.extend(band.fill.map(|fill| Mark::block(area, fill)));
            for (indent, text) in &band.columns {
                let lines = text.lines.iter().skip(first).take(shown).enumerate();
                self.current.marks.extend(lines.map(|(at, line)| {
                    let baseline = area.y + band.padding + at as f32 * leading + text.ascent();
                    Mark::Text {
                        at: (MARGIN + indent, baseline),
                        align: text.align,
                        line: line.clone(),
                    }
                }));
            }
            (first, self.y) = (first + shown, area.bottom());
        }
        let rule = |color| {
            Mark::rule((MARGIN, self.y), (MARGIN + TEXT_WIDTH, self.y), Stroke::solid(color, 0.6))
        };
        self.current.marks.extend(band.rule.map(rule));
    }

    pub fn picture(&mut self, drawing: Drawing, scale: f32) {
        let (origin, height) =
            (((PAGE.0 - drawing.width * scale) / 2.0, self.y), drawing.height * scale);
        self.current.place(drawing, origin, scale);
        self.y += height;
    }

    pub fn finish(mut self) -> Vec<Drawing> {
        self.done.push(self.current);
        self.done
    }
}
