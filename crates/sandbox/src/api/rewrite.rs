//! Changing the words of a document's blocks, by the API or by hand.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::blocks::{BAD_PARAM, check_text, holds_text};
use super::docx::{find_mut, not_found};
use super::{Answered, Call};
use crate::card::items;
use crate::refusal::{ensure, invalid, valid};
use crate::{Block, Document, Tenant};

fn comments(elements: &Value) -> impl Iterator<Item = &Value> {
    let styles = items(elements).iter().map(|element| &element["text_run"]["text_element_style"]);
    styles.flat_map(|style| items(&style["comment_ids"]))
}

/// All or nothing. Of the kinds of update, the sandbox has `update_text_elements`.
pub(super) fn batch(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.edit_document(call, |document| {
        let requests = items(&call.body["requests"]);
        valid((1..=200).contains(&requests.len()), "requests")?;
        let (mut changed, mut seen) = (document.clone(), HashSet::new());
        for request in requests {
            let id = request["block_id"].as_str().ok_or_else(|| invalid("block_id"))?;
            ensure(seen.insert(id), BAD_PARAM, "a block is updated twice")?;
            let elements = &request["update_text_elements"]["elements"];
            let new = Block::new("text", json!({"elements": elements}), Vec::new());
            check_text(&new)?;
            if id == changed.id {
                changed.title = new.text();
                continue;
            }
            let block = find_mut(&mut changed.blocks, id).ok_or_else(not_found)?;
            ensure(holds_text(block.kind), 1_770_025, "operation and block not match")?;
            let is_its_own = |id| comments(&block.payload["elements"]).any(|own| own == id);
            ensure(comments(elements).all(is_its_own), BAD_PARAM, "no such comment in this block")?;
            block.payload["elements"] = elements.clone();
        }
        *document = changed;
        let all = document.walk();
        let updated = all.iter().filter(|block| seen.contains(&*block.id));
        Ok(json!({"blocks": updated.map(|block| block.listed(&document.id)).collect::<Value>()}))
    })
}

/// What a person does in the editor.
impl Document {
    pub fn block_mut(&mut self, id: &str) -> Option<&mut Block> {
        self.revision += 1;
        find_mut(&mut self.blocks, id)
    }

    /// A new paragraph at this position among the page's blocks. Returns its id.
    pub fn type_at(&mut self, at: usize, text: &str) -> String {
        let mut block = Block::blank();
        block.retype(text);
        self.revision += 1;
        self.blocks.insert(at, block);
        self.blocks[at].id.clone()
    }
}

impl Block {
    pub fn retype(&mut self, text: &str) {
        self.payload["elements"] = json!([{"text_run": {"content": text}}]);
    }
}
