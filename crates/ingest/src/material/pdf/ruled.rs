//! Tables whose cells are drawn.

use std::collections::{BTreeMap, BTreeSet};

use domain::material::Merged;
use hayro_interpret::kurbo::{Point, Rect};

use super::lines::{Piece, TextLine, breaks_a_figure, is_figure, lines, words, wrap};
use super::unruled;

/// Rules that come this near each other meet.
const SNAP: f64 = 2.5;
/// With more rules than this, a page holds a drawing.
const RULES: usize = 1500;

pub(super) struct Table {
    pub area: Rect,
    pub rows: Vec<Vec<String>>,
}

/// Takes the glyphs of each table that it finds.
pub(super) fn take(rules: &[Rect], glyphs: &mut Vec<Piece>) -> Vec<Table> {
    let flipped = |rule: &Rect| Rect::new(rule.y0, rule.x0, rule.y1, rule.x1);
    let mut whole = joined(rules.iter().copied());
    whole.extend(joined(rules.iter().map(flipped)).iter().map(flipped));
    if whole.len() > RULES {
        return Vec::new();
    }
    let mut grids: Vec<Grid> = meeting(whole).into_iter().filter_map(Grid::new).collect();
    // A table in a frame has the first claim to its text.
    grids.sort_by(|a, b| a.area.area().total_cmp(&b.area.area()));
    let table = |grid: Grid| {
        let is_inside = |glyph: &Piece| grid.area.contains(glyph.area().center());
        let rows = grid.rows(glyphs.iter().filter(|glyph| is_inside(glyph)))?;
        glyphs.retain(|glyph| !is_inside(glyph));
        Some(Table { area: grid.area, rows })
    };
    grids.into_iter().filter_map(table).collect()
}

/// The level rules, with those that are drawn cell by cell made one.
fn joined(rules: impl Iterator<Item = Rect>) -> Vec<Rect> {
    let mut rules: Vec<Rect> = rules.filter(|rule| rule.height() == 0.0).collect();
    rules.sort_by(|a, b| a.y0.total_cmp(&b.y0));
    for level in rules.chunk_by_mut(|a, b| b.y0 - a.y0 < 1.0) {
        let y = level[0].y0;
        level.iter_mut().for_each(|rule| (rule.y0, rule.y1) = (y, y));
        level.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    }
    rules.dedup_by(|next, rule| {
        let goes_on = next.y0 == rule.y0 && next.x0 < rule.x1 + SNAP;
        if goes_on {
            rule.x1 = rule.x1.max(next.x1);
        }
        goes_on
    });
    rules
}

fn meeting(mut rules: Vec<Rect>) -> Vec<Vec<Rect>> {
    let mut groups = Vec::new();
    while let Some(first) = rules.pop() {
        let (mut group, mut at) = (vec![first], 0);
        while let Some(reach) = group.get(at).map(|rule| rule.inflate(SNAP, SNAP)) {
            group.extend(rules.extract_if(.., |rule| rule.overlaps(reach)));
            at += 1;
        }
        groups.push(group);
    }
    groups
}

struct Grid {
    area: Rect,
    xs: Vec<f64>,
    ys: Vec<f64>,
    /// For each square, row by row: the first square of the cell that it is part of.
    cells: Vec<usize>,
}

impl Grid {
    fn new(rules: Vec<Rect>) -> Option<Self> {
        let area = rules.iter().copied().reduce(|a, b| a.union(b))?;
        let (level, upright): (Vec<Rect>, Vec<Rect>) =
            rules.iter().partition(|rule| rule.height() == 0.0);
        // A table may be open at its sides.
        let edges = |mut all: Vec<f64>| {
            all.sort_by(f64::total_cmp);
            all.dedup_by(|next, edge| *next - *edge < 1.5 * SNAP);
            all
        };
        let xs = edges(upright.iter().map(|rule| rule.x0).chain([area.x0, area.x1]).collect());
        let ys = edges(level.iter().map(|rule| rule.y0).chain([area.y0, area.y1]).collect());
        let width = xs.len() - 1;
        if !(2..=crate::material::COLUMNS).contains(&width) || ys.len() < 3 {
            return None;
        }
        let is_drawn = |rules: &[Rect], x: f64, y: f64, (across, down): (f64, f64)| {
            rules.iter().any(|rule| rule.inflate(across, down).contains(Point::new(x, y)))
        };
        let mut cells: Vec<usize> = Vec::new();
        for at in 0..width * (ys.len() - 1) {
            let (row, column) = (at / width, at % width);
            let (x, y) = (xs[column].midpoint(xs[column + 1]), ys[row].midpoint(ys[row + 1]));
            cells.push(if column > 0 && !is_drawn(&upright, xs[column], y, (1.5 * SNAP, 0.0)) {
                cells[at - 1]
            } else if row > 0 && !is_drawn(&level, x, ys[row], (0.0, 1.5 * SNAP)) {
                cells[at - width]
            } else {
                at
            });
        }
        Some(Self { area, xs, ys, cells })
    }

