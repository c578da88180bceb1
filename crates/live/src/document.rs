//! The document as the editor's nodes: headings and blocks in one flat run.

use std::collections::HashSet;

use domain::content::{Block, Body, Document, Layout, Section, Text};

use crate::Refused;
use crate::tree::{self, CHART, Element, Node, PARAGRAPH, element, inline, paragraph};

pub fn nodes(document: &Document) -> Vec<Node> {
    let section = |section: &Section| {
        let heading = element("heading", &[("id", &section.id)], inline(&section.heading));
        let heading = (section.id != Section::OPENING).then_some(heading);
        heading.into_iter().chain(section.blocks.iter().map(node)).collect::<Vec<_>>()
    };
    document.sections.iter().flat_map(section).collect()
}

fn node(block: &Block) -> Node {
    let each = |tag: &str, texts: &[Text]| {
        texts.iter().map(|text| element(tag, &[], vec![paragraph(text)])).collect()
    };
    let (tag, children) = match &block.body {
        Body::Paragraph(text) => (PARAGRAPH, inline(text)),
        Body::Subheading(text) => ("subheading", inline(text)),
        Body::Callout(text) => ("callout", inline(text)),
        Body::Suggestion(text) => ("suggestion", inline(text)),
        Body::Bullets(items) => ("bulletList", each("listItem", items)),
        Body::Steps(items) => ("orderedList", each("listItem", items)),
        Body::Table { header, rows, chart } => {
            let header: Vec<_> = header.iter().map(Text::words).collect();
            let rows = rows.iter().map(|row| each("tableCell", row));
            let rows = std::iter::once(each("tableHeader", &header)).chain(rows);
            let rows = rows.map(|cells| element("tableRow", &[], cells)).collect();
            let chart = chart.and_then(|layout| Some((CHART, *layout.names().first()?)));
            return element("table", &[&[("id", &*block.id)], chart.as_slice()].concat(), rows);
        }
        Body::Diagram(id) => {
            return element("diagram", &[("id", &block.id), ("diagram", id)], Vec::new());
        }
    };
    element(tag, &[("id", &block.id)], children)
}

pub fn read(nodes: &[Node]) -> Result<Document, Refused> {
    let (mut sections, mut ids) = (Vec::<Section>::new(), HashSet::new());
    for node in nodes {
        let Node::Element(Element { tag, attributes, children }) = node else {
            return Err(Refused::Malformed);
        };
        let mut id = attributes.get("id").cloned().unwrap_or_default();
        while id.is_empty() || id == Section::OPENING || !ids.insert(id.clone()) {
            id.push('+');
        }
        let body = match tag.as_str() {
            "heading" => {
                sections.push(Section { id, heading: tree::text(children)?, blocks: Vec::new() });
                continue;
            }
            PARAGRAPH => Body::Paragraph(tree::text(children)?),
            "callout" => Body::Callout(tree::text(children)?),
            "subheading" => Body::Subheading(tree::text(children)?),
            "suggestion" => Body::Suggestion(tree::text(children)?),
            "bulletList" => Body::Bullets(texts(children)?),
            "orderedList" => Body::Steps(texts(children)?),
            "table" => table(children, attributes.get(CHART).and_then(|name| Layout::named(name)))?,
            "diagram" => Body::Diagram(attributes.get("diagram").cloned().unwrap_or_default()),
            _ => return Err(Refused::Malformed),
        };
        match sections.last_mut() {
            Some(section) => section.blocks.push(Block { id, body }),
            None => sections.push(Section::opening(vec![Block { id, body }])),
        }
    }
    Ok(Document { sections })
}

fn inside(node: &Node) -> Result<&[Node], Refused> {
    match node {
        Node::Element(element) => Ok(&element.children),
        Node::Text(_) => Err(Refused::Malformed),
    }
}

/// Of list items, or of cells.
fn texts(nodes: &[Node]) -> Result<Vec<Text>, Refused> {
    nodes.iter().map(|node| tree::text(inside(node)?)).collect()
}

/// A row added beside a new column lacks that cell.
fn table(rows: &[Node], chart: Option<Layout>) -> Result<Body, Refused> {
    let mut rows: Vec<_> = rows.iter().map(|row| texts(inside(row)?)).collect::<Result<_, _>>()?;
    let columns = rows.iter().map(Vec::len).max().unwrap_or_default();
    rows.iter_mut().for_each(|row| row.resize(columns, Text::default()));
    // A header holds words alone, so a first row with a fact in it is an ordinary one.
    let header = match rows.first() {
        Some(first) if first.iter().all(|cell| cell.facts().next().is_none()) => rows.remove(0),
        _ => vec![Text::default(); columns],
    };
    Ok(Body::Table { header: header.iter().map(Text::markup).collect(), rows, chart })
}
