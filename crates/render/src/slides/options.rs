//! Options in columns, against the criteria that they share. The one whose heading is bold stands out.

use domain::content::{Item, Text};

use super::highlight::bold_rows;
use super::page::Page;
use super::table::{self, Rows, Stress};
use crate::palette::Color;
use crate::text::{Align, Para};

pub fn draw(page: &mut Page) {
    let (view, columns) = (page.view, &page.slide.columns);
    if columns.len() < 2 {
        return super::rows::draw(page);
    }
    let area = page.room("", &[]);
    let is_one = columns[1..].iter().filter(|name| name.is_bold()).count() == 1;
    let chosen = columns.iter().rposition(Text::is_bold).filter(|_| is_one);
    let marks = bold_rows(page);
    let cell = |at: usize, text: Option<&Text>, is_marked: bool, size: f32| {
        let words = text
            .map(|text| view.rich(text))
            .filter(|words| !words.is_blank())
            .unwrap_or_else(|| "–".into());
        let para = match at {
            _ if is_marked => Para::new(words, size, Color::Accent).bold(),
            0 => Para::new(words, size, Color::Ink).bold(),
            _ if Some(at) == chosen => Para::new(words, size, Color::Ink).bold(),
            _ => Para::new(words, size, Color::Body),
        };
        vec![para.down_to(14.0).lines(2)]
    };
    let row = |item: &Item, is_marked: bool, size| {
        (0..columns.len()).map(|at| cell(at, item.cell(at), is_marked, size)).collect()
    };
    let rows_at = |size: f32| Rows {
        header: columns.iter().map(|name| (view.rich(name), Align::Left)).collect(),
        cells: page.items.iter().zip(&marks).map(|(item, mark)| row(item, *mark, size)).collect(),
        fills: marks.iter().map(|is_marked| is_marked.then_some(Color::Tint)).collect(),
        stress: chosen.map_or(Stress::Headings, Stress::Column),
        ..Rows::default()
    };
    let mut rows = Rows::largest(area.w, table::size_for(page.items.len()), rows_at);
    let wanted = rows.wanted();
    let first = wanted[0].clamp(area.w * 0.16, area.w * 0.24);
    let even = (area.w - first) / (columns.len() - 1) as f32;
    rows.widths = match wanted[1..].iter().all(|width| *width <= even) {
        true => std::iter::once(first).chain(vec![even; columns.len() - 1]).collect(),
        false => crate::columns::share(area.w, &wanted),
    };
    table::place(page, table::trimmed(area, page.items.len()), rows);
}
