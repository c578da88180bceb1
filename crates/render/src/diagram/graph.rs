//! A diagram's nodes, edges and labels as a scene.

use std::collections::HashMap;

use dagre::RankDir;
use dagre::layout::types::Align as Alignment;
use domain::content::{Diagram, DiagramKind, Node, NodeShape};

use super::placement::Placement;
use crate::palette::Color;
use crate::scene::{Anchor, Connector, Form, Panel, Point, Rect, Scene, Side, Stroke};
use crate::slides::process;
use crate::slides::process::lanes::{Lanes, NAME_WIDTH};
use crate::text::{Align, Para, fit};
use crate::view::View;
use crate::wording::Label;

/// A diagram runs left to right while that is no wider than this.
const WIDEST_ROW: f32 = 880.0;
/// Up to this many nodes, several layouts are tried.
const SMALL: usize = 20;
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

struct Arrangement {
    boxes: Vec<Panel>,
    labels: Vec<Panel>,
    placement: Placement,
    direction: RankDir,
}

/// A diagram with lanes, drawn as its slide is, and the position in that scene of each node's box.
pub fn in_lanes(view: &View, diagram: &Diagram) -> Option<(Scene, Vec<usize>)> {
    if diagram.kind == DiagramKind::Gantt {
        return super::gantt::scene(view, diagram);
    }
    let flow = Some(diagram.flow(view.brief))
        .filter(|flow| flow.steps.len() <= SMALL && flow.links.len() <= 2 * SMALL)?;
    let lanes = Lanes::of(&flow)?;
    let area = Rect::new(
        0.0,
        0.0,
        NAME_WIDTH + 156.0 * lanes.columns() as f32,
        104.0 * lanes.names.len() as f32,
    );
    let mut scene = Scene::new(area.w, area.h, Color::Surface);
    let boxes = process::lay_out(&mut scene, &flow, area);
    scene.cut.is_empty().then_some((scene, boxes))
}

pub fn scene(view: &View, diagram: &Diagram) -> Scene {
    if let Some((scene, _)) = in_lanes(view, diagram) {
        return scene;
    }
    let links = links(diagram);
    let is_owned = diagram.kind.is_tree();
    let Arrangement { boxes, labels, mut placement, direction } =
        arrangement(view, diagram, &links);
    if !is_owned {
        let forms: Vec<Form> = boxes.iter().map(|panel| panel.form).collect();
        placement.square_ends(&links, direction, &forms);
    }
    let (width, height) = placement.size();
    let mut scene = Scene::new(width, height, Color::Surface);
    for (link, mut points) in links.iter().zip(placement.paths) {
        let (start, end) = (
            placement.boxes[link.from].port(Side::Right),
            placement.boxes[link.to].port(Side::Left),
        );
        if is_owned && points.len() == 3 && start.0 < end.0 && link.label.is_empty() {
            points = vec![start, (points[1].0, start.1), (points[1].0, end.1), end];
        }
        let stroke = match diagram.kind {
            DiagramKind::Flow if link.to <= link.from => Stroke::dashed(Color::Accent, 1.5),
            DiagramKind::Ownership | DiagramKind::MindMap => Stroke::solid(Color::Control, 1.5),
            _ => Stroke::solid(Color::Ink, 1.5),
        };
        scene.connect(Connector { arrow: !is_owned, ..Connector::line(points, stroke) });
    }
    let labels =
        labels.into_iter().zip(placement.labels).filter(|(label, _)| !label.text.is_empty());
    for (panel, rect) in boxes.into_iter().zip(placement.boxes).chain(labels) {
        scene.add(Panel { rect, ..panel });
    }
    scene
}

fn arrangement(view: &View, diagram: &Diagram, links: &[Link]) -> Arrangement {
    let arrange = |direction, widest_text| {
        let mut boxes: Vec<Panel> =
            diagram.nodes.iter().map(|node| node_box(view, node, widest_text)).collect();
        even_out(&mut boxes, direction == RankDir::LR && !diagram.kind.is_tree());
        let labels: Vec<Panel> = links.iter().map(label_box).collect();
        let sizes = |panels: &[Panel]| panels.iter().map(|panel| panel.rect).collect();
        let unplaced =
            Placement { boxes: sizes(&boxes), labels: sizes(&labels), paths: Vec::new() };
        Arrangement {
            boxes,
            labels,
            placement: unplaced.laid_out(links, direction, None),
            direction,
        }
    };
    let is_small = diagram.nodes.len() <= SMALL;
    let mut chosen = match diagram.kind {
        DiagramKind::Ownership => arrange(RankDir::LR, 320.0),
        DiagramKind::MindMap => arrange(RankDir::LR, 200.0),
        kind => is_small
            .then(|| arrange(RankDir::LR, 128.0))
            .filter(|row| row.placement.size().0 <= WIDEST_ROW)
            .unwrap_or_else(|| {
                arrange(RankDir::TB, if kind == DiagramKind::Timeline { 400.0 } else { 220.0 })
            }),
    };
    // dagre averages four alignments, which makes a flow's main line wander. One alone may not.
    if diagram.kind == DiagramKind::Flow && is_small && chosen.placement.kinks(links) > 0 {
        let aligned = [Alignment::UL, Alignment::UR, Alignment::DL, Alignment::DR]
            .map(|align| chosen.placement.laid_out(links, chosen.direction, Some(align)));
        let options = aligned.into_iter().chain([chosen.placement.clone()]);
        chosen.placement =
            options.min_by_key(|option| option.kinks(links)).unwrap_or(chosen.placement);
    }
    chosen
}

/// The word under a step whose value is disputed, lest the picture assert it.
pub fn caveat(view: &View, node: &Node) -> Option<String> {
    let is_open = view.is_disputed(node.label.facts().chain(&node.facts));
    (is_open && node.shape == NodeShape::Step).then(|| view.say(Label::Unsettled))
}

fn node_box(view: &View, node: &Node, widest_text: f32) -> Panel {
    let (form, fill, edge, ink) = match node.shape {
        NodeShape::Person => (Form::Pill, Color::Brand, Color::Brand, Color::White),
        NodeShape::Decision => (Form::Decision, Color::Tint, Color::Accent, Color::Ink),
        NodeShape::Step => (Form::Rectangle, Color::Wash, Color::Ink, Color::Ink),
    };
    let word = caveat(view, node).map(|word| Para::new(word, 12.0, Color::Muted).gap(2.0));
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
