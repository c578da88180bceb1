//! The document with its references resolved, which Markdown, Word, PDF and HTML each print.

mod board;
mod docx;
mod page;
mod pages;
mod passage;
mod pdf;

use std::collections::HashSet;

use askama::Template;
use domain::content::{Body, Diagram, Exhibit, Item, Layout, Slide, Text};

pub use self::docx::docx;
pub use self::page::{line, page};
pub use self::passage::Purpose;
pub use self::pdf::pdf;
use crate::columns::{self, Column};
use crate::draw::Drawing;
use crate::origins::Origin;
use crate::palette::Color;
use crate::text::{Piece, Rich, clean, font};
use crate::view::View;
use crate::wording::Label;
use crate::{RenderError, diagram, markdown, slides};

/// A4, in points.
const PAGE: (f32, f32) = (595.3, 841.9);
const MARGIN: f32 = 60.0;
const TEXT_WIDTH: f32 = PAGE.0 - 2.0 * MARGIN;
const TALLEST_PICTURE: f32 = 600.0;

pub struct Report<'a> {
    pub view: &'a View<'a>,
    pub parts: Vec<Part<'a>>,
}

pub enum Part<'a> {
    Heading(Rich),
    Subheading(Rich),
    Paragraph(Rich),
    Callout(Rich),
    /// It begins with the word that marks it as one.
    Suggestion(Rich),
    List {
        ordered: bool,
        items: Vec<Rich>,
    },
    Table(Table),
    Figure {
        diagram: &'a Diagram,
        caption: Rich,
    },
}

/// Every row is as long as the header.
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Rich>>,
    pub chart: Option<Box<Chart>>,
}

/// A table as a picture.
pub struct Chart {
    pub slide: Slide,
    /// What it shows, with the citations of all its cells.
    pub caption: Rich,
    pub alt: String,
    /// It shows all that the table does, which a forwarded file then leaves out.
    pub replaces_table: bool,
}

#[derive(Template)]
#[template(path = "render/document.md")]
struct Markdown<'a> {
    view: &'a View<'a>,
    parts: &'a [Part<'a>],
    origins: Vec<Origin>,
}

pub fn markdown(Report { view, parts }: &Report) -> Result<String, RenderError> {
    Ok(Markdown { view, parts, origins: origins(view, parts) }.render()? + "\n")
}

impl Markdown<'_> {
    fn mermaid(&self, diagram: &Diagram) -> askama::Result<String> {
        diagram::mermaid(self.view, std::slice::from_ref(diagram)).map_err(askama::Error::custom)
    }
}

impl<'a> Report<'a> {
    pub fn new(view: &'a View<'a>, purpose: Purpose) -> Option<Self> {
        let mut parts = Vec::new();
        for section in &view.content.document.as_ref()?.sections {
            let heading = view.rich(&section.heading);
            parts.extend((!heading.is_blank()).then_some(Part::Heading(heading)));
            parts
                .extend(section.blocks.iter().filter_map(|block| part(view, purpose, &block.body)));
        }
        Some(Self { view, parts })
    }
}

impl Part<'_> {
    /// Its diagram or chart, and what stands in for that where it cannot be seen.
    fn picture(&self, view: &View) -> Option<(Drawing, String)> {
        match self {
            Self::Figure { diagram, .. } => {
                Some((diagram::drawing(view, diagram), diagram::description(view, diagram)))
            }
            Self::Table(Table { chart: Some(chart), .. }) => {
                Some((chart.drawing(view), chart.alt.clone()))
            }
            _ => None,
        }
    }

    fn texts(&self) -> Vec<&Rich> {
        match self {
            Self::Heading(text)
            | Self::Subheading(text)
            | Self::Paragraph(text)
            | Self::Callout(text)
            | Self::Suggestion(text)
            | Self::Figure { caption: text, .. } => vec![text],
            Self::List { items, .. } => items.iter().collect(),
            Self::Table(table) => table
                .rows
                .iter()
                .flatten()
                .chain(table.chart.iter().map(|chart| &chart.caption))
                .collect(),
        }
    }
}

/// The list of sources: those that the parts have a mark for.
fn origins(view: &View, parts: &[Part]) -> Vec<Origin> {
    let pieces = parts.iter().flat_map(Part::texts).flat_map(|text| &text.0);
    let marked: HashSet<usize> = pieces.filter_map(|piece| piece.cite).collect();
    view.origins(|number| marked.contains(&number))
}

