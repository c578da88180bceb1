//! Markdown. Code, comments, pictures and struck text are left out.

use comrak::nodes::{Node, NodeValue};
use comrak::{Arena, Options, parse_document};

use super::{COLUMNS, Outcome, Parts, ROWS, text};

pub(super) fn read(text: &str, parts: &mut Parts) -> Outcome {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.tasklist = true;
    options.extension.front_matter_delimiter = Some("---".into());
    options.extension.cjk_friendly_emphasis = true;
    // One tilde is a range, as in 3~5天, so only two strike text out.
    options.extension.strikethrough = text.contains("~~");
    // Text pasted from the web has no-break spaces, after which # and - mark nothing.
    let text = &text.replace('\u{a0}', " ");
    let arena = Arena::new();
    for node in parse_document(&arena, text, &options).descendants() {
        match &node.data().value {
            NodeValue::Heading(heading) => parts.block(Some(heading.level), &words(node))?,
            NodeValue::Paragraph => parts.block(None, &words(node))?,
            NodeValue::Table(_) => {
                let cells = |row: Node| row.children().take(COLUMNS).map(words).collect();
                parts.table(parts.next_block(), node.children().take(ROWS).map(cells).collect());
            }
            _ => {}
        }
    }
    Ok(())
}

fn words(node: Node) -> String {
    let (mut words, mut wrapped) = (String::new(), false);
    let mut unseen: Vec<Node> = node.reverse_children().collect();
    while let Some(node) = unseen.pop() {
        let mut add = |more: &str| match std::mem::take(&mut wrapped) {
            true => text::unwrap(&mut words, more),
            false => words.push_str(more),
        };
        match &node.data().value {
            NodeValue::Text(text) => add(text),
            NodeValue::Code(code) => add(&code.literal),
            NodeValue::LineBreak => add("\n"),
            NodeValue::SoftBreak => wrapped = true,
            NodeValue::Image(_) | NodeValue::Strikethrough(_) => {}
            _ => unseen.extend(node.reverse_children()),
        }
    }
    words
}
