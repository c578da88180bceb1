//! A diagram as a whiteboard: the picture's own layout, with each line tied to its two shapes.

use domain::content::page::{Board, Connector, End, Line, Outline, Shape};
use domain::content::{Diagram, DiagramKind, Node};

use super::{graph, sketch};
use crate::document::line;
use crate::palette::Color;
use crate::scene::{self, Form, Panel, Point};
use crate::text::{Piece, Rich, clean};
use crate::view::View;

pub fn board(view: &View, diagram: &Diagram) -> Board {
    if !diagram.figures().is_empty() {
        return sketch::board(view, diagram);
    }
    let (scene, boxes) =
        graph::in_lanes(view, diagram).unwrap_or_else(|| (graph::scene(view, diagram), Vec::new()));
    let (lanes, rest) = scene.shapes.split_at(boxes.first().copied().unwrap_or(0));
    let (mut panels, mut paths) = (Vec::new(), Vec::new());
    // A scene keeps the order of the nodes and of the links. Its labels come last.
    for shape in rest {
        match shape {
            scene::Shape::Panel(panel) => panels.push(panel),
            scene::Shape::Connector(path) => paths.push(path),
            _ => {}
        }
    }
    let connectors = graph::links(diagram).into_iter().zip(paths).map(|(link, path)| {
        let end = |shape: usize, point: Option<&Point>| {
            let rect = panels[shape].rect;
            let (x, y) = point.copied().unwrap_or(rect.center());
            let share = |offset: f32, length: f32| (offset / length).clamp(0.0, 1.0);
            End { shape, at: (share(x - rect.x, rect.w), share(y - rect.y, rect.h)) }
        };
        Connector {
            from: end(link.from, path.points.first()),
            to: end(link.to, path.points.last()),
            straight: link.from != link.to && !path.points.windows(3).any(turns),
            label: clean(link.label),
            color: path.stroke.color.rgb(view.paper_theme()),
            dashed: path.stroke.dashed,
            arrow: path.arrow,
        }
    });
    let shapes = diagram.nodes.iter().zip(&panels).map(|(node, panel)| shape(view, node, panel));
    // A band would cover the steps if it were redrawn, so a lane is only its name.
    let names = lanes.iter().filter_map(|shape| match shape {
        scene::Shape::Panel(panel) if !panel.text.is_empty() => {
            Some(boxed(view, panel, vec![line(&Piece::new(&panel.text.plain()).bold(true).into())]))
        }
        scene::Shape::Panel(bar) if diagram.kind == DiagramKind::Gantt && bar.fill.is_some() => {
            Some(boxed(view, bar, Vec::new()))
        }
        _ => None,
    });
    Board { shapes: shapes.chain(names).collect(), connectors: connectors.collect() }
}

/// Whether the middle one of three points is off the line between the others.
fn turns(run: &[Point]) -> bool {
    let leg = |to: Point| (to.0 - run[0].0, to.1 - run[0].1);
    let (first, whole) = (leg(run[1]), leg(run[2]));
    (first.0 * whole.1 - first.1 * whole.0).abs() > 0.5 * whole.0.hypot(whole.1)
}

pub(super) fn outline(form: Form) -> Outline {
    match form {
        Form::Rectangle => Outline::Rectangle,
        Form::Ellipse | Form::Pill => Outline::Pill,
        Form::Decision | Form::Diamond => Outline::Decision,
    }
}

pub(super) fn shape(view: &View, node: &Node, panel: &Panel) -> Shape {
    let label = view.rich(&node.label).0.into_iter().map(|piece| piece.bold(true)).collect();
    let word = graph::caveat(view, node).map(Rich::from).unwrap_or_default();
    let texts = [label, view.rich(&node.detail), word];
    let lines: Vec<Line> = texts.iter().filter(|text| !text.is_blank()).map(line).collect();
    boxed(view, panel, lines)
}

fn boxed(view: &View, panel: &Panel, lines: Vec<Line>) -> Shape {
    let rgb = |color: Option<Color>| color.unwrap_or(Color::Surface).rgb(view.paper_theme());
    Shape {
        outline: outline(panel.form),
        origin: (panel.rect.x, panel.rect.y),
        size: (panel.rect.w, panel.rect.h),
        lines,
        fill: rgb(panel.fill),
        border: rgb(panel.stroke.map(|stroke| stroke.color).or(panel.fill)),
        ink: rgb(panel.text.lines().flat_map(|line| &line.0).next().map(|run| run.color)),
    }
}
