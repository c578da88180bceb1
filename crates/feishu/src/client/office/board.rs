//! A board as whiteboard nodes.

use app::ports::{LiveNode, NodeLook};
use domain::content::page::{Board, Connector, End, Line, Outline, Rgb, Shape, Words};
use domain::language::excerpt;
use serde_json::{Value, json};

use crate::event::{self, entries};

const TEXT_CHARS: usize = 1024;
const LABEL_SIZE: u32 = 16;
const DETAIL_SIZE: u32 = 14;
/// Without this type beside it, a colour is ignored for the theme's.
const OWN_COLOR: u8 = 1;

/// Those that do not stand yet. Their connectors may lead to shapes that do.
pub fn nodes(board: &Board, standing: &[Option<String>]) -> Vec<Value> {
    // The ids that a request makes up must differ from the real ones that it names.
    let mut series = 1;
    while standing.iter().flatten().any(|id| id.starts_with(&format!("o{series}:"))) {
        series += 1;
    }
    let id = |at: usize| standing[at].clone().unwrap_or_else(|| format!("o{series}:{}", at + 1));
    let shapes = board.shapes.iter().enumerate().map(|(at, each)| shape(id(at), each));
    let lines = board.connectors.iter().enumerate().map(|(at, each)| connector(at, each, id));
    shapes.chain(lines).zip(standing).filter(|(_, id)| id.is_none()).map(|(node, _)| node).collect()
}

pub fn live(node: &Value) -> Option<LiveNode> {
    let line = &node["connector"];
    let look = if line.is_object() {
        NodeLook { text: words(&line["captions"]["data"][0]), ..NodeLook::default() }
    } else {
        let pixels = |key| node[key].as_f64().unwrap_or_default().round() as i32;
        let fill = node["style"]["fill_color"].as_str().unwrap_or_default().trim_start_matches('#');
        NodeLook {
            text: words(&node["text"]),
            frame: ["x", "y", "width", "height"].map(pixels),
            fill: hex::decode(fill).ok().and_then(|rgb| rgb.try_into().ok()),
        }
    };
    let ends = ["start", "end"].map(|side| &line[side]["attached_object"]["id"]);
    let ties = ends.into_iter().chain([&node["parent_id"]]).filter_map(event::text).collect();
    Some(LiveNode { id: event::text(&node["id"])?, look, ties })
}

fn words(text: &Value) -> String {
    let paragraph = |paragraph: &Value| -> String {
        let elements = entries(&paragraph["elements"]);
        elements.filter_map(|element| element["text_element"]["text"].as_str()).collect()
    };
    match entries(&text["rich_text"]["paragraphs"]).map(paragraph).collect::<Vec<_>>() {
        plain if plain.is_empty() => text["text"].as_str().unwrap_or_default().to_owned(),
        rich => rich.join("\n"),
    }
}

pub const INVALID_NODE: &str = "2890002";

/// Feishu's documentation lists these fields, but some tenants are reported to refuse them.
pub fn without_color_types(node: &Value) -> Value {
    let mut node = node.clone();
    for part in ["style", "text"] {
        if let Some(Value::Object(fields)) = node.get_mut(part) {
            fields.retain(|name, _| !name.ends_with("_color_type"));
        }
    }
    node
}

fn color(rgb: Rgb) -> String {
    format!("#{}", hex::encode(rgb))
}

fn shape(id: String, shape: &Shape) -> Value {
    let outline = match shape.outline {
        Outline::Rectangle => "rect",
        Outline::Pill => "round_rect2",
        Outline::Decision => "flow_chart_hexagon",
    };
    json!({
        "id": id,
        "type": "composite_shape",
        "composite_shape": {"type": outline},
        "x": shape.origin.0.round(),
        "y": shape.origin.1.round(),
        "width": shape.size.0.round(),
        "height": shape.size.1.round(),
        "text": text(shape),
        "style": {
            "fill_color": color(shape.fill),
            "fill_color_type": OWN_COLOR,
            "fill_opacity": 100,
            "border_color": color(shape.border),
            "border_color_type": OWN_COLOR,
            "border_opacity": 100,
            "border_style": "solid",
            "border_width": "extra_narrow",
        },
    })
}

fn text(shape: &Shape) -> Value {
    let mut text = json!({
        "text": excerpt(&shape.text(), TEXT_CHARS),
        "font_size": LABEL_SIZE,
        "font_weight": "bold",
        "horizontal_align": "center",
        "vertical_align": "mid",
        "text_color": color(shape.ink),
        "text_color_type": OWN_COLOR,
    });
    // Rich text replaces the plain, and is meant only for text of several styles.
    if shape.lines.len() > 1 || shape.lines.iter().flatten().any(|words| words.struck) {
        let paragraph = |(at, line): (usize, &Line)| {
            let element = |words: &Words| {
                let style = json!({
                    "font_size": if at == 0 { LABEL_SIZE } else { DETAIL_SIZE },
                    "font_weight": if words.bold { "bold" } else { "regular" },
                    "line_through": words.struck,
                    "text_color": color(shape.ink),
                });
                json!({"element_type": 0, "text_element": {"text": words.text, "text_style": style}})
            };
            json!({"paragraph_type": 0, "elements": line.iter().map(element).collect::<Value>()})
        };
        let paragraphs: Value = shape.lines.iter().enumerate().map(paragraph).collect();
        text["rich_text"] = json!({"paragraphs": paragraphs});
    }
    text
}

/// Feishu finds the corners itself: where its `turning_points` are measured from is undocumented.
fn connector(at: usize, line: &Connector, id: impl Fn(usize) -> String) -> Value {
    let mut connector = json!({
        "start": end(id(line.from.shape), line.from, "none"),
        "end": end(id(line.to.shape), line.to, if line.arrow { "line_arrow" } else { "none" }),
        "shape": if line.straight { "straight" } else { "right_angled_polyline" },
    });
    if !line.label.is_empty() {
        connector["captions"] = json!({"data": [{"text": excerpt(&line.label, TEXT_CHARS)}]});
    }
    json!({
        "id": format!("c1:{}", at + 1),
        "type": "connector",
        "connector": connector,
        "style": {
            "border_color": color(line.color),
            "border_color_type": OWN_COLOR,
            "border_opacity": 100,
            "border_style": if line.dashed { "dash" } else { "solid" },
            "border_width": "narrow",
        },
    })
}

fn end(shape: String, End { at: (x, y), .. }: End, arrow: &str) -> Value {
    let gaps = [(y, "top"), (1.0 - y, "bottom"), (x, "left"), (1.0 - x, "right")];
    let side = gaps.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, side)| side);
    json!({
        "attached_object": {"id": shape, "snap_to": side, "position": {"x": x, "y": y}},
        "arrow_style": arrow,
    })
}
