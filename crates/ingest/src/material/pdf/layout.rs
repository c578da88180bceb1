//! From the regions of each page to headings, paragraphs and tables.

use std::collections::HashMap;

use domain::language::patterns::{pattern, patterns};
use domain::material::Locator;

use super::columns::Region;
use super::lines::{TextLine, is_figure, wrap};
use super::symbols::{BOXES, UNKNOWN};
use super::unruled;
use crate::material::text::{could_be_heading, is_item, numbered_level};
use crate::material::{Outcome, Parts};

/// Against the body's size.
const HEADING_SIZE: f64 = 1.12;
/// In ems, from one line of a paragraph to the next.
const LEADING: f64 = 2.1;
const DOUBLE_LEADING: f64 = 2.9;
/// More than this is a paragraph, however large.
const HEADING_BYTES: usize = 160;
/// In ems: how far short of the margin a wrapped line may end.
const RAGGED: f64 = 6.0;
/// In ems: outside a column, no shorter line was wrapped.
const MEASURE: f64 = 18.0;
const STOPS: [char; 9] = ['。', '！', '？', '.', '!', '?', ':', '：', '”'];

patterns! { pattern:
    /// What is left of a number that has a glyph with no name would be another number.
    BROKEN = r"(?:[0-9][0-9.,]*)?\x{fffd}(?:[\x{fffd}.,]*[0-9\x{fffd}])*";
}

enum Block {
    Text { level: Option<u8>, text: String, size: f64, is_open: bool },
    Table(Vec<Vec<String>>),
}

/// How much text each size has.
struct Sizes {
    bytes: HashMap<u32, usize>,
    body: u32,
}

impl Sizes {
    fn new(pages: &[Vec<Region>]) -> Self {
        let mut bytes: HashMap<u32, usize> = HashMap::new();
        for region in pages.iter().flatten() {
            if let Region::Text { lines, .. } = region {
                for line in lines {
                    *bytes.entry(line.size.round() as u32).or_default() += line.text().len();
                }
            }
        }
        let body = bytes.iter().max_by_key(|(size, bytes)| (**bytes, **size));
        Self { body: body.map_or(0, |(size, _)| *size), bytes }
    }

    fn level(&self, line: &TextLine) -> Option<u8> {
        let (text, body) = (line.text(), f64::from(self.body));
        let larger = self.bytes.keys().filter(|size| **size > line.size.round() as u32).count();
        let is_large = line.size >= HEADING_SIZE * body && !is_item(&text)
            || line.size > body + 1.0 && could_be_heading(&text);
        is_large.then_some(larger.min(8) as u8).or_else(|| numbered_level(&text).map(|_| 9))
    }
}

pub(super) fn read(pages: Vec<Vec<Region>>, parts: &mut Parts) -> Outcome {
    let sizes = Sizes::new(&pages);
    let mut all: Vec<(usize, Block)> = Vec::new();
    for (regions, page) in pages.into_iter().zip(1..) {
        for region in regions {
            let mut blocks = match region {
                Region::Text { lines, is_column } => blocks(&lines, is_column, &sizes),
                Region::Table(rows) => vec![Block::Table(rows)],
            };
            if let (Some((before, last)), Some(first)) = (all.last_mut(), blocks.first_mut()) {
                carry_over(last, first, *before != page);
            }
            all.extend(blocks.into_iter().map(|block| (page, block)));
        }
    }
    let whole = |text: &str| BROKEN.replace_all(text, UNKNOWN.to_string()).into_owned();
    for (page, block) in all {
        match block {
            Block::Text { level, text, .. } => {
                // A bullet is often such a glyph.
                let text = text.strip_prefix("\u{fffd} ").unwrap_or(&text);
                parts.text(Locator::Page(page), level, &ticked(whole(text)))?;
            }
            Block::Table(mut rows) => {
                for cell in rows.iter_mut().flatten() {
                    parts.charge(cell)?;
                    *cell = ticked(whole(cell));
                }
                parts.table(Locator::Page(page), rows);
            }
        }
    }
    Ok(())
}

/// Beside an empty box, a filled one is a tick and no bullet.
fn ticked(text: String) -> String {
    if text.contains(BOXES) { text.replace('■', "☑") } else { text }
}

