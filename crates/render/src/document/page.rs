//! The document as a page for an office suite to build from its own blocks.

use domain::content::page::{self, BYLINE, Element, Entry, Line, Page, Tone, Words};
use domain::content::{Body, Diagram};

use super::{Part, Purpose, TEXT_WIDTH, Table, origins, part};
use crate::diagram::board;
use crate::palette::Color;
use crate::text::Rich;
use crate::view::View;
use crate::wording::Label;

/// Diagrams that no block places stand before the sources, so a page needs no document.
pub fn page(view: &View) -> Page {
    let mut entries = vec![entry(BYLINE, Element::Paragraph(toned(view.byline(), Tone::Muted)))];
    let asides = view.notices().into_iter().map(|text| Element::Aside(toned(text, Tone::Plain)));
    entries.extend(numbered("notice", asides));

    let mut parts = Vec::new();
    let document = view.content.document.as_ref();
    for section in document.iter().flat_map(|document| &document.sections) {
        let heading = view.rich(&section.heading);
        if !heading.is_blank() {
            entries.push(entry(&section.id, Element::Heading(line(&heading))));
        }
        for block in &section.blocks {
            let part = part(view, Purpose::Forwarding, &block.body);
            entries.extend(part.iter().flat_map(|part| shown(view, &block.id, part)));
            parts.extend(part);
        }
    }

    let is_placed = |diagram: &Diagram| {
        let mut blocks = document.iter().flat_map(|document| document.blocks());
        blocks.any(|block| matches!(&block.body, Body::Diagram(id) if *id == diagram.id))
    };
    for diagram in view.content.diagrams.iter().filter(|diagram| !is_placed(diagram)) {
        let heading = Element::Heading(line(&view.rich(&diagram.title)));
        entries.push(entry(&format!("{}.heading", diagram.id), heading));
        let figure = part(view, Purpose::Forwarding, &Body::Diagram(diagram.id.clone()));
        entries.extend(figure.iter().flat_map(|figure| shown(view, &diagram.id, figure)));
        parts.extend(figure);
    }

    let origins = origins(view, &parts);
    if !origins.is_empty() {
        let heading = toned(view.say(Label::Sources), Tone::Plain);
        entries.push(entry("sources", Element::Heading(heading)));
        let lines = origins.iter().map(|origin| toned(origin.line(view), Tone::Muted));
        entries.extend(numbered("source", lines.map(Element::Paragraph)));
    }
    Page { title: view.title(), entries }
}

fn entry(id: &str, element: Element) -> Entry {
    Entry { id: id.to_owned(), element }
}

fn numbered(id: &str, elements: impl Iterator<Item = Element>) -> Vec<Entry> {
    elements.zip(1..).map(|(element, at)| Entry { id: format!("{id}.{at}"), element }).collect()
}

fn shown(view: &View, id: &str, part: &Part) -> Vec<Entry> {
    match part {
        Part::Heading(text) => vec![entry(id, Element::Heading(line(text)))],
        Part::Subheading(text) => vec![entry(id, Element::Subheading(line(text)))],
        Part::Paragraph(text) => vec![entry(id, Element::Paragraph(line(text)))],
        Part::Callout(text) => vec![entry(id, Element::Callout(line(text)))],
        Part::Suggestion(text) => vec![entry(id, Element::Aside(line(text)))],
        Part::List { ordered, items } => {
            let item = if *ordered { Element::Step } else { Element::Bullet };
            numbered(id, items.iter().map(line).map(item))
        }
        Part::Table(rows) => {
            let board =
                rows.chart.as_ref().and_then(|chart| super::board::board(view, &chart.slide));
            let board = board.map(|board| entry(&format!("{id}.chart"), Element::Board(board)));
            board.into_iter().chain([entry(id, Element::Table(table(rows)))]).collect()
        }
        Part::Figure { diagram, .. }
            if diagram.nodes.is_empty() && diagram.figures().is_empty() =>
        {
            Vec::new()
        }
        Part::Figure { diagram, caption } => {
            let caption = caption.0.iter().map(|piece| piece.clone().color(Color::Muted)).collect();
            vec![
                entry(id, Element::Board(board(view, diagram))),
                entry(&format!("{id}.caption"), Element::Paragraph(line(&caption))),
            ]
        }
    }
}

fn table(table: &Table) -> page::Table {
    let heading =
        |text: &String| vec![Words { text: text.clone(), bold: true, ..Words::default() }];
    let header = table.header.iter().map(heading).collect();
    let rows = table.rows.iter().map(|row| row.iter().map(line).collect());
    page::Table {
        shares: table.widths().into_iter().map(|width| width / TEXT_WIDTH).collect(),
        rows: std::iter::once(header).chain(rows).collect(),
    }
}

fn toned(text: String, tone: Tone) -> Line {
    vec![Words { text, tone, ..Words::default() }]
}

pub fn line(text: &Rich) -> Line {
    let words = text.0.iter().map(|piece| Words {
        text: piece.text.clone(),
        bold: piece.bold == Some(true),
        struck: false,
        tone: match piece.color {
            _ if piece.cite.is_some() => Tone::Citation,
            Some(Color::Muted) => Tone::Muted,
            _ => Tone::Plain,
        },
    });
    words.collect()
}
