//! Right-angled routes between the boxes of a grid, each of at most five segments.

use domain::facts::Link;

use super::grid::Grid;
use crate::scene::{Point, Rect, Side};
use crate::text::Block;

/// Two of these fit between the boxes of neighbouring lanes.
const STUB: f32 = 12.0;
/// A lane holds three lines, this far apart.
const TRACK: f32 = 8.0;

const BEND: f32 = 50.0;
const FAR_LABEL: f32 = 110.0;
const CROSSING: f32 = 200.0;
const CLOSE_TURN: f32 = 24.0;
const SHARED_PORT: f32 = 40.0;
const SHARED_TRACK: f32 = 1200.0;
const HIDDEN_LABEL: f32 = 1500.0;
const THROUGH_A_BOX: f32 = 10_000.0;

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// The label's width and height.
    pub label: Option<Point>,
}

#[derive(Clone)]
pub struct Route {
    pub points: Vec<Point>,
    pub sides: [Side; 2],
    /// `None` also when there is no room for it.
    pub label: Option<Rect>,
    pub cost: f32,
}

impl Arrow {
    pub fn new(link: &Link, label: &Block) -> Self {
        let size = (label.width() * 1.1 + 10.0, label.height() + 2.0);
        Self { from: link.from, to: link.to, label: (!label.is_empty()).then_some(size) }
    }
}

/// Short links choose first, so that they stay straight.
pub fn all(grid: &Grid, arrows: &[Arrow]) -> Vec<Route> {
    let mut order: Vec<usize> = (0..arrows.len()).collect();
    order.sort_by_key(|at| {
        let Arrow { from, to, .. } = arrows[*at];
        let span = Rect::between(grid.boxes[from].center(), grid.boxes[to].center());
        (from == to, span.w > 0.0 && span.h > 0.0, (span.w + span.h) as u32, to < from)
    });
    let mut routes: Vec<Route> = Vec::new();
    for at in &order {
        routes.push(best(grid, &arrows[*at], &routes));
    }
    let mut routes: Vec<(usize, Route)> = order.into_iter().zip(routes).collect();
    routes.sort_by_key(|(at, _)| *at);
    routes.into_iter().map(|(_, route)| route).collect()
}

fn best(grid: &Grid, arrow: &Arrow, taken: &[Route]) -> Route {
    let (from, to) = (grid.boxes[arrow.from], grid.boxes[arrow.to]);
    let pairs = Side::ALL.into_iter().flat_map(|start| Side::ALL.map(|end| [start, end]));
    let mut options: Vec<Route> = Vec::new();
    for sides in pairs.filter(|[start, end]| arrow.from != arrow.to || start != end) {
        options.extend(paths(grid, from, to, sides).into_iter().map(|points| {
            let length: f32 = segments(&points).map(|segment| segment.w + segment.h).sum();
            let close_turns =
                segments(&points).filter(|segment| segment.w + segment.h <= STUB + 0.1).count();
            Route {
                cost: length / 3.0
                    + CLOSE_TURN * close_turns as f32
                    + BEND * (points.len() - 2) as f32,
                points,
                sides,
                label: None,
            }
        }));
    }
    options.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let direct = vec![from.port(Side::Right), to.port(Side::Left)];
    let mut best =
        Route { points: direct, sides: [Side::Right, Side::Left], label: None, cost: f32::MAX };
    for mut route in options {
        if route.cost >= best.cost {
            break;
        }
        route.cost += conflicts(grid, &route, taken);
        if route.cost < best.cost
            && let Some(size) = arrow.label
        {
            route.label = place_label(grid, &route, size, taken);
            route.cost += match route.label {
                None => HIDDEN_LABEL,
                Some(label) if touches(&route.points, label.inset(-TRACK, -TRACK)) => 0.0,
                Some(_) => FAR_LABEL,
            };
        }
        if route.cost < best.cost {
            best = route;
        }
    }
    best
}

fn paths(grid: &Grid, from: Rect, to: Rect, sides: [Side; 2]) -> Vec<Vec<Point>> {
    let stub = |rect: Rect, side: Side| {
        let ((x, y), (dx, dy)) = (rect.port(side), side.outward());
        (x + dx * STUB, y + dy * STUB)
    };
    let (a, b) = (stub(from, sides[0]), stub(to, sides[1]));
    let tracks = |lanes: &[f32]| -> Vec<f32> {
        [0.0, -TRACK, TRACK]
            .iter()
            .flat_map(|shift| lanes.iter().map(move |lane| lane + shift))
            .collect()
    };
    let across = tracks(&grid.lanes_y).into_iter().map(|y| [(a.0, y), (b.0, y)]);
    let down = tracks(&grid.lanes_x).into_iter().map(|x| [(x, a.1), (x, b.1)]);
    let middles = across.chain(down).chain([[(a.0, b.1); 2], [(b.0, a.1); 2]]);
    middles
        .filter_map(|[c, d]| corners(&[from.port(sides[0]), a, c, d, b, to.port(sides[1])]))
        .collect()
}

