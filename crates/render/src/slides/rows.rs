//! Any items as the rows of a native table.

use domain::content::{Item, Text};

use super::frame::BODY;
use super::page::Page;
use super::table::{self, Column, HEADER_HEIGHT};
use crate::palette::Color;
use crate::text::Para;
use crate::view::State;
use crate::wording::Label;

const TALLEST_ROW: f32 = 88.0;

pub fn draw(page: &mut Page) {
    let items = page.items;
    if items.is_empty() {
        return page.nothing_to_show();
    }
    let column =
        |heading, limit, text: fn(&Item) -> &Text, style: fn(Para) -> Para, (size, color)| {
            let cell = |item| style(page.para(text(item), size, color).down_to(14.0));
            let used = items.iter().any(|item| page.has(text(item)));
            used.then(|| Column { heading, limit, cells: items.iter().map(cell).collect() })
        };
    let columns = [
        column(Label::Item, Some(220.0), |item| &item.label, Para::bold, (18.0, Color::Accent)),
        column(Label::Content, None, |item| &item.head, Para::bold, (20.0, Color::Ink)),
        column(Label::Note, None, |item| &item.detail, |para| para, (16.0, Color::Body)),
    ];
    let columns: Vec<_> = columns.into_iter().flatten().collect();
    if columns.is_empty() {
        return page.nothing_to_show();
    }
    let disputed: Vec<_> =
        items.iter().map(|item| page.state(item) == Some(State::Disputed)).collect();
    let height = BODY.h.min(HEADER_HEIGHT + TALLEST_ROW * items.len() as f32);
    table::draw(page, BODY.split_top(height, 0.0).0, &columns, &disputed);
}
