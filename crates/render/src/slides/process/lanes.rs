//! Steps in lanes: a band for each party, or for each layer of a system.

use domain::facts::Flow;

use super::grid::Grid;
use crate::palette::Color;
use crate::scene::{Anchor, Panel, Rect, Scene};
use crate::text::{Align, Para};

pub const NAME_WIDTH: f32 = 104.0;
const MOST_LANES: usize = 5;
const MOST_COLUMNS: usize = 7;

pub struct Lanes<'a> {
    pub names: Vec<&'a str>,
    /// Each step's column and lane.
    cells: Vec<(usize, usize)>,
    is_layered: bool,
}

impl<'a> Lanes<'a> {
    /// `None` unless every step has a lane, and they are few enough to read.
    pub fn of(flow: &'a Flow) -> Option<Self> {
        let (mut names, mut lanes) = (Vec::new(), Vec::new());
        for step in &flow.steps {
            let name = step.lane.as_deref()?;
            lanes.push(names.iter().position(|own| *own == name).unwrap_or(names.len()));
            names.extend((!names.contains(&name)).then_some(name));
        }
        let fits =
            |cells: &Vec<(usize, usize)>, most| cells.iter().all(|(column, _)| *column < most);
        let cells = match flow.architecture {
            true => lanes
                .iter()
                .enumerate()
                .map(|(at, lane)| (lanes[..at].iter().filter(|own| *own == lane).count(), *lane))
                .collect(),
            false => Some(columns(flow, &lanes, false))
                .filter(|cells| fits(cells, 5))
                .unwrap_or_else(|| columns(flow, &lanes, true)),
        };
        let is_readable = (2..=MOST_LANES).contains(&names.len()) && fits(&cells, MOST_COLUMNS);
        is_readable.then_some(Self { names, cells, is_layered: flow.architecture })
    }

    pub fn columns(&self) -> usize {
        self.cells.iter().map(|(column, _)| column + 1).max().unwrap_or(1)
    }

    /// With wide boxes, and with gaps that hold a label.
    pub fn grids(&self, area: Rect) -> Vec<Grid> {
        let least = if self.columns() > 5 { 26.0 } else { 36.0 };
        [least, least + 18.0, least + 30.0].map(|gap| self.grid(area, gap)).into()
    }

    fn grid(&self, area: Rect, gap: f32) -> Grid {
        let inside = area.split_left(NAME_WIDTH, 0.0).1;
        let (bands, count) = (inside.rows(self.names.len(), 0.0), self.columns());
        let pitch = inside.w / count as f32;
        let (w, h) = ((pitch - gap).min(168.0), (bands[0].h - 26.0).min(68.0));
        let place = |&(column, lane): &(usize, usize)| {
            // A layer's parts are centred.
            let own = self.cells.iter().filter(|cell| cell.1 == lane).count();
            let shift = if self.is_layered { (count - own) as f32 / 2.0 } else { 0.0 };
            Rect::around(
                (inside.x + pitch * (column as f32 + shift + 0.5), bands[lane].center().1),
                w,
                h,
            )
        };
        Grid {
            area: inside,
            boxes: self.cells.iter().map(place).collect(),
            lanes_x: (1..count)
                .map(|column| inside.x + pitch * column as f32)
                .chain([inside.x + 6.0, inside.right() - 9.0])
                .collect(),
            lanes_y: bands
                .iter()
                .skip(1)
                .map(|band| band.y + 3.0)
                .chain([inside.y + 9.0, inside.bottom() - 9.0])
                .collect(),
        }
    }

    /// The bands and their names.
    pub fn draw(&self, scene: &mut Scene, area: Rect) {
        for (name, band) in self.names.iter().zip(area.rows(self.names.len(), 0.0)) {
            let band = band.inset(0.0, 1.5);
            scene.fill(band, Color::Wash);
            let (place, name) =
                (Rect { w: NAME_WIDTH - 8.0, ..band }, Para::new(*name, 16.0, Color::Ink));
            let text = Panel::text(
                place.inset(6.0, 2.0),
                Anchor::Middle,
                &[name.down_to(12.0).bold().align(Align::Center)],
            );
            scene.add(Panel { rect: place, padding: (6.0, 2.0), fill: Some(Color::Tint), ..text });
        }
    }
}

/// Each step stands after those that lead to it. To save room, one may stand right over or under the
/// step that hands it over.
fn columns(flow: &Flow, lanes: &[usize], is_tight: bool) -> Vec<(usize, usize)> {
    let mut cells: Vec<Option<(usize, usize)>> = vec![None; lanes.len()];
    for at in in_order(flow) {
        let before = flow
            .links
            .iter()
            .filter(|link| link.to == at)
            .filter_map(|link| Some((cells[link.from]?, link.label.is_some())));
        let after = |((column, lane), is_labelled): ((usize, usize), bool)| {
            let is_between = |other: usize| {
                lane.min(lanes[at]) <= other && other <= lane.max(lanes[at]) && other != lane
            };
            let is_clear = lane != lanes[at]
                && !cells.iter().flatten().any(|cell| cell.0 == column && is_between(cell.1));
            column
                + usize::from(!is_tight || !is_clear || is_labelled && lane.abs_diff(lanes[at]) < 2)
        };
        let least = before.map(after).max().unwrap_or(0);
        cells[at] =
            (least..).map(|column| (column, lanes[at])).find(|cell| !cells.contains(&Some(*cell)));
    }
    cells.into_iter().flatten().collect()
}

/// The steps so that only a way back leads to an earlier one. They are written lane by lane.
pub fn in_order(flow: &Flow) -> Vec<usize> {
    fn visit(flow: &Flow, at: usize, seen: &mut [bool], order: &mut Vec<usize>) {
        if !std::mem::replace(&mut seen[at], true) {
            for link in flow.links.iter().rev().filter(|link| link.from == at) {
                visit(flow, link.to, seen, order);
            }
            order.push(at);
        }
    }
    let (count, mut order) = (flow.steps.len(), Vec::new());
    let starts = (0..count).filter(|at| flow.links.iter().all(|link| link.to != *at));
    let mut seen = vec![false; count];
    for start in starts.chain(flow.links.first().map(|link| link.from)).chain(0..count) {
        visit(flow, start, &mut seen, &mut order);
    }
    order.reverse();
    order
}
