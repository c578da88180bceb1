//! The document as a page for an office suite to build from its own blocks.

use domain::content::page::{self, BYLINE, Element, Entry, Line, Page, Tone, Words};
use domain::content::{Body, Diagram};

use super::{Part, Passage, TEXT_WIDTH, Table, part};
use crate::diagram::board;
use crate::palette::Color;
use crate::text::Rich;
use crate::view::{Reference, State, View};
use crate::wording::Label;

/// Diagrams that no block places stand before the sources, so a page needs no document.
pub fn page(view: &View) -> Page {
    let mut entries = vec![entry(BYLINE, Element::Paragraph(toned(view.byline(), Tone::Muted)))];
    let asides = view.notices().into_iter().map(|text| Element::Aside(toned(text, Tone::Plain)));
    entries.extend(numbered("notice", asides));

    let document = view.content.document.as_ref();
    for section in document.iter().flat_map(|document| &document.sections) {
        let heading = view.rich(&section.heading);
        if !heading.is_blank() {
            entries.push(entry(&section.id, Element::Heading(line(&heading))));
        }
        for block in &section.blocks {
            let shown = part(view, &block.body).map(|part| shown(view, &block.id, &part));
            entries.extend(shown.into_iter().flatten());
        }
    }

    let is_placed = |diagram: &Diagram| {
        let mut blocks = document.iter().flat_map(|document| document.blocks());
        blocks.any(|block| matches!(&block.body, Body::Diagram(id) if *id == diagram.id))
    };
    for diagram in view.content.diagrams.iter().filter(|diagram| !is_placed(diagram)) {
        let heading = Element::Heading(line(&view.rich(&diagram.title)));
        entries.push(entry(&format!("{}.heading", diagram.id), heading));
        let figure = part(view, &Body::Diagram(diagram.id.clone()));
        entries.extend(figure.iter().flat_map(|figure| shown(view, &diagram.id, figure)));
    }

    let references = view.references();
    if !references.is_empty() {
        let heading = toned(view.say(Label::Sources), Tone::Plain);
        entries.push(entry("sources", Element::Heading(heading)));
        entries.extend(numbered("source", references.iter().map(|cited| source(view, cited))));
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
        Part::Paragraph(passage) => vec![entry(id, Element::Paragraph(cited(passage)))],
        Part::Callout(passage) => vec![entry(id, Element::Callout(cited(passage)))],
        Part::List { ordered, items } => {
            let item = if *ordered { Element::Step } else { Element::Bullet };
            numbered(id, items.iter().map(cited).map(item))
        }
        Part::Table(rows) => vec![entry(id, Element::Table(table(rows)))],
        Part::Figure { diagram, .. } if diagram.nodes.is_empty() => Vec::new(),
        Part::Figure { diagram, caption } => {
            let text = caption.text.0.iter().map(|piece| piece.clone().color(Color::Muted));
            let caption = Passage { text: text.collect(), cites: caption.cites.clone() };
            vec![
                entry(id, Element::Board(board(view, diagram))),
                entry(&format!("{id}.caption"), Element::Paragraph(cited(&caption))),
            ]
        }
    }
}

fn table(table: &Table) -> page::Table {
    let heading =
        |text: &String| vec![Words { text: text.clone(), bold: true, ..Words::default() }];
    let header = table.header.iter().map(heading).collect();
    let rows = table.rows.iter().map(|row| row.iter().map(cited).collect());
    page::Table {
        shares: table.widths().into_iter().map(|width| width / TEXT_WIDTH).collect(),
        rows: std::iter::once(header).chain(rows).collect(),
    }
}

fn source(view: &View, reference: &Reference) -> Element {
    let state = if reference.state == State::Disputed { Tone::Disputed } else { Tone::Muted };
    let parts = [
        toned(format!("[{}] ", reference.number), Tone::Citation),
        toned(format!("{} · ", reference.who_and_when()), Tone::Muted),
        toned(view.say_state(&reference.state), state),
        toned(" · ".into(), Tone::Muted),
        toned(view.quoted(&reference.quote), Tone::Plain),
    ];
    Element::Paragraph(parts.concat())
}

fn toned(text: String, tone: Tone) -> Line {
    vec![Words { text, tone, ..Words::default() }]
}

fn cited(passage: &Passage) -> Line {
    let mut words = line(&passage.text);
    if !passage.cites.is_empty() {
        let gap = if words.is_empty() { "" } else { " " };
        let numbers: String = passage.cites.iter().map(|number| format!("[{number}]")).collect();
        words.extend(toned(format!("{gap}{numbers}"), Tone::Citation));
    }
    words
}

pub fn line(text: &Rich) -> Line {
    let words = text.0.iter().map(|piece| Words {
        text: piece.text.clone(),
        bold: piece.bold == Some(true),
        struck: piece.strike,
        tone: match piece.color {
            Some(Color::AmberText) => Tone::Disputed,
            Some(Color::Muted) => Tone::Muted,
            _ => Tone::Plain,
        },
    });
    words.collect()
}
