//! Key figures, set large: a few in rows beside what they mean, and more in a grid.

use domain::content::Item;

use super::highlight::bold_rows;
use super::page::Page;
use super::table::{self, Rows};
use super::values::{is_figure, large};
use crate::columns;
use crate::palette::Color;
use crate::scene::Anchor;
use crate::text::Para;

const MOST_ROWS: usize = 3;

pub fn draw(page: &mut Page) {
    let items = page.items;
    if items.is_empty() {
        return page.nothing_to_show();
    }
    let (area, marks) = (page.takeaway(), bold_rows(page));
    let subject = marks.iter().position(|is_marked| *is_marked).unwrap_or(0);
    let (size, text) = match items.len() {
        1 => (120.0, 28.0),
        2 => (80.0, 24.0),
        3 => (60.0, 22.0),
        4 => (52.0, 18.0),
        _ => (44.0, 17.0),
    };
    let parts = |(at, item): (usize, &Item)| {
        let value = page.value(item);
        let words = page.with_rivals(&value);
        [
            Para::new(page.name(item), text, Color::Ink).down_to(14.0).bold().lines(1),
            large(
                &words,
                is_figure(&words),
                size,
                if at == subject { Color::Accent } else { Color::Ink },
            ),
            Para::new(
                value.described(page.view.rich(&item.detail)),
                (text - 4.0).max(16.0),
                Color::Body,
            )
            .down_to(14.0)
            .gap(4.0),
        ]
    };
    let parts = items.iter().enumerate().map(parts);
    if (2..=MOST_ROWS).contains(&items.len()) {
        let cells = parts
            .map(|[name, value, detail]| vec![vec![value], vec![name], vec![detail]])
            .collect();
        let rows = Rows { cells, ..Rows::default() };
        let wanted = rows.wanted();
        let value = (wanted[0] + 24.0).clamp(area.w * 0.3, area.w * 0.44);
        let rest = columns::share(area.w - value, &wanted[1..]);
        page.scene.rule(area, area.y, Color::Ink, 1.0);
        table::place(page, area, Rows { widths: [vec![value], rest].concat(), ..rows });
        return;
    }
    let stacks: Vec<_> = parts.map(Vec::from).collect();
    let across = items.len().div_ceil(2);
    let places = area
        .rows(items.len().div_ceil(across), 8.0)
        .into_iter()
        .flat_map(|row| row.columns(across, 32.0));
    let places: Vec<_> = places.take(items.len()).collect();
    for (at, place) in places.iter().enumerate() {
        page.scene.rule(
            *place,
            place.y,
            if at == subject { Color::Accent } else { Color::Ink },
            1.0,
        );
    }
    page.scene.texts(places.iter().map(|place| place.inset(0.0, 6.0)), Anchor::Middle, &stacks);
}
