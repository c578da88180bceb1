//! Making, editing and reading documents.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::blocks::{self, BAD_PARAM};
use super::{Answered, Call, data};
use crate::refusal::{Refusal, ensure, invalid, refusal};
use crate::tenant::new_token;
use crate::throttle::Rate;
use crate::{Block, Board, Document, Tenant};

pub(super) fn not_found() -> Refusal {
    refusal(1_770_002, "not found").status(404)
}

fn forbidden() -> Refusal {
    refusal(1_770_032, "forbidden").status(403)
}

fn described(document: &Document) -> Value {
    json!({"document": {"document_id": document.id, "revision_id": document.revision, "title": document.title}})
}

pub(super) fn find_mut<'a>(blocks: &'a mut [Block], id: &str) -> Option<&'a mut Block> {
    blocks.iter_mut().find_map(|block| {
        if block.id == id { Some(block) } else { find_mut(&mut block.children, id) }
    })
}

fn give_boards_tokens(blocks: &mut [Block]) {
    for block in blocks {
        if block.kind == "board" {
            block.payload["token"] = json!(new_token("wb"));
        }
        give_boards_tokens(&mut block.children);
    }
}

impl Tenant {
    fn document(&mut self, id: &str) -> Result<&mut Document, Refusal> {
        self.documents.iter_mut().find(|document| document.id == id).ok_or_else(not_found)
    }

    fn readable_document(&mut self, call: &Call) -> Result<&mut Document, Refusal> {
        self.document(&call.id)?;
        self.may_read(call, &call.id, forbidden())?;
        self.document(&call.id)
    }

    /// Makes and drops boards, so that they are those of the document's blocks.
    fn match_boards(&mut self, document_id: &str) -> Result<(), Refusal> {
        let blocks =
            self.document(document_id)?.walk().into_iter().filter(|block| block.kind == "board");
        let tokens: Vec<_> =
            blocks.filter_map(|block| block.payload["token"].as_str()).map(str::to_owned).collect();
        self.boards.retain(|board| board.document_id != document_id || tokens.contains(&board.id));
        for id in tokens {
            if self.boards.iter().all(|board| board.id != id) {
                self.boards.push(Board {
                    id,
                    document_id: document_id.to_owned(),
                    nodes: Vec::new(),
                    sources: Vec::new(),
                });
            }
        }
        Ok(())
    }

    /// `change` gets the kind and the children of the block in the path.
    fn edit_children(
        &mut self,
        call: &Call,
        change: impl FnOnce(&str, &mut Vec<Block>) -> Answered,
    ) -> Answered {
        self.edit_document(call, |document| {
            if call.part == document.id {
                return change("page", &mut document.blocks);
            }
            let parent = find_mut(&mut document.blocks, &call.part).ok_or_else(not_found)?;
            change(parent.kind, &mut parent.children)
        })
    }

    /// What every edit shares.
    pub(super) fn edit_document(
        &mut self,
        call: &Call,
        change: impl FnOnce(&mut Document) -> Answered,
    ) -> Answered {
        static UUID_V4: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new("^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$")
                .expect("a valid pattern")
        });
        self.throttle(&call.id, Rate::per_second(3))?;
        self.may_change(&call.id, &["edit", "full_access"], forbidden())?;
        let token = call.param("client_token");
        ensure(
            token.is_none_or(|token| UUID_V4.is_match(&token.to_lowercase())),
            BAD_PARAM,
            "client_token is not a UUIDv4",
        )?;
        self.once(call, |tenant| {
            let document = tenant.document(&call.id)?;
            let revision = call.number("document_revision_id")?.unwrap_or(-1);
            ensure(
                (-1..=document.revision).contains(&revision),
                BAD_PARAM,
                "no such document_revision_id",
            )?;
            let mut answer = change(document)?;
            document.revision += 1;
            answer["document_revision_id"] = json!(document.revision);
            answer["client_token"] = json!(token.unwrap_or_default());
            tenant.match_boards(&call.id)?;
            data(answer)
        })
    }
}

fn insert(call: &Call, parent: &str, siblings: &mut Vec<Block>, mut new: Vec<Block>) -> Answered {
    blocks::check_batch(parent, &new)?;
    let at = match call.body.get("index").map_or(Some(-1), Value::as_i64) {
        Some(-1) => siblings.len(),
        index => {
            index.and_then(|index| usize::try_from(index).ok()).ok_or_else(|| invalid("index"))?
        }
    };
    ensure(at <= siblings.len(), BAD_PARAM, "index is past the last child")?;
    give_boards_tokens(&mut new);
    let children: Vec<_> = new.iter().map(|block| block.listed(&call.part)).collect();
    siblings.splice(at..at, new);
    Ok(json!({"children": children}))
}

pub(super) fn create(tenant: &mut Tenant, call: &Call) -> Answered {
    let title = call.optional("title", 800)?.unwrap_or_default().to_owned();
    if call.optional("folder_token", usize::MAX)?.is_some() {
        return Err(refusal(1_770_040, "no folder permission").status(403));
    }
    let id = new_token("doxcn");
    let document = Document {
        url: format!("{}/docx/{id}", tenant.origin),
        id,
        title,
        revision: 1,
        blocks: Vec::new(),
    };
    let answer = described(&document);
    tenant.documents.push(document);
    data(answer)
}

pub(super) fn get(tenant: &mut Tenant, call: &Call) -> Answered {
    data(described(tenant.readable_document(call)?))
}

pub(super) fn raw_content(tenant: &mut Tenant, call: &Call) -> Answered {
    let document = tenant.readable_document(call)?;
    data(json!({"content": format!("{}\n{}\n", document.title, document.text())}))
}

pub(super) fn list(tenant: &mut Tenant, call: &Call) -> Answered {
    let document = tenant.readable_document(call)?;
    let mut all = vec![json!({
        "block_id": document.id, "parent_id": "", "block_type": 1, "children": blocks::ids(&document.blocks),
        "page": {"elements": [{"text_run": {"content": document.title}}]},
    })];
    all.extend(blocks::flattened(&document.blocks, &document.id));
    data(call.page(&all, 500, 500, Value::clone)?)
}

pub(super) fn add_children(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.edit_children(call, |parent, siblings| {
        insert(call, parent, siblings, blocks::flat(&call.body)?)
    })
}

pub(super) fn add_descendants(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.edit_children(call, |parent, siblings| {
        let (new, relations) = blocks::nested(&call.body)?;
        let mut answer = insert(call, parent, siblings, new)?;
        answer["block_id_relations"] = relations.into();
        Ok(answer)
    })
}

pub(super) fn delete(tenant: &mut Tenant, call: &Call) -> Answered {
    tenant.edit_children(call, |parent, children| {
        let index = |name| {
            call.body[name].as_u64().map(|index| index as usize).ok_or_else(|| invalid(name))
        };
        let (start, end) = (index("start_index")?, index("end_index")?);
        ensure(
            parent != "table" && parent != "grid",
            1_770_031,
            "block not support to delete children",
        )?;
        ensure(
            start < end && end <= children.len(),
            BAD_PARAM,
            "the range is empty or past the last child",
        )?;
        children.drain(start..end);
        Ok(json!({}))
    })
}
