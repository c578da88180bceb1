//! Options in columns, against the criteria that they share. The one whose heading is bold stands out.

use domain::content::Text;

use super::page::Page;
use super::table::{self, Rows};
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
    let size = table::size_for(page.items.len() + 2);
    let cell = |at: usize, text: Option<&Text>| {
        let words = text
            .map(|text| view.rich(text))
            .filter(|words| !words.is_blank())
            .unwrap_or_else(|| "–".into());
        let para = match at {
            0 => Para::new(words, 16.0, Color::Ink).bold(),
            _ if Some(at) == chosen => Para::new(words, size, Color::Ink).bold(),
            _ => Para::new(words, size, Color::Body),
        };
        vec![para.down_to(14.0).lines(2)]
    };
    let mut rows = Rows {
        header: columns.iter().map(|name| (view.rich(name), Align::Left)).collect(),
        cells: page
            .items
            .iter()
            .map(|item| (0..columns.len()).map(|at| cell(at, item.cell(at))).collect())
            .collect(),
        // With none chosen, the names are still set large.
        column: chosen.or(Some(columns.len())),
        ..Rows::default()
    };
    let wanted = rows.wanted();
    let first = wanted[0].clamp(area.w * 0.16, area.w * 0.24);
    let even = (area.w - first) / (columns.len() - 1) as f32;
    rows.widths = match wanted[1..].iter().all(|width| *width <= even) {
        true => std::iter::once(first).chain(vec![even; columns.len() - 1]).collect(),
        false => crate::columns::share(area.w, &wanted),
    };
    table::place(page, table::trimmed(area, page.items.len()), rows);
}
