//! Running heads and page numbers.

use std::collections::{HashMap, HashSet};

use super::columns::Region;
use super::lines::TextLine;

/// In ems: how far a head stands from the text.
const APART: f64 = 1.6;

/// Drops what stands at the same edge of most pages, and differs at most by the page's number.
pub(super) fn drop_running(pages: &mut [Vec<Region>]) {
    let mut seen: HashMap<(i64, String), usize> = HashMap::new();
    for (page, regions) in pages.iter().enumerate() {
        for key in edges(regions).into_iter().flat_map(|line| keys(line, page)) {
            *seen.entry(key).or_default() += 1;
        }
    }
    // Left and right pages may each have their own.
    let most = (pages.len() / 3).max(1);
    let mut kept = HashSet::new();
    for (page, regions) in pages.iter_mut().enumerate() {
        let is_running = |line: &&TextLine| {
            let keys = keys(line, page);
            // One that has a date or another figure is read once.
            let is_first = seen[&keys[0]] > most && keys.len() > 1 && kept.insert(line.text());
            !is_first && keys.iter().any(|key| seen[key] > most)
        };
        let running: Vec<(f64, f64)> =
            edges(regions).into_iter().filter(is_running).map(|it| (it.y, it.left())).collect();
        for region in regions.iter_mut() {
            if let Region::Text { lines, .. } = region {
                lines.retain(|line| !running.contains(&(line.y, line.left())));
            }
        }
        regions.retain(|it| !matches!(it, Region::Text { lines, .. } if lines.is_empty()));
    }
}

/// The top and the bottom line, unless they belong with the next.
fn edges(regions: &[Region]) -> Vec<&TextLine> {
    let mut all: Vec<&TextLine> = Vec::new();
    for region in regions {
        if let Region::Text { lines, .. } = region {
            all.extend(lines);
        }
    }
    all.sort_by(|a, b| a.y.total_cmp(&b.y));
    let levels: Vec<&[&TextLine]> = all.chunk_by(|a, b| b.y - a.y < 1.0).collect();
    let is_apart = |at: usize, next: Option<usize>| {
        let line = levels[at][0];
        next.and_then(|next| levels.get(next)).is_none_or(|next| {
            let ems = (next[0].y - line.y).abs() / line.size;
            let is_table = line.is_row() && line.runs.len() == next[0].runs.len();
            ems > if is_table { 2.0 * APART } else { APART }
        })
    };
    let is_edge = |at: &usize| {
        *at == 0 && is_apart(0, Some(1))
            || at + 1 == levels.len() && is_apart(*at, at.checked_sub(1))
    };
    (0..levels.len()).filter(is_edge).flat_map(|at| levels[at].iter().copied()).collect()
}

/// Its text, and that with each number in turn taken for the page's.
fn keys(line: &TextLine, page: usize) -> Vec<(i64, String)> {
    let text = line.text();
    let (mut texts, mut start) = (vec![text.clone()], 0);
    for part in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let end = start + part.len();
        if let Ok(number) = text[start..end].parse::<u16>() {
            let ahead = i64::from(number) - page as i64;
            texts.push(format!("{}\0{ahead}{}", &text[..start], &text[end..]));
        }
        start = end;
    }
    texts.into_iter().map(|text| (line.y.round() as i64, text)).collect()
}
