//! Asks dagre where boxes and labels go, and squares off the ends of its edges.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{Align, LabelPos};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::graph::Link;
use crate::scene::{Form, Point, Rect, Side};

const MARGIN: f32 = 8.0;
/// How far from a corner a line may meet a decision, to clear its points. A box needs half of it.
const CORNER: f32 = 20.0;

/// Before layout, the rectangles give only sizes.
#[derive(Clone)]
pub struct Placement {
    pub boxes: Vec<Rect>,
    pub labels: Vec<Rect>,
    pub paths: Vec<Vec<Point>>,
}

impl Placement {
    pub fn laid_out(&self, links: &[Link], direction: RankDir, align: Option<Align>) -> Self {
        let mut placed = self.clone();
        if self.boxes.is_empty() {
            return placed;
        }
        let mut graph =
            Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        let size = |rect: &Rect| (f64::from(rect.w), f64::from(rect.h));
        for (at, (width, height)) in self.boxes.iter().map(size).enumerate() {
            graph.set_node(
                at.to_string(),
                Some(NodeLabel { width, height, ..NodeLabel::default() }),
            );
        }
        for (at, (link, (width, height))) in
            links.iter().zip(self.labels.iter().map(size)).enumerate()
        {
            let edge =
                EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            graph.set_edge(
                link.from.to_string(),
                link.to.to_string(),
                Some(edge),
                Some(&at.to_string()),
            );
        }
        let (nodesep, ranksep) = if direction == RankDir::LR { (20.0, 44.0) } else { (32.0, 32.0) };
        let options = LayoutOptions {
            rankdir: direction,
            align,
            nodesep,
            ranksep,
            edgesep: 28.0,
            tie_keep_first: true,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));

        let put = |rect: &mut Rect, x: Option<f64>, y: Option<f64>| {
            *rect = Rect::around(
                (x.unwrap_or_default() as f32, y.unwrap_or_default() as f32),
                rect.w,
                rect.h,
            );
        };
        for (at, rect) in placed.boxes.iter_mut().enumerate() {
            graph.node(&at.to_string()).into_iter().for_each(|node| put(rect, node.x, node.y));
        }
        let paths = links.iter().zip(&mut placed.labels).enumerate().map(|(at, (link, label))| {
            let edge =
                graph.edge(&link.from.to_string(), &link.to.to_string(), Some(&at.to_string()));
            edge.into_iter().for_each(|edge| put(label, edge.x, edge.y));
            edge.into_iter()
                .flat_map(|edge| &edge.points)
                .map(|point| (point.x as f32, point.y as f32))
                .collect()
        });
        placed.paths = paths.collect();
        placed.leave_margin();
        placed
    }

    /// dagre's own margin holds only the boxes, and an edge may run outside it.
    fn leave_margin(&mut self) {
        let corners =
            self.boxes.iter_mut().chain(&mut self.labels).map(|rect| (&mut rect.x, &mut rect.y));
        let points: Vec<_> =
            corners.chain(self.paths.iter_mut().flatten().map(|(x, y)| (x, y))).collect();
        let (left, top) = points
            .iter()
            .fold((f32::MAX, f32::MAX), |(left, top), (x, y)| (left.min(**x), top.min(**y)));
        for (x, y) in points {
            (*x, *y) = (*x - left + MARGIN, *y - top + MARGIN);
        }
    }

    pub fn size(&self) -> Point {
        let corners =
            self.boxes.iter().chain(&self.labels).map(|rect| (rect.right(), rect.bottom()));
        let points = corners.chain(self.paths.iter().flatten().copied());
        points.fold((MARGIN, MARGIN), |(w, h), (x, y)| (w.max(x + MARGIN), h.max(y + MARGIN)))
    }

    /// How many steps are out of line with the next.
    pub fn kinks(&self, links: &[Link]) -> usize {
        let spans = links.iter().filter(|link| link.to == link.from + 1);
        let spans = spans.map(|link| {
            Rect::between(self.boxes[link.from].center(), self.boxes[link.to].center())
        });
        spans.filter(|span| span.w.min(span.h) > 1.0).count()
    }

    /// dagre aims each edge at a box's centre. This makes it meet the box at a right angle instead.
    pub fn square_ends(&mut self, links: &[Link], direction: RankDir, forms: &[Form]) {
        // A left-to-right layout is handled as its mirror image, which runs downwards.
        let flip = |(x, y): Point| if direction == RankDir::LR { (y, x) } else { (x, y) };
        let flipped = |rect: &Rect| {
            Rect::between(flip((rect.x, rect.y)), flip((rect.right(), rect.bottom())))
        };
        let boxes: Vec<Rect> = self.boxes.iter().map(flipped).collect();
        let mut taken = Vec::new();
        for (link, path) in links.iter().zip(&mut self.paths) {
            if link.from == link.to || path.len() < 3 {
                continue;
            }
            for at in [link.from, link.to] {
                let corner = match (direction, forms[at]) {
                    (_, Form::Rectangle) => CORNER / 2.0,
                    (RankDir::LR, _) => boxes[at].w / 2.0,
                    _ => CORNER,
                };
                let start = way_out(&boxes, at, flip(path[1]), corner, &mut taken);
                path.splice(..1, start.into_iter().map(flip));
                path.reverse();
            }
        }
    }
}

/// The points that lead from a box to `next`, which is above or below it: straight on, round a
/// corner from a free side, or else along the gap between the ranks.
fn way_out(
    boxes: &[Rect],
    at: usize,
    next: Point,
    corner: f32,
    taken: &mut Vec<(usize, Side)>,
) -> Vec<Point> {
    let rect = boxes[at];
    let reach = (rect.w / 2.0 - corner).max(0.0);
    let facing = (
        next.0.clamp(rect.center().0 - reach, rect.center().0 + reach),
        next.1.clamp(rect.y, rect.bottom()),
    );
    if (facing.0 - next.0).abs() < 0.5 {
        return vec![facing];
    }
    let (side, bend) =
        (if next.0 < facing.0 { Side::Left } else { Side::Right }, (next.0, rect.center().1));
    let is_clear = |span: Rect| {
        boxes
            .iter()
            .enumerate()
            .all(|(other, rect)| other == at || !rect.overlaps(span.inset(-2.0, -2.0)))
    };
    let has_room = (next.0 - rect.center().0).abs() > rect.w / 2.0 + 12.0
        && is_clear(Rect::between(rect.port(side), bend))
        && is_clear(Rect::between(bend, next));
    if has_room && !taken.contains(&(at, side)) {
        taken.push((at, side));
        return vec![rect.port(side), bend];
    }
    // From a pointed end, a slanting line keeps several edges apart.
    if reach == 0.0 {
        return vec![facing];
    }
    vec![facing, (facing.0, next.1)]
}
