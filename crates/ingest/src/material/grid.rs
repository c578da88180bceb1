//! The rows of a table as they are shown: merged, with what is hidden left out, and parted from any
//! table beside them.

use std::collections::HashSet;
use std::ops::Range;

use domain::language::cells::is_figure;
use domain::material::{LEFT_OUT, Merged, Omission};

use super::runs::RunText;
use super::{COLUMNS, Outcome, Parts};

pub(super) type Rows = Vec<Vec<String>>;

/// The rows that say which columns hold figures.
const SAMPLE_ROWS: usize = 200;

pub(super) fn set(rows: &mut Rows, row: usize, column: usize, text: String) {
    rows.resize(rows.len().max(row + 1), Vec::new());
    let cells = &mut rows[row];
    cells.resize(cells.len().max(column + 1), String::new());
    cells[column] = text;
}

/// A cell of a table in a document or on a slide.
#[derive(Clone)]
pub(super) enum Written {
    Own(RunText),
    WithAbove,
    WithLeft,
}

pub(super) fn written_rows(written: Vec<Vec<Written>>, parts: &mut Parts) -> Outcome<Rows> {
    let mut rows = Rows::new();
    // The text of the merged cell that each column is in.
    let mut held = vec![String::new(); COLUMNS];
    for row in written {
        let mut own = row.iter().filter_map(|cell| match cell {
            Written::Own(run_text) if run_text.is_struck || !run_text.text.trim().is_empty() => {
                Some(run_text)
            }
            _ => None,
        });
        // With its name struck out, a row's figures would pass for those of the row above.
        let is_withdrawn = own.next().is_some_and(|name| name.is_struck);
        let mut cells = Vec::new();
        for (column, cell) in row.into_iter().enumerate() {
            if column == COLUMNS {
                parts.omit(Omission::Cells);
                break;
            }
            let text = match cell {
                Written::Own(run_text) => {
                    held[column] = run_text.text.trim().to_owned();
                    &held[column]
                }
                Written::WithAbove => Merged::new(&held[column]).at(1, 0),
                Written::WithLeft => {
                    held[column] = held[column.saturating_sub(1)].clone();
                    Merged::new(&held[column]).at(0, 1)
                }
            };
            parts.charge(text)?;
            cells.push(text.to_owned());
        }
        if is_withdrawn {
            parts.omit(Omission::Hidden);
        }
        rows.push(if is_withdrawn { vec![LEFT_OUT.to_owned()] } else { cells });
    }
    Ok(rows)
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", |cell| cell.trim())
}

/// The columns of each table, where empty ones part several. A `hidden` column parts nothing.
fn bands(rows: &Rows, hidden: &HashSet<usize>) -> Vec<Range<usize>> {
    // A title may span them all.
    let has_several = |row: &&Vec<String>| {
        let mut cells = row.iter().filter(|cell| !cell.trim().is_empty());
        cells.next().is_some_and(|first| cells.any(|cell| cell != first))
    };
    let body: Vec<_> = rows.iter().filter(has_several).collect();
    let cells = |column| body.iter().map(move |row| cell(row, column)).filter(|c| !c.is_empty());
    let width = rows.iter().map(Vec::len).max().unwrap_or_default();
    let shown: Vec<_> = (0..width).filter(|column| !hidden.contains(column)).collect();
    let groups = shown.split(|column| cells(*column).next().is_none());
    let groups: Vec<_> = groups.filter(|group| !group.is_empty()).collect();
    let has_figures = |column: &usize| {
        let sample = || cells(*column).take(SAMPLE_ROWS);
        2 * sample().filter(|cell| is_figure(cell)).count() >= sample().count()
    };
    let extent = |group: &[usize]| {
        let is_used = |row: &&Vec<String>| group.iter().any(|at| !cell(row, *at).is_empty());
        body.iter().rposition(is_used)
    };
    // An empty column may be only a spacer, so a further table needs names for its own rows.
    let is_own_table = |left: &[usize], right: &[usize]| {
        let are_alike = cells(left[0]).next() == cells(right[0]).next();
        let has_names = !has_figures(&right[0]);
        let has_own_figures =
            right[1..].iter().any(has_figures) && left[1..].iter().any(has_figures);
        let is_wide = left.len() > 1 && right.len() > 1;
        let heads_both = right.iter().all(|at| cells(*at).count() > 1);
        is_wide
            && heads_both
            && (are_alike && left[0] == groups[0][0]
                || has_names && (has_own_figures || extent(left) != extent(right)))
    };
    let starts = groups.windows(2).filter(|pair| is_own_table(pair[0], pair[1]));
    let starts: Vec<_> = std::iter::once(0).chain(starts.map(|pair| pair[1][0])).collect();
    starts.iter().zip(starts[1..].iter().chain([&width])).map(|(start, end)| *start..*end).collect()
}

/// Each table with its first column.
pub(super) fn side_by_side(rows: Rows, hidden: &HashSet<usize>) -> Vec<(usize, Rows)> {
    let bands = bands(&rows, hidden);
    if bands.len() == 1 {
        return vec![(0, rows)];
    }
    let table = |band: Range<usize>| {
        let own = |row: &Vec<String>| match *row == [LEFT_OUT] {
            true => row.clone(),
            false => row.iter().take(band.end).skip(band.start).cloned().collect(),
        };
        (band.start, rows.iter().map(own).collect())
    };
    bands.into_iter().map(table).collect()
}
