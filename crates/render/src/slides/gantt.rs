//! Tasks as bars on a calendar. One with a single day is a milestone.

use crate::calendar::Calendar;

use super::highlight::highlighted;
use super::page::Page;
use super::table::{self, HEADER_HEIGHT, Rows};
use crate::columns::{self, Column};
use crate::palette::Color;
use crate::scene::{Anchor, Form, Panel, Rect};
use crate::text::{Align, Para};

const LABEL_HEIGHT: f32 = 18.0;

pub fn draw(page: &mut Page) {
    let (area, marks) = (page.room("", &[]), highlighted(page));
    let all = || (0..marks.len()).flat_map(|row| page.exhibit.days(row));
    let dated: Vec<usize> = all().map(|(column, _)| *column).collect();

    let columns =
        columns::fold(page.view, page.columns_but(&dated).map(Column::of_words).collect());
    let rows = Rows { fills: Vec::new(), ..Rows::of_columns(columns, &marks, 16.0) };
    let (left, right) = area.split_left(rows.wanted().iter().sum::<f32>().min(area.w * 0.44), 0.0);
    let Some(calendar) = Calendar::of(all().map(|(_, day)| *day), right.inset(12.0, 0.0)) else {
        return;
    };
    let bands = table::place(page, left, rows);
    calendar.draw(&mut page.scene, page.view, right, HEADER_HEIGHT);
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
    let mut words = words.join(" – ");
    // The first date's year does for both.
    if let [(_, from), (_, to)] = *page.exhibit.days(row)
        && from.year() == to.year()
    {
        words = words
            .replace(&format!("– {}年", to.year()), "– ")
            .replace(&format!(" {} –", from.year()), " –")
            .replace(", –", " –");
    }
    let days: Vec<_> = page.exhibit.days(row).iter().map(|(_, day)| *day).collect();
    let Some((form, rect)) = calendar.mark(&days, band.center().1, (band.h * 0.3).min(11.0)) else {
        let words = Para::new(words, 14.0, Color::Muted);
        return page.scene.text(band.inset(16.0, 0.0), Anchor::Middle, &[words]);
    };
    let grey = if form == Form::Diamond { Color::Ink } else { Color::Pale };
    page.scene
        .add(Panel { form, ..Panel::filled(rect, if is_marked { Color::Accent } else { grey }) });
    let label = |color| Para::new(words.as_str(), 14.0, color).down_to(11.0).lines(1);
    let outside = if is_marked { label(Color::Accent).bold() } else { label(Color::Body) };
    let (before, after) = (rect.x - band.x - 8.0, band.right() - rect.right() - 8.0);
    let width = outside.width();
    let (room, para, x) = if after >= width.min(before.max(rect.w)) {
        (Rect { x: rect.right() + 8.0, w: after, ..band }, outside, rect.right() + 8.0)
    } else if before >= width.min(rect.w) {
        (Rect { w: before, ..band }, outside.align(Align::Right), rect.x - 8.0 - width.min(before))
    } else {
        let inside =
            label(if is_marked { Color::Surface } else { Color::Ink }).align(Align::Center);
        return page.scene.text(Rect { x: rect.x, w: rect.w, ..band }, Anchor::Middle, &[inside]);
    };
    // No line of the calendar may cross its words.
    let ground =
        Rect::new(x, band.center().1 - LABEL_HEIGHT / 2.0, width.min(room.w), LABEL_HEIGHT);
    page.scene.fill(ground, Color::Surface);
    page.scene.text(room, Anchor::Middle, &[para]);
}
