//! Cutting a page into the regions that are read one after another.

use super::lines::{Piece, TextLine, is_wide, lines};
use super::ruled::Table;

/// In ems: the least width of a line of prose, and the gap that parts two blocks.
const PROSE: f64 = 9.0;
const BLOCK_GAP: f64 = 1.2;
const DEPTH: usize = 6;
/// How many left edges are tried as the start of a column.
const EDGES: usize = 12;

pub(super) enum Region {
    Text { lines: Vec<TextLine>, is_column: bool },
    Table(Vec<Vec<String>>),
}

enum Item {
    Run(Piece),
    Table(Table),
}

impl Item {
    /// Left, top, right and bottom.
    fn edges(&self) -> [f64; 4] {
        let area = match self {
            Self::Run(run) => run.area(),
            Self::Table(table) => table.area,
        };
        [area.x0, area.y0, area.x1, area.y1]
    }

    fn run(&self) -> Option<&Piece> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }
}

pub(super) fn regions(words: Vec<Piece>, tables: Vec<Table>) -> Vec<Region> {
    let runs = lines(words).into_iter().flat_map(|line| line.runs);
    let mut items: Vec<Item> =
        runs.map(Item::Run).chain(tables.into_iter().map(Item::Table)).collect();
    items.sort_by(|a, b| a.edges()[1].total_cmp(&b.edges()[1]));
    let mut regions = Vec::new();
    cut(items, 0, false, &mut regions);
    regions
}

fn cut(mut items: Vec<Item>, depth: usize, is_column: bool, regions: &mut Vec<Region>) {
    let found = (depth < DEPTH).then(|| gutter(&items)).flatten();
    if let Some((x, start, end)) = found {
        let below = items.split_off(end);
        let (left, right) = items.split_off(start).into_iter().partition(|it| it.edges()[0] < x);
        for (items, is_column) in
            [(items, is_column), (left, true), (right, true), (below, is_column)]
        {
            cut(items, depth + 1, is_column, regions);
        }
        return;
    }
    let text = |runs: Vec<Piece>| {
        (!runs.is_empty()).then(|| Region::Text { lines: lines(runs), is_column })
    };
    let mut runs = Vec::new();
    for item in items {
        match item {
            Item::Run(run) => runs.push(run),
            Item::Table(table) => {
                regions.extend(text(std::mem::take(&mut runs)));
                regions.push(Region::Table(table.rows));
            }
        }
    }
    regions.extend(text(runs));
}

fn is_prose(run: &Piece) -> bool {
    let letters = run.text.chars().filter(|c| c.is_alphabetic()).count();
    run.width() >= PROSE * run.size && 2 * letters > run.text.chars().count()
}

/// Where a column starts, and the longest stretch of items that stand on either side of that.
fn gutter(items: &[Item]) -> Option<(f64, usize, usize)> {
    let prose = items.iter().filter_map(Item::run).filter(|run| is_prose(run));
    let mut lefts: Vec<f64> = prose.map(|run| run.left).collect();
    lefts.sort_by(f64::total_cmp);
    let mut edges: Vec<&[f64]> = lefts.chunk_by(|a, b| b - a < 1.0).collect();
    edges.sort_by_key(|edge| std::cmp::Reverse(edge.len()));
    let mut found = Vec::new();
    for x in edges.iter().take(EDGES).map(|edge| edge[0] - 1.0) {
        let crosses = |item: &Item| item.edges()[0] < x && x < item.edges()[2];
        let (mut start, mut at) = (0, 0);
        let mut close = |start: usize, end: usize| {
            found.extend(are_columns(&items[start..end], x).then_some((x, start, end)));
        };
        for block in blocks(items) {
            // A table under two columns may have a gap where they have theirs.
            let is_table = !block.iter().any(|item| item.run().is_none_or(is_prose))
                && block.len() > 2
                && block.iter().any(|item| item.edges()[0] < x)
                && block.iter().any(|item| item.edges()[0] > x);
            for item in block {
                if is_table || crosses(item) {
                    close(start, at);
                    start = at + 1;
                }
                at += 1;
            }
        }
        close(start, at);
    }
    found.into_iter().rev().max_by_key(|(_, start, end)| end - start)
}

/// Parted by blank bands across the whole width.
fn blocks(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    let mut bottom = f64::MIN;
    items.chunk_by(move |above, item| {
        bottom = bottom.max(above.edges()[3]);
        item.edges()[1] - bottom < BLOCK_GAP * item.run().map_or(10.0, |run| run.size)
    })
}

/// A table has text side by side too, but its cells are short, and are drawn row by row.
fn are_columns(items: &[Item], x: f64) -> bool {
    let runs = || items.iter().filter_map(Item::run);
    let (left, right): (Vec<&Piece>, Vec<&Piece>) = runs().partition(|run| run.left < x);
    let mut drawn: Vec<_> = runs().map(|run| (run.drawn[0], run.left < x)).collect();
    drawn.sort_unstable();
    let turns = drawn.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    let is_apart = turns <= 1 + left.len().min(right.len()) / 4;
    let has_words = |is_left: bool| {
        let mut side = items.iter().filter(|item| (item.edges()[0] < x) == is_left);
        side.any(|item| item.run().is_none_or(is_prose))
    };
    let reach = |is_left: bool| {
        let side = items.iter().map(Item::edges).filter(|edges| (edges[0] < x) == is_left);
        side.fold((f64::MAX, f64::MIN), |(top, end), edges| (top.min(edges[1]), end.max(edges[3])))
    };
    let are_level = reach(true).0 < reach(false).1 && reach(false).0 < reach(true).1;
    match (wrapped(&left), wrapped(&right)) {
        (one, other) if is_apart => {
            one.max(other) >= 2 && are_level && has_words(true) && has_words(false)
        }
        (one, other) => one.min(other) >= 2 && 3 * one >= left.len() && 3 * other >= right.len(),
    }
}

/// How many lines are the middle of a paragraph, if the side is mostly prose.
fn wrapped(side: &[&Piece]) -> usize {
    let prose: Vec<&&Piece> = side.iter().filter(|run| is_prose(run)).collect();
    let margin = prose.iter().map(|run| run.right).fold(f64::MIN, f64::max);
    let is_wrapped = |run: &&&&Piece| {
        let is_full = run.right > margin - 1.5 * run.size && run.text.starts_with(is_wide);
        run.text.starts_with(char::is_lowercase) || is_full && !run.text.ends_with('。')
    };
    if 2 * prose.len() < side.len() { 0 } else { prose.iter().filter(is_wrapped).count() }
}
