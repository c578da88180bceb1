//! Workstreams with a rating each, as a coloured dot beside its word.

use super::highlight::bold_rows;
use super::page::Page;
use super::table::{self, Rows};
use crate::columns;
use crate::palette::Color;
use crate::text::{Piece, Rich};

/// The first that a rating starts with gives its colours. Any other is grey.
const RATINGS: [(&[&str], Color, Color); 4] = [
    (&["完成", "已完成", "done", "complete"], Color::Accent, Color::Accent),
    (
        &[
            "滞后",
            "逾期",
            "延期",
            "延误",
            "受阻",
            "阻塞",
            "未达",
            "红",
            "late",
            "overdue",
            "delayed",
            "blocked",
            "behind",
            "off track",
            "missed",
            "red",
        ],
        Color::Red,
        Color::Red,
    ),
    (
        &["关注", "需关注", "有风险", "风险", "黄", "at risk", "watch", "amber", "yellow"],
        Color::Amber,
        Color::AmberText,
    ),
    (&["正常", "达标", "绿", "on track", "green"], Color::Green, Color::Green),
];

pub fn draw(page: &mut Page) {
    if page.slide.columns.len() < 2 {
        return super::rows::draw(page);
    }
    let (area, mut columns) = (page.room("", &[]), super::rows::headed(page));
    for cell in columns[1].cells.iter_mut().filter(|cell| !cell.is_blank()) {
        let word = cell.plain();
        let rating = RATINGS
            .iter()
            .find(|(words, ..)| words.iter().any(|own| word.to_lowercase().starts_with(own)));
        let (dot, ink) = rating.map_or((Color::Pale, Color::Body), |(_, dot, ink)| (*dot, *ink));
        *cell =
            Rich::from(Piece::new("● ").color(dot)).then(Piece::new(&word).color(ink).bold(true));
    }
    let rows = Rows::within(
        area.w,
        &columns::fold(page.view, columns),
        &bold_rows(page),
        table::size_for(page.items.len()).min(18.0),
    );
    table::place(page, table::trimmed(area, page.items.len()), rows);
}
