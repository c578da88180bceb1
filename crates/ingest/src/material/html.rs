//! A web page's main text, without its menus, scripts and hidden parts.

use std::sync::LazyLock;

use domain::language::single_spaced;
use regex::bytes::Regex;
use scraper::{ElementRef, Html};

use super::{COLUMNS, Outcome, Parts, ROWS, decoded};

const SKIPPED: [&str; 16] = [
    "script", "style", "noscript", "template", "svg", "nav", "footer", "aside", "button", "select",
    "iframe", "head", "dialog", "del", "s", "textarea",
];
const INLINE: [&str; 16] = [
    "a", "span", "b", "strong", "i", "em", "u", "code", "small", "sub", "sup", "font", "mark",
    "time", "abbr", "cite",
];
/// Deeper elements are not read, which bounds the stack.
const DEPTH: usize = 200;

static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)<meta[^>]+charset\s*=\s*["']?([a-z0-9_-]+)"#).expect("valid")
});

pub(super) fn read(bytes: &[u8], parts: &mut Parts) -> Outcome {
    let declared = CHARSET.captures(&bytes[..bytes.len().min(4096)]);
    let encoding = declared.map(|found| String::from_utf8_lossy(&found[1]).into_owned());
    let page = Html::parse_document(&decoded(bytes, encoding.as_deref())?);
    let root = page.root_element();
    let named = |name| root.descendent_elements().filter(move |each| each.value().name() == name);
    let title = named("title").next().map(|title| single_spaced(&title.text().collect::<String>()));
    if let Some(title) = title.filter(|title| !title.is_empty()) {
        parts.name = title;
    }
    let article = named("article").next().filter(|_| named("article").count() == 1);
    let mut line = String::new();
    walk(article.or_else(|| named("main").next()).unwrap_or(root), 0, &mut line, parts)?;
    parts.block(None, &single_spaced(&line))
}

fn is_shown(element: ElementRef) -> bool {
    let style = element.attr("style").unwrap_or_default().replace(' ', "").to_lowercase();
    !SKIPPED.contains(&element.value().name())
        && element.attr("hidden").is_none()
        && element.attr("aria-hidden") != Some("true")
        && element.attr("role") != Some("navigation")
        && !style.contains("display:none")
        && !style.contains("visibility:hidden")
}

fn words(element: ElementRef, depth: usize) -> String {
    let pieces = element.children().filter(|_| depth < DEPTH).map(|child| {
        let inner = ElementRef::wrap(child).filter(|inner| is_shown(*inner));
        match (inner, child.value().as_text()) {
            (Some(inner), _) if INLINE.contains(&inner.value().name()) => words(inner, depth + 1),
            (Some(inner), _) => format!(" {} ", words(inner, depth + 1)),
            (None, text) => text.map(|text| String::from(&**text)).unwrap_or_default(),
        }
    });
    pieces.collect()
}

/// `line` is the paragraph so far.
fn walk(element: ElementRef, depth: usize, line: &mut String, parts: &mut Parts) -> Outcome {
    for child in element.children().filter(|_| depth < DEPTH) {
        line.extend(child.value().as_text().map(|text| &**text));
        let Some(inner) = ElementRef::wrap(child).filter(|inner| is_shown(*inner)) else {
            continue;
        };
        let name = inner.value().name();
        if INLINE.contains(&name) {
            walk(inner, depth + 1, line, parts)?;
            continue;
        }
        parts.block(None, &single_spaced(&std::mem::take(line)))?;
        let lays_out = || {
            let mut below = inner.descendent_elements().skip(1);
            below.any(|each| matches!(each.value().name(), "table" | "h1" | "h2"))
        };
        match name.strip_prefix('h').and_then(|level| level.parse().ok()) {
            Some(level) => parts.block(Some(level), &single_spaced(&words(inner, depth)))?,
            None if name == "table" && !lays_out() => {
                let rows = rows(inner, parts)?;
                parts.table(parts.next_block(), rows);
            }
            None => {
                walk(inner, depth + 1, line, parts)?;
                parts.block(None, &single_spaced(&std::mem::take(line)))?;
            }
        }
    }
    Ok(())
}

fn rows(table: ElementRef, parts: &mut Parts) -> Outcome<Vec<Vec<String>>> {
    let mut grid: Vec<Vec<Option<String>>> = Vec::new();
    let all =
        table.descendent_elements().filter(|row| row.value().name() == "tr" && is_shown(*row));
    for (top, row) in all.take(ROWS).enumerate() {
        for cell in row.child_elements().take(COLUMNS) {
            let span =
                |name| cell.attr(name).and_then(|n| n.parse().ok()).unwrap_or(1).clamp(1, COLUMNS);
            let left =
                grid.get(top).map_or(0, |row| row.iter().take_while(|c| c.is_some()).count());
            let text = if is_shown(cell) { single_spaced(&words(cell, 0)) } else { String::new() };
            grid.resize(grid.len().max(top + span("rowspan")), Vec::new());
            let merged = domain::material::Merged::new(&text);
            for (lower, row) in grid[top..top + span("rowspan")].iter_mut().enumerate() {
                row.resize(row.len().max(left + span("colspan")), None);
                for (further, slot) in row[left..left + span("colspan")].iter_mut().enumerate() {
                    parts.charge(&text)?;
                    *slot = Some(merged.at(lower, further).to_owned());
                }
            }
        }
    }
    Ok(grid
        .into_iter()
        .map(|row| row.into_iter().map(Option::unwrap_or_default).collect())
        .collect())
}
