//! Document blocks between the wire and the tree, with the rules that they must keep.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::Block;
use crate::card::items;
use crate::refusal::{Refusal, ensure, invalid, refusal, valid};
use crate::tenant::new_token;

pub(super) const BAD_PARAM: i64 = 1_770_001;
const BAD_SCHEMA: i64 = 1_770_006;
const BAD_RELATION: i64 = 1_770_014;
/// The sandbox's own figure: Feishu has a cap and does not publish it.
const MOST_LEVELS: usize = 30;

#[rustfmt::skip]
const KINDS: [(i64, &str); 25] = [
    (2, "text"), (3, "heading1"), (4, "heading2"), (5, "heading3"), (6, "heading4"), (7, "heading5"),
    (8, "heading6"), (9, "heading7"), (10, "heading8"), (11, "heading9"), (12, "bullet"), (13, "ordered"),
    (14, "code"), (15, "quote"), (17, "todo"), (19, "callout"), (22, "divider"), (24, "grid"),
    (25, "grid_column"), (27, "image"), (30, "sheet"), (31, "table"), (32, "table_cell"),
    (34, "quote_container"), (43, "board"),
];
const NEVER_EMPTY: [&str; 3] = ["table_cell", "callout", "grid_column"];

fn type_of(kind: &str) -> i64 {
    KINDS.iter().find(|(_, name)| *name == kind).map_or(1, |(number, _)| *number)
}

pub(super) fn holds_text(kind: &str) -> bool {
    (2..=17).contains(&type_of(kind))
}

pub(super) fn may_hold(parent: &str, child: &str) -> bool {
    match (parent, child) {
        ("table", _) | (_, "table_cell") => (parent, child) == ("table", "table_cell"),
        ("grid", _) | (_, "grid_column") => (parent, child) == ("grid", "grid_column"),
        ("divider" | "image" | "sheet" | "board" | "code", _) => false,
        ("table_cell" | "callout" | "quote_container", "table" | "grid" | "sheet") => false,
        ("callout", "callout")
        | ("quote_container", "quote_container")
        | ("grid_column", "grid") => false,
        _ => true,
    }
}

impl Block {
    pub(super) fn new(kind: &'static str, payload: Value, children: Vec<Block>) -> Self {
        Self { id: new_token("doxcn"), kind, payload, children }
    }

    pub(super) fn blank() -> Self {
        Self::new("text", json!({"elements": [{"text_run": {"content": ""}}]}), Vec::new())
    }

    pub(super) fn listed(&self, parent_id: &str) -> Value {
        let mut item = json!({"block_id": self.id, "parent_id": parent_id, "block_type": type_of(self.kind), self.kind: self.payload});
        if !self.children.is_empty() {
            item["children"] = ids(&self.children);
        }
        if self.kind == "table" {
            item["table"]["cells"] = ids(&self.children);
            item["table"]["property"]["merge_info"] =
                json!(vec![json!({"row_span": 1, "col_span": 1}); self.children.len()]);
        }
        item
    }

    /// Rows and columns of a table.
    fn size(&self) -> (usize, usize) {
        let count = |name| self.payload["property"][name].as_u64().unwrap_or(0) as usize;
        (count("row_size"), count("column_size"))
    }
}

pub(super) fn ids(blocks: &[Block]) -> Value {
    blocks.iter().map(|block| block.id.as_str()).collect()
}

/// The blocks and all below them, in reading order.
pub(super) fn flattened(blocks: &[Block], parent_id: &str) -> Vec<Value> {
    let with_children = |block: &Block| {
        std::iter::once(block.listed(parent_id)).chain(flattened(&block.children, &block.id))
    };
    blocks.iter().flat_map(with_children).collect()
}

pub(super) fn check_text(block: &Block) -> Result<(), Refusal> {
    let elements = items(&block.payload["elements"]);
    ensure(!elements.is_empty(), BAD_PARAM, "elements must not be empty")?;
    for element in elements {
        let run = &element["text_run"];
        let is_other =
            ["mention_user", "mention_doc", "equation"].iter().any(|key| element[key].is_object());
        valid(run["content"].is_string() || is_other, "elements")?;
        let is_encoded = |url: &str| {
            !url.is_empty()
                && !url.contains("://")
                && url.chars().all(|next| next.is_ascii_graphic())
        };
        let link = run["text_element_style"].get("link");
        ensure(
            link.is_none_or(|link| link["url"].as_str().is_some_and(is_encoded)),
            BAD_SCHEMA,
            "a link's url must be percent-encoded",
        )?;
    }
    ensure(block.text().encode_utf16().count() <= 100_000, 1_770_033, "content size exceed limit")
}

