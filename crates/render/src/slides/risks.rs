//! Risks placed by likelihood and impact, beside what is done about each.

use domain::content::Level;

use super::highlight::bold_rows;
use super::page::Page;
use super::table::{self, Rows};
use crate::palette::Color;
use crate::scene::{Anchor, Form, Panel, Rect};
use crate::text::{Align, Para, Rich};
use crate::wording::Label;

const LEVELS: [Level; 3] = [Level::Low, Level::Medium, Level::High];

/// The three cells nearest the top right.
fn is_grave((likelihood, impact): (Level, Level)) -> bool {
    likelihood as u8 + impact as u8 >= 3
}

pub fn draw(page: &mut Page) {
    let area = page.room("", &[]);
    let levels: Vec<_> = (0..page.items.len()).filter_map(|row| page.exhibit.levels(row)).collect();
    let (left, right) = area.split_left(area.w * 0.38, 28.0);
    let bold = bold_rows(page);
    let marks =
        if bold.contains(&true) { bold } else { levels.iter().copied().map(is_grave).collect() };
    matrix(page, left, &levels, &marks);

    let exhibit = &page.exhibit;
    let has_owners = exhibit.rows.iter().any(|row| row.iter().skip(4).any(|cell| !cell.is_empty()));
    let size = table::size_for(levels.len()).min(18.0);
    let row = |(at, cells): (usize, &Vec<String>)| {
        let color = if marks[at] { Color::Accent } else { Color::Ink };
        let words = |cell: Option<&String>, size| {
            Para::new(cell.map_or("", String::as_str), size, Color::Body).down_to(14.0)
        };
        let mut row = vec![
            vec![Para::new((at + 1).to_string(), size, color).bold()],
            vec![
                Para::new(cells[0].as_str(), size, color).down_to(14.0).bold(),
                words(cells.get(3), size - 2.0).gap(2.0),
            ],
        ];
        row.extend(
            has_owners.then(|| cells[4..].iter().map(|cell| words(Some(cell), 15.0)).collect()),
        );
        row
    };
    let heading = |columns: &[usize]| -> (Rich, Align) {
        let names = columns.iter().filter_map(|at| exhibit.columns.get(*at)).map(String::as_str);
        (names.collect::<Vec<_>>().join(" · ").into(), Align::Left)
    };
    let mut rows =
        Rows { cells: exhibit.rows.iter().enumerate().map(row).collect(), ..Rows::default() };
    rows.header = [heading(&[]), heading(&[0, 3])]
        .into_iter()
        .chain(has_owners.then(|| heading(&[4, 5])))
        .collect();
    let owners = rows.wanted().get(2).map(|width| width.min(right.w * 0.28));
    rows.widths =
        [36.0, right.w - 36.0 - owners.unwrap_or(0.0)].into_iter().chain(owners).collect();
    table::place(page, right, rows);
}

fn matrix(page: &mut Page, area: Rect, levels: &[(Level, Level)], marks: &[bool]) {
    let name = |page: &Page, level| page.label(Label::Level(level), 14.0, Color::Muted);
    let margin = name(page, Level::Medium)
        .width()
        .max(page.label(Label::Impact, 14.0, Color::Ink).bold().width())
        + 8.0;
    let (top, rest) = area.split_top(table::HEADER_HEIGHT, 0.0);
    let (rest, foot) = rest.split_bottom(44.0, 2.0);
    let (names, grid) = rest.split_left(margin, 0.0);
    let foot = Rect { x: grid.x, w: grid.w, ..foot }.rows(2, 0.0);
    page.scene.text(top, Anchor::Middle, &[page.label(Label::Impact, 14.0, Color::Ink).bold()]);
    page.scene.text(
        foot[1],
        Anchor::Middle,
        &[page.label(Label::Likelihood, 14.0, Color::Ink).bold().align(Align::Center)],
    );
    for (level, (beside, under)) in
        LEVELS.into_iter().zip(names.rows(3, 3.0).into_iter().rev().zip(foot[0].columns(3, 3.0)))
    {
        page.scene.text(beside, Anchor::Middle, &[name(page, level)]);
        page.scene.text(under, Anchor::Middle, &[name(page, level).align(Align::Center)]);
    }
    for (impact, band) in LEVELS.into_iter().zip(grid.rows(3, 3.0).into_iter().rev()) {
        for (likelihood, cell) in LEVELS.into_iter().zip(band.columns(3, 3.0)) {
            let own = (likelihood, impact);
            page.scene.fill(cell, if is_grave(own) { Color::Tint } else { Color::Wash });
            let numbers: Vec<_> = levels
                .iter()
                .zip(1..)
                .filter(|(other, _)| **other == own)
                .map(|(_, number): (_, usize)| number)
                .collect();
            let across = if numbers.len() > 4 { 3 } else { 2 };
            let size = (cell.w / across as f32 - 2.0).min(cell.h / 2.0 - 2.0).min(32.0);
            let lines = Rect::around(
                cell.center(),
                cell.w,
                (size + 2.0) * numbers.len().div_ceil(across) as f32,
            );
            for (numbers, line) in
                numbers.chunks(across).zip(lines.rows(numbers.len().div_ceil(across), 0.0))
            {
                let places = Rect::around(line.center(), (size + 2.0) * numbers.len() as f32, size)
                    .columns(numbers.len(), 0.0);
                for (number, place) in numbers.iter().zip(places) {
                    let text = Para::new(number.to_string(), 16.0, Color::Surface)
                        .down_to(11.0)
                        .bold()
                        .align(Align::Center);
                    let panel = Panel::text(
                        Rect::around(place.center(), size, size),
                        Anchor::Middle,
                        &[text],
                    );
                    page.scene.add(Panel {
                        form: Form::Ellipse,
                        fill: Some(if marks[number - 1] { Color::Accent } else { Color::Muted }),
                        ..panel
                    });
                }
            }
        }
    }
}
