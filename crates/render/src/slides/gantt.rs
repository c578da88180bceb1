//! Tasks as bars on a calendar. One with a single day is a milestone.

use jiff::civil::Date;
use jiff::{Span, ToSpan};

use super::highlight::highlighted;
use super::page::Page;
use super::table::{self, HEADER_HEIGHT, Rows};
use crate::columns::{self, Column};
use crate::palette::Color;
use crate::scene::{Anchor, Form, Panel, Rect, Stroke};
use crate::text::{Align, Para};
use crate::wording::Label;

const MOST_TICKS: usize = 7;

/// Days along a width.
struct Calendar {
    area: Rect,
    first: Date,
    days: f32,
}

fn days_between(from: Date, to: Date) -> f32 {
    to.since(from).map_or(0.0, |span| span.get_days() as f32)
}

impl Calendar {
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
            (day.max(self.first), if is_long { Label::Month(day) } else { Label::Day(day) })
        })
        .collect()
    }
}

pub fn draw(page: &mut Page) {
    let (area, marks) = (page.room("", &[]), highlighted(page));
    let all = || (0..marks.len()).flat_map(|row| page.exhibit.days(row));
    let dated: Vec<usize> = all().map(|(column, _)| *column).collect();
    let Some((first, last)) =
        all().map(|(_, day)| *day).min().zip(all().map(|(_, day)| *day).max())
    else {
        return;
    };
    let columns =
        columns::fold(page.view, page.columns_but(&dated).map(Column::of_words).collect());
    let rows = Rows { fills: Vec::new(), ..Rows::of_columns(columns, &marks, 16.0) };
    let (left, right) = area.split_left(rows.wanted().iter().sum::<f32>().min(area.w * 0.44), 0.0);
    let bands = table::place(page, left, rows);

    let calendar =
        Calendar { area: right.inset(12.0, 0.0), first, days: days_between(first, last) + 1.0 };
    let ticks = calendar.ticks();
    let ends = ticks.iter().skip(1).map(|(day, _)| calendar.x(*day)).chain([right.right()]);
    for ((day, label), end) in ticks.iter().zip(ends) {
        let (x, label) = (calendar.x(*day), page.label(*label, 14.0, Color::Muted));
        page.scene.line((x, right.y + 8.0), (x, right.bottom()), Stroke::solid(Color::Rule, 0.75));
        if label.width() < end - x - 6.0 {
            page.scene.text(
                Rect::new(x + 5.0, right.y, end - x - 6.0, HEADER_HEIGHT),
                Anchor::Middle,
                &[label],
            );
        }
    }
    page.scene.rule(right, right.y + HEADER_HEIGHT, Color::Ink, 1.0);
    for (row, band) in bands.into_iter().enumerate() {
        page.scene.rule(right, band.bottom(), Color::Rule, 1.0);
        task(page, &calendar, row, &dated, Rect { x: right.x, w: right.w, ..band }, marks[row]);
    }
}

fn task(
    page: &mut Page,
    calendar: &Calendar,
    row: usize,
    dated: &[usize],
    band: Rect,
    is_marked: bool,
) {
    let cells = page.exhibit.rows[row].iter().enumerate();
    let mut words: Vec<_> = cells
        .filter(|(at, cell)| dated.contains(at) && !cell.trim_matches(['-', '–', '—']).is_empty())
        .map(|(_, cell)| cell.as_str())
        .collect();
    words.dedup();
    let words = words.join(" – ");
    let (day, y) = (calendar.area.w / calendar.days, band.center().1);
    let (form, rect, grey) = match *page.exhibit.days(row) {
        [(_, from), (_, to)] if from < to => {
            let reach = (band.h * 0.3).min(11.0);
            (
                Form::Rectangle,
                Rect::between((calendar.x(from), y - reach), (calendar.x(to) + day, y + reach)),
                Color::Pale,
            )
        }
        [(_, only), ..] => {
            (Form::Diamond, Rect::around((calendar.x(only) + day / 2.0, y), 20.0, 20.0), Color::Ink)
        }
        [] => {
            return page.scene.text(
                band.inset(16.0, 0.0),
                Anchor::Middle,
                &[Para::new(words, 14.0, Color::Muted)],
            );
        }
    };
    page.scene
        .add(Panel { form, ..Panel::filled(rect, if is_marked { Color::Accent } else { grey }) });
    let label = |color| Para::new(words.as_str(), 14.0, color).down_to(11.0).lines(1);
    let outside = if is_marked { label(Color::Accent).bold() } else { label(Color::Body) };
    let (before, after) = (rect.x - band.x - 8.0, band.right() - rect.right() - 8.0);
    let (place, para) = if after >= outside.width().min(before.max(rect.w)) {
        (Rect { x: rect.right() + 8.0, w: after, ..band }, outside)
    } else if before >= outside.width().min(rect.w) {
        (Rect { w: before, ..band }, outside.align(Align::Right))
    } else {
        (
            Rect { x: rect.x, w: rect.w, ..band },
            label(if is_marked { Color::Surface } else { Color::Ink }).align(Align::Center),
        )
    };
    page.scene.text(place, Anchor::Middle, &[para]);
}
