//! PowerPoint decks: each shown slide's title, text, tables and the data behind its charts.

use std::collections::HashMap;

use domain::material::{Locator, Unreadable};
use roxmltree::Node;

use super::package::{Element, Package, parse};
use super::text::could_be_heading;
use super::{COLUMNS, Outcome, Parts, ROWS};

pub(super) fn read(package: &mut Package, main: &str, parts: &mut Parts) -> Outcome {
    let (text, links) = (package.text(main)?, package.links(main)?);
    let presentation = parse(&text)?;
    let listed = presentation.root_element().all("sldIdLst").flat_map(|list| list.all("sldId"));
    let mut has_pictures = false;
    for (entry, number) in listed.zip(1..) {
        let part = entry.value("id").and_then(|id| links.get(id)).ok_or(Unreadable::Corrupt)?;
        let (text, links) = (package.text(part)?, package.links(part)?);
        let document = parse(&text)?;
        let slide = document.root_element();
        has_pictures |= slide.descendants().any(|node| node.name() == "pic");
        if !matches!(slide.value("show"), Some("0" | "false")) {
            read_slide(slide, number, package, &links, parts)?;
        }
    }
    if parts.all.is_empty() && has_pictures { Err(Unreadable::Scanned) } else { Ok(()) }
}

fn placeholder<'a>(shape: Node<'a, 'a>) -> Option<&'a str> {
    shape.at(&["nvSpPr", "nvPr", "ph"])?.value("type")
}

fn read_slide(
    slide: Node,
    number: usize,
    package: &mut Package,
    links: &HashMap<String, String>,
    parts: &mut Parts,
) -> Outcome {
    let at = || Locator::Slide(number);
    let shapes = slide.descendants().filter(|node| match node.name() {
        "sp" => !matches!(placeholder(*node), Some("sldNum" | "ftr" | "dt" | "hdr")),
        name => name == "graphicFrame",
    });
    let is_shown = |shape: &Node| {
        let own = shape.first_element_child().and_then(|properties| properties.at(&["cNvPr"]));
        !own.is_some_and(|own| is_set(own, "hidden"))
            && shape.ancestors().all(|above| above.name() != "Fallback")
    };
    let shapes: Vec<Node> = shapes.filter(is_shown).collect();
    let titled =
        shapes.iter().find(|shape| matches!(placeholder(**shape), Some("title" | "ctrTitle")));
    let first = shapes.iter().find(|shape| !lines(**shape).is_empty());
    let title = titled.or(first.filter(|shape| could_be_heading(&lines(**shape).join("\n"))));
    if let Some(title) = title {
        parts.text(at(), Some(u8::from(number > 1)), &lines(*title).join(" "))?;
    }
    for shape in shapes.iter().filter(|shape| Some(*shape) != title) {
        for line in lines(*shape) {
            parts.text(at(), None, &line)?;
        }
        let framed = |name| shape.at(&["graphic", "graphicData", name]);
        if let Some(table) = framed("tbl") {
            let rows = rows(table, parts)?;
            parts.table(at(), rows);
        }
        if let Some(chart) = framed("chart").and_then(|chart| links.get(chart.value("id")?)) {
            parts.table(at(), chart_rows(parse(&package.text(chart)?)?.root_element()));
        }
    }
    Ok(())
}

fn is_set(node: Node, attribute: &str) -> bool {
    matches!(node.value(attribute), Some("1" | "true"))
}

fn lines(holder: Node) -> Vec<String> {
    let line = |paragraph: Node| -> String {
        let pieces = paragraph.descendants().filter_map(|piece| match piece.name() {
            "t" => piece.text(),
            name => (name == "br").then_some(" "),
        });
        pieces.collect()
    };
    let paragraphs = holder.all("txBody").flat_map(|body| body.all("p"));
    paragraphs.map(line).filter(|line| !line.trim().is_empty()).collect()
}

fn rows(table: Node, parts: &mut Parts) -> Outcome<Vec<Vec<String>>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for row in table.all("tr").take(ROWS) {
        let mut cells: Vec<String> = Vec::new();
        for cell in row.all("tc").take(COLUMNS) {
            let left = cells.last().filter(|_| is_set(cell, "hMerge"));
            let above = rows.last().and_then(|above| above.get(cells.len()));
            let merged = left.or(above.filter(|_| is_set(cell, "vMerge")));
            let text = merged.cloned().unwrap_or_else(|| lines(cell).join("\n"));
            parts.charge(&text)?;
            cells.push(text);
        }
        rows.push(cells);
    }
    Ok(rows)
}

/// A row for each category and a column for each series, from the values that the chart caches.
fn chart_rows(chart: Node) -> Vec<Vec<String>> {
    let mut rows = vec![vec![String::new()]];
    let all = chart.descendants().filter(|node| node.name() == "ser");
    for (series, column) in all.zip(1..COLUMNS) {
        let under = |name| series.all(name).flat_map(|holder| holder.descendants());
        let name = under("tx").find(|node| node.name() == "v").and_then(|name| name.text());
        rows[0].push(name.unwrap_or_default().to_owned());
        let format = under("val").find(|node| node.name() == "formatCode");
        let format = format.and_then(|format| format.text()).unwrap_or_default();
        for (holder, column) in [("cat", 0), ("val", column)] {
            for point in under(holder).filter(|node| node.name() == "pt") {
                let index = point.value("idx").and_then(|index| index.parse::<usize>().ok());
                let text = point.at(&["v"]).and_then(|value| value.text());
                let Some((index, text)) = index.filter(|at| *at < ROWS).zip(text) else { continue };
                let number = text.parse().ok().filter(|_| column > 0);
                let text =
                    number.map_or_else(|| text.to_owned(), |n| super::sheets::shown(n, format));
                super::sheets::set(&mut rows, index + 1, column, text);
            }
        }
    }
    rows
}
