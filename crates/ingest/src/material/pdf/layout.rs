//! From lines on a page to headings, paragraphs and tables.

use std::collections::HashMap;

use domain::material::Locator;

use crate::material::text::{could_be_heading, is_item, numbered_level, unwrap};
use crate::material::{COLUMNS, Outcome, Parts};

/// Against the body's size.
const HEADING_SIZE: f64 = 1.12;
/// In ems, from one line of a paragraph to the next.
const LEADING: f64 = 2.1;
/// In ems: how far short of the margin a wrapped line may end.
const RAGGED: f64 = 6.0;

pub(super) struct Line {
    pub y: f64,
    pub size: f64,
    pub runs: Vec<Run>,
}

/// Text with no wide gap in it.
pub(super) struct Run {
    pub start: f64,
    pub end: f64,
    pub text: String,
}

impl Line {
    fn text(&self) -> String {
        self.runs.iter().map(|run| run.text.trim()).collect::<Vec<_>>().join(" ")
    }

    fn end(&self) -> f64 {
        self.runs.last().map_or(0.0, |run| run.end)
    }

    fn is_row(&self) -> bool {
        let marker = || format!("{} ", self.runs[0].text.trim());
        (2..=COLUMNS).contains(&self.runs.len()) && !is_item(&marker())
    }
}

pub(super) fn read(mut pages: Vec<Vec<Line>>, parts: &mut Parts) -> Outcome {
    pages.iter_mut().for_each(|lines| lines.retain(|line| !line.runs.is_empty()));
    drop_running_heads(&mut pages);
    let mut sizes: HashMap<u32, usize> = HashMap::new();
    for line in pages.iter().flatten() {
        *sizes.entry(line.size.round() as u32).or_default() += line.text().len();
    }
    let body =
        sizes.iter().max_by_key(|(size, bytes)| (**bytes, **size)).map_or(0, |(size, _)| *size);
    let level = |line: &Line| {
        let larger = sizes.keys().filter(|size| **size > line.size.round() as u32).count();
        let is_large = line.size >= HEADING_SIZE * f64::from(body) && !is_item(&line.text());
        let is_large =
            is_large || line.size > f64::from(body + 1) && could_be_heading(&line.text());
        is_large.then_some(larger.min(8) as u8).or_else(|| numbered_level(&line.text()).map(|_| 9))
    };
    let margin = pages
        .iter()
        .flatten()
        .filter(|line| line.runs.len() == 1)
        .map(Line::end)
        .fold(0.0, f64::max);
    for (lines, page) in pages.iter().zip(1..) {
        let together = |above: &Line, line: &Line| match (above.is_row(), line.is_row()) {
            (true, true) => true,
            (false, false) => {
                let is_near = (above.y - line.y).abs() < LEADING * line.size;
                let is_full = above.end() > margin - RAGGED * line.size;
                let runs_on = line.runs[0].text.starts_with(|c: char| c.is_ascii_lowercase());
                is_near
                    && (is_full || runs_on)
                    && level(above) == level(line)
                    && !is_item(&line.text())
            }
            _ => false,
        };
        for block in lines.chunk_by(together) {
            if block.len() > 1 && block[0].is_row() {
                parts.table(Locator::Page(page), rows(block));
                continue;
            }
            let mut text = String::new();
            block.iter().for_each(|line| unwrap(&mut text, &line.text()));
            parts.text(Locator::Page(page), level(&block[0]), &text)?;
        }
    }
    Ok(())
}

/// Page numbers, and whatever else stands at the same edge of most pages.
fn drop_running_heads(pages: &mut [Vec<Line>]) {
    let key = |line: &Line| {
        (line.y.round() as i64, line.text().replace(|c: char| c.is_ascii_digit(), ""))
    };
    let edges = |lines: &[Line]| {
        let heights = || lines.iter().map(|line| line.y);
        [heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max)]
    };
    let mut seen: HashMap<_, usize> = HashMap::new();
    for lines in pages.iter() {
        let edges = edges(lines);
        for line in lines.iter().filter(|line| edges.contains(&line.y)) {
            *seen.entry(key(line)).or_default() += 1;
        }
    }
    let most = (pages.len() / 2).max(1);
    for lines in pages {
        let edges = edges(lines);
        lines.retain(|line| !edges.contains(&line.y) || seen[&key(line)] <= most);
    }
}

/// The fullest line gives the columns, and each cell goes under the nearest.
fn rows(lines: &[Line]) -> Vec<Vec<String>> {
    let fullest = lines.iter().rev().max_by_key(|line| line.runs.len());
    let columns = fullest.map_or(&[][..], |line| &line.runs);
    let row = |line: &Line| {
        let mut cells = vec![String::new(); columns.len()];
        for (nth, run) in line.runs.iter().enumerate() {
            let apart =
                |at: &usize| (columns[*at].start - run.end).max(run.start - columns[*at].end);
            let nearest = (0..columns.len()).min_by(|a, b| apart(a).total_cmp(&apart(b)));
            let at = nearest.filter(|_| line.runs.len() < columns.len()).unwrap_or(nth);
            unwrap(&mut cells[at], run.text.trim());
        }
        cells
    };
    lines.iter().map(row).collect()
}
