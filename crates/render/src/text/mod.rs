//! Styled text before and after it is measured and broken into lines.

mod breaks;
mod fit;
pub mod font;
mod wrap;

pub use fit::{fit, fit_alike, flow};

use domain::language::is_han;

use crate::palette::Color;

/// Text on one line, without the characters that XML forbids or that reorder their neighbours.
pub fn clean(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' | '\n' | '\u{b}' | '\u{c}' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => None,
        _ => (!c.is_control()).then_some(c),
    };
    text.chars().filter_map(shown).collect()
}

/// A stretch of text that may differ from its paragraph's style.
#[derive(Debug, Clone, Default)]
pub struct Piece {
    pub text: String,
    pub bold: Option<bool>,
    pub color: Option<Color>,
    /// Only the evidence view strikes anything.
    pub strike: bool,
    /// The citation that this is the mark of.
    pub cite: Option<usize>,
    /// A share of the paragraph's size, and the size that it does not go under.
    pub smaller: Option<(f32, f32)>,
    /// Never broken across lines.
    pub whole: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Rich(pub Vec<Piece>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// A paragraph to be set somewhere between two sizes.
#[derive(Debug, Clone)]
pub struct Para {
    text: Rich,
    largest: f32,
    smallest: f32,
    bold: bool,
    color: Color,
    align: Align,
    gap: f32,
    lines: usize,
    expendable: bool,
    indent: f32,
    number: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub text: String,
    pub size: f32,
    pub bold: bool,
    /// Set above the line, as a citation mark is.
    pub raised: bool,
    pub color: Color,
}

#[derive(Debug, Clone, Default)]
pub struct Line(pub Vec<Run>);

/// A paragraph as lines.
#[derive(Debug, Clone)]
pub struct Lines {
    pub lines: Vec<Line>,
    pub size: f32,
    pub leading: f32,
    pub gap: f32,
    pub align: Align,
    pub indent: f32,
    /// Its place in a numbered list. The number hangs in the indent.
    pub number: Option<usize>,
}

/// The paragraphs of one box, and the text that did not fit it.
#[derive(Debug, Clone, Default)]
pub struct Block {
    pub paras: Vec<Lines>,
    pub cut: Vec<String>,
}

impl Piece {
    pub fn new(text: &str) -> Self {
        Self { text: clean(text), ..Self::default() }
    }

    pub fn bold(self, bold: bool) -> Self {
        Self { bold: Some(bold), ..self }
    }

    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    pub fn struck(self) -> Self {
        Self { strike: true, ..self }
    }

    pub fn smaller(self, share: f32, floor: f32) -> Self {
        Self { smaller: Some((share, floor)), ..self }
    }
}

impl Rich {
    pub fn plain(&self) -> String {
        self.0.iter().map(|piece| piece.text.as_str()).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|piece| piece.text.trim().is_empty())
    }

    /// Without its citation marks.
    pub fn words(&self) -> String {
        self.0.iter().filter(|piece| piece.cite.is_none()).map(|piece| &*piece.text).collect()
    }

    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// The font's curly quotes are a full em wide, which tears an English word apart.
    fn shown(self) -> Self {
        if self.0.iter().any(|piece| piece.text.chars().any(is_han)) {
            return self;
        }
        let shown = |text: &str| text.replace(['‘', '’'], "'").replace(['“', '”'], "\"");
        self.0.into_iter().map(|piece| Piece { text: shown(&piece.text), ..piece }).collect()
    }

    pub fn struck_if(self, struck: bool) -> Self {
        if struck { self.0.into_iter().map(Piece::struck).collect() } else { self }
    }
}

impl FromIterator<Piece> for Rich {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        Self(pieces.into_iter().filter(|piece| !piece.text.is_empty()).collect())
    }
}

impl From<Piece> for Rich {
    fn from(piece: Piece) -> Self {
        Self::from_iter([piece])
    }
}

impl From<&str> for Rich {
    fn from(text: &str) -> Self {
        Piece::new(text).into()
    }
}

impl From<String> for Rich {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Para {
    pub fn new(text: impl Into<Rich>, size: f32, color: Color) -> Self {
        Self {
            text: text.into().shown(),
            largest: size,
            smallest: size,
            bold: false,
            color,
            align: Align::Left,
            gap: 0.0,
            lines: usize::MAX,
            expendable: false,
            indent: 0.0,
            number: None,
        }
    }

    pub fn down_to(self, smallest: f32) -> Self {
        Self { smallest: smallest.min(self.largest), ..self }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// The space above it, unless it comes first.
    pub fn gap(self, gap: f32) -> Self {
        Self { gap, ..self }
    }

    pub fn indent(self, indent: f32) -> Self {
        Self { indent, ..self }
    }

    pub fn indentation(&self) -> f32 {
        self.indent
    }

    pub fn numbered(self, number: usize) -> Self {
        Self { number: Some(number), ..self }
    }

    /// Shrinks before it takes more lines than this.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Is cut first, and cutting it is no misfit.
    pub fn expendable(self) -> Self {
        Self { expendable: true, ..self }
    }

    /// The width that it needs to stay on one line at its largest size.
    pub fn width(&self) -> f32 {
        self.indent + wrap::Measured::new(self).width(self.largest)
    }
}

impl Run {
    pub fn new(text: String, size: f32, bold: bool, color: Color) -> Self {
        Self { text: clean(&text), size, bold, raised: false, color }
    }

    pub fn width(&self) -> f32 {
        font::ems(&self.text, self.bold) * self.size
    }
}

impl Line {
    pub fn width(&self) -> f32 {
        self.0.iter().map(Run::width).sum()
    }

    pub fn plain(&self) -> String {
        self.0.iter().map(|run| run.text.as_str()).collect()
    }
}

impl Lines {
    /// Its text without the breaks, with neighbours of one style as one run.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = self.lines.iter().flat_map(|line| line.0.clone()).collect();
        runs.dedup_by(|next, run| {
            let is_alike = (next.size, next.bold, next.color) == (run.size, run.bold, run.color);
            if is_alike {
                run.text += &next.text;
            }
            is_alike
        });
        runs
    }

    /// From the top of a line to its baseline.
    pub fn ascent(&self) -> f32 {
        self.leading / 2.0 + self.size * 0.37
    }
}

impl Block {
    /// Whether that paragraph stands under an item of a numbered list.
    pub fn continues_an_item(&self, para: &Lines) -> bool {
        para.number.is_none() && self.paras.iter().any(|own| own.number.is_some())
    }

    pub fn height(&self) -> f32 {
        self.paras.iter().map(|para| para.gap + para.leading * para.lines.len() as f32).sum()
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.paras.iter().flat_map(|para| &para.lines)
    }

    pub fn width(&self) -> f32 {
        let widths = self
            .paras
            .iter()
            .flat_map(|para| para.lines.iter().map(|line| para.indent + line.width()));
        widths.fold(0.0, f32::max)
    }

    pub fn plain(&self) -> String {
        self.lines().map(Line::plain).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.paras.is_empty()
    }
}
