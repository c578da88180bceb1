//! PowerPoint decks: each shown slide's title, text, tables, SmartArt and the data behind its charts.

use domain::language::cells::is_figure;
use domain::material::{Locator, Unreadable};
use roxmltree::Node;

use super::cards::{self, TextBox};
use super::drawing::{self, Links, lines};
use super::grid::{Written, written_rows};
use super::package::{Element, Package, is_true, parse};
use super::text::could_be_heading;
use super::{Outcome, Parts, chart};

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
    links: &Links,
    parts: &mut Parts,
) -> Outcome {
    let at = || Locator::Slide(number);
    let is_furniture = |shape| matches!(placeholder(shape), Some("sldNum" | "ftr" | "dt" | "hdr"));
    let shapes =
        slide.descendants().filter(|node| drawing::is_shown(*node) && !is_furniture(*node));
    let mut shapes: Vec<Node> = shapes.collect();
    let titled =
        shapes.iter().position(|shape| matches!(placeholder(*shape), Some("title" | "ctrTitle")));
    let first = shapes.iter().position(|shape| !lines(*shape).is_empty()).filter(|first| {
        let text = lines(shapes[*first]).join("\n");
        could_be_heading(&text) && !is_figure(&text)
    });
    if let Some(title) = titled.or(first) {
        parts.text(at(), Some(u8::from(number > 1)), &lines(shapes.remove(title)).join(" "))?;
    }
    let text_box = |shape: &Node| TextBox { lines: lines(*shape), frame: frame(*shape) };
    let mut boxes: Vec<_> = shapes.iter().map(text_box).collect();
    cards::join(&mut boxes);
    for (shape, TextBox { mut lines, .. }) in shapes.into_iter().zip(boxes) {
        match shape.name() {
            "tbl" => {
                let rows = written_rows(shape.all("tr").map(cells).collect(), parts)?;
                parts.table(at(), rows);
            }
            "chart" => chart::read(shape, package, links, &|_| at(), parts)?,
            "relIds" => lines = drawing::diagram(shape, package, links, parts)?,
            _ => drawing::note_unread(shape, at(), package, links, parts),
        }
        lines.iter().try_for_each(|line| parts.text(at(), None, line))?;
    }
    Ok(())
}

/// Where it is on the slide. A group has measures of its own for what is in it.
fn frame(shape: Node) -> Option<[[f64; 2]; 2]> {
    let along = |start: &str, size: &str| {
        let number =
            |frame: Node, part, name: &str| frame.at(&[part])?.value(name)?.parse::<f64>().ok();
        let own = shape.at(&["spPr", "xfrm"])?;
        let first = number(own, "off", start)?;
        let mut ends = [first, first + number(own, "ext", size)?];
        let groups = shape.ancestors().filter(|above| above.name() == "grpSp");
        for group in groups.filter_map(|group| group.at(&["grpSpPr", "xfrm"])) {
            let scale = number(group, "ext", size)? / number(group, "chExt", size)?.max(1.0);
            let (from, to) = (number(group, "chOff", start)?, number(group, "off", start)?);
            ends = ends.map(|end| to + (end - from) * scale);
        }
        Some(ends)
    };
    Some([along("x", "cx")?, along("y", "cy")?])
}

fn cells(row: Node) -> Vec<Written> {
    let cell = |cell: Node| match cell.at(&["txBody"]) {
        _ if is_true(cell.value("vMerge")) => Written::WithAbove,
        _ if is_true(cell.value("hMerge")) => Written::WithLeft,
        body => Written::Own(body.map(|body| drawing::run_text(body, "\n")).unwrap_or_default()),
    };
    row.all("tc").map(cell).collect()
}
