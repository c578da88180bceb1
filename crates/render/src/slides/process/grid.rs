//! The ways to put a flow's steps on a grid.

use domain::facts::Flow;

use super::route::Arrow;
use crate::scene::Rect;

/// Steps as (column, row). A row may be a half, to centre a short column.
type Cells = Vec<(usize, f32)>;

pub struct Grid {
    /// All that its boxes, lines and labels may take.
    pub area: Rect,
    pub boxes: Vec<Rect>,
    /// The middles of the free lanes between and around the columns, and those of the rows.
    pub lanes_x: Vec<f32>,
    pub lanes_y: Vec<f32>,
}

pub fn candidates(flow: &Flow, arrows: &[Arrow], room: Rect) -> Vec<Grid> {
    let count = flow.steps.len();
    let widths = match count {
        0..=4 => count..=count,
        5..=6 => 3..=5,
        7..=8 => 3..=5,
        9..=15 => 4..=5,
        _ => 5..=5,
    };
    let mut options: Vec<Cells> =
        [true, false].into_iter().filter_map(|centred| layered(flow, centred)).collect();
    // A system's parts have no order for a snake to follow.
    if !flow.architecture || options.is_empty() {
        options.extend(widths.clone().map(|columns| snake(count, columns)));
        options.extend(widths.filter_map(|columns| with_side_steps(flow, columns)));
    }
    options.dedup();
    options.iter().map(|cells| Grid::new(cells, arrows, room)).collect()
}

/// Left to right, then back, so that each step is next to the one before it.
fn snake(count: usize, columns: usize) -> Cells {
    let cell = |at: usize| {
        let (row, column) = (at / columns, at % columns);
        (if row % 2 == 0 { column } else { columns - 1 - column }, row as f32)
    };
    (0..count).map(cell).collect()
}

/// A column for each distance from the start, which suits branches and systems.
fn layered(flow: &Flow, centred: bool) -> Option<Cells> {
    let mut ranks = vec![0; flow.steps.len()];
    for at in 0..ranks.len() {
        let before = flow.links.iter().filter(|link| link.to == at && link.from < at);
        ranks[at] = before.map(|link| ranks[link.from] + 1).max().unwrap_or(0);
    }
    let height =
        |ranks: &[usize], rank: usize| ranks.iter().filter(|other| **other == rank).count();
    let tallest = ranks.iter().map(|rank| height(&ranks, *rank)).max()?;
    let cells = ranks.iter().enumerate().map(|(at, rank)| {
        let above = if centred { (tallest - height(&ranks, *rank)) as f32 / 2.0 } else { 0.0 };
        (*rank, above + height(&ranks[..at], *rank) as f32)
    });
    (tallest <= 4 && ranks.iter().all(|rank| *rank < 6)).then(|| cells.collect())
}

/// The main path as a snake of up to two rows, with each side step in a row of its own, next to the
/// step that it branches from or feeds.
fn with_side_steps(flow: &Flow, columns: usize) -> Option<Cells> {
    let count = flow.steps.len();
    let mut longest: Vec<Vec<usize>> = Vec::new();
    for at in 0..count {
        let before = flow.links.iter().filter(|link| link.to == at && link.from < at);
        let path = before.map(|link| &longest[link.from]).max_by_key(|path| path.len());
        longest.push([path.map_or(&[][..], Vec::as_slice), &[at]].concat());
    }
    let main = longest.iter().max_by_key(|path| path.len())?;
    if main.len() == count || main.len() > 2 * columns {
        return None;
    }
    let mut cells: Vec<Option<(usize, i32)>> = vec![None; count];
    for (step, (column, row)) in main.iter().zip(snake(main.len(), columns)) {
        cells[*step] = Some((column, row as i32));
    }
    for at in (0..count).filter(|at| !main.contains(at)) {
        let from = flow.links.iter().filter(|link| link.to == at).map(|link| link.from);
        let to = flow.links.iter().filter(|link| link.from == at).map(|link| link.to);
        let (column, row) = from.chain(to).find_map(|other| cells[other])?;
        let row = match row {
            _ if main.len() <= columns => 1,
            ..=0 => -1,
            _ => 2,
        };
        let free = (0..columns).filter(|other| !cells.contains(&Some((*other, row))));
        cells[at] =
            Some((free.min_by_key(|other| (other.abs_diff(column), *other < column))?, row));
    }
    let top = cells.iter().flatten().map(|(_, row)| *row).min()?;
    Some(cells.into_iter().flatten().map(|(column, row)| (column, (row - top) as f32)).collect())
}

impl Grid {
    fn new(cells: &Cells, arrows: &[Arrow], room: Rect) -> Self {
        let columns = cells.iter().map(|cell| cell.0 + 1).max().unwrap_or(1);
        let rows = cells.iter().map(|cell| cell.1.ceil() as usize + 1).max().unwrap_or(1);
        // The gap after a column widens for the label of a link that crosses only it.
        let gap_after = |column: usize| {
            let crosses = |arrow: &&Arrow| {
                let (a, b) = (cells[arrow.from], cells[arrow.to]);
                a.1 == b.1 && a.0.min(b.0) == column && a.0.abs_diff(b.0) == 1
            };
            let labels = arrows.iter().filter(crosses).filter_map(|arrow| arrow.label);
            labels
                .map(|(width, _)| width.ceil() + 4.0)
                .fold(if columns <= 4 { 48.0 } else { 32.0 }, f32::max)
        };
        let gaps: Vec<f32> = (0..columns - 1).map(gap_after).collect();
        let all_gaps: f32 = gaps.iter().sum();
        let width = ((room.w - 64.0 - all_gaps) / columns as f32).min(240.0).floor();
        let (height, row_gap) =
            [(132.0, 0.0), (104.0, 64.0), (70.0, 44.0), (52.0, 32.0)][rows.min(4) - 1];
        let squeeze = (room.h / 360.0).min(1.0);
        let (height, row_gap) = ((height * squeeze).floor(), (row_gap * squeeze).floor());
        let area = Rect::around(
            room.center(),
            width * columns as f32 + all_gaps,
            (height + row_gap) * rows as f32 - row_gap,
        );

        let left =
            |column: usize| area.x + width * column as f32 + gaps[..column].iter().sum::<f32>();
        let top = |row: f32| area.y + (height + row_gap) * row;
        let mut lanes_x = vec![area.x - 18.0, area.right() + 18.0];
        lanes_x.extend((1..columns).map(|column| left(column) - gaps[column - 1] / 2.0));
        let margin = ((area.y - room.y) * 0.6).min(44.0).floor();
        let mut lanes_y = vec![area.y - margin, area.bottom() + margin];
        lanes_y.extend((1..rows).map(|row| top(row as f32) - row_gap / 2.0));
        let boxes =
            cells.iter().map(|(column, row)| Rect::new(left(*column), top(*row), width, height));
        Self { area: room, boxes: boxes.collect(), lanes_x, lanes_y }
    }
}