/// Only the ends and the bends. `None` if the path doubles back on itself.
fn corners(path: &[Point]) -> Option<Vec<Point>> {
    let mut kept = vec![path[0]];
    let mut heading = (0.0, 0.0);
    let sign = |delta: f32| if delta.abs() < 0.01 { 0.0 } else { delta.signum() };
    for pair in path.windows(2) {
        let next = (sign(pair[1].0 - pair[0].0), sign(pair[1].1 - pair[0].1));
        if next == (0.0, 0.0) {
            continue;
        }
        if next == (-heading.0, -heading.1) {
            return None;
        }
        if next == heading {
            kept.pop();
        }
        kept.push(pair[1]);
        heading = next;
    }
    Some(kept)
}

fn segments(points: &[Point]) -> impl Iterator<Item = Rect> {
    points.windows(2).map(|pair| Rect::between(pair[0], pair[1]))
}

fn touches(points: &[Point], rect: Rect) -> bool {
    segments(points).any(|segment| segment.inset(-1.0, -1.0).overlaps(rect))
}

fn conflicts(grid: &Grid, route: &Route, taken: &[Route]) -> f32 {
    let points = &route.points;
    if grid.boxes.iter().any(|rect| touches(points, rect.inset(2.0, 2.0))) {
        return THROUGH_A_BOX;
    }
    let with = |other: &Route| {
        // Lines that leave one port, or that end at one, may run together.
        let is_fork = other.points.first() == points.first();
        let is_merge = other.points.last() == points.last();
        let mut cost = if other.label.is_some_and(|label| touches(points, label)) {
            HIDDEN_LABEL
        } else {
            0.0
        };
        for own in segments(points) {
            for theirs in segments(&other.points)
                .filter(|theirs| theirs.inset(-2.0, -2.0).overlaps(own.inset(-2.0, -2.0)))
            {
                cost += match (is_fork != is_merge, (own.w > own.h) == (theirs.w > theirs.h)) {
                    (true, _) => SHARED_PORT,
                    (false, true) => SHARED_TRACK,
                    (false, false) => CROSSING,
                };
            }
        }
        cost
    };
    taken.iter().map(with).sum()
}

/// On a long segment, or beside a short one, clear of every box, line and other label.
fn place_label(grid: &Grid, route: &Route, (w, h): Point, taken: &[Route]) -> Option<Rect> {
    // Near the start, where the reader chooses a branch, unless that segment is only a stub.
    let mut in_order: Vec<Rect> = segments(&route.points).collect();
    // Two branches with one bend each may set out together, and part only at that bend.
    if in_order.len() == 2 {
        in_order.reverse();
    }
    in_order.sort_by_key(|segment| segment.w + segment.h < 56.0);
    let spots = in_order.into_iter().flat_map(|segment| {
        let is_level = segment.w > segment.h;
        let (dx, dy) = if is_level { (0.0, h / 2.0 + 5.0) } else { (-w / 2.0 - 5.0, 0.0) };
        let has_room = if is_level { segment.w >= w + 48.0 } else { segment.h >= h + 56.0 };
        let spots = [0.5, 0.25, 0.75, 0.37, 0.63, 0.12, 0.88].into_iter().flat_map(move |along| {
            let (x, y) = (segment.x + segment.w * along, segment.y + segment.h * along);
            [has_room.then_some((x, y)), Some((x - dx, y - dy)), Some((x + dx, y + dy))]
        });
        spots.flatten()
    });
    // Between neighbours with too narrow a gap, it stands over or under that gap.
    let gap = segments(&route.points).find(|only| route.points.len() == 2 && only.w > only.h);
    let reach = (grid.boxes[0].h + h) / 2.0 + 1.0;
    let outside =
        gap.into_iter().flat_map(|gap| [-reach, reach].map(|dy| (gap.center().0, gap.y + dy)));
    spots.chain(outside).map(|center| Rect::around(center, w, h)).find(|label| {
        let is_clear = |other: &Route| {
            !touches(&other.points, *label)
                && !other.label.is_some_and(|rect| rect.overlaps(*label))
        };
        grid.area.contains(*label)
            && !grid.boxes.iter().any(|rect| rect.overlaps(*label))
            && taken.iter().all(is_clear)
    })
}
