//! A diagram's nodes, edges and labels, placed by dagre.

use std::collections::HashMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use domain::content::{Diagram, DiagramKind, Node, NodeShape};

use crate::palette::Color;
use crate::scene::{Anchor, Connector, Form, Panel, Point, Rect, Scene, Side, Stroke};
use crate::text::{Align, Para, fit};
use crate::view::{State, View};

/// A diagram runs left to right while that is no wider than this.
const WIDEST_ROW: f32 = 880.0;
const MARGIN: f32 = 8.0;
const PADDING: Point = (18.0, 10.0);

/// An edge whose ends both exist, as positions among the nodes.
pub struct Link<'a> {
    pub from: usize,
    pub to: usize,
    pub label: &'a str,
}

pub fn links(diagram: &Diagram) -> Vec<Link<'_>> {
    let ids = diagram.nodes.iter().enumerate().map(|(at, node)| (node.id.as_str(), at));
    let positions: HashMap<&str, usize> = ids.collect();
    let links = diagram.edges.iter().filter_map(|edge| {
        let (from, to) = (*positions.get(&*edge.from)?, *positions.get(&*edge.to)?);
        Some(Link { from, to, label: edge.label.as_deref().unwrap_or_default().trim() })
    });
    links.collect()
}

pub fn scene(view: &View, diagram: &Diagram) -> Scene {
    if diagram.kind == DiagramKind::Ownership {
        return arrange(view, diagram, RankDir::LR, 320.0);
    }
    let across = (diagram.nodes.len() <= 16).then(|| arrange(view, diagram, RankDir::LR, 128.0));
    let widest_text = if diagram.kind == DiagramKind::Timeline { 400.0 } else { 220.0 };
    across
        .filter(|scene| scene.width <= WIDEST_ROW)
        .unwrap_or_else(|| arrange(view, diagram, RankDir::TB, widest_text))
}

fn arrange(view: &View, diagram: &Diagram, direction: RankDir, widest_text: f32) -> Scene {
    let links = links(diagram);
    let mut boxes: Vec<Panel> =
        diagram.nodes.iter().map(|node| node_box(view, node, widest_text)).collect();
    even_out(&mut boxes, direction == RankDir::LR && diagram.kind != DiagramKind::Ownership);
    let mut labels: Vec<Panel> = links.iter().map(label_box).collect();
    let mut paths = place(&mut boxes, &mut labels, &links, direction);
    // dagre's margin holds the boxes, but an edge may run outside it.
    let (left, top) = paths.iter().flatten().fold((0.0_f32, 0.0_f32), |(left, top), (x, y)| {
        (left.max(MARGIN - x), top.max(MARGIN - y))
    });
    let corners =
        boxes.iter_mut().chain(&mut labels).map(|panel| (&mut panel.rect.x, &mut panel.rect.y));
    for (x, y) in corners.chain(paths.iter_mut().flatten().map(|(x, y)| (x, y))) {
        (*x, *y) = (*x + left, *y + top);
    }

    let mut scene = Scene::new(0.0, 0.0, Color::Surface);
    for (link, mut points) in links.iter().zip(paths) {
        let is_owned = diagram.kind == DiagramKind::Ownership;
        let (start, end) =
            (boxes[link.from].rect.port(Side::Right), boxes[link.to].rect.port(Side::Left));
        if is_owned && points.len() == 3 && start.0 < end.0 && link.label.is_empty() {
            points = vec![start, (points[1].0, start.1), (points[1].0, end.1), end];
        }
        let stroke = match diagram.kind {
            DiagramKind::Flow if link.to <= link.from => Stroke::dashed(Color::Accent, 1.5),
            DiagramKind::Ownership => Stroke::solid(Color::Control, 1.5),
            _ => Stroke::solid(Color::Ink, 1.5),
        };
        points.iter().for_each(|point| reach(&mut scene, *point));
        scene.connect(Connector { arrow: !is_owned, ..Connector::line(points, stroke) });
    }
    for panel in boxes.into_iter().chain(labels.into_iter().filter(|label| !label.text.is_empty()))
    {
        reach(&mut scene, (panel.rect.right(), panel.rect.bottom()));
        scene.add(panel);
    }
    reach(&mut scene, (0.0, 0.0));
    scene
}

fn reach(scene: &mut Scene, (x, y): Point) {
    (scene.width, scene.height) = (scene.width.max(x + MARGIN), scene.height.max(y + MARGIN));
}

