//! Asks dagre where boxes and labels go, and squares off the ends of its edges.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{Align, LabelPos};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::graph::Link;
use crate::scene::{Point, Rect, Side};

const MARGIN: f32 = 8.0;
/// How far from a box's corner a line may meet it. It clears a decision's points.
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

    /// dagre aims each edge at a box's centre. Where there is room, it meets the box at a right
    /// angle instead: straight on, or round a corner into a free side.
    pub fn square_ends(&mut self, links: &[Link], direction: RankDir) {
        let mut taken: Vec<(usize, Side)> = Vec::new();
        for (link, path) in links
            .iter()
            .zip(&mut self.paths)
            .filter(|(link, path)| link.from != link.to && path.len() > 2)
        {
            for at in [link.from, link.to] {
                let (rect, (x, y)) = (self.boxes[at], path[1]);
                let (straight, bend, side) = match direction {
                    RankDir::LR => {
                        let side = if y < rect.y { Side::Top } else { Side::Bottom };
                        let is_level = (y - rect.center().1).abs() < 1.0;
                        (is_level.then_some(path[0]), (rect.center().0, y), side)
                    }
                    _ => {
                        let side = if x < rect.x { Side::Left } else { Side::Right };
                        let is_facing = (rect.x + CORNER..=rect.right() - CORNER).contains(&x);
                        (
                            is_facing.then_some((x, y.clamp(rect.y, rect.bottom()))),
                            (x, rect.center().1),
                            side,
                        )
                    }
                };
                let is_clear =
                    |span: Rect| {
                        !self.boxes.iter().enumerate().any(|(other, rect)| {
                            other != at && rect.overlaps(span.inset(-2.0, -2.0))
                        })
                    };
                let has_room = !rect.inset(-12.0, -12.0).contains(Rect::around(bend, 0.0, 0.0))
                    && is_clear(Rect::between(rect.port(side), bend))
                    && is_clear(Rect::between(bend, (x, y)));
                if let Some(end) = straight {
                    path[0] = end;
                } else if has_room && !taken.contains(&(at, side)) {
                    taken.push((at, side));
                    path.splice(..1, [rect.port(side), bend]);
                }
                path.reverse();
            }
        }
    }
}
