//! A schedule: a box for each task, and beside it a bar that its dates place.

use domain::content::{Diagram, DiagramKind, days_in};

use crate::calendar::Calendar;
use crate::palette::Color;
use crate::scene::{Anchor, Form, Panel, Rect, Scene, Stroke};
use crate::text::{Align, Para, fit};
use crate::view::View;

const LANE_WIDTH: f32 = 96.0;
const BOX_WIDTH: f32 = 220.0;
const CALENDAR_WIDTH: f32 = 480.0;
const HEADER_HEIGHT: f32 = 32.0;
const GAP: f32 = 8.0;

/// With the position in the scene of each node's box. Those come last.
pub fn scene(view: &View, diagram: &Diagram) -> Option<(Scene, Vec<usize>)> {
    if diagram.kind != DiagramKind::Gantt {
        return None;
    }
    let nodes = &diagram.nodes;
    let left = if nodes.iter().any(|node| node.lane.is_some()) { LANE_WIDTH } else { GAP };
    let (mut boxes, mut y) = (Vec::new(), HEADER_HEIGHT + GAP);
    for node in nodes {
        let paras = [
            Para::new(view.rich(&node.label), 16.0, Color::Ink).bold(),
            Para::new(view.rich(&node.detail), 14.0, Color::Body).gap(2.0),
        ];
        let text = fit(&paras.map(|para| para.align(Align::Center)), BOX_WIDTH - 3.0 * GAP, 400.0);
        let rect = Rect::new(left, y, BOX_WIDTH, text.height() + 2.0 * GAP);
        let stroke = Some(Stroke::solid(Color::Rule, 1.0));
        boxes.push(Panel {
            text,
            stroke,
            anchor: Anchor::Middle,
            ..Panel::filled(rect, Color::Wash)
        });
        y = rect.bottom() + GAP;
    }

    let area = Rect::new(left + BOX_WIDTH + GAP, 0.0, CALENDAR_WIDTH, y);
    let days: Vec<_> = nodes.iter().map(|node| days_in(&node.detail, view.brief)).collect();
    let calendar = Calendar::of(days.iter().flatten().copied(), area.inset(12.0, 0.0))?;
    let mut scene = Scene::new(area.right() + GAP, y, Color::Surface);
    calendar.draw(&mut scene, view, area, HEADER_HEIGHT);
    for (at, (node, Panel { rect: row, .. })) in nodes.iter().zip(&boxes).enumerate() {
        if let Some(lane) =
            node.lane.as_ref().filter(|_| at == 0 || nodes[at - 1].lane != node.lane)
        {
            let name = Para::new(lane.as_str(), 14.0, Color::Accent).down_to(10.0).bold();
            scene.text(Rect { x: GAP, w: left - 2.0 * GAP, ..*row }, Anchor::Middle, &[name]);
        }
        if let Some((form, rect)) = calendar.mark(&days[at], row.center().1, 11.0) {
            let fill = if form == Form::Diamond { Color::Ink } else { Color::Accent };
            scene.add(Panel { form, ..Panel::filled(rect, fill) });
        }
    }
    let positions = boxes.into_iter().map(|panel| scene.add(panel)).collect();

    Some((scene, positions))
}
