//! Changes to a template's XML, made in place so that the rest stays as its author saved it.

use std::collections::HashSet;

use roxmltree::Node;

use super::spots::{kind_of, shapes};
use super::{Outcome, unfit};
use crate::material::package::{Element, parse, spliced};

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// The renderer gives the master the id before this.
const FIRST_LAYOUT_ID: u64 = 2_147_483_649;
const CHINESE_FONT: &str = "Microsoft YaHei";

/// Scaled to our page, and without what refers to a relationship that is not `kept`.
pub(super) fn fitted(text: &str, scale: f64, kept: &HashSet<String>) -> Outcome<String> {
    let document = parse(text).map_err(unfit)?;
    let (mut edits, mut layout_id) = (Vec::new(), FIRST_LAYOUT_ID);
    for node in document.descendants().filter(Node::is_element) {
        // An animation may name a shape that is removed.
        if node.name() == "timing" {
            edits.push((node.range(), String::new()));
        }
        for attribute in node.attributes() {
            let (value, range) = (attribute.value(), attribute.range_value());
            if attribute.namespace() == Some(RELATIONS) {
                if !value.is_empty() && !kept.contains(value) {
                    edits.push((removable(node).range(), String::new()));
                }
            } else if (node.name(), attribute.name()) == ("sldLayoutId", "id") {
                edits.push((range, layout_id.to_string()));
                layout_id += 1;
            } else if let Some(least) = least_length(node.name(), attribute.name())
                && let Ok(length) = value.parse::<f64>()
            {
                edits.push((range, ((length * scale).max(least).round() as i64).to_string()));
            }
        }
    }
    Ok(spliced(text, edits))
}

/// For an attribute that holds a length, the least that the schema allows.
fn least_length(element: &str, attribute: &str) -> Option<f64> {
    match (element, attribute) {
        ("rPr" | "defRPr" | "endParaRPr", "sz") => Some(100.0),
        ("off" | "chOff", "x" | "y") | (_, "indent" | "lIns" | "tIns" | "rIns" | "bIns") => {
            Some(f64::MIN)
        }
        ("ext" | "chExt", "cx" | "cy") | ("ln", "w") | ("spcPts", "val") | (_, "marL" | "marR") => {
            Some(0.0)
        }
        _ => None,
    }
}

/// The least that can go with an element, and leave a valid part.
fn removable<'a>(node: Node<'a, 'a>) -> Node<'a, 'a> {
    let is_optional = |node: &Node| {
        let parent = node.parent_element().map_or("", Element::name);
        node.name().starts_with("hlink")
            || matches!(node.name(), "custDataLst" | "bg" | "buBlip" | "sldLayoutId")
            || matches!(parent, "extLst" | "spTree" | "cSld" | "sldMaster" | "sldLayout")
            || (parent == "grpSp" && !node.name().ends_with("Pr"))
    };
    node.ancestors().find(is_optional).unwrap_or(node)
}

/// Slides set their text in the theme's font. Some masters name theirs only in the body placeholder, and
/// many themes name no Chinese one.
pub(super) fn with_fonts(theme: &str, master: &str) -> Outcome<String> {
    let (document, master) = (parse(theme).map_err(unfit)?, parse(master).map_err(unfit)?);
    let master = master.root_element();
    let body = shapes(master).find(|shape| kind_of(*shape) == Some("body"));
    let styles = body.into_iter().chain(master.at(&["txStyles", "bodyStyle", "lvl1pPr"]));
    let of_body = |script: &str| {
        let first =
            styles.clone().flat_map(|style| style.descendants()).find(|n| n.name() == script);
        first.and_then(face).filter(|name| !name.starts_with('+'))
    };
    let mut edits = Vec::new();
    for set in document.descendants().filter(|n| matches!(n.name(), "majorFont" | "minorFont")) {
        let hans = set.all("font").find(|font| font.value("script") == Some("Hans"));
        for font in set.all("latin").chain(set.all("ea")) {
            let named = of_body(font.name()).filter(|_| set.name() == "minorFont");
            let lacks = font.name() == "ea" && face(font).is_none();
            let chinese = lacks.then(|| hans.and_then(face).unwrap_or(CHINESE_FONT));
            if let (Some(name), Some(old)) = (named.or(chinese), font.attribute_node("typeface")) {
                edits.push((old.range_value(), name.replace(['<', '&', '"', '\''], "")));
            }
        }
    }
    Ok(spliced(theme, edits))
}

fn face<'a>(font: Node<'a, 'a>) -> Option<&'a str> {
    font.value("typeface").filter(|name| !name.is_empty())
}
