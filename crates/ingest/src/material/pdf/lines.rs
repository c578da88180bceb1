//! From glyphs to words, and from words to lines.

use domain::language::patterns::{pattern, patterns};
use hayro_interpret::kurbo::Rect;

use super::symbols::{BOXES, UNKNOWN};
use crate::material::text::{is_item, unwrap};

/// In ems: a gap that parts two words, one that parts two figures, and one that parts any two cells.
const SPACE: f64 = 0.16;
const NARROW_GUTTER: f64 = 0.55;
const GUTTER: f64 = 1.2;

patterns! { pattern:
    FIGURE = r"^[-−–+(（$¥￥€£ ]*[0-9][0-9,./:-]*[%)）*]*[万亿]?元?$";
    GROUPED = r"^[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]{1,2})?$";
}

/// A glyph, a word, or a run of words with no wide gap in it.
#[derive(Clone)]
pub(super) struct Piece {
    pub left: f64,
    pub right: f64,
    /// Of its baseline.
    pub y: f64,
    pub size: f64,
    pub text: String,
    /// When its first and its last glyph were drawn.
    pub drawn: [usize; 2],
}

#[derive(Clone)]
pub(super) struct TextLine {
    pub y: f64,
    pub size: f64,
    pub runs: Vec<Piece>,
}

pub(super) fn is_figure(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && FIGURE.is_match(text.trim())
}

/// Chinese and Japanese, which have no space between words.
pub(super) fn is_wide(c: char) -> bool {
    c >= '\u{2e80}'
}

/// Whether a line ends inside a figure, as in a narrow cell: `1,234,5` and then `67.89`.
pub(super) fn breaks_a_figure(above: &str, below: &str) -> bool {
    let is_part = |c: char| c.is_ascii_digit() || c == ',' || c == '.';
    let head = &above[above.trim_end_matches(is_part).len()..];
    let tail = &below[..below.len() - below.trim_start_matches(is_part).len()];
    let lacks_a_cent = head.rsplit_once('.').is_some_and(|(_, cents)| cents.len() == 1);
    // In prose, a comma or a full stop after a number is punctuation.
    let is_whole = head.bytes().all(|byte| byte.is_ascii_digit()) && !tail.starts_with(',')
        || head.ends_with([',', '.']) && !is_figure(above);
    (lacks_a_cent || !is_whole) && !tail.is_empty() && GROUPED.is_match(&format!("{head}{tail}"))
}

/// Adds the next line of a paragraph or a cell.
pub(super) fn wrap(text: &mut String, line: &str) {
    let ends_in_a_range = text.strip_suffix(['-', '–']).is_some_and(|rest| !rest.ends_with(' '));
    if breaks_a_figure(text, line) || ends_in_a_range && line.starts_with(char::is_numeric) {
        text.push_str(line);
    } else {
        unwrap(text, line);
    }
}

impl Piece {
    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn middle(&self) -> f64 {
        self.left.midpoint(self.right)
    }

    pub fn area(&self) -> Rect {
        Rect::new(self.left, self.y - 0.7 * self.size, self.right, self.y)
    }

    /// Digits that are raised or lowered stay apart from the number before them.
    fn append(&mut self, next: &Self) {
        let rise = if next.size < 0.9 * self.size { (self.y - next.y) / self.size } else { 0.0 };
        let follows_a_number = self.text.ends_with(char::is_numeric);
        let forms = match rise {
            0.2.. => "⁰¹²³⁴⁵⁶⁷⁸⁹⁻",
            ..-0.1 if follows_a_number => "₀₁₂₃₄₅₆₇₈₉₋",
            _ => "",
        };
        let form = |c: char| {
            let at = c.to_digit(10).or(matches!(c, '-' | '−').then_some(10))?;
            forms.chars().nth(at as usize)
        };
        let is_mark = next.text.len() <= 8;
        if self.size < 0.9 * next.size && self.text.chars().count() <= 3 {
            // A footnote's own number, before its first word.
            let is_raised = next.y - self.y > 0.2 * next.size && follows_a_number;
            self.text.extend(is_raised.then_some(' '));
            (self.y, self.size) = (next.y, next.size);
        }
        self.text.extend(next.text.chars().map(|c| form(c).filter(|_| is_mark).unwrap_or(c)));
        (self.right, self.drawn[1]) = (self.right.max(next.right), next.drawn[1]);
    }

