//! The document. Renderers add the title, the byline, the notices and the numbered sources.

use serde::{Deserialize, Serialize};

use super::{Layout, Text};
use crate::facts::FactId;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub id: String,
    pub heading: Text,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub id: String,
    pub body: Body,
}

/// A sentence and a table's cell each end with the citations of their facts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    Paragraph(Text),
    /// Something that needs the reader's decision.
    Callout(Text),
    /// The writer's own advice, which nobody in the chat gave.
    Suggestion(Text),
    Subheading(Text),
    Bullets(Vec<Text>),
    Steps(Vec<Text>),
    Table {
        header: Vec<String>,
        rows: Vec<Vec<Text>>,
        /// The layout that it is drawn in, for as long as its cells suit that.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        chart: Option<Layout>,
    },
    /// The diagram with this id.
    Diagram(String),
}

impl Section {
    /// The id of what stands before the first heading.
    pub const OPENING: &str = "opening";

    pub fn opening(blocks: Vec<Block>) -> Self {
        Self { id: Self::OPENING.into(), heading: Text::default(), blocks }
    }
}

impl Body {
    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Self::Paragraph(text)
            | Self::Callout(text)
            | Self::Suggestion(text)
            | Self::Subheading(text) => vec![text],
            Self::Bullets(items) | Self::Steps(items) => items.iter_mut().collect(),
            Self::Table { rows, .. } => rows.iter_mut().flatten().collect(),
            Self::Diagram(_) => Vec::new(),
        }
    }

    /// Drops the items and rows that fail `keep`, and says whether anything is left.
    pub fn retain(&mut self, keep: impl Fn(&[Text]) -> bool) -> bool {
        match self {
            Self::Paragraph(text)
            | Self::Callout(text)
            | Self::Suggestion(text)
            | Self::Subheading(text) => return keep(std::slice::from_ref(text)),
            Self::Bullets(items) | Self::Steps(items) => {
                items.retain(|item| keep(std::slice::from_ref(item)))
            }
            Self::Table { rows, .. } => rows.retain(|row| keep(row)),
            Self::Diagram(_) => return true,
        }
        !self.texts().is_empty()
    }

    pub fn texts(&self) -> Vec<&Text> {
        match self {
            Self::Paragraph(text)
            | Self::Callout(text)
            | Self::Suggestion(text)
            | Self::Subheading(text) => vec![text],
            Self::Bullets(items) | Self::Steps(items) => items.iter().collect(),
            Self::Table { rows, .. } => rows.iter().flatten().collect(),
            Self::Diagram(_) => Vec::new(),
        }
    }
}

impl Document {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }

    pub fn facts(&self) -> impl Iterator<Item = &FactId> {
        let headings = self.sections.iter().map(|section| &section.heading);
        headings.chain(self.blocks().flat_map(|block| block.body.texts())).flat_map(Text::facts)
    }
}
