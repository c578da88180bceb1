//! A drafted document.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compose::Composer;
use crate::content::{Block, Body, Document, Section, Text};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DocumentDraft {
    #[schemars(length(min = 1, max = 12))]
    pub sections: Vec<SectionDraft>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SectionDraft {
    pub heading: String,
    #[schemars(length(max = 8))]
    pub blocks: Vec<BlockDraft>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct BlockDraft {
    pub kind: BlockKind,
    /// The text of a paragraph or callout, the items of a list, or the header of a table.
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub lines: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 40))]
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BlockKind {
    Paragraph,
    Callout,
    Bullets,
    Steps,
    Table,
}

impl Composer<'_> {
    /// `None` for a draft with nothing in it.
    pub fn document_from(&self, draft: &DocumentDraft) -> Option<Document> {
        let section = |(at, draft): (usize, &SectionDraft)| {
            let id = format!("d{}", at + 1);
            let bodies = draft.blocks.iter().filter_map(|block| self.body_from(block));
            let blocks = bodies
                .enumerate()
                .map(|(at, body)| Block { id: format!("{id}b{}", at + 1), body })
                .collect();
            Section { heading: self.bound(&draft.heading), blocks, id }
        };
        let mut document =
            Document { sections: draft.sections.iter().enumerate().map(section).collect() };
        document.blocks().next()?;
        self.place_diagrams(&mut document);
        self.supplement(&mut document);
        document.facts().next()?;
        Some(document)
    }

    pub(crate) fn body_from(&self, draft: &BlockDraft) -> Option<Body> {
        let lines: Vec<Text> = draft
            .lines
            .iter()
            .map(|line| self.bound(line))
            .filter(|line| !line.is_empty())
            .collect();
        let run_on = || self.bound(&draft.lines.join(" "));
        let body = match draft.kind {
            BlockKind::Paragraph => Body::Paragraph(run_on()),
            BlockKind::Callout => Body::Callout(run_on()),
            BlockKind::Bullets => Body::Bullets(lines),
            BlockKind::Steps => Body::Steps(lines),
            BlockKind::Table => {
                let columns = draft.rows.iter().map(Vec::len).chain([draft.lines.len()]).max()?;
                let cell = |cells: &[String], at: usize| {
                    cells.get(at).map(|cell| self.bound(cell)).unwrap_or_default()
                };
                Body::Table {
                    header: (0..columns)
                        .map(|at| cell(&draft.lines, at).plain(self.brief))
                        .collect(),
                    rows: draft
                        .rows
                        .iter()
                        .map(|row| (0..columns).map(|at| cell(row, at)).collect())
                        .collect(),
                }
            }
        };
        body.texts().iter().any(|text| !text.is_empty()).then_some(body)
    }
}
