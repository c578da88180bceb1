//! Drawing a diagram on the canvas. What is there already keeps its place and its look.

use std::collections::HashMap;

use domain::content::page::{Board, Outline, Rgb, Shape};
use domain::content::{Diagram, DiagramKind, Edge, Node};
use domain::facts::Brief;
use serde::Deserialize;
use serde_json::{Value, json};
use yrs::{Any, Map, MapRef, TransactionMut};

use super::{Binding, Drawing, Drawn, Element, outline};
use crate::Refused;
use crate::fields::{entry, set};

/// The canvas writes larger than a slide does, so its shapes need more room.
const SCALE: f64 = 1.5;
const NEW_SIZE: (f64, f64) = (220.0, 80.0);
const GAP: f64 = 60.0;
const INK: Rgb = [30, 35, 60];
const PAPER: Rgb = [238, 240, 252];

#[derive(Clone, Copy)]
struct Spot {
    origin: (f64, f64),
    size: (f64, f64),
}

struct Pen<'a, 'doc> {
    txn: &'a mut TransactionMut<'doc>,
    canvas: &'a MapRef,
    diagram: &'a str,
    held: &'a Drawing,
    /// Each node's element and where it is.
    placed: HashMap<String, (String, Spot)>,
}

fn color([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn words(node: &Node, brief: &Brief) -> String {
    format!("{}\n{}", node.label.plain(brief), node.detail.plain(brief)).trim().to_owned()
}

impl Spot {
    fn of(shape: &Shape) -> Self {
        let scaled =
            |(x, y): (f32, f32)| ((f64::from(x) * SCALE).round(), (f64::from(y) * SCALE).round());
        Self { origin: scaled(shape.origin), size: scaled(shape.size) }
    }

    /// An element's fields for this place and these colours.
    fn fields(self, [fill, border]: [Rgb; 2]) -> Value {
        let mut fields = json!({
            "x": self.origin.0, "y": self.origin.1, "width": self.size.0, "height": self.size.1,
            "backgroundColor": color(fill), "strokeColor": color(border),
        });
        fields["laid"] = json!(Element::deserialize(&fields).ok().map(|drawn| drawn.look()));
        fields
    }

    /// Where the line from its middle to the other's leaves it.
    fn edge_towards(self, other: Self) -> (f64, f64) {
        let middle =
            |spot: Self| (spot.origin.0 + spot.size.0 / 2.0, spot.origin.1 + spot.size.1 / 2.0);
        let (own, theirs) = (middle(self), middle(other));
        let (across, down) = (theirs.0 - own.0, theirs.1 - own.1);
        let share = (self.size.0 / across.abs()).min(self.size.1 / down.abs()).min(1.0) / 2.0;
        (own.0 + across * share, own.1 + down * share)
    }

    fn point(self, (across, down): (f32, f32)) -> (f64, f64) {
        (
            self.origin.0 + self.size.0 * f64::from(across),
            self.origin.1 + self.size.1 * f64::from(down),
        )
    }
}

/// `board` lays out a diagram that is drawn for the first time. Later nodes go in a row below it.
/// A Gantt chart's places are its data, so that is laid out each time.
pub fn write(
    txn: &mut TransactionMut,
    canvas: &MapRef,
    brief: &Brief,
    diagram: &Diagram,
    board: Option<&Board>,
) -> Result<(), Refused> {
    let held = Drawing::of(txn, canvas, &diagram.id)?;
    let is_new = held.shown.is_empty() && held.deleted.is_empty();
    let board = board.filter(|_| is_new || diagram.kind == DiagramKind::Gantt);
    let mut pen = Pen { txn, canvas, diagram: &diagram.id, held: &held, placed: HashMap::new() };
    let is_gone = |shape: &&Element| diagram.nodes.iter().all(|node| node.id != shape.node_id());
    let mut gone: Vec<_> = held.shapes().filter(is_gone).collect();
    let below =
        held.shown.iter().map(|element| element.y + element.height).fold(0.0, f64::max) + GAP;
    let mut row = (0..)
        .map(|at| Spot { origin: (f64::from(at) * (NEW_SIZE.0 + GAP), below), size: NEW_SIZE });
    for (at, node) in diagram.nodes.iter().enumerate() {
        let laid = board.and_then(|board| board.shapes.get(at));
        // An editor's draft may give a node another id.
        let renamed = || {
            let at = gone.iter().position(|shape| held.words(shape) == words(node, brief))?;
            Some(gone.remove(at))
        };
        if let Some(shape) = held.shapes().find(|shape| shape.node_id() == node.id).or_else(renamed)
        {
            pen.relabel(shape, node, brief);
            laid.into_iter()
                .for_each(|laid| pen.lay(&shape.id, Spot::of(laid), [laid.fill, laid.border]));
            continue;
        }
        let spot = laid.map(Spot::of);
        let colors = laid.map_or([PAPER, INK, INK], |laid| [laid.fill, laid.border, laid.ink]);
        if let Some(spot) = spot.or_else(|| row.next()) {
            pen.shape(node, brief, spot, colors);
        }
    }

    gone.into_iter().for_each(|shape| pen.erase(shape));
    if let Some(board) = board {
        pen.guides(board.shapes.get(diagram.nodes.len()..).unwrap_or_default());
    }

    let mut arrows = held.edges();
    for edge in &diagram.edges {
        let joins = |binding: &Option<Binding>, node: &String| {
            binding.as_ref().map(|end| &end.element_id) == pen.placed.get(node).map(|(id, _)| id)
        };
        let is_it = |arrow: &Element| {
            joins(&arrow.start_binding, &edge.from) && joins(&arrow.end_binding, &edge.to)
        };
        match arrows.iter().position(|(arrow, _)| is_it(arrow)) {
            Some(at) => {
                let (arrow, old) = arrows.remove(at);
                if old.label != edge.label {
                    pen.label(&arrow.id, edge.label.as_deref().unwrap_or_default(), INK);
                }
            }
            None => {
                let laid = board.into_iter().flat_map(|board| &board.connectors).find(|line| {
                    let id = |at: usize| diagram.nodes.get(at).map(|node| &node.id);
                    (id(line.from.shape), id(line.to.shape)) == (Some(&edge.from), Some(&edge.to))
                });
                pen.arrow(edge, laid.map(|line| (line.from.at, line.to.at)));
            }
        }
    }
    arrows.into_iter().for_each(|(arrow, _)| pen.erase(arrow));
    Ok(())
}

impl Pen<'_, '_> {
    fn put(&mut self, id: &str, fields: &Value) {
        let element = entry(self.txn, self.canvas, id);
        for (name, value) in fields.as_object().into_iter().flatten() {
            set(self.txn, &element, name, Any::from_json(&value.to_string()).unwrap_or(Any::Null));
        }
    }

    fn add(&mut self, id: &str, kind: &str, fields: &Value) {
        let rank = self.canvas.len(self.txn);
        self.put(
            id,
            &json!({"type": kind, "diagram": self.diagram, "isDeleted": false, "erased": false}),
        );
        // A node that an undo brings back returns to where it stood.
        if !entry(self.txn, self.canvas, id).contains_key(self.txn, "rank") {
            self.put(id, &json!({"rank": rank}));
            self.put(id, fields);
        }
    }

    fn erase(&mut self, element: &Element) {
        for each in self.held.label(element).into_iter().chain([element]) {
            self.put(&each.id, &json!({"isDeleted": true, "erased": true}));
        }
    }

    fn label(&mut self, container: &str, words: &str, ink: Rgb) {
        let held = self.held.shown.iter().find(|element| element.id == container);
        let id = match held.and_then(|element| self.held.label(element)) {
            Some(label) => label.id.clone(),
            None => {
                let id = format!("{container}.label");
                self.add(
                    &id,
                    "text",
                    &json!({"containerId": container, "strokeColor": color(ink)}),
                );
                id
            }
        };
        self.put(&id, &json!({"originalText": words}));
    }

    fn name(&mut self, id: &str, node: &Node, brief: &Brief, ink: Rgb) {
        let drawn = Drawn { node: node.clone(), words: words(node, brief) };
        self.label(id, &drawn.words, ink);
        self.put(id, &json!({"node": json!(drawn).to_string()}));
    }

    fn relabel(&mut self, shape: &Element, node: &Node, brief: &Brief) {
        let held = self.held.node(shape, brief);
        let is_stale = node.texts().iter().any(|text| text.facts().next().is_some())
            && self.held.words(shape) != words(node, brief);
        if held != *node || is_stale {
            if shape.drawn().is_some_and(|drawn| drawn.words != self.held.words(shape)) {
                self.put(&shape.id, &json!({"retyped": true}));
            }
            self.name(&shape.id, node, brief, INK);
        }
        if held.shape != node.shape {
            self.put(&shape.id, &json!({"type": outline(node.shape)}));
        }
        let spot = Spot { origin: (shape.x, shape.y), size: (shape.width, shape.height) };
        self.placed.insert(node.id.clone(), (shape.id.clone(), spot));
    }

    fn shape(&mut self, node: &Node, brief: &Brief, spot: Spot, [fill, border, ink]: [Rgb; 3]) {
        let id = format!("{}.{}", self.diagram, node.id);
        self.add(&id, outline(node.shape), &spot.fields([fill, border]));
        self.name(&id, node, brief, ink);
        self.placed.insert(node.id.clone(), (id, spot));
    }

    fn lay(&mut self, id: &str, spot: Spot, colors: [Rgb; 2]) {
        self.put(id, &spot.fields(colors));
    }

    /// Lanes' names, bars and dates. Each is in a group, which keeps it from being a node.
    fn guides(&mut self, shapes: &[Shape]) {
        let prefix = format!("{}.guide-", self.diagram);
        let held = self.held.shown.iter().filter(|element| element.id.starts_with(&prefix));
        held.for_each(|guide| self.erase(guide));
        for (at, shape) in shapes.iter().enumerate() {
            let id = format!("{prefix}{at}");
            let kind = if shape.outline == Outline::Decision { "diamond" } else { "rectangle" };
            self.add(&id, kind, &json!({"groupIds": [id]}));
            self.lay(&id, Spot::of(shape), [shape.fill, shape.border]);
            if !shape.text().is_empty() {
                let label = format!("{id}.label");
                self.add(&label, "text", &json!({"containerId": id}));
                self.put(
                    &label,
                    &json!({"originalText": shape.text(), "strokeColor": color(shape.ink)}),
                );
            }
        }
    }

    fn arrow(&mut self, edge: &Edge, laid: Option<((f32, f32), (f32, f32))>) {
        let ends = self.placed.get(&edge.from).cloned().zip(self.placed.get(&edge.to).cloned());
        let Some(((from, first), (to, second))) = ends else { return };
        let (start, end) = match laid {
            Some((start, end)) => (first.point(start), second.point(end)),
            None => (first.edge_towards(second), second.edge_towards(first)),
        };
        let id = format!("{}.arrow-{}", self.diagram, self.canvas.len(self.txn));
        let fields = json!({
            "x": start.0, "y": start.1, "points": [[0, 0], [end.0 - start.0, end.1 - start.1]],
            "startBinding": {"elementId": from}, "endBinding": {"elementId": to}, "strokeColor": color(INK),
        });
        self.add(&id, "arrow", &fields);
        if let Some(label) = &edge.label {
            self.label(&id, label, INK);
        }
    }
}
