//! Tables told from where their text stands, and the rows of cells that wrap.

use super::lines::{Piece, TextLine, breaks_a_figure, is_figure, is_wide, wrap};

/// In ems: the most from one line of a cell to the next, and from one row to the next.
const LEADING: f64 = 1.9;
const ROW_PITCH: f64 = 4.0;
/// How many lines with one cell each may stand between two rows.
const LONE_LINES: usize = 6;
/// The most lines that a cell is known to have by the order of drawing alone.
const CELL_LINES: usize = 8;

/// One line, with its text under its columns.
struct Cells {
    y: f64,
    size: f64,
    texts: Vec<String>,
    widths: Vec<f64>,
    /// When its first and its last glyph were drawn.
    drawn: [usize; 2],
}

/// How many of these lines make a table that starts with the first, if any do.
pub(super) fn extent(lines: &[TextLine]) -> Option<usize> {
    let first = lines.first().filter(|line| line.is_row())?;
    let (mut last, mut end, mut rows) = (first, 1, 1);
    for (at, pair) in lines.windows(2).enumerate() {
        let (above, line) = (&pair[0], &pair[1]);
        let down = (line.y - above.y) / line.size;
        if down > ROW_PITCH {
            break;
        } else if line.is_row() {
            (last, end, rows) = (line, at + 2, rows + 1);
            continue;
        }
        let under = last.runs.iter().filter(|run| overlap(run, line.left(), line.right()) > 0.0);
        if under.count() > 1 || line.size > 1.1 * last.size || at + 2 - end > LONE_LINES {
            break;
        }
        // After the last row, only the rest of its cells.
        let before = at.checked_sub(1).map(|before| above.y - lines[before].y);
        let is_nearer = before.is_some_and(|before| line.y - above.y < 0.85 * before);
        let is_within = last.runs.iter().any(|run| run.drawn[0] > line.runs[0].drawn[0]);
        let runs_on = is_within || line.runs[0].text.starts_with(char::is_lowercase);
        if end == at + 1 && down < LEADING && (down < 0.95 || is_nearer || runs_on) {
            end += 1;
        }
    }
    (rows > 1).then_some(end)
}

fn overlap(run: &Piece, left: f64, right: f64) -> f64 {
    run.right.min(right) - run.left.max(left)
}

