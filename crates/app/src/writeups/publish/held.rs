//! What the bot wrote into a document, kept to tell its own words from people's.

use std::collections::HashMap;

use domain::content::page::{Element, Entry, Line, Words};
use serde::{Deserialize, Serialize};

use super::drawing::Drawing;
use crate::hash;
use crate::ports::{LiveBlock, Placed};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Heading,
    Subheading,
    Paragraph,
    Callout,
    Aside,
    Bullet,
    Step,
    Table,
    Board,
}

/// One entry. Its ids are empty until it is placed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Held {
    pub entry: String,
    pub kind: Kind,
    pub block: String,
    /// Lines in a row: one, except in a table.
    pub columns: usize,
    pub lines: Vec<HeldLine>,
    pub drawing: Option<Drawing>,
}

/// A block of text: a paragraph, the inside of a callout, a cell.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct HeldLine {
    pub block: String,
    /// Of its words and their styles. Empty if someone styled it as the bot cannot.
    pub hash: String,
    /// Without citation numbers, which shift from version to version.
    pub words: String,
}

/// Feishu may join or split runs, so the hash sees none of their borders.
fn line_hash(line: &Line) -> String {
    let style = |words: &Words| (words.bold, words.struck, words.tone);
    let runs: Vec<&Words> = line.iter().filter(|words| !words.text.is_empty()).collect();
    let joined = runs
        .chunk_by(|a, b| style(a) == style(b))
        .map(|alike| (style(alike[0]), alike.iter().map(|words| &*words.text).collect::<String>()));
    hash::short(hash::text_of(&joined.collect::<Vec<_>>()))
}

impl HeldLine {
    pub fn new(block: &str, line: &Line) -> Self {
        let words = line.iter().filter(|words| !words.is_citation());
        let words = words.map(|words| &*words.text).collect();
        Self { block: block.to_owned(), hash: line_hash(line), words }
    }

    pub fn reads_as(&self, live: &LiveBlock) -> bool {
        !live.embellished && line_hash(&live.line) == self.hash
    }
}

pub(super) fn words(lines: &[HeldLine]) -> String {
    lines.iter().map(|line| &*line.words).collect::<Vec<_>>().join("\n")
}

impl Held {
    pub fn new(Entry { id, element }: &Entry) -> Self {
        let (kind, columns) = match element {
            Element::Heading(_) => (Kind::Heading, 1),
            Element::Subheading(_) => (Kind::Subheading, 1),
            Element::Paragraph(_) => (Kind::Paragraph, 1),
            Element::Callout(_) => (Kind::Callout, 1),
            Element::Aside(_) => (Kind::Aside, 1),
            Element::Bullet(_) => (Kind::Bullet, 1),
            Element::Step(_) => (Kind::Step, 1),
            Element::Table(table) => (Kind::Table, table.shares.len().max(1)),
            Element::Board(_) => (Kind::Board, 1),
        };
        let lines = element.lines().into_iter().map(|line| HeldLine::new("", line)).collect();
        let drawing = if let Element::Board(board) = element { Some(board.into()) } else { None };
        Self { entry: id.clone(), kind, block: String::new(), columns, lines, drawing }
    }

    pub fn at(mut self, Placed { block, lines, whiteboard }: Placed) -> Self {
        self.lines.iter_mut().zip(lines).for_each(|(line, block)| line.block = block);
        Self { block, drawing: whiteboard.map(Drawing::empty), ..self }
    }

    /// What it says, by which it is known again in another version.
    pub fn words(&self) -> String {
        self.drawing.as_ref().map_or_else(|| words(&self.lines), Drawing::words)
    }

    pub fn has_the_shape_of(&self, other: &Self) -> bool {
        (self.columns, self.lines.len()) == (other.columns, other.lines.len())
    }

    /// Its place in `live`, if that block says just what it does and holds nothing more.
    pub fn found_in(&self, live: &LiveBlock) -> Option<Placed> {
        let is_board = self.kind == Kind::Board;
        let tips = if is_board { Vec::new() } else { tips(live) };
        let is_alike = is_board == live.whiteboard.is_some()
            && tips.len() == self.lines.len()
            && self.lines.iter().zip(&tips).all(|(line, tip)| line.reads_as(tip));
        is_alike.then(|| Placed {
            block: live.id.clone(),
            lines: tips.iter().map(|tip| tip.id.clone()).collect(),
            whiteboard: live.whiteboard.clone(),
        })
    }
}

fn tips(block: &LiveBlock) -> Vec<&LiveBlock> {
    if block.children.is_empty() {
        vec![block]
    } else {
        block.children.iter().flat_map(tips).collect()
    }
}

/// A document as it was just read.
pub(super) struct Live<'a> {
    page: &'a LiveBlock,
    by_id: HashMap<&'a str, &'a LiveBlock>,
}

impl<'a> Live<'a> {
    pub fn new(page: &'a LiveBlock) -> Self {
        let (mut by_id, mut unvisited) = (HashMap::new(), vec![page]);
        while let Some(block) = unvisited.pop() {
            by_id.insert(&*block.id, block);
            unvisited.extend(&block.children);
        }
        Self { page, by_id }
    }

    pub fn get(&self, block: &str) -> Option<&'a LiveBlock> {
        self.by_id.get(block).copied()
    }

    pub fn top(&self) -> &'a [LiveBlock] {
        &self.page.children
    }

    pub fn is_untouched(&self, line: &HeldLine) -> bool {
        self.get(&line.block).is_some_and(|live| line.reads_as(live))
    }

    /// Its position, if deleting it would take nothing of anyone's with it.
    pub fn removable_at(&self, held: &Held) -> Option<usize> {
        let at = self.top().iter().position(|block| block.id == held.block)?;
        let block = &self.top()[at];
        let is_discussed = tips(block).iter().any(|tip| !tip.comments.is_empty());
        held.found_in(block).filter(|_| !is_discussed).map(|_| at)
    }
}
