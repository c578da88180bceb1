//! The diagrams as Excalidraw elements. A labelled shape is a node, and an arrow between two an edge.

mod draw;
mod sketch;

use std::collections::{BTreeMap, HashMap};

use domain::content::{Diagram, Edge, Node, NodeShape, Text};
use domain::facts::Brief;
pub use draw::write;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use yrs::{Any, Map, MapRef, Out, ReadTxn};

use crate::{Refused, tree};

/// The border of a note, by which one is known that has no mark.
const NOTE_BORDER: &str = "#f5a623";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Element {
    #[serde(skip)]
    id: String,
    #[serde(rename = "type")]
    kind: String,
    diagram: String,
    is_deleted: bool,
    /// The order in which the bot drew it.
    rank: Option<u32>,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    group_ids: Vec<String>,
    original_text: String,
    container_id: Option<String>,
    start_binding: Option<Binding>,
    end_binding: Option<Binding>,
    /// A [`Drawn`], as JSON.
    node: Option<String>,
    /// The look that the bot gave it.
    laid: Option<String>,
    /// The bot deleted it, and not a person.
    erased: bool,
    /// The bot has taken a person's words for its own.
    retyped: bool,
    note: bool,
    /// Its place from back to front.
    index: Option<String>,
    angle: f64,
    points: Value,
    background_color: String,
    stroke_color: String,
    stroke_style: String,
    font_size: Option<f64>,
    file_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Binding {
    element_id: String,
}

/// The node that a shape was drawn from, and its words then. Other words are a person's.
#[derive(Serialize, Deserialize)]
struct Drawn {
    node: Node,
    words: String,
}

/// One diagram's elements, in a fixed order.
#[derive(Default)]
struct Drawing {
    shown: Vec<Element>,
    deleted: Vec<Element>,
}

fn drawings(txn: &impl ReadTxn, canvas: &MapRef) -> Result<HashMap<String, Drawing>, Refused> {
    let mut all = Vec::new();
    for (id, fields) in canvas.iter(txn) {
        let Out::YMap(fields) = fields else { return Err(Refused::Malformed) };
        let fields = fields.iter(txn).map(|(name, value)| Ok((name, tree::plain(value)?)));
        let fields: BTreeMap<_, _> = fields.collect::<Result<_, _>>()?;
        let read = serde_json::to_value(fields).and_then(|mut fields| {
            fields
                .as_object_mut()
                .into_iter()
                .for_each(|all| all.retain(|_, value| *value != Value::Null));
            serde_json::from_value(fields)
        });
        all.push(Element { id: id.to_owned(), ..read.map_err(|_| Refused::Malformed)? });
    }
    all.sort_by_cached_key(|element| (element.rank.unwrap_or(u32::MAX), element.id.clone()));
    let mut drawings = HashMap::<_, Drawing>::new();
    for element in all {
        let Drawing { shown, deleted } = drawings.entry(element.diagram.clone()).or_default();
        if element.is_deleted { deleted } else { shown }.push(element);
    }
    Ok(drawings)
}

pub fn most_nodes(txn: &impl ReadTxn, canvas: &MapRef) -> Result<usize, Refused> {
    let drawings = drawings(txn, canvas)?;
    let count = |drawing: &Drawing| {
        drawing.shown.iter().filter(|each| each.is_note() || drawing.is_node(each)).count()
    };
    Ok(drawings.values().map(count).max().unwrap_or_default())
}

pub fn read(
    txn: &impl ReadTxn,
    [canvas, images]: [&MapRef; 2],
    brief: &Brief,
    diagram: &mut Diagram,
) -> Result<(), Refused> {
    let drawing = Drawing::of(txn, canvas, &diagram.id)?;
    diagram.nodes = drawing.shapes().map(|shape| drawing.node(shape, brief)).collect();
    diagram.edges = drawing.edges().into_iter().map(|(_, edge)| edge).collect();
    diagram.sketch = drawing.sketch(|id| match images.get(txn, id)? {
        Out::Any(Any::Map(image)) => Some(image.get("dataURL")?.to_string()),
        _ => None,
    });
    Ok(())
}

fn outline(shape: NodeShape) -> &'static str {
    match shape {
        NodeShape::Step => "rectangle",
        NodeShape::Decision => "diamond",
        NodeShape::Person => "ellipse",
    }
}

