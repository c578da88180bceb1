//! Documents, whiteboards and slides, and who may open them.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::{Person, Tenant};

#[derive(Debug, Clone)]
pub struct Document {
    pub id: String,
    pub title: String,
    pub url: String,
    pub revision: i64,
    /// The children of the page block.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub id: String,
    /// The key of its payload: `text`, `heading1`, `bullet`, `table`, `table_cell`, `board`...
    pub kind: &'static str,
    /// What the API holds under that key, such as `elements`, `property` or `token`.
    pub payload: Value,
    pub children: Vec<Block>,
}

#[derive(Debug, Clone)]
pub struct Board {
    pub id: String,
    pub document_id: String,
    /// As the API lists them.
    pub nodes: Vec<Value>,
    /// Imported PlantUML or Mermaid, which the sandbox does not lay out.
    pub sources: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Slides {
    pub id: String,
    pub title: String,
    pub url: String,
    /// The imported PPTX.
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, Default)]
pub struct Sharing {
    /// `view`, `edit` or `full_access`, by open_id or chat id.
    pub grants: HashMap<String, String>,
    /// The `link_share_entity`. Until one is set, the link opens nothing.
    pub link: Option<String>,
    /// A person made it, so the app too needs a grant.
    pub personal: bool,
}

impl Block {
    fn elements(&self) -> impl Iterator<Item = &Value> {
        self.payload["elements"].as_array().into_iter().flatten()
    }

    /// Its own words, without its children's.
    pub fn text(&self) -> String {
        self.elements().filter_map(|element| element["text_run"]["content"].as_str()).collect()
    }

    /// The decoded URLs of its links.
    pub fn links(&self) -> Vec<String> {
        self.elements()
            .filter_map(|element| element["text_run"]["text_element_style"]["link"]["url"].as_str())
            .map(|url| percent_decode_str(url).decode_utf8_lossy().into_owned())
            .collect()
    }

    /// It and all below it, in reading order.
    pub fn walk(&self) -> Vec<&Block> {
        std::iter::once(self).chain(self.children.iter().flat_map(Block::walk)).collect()
    }
}

impl Document {
    /// Every block, in reading order.
    pub fn walk(&self) -> Vec<&Block> {
        self.blocks.iter().flat_map(Block::walk).collect()
    }

    /// A line for each block that has words, in reading order. The title is not among them.
    pub fn text(&self) -> String {
        let lines = self.walk().into_iter().map(Block::text).filter(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn headings(&self) -> Vec<String> {
        self.walk()
            .into_iter()
            .filter(|block| block.kind.starts_with("heading"))
            .map(Block::text)
            .collect()
    }
}

impl Tenant {
    /// `token` is that of a document, of slides, or of a board, which goes by its document.
    pub fn can_open(&self, person: &Person, token: &str) -> bool {
        self.allows(
            person,
            token,
            &[
                "view",
                "edit",
                "full_access",
                "tenant_readable",
                "tenant_editable",
                "anyone_readable",
                "anyone_editable",
            ],
        )
    }

    pub fn can_edit(&self, person: &Person, token: &str) -> bool {
        self.allows(person, token, &["edit", "full_access", "tenant_editable", "anyone_editable"])
    }

    fn allows(&self, person: &Person, token: &str, enough: &[&str]) -> bool {
        let board = self.boards.iter().find(|board| board.id == token);
        let Some(sharing) = self.sharing.get(board.map_or(token, |board| &board.document_id))
        else {
            return false;
        };
        let covers = |id: &String| {
            *id == person.open_id
                || self.chats.get(id).is_some_and(|chat| chat.members.contains(person))
        };
        let granted = sharing.grants.iter().filter(|(id, _)| covers(id)).map(|(_, right)| right);
        granted.chain(&sharing.link).any(|right| enough.contains(&right.as_str()))
    }
}
