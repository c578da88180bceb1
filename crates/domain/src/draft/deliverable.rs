//! One deliverable's Markdown: finding it in a reply, and cutting it into passages.

use super::markdown;
use super::slide::LAYOUT;
use crate::content::Deliverable;

/// One deliverable in the draft format.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Draft {
    pub deliverable: Deliverable,
    pub markdown: String,
}

impl Draft {
    /// A deck has a layout on a heading, and a diagram has nothing but diagrams and headings.
    pub fn new(markdown: &str) -> Self {
        let markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let blocks = markdown::blocks(&markdown);
        let mut body = blocks.iter().filter(|block| !block.starts_with('#')).peekable();
        let deliverable = match () {
            () if blocks.iter().any(|block| block.starts_with("## ") && LAYOUT.is_match(block)) => {
                Deliverable::Deck
            }
            () if body.peek().is_some() && body.all(|block| block.starts_with("```mermaid")) => {
                Deliverable::Diagram
            }
            () => Deliverable::Document,
        };
        Self { deliverable, markdown }
    }

    /// Without what a model says around its draft. `None` if the reply is no draft at all.
    pub fn in_reply(deliverable: Deliverable, reply: &str) -> Option<Self> {
        let lines: Vec<_> = reply.trim().lines().collect();
        let is_start = |line: &&str| line.starts_with('#') || line.starts_with("```mermaid");
        let start = lines.iter().position(is_start).unwrap_or(0);
        let is_fenced = lines[..start].iter().any(|line| line.starts_with("```"));
        let end = lines
            .iter()
            .rposition(|line| line.trim() == "```")
            .filter(|end| is_fenced && *end > start);
        let draft =
            Self { deliverable, markdown: lines[start..end.unwrap_or(lines.len())].join("\n") };
        let is_draft = lines.iter().any(|line| is_start(line) || line.contains("]("));
        (is_draft && draft.has_a_body()).then_some(draft)
    }

    pub fn has_a_body(&self) -> bool {
        let blocks = markdown::blocks(&self.markdown);
        match self.deliverable {
            Deliverable::Document => blocks.iter().any(|block| !block.starts_with('#')),
            Deliverable::Deck => blocks.iter().any(|block| block.starts_with("## ")),
            Deliverable::Diagram => blocks.iter().any(|block| block.starts_with("```mermaid")),
        }
    }

    pub(super) fn passages(&self) -> Vec<String> {
        let blocks = markdown::blocks(&self.markdown).into_iter();
        let mut passages: Vec<String> = Vec::new();
        for block in blocks {
            let opens_a_slide = block.starts_with("# ") || block.starts_with("## ");
            match passages.last_mut() {
                Some(slide) if self.deliverable == Deliverable::Deck && !opens_a_slide => {
                    *slide += &format!("\n\n{block}")
                }
                _ => passages.push(block.to_owned()),
            }
        }
        passages
    }
}
