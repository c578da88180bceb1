//! What a layout and its master draw, and keeping text clear of it.

use domain::content::look::Spot;
use roxmltree::Node;

use super::spots::{EMU, PAGE};
use crate::material::package::Element;

/// Between a logo and text.
const GAP: u16 = 8;
/// A line no thicker than this, or a shape that reaches no further into a box, harms no text.
const HAIR: u16 = 4;
const DEPTH: usize = 8;

/// A picture, a drawing or fixed words.
#[derive(Clone, Copy)]
pub(super) struct Art<'a> {
    pub shape: Node<'a, 'a>,
    /// So far as it is on the page.
    pub area: [u16; 4],
}

/// How a group moves and scales its shapes, across and down.
type Placing = [(f64, f64); 2];

/// From the back to the front.
pub(super) fn of_sheet<'a>(sheet: Node<'a, 'a>) -> Vec<Art<'a>> {
    let mut all = Vec::new();
    if let Some(tree) = sheet.at(&["cSld", "spTree"]) {
        gather(tree, [(0.0, 1.0); 2], 0, &mut all);
    }
    all
}

fn gather<'a>(group: Node<'a, 'a>, placing: Placing, depth: usize, all: &mut Vec<Art<'a>>) {
    for shape in group.children().filter(|shape| is_shown(*shape)) {
        let frames = [&["spPr", "xfrm"][..], &["grpSpPr", "xfrm"], &["xfrm"]];
        let Some(frame) = frames.iter().find_map(|path| shape.at(path)) else { continue };
        let length = |part, name| frame.at(&[part])?.value(name)?.parse::<f64>().ok();
        let span = |at: usize| {
            let ((start, size), (shift, scale)) = ([("x", "cx"), ("y", "cy")][at], placing[at]);
            let (from, long) =
                (shift + scale * length("off", start)?, scale * length("ext", size)?);
            let inner =
                length("chExt", size).filter(|size| *size > 0.0).map_or(scale, |it| long / it);
            Some((from, long, (from - inner * length("chOff", start).unwrap_or(0.0), inner)))
        };
        let Some(((x, w, across), (y, h, down))) = span(0).zip(span(1)) else { continue };
        if shape.name() == "grpSp" && depth < DEPTH {
            gather(shape, [across, down], depth + 1, all);
        } else {
            let on_page = |at: f64, end: u16| ((at / EMU).round() as u16).min(end);
            let (left, top) = (on_page(x, PAGE[0]), on_page(y, PAGE[1]));
            let (right, bottom) = (on_page(x + w, PAGE[0]), on_page(y + h, PAGE[1]));
            let area = [left, top, right.saturating_sub(left), bottom.saturating_sub(top)];
            all.push(Art { shape, area });
        }
    }
}

/// Placeholders are not drawn on a slide, nor is an empty box with no fill.
fn is_shown(shape: Node) -> bool {
    let Some(about) = shape.first_element_child() else { return false };
    let is_hidden =
        matches!(about.at(&["cNvPr"]).and_then(|it| it.value("hidden")), Some("1" | "true"));
    let has = |name: &str| shape.descendants().any(|node| node.name() == name);
    let is_filled = shape.at(&["spPr", "noFill"]).is_none()
        && ["solidFill", "gradFill", "blipFill", "grpFill", "fillRef"].into_iter().any(has);
    !is_hidden
        && about.at(&["nvPr", "ph"]).is_none()
        && (shape.name() != "sp" || is_filled || has("t"))
}

/// The width and the height that two areas share.
pub(super) fn shared(a: [u16; 4], b: [u16; 4]) -> [u16; 2] {
    [0, 1].map(|at| (a[at] + a[at + 2]).min(b[at] + b[at + 2]).saturating_sub(a[at].max(b[at])))
}

fn size([width, height]: [u16; 2]) -> u32 {
    u32::from(width) * u32::from(height)
}

impl Art<'_> {
    pub fn fills_the_page(&self) -> bool {
        3 * size([self.area[2], self.area[3]]) > size(PAGE)
    }

    /// A shape under most of a box is its background, and text is meant to go on it.
    pub fn is_in_the_way(&self, area: [u16; 4]) -> bool {
        let both = shared(self.area, area);
        let has_words = self.shape.descendants().any(|node| node.name() == "t");
        let is_ground = self.fills_the_page() || 5 * size(both) > 3 * size([area[2], area[3]]);
        both[0].min(both[1]) > HAIR && (has_words || !is_ground)
    }
}

/// The largest part of a spot beside, over or under each logo. It is never less than `least`.
pub(super) fn clear_of(artwork: &[Art], spot: Spot, least: [u16; 2]) -> Spot {
    let mut logos: Vec<&Art> = artwork.iter().filter(|art| art.is_in_the_way(spot.area)).collect();
    logos.sort_by_key(|logo| std::cmp::Reverse(size(shared(logo.area, spot.area))));
    let area = logos.into_iter().fold(spot.area, |area, logo| {
        let sides = [0, 1].into_iter().flat_map(|at| {
            let (mut before, mut after) = (area, area);
            before[at + 2] = logo.area[at].saturating_sub(GAP + area[at]);
            after[at] = logo.area[at] + logo.area[at + 2] + GAP;
            after[at + 2] = (area[at] + area[at + 2]).saturating_sub(after[at]);
            [before, after]
        });
        let roomy = sides.filter(|side| side[2] >= least[0] && side[3] >= least[1]);
        let largest = roomy.max_by_key(|side| size([side[2], side[3]]));
        largest.filter(|_| size(shared(logo.area, area)) > 0).unwrap_or(area)
    });
    Spot { area, ..spot }
}
