//! A document's blocks as headings, paragraphs and tables.

use std::collections::HashMap;

use domain::limits::SOURCE_BLOCKS;
use domain::material::{Locator, MaterialPart, PartBody, Unreadable};
use jiff::Timestamp;
use jiff::tz::Offset;
use serde_json::Value;

use super::cell::spread;
use super::session::{Miss, Session, Titled};
use crate::event::{entries, text};

const PAGE: i64 = 1;
const HEADINGS: std::ops::RangeInclusive<i64> = 3..=11;
const CODE: i64 = 14;
const SHEET: i64 = 30;
const TABLE: i64 = 31;

/// The blocks not yet read. Each is taken out as it is read, so no list can lead in a circle.
struct Tree<'a> {
    blocks: HashMap<&'a str, &'a Value>,
    zone: Offset,
}

impl<'a> Tree<'a> {
    /// Takes the children of a block out, and gives them last first.
    fn children(&mut self, block: &Value) -> Vec<&'a Value> {
        let ids = entries(&block["children"]).filter_map(Value::as_str);
        let mut children: Vec<_> = ids.filter_map(|id| self.blocks.remove(id)).collect();
        children.reverse();
        children
    }

    /// Words that are struck out have been withdrawn, and are left out.
    fn words(&self, block: &Value) -> String {
        let payloads = block.as_object().into_iter().flat_map(|fields| fields.values());
        let element = |element: &Value| {
            let run = &element["text_run"];
            let due = || {
                let time = &element["reminder"]["expire_time"];
                let time = time.as_i64().or_else(|| time.as_str()?.parse().ok())?;
                Some(
                    self.zone
                        .to_datetime(Timestamp::from_millisecond(time).ok()?)
                        .date()
                        .to_string(),
                )
            };
            text(&run["content"])
                .filter(|_| run["text_element_style"]["strikethrough"] != true)
                .or_else(|| text(&element["mention_doc"]["title"]))
                .or_else(|| text(&element["equation"]["content"]))
                .or_else(due)
        };
        let elements = payloads.flat_map(|payload| entries(&payload["elements"]));
        elements.filter_map(element).collect::<String>().trim().to_owned()
    }

    fn cell(&mut self, cell: &Value) -> String {
        let (mut ahead, mut lines) = (self.children(cell), Vec::new());
        while let Some(block) = ahead.pop() {
            lines.extend(Some(self.words(block)).filter(|words| !words.is_empty()));
            ahead.extend(self.children(block));
        }
        lines.join(" ")
    }

    fn table(&mut self, table: &Value) -> Vec<Vec<String>> {
        let property = &table["table"]["property"];
        let count = |value: &Value| value.as_u64().unwrap_or(1).max(1) as usize;
        let width = count(&property["column_size"]);
        let cells: Vec<_> =
            self.children(table).into_iter().rev().map(|cell| self.cell(cell)).collect();
        let mut rows: Vec<_> = cells.chunks(width).map(<[String]>::to_vec).collect();
        for (at, span) in entries(&property["merge_info"]).enumerate() {
            let (row, column) = (at / width, at % width);
            spread(
                &mut rows,
                row..row + count(&span["row_span"]),
                column..column + count(&span["col_span"]),
            );
        }
        rows
    }
}

impl Session<'_> {
    pub(super) async fn document(&self, token: &str) -> Titled {
        let path = ["docx", "v1", "documents", token, "blocks"];
        let listed = self.all(&path, &[("page_size", "500")], None, SOURCE_BLOCKS).await?;
        let by_id = listed.iter().filter_map(|block| Some((block["block_id"].as_str()?, block)));
        let mut tree = Tree { blocks: by_id.collect(), zone: self.client.utc_offset };
        let page = listed.iter().find(|block| block["block_type"] == PAGE);
        let page = page.ok_or(Unreadable::Corrupt)?;

        let (title, mut ahead, mut parts) = (tree.words(page), tree.children(page), Vec::new());
        while let Some(block) = ahead.pop() {
            let words = tree.words(block);
            let body = match block["block_type"].as_i64().unwrap_or_default() {
                TABLE => Some(PartBody::Table(tree.table(block))),
                SHEET => self.embedded(block).await?,
                kind if words.is_empty() || kind == CODE => None,
                kind if HEADINGS.contains(&kind) => Some(PartBody::Heading(words)),
                _ => Some(PartBody::Text(words)),
            };
            let at = Locator::Block { number: parts.len() + 1, id: text(&block["block_id"]) };
            parts.extend(body.map(|body| MaterialPart { at, body }));
            ahead.extend(tree.children(block));
        }
        // Without the title before it, the first section's heading would be taken for one.
        if !parts.is_empty() && !title.is_empty() {
            let at = Locator::Block { number: 1, id: None };
            parts.insert(0, MaterialPart { at, body: PartBody::Heading(title.clone()) });
        }
        Ok((title, parts))
    }

    /// A sheet inside a document, whose token is its spreadsheet's and its own id.
    async fn embedded(&self, block: &Value) -> Result<Option<PartBody>, Miss> {
        let token = block["sheet"]["token"].as_str().and_then(|token| token.split_once('_'));
        let Some((spreadsheet, sheet)) = token else { return Ok(None) };
        match self.sheets(spreadsheet, Some(sheet)).await {
            Err(Miss::Unread(Unreadable::NotFound)) => Ok(None),
            parts => Ok(parts?.pop().map(|part| part.body)),
        }
    }
}