/// The fullest lines give the columns, and each cell goes under the nearest.
pub(super) fn rows(lines: &[TextLine]) -> Vec<Vec<String>> {
    let mut by_cells: Vec<&TextLine> = lines.iter().collect();
    by_cells.sort_by_key(|line| std::cmp::Reverse(line.runs.len()));
    let nearest = |columns: &[(f64, f64)], run: &Piece| {
        let over = |at: &usize| overlap(run, columns[*at].0, columns[*at].1);
        (0..columns.len()).rev().max_by(|a, b| over(a).total_cmp(&over(b))).unwrap_or_default()
    };
    let mut columns: Vec<(f64, f64)> = Vec::new();
    for line in by_cells {
        let is_full = line.runs.len() == columns.len() && fits_in_order(line, &columns);
        let mut places: Vec<usize> = line.runs.iter().map(|run| nearest(&columns, run)).collect();
        if is_full {
            places = (0..columns.len()).collect();
        }
        let (was_empty, mut added) = (columns.is_empty(), Vec::new());
        for (run, &at) in line.runs.iter().zip(&places) {
            let under = columns.iter().filter(|it| overlap(run, it.0, it.1) > 0.0).count();
            let is_shared = places.iter().filter(|other| **other == at).count() > 1;
            if was_empty || under == 0 && is_shared {
                added.push((run.left, run.right));
            } else if under == 1 && !is_shared || under == 0 && is_full {
                columns[at] = (columns[at].0.min(run.left), columns[at].1.max(run.right));
            }
        }
        columns.extend(added);
        columns.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    let cells = |line: &TextLine| {
        Cells::new(line, line.runs.iter().map(|run| (nearest(&columns, run), run)), columns.len())
    };
    let mut rows = unwrapped(&lines.iter().map(cells).collect::<Vec<_>>());
    if let [upper, lower, ..] = &mut rows[..] {
        spread(upper, lower);
    }
    rows
}

/// Headings that are centred over equal groups of the last columns go over each of them.
fn spread(upper: &mut [String], lower: &[String]) {
    let filled: Vec<usize> = (1..upper.len()).filter(|at| !upper[*at].is_empty()).collect();
    let [first, second, ..] = filled[..] else { return };
    let span = second - first;
    let Some(start) = upper.len().checked_sub(span * filled.len()) else { return };
    let is_over =
        |(nth, at): (usize, &usize)| at.checked_sub(start).is_some_and(|at| at / span == nth);
    let is_heading = |text: &String| !text.is_empty() && !is_figure(text);
    if start > 0 && filled.iter().enumerate().all(is_over) && lower[start..].iter().all(is_heading)
    {
        for (group, at) in upper[start..].chunks_mut(span).zip(filled) {
            group.fill(group[(at - start) % span].clone());
        }
    }
}

/// Whether no cell stands under another's column. A heading may be set left over figures set right.
fn fits_in_order(line: &TextLine, columns: &[(f64, f64)]) -> bool {
    line.runs.iter().enumerate().all(|(at, run)| {
        at.checked_sub(1).is_none_or(|before| columns[before].1 < run.left)
            && columns.get(at + 1).is_none_or(|after| run.right < after.0)
    })
}

/// The rows in cells whose columns are known.
pub(super) fn stacked<'a>(
    cells: impl Iterator<Item = (usize, &'a [TextLine])>,
    width: usize,
) -> Vec<Vec<String>> {
    let mut all: Vec<(usize, &TextLine)> =
        cells.flat_map(|(column, lines)| lines.iter().map(move |line| (column, line))).collect();
    all.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
    let level = |level: &[(usize, &TextLine)]| {
        let runs = level.iter().flat_map(|(at, line)| line.runs.iter().map(|run| (*at, run)));
        Cells::new(level[0].1, runs, width)
    };
    unwrapped(&all.chunk_by(|a, b| b.1.y - a.1.y < 0.3 * a.1.size).map(level).collect::<Vec<_>>())
}

impl Cells {
    fn new<'a>(
        line: &TextLine,
        runs: impl Iterator<Item = (usize, &'a Piece)>,
        width: usize,
    ) -> Self {
        let (mut texts, mut widths) = (vec![String::new(); width], vec![0.0; width]);
        let mut drawn = [usize::MAX, 0];
        for (at, run) in runs {
            let text = &mut texts[at];
            // A bare space would make one number of 12 and 345.
            let parting = if text.ends_with(char::is_numeric) { " | " } else { " " };
            text.push_str(if text.is_empty() { "" } else { parting });
            text.push_str(run.text.trim());
            widths[at] += run.width();
            drawn = [drawn[0].min(run.drawn[0]), drawn[1].max(run.drawn[1])];
        }
        Self { y: line.y, size: line.size, texts, widths, drawn }
    }

    fn has_figures(&self) -> bool {
        self.texts.iter().skip(1).any(|text| is_figure(text))
    }

    /// A row has one such line.
    fn is_main(&self) -> bool {
        self.has_figures() || self.texts.iter().all(|text| !text.is_empty())
    }

    /// By its words. `widest` has the width of each column's text.
    fn continues(&self, above: &Self, widest: &[f64]) -> bool {
        let is_filled = |at: &usize| !above.texts[*at].is_empty() && !self.texts[*at].is_empty();
        (0..widest.len()).filter(is_filled).any(|at| {
            let (start, rest) = (&above.texts[at], &self.texts[at]);
            let is_full = above.widths[at] > (widest[at] - 1.2 * above.size).max(5.0 * above.size);
            let is_lower = rest.starts_with(char::is_lowercase) || rest.starts_with(['(', '（']);
            (is_full && start.ends_with(is_wide) || is_lower) && !start.ends_with([':', '：', '）'])
        })
    }
}

/// Lines of one row are drawn cell by cell, or are nearer each other than rows are, or their words
/// run on.
fn unwrapped(lines: &[Cells]) -> Vec<Vec<String>> {
    let width = lines.first().map_or(0, |line| line.texts.len());
    let measure = |at: usize| lines.iter().map(|line| line.widths[at]).fold(0.0, f64::max);
    let measures: Vec<f64> = (0..width).map(measure).collect();
    let down = |pair: &[Cells]| pair[1].y - pair[0].y;
    let mains = lines.windows(2).filter(|pair| pair.iter().all(Cells::is_main));
    let mains = mains.filter(|pair| down(pair) > pair[1].size);
    let mut pitches: Vec<f64> = mains.map(down).collect();
    pitches.sort_by(f64::total_cmp);
    let widest = || lines.windows(2).map(down).fold(0.0, f64::max);
    let pitch = pitches.get(pitches.len() / 2).copied().unwrap_or_else(widest);

    let mut rows: Vec<Vec<String>> = Vec::new();
    // Not so where a whole column is drawn before the next.
    let (mut latest, mut behind, mut longest) = (0, 0, 0);
    for line in lines {
        behind = if line.drawn[0] < latest { behind + 1 } else { 0 };
        (latest, longest) = (latest.max(line.drawn[1]), longest.max(behind));
    }
    let is_cell_by_cell = longest <= CELL_LINES && 3 * longest < 2 * lines.len();
    let (mut has_main, mut drawn) = (false, [0; 2]);
    for (at, line) in lines.iter().enumerate() {
        let goes_on = at.checked_sub(1).map(|above| &lines[above]).is_some_and(|above| {
            let gap = line.y - above.y;
            let pairs = || above.texts.iter().zip(&line.texts);
            let mut figures = pairs().skip(1).filter(|(_, text)| is_figure(text)).peekable();
            let ends_figures =
                figures.peek().is_some() && figures.all(|(a, b)| breaks_a_figure(a, b));
            let is_nearer = gap < 0.85 * pitch || gap < 0.95 * line.size;
            // The second line of a header names the columns under one that spans them.
            let is_under_span = rows.len() == 1
                && !above.has_figures()
                && pairs().any(|(above, text)| above.is_empty() && !text.is_empty());
            let row = &rows[rows.len() - 1];
            let has_room = row.iter().zip(&line.texts).all(|(cell, text)| {
                !is_figure(cell) || !is_figure(text) || breaks_a_figure(cell, text)
            });
            let mut cells = row.iter().zip(&line.texts).skip(1);
            let is_under_heading = cells.any(|(cell, text)| !cell.is_empty() && is_figure(text));
            let is_within = is_cell_by_cell && line.drawn[0] < drawn[1] && drawn[0] < line.drawn[1];
            gap < LEADING * line.size
                && (ends_figures
                    || is_within && has_room && !is_under_span
                    || !(has_main && line.is_main() || is_under_span || is_under_heading)
                        && (is_nearer || gap < 1.05 * pitch && line.continues(above, &measures)))
        });
        match rows.last_mut().filter(|_| goes_on) {
            Some(row) => {
                let texts = row.iter_mut().zip(&line.texts).filter(|(_, text)| !text.is_empty());
                texts.for_each(|(cell, text)| wrap(cell, text));
            }
            None => rows.push(line.texts.clone()),
        }
        drawn = if goes_on {
            [drawn[0].min(line.drawn[0]), drawn[1].max(line.drawn[1])]
        } else {
            line.drawn
        };
        has_main = line.is_main() || goes_on && has_main;
    }
    rows
}