    /// `None` where the rules do not part the cells: in a chart, a frame, or a table with few of them.
    fn rows<'a>(&self, glyphs: impl Iterator<Item = &'a Piece>) -> Option<Vec<Vec<String>>> {
        let width = self.xs.len() - 1;
        let place =
            |edges: &[f64], at: f64| edges[1..edges.len() - 1].partition_point(|it| *it < at);
        let square = |piece: &Piece| {
            let Point { x, y } = piece.area().center();
            place(&self.ys, y) * width + place(&self.xs, x)
        };
        let mut held: BTreeMap<usize, Vec<Piece>> = BTreeMap::new();
        let mut last: Option<(&Piece, usize)> = None;
        for glyph in glyphs {
            // A word that runs over a rule stays whole.
            let runs_on = |(before, _): &(&Piece, usize)| {
                let is_word = before.text != " " && before.y == glyph.y;
                is_word && (glyph.left - before.right).abs() < 0.05 * glyph.size
            };
            let cell = last.filter(runs_on).map_or(self.cells[square(glyph)], |(_, cell)| cell);
            held.entry(cell).or_default().push(glyph.clone());
            last = Some((glyph, cell));
        }
        let mut held: BTreeMap<usize, Vec<TextLine>> =
            held.into_iter().map(|(cell, glyphs)| (cell, lines(words(glyphs)))).collect();
        held.retain(|_, lines| !lines.is_empty());

        let all = || held.values().flatten();
        let has_cells = |line: &&TextLine| {
            line.runs.len() > 1 && line.runs[1..].iter().any(|run| is_figure(&run.text))
        };
        let rows: BTreeSet<usize> = held.keys().map(|cell| cell / width).collect();
        let columns: BTreeSet<usize> = held.keys().map(|cell| cell % width).collect();
        if rows.len() < 2
            || columns.len() < 2
            || 8 * all().filter(has_cells).count() > all().count()
        {
            return None;
        }
        let band = |row: usize| {
            let own = || held.range(row * width..(row + 1) * width);
            // A cell that spans rows has its own lines, whatever those beside it have.
            let is_tall = |cell: usize| self.cells.get(cell + width) == Some(&cell);
            let low = || own().filter(|(cell, _)| !is_tall(**cell)).map(|(_, lines)| lines);
            let stacks = low().filter(|lines| is_stack(lines)).count();
            let is_many = stacks > 0 && low().filter(|lines| lines.len() > 1).count() > 1;
            if is_many && (stacks > 1 || low().all(|lines| lines.len() > 1)) {
                let column = |cell: &usize| columns.range(..cell % width).count();
                let cells = own().map(|(cell, lines)| (column(cell), &lines[..]));
                return unruled::stacked(cells, columns.len());
            }
            let text = |column: &usize| {
                let (at, mut text) = (row * width + column, String::new());
                let lines = held.get(&self.cells[at]).into_iter().flatten();
                lines.for_each(|line| wrap(&mut text, &line.text()));
                match self.cells[at] {
                    first if first == at => text,
                    first if first / width == row => Merged::new(&text).at(0, 1).to_owned(),
                    _ => Merged::new(&text).at(1, 0).to_owned(),
                }
            };
            vec![columns.iter().map(text).collect()]
        };
        Some(rows.iter().flat_map(|row| band(*row)).collect())
    }
}

/// Figures over one another are rows with no rule between them.
fn is_stack(lines: &[TextLine]) -> bool {
    let texts: Vec<String> = lines.iter().map(TextLine::text).collect();
    let figures: Vec<&String> = texts.iter().filter(|text| is_figure(text)).collect();
    let are_two = |pair: &[&String]| !breaks_a_figure(pair[0], pair[1]) && !pair[0].ends_with('-');
    2 * figures.len() > texts.len() && figures.windows(2).any(are_two)
}
