//! Figures that stand alone on a slide, each with its name above, below or beside it.

use domain::language::cells::is_figure;

use super::text::could_be_heading;

/// With more boxes than this, a slide is a drawing.
const MOST_BOXES: usize = 200;
/// A name this many times the size of a figure's box is over several cards.
const WIDER: f64 = 3.0;
/// An inch and a half.
const REACH: f64 = 1_371_600.0;

/// A shape's lines, and where it starts and ends, across and down.
pub(super) struct TextBox {
    pub lines: Vec<String>,
    pub frame: Option<[[f64; 2]; 2]>,
}

fn is_name(line: &str) -> bool {
    let has_value = line.trim_end_matches([':', '：']).contains([':', '：']);
    could_be_heading(line) && !has_value && !is_figure(line) && line.contains(char::is_alphabetic)
}

/// 1 and 02 number the steps of a list.
fn is_finding(line: &str) -> bool {
    is_figure(line) && !(line.len() <= 2 && line.parse::<u8>().is_ok_and(|number| number < 10))
}

fn named(name: &str, figure: &str) -> String {
    let colon = if name.is_ascii() { ": " } else { "：" };
    format!("{}{colon}{figure}", name.trim_end_matches([':', '：']))
}

/// How far `name` is from `figure`, if it lies on that side of it along that axis.
fn gap(figure: &TextBox, name: &TextBox, (axis, is_after): (usize, bool)) -> Option<f64> {
    let (own, other) = (figure.frame?, name.frame?);
    let middle = |[start, end]: [f64; 2]| (start + end) / 2.0;
    let holds = |[start, end]: [f64; 2], at: f64| start <= at && at <= end;
    let (a, b) = (own[1 - axis], other[1 - axis]);
    let is_in_line =
        (holds(a, middle(b)) || holds(b, middle(a))) && b[1] - b[0] < WIDER * (a[1] - a[0]);
    let (first, second) =
        if is_after { (own[axis], other[axis]) } else { (other[axis], own[axis]) };
    let gap = second[0] - first[1];
    (is_in_line && middle(first) < second[0] && gap < REACH).then_some(gap.max(0.0))
}

/// Writes each such figure after its name. On one slide the names are all on the same side, so the
/// side that names most figures, most closely, is taken.
pub(super) fn join(boxes: &mut [TextBox]) {
    for TextBox { lines, .. } in boxes.iter_mut() {
        match &lines[..] {
            [figure, name] | [name, figure] if is_finding(figure) && is_name(name) => {
                *lines = vec![named(name, figure)];
            }
            _ => {}
        }
    }
    let those = |is: fn(&str) -> bool| -> Vec<usize> {
        let is_it = |at: &usize| matches!(&boxes[*at].lines[..], [line] if is(line));
        (0..boxes.len().min(MOST_BOXES)).filter(is_it).collect()
    };
    let (figures, names) = (those(is_finding), those(is_name));
    let on = |side| {
        let mut pairs: Vec<(f64, usize, usize)> = Vec::new();
        for &figure in &figures {
            let free = names.iter().filter(|name| pairs.iter().all(|pair| pair.2 != **name));
            let near =
                free.filter_map(|&at| Some((gap(&boxes[figure], &boxes[at], side)?, figure, at)));
            let nearest = near.min_by(|a, b| a.0.total_cmp(&b.0));
            pairs.extend(nearest);
        }
        pairs
    };
    let rank = |pairs: &Vec<(f64, usize, usize)>| {
        (std::cmp::Reverse(pairs.len()), pairs.iter().map(|pair| pair.0).sum::<f64>() as u64)
    };
    let sides = [(1, true), (1, false), (0, false), (0, true)];
    for (_, figure, name) in sides.map(on).into_iter().min_by_key(rank).unwrap_or_default() {
        let name = std::mem::take(&mut boxes[name].lines).concat();
        boxes[figure].lines[0] = named(&name, &boxes[figure].lines[0]);
    }
}