/// One block of a request, without its children.
fn parsed(item: &Value) -> Result<Block, Refusal> {
    let number = item["block_type"].as_i64().ok_or_else(|| invalid("block_type"))?;
    let (_, kind) = KINDS
        .iter()
        .find(|(known, _)| *known == number)
        .ok_or_else(|| refusal(1_770_029, "block not support to create"))?;
    let fits = KINDS.iter().all(|(_, name)| item[name].is_object() == (name == kind));
    ensure(
        fits,
        BAD_PARAM,
        &format!("a block of type {number} needs the payload {kind} and no other"),
    )?;
    let block = Block::new(kind, item[kind].clone(), Vec::new());
    if holds_text(kind) {
        check_text(&block)?;
    } else if block.kind == "table" {
        let ((rows, columns), property) = (block.size(), &block.payload["property"]);
        ensure(rows > 0 && columns > 0, BAD_PARAM, "a table needs row_size and column_size")?;
        ensure(property.get("merge_info").is_none(), BAD_PARAM, "merge_info is read-only")?;
        let widths_fit = |widths| {
            items(widths).len() == columns
                && items(widths).iter().all(|width| width.as_i64() >= Some(50))
        };
        ensure(
            property.get("column_width").is_none_or(widths_fit),
            BAD_PARAM,
            "each column needs a width of 50 or more",
        )?;
        ensure(columns <= 100, 1_770_010, "too many table column")?;
        ensure(rows.saturating_mul(columns) <= 2000, 1_770_011, "too many table cell")?;
    }
    Ok(block)
}

/// The blocks of a `children` call. Feishu fills in the cells and the first paragraphs.
pub(super) fn flat(body: &Value) -> Result<Vec<Block>, Refusal> {
    let children = items(&body["children"]);
    valid((1..=50).contains(&children.len()), "children")?;
    let filled = |kind, count| {
        (0..count).map(|_| Block::new(kind, json!({}), vec![Block::blank()])).collect()
    };
    let build = |item: &Value| {
        let mut block = parsed(item)?;
        ensure(
            items(&item["children"]).is_empty(),
            BAD_PARAM,
            "nested blocks need the descendant call",
        )?;
        block.children = match (block.kind, block.size()) {
            ("table", (rows, columns)) => {
                ensure(
                    rows <= 9 && columns <= 9,
                    BAD_PARAM,
                    "this call takes tables of up to 9 by 9",
                )?;
                filled("table_cell", rows * columns)
            }
            ("grid", _) => {
                let columns =
                    block.payload["column_size"].as_u64().filter(|count| (2..=5).contains(count));
                filled("grid_column", columns.ok_or_else(|| invalid("column_size"))? as usize)
            }
            ("callout" | "quote_container", _) => vec![Block::blank()],
            _ => Vec::new(),
        };
        Ok(block)
    };
    children.iter().map(build).collect()
}

struct Nest<'a> {
    unplaced: HashMap<&'a str, &'a Value>,
    relations: Vec<Value>,
}

impl Nest<'_> {
    fn take(&mut self, ids: &Value, level: usize) -> Result<Vec<Block>, Refusal> {
        ensure(level <= MOST_LEVELS, 1_770_005, "too deep level in document")?;
        let mut blocks = Vec::new();
        for id in items(ids) {
            let item = id.as_str().and_then(|id| self.unplaced.remove(id));
            let item = item.ok_or_else(|| {
                refusal(BAD_SCHEMA, format!("block {id} is missing or has two parents"))
            })?;
            let block =
                Block { children: self.take(&item["children"], level + 1)?, ..parsed(item)? };
            let (rows, columns) = block.size();
            ensure(
                block.children.iter().all(|child| may_hold(block.kind, child.kind)),
                BAD_RELATION,
                "parent children relation mismatch",
            )?;
            ensure(
                block.kind != "table" || block.children.len() == rows * columns,
                BAD_SCHEMA,
                "the cells do not match the table's size",
            )?;
            ensure(
                !NEVER_EMPTY.contains(&block.kind) || !block.children.is_empty(),
                1_770_041,
                "a cell, callout or grid column needs a child",
            )?;
            self.relations.push(json!({"temporary_block_id": id, "block_id": block.id}));
            blocks.push(block);
        }
        Ok(blocks)
    }
}

/// The top blocks of a `descendant` call, and its `block_id_relations`.
pub(super) fn nested(body: &Value) -> Result<(Vec<Block>, Vec<Value>), Refusal> {
    let all = items(&body["descendants"]);
    valid((1..=1000).contains(&all.len()), "descendants")?;
    valid(!items(&body["children_id"]).is_empty(), "children_id")?;
    let unplaced: HashMap<_, _> =
        all.iter().filter_map(|item| Some((item["block_id"].as_str()?, item))).collect();
    ensure(unplaced.len() == all.len(), BAD_PARAM, "each block needs a block_id of its own")?;
    let mut nest = Nest { unplaced, relations: Vec::new() };
    let blocks = nest.take(&body["children_id"], 0)?;
    ensure(nest.unplaced.is_empty(), BAD_SCHEMA, "a block has no parent")?;
    Ok((blocks, nest.relations))
}

/// The limits on one request, and whether `parent` can hold its blocks.
pub(super) fn check_batch(parent: &str, blocks: &[Block]) -> Result<(), Refusal> {
    ensure(
        parent != "table" && blocks.iter().all(|block| may_hold(parent, block.kind)),
        BAD_RELATION,
        "parent children relation mismatch",
    )?;
    let all: Vec<_> = blocks.iter().flat_map(Block::walk).collect();
    let count = |kind| all.iter().filter(|block| block.kind == kind).count();
    let elements = all.iter().flat_map(|block| items(&block.payload["elements"]));
    let mentions = elements.filter(|element| element["mention_user"].is_object()).count();
    ensure(
        count("image") <= 20 && count("sheet") <= 5 && mentions <= 200,
        1_770_035,
        "resource count exceed limit",
    )
}