impl Element {
    fn shape(&self) -> Option<NodeShape> {
        let shapes = [NodeShape::Step, NodeShape::Decision, NodeShape::Person];
        shapes.into_iter().find(|shape| outline(*shape) == self.kind)
    }

    fn is_note(&self) -> bool {
        let is_loose = self.kind == "text" && self.container_id.is_none();
        self.node.is_none() && (is_loose || self.note || self.stroke_color == NOTE_BORDER)
    }

    /// A copy of a drawn shape has its fields too, but is a node of its own.
    fn node_id(&self) -> &str {
        let own = self.id.strip_prefix(&self.diagram).and_then(|rest| rest.strip_prefix('.'));
        own.unwrap_or(&self.id)
    }

    fn drawn(&self) -> Option<Drawn> {
        serde_json::from_str(self.node.as_ref()?).ok()
    }
}

impl Drawing {
    fn of(txn: &impl ReadTxn, canvas: &MapRef, diagram: &str) -> Result<Self, Refused> {
        Ok(drawings(txn, canvas)?.remove(diagram).unwrap_or_default())
    }

    fn label<'a>(&'a self, of: &'a Element) -> Option<&'a Element> {
        let bound = self.shown.iter().find(|text| text.container_id.as_ref() == Some(&of.id));
        bound.or((of.kind == "text").then_some(of))
    }

    fn words<'a>(&'a self, of: &'a Element) -> &'a str {
        self.label(of).map_or("", |label| label.original_text.trim())
    }

    /// A note is no part of the graph, and neither is a group that a person drew, such as a table.
    fn is_node(&self, element: &Element) -> bool {
        element.shape().is_some()
            && !element.is_note()
            && (element.node.is_some()
                || element.group_ids.is_empty() && !self.words(element).is_empty())
    }

    fn shapes(&self) -> impl Iterator<Item = &Element> {
        self.shown.iter().filter(|element| self.is_node(element))
    }

    fn node(&self, shape: &Element, brief: &Brief) -> Node {
        let (words, drawn) = (self.words(shape), shape.drawn());
        let (label, detail) = words.split_once('\n').unwrap_or((words, ""));
        let typed = |words: &str, was: Option<&Text>| match was {
            Some(was) => was.retyped(words.trim(), brief),
            None => Text::words(words.trim()),
        };
        let was = drawn.as_ref().map(|drawn| &drawn.node);
        let (label, detail) = match &drawn {
            Some(drawn) if drawn.words == words => {
                (drawn.node.label.clone(), drawn.node.detail.clone())
            }
            _ => {
                (typed(label, was.map(|was| &was.label)), typed(detail, was.map(|was| &was.detail)))
            }
        };
        Node {
            id: shape.node_id().to_owned(),
            shape: shape.shape().unwrap_or(NodeShape::Step),
            label,
            detail,
            lane: was.and_then(|was| was.lane.clone()),
            facts: was.map(|was| was.facts.clone()).unwrap_or_default(),
        }
    }

    fn edges(&self) -> Vec<(&Element, Edge)> {
        let nodes: HashMap<_, _> =
            self.shapes().map(|shape| (&shape.id, shape.node_id())).collect();
        let end = |binding: &Option<Binding>| {
            Some((*nodes.get(&binding.as_ref()?.element_id)?).to_owned())
        };
        let edge = |arrow| {
            let label = Some(self.words(arrow).to_owned()).filter(|words| !words.is_empty());
            Some((
                arrow,
                Edge { from: end(&arrow.start_binding)?, to: end(&arrow.end_binding)?, label },
            ))
        };
        self.shown.iter().filter(|element| element.kind == "arrow").filter_map(edge).collect()
    }
}
