//! A right-angled path as glued Office connectors.
//!
//! Viewers reroute a connector that has several bends, each in its own way, and some run it through
//! other boxes. One with a single bend has only one route. So a longer path is a chain of those,
//! glued to small invisible joints.

use crate::scene::{Connector, Point, Rect, Side};

/// The shape ids that one path may use: four legs and three joints.
pub const IDS: usize = 8;
const JOINT: f32 = 0.25;

/// A shape's id, and one of its connection sites.
pub type Site = (usize, usize);

#[derive(Debug, PartialEq)]
pub struct Leg {
    pub id: usize,
    pub frame: Rect,
    pub is_bent: bool,
    pub flip_h: bool,
    pub flip_v: bool,
    pub glue: Option<[Site; 2]>,
    /// `headEnd` or `tailEnd`, on the leg that carries the arrow.
    pub arrow: Option<&'static str>,
    /// The joint that the next leg starts from. Its id follows the leg's.
    pub joint: Option<Rect>,
}

pub fn legs(connector: &Connector, first_id: usize, glue: Option<[Site; 2]>) -> Vec<Leg> {
    let points = &connector.points;
    let count = points.len().saturating_sub(2).max(1);
    let mut start = (points[0], glue.map(|[start, _]| start));
    let legs = (0..count).map(|at| {
        let (id, is_last) = (first_id + 2 * at, at + 1 == count);
        let (from, bend) = (start, points[at + 1]);
        let mut to = (points[points.len() - 1], glue.map(|[_, end]| end));
        let joint = (!is_last)
            .then(|| Rect::around(Rect::between(bend, points[at + 2]).center(), JOINT, JOINT));
        if let Some(joint) = joint {
            let port = |side: Side| (joint.port(side), Some((id + 1, side as usize)));
            (to, start) = (port(facing(joint.center(), bend)), port(facing(bend, joint.center())));
        }
        // A bent connector always sets out level, so one that ends level is drawn from its end.
        let is_bent = points.len() > 2;
        let is_reversed = is_bent && matches!(facing(from.0, bend), Side::Top | Side::Bottom);
        let ((head, head_site), (tail, tail_site)) =
            if is_reversed { (to, from) } else { (from, to) };
        Leg {
            id,
            frame: Rect::between(head, tail),
            is_bent,
            flip_h: tail.0 < head.0,
            flip_v: tail.1 < head.1,
            glue: head_site.zip(tail_site).map(Into::into),
            arrow: (connector.arrow && is_last).then_some(if is_reversed {
                "headEnd"
            } else {
                "tailEnd"
            }),
            joint,
        }
    });
    legs.collect()
}

fn facing(from: Point, to: Point) -> Side {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    match (dx.abs() > dy.abs(), dx + dy > 0.0) {
        (true, true) => Side::Right,
        (true, false) => Side::Left,
        (false, true) => Side::Bottom,
        (false, false) => Side::Top,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::palette::Color;
    use crate::scene::Stroke;

    #[test]
    fn a_loop_over_the_top_is_two_legs_glued_to_one_joint() {
        let points = vec![(300.0, 200.0), (300.0, 180.0), (100.0, 180.0), (100.0, 200.0)];
        let arch =
            Connector { arrow: true, ..Connector::line(points, Stroke::solid(Color::Ink, 1.0)) };
        let [up, down] = &legs(&arch, 20, Some([(5, 0), (3, 0)]))[..] else { panic!("two legs") };
        assert_eq!(up.joint.map(Rect::center), Some((200.0, 180.0)));
        assert_eq!((up.glue, up.flip_h, up.arrow), (Some([(21, 3), (5, 0)]), false, None));
        assert_eq!(
            (down.glue, down.flip_h, down.arrow),
            (Some([(21, 1), (3, 0)]), true, Some("tailEnd"))
        );
        assert_eq!(down.frame, Rect::new(100.0, 180.0, 99.875, 20.0));
    }
}
