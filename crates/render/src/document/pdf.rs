//! The document as A4 pages.

use super::pages::{Band, Pages};
use super::{MARGIN, PAGE, Part, Report, TEXT_WIDTH, Table, origins, picture_scale};
use crate::RenderError;
use crate::draw::pdf::{self, Bookmark};
use crate::draw::{Drawing, Mark};
use crate::palette::Color;
use crate::text::{Align, Para, Rich, fit, flow};
use crate::view::View;
use crate::wording::Label;

const BODY_SIZE: f32 = 10.5;
const SMALL_SIZE: f32 = 9.0;
const INSET: f32 = 10.0;
/// What must fit under a heading for it to stay on the page.
const OPENING: f32 = 84.0;

struct Writer<'a> {
    view: &'a View<'a>,
    pages: Pages,
    bookmarks: Vec<Bookmark>,
}

pub fn pdf(report: &Report) -> Result<Vec<u8>, RenderError> {
    let view = report.view;
    let mut writer = Writer { view, pages: Pages::new(), bookmarks: Vec::new() };
    writer.front();
    let pictures = report.parts.iter().map(|part| Some(part.picture(view)?.0));
    let mut pictures: Vec<Option<Drawing>> = pictures.collect();
    for (at, part) in report.parts.iter().enumerate() {
        // A heading stays with its figure, even across a line that introduces it.
        let is_introduced = matches!(report.parts.get(at + 1), Some(Part::Paragraph(_)));
        let figure = pictures.get(at + 1 + usize::from(is_introduced)).and_then(Option::as_ref);
        let opening = figure.map_or(OPENING, |figure| figure_height(figure) + 24.0);
        writer.part(part, pictures[at].take(), opening);
    }
    writer.sources(&report.parts);
    let mut pages = writer.pages.finish();
    pages.iter_mut().enumerate().for_each(|(at, page)| footer(view, page, at + 1));
    pdf::write(view, view.paper_theme(), &pages, writer.bookmarks)
}

fn cited(text: &Rich, size: f32, color: Color) -> Para {
    Para::new(text.clone(), size, color)
}

fn full_width(para: &Para) -> Band {
    Band { columns: vec![(0.0, flow(para, TEXT_WIDTH))], ..Band::default() }
}

fn boxed(para: &Para, fill: Color) -> Band {
    Band {
        columns: vec![(INSET, flow(para, TEXT_WIDTH - 2.0 * INSET))],
        padding: 6.0,
        fill: Some(fill),
        rule: None,
    }
}

fn hanging(marker: String, indent: f32, size: f32, para: &Para) -> Band {
    let marker = flow(&Para::new(marker, size, Color::Accent).bold(), TEXT_WIDTH);
    Band {
        columns: vec![(2.0, marker), (indent, flow(para, TEXT_WIDTH - indent))],
        padding: 1.0,
        ..Band::default()
    }
}

/// With its caption.
fn figure_height(picture: &Drawing) -> f32 {
    picture.height * picture_scale(picture.width, picture.height) + 24.0
}

