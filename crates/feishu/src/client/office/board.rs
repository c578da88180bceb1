//! A board as whiteboard nodes.

use domain::content::page::{Board, Connector, End, Line, Outline, Rgb, Shape, Words};
use domain::language::excerpt;
use serde_json::{Value, json};

const TEXT_CHARS: usize = 1024;
const LABEL_SIZE: u32 = 16;
const DETAIL_SIZE: u32 = 14;
/// Without this type beside it, a colour is ignored for the theme's.
const OWN_COLOR: u8 = 1;

pub fn nodes(board: &Board) -> Vec<Value> {
    let shapes = board.shapes.iter().enumerate().map(|(at, each)| shape(at, each));
    let lines = board.connectors.iter().enumerate().map(|(at, each)| connector(at, each));
    shapes.chain(lines).collect()
}

fn shape_id(at: usize) -> String {
    format!("o1:{}", at + 1)
}

fn color(rgb: Rgb) -> String {
    format!("#{}", hex::encode(rgb))
}

fn shape(at: usize, shape: &Shape) -> Value {
    let outline = match shape.outline {
        Outline::Rectangle => "rect",
        Outline::Pill => "round_rect2",
        Outline::Decision => "flow_chart_hexagon",
    };
    json!({
        "id": shape_id(at),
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
    let plain = |line: &Line| line.iter().map(|words| &*words.text).collect::<String>();
    let lines: Vec<String> = shape.lines.iter().map(plain).collect();
    let mut text = json!({
        "text": excerpt(&lines.join("\n"), TEXT_CHARS),
        "font_size": LABEL_SIZE,
        "font_weight": "bold",
        "horizontal_align": "center",
        "vertical_align": "mid",
        "text_color": color(shape.ink),
        "text_color_type": OWN_COLOR,
    });
    // Rich text replaces the plain, and is meant only for text of several styles.
    if lines.len() > 1 || shape.lines.iter().flatten().any(|words| words.struck) {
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
fn connector(at: usize, line: &Connector) -> Value {
    let mut connector = json!({
        "start": end(line.from, "none"),
        "end": end(line.to, if line.arrow { "line_arrow" } else { "none" }),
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

fn end(End { shape, at: (x, y) }: End, arrow: &str) -> Value {
    let gaps = [(y, "top"), (1.0 - y, "bottom"), (x, "left"), (1.0 - x, "right")];
    let side = gaps.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, side)| side);
    json!({
        "attached_object": {"id": shape_id(shape), "snap_to": side, "position": {"x": x, "y": y}},
        "arrow_style": arrow,
    })
}