/// A sentence goes on in the next column or on the next page, and a table keeps its header there.
fn carry_over(last: &mut Block, first: &mut Block, is_new_page: bool) {
    let has_figures = |row: &Vec<String>| row.iter().skip(1).any(|cell| is_figure(cell));
    match (last, first) {
        (
            Block::Text { level: None, text: start, size, is_open: true },
            Block::Text { level: None, text, size: next, .. },
        ) if (*size - *next).abs() < 0.5 && !starts_anew(text) => {
            let stops = ["。", ". "].iter().filter_map(|it| Some(text.find(it)? + it.len()));
            let rest = text.split_off(stops.min().unwrap_or(text.len()));
            wrap(start, std::mem::replace(text, rest).trim());
        }
        (Block::Table(above), Block::Table(rows)) if is_new_page => {
            let header = &above[..above.iter().position(has_figures).unwrap_or_default()];
            if (1..=3).contains(&header.len())
                && rows.first().is_some_and(|row| row.len() == header[0].len() && has_figures(row))
                && rows[0]
                    .iter()
                    .map(|it| is_figure(it))
                    .eq(above[above.len() - 1].iter().map(|it| is_figure(it)))
            {
                rows.splice(..0, header.iter().cloned());
            }
        }
        _ => {}
    }
}

fn starts_anew(text: &str) -> bool {
    is_item(text) || text.starts_with(BOXES) || text.starts_with(['√', '✓', UNKNOWN])
}

fn blocks(mut lines: &[TextLine], is_column: bool, sizes: &Sizes) -> Vec<Block> {
    let margin =
        lines.iter().filter(|it| !it.is_row()).map(TextLine::right).fold(f64::MIN, f64::max);
    let reaches = |line: &TextLine, ems: f64| {
        let is_long = is_column || line.right() - line.left() >= MEASURE * line.size;
        is_long && line.right() > margin - ems * line.size
    };
    let is_open = |line: &TextLine| !line.text().ends_with(STOPS);
    let mut blocks = Vec::new();
    while let Some(first) = lines.first() {
        if let Some(end) = unruled::extent(lines).filter(|end| !is_justified(&lines[..*end])) {
            blocks.push(Block::Table(unruled::rows(&lines[..end])));
            lines = &lines[end..];
            continue;
        }
        let (level, mut text, mut end) = (sizes.level(first), first.text(), 1);
        while let Some(line) = lines.get(end) {
            let (above, next) = (&lines[end - 1], line.text());
            // Within a paragraph, a line may end early to keep a number or a name whole.
            let is_cut = is_open(above)
                && (end > 1 && reaches(above, 2.0 * RAGGED) || text.ends_with([',', '，', '、']));
            let is_indented = end > 1 && line.left() > above.left() + line.size;
            let is_full = if is_open(above) {
                reaches(above, RAGGED)
            } else {
                reaches(above, 3.0) && !is_indented
            };
            let runs_on = next.starts_with(char::is_lowercase) || is_cut || is_full;
            let is_flush = is_open(above) && reaches(above, 1.5);
            let leading = if is_flush { DOUBLE_LEADING } else { LEADING };
            if !runs_on
                || line.y - above.y >= leading * line.size
                || sizes.level(line) != level
                || starts_anew(&next)
                || unruled::extent(&lines[end..])
                    .is_some_and(|to| !is_justified(&lines[end..end + to]))
            {
                break;
            }
            wrap(&mut text, &next);
            end += 1;
        }
        let last = &lines[end - 1];
        let is_open = is_open(last) && reaches(last, RAGGED) && end > 1;
        let level = level.filter(|_| text.len() <= HEADING_BYTES && !text.ends_with('。'));
        blocks.push(Block::Text { level, text, size: last.size, is_open });
        lines = &lines[end..];
    }
    blocks
}

/// Narrow prose that is set flush has wide gaps, but they do not line up.
fn is_justified(lines: &[TextLine]) -> bool {
    let rows: Vec<&TextLine> = lines.iter().filter(|line| line.is_row()).take(4).collect();
    rows.windows(2).all(|pair| {
        let gaps = |line: &TextLine| -> Vec<(f64, f64)> {
            line.runs.windows(2).map(|runs| (runs[0].right, runs[1].left)).collect()
        };
        let (above, below) = (gaps(pair[0]), gaps(pair[1]));
        !above.iter().any(|a| below.iter().any(|b| a.0 < b.1 && b.0 < a.1))
    })
}
