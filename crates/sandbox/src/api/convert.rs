//! Markdown into blocks.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::blocks::{self, BAD_PARAM};
use super::{Answered, Call, data};
use crate::refusal::{Refusal, ensure};
use crate::{Block, Tenant};

const HEADINGS: [&str; 6] =
    ["heading1", "heading2", "heading3", "heading4", "heading5", "heading6"];
const MOST_LEVELS: usize = 30;

/// What one Markdown element holds.
#[derive(Default)]
struct Content {
    runs: Vec<Value>,
    blocks: Vec<Block>,
}

impl Content {
    fn into_block(mut self, kind: &'static str) -> Block {
        // The words of a loose list item are in its first paragraph.
        if self.runs.is_empty() && self.blocks.first().is_some_and(|first| first.kind == "text") {
            return Block::new(kind, self.blocks.remove(0).payload, self.blocks);
        }
        let payload = if self.runs.is_empty() {
            Block::blank().payload
        } else {
            json!({"elements": self.runs})
        };
        Block::new(kind, payload, self.blocks)
    }
}

/// Reads up to the end of the element that is open. `item` is the kind of the list around it.
fn read(
    events: &mut Parser,
    style: &Value,
    item: &'static str,
    level: usize,
) -> Result<Content, Refusal> {
    ensure(level <= MOST_LEVELS, 1_770_005, "too deep level in document")?;
    let mut content = Content::default();
    let run = |text: &str| json!({"text_run": {"content": text, "text_element_style": style}});
    while let Some(event) = events.next() {
        let tag = match event {
            Event::Start(tag) => tag,
            Event::End(_) => break,
            other => {
                match other {
                    Event::Text(text) | Event::Code(text) => content.runs.push(run(&text)),
                    Event::SoftBreak | Event::HardBreak => content.runs.push(run("\n")),
                    Event::Rule => {
                        content.blocks.push(Block::new("divider", json!({}), Vec::new()))
                    }
                    _ => {}
                }
                continue;
            }
        };
        let (mut style, mut item) = (style.clone(), item);
        match &tag {
            Tag::Strong => style["bold"] = json!(true),
            Tag::Emphasis => style["italic"] = json!(true),
            Tag::Link { dest_url, .. } => {
                style["link"] =
                    json!({"url": utf8_percent_encode(dest_url, NON_ALPHANUMERIC).to_string()})
            }
            Tag::List(start) => item = if start.is_some() { "ordered" } else { "bullet" },
            _ => {}
        }
        let inner = read(events, &style, item, level + 1)?;
        content.blocks.push(match tag {
            Tag::Paragraph => inner.into_block("text"),
            Tag::Heading { level, .. } => inner.into_block(HEADINGS[level as usize - 1]),
            Tag::CodeBlock(_) => inner.into_block("code"),
            Tag::Item => inner.into_block(item),
            Tag::BlockQuote(_) => Block::new("quote_container", json!({}), inner.blocks),
            Tag::TableCell => Block::new("table_cell", json!({}), vec![inner.into_block("text")]),
            Tag::Table(columns) => {
                let property = json!({"row_size": inner.blocks.len() / columns.len(), "column_size": columns.len()});
                Block::new("table", json!({"property": property}), inner.blocks)
            }
            _ => {
                content.runs.extend(inner.runs);
                content.blocks.extend(inner.blocks);
                continue;
            }
        });
    }
    Ok(content)
}

pub(crate) fn blocks_of(markdown: &str) -> Result<Vec<Block>, Refusal> {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    Ok(read(&mut events, &json!({}), "bullet", 0)?.blocks)
}

pub(super) fn convert(_: &mut Tenant, call: &Call) -> Answered {
    ensure(
        call.text("content_type")? == "markdown",
        BAD_PARAM,
        "the sandbox converts only markdown",
    )?;
    let top = blocks_of(call.text("content")?)?;
    let mut all = blocks::flattened(&top, "");
    // Feishu's list is not in reading order. Reversed, this one never is by chance.
    all.reverse();
    data(json!({"first_level_block_ids": blocks::ids(&top), "blocks": all}))
}