fn part<'a>(view: &View<'a>, purpose: Purpose, body: &Body) -> Option<Part<'a>> {
    let passage = |text: &Text| purpose.passage(view, text);
    let list = |ordered, items: &[Text]| Part::List {
        ordered,
        items: items.iter().map(passage).collect(),
    };
    Some(match body {
        Body::Paragraph(text) => Part::Paragraph(passage(text)),
        Body::Subheading(text) => Part::Subheading(view.rich(text)),
        Body::Callout(text) => Part::Callout(passage(text)),
        Body::Suggestion(text) => {
            let word = Piece::new(&view.say(Label::Suggestion)).bold(true).color(Color::Accent);
            Part::Suggestion(Rich::from(word).then(view.say(Label::Colon)).then(passage(text)))
        }
        Body::Bullets(items) => list(false, items),
        Body::Steps(items) => list(true, items),
        Body::Table { rows, .. } if rows.iter().all(Vec::is_empty) => return None,
        Body::Table { header, rows, .. } => {
            let chart = Chart::new(view, purpose, body).map(Box::new);
            Part::Table(Table { chart, ..Table::new(view, purpose, header, rows) })
        }
        Body::Diagram(id) => {
            let diagram = view.content.diagrams.iter().find(|diagram| diagram.id == *id)?;
            let marks = purpose.marks(view.numbers(diagram.facts()));
            let mut sections = view.content.document.iter().flat_map(|whole| &whole.sections);
            let repeats_a_heading = sections.any(|section| section.heading == diagram.title);
            let words = match repeats_a_heading {
                true => Rich::from(Piece::new(&view.say(Label::Diagram(diagram.kind)))),
                false => view.rich(&diagram.title),
            };
            Part::Figure { diagram, caption: words.then(marks) }
        }
    })
}

impl Chart {
    pub fn new(view: &View, purpose: Purpose, body: &Body) -> Option<Self> {
        let slide = body.charted(view.brief)?;
        let is_whole =
            matches!(body, Body::Table { header, .. } if header.len() == slide.columns.len());
        let exhibit = Exhibit::of(&slide, view.brief);
        let series = exhibit.series().into_iter().map(|series| series.name);
        let name = clean(
            &series
                .reduce(|all, next| all + &view.say(Label::Comma) + &next)
                .unwrap_or_else(|| exhibit.columns[0].clone()),
        );
        let row = |item: &Item| {
            item.texts().into_iter().map(|cell| view.plain(cell)).collect::<Vec<_>>().join(" ")
        };
        let readings =
            slide.items.iter().map(|item| row(item).trim().to_owned()).collect::<Vec<_>>();
        Some(Self {
            alt: format!(
                "{name}{}{}",
                view.say(Label::Colon),
                readings.join(&view.say(Label::Semicolon))
            ),
            caption: Rich::from(name).then(purpose.marks(view.numbers(slide.facts()))),
            replaces_table: is_whole
                && slide.layout != Layout::Trends
                && purpose == Purpose::Forwarding,
            slide,
        })
    }

    pub fn drawing(&self, view: &View) -> Drawing {
        Drawing::of(&slides::exhibit(view, &self.slide))
    }
}

impl Table {
    /// Where a chart can be drawn.
    pub fn is_shown(&self) -> bool {
        self.chart.as_ref().is_none_or(|chart| !chart.replaces_table)
    }

    fn new(view: &View, purpose: Purpose, header: &[String], rows: &[Vec<Text>]) -> Self {
        let count = rows.iter().map(Vec::len).fold(header.len(), usize::max);
        let rows: Vec<_> = rows.iter().map(|row| purpose.row(view, row)).collect();
        let column = |at: usize| Column {
            heading: header.get(at).map(|text| clean(text)).unwrap_or_default(),
            cells: rows.iter().map(|row| row.get(at).cloned().unwrap_or_default()).collect(),
        };
        let mut columns: Vec<_> = (0..count).map(column).collect();
        if purpose == Purpose::Forwarding {
            columns = columns::fold(view, columns);
        }
        let row = |at: usize| columns.iter().map(|column| column.cells[at].clone()).collect();
        Self {
            rows: (0..rows.len()).map(row).collect(),
            chart: None,
            header: columns.into_iter().map(|column| column.heading).collect(),
        }
    }

    pub fn widths(&self) -> Vec<f32> {
        let wanted = self.header.iter().enumerate().map(|(at, heading)| {
            let cell = |row: &Vec<Rich>| font::ems(&row[at].plain(), true);
            self.rows.iter().map(cell).fold(font::ems(heading, true), f32::max).min(40.0) * 11.0
                + 18.0
        });
        columns::share(TEXT_WIDTH, &wanted.collect::<Vec<_>>())
    }
}

/// How much a diagram shrinks to suit the page and its text.
fn picture_scale(width: f32, height: f32) -> f32 {
    (TEXT_WIDTH / width).min(TALLEST_PICTURE / height).min(0.68)
}
