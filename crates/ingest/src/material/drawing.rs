//! What slides, documents and sheets draw alike: the text of shapes, SmartArt and pictures.

use std::collections::HashMap;

use domain::material::{Locator, Omission};
use roxmltree::Node;

use super::package::{Element, Package, is_true, parse};
use super::runs::{RunStyle, RunText, Runs, drawn};
use super::{Outcome, Parts};

/// In thousandths of a percent of the line. A smaller shift only lines text up.
const SHIFT: i32 = 10_000;
/// A picture this wide and high, 3 by 1.5 inches, is more than a logo.
const LARGE: [i64; 2] = [2_743_200, 1_371_600];

pub(super) type Links = HashMap<String, String>;

/// Whether it is something that is drawn, in no hidden group, and no stand-in for a newer kind.
pub(super) fn is_shown(node: Node) -> bool {
    let is_hidden = |shape: Node| {
        let own = shape.first_element_child().and_then(|properties| properties.at(&["cNvPr"]));
        shape.name() == "Fallback" || own.is_some_and(|own| is_true(own.value("hidden")))
    };
    matches!(node.name(), "sp" | "tbl" | "chart" | "relIds" | "pic" | "oleObj")
        && !node.ancestors().any(is_hidden)
}

/// Notes a picture or an embedded file.
pub(super) fn note_unread(
    node: Node,
    at: Locator,
    package: &mut Package,
    links: &Links,
    parts: &mut Parts,
) {
    let size = |name| node.at(&["spPr", "xfrm", "ext"])?.value(name)?.parse::<i64>().ok();
    match node.name() {
        "oleObj" | "OLEObject" | "altChunk" => parts.omit(Omission::Objects),
        "pic" if size("cx") >= Some(LARGE[0]) && size("cy") >= Some(LARGE[1]) => {
            parts.omit(Omission::Pictures);
            parts.picture(at, || package.bytes(links.get(uncropped(node)?)?).ok());
        }
        _ => {}
    }
}

/// The id of a picture's file, unless that holds more than is shown.
fn uncropped<'a>(picture: Node<'a, 'a>) -> Option<&'a str> {
    let fill = picture.at(&["blipFill"])?;
    let mut edges = fill.all("srcRect").flat_map(|crop| crop.attributes());
    edges.all(|edge| edge.value() == "0").then_some(fill.at(&["blip"])?.value("embed")?)
}

fn add_runs(paragraph: Node, runs: &mut Runs) {
    for run in paragraph.children() {
        let property = |name| run.at(&["rPr"])?.value(name);
        let shift = property("baseline").and_then(|shift| match shift.strip_suffix('%') {
            Some(percent) => percent.parse::<i32>().ok()?.checked_mul(1000),
            None => shift.parse().ok(),
        });
        let setting = match shift.unwrap_or_default() {
            _ if matches!(property("strike"), Some("sngStrike" | "dblStrike")) => RunStyle::Struck,
            SHIFT.. => RunStyle::Raised,
            shift if shift <= -SHIFT => RunStyle::Lowered,
            _ => RunStyle::Plain,
        };
        let font = |kind| run.at(&["rPr", kind])?.value("typeface");
        let shown = |c| {
            let kind = if ('\u{f000}'..='\u{f0ff}').contains(&c) { "sym" } else { "latin" };
            drawn(font(kind).or(font("latin")).unwrap_or_default(), c)
        };
        match run.at(&["t"]).and_then(|text| text.text()) {
            Some(text) => runs.push(&text.chars().map(shown).collect::<String>(), setting),
            None if run.name() == "br" => runs.push(" ", RunStyle::Plain),
            None => {}
        }
    }
}

/// The paragraphs of a body of text, parted by `mark`.
pub(super) fn run_text(body: Node, mark: &str) -> RunText {
    let mut runs = Runs::default();
    for paragraph in body.all("p") {
        add_runs(paragraph, &mut runs);
        runs.push(mark, RunStyle::Plain);
    }
    runs.run_text()
}

pub(super) fn lines(shape: Node) -> Vec<String> {
    let text: String = shape.all("txBody").map(|body| run_text(body, "\n").text).collect();
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// The lines of a piece of SmartArt, as in its outline: each point, and then those under it.
pub(super) fn diagram(
    ids: Node,
    package: &mut Package,
    links: &Links,
    parts: &mut Parts,
) -> Outcome<Vec<String>> {
    let Some(part) = ids.value("dm").and_then(|id| links.get(id)).filter(|part| package.has(part))
    else {
        parts.omit(Omission::Objects);
        return Ok(Vec::new());
    };
    let text = package.text(part)?;
    let document = parse(&text)?;
    let listed = |list, name| document.root_element().all(list).flat_map(move |l| l.all(name));
    let mut under: HashMap<_, Vec<_>> = HashMap::new();
    for link in listed("cxnLst", "cxn").filter(|l| matches!(l.value("type"), None | Some("parOf")))
    {
        let order = link.value("srcOrd").and_then(|order| order.parse::<u32>().ok());
        under.entry(link.value("srcId")).or_default().push((order, link.value("destId")));
    }
    let mut points: HashMap<_, _> =
        listed("ptLst", "pt").map(|p| (p.value("modelId"), p)).collect();
    let mut unseen: Vec<_> = listed("ptLst", "pt").collect();
    unseen.sort_by_key(|point| point.value("type") != Some("doc"));
    let mut unseen: Vec<_> = unseen.into_iter().rev().map(|point| point.value("modelId")).collect();
    let mut lines = Vec::new();
    while let Some(id) = unseen.pop() {
        let Some(point) = points.remove(&id) else { continue };
        lines.extend(point.at(&["t"]).map(|body| run_text(body, " ").text.trim().to_owned()));
        let mut next = under.remove(&id).unwrap_or_default();
        next.sort_unstable();
        unseen.extend(next.into_iter().rev().map(|(_, id)| id));
    }
    lines.retain(|line| !line.is_empty());
    Ok(lines)
}