/// Moves the boxes and labels to their places, and returns each link's path.
fn place(
    boxes: &mut [Panel],
    labels: &mut [Panel],
    links: &[Link],
    direction: RankDir,
) -> Vec<Vec<Point>> {
    if boxes.is_empty() {
        return Vec::new();
    }
    let mut graph =
        Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    let size = |panel: &Panel| (f64::from(panel.rect.w), f64::from(panel.rect.h));
    for (at, (width, height)) in boxes.iter().map(size).enumerate() {
        graph.set_node(at.to_string(), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    for (at, (link, (width, height))) in links.iter().zip(labels.iter().map(size)).enumerate() {
        // A heavier edge is kept straighter, and the way forward matters most.
        let weight = if link.to > link.from { 4 } else { 1 };
        let edge =
            EdgeLabel { width, height, weight, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(
            link.from.to_string(),
            link.to.to_string(),
            Some(edge),
            Some(&at.to_string()),
        );
    }
    let (nodesep, ranksep) = if direction == RankDir::LR { (16.0, 44.0) } else { (32.0, 32.0) };
    let margin = f64::from(MARGIN);
    let options = LayoutOptions {
        rankdir: direction,
        nodesep,
        ranksep,
        marginx: margin,
        marginy: margin,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let put = |panel: &mut Panel, x: Option<f64>, y: Option<f64>| {
        let center = (x.unwrap_or_default() as f32, y.unwrap_or_default() as f32);
        panel.rect = Rect::around(center, panel.rect.w, panel.rect.h);
    };
    for (at, panel) in boxes.iter_mut().enumerate() {
        graph.node(&at.to_string()).into_iter().for_each(|node| put(panel, node.x, node.y));
    }
    let paths = links.iter().zip(labels).enumerate().map(|(at, (link, label))| {
        let edge = graph.edge(&link.from.to_string(), &link.to.to_string(), Some(&at.to_string()));
        edge.into_iter().for_each(|edge| put(label, edge.x, edge.y));
        edge.into_iter()
            .flat_map(|edge| &edge.points)
            .map(|point| (point.x as f32, point.y as f32))
            .collect()
    });
    paths.collect()
}

fn node_box(view: &View, node: &Node, widest_text: f32) -> Panel {
    let state = view.state(node.label.facts()).or(view.state(&node.facts));
    let (form, fill, edge, ink) = match (node.shape, state) {
        (NodeShape::Person, _) => (Form::Pill, Color::Brand, Color::Brand, Color::White),
        (NodeShape::Decision, _) => (Form::Decision, Color::Tint, Color::Accent, Color::Ink),
        (_, Some(State::Disputed)) => (Form::Rectangle, Color::AmberWash, Color::Amber, Color::Ink),
        (_, Some(State::Superseded)) => {
            (Form::Rectangle, Color::Surface, Color::Control, Color::Muted)
        }
        _ => (Form::Rectangle, Color::Wash, Color::Ink, Color::Ink),
    };
    let notable = state.filter(|state| {
        form == Form::Rectangle && matches!(state, State::Disputed | State::Superseded)
    });
    let word =
        notable.map(|state| Para::new(view.say_state(&state), 12.0, state.color()).bold().gap(2.0));
    let paras = [
        Para::new(view.rich(&node.label), 16.0, ink).bold(),
        Para::new(
            view.rich(&node.detail),
            14.0,
            if form == Form::Pill { Color::Mist } else { Color::Body },
        )
        .gap(2.0),
    ];
    let paras: Vec<Para> =
        paras.into_iter().chain(word).map(|para| para.align(Align::Center)).collect();
    let text = fit(&paras, widest_text, 400.0);
    let (w, h) = (text.width() * 1.06 + 2.0 * PADDING.0, text.height() + 2.0 * PADDING.1);
    let rect = Rect::new(0.0, 0.0, w.max(96.0).ceil(), h.max(42.0));
    Panel {
        form,
        stroke: Some(Stroke::solid(edge, 1.0)),
        text,
        anchor: Anchor::Middle,
        ..Panel::filled(rect, fill)
    }
}

/// Boxes in a row share a height, and boxes in a column a width. People are sized among themselves.
fn even_out(boxes: &mut [Panel], is_row: bool) {
    for is_person in [true, false] {
        let is_kin = |panel: &Panel| (panel.form == Form::Pill) == is_person;
        let sizes = boxes.iter().filter(|panel| is_kin(panel)).map(|panel| panel.rect);
        let (w, h) = sizes.fold((0.0, 0.0), |(w, h), rect| (rect.w.max(w), rect.h.max(h)));
        for panel in boxes.iter_mut().filter(|panel| is_kin(panel)) {
            panel.rect = if is_row { Rect { h, ..panel.rect } } else { Rect { w, ..panel.rect } };
        }
    }
}

fn label_box(link: &Link) -> Panel {
    let text = fit(
        &[Para::new(link.label, 13.0, Color::Accent).bold().align(Align::Center)],
        132.0,
        200.0,
    );
    let (w, h) = if text.is_empty() {
        (0.0, 0.0)
    } else {
        (text.width() * 1.06 + 10.0, text.height() + 2.0)
    };
    Panel {
        text,
        anchor: Anchor::Middle,
        ..Panel::filled(Rect::new(0.0, 0.0, w, h), Color::Surface)
    }
}
