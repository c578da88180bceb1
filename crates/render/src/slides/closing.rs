//! What must be decided, beside the steps that follow.

use domain::content::{Item, is_gap};

use super::page::{Page, strong};
use super::table::{self, HEADER_HEIGHT, Rows};
use crate::columns;
use crate::palette::Color;
use crate::scene::{Anchor, Rect};
use crate::text::Para;
use crate::wording::Label;

const MOST_DECISIONS: usize = 3;

pub fn draw(page: &mut Page) {
    let (area, slide) = (page.takeaway(), page.slide);
    if slide.columns.is_empty() {
        return decisions(page, area, page.items);
    }
    let (shown, left_out) = slide.aside.split_at(slide.aside.len().min(MOST_DECISIONS));
    page.leave_out(left_out);
    let mut columns = columns::fold(page.view, super::rows::headed(page));
    if shown.is_empty() {
        return table::draw(page, area, columns);
    }
    // Side by side, so little would leave the page half empty.
    let (left, right) = match (shown.len(), page.items.len()) {
        (1, ..=2) => area.split_top(area.h * 0.52, 12.0),
        (1, _) => area.split_left(area.w * 0.36, 32.0),
        _ => area.split_left(area.w * 0.48, 32.0),
    };
    decisions(page, left, shown);
    // When, and then what over who.
    let size = table::size_for(page.items.len() + 1).min(if shown.len() > 1 { 18.0 } else { 20.0 });
    let first = columns.remove(0);
    let row = |at: usize| {
        let mut cells = columns
            .iter()
            .map(|column| column.cells[at].clone())
            .filter(|cell| !is_gap(&cell.plain()));
        let what = cells.next().unwrap_or_default();
        let who = cells.reduce(|all, next| all.then(" · ").then(next)).unwrap_or_default();
        vec![
            vec![
                Para::new(first.cells[at].clone(), size - 2.0, Color::Accent).down_to(14.0).bold(),
            ],
            vec![
                strong(what, size).down_to(14.0),
                Para::new(who, (size - 6.0).max(14.0), Color::Muted).down_to(12.0),
            ],
        ]
    };
    let (top, rest) = right.split_top(HEADER_HEIGHT, 0.0);
    heading(page, top, Label::NextSteps, Color::Ink);
    let rows = Rows { cells: (0..page.items.len()).map(row).collect(), ..Rows::default() };
    let when = rows.wanted()[0].min(rest.w * 0.4);
    table::place(page, rest, Rows { widths: vec![when, rest.w - when], ..rows });
}

fn heading(page: &mut Page, area: Rect, label: Label, color: Color) {
    page.scene.text(
        area.inset(10.0, 0.0),
        Anchor::Middle,
        &[page.label(label, 16.0, color).bold()],
    );
    page.scene.rule(area, area.bottom(), color, if color == Color::Accent { 2.0 } else { 1.0 });
}

fn decisions(page: &mut Page, area: Rect, items: &[Item]) {
    let (top, rest) = area.split_top(HEADER_HEIGHT, 0.0);
    heading(page, top, Label::ToDecide, Color::Accent);
    let size = if items.len() == 1 { 24.0 } else { 20.0 };
    let stack = |item: &Item| {
        vec![vec![
            page.para(&item.label, 15.0, Color::Accent).down_to(12.0).bold().indent(10.0),
            strong(page.view.rich(&item.head), size).down_to(16.0).gap(4.0).indent(10.0),
            page.para(&item.detail, (size * 0.72).max(15.0), Color::Body)
                .down_to(14.0)
                .gap(size / 3.5)
                .indent(10.0),
        ]]
    };
    let rows = Rows {
        cells: items.iter().map(stack).collect(),
        fills: vec![Some(Color::Tint); items.len()],
        ..Rows::default()
    };
    table::place(
        page,
        Rect { y: rest.y + 1.0, h: rest.h - 1.0, ..rest },
        Rows { widths: vec![rest.w], ..rows },
    );
}
