//! The time axis of a Gantt chart, on a slide or as a diagram.

use jiff::civil::Date;
use jiff::{Span, ToSpan};

use crate::palette::Color;
use crate::scene::{Anchor, Form, Rect, Scene, Stroke};
use crate::text::Para;
use crate::view::View;
use crate::wording::Label;

const MOST_TICKS: usize = 7;

/// Days along a width.
pub struct Calendar {
    area: Rect,
    first: Date,
    days: f32,
}

fn days_between(from: Date, to: Date) -> f32 {
    to.since(from).map_or(0.0, |span| span.get_days() as f32)
}

impl Calendar {
    /// From the first of these days to the last.
    pub fn of(days: impl Iterator<Item = Date> + Clone, area: Rect) -> Option<Self> {
        let (first, last) = days.clone().min().zip(days.max())?;
        Some(Self { area, first, days: days_between(first, last) + 1.0 })
    }

    /// A task's bar at the height `y`, or the diamond of one that has a single day.
    pub fn mark(&self, days: &[Date], y: f32, reach: f32) -> Option<(Form, Rect)> {
        let day = self.area.w / self.days;
        match *days {
            [from, to, ..] if from < to => Some((
                Form::Rectangle,
                Rect::between((self.x(from), y - reach), (self.x(to) + day, y + reach)),
            )),
            [only, ..] => {
                Some((Form::Diamond, Rect::around((self.x(only) + day / 2.0, y), 20.0, 20.0)))
            }
            [] => None,
        }
    }

    /// A line down `area` at each tick, and its name in the band of this height at the top.
    pub fn draw(&self, scene: &mut Scene, view: &View, area: Rect, height: f32) {
        let ticks = self.ticks();
        let ends = ticks.iter().skip(1).map(|(day, _)| self.x(*day)).chain([area.right()]);
        for ((day, label), end) in ticks.iter().zip(ends) {
            let (x, label) = (self.x(*day), Para::new(view.say(*label), 14.0, Color::Muted));
            scene.line((x, area.y + 8.0), (x, area.bottom()), Stroke::solid(Color::Rule, 0.75));
            if label.width() < end - x - 6.0 {
                scene.text(
                    Rect::new(x + 5.0, area.y, end - x - 6.0, height),
                    Anchor::Middle,
                    &[label],
                );
            }
        }
        scene.rule(area, area.y + height, Color::Ink, 1.0);
    }

    /// Where the day begins.
    fn x(&self, day: Date) -> f32 {
        self.area.x + self.area.w * days_between(self.first, day) / self.days
    }

    /// Months for a long plan, and days for a short one.
    fn ticks(&self) -> Vec<(Date, Label<'static>)> {
        let is_long = self.days > 56.0;
        let (start, step): (Date, Span) = match (self.days / MOST_TICKS as f32).ceil() as i64 {
            days if is_long => {
                (self.first.first_of_month(), (days as u64).div_ceil(30).cast_signed().months())
            }
            days @ ..=3 => (self.first, days.days()),
            days => (self.first, if days <= 7 { 7 } else { 14 }.days()),
        };
        let days = start.series(step).take_while(|day| days_between(self.first, *day) < self.days);
        days.map(|day| {
            // A month's name marks its first day.
            let tick = day.max(self.first);
            (tick, if is_long && tick == day { Label::Month(tick) } else { Label::Day(tick) })
        })
        .collect()
    }
}
