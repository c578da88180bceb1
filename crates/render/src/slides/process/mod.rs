//! A flow as boxes and glued connectors.
//!
//! A slide is too small for a layered graph layout of a dozen steps, and Office connectors bend only
//! at right angles. So steps go on a grid, a few grids are tried, and the tidiest routing wins.

mod grid;
pub mod lanes;
mod route;

use domain::facts::{Flow, Link};

use self::grid::Grid;
use self::lanes::Lanes;
use self::route::{Arrow, Route};
use super::page::Page;
use crate::diagram::sketch;
use crate::palette::Color;
use crate::scene::{Anchor, Connector, Form, Panel, Rect, Scene, Stroke};
use crate::text::{Align, Block, Para, clean, fit, fit_alike};

const MOST_STEPS: usize = 20;
const MOST_LINKS: usize = 40;
const PADDING: (f32, f32) = (8.0, 3.0);
const EVEN_SLACK: f32 = 6.0;

struct Plan {
    grid: Grid,
    texts: Vec<Block>,
    routes: Vec<Route>,
    cost: f32,
}

pub fn draw(page: &mut Page) {
    let (view, area) = (page.view, page.takeaway());
    let sketched = view.content.sketched(page.slide, view.brief);
    if let Some(diagram) = sketched.filter(|diagram| !diagram.figures().is_empty()) {
        // The canvas's colours are for a white ground.
        page.scene.fill(area, Color::White);
        return sketch::draw(&mut page.scene, view, diagram, area);
    }
    let said = || view.facts(&page.slide.lead.facts).into_iter().find_map(|fact| fact.flow.clone());
    let flow = sketched.map(|diagram| diagram.flow(view.brief)).or_else(said);
    let Some(flow) = flow.filter(|flow| !flow.steps.is_empty()) else {
        return page.nothing_to_show();
    };
    let flow = drawable(page, flow);
    lay_out(&mut page.scene, &flow, area);
}

/// Returns the position in the scene of each step's box. The links follow in their own order.
pub fn lay_out(scene: &mut Scene, flow: &Flow, area: Rect) -> Vec<usize> {
    let (lanes, order) = (Lanes::of(flow), lanes::in_order(flow));
    let place = |step: usize| order.iter().position(|own| *own == step);
    let goes_back = |link: &Link| !flow.architecture && place(link.to) <= place(link.from);
    let label = |link: &Link| {
        let color = if goes_back(link) { Color::Accent } else { Color::Body };
        let words = Para::new(link.label.as_deref().unwrap_or_default(), 14.0, color);
        fit(&[words.down_to(12.0).bold().align(Align::Center).lines(1)], 104.0, 36.0)
    };
    let labels: Vec<Block> = flow.links.iter().map(label).collect();
    let arrows: Vec<Arrow> =
        flow.links.iter().zip(&labels).map(|(link, label)| Arrow::new(link, label)).collect();
    let grids = lanes
        .as_ref()
        .map_or_else(|| grid::candidates(flow, &arrows, area), |lanes| lanes.grids(area));
    let plans = grids.into_iter().map(|grid| plan(flow, grid, &arrows));
    let Some(plan) = plans.min_by(|a, b| a.cost.total_cmp(&b.cost)) else { return Vec::new() };

    match &lanes {
        Some(lanes) => lanes.draw(scene, area),
        None => scene.fill(area, Color::Wash),
    }
    let boxes =
        flow.steps.iter().zip(&plan.grid.boxes).zip(plan.texts).map(|((step, rect), text)| {
            let form = if step.decision { Form::Decision } else { Form::Rectangle };
            let (fill, edge) = match () {
                () if step.highlighted => (Color::Brand, Color::Brand),
                () if step.decision => (Color::Tint, Color::Accent),
                () => (Color::Surface, Color::Control),
            };
            // Office fills each line in turn, so only margins can keep two lines even.
            let spare = (rect.w - text.width()) / 2.0 - EVEN_SLACK;
            let margin = if text.lines().count() > 1 { spare.max(PADDING.0) } else { PADDING.0 };
            let stroke = Some(Stroke::solid(edge, 1.0));
            scene.add(Panel {
                form,
                stroke,
                text,
                padding: (margin, PADDING.1),
                anchor: Anchor::Middle,
                ..Panel::filled(*rect, fill)
            })
        });
    let boxes: Vec<usize> = boxes.collect();
    for (link, route) in flow.links.iter().zip(&plan.routes) {
        scene.connect(Connector {
            points: route.points.clone(),
            stroke: if goes_back(link) {
                Stroke::dashed(Color::Accent, 1.5)
            } else {
                Stroke::solid(Color::Body, 1.5)
            },
            arrow: true,
            glue: Some([(boxes[link.from], route.sides[0]), (boxes[link.to], route.sides[1])]),
            alt: clean(&format!("{} → {}", flow.steps[link.from].label, flow.steps[link.to].label)),
        });
    }
    for (text, route) in labels.into_iter().zip(&plan.routes) {
        match route.label {
            Some(rect) => {
                _ = scene.add(Panel {
                    text,
                    anchor: Anchor::Middle,
                    ..Panel::filled(rect, Color::Wash)
                })
            }
            None if text.is_empty() => {}
            None => scene.cut.push(text.plain()),
        }
    }
    boxes
}

/// The part of the flow that a page can hold. The rest is a misfit.
fn drawable(page: &mut Page, mut flow: Flow) -> Flow {
    let left_out = flow.steps.split_off(flow.steps.len().min(MOST_STEPS));
    page.scene.cut.extend(left_out.into_iter().map(|step| step.label));
    flow.links.retain(|link| link.from.max(link.to) < flow.steps.len());
    for link in flow.links.split_off(flow.links.len().min(MOST_LINKS)) {
        page.scene
            .cut
            .push(format!("{} → {}", flow.steps[link.from].label, flow.steps[link.to].label));
    }
    flow
}

fn plan(flow: &Flow, grid: Grid, arrows: &[Arrow]) -> Plan {
    let size = grid.boxes[0];
    let stacks = flow.steps.iter().map(|step| {
        let largest = match () {
            () if size.w >= 200.0 && size.h >= 110.0 => 24.0,
            () if size.h > 70.0 => 20.0,
            () => 17.0,
        };
        let ink = if step.highlighted { Color::White } else { Color::Ink };
        [Para::new(step.label.as_str(), largest, ink)
            .down_to(14.0)
            .bold()
            .lines(2)
            .align(Align::Center)]
    });
    let points = if flow.steps.iter().any(|step| step.decision) { 8.0 } else { 0.0 };
    let texts = fit_alike(
        &stacks.collect::<Vec<_>>(),
        size.w - 2.0 * PADDING.0 - points,
        size.h - 2.0 * PADDING.1,
    );
    let routes = route::all(&grid, arrows);

    let type_size =
        texts.iter().flat_map(|text| text.paras.last()).map(|para| para.size).fold(20.0, f32::min);
    let cuts = texts.iter().filter(|text| !text.cut.is_empty()).count() as f32;
    let cost = routes.iter().map(|route| route.cost).sum::<f32>()
        + 2000.0 * cuts
        + 25.0 * (20.0 - type_size);
    Plan { grid, texts, routes, cost }
}