    /// Takes in what stands next on its line, unless that is another cell.
    fn join(&mut self, next: &Self) -> bool {
        let gap = (next.left - self.right) / self.size.max(next.size);
        let is_spaced = self.text.ends_with(' ');
        let follows = next.drawn[0].abs_diff(self.drawn[1]) <= 2;
        let last = self.text.trim_end().rsplit(' ').next().unwrap_or_default();
        let are_figures =
            || is_figure(last) && is_figure(next.text.split(' ').next().unwrap_or_default());
        let is_sign = matches!(self.text.trim(), "$" | "¥" | "￥" | "€" | "£");
        let is_label = self.text.trim_end().ends_with(BOXES) || is_sign && is_figure(&next.text);
        let widest = if is_label { 6.0 * GUTTER } else { GUTTER };
        let is_apart = || !is_label && (!follows || are_figures() && (!is_spaced || gap > 0.8));
        if gap > widest || gap > NARROW_GUTTER && is_apart() {
            return false;
        }
        let is_chinese = self.text.ends_with(is_wide) || next.text.starts_with(is_wide);
        // Words that overlap were not written as one.
        let overlaps = gap < -0.3 && !is_chinese;
        if is_sign {
            self.text.truncate(self.text.trim_end().len());
        } else if !is_spaced && (overlaps || gap > if is_chinese { NARROW_GUTTER } else { SPACE }) {
            self.text.push(' ');
        }
        self.append(next);
        true
    }
}

impl TextLine {
    pub fn text(&self) -> String {
        self.runs.iter().map(|run| run.text.trim()).collect::<Vec<_>>().join(" ")
    }

    pub fn left(&self) -> f64 {
        self.runs[0].left
    }

    pub fn right(&self) -> f64 {
        self.runs[self.runs.len() - 1].right
    }

    /// Whether it has cells, and is not an item of a list or a choice of boxes.
    pub fn is_row(&self) -> bool {
        let first = self.runs[0].text.trim();
        let is_marker = first.chars().count() <= 4 && is_item(&format!("{first} "))
            || first.strip_prefix(UNKNOWN) == Some("");
        self.runs.len() > 1 + usize::from(is_marker) && !first.starts_with(BOXES)
    }
}

/// Glyphs that were drawn one after another, and touch. A word keeps the space after it.
pub(super) fn words(glyphs: Vec<Piece>) -> Vec<Piece> {
    let mut words: Vec<Piece> = Vec::new();
    for glyph in without_leaders(glyphs) {
        // A space that takes no room does not part a number from its point.
        if let Some(word) = words.last_mut()
            && matches!(&*glyph.text, "." | ",")
            && (glyph.left - word.right).abs() < 0.1 * glyph.size
        {
            word.text.truncate(word.text.trim_end().len());
        }
        let touches = |word: &&mut Piece| {
            let size = word.size.max(glyph.size);
            (-0.3..SPACE).contains(&((glyph.left - word.right) / size))
                && (glyph.y - word.y).abs() < 0.6 * size
                && !word.text.ends_with(' ')
        };
        match words.last_mut().filter(touches) {
            Some(word) if glyph.text == " " => word.text.push(' '),
            Some(word) => word.append(&glyph),
            None if glyph.text.trim().is_empty() => {}
            None => words.push(glyph),
        }
    }
    words
}

/// Drops the dots that lead the eye to a figure, but not that figure's own point.
fn without_leaders(mut glyphs: Vec<Piece>) -> Vec<Piece> {
    let is_dot = |glyph: &Piece| matches!(&*glyph.text, "." | "·" | "…");
    let is_part = |glyph: &Piece| is_dot(glyph) || glyph.text == " ";
    for run in glyphs.chunk_by_mut(|a, b| is_part(a) && is_part(b) && a.y == b.y) {
        let dots: Vec<f64> = run.iter().filter(|it| is_dot(it)).map(|dot| dot.left).collect();
        if let [_, _, .., a, b, c] = dots[..] {
            let is_in_step = ((c - b) - (b - a)).abs() < 0.1 * run[0].size;
            let leader = run.iter_mut().filter(|glyph| is_in_step || glyph.left < c);
            leader.for_each(|glyph| glyph.text.clear());
        }
    }
    glyphs.retain(|glyph| !glyph.text.is_empty());
    glyphs
}

/// From the top down.
pub(super) fn lines(mut pieces: Vec<Piece>) -> Vec<TextLine> {
    pieces.sort_by(|a, b| a.y.total_cmp(&b.y));
    let mut levels: Vec<TextLine> = Vec::new();
    for piece in pieces {
        let is_level = |line: &&mut TextLine| {
            let (small, large) = (line.size.min(piece.size), line.size.max(piece.size));
            piece.y - line.y < (0.4 * large).min(0.7 * small)
        };
        match levels.last_mut().filter(is_level) {
            Some(line) => {
                if piece.size > 1.1 * line.size {
                    (line.y, line.size) = (piece.y, piece.size);
                }
                line.runs.push(piece);
            }
            None => levels.push(TextLine { y: piece.y, size: piece.size, runs: vec![piece] }),
        }
    }
    for line in &mut levels {
        line.runs.sort_by(|a, b| a.left.total_cmp(&b.left));
        let longest = line.runs.iter().max_by_key(|run| run.text.len());
        line.size = longest.map_or(line.size, |run| run.size);
        line.runs.dedup_by(|next, run| run.join(next));
    }
    levels
}
