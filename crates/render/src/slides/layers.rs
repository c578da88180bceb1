//! A system as layers, each with its parts side by side.

use super::highlight::bold_rows;
use super::page::Page;
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Stroke};
use crate::text::{Align, Para};

const MOST_PARTS: usize = 6;

pub fn draw(page: &mut Page) {
    let (area, marks) = (page.room("", &[]), bold_rows(page));
    for ((row, band), is_marked) in
        page.exhibit.rows.clone().iter().zip(area.rows(marks.len(), 10.0)).zip(marks)
    {
        let (name, rest) = band.split_left(144.0, 0.0);
        let (fill, ground) =
            if is_marked { (Color::Brand, Color::Tint) } else { (Color::Night, Color::Wash) };
        let boxed = |rect: Rect, para: Para| {
            let text = Panel::text(
                rect.inset(8.0, 2.0),
                Anchor::Middle,
                &[para.down_to(14.0).align(Align::Center)],
            );
            Panel { rect, padding: (8.0, 2.0), ..text }
        };
        page.scene.add(Panel {
            fill: Some(fill),
            ..boxed(name, Para::new(row[0].as_str(), 18.0, Color::White).bold())
        });
        page.scene.fill(rest, ground);
        let cells = row[1..]
            .iter()
            .flat_map(|cell| cell.split(['、', '，', '；']))
            .flat_map(|part| part.split(", "));
        let mut parts: Vec<_> = cells.map(str::trim).filter(|part| !part.is_empty()).collect();
        page.scene
            .cut
            .extend(parts.split_off(parts.len().min(MOST_PARTS)).into_iter().map(str::to_owned));
        let inside = rest.inset(12.0, (rest.h * 0.14).max(rest.h / 2.0 - 36.0));
        for (part, place) in parts.iter().zip(inside.columns(parts.len(), 10.0)) {
            let stroke =
                Some(Stroke::solid(if is_marked { Color::Accent } else { Color::Pale }, 1.0));
            let words = Para::new(*part, 17.0, Color::Ink);
            page.scene.add(Panel { fill: Some(Color::Surface), stroke, ..boxed(place, words) });
        }
    }
}