impl Writer<'_> {
    fn front(&mut self) {
        self.pages.band(&full_width(&Para::new(self.view.title(), 22.0, Color::Ink).bold()));
        let byline = full_width(&Para::new(self.view.byline(), SMALL_SIZE, Color::Muted));
        self.pages.band(&Band { padding: 6.0, rule: Some(Color::Ink), ..byline });
        for notice in self.view.notices() {
            self.pages.y += 6.0;
            self.pages.band(&boxed(&Para::new(notice, SMALL_SIZE, Color::Body), Color::Wash));
        }
        self.pages.y += 6.0;
    }

    fn heading(&mut self, text: Rich, opening: f32) {
        let title = text.plain();
        let band = full_width(&Para::new(text, 15.0, Color::Ink).bold());
        self.pages.y += 10.0;
        self.pages.make_room(band.opening_height() + opening);
        self.bookmarks.push(Bookmark { title, page: self.pages.done.len(), y: self.pages.y });
        self.pages.band(&band);
        self.pages.y += 2.0;
    }

    fn part(&mut self, part: &Part, picture: Option<Drawing>, next_opening: f32) {
        match part {
            Part::Heading(text) => self.heading(text.clone(), next_opening + 8.0),
            Part::Subheading(text) => {
                let band = full_width(&cited(text, 12.0, Color::Ink).bold());
                self.pages.y += 4.0;
                self.pages.make_room(band.opening_height() + next_opening);
                return self.pages.band(&Band { padding: 1.0, ..band });
            }
            Part::Suggestion(text) => {
                self.pages.band(&boxed(&cited(text, BODY_SIZE, Color::Body), Color::Wash));
            }
            Part::Paragraph(passage) => {
                self.pages.band(&full_width(&cited(passage, BODY_SIZE, Color::Body)))
            }
            Part::Callout(passage) => {
                self.pages.band(&boxed(&cited(passage, BODY_SIZE, Color::Ink), Color::Tint))
            }
            Part::List { ordered, items } => {
                let indent =
                    if *ordered { 14.0 + 6.0 * items.len().to_string().len() as f32 } else { 16.0 };
                for (at, item) in items.iter().enumerate() {
                    let marker = if *ordered { format!("{}.", at + 1) } else { "•".to_owned() };
                    self.pages.band(&hanging(
                        marker,
                        indent,
                        BODY_SIZE,
                        &cited(item, BODY_SIZE, Color::Body),
                    ));
                }
            }
            Part::Table(table) => {
                if let Some(chart) = &table.chart {
                    self.figure(picture, &chart.caption);
                }
                if table.is_shown() {
                    self.table(table);
                }
            }
            Part::Figure { caption, .. } => self.figure(picture, caption),
        }
        self.pages.y += 6.0;
    }

    fn figure(&mut self, picture: Option<Drawing>, caption: &Rich) {
        if let Some(picture) = picture {
            self.pages.make_room(figure_height(&picture));
            let scale = picture_scale(picture.width, picture.height);
            self.pages.picture(picture, scale);
        }
        let caption =
            flow(&cited(caption, SMALL_SIZE, Color::Muted).align(Align::Center), TEXT_WIDTH);
        self.pages.band(&Band {
            columns: vec![(TEXT_WIDTH / 2.0, caption)],
            padding: 2.0,
            ..Band::default()
        });
    }

    /// The header is repeated on each page.
    fn table(&mut self, table: &Table) {
        let widths = table.widths();
        let row = |cells: Vec<Para>, rule| {
            let mut left = 0.0;
            let columns = cells.iter().zip(&widths).map(|(cell, width)| {
                left += width;
                (left - width + 5.0, flow(cell, width - 10.0))
            });
            Band { columns: columns.collect(), padding: 4.0, fill: None, rule: Some(rule) }
        };
        let headings = table
            .header
            .iter()
            .map(|heading| Para::new(heading.as_str(), SMALL_SIZE, Color::Muted).bold());
        let header = row(headings.collect(), Color::Ink);
        for (at, cells) in table.rows.iter().enumerate() {
            let band =
                row(cells.iter().map(|cell| cited(cell, 10.0, Color::Body)).collect(), Color::Rule);
            let above = if at == 0 { header.opening_height() } else { 0.0 };
            if self.pages.make_room(above + band.opening_height()) || at == 0 {
                self.pages.band(&header);
            }
            self.pages.band(&band);
        }
        self.pages.y += 4.0;
    }

    fn sources(&mut self, parts: &[Part]) {
        let (view, origins) = (self.view, origins(self.view, parts));
        if !origins.is_empty() {
            let heading = Para::new(view.say(Label::Sources), SMALL_SIZE, Color::Muted).bold();
            self.pages.y += 12.0;
            self.pages.make_room(48.0);
            self.pages.band(&Band {
                padding: 3.0,
                rule: Some(Color::Rule),
                ..full_width(&heading)
            });
            self.pages.y += 3.0;
        }
        for origin in &origins {
            self.pages.band(&full_width(&Para::new(origin.line(view), 8.0, Color::Muted)));
        }
    }
}

fn footer(view: &View, page: &mut Drawing, number: usize) {
    for (text, x, align) in
        [(view.title(), MARGIN, Align::Left), (number.to_string(), PAGE.0 - MARGIN, Align::Right)]
    {
        let block = fit(&[Para::new(text, SMALL_SIZE, Color::Muted)], TEXT_WIDTH - 40.0, 14.0);
        page.marks.extend(block.lines().map(|line| Mark::Text {
            at: (x, PAGE.1 - 40.0),
            align,
            line: line.clone(),
        }));
    }
}
