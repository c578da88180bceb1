//! The document as a flat run of passages, each of which is one block in Feishu.

use std::collections::HashSet;

use domain::content::{Block, Body, Document, Layout, Section, Text};
use domain::facts::Brief;

use super::held::{Held, HeldLine, Kind};

#[derive(Clone)]
pub(super) struct Passage {
    /// Of its section or block. The items of a list share one.
    pub id: String,
    pub kind: Kind,
    /// One text, except in a table, whose first row is its header. A board has its diagram's id.
    pub rows: Vec<Vec<Text>>,
    /// As in [`Body::Table`].
    pub chart: Option<Layout>,
}

impl Passage {
    pub fn line(id: &str, kind: Kind, text: Text) -> Self {
        Self { id: id.to_owned(), kind, rows: vec![vec![text]], chart: None }
    }

    /// As the entry with this id, for pairing.
    fn held(&self, entry: String, brief: &Brief) -> Held {
        let line = |text: &Text| HeldLine { words: text.plain(brief), ..HeldLine::default() };
        let lines = self.rows.iter().flatten().map(line).collect();
        Held { entry, kind: self.kind, block: String::new(), columns: 1, lines, drawing: None }
    }

    fn body(mut self) -> Body {
        if self.kind == Kind::Table {
            let header = self.rows.remove(0).iter().map(Text::markup).collect();
            return Body::Table { header, rows: self.rows, chart: self.chart };
        }
        let text = self.rows.into_iter().flatten().next().unwrap_or_default();
        match self.kind {
            Kind::Subheading => Body::Subheading(text),
            Kind::Callout => Body::Callout(text),
            Kind::Aside => Body::Suggestion(text),
            Kind::Bullet => Body::Bullets(vec![text]),
            Kind::Step => Body::Steps(vec![text]),
            Kind::Board => Body::Diagram(text.markup()),
            Kind::Paragraph | Kind::Heading | Kind::Table => Body::Paragraph(text),
        }
    }
}

pub(super) fn of(document: &Document) -> Vec<Passage> {
    let mut passages = Vec::new();
    for Section { id, heading, blocks } in &document.sections {
        if id != Section::OPENING {
            passages.push(Passage::line(id, Kind::Heading, heading.clone()));
        }
        for Block { id, body } in blocks {
            let kind = match body {
                Body::Paragraph(_) => Kind::Paragraph,
                Body::Subheading(_) => Kind::Subheading,
                Body::Callout(_) => Kind::Callout,
                Body::Suggestion(_) => Kind::Aside,
                Body::Bullets(_) => Kind::Bullet,
                Body::Steps(_) => Kind::Step,
                Body::Table { header, rows, chart } => {
                    let rows = [&[header.iter().map(Text::words).collect()], &rows[..]].concat();
                    passages.push(Passage {
                        id: id.clone(),
                        kind: Kind::Table,
                        rows,
                        chart: *chart,
                    });
                    continue;
                }
                Body::Diagram(diagram) => {
                    passages.push(Passage::line(id, Kind::Board, Text::words(diagram)));
                    continue;
                }
            };
            passages
                .extend(body.texts().into_iter().map(|text| Passage::line(id, kind, text.clone())));
        }
    }
    passages
}

/// Under the ids that a page gives them.
pub(super) fn held(passages: &[Passage], brief: &Brief) -> Vec<Held> {
    let blocks = passages.chunk_by(|a, b| a.id == b.id).flat_map(|block| block.iter().zip(1..));
    let held = blocks.map(|(passage, number): (&Passage, usize)| match passage.kind {
        Kind::Bullet | Kind::Step => passage.held(format!("{}.{number}", passage.id), brief),
        _ => passage.held(passage.id.clone(), brief),
    });
    held.collect()
}

pub(super) fn document(passages: impl IntoIterator<Item = Passage>) -> Document {
    let (mut sections, mut ids) = (vec![Section::opening(Vec::new())], HashSet::new());
    for passage in passages {
        let (mut id, kind) = (passage.id.clone(), passage.kind);
        let last = sections.len() - 1;
        let (blocks, body) = (&mut sections[last].blocks, passage.body());
        let open = blocks
            .last_mut()
            .filter(|open| open.id.trim_end_matches('+') == id.trim_end_matches('+'));
        if let (Some(Body::Bullets(items)), Body::Bullets(more))
        | (Some(Body::Steps(items)), Body::Steps(more)) =
            (open.map(|open| &mut open.body), &body)
        {
            items.extend_from_slice(more);
            continue;
        }
        while !ids.insert(id.clone()) {
            id.push('+');
        }
        match body {
            Body::Paragraph(heading) if kind == Kind::Heading => {
                sections.push(Section { id, heading, blocks: Vec::new() })
            }
            body => blocks.push(Block { id, body }),
        }
    }
    sections.retain(|section| section.id != Section::OPENING || !section.blocks.is_empty());
    Document { sections }
}
