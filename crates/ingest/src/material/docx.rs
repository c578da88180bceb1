//! Word documents, as they read with tracked changes accepted and hidden text off.

use std::collections::HashMap;

use domain::material::Unreadable;
use roxmltree::Node;

use super::package::{Element, Package, parse};
use super::text::{could_be_heading, numbered_level};
use super::{COLUMNS, Outcome, Parts, ROWS};

const STYLES: &str = "word/styles.xml";

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Heading(u8),
    /// A line of the table of contents, or a caption.
    Apparatus,
}

pub(super) fn read(package: &mut Package, main: &str, parts: &mut Parts) -> Outcome {
    let styles = if package.has(STYLES) { styles(&package.text(STYLES)?)? } else { HashMap::new() };
    let text = package.text(main)?;
    let document = parse(&text)?;
    let body = document.root_element().at(&["body"]).ok_or(Unreadable::Corrupt)?;
    let blocks = within(body, &["p", "tbl"]);
    let style = |paragraph: Node| {
        let named = paragraph.at(&["pPr", "pStyle"]).and_then(|style| style.value("val"));
        outline_level(paragraph).or_else(|| styles.get(named?).copied())
    };
    let is_styled = blocks.iter().any(|block| matches!(style(*block), Some(Style::Heading(1..))));
    for block in blocks {
        if block.name() == "tbl" {
            let rows = rows(block, parts)?;
            parts.table(parts.next_block(), rows);
            continue;
        }
        let text = words(block);
        // Many people make a heading by hand: a short line, numbered or in bold.
        let by_hand = || {
            let bold = (could_be_heading(&text) && is_bold(block)).then_some(!parts.all.is_empty());
            match is_styled {
                true => bold.filter(|later| !later).map(u8::from),
                false => numbered_level(&text).or(bold.map(u8::from)),
            }
        };
        match style(block) {
            Some(Style::Apparatus) => {}
            Some(Style::Heading(level)) => parts.block(Some(level), &text)?,
            None => {
                let level = by_hand();
                parts.block(level, &text)?;
            }
        }
    }
    let has_pictures = || body.descendants().any(|node| node.name() == "blip");
    if parts.all.is_empty() && has_pictures() { Err(Unreadable::Scanned) } else { Ok(()) }
}

/// The outermost elements of these names, through content controls and insertions.
fn within<'a>(node: Node<'a, 'a>, names: &[&str]) -> Vec<Node<'a, 'a>> {
    let (mut found, mut unseen) = (Vec::new(), node.children().rev().collect::<Vec<_>>());
    while let Some(node) = unseen.pop() {
        match node.name() {
            name if names.contains(&name) => found.push(node),
            "del" | "moveFrom" | "Fallback" | "pPr" | "rt" => {}
            "r" if is_on(node, "vanish") => {}
            _ => unseen.extend(node.children().rev()),
        }
    }
    found
}

fn is_on(run: Node, property: &'static str) -> bool {
    run.at(&["rPr", property])
        .is_some_and(|set| !matches!(set.value("val"), Some("0" | "false" | "off")))
}

fn is_bold(paragraph: Node) -> bool {
    let runs = within(paragraph, &["r"]);
    runs.into_iter().all(|run| is_on(run, "b") || words(run).trim().is_empty())
}

fn words(node: Node) -> String {
    let pieces = within(node, &["t", "tab", "br", "cr", "noBreakHyphen"]);
    let pieces = pieces.into_iter().map(|piece| match piece.name() {
        "t" => piece.text().unwrap_or_default(),
        "tab" => " ",
        "noBreakHyphen" => "-",
        _ => "\n",
    });
    pieces.collect()
}

fn outline_level(holder: Node) -> Option<Style> {
    let level: u8 = holder.at(&["pPr", "outlineLvl"])?.value("val")?.parse().ok()?;
    (level < 9).then(|| Style::Heading(level + 1))
}

/// By id. The ids vary with the language, and the built-in names do not.
fn styles(text: &str) -> Outcome<HashMap<String, Style>> {
    let document = parse(text)?;
    let style = |style: Node| {
        let name = style.at(&["name"])?.value("val")?.to_lowercase();
        let meaning = match name.strip_prefix("heading ").and_then(|level| level.parse().ok()) {
            Some(level) => Style::Heading(level),
            None if name == "title" => Style::Heading(0),
            None if name.starts_with("toc") || name == "caption" => Style::Apparatus,
            None => outline_level(style)?,
        };
        Some((style.value("styleId")?.to_owned(), meaning))
    };
    Ok(document.root_element().all("style").filter_map(style).collect())
}

fn rows(table: Node, parts: &mut Parts) -> Outcome<Vec<Vec<String>>> {
    let count = |node: Node, path: &[&'static str]| -> Option<usize> {
        Some(node.at(path)?.value("val")?.parse::<usize>().ok()?.min(COLUMNS))
    };
    let mut rows: Vec<Vec<String>> = Vec::new();
    for row in within(table, &["tr"]).into_iter().take(ROWS) {
        let mut cells = vec![String::new(); count(row, &["trPr", "gridBefore"]).unwrap_or(0)];
        for cell in within(row, &["tc"]).into_iter().take(COLUMNS) {
            let merge = cell.at(&["tcPr", "vMerge"]);
            let text = if merge.is_some_and(|merge| merge.value("val") != Some("restart")) {
                rows.last().and_then(|above| above.get(cells.len())).cloned().unwrap_or_default()
            } else {
                let lines: Vec<String> = within(cell, &["p"]).into_iter().map(words).collect();
                lines.join("\n").trim().to_owned()
            };
            for _ in 0..count(cell, &["tcPr", "gridSpan"]).unwrap_or(1) {
                parts.charge(&text)?;
                cells.push(text.clone());
            }
        }
        rows.push(cells);
    }
    Ok(rows)
}
