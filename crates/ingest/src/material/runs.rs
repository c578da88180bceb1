//! A line of text from runs that may be raised, lowered or struck out.

use domain::language::patterns::{pattern, patterns};

patterns! { pattern:
    /// [2], 注3 and 1,2 point at notes. So does a raised 1, which as a power would change nothing.
    NOTE_MARK = r"^(?:[\[(（【]?[注註]?[0-9,，– -]+[\])）】]|[注註][0-9]+|[0-9]+(?:, ?[0-9]+)+|1)$";
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum RunStyle {
    #[default]
    Plain,
    Raised,
    Lowered,
    Struck,
}

impl RunStyle {
    /// `height` is a `vertAlign`.
    pub fn new(is_struck: bool, height: Option<&str>) -> Self {
        match height {
            _ if is_struck => Self::Struck,
            Some("superscript") => Self::Raised,
            Some("subscript") => Self::Lowered,
            _ => Self::Plain,
        }
    }
}

#[derive(Default)]
pub(super) struct Runs(Vec<(String, RunStyle)>);

/// What a cell or a paragraph says.
#[derive(Clone, Default)]
pub(super) struct RunText {
    pub text: String,
    /// It had words, and all of them are struck out.
    pub is_struck: bool,
}

impl Runs {
    pub fn push(&mut self, text: &str, setting: RunStyle) {
        match self.0.last_mut() {
            Some((last, own)) if *own == setting => last.push_str(text),
            _ => self.0.push((text.to_owned(), setting)),
        }
    }

    /// Raised and lowered digits never join the number before them.
    pub fn run_text(&self) -> RunText {
        let has = |wanted| self.0.iter().any(|(t, own)| *own == wanted && !t.trim().is_empty());
        let (mut text, has_plain) = (String::new(), has(RunStyle::Plain));
        for (run, setting) in &self.0 {
            let has_digit = run.contains(|c: char| c.is_ascii_digit());
            match setting {
                RunStyle::Struck => {}
                RunStyle::Raised if has_plain && NOTE_MARK.is_match(run.trim()) => {
                    text.push_str(&run[run.trim_end().len()..]);
                }
                RunStyle::Raised if has_plain && has_digit => text += &moved(run, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻·"),
                RunStyle::Lowered if has_plain && has_digit => {
                    text += &moved(run, "₀₁₂₃₄₅₆₇₈₉₊₋₋.")
                }
                _ => text.push_str(run),
            }
        }
        RunText { is_struck: text.trim().is_empty() && has(RunStyle::Struck), text }
    }
}

fn moved(run: &str, signs: &str) -> String {
    let own = |c| "0123456789+-−.".chars().zip(signs.chars()).find(|(plain, _)| *plain == c);
    run.chars().map(|c| own(c).map_or(c, |(_, sign)| sign)).collect()
}

/// What a symbol font draws for the character, where that is a tick box or bears on a figure.
pub(super) fn drawn(font: &str, c: char) -> char {
    let (typed, drawn) = match font {
        "Wingdings" => ("þýx¨oqüûn", "☑☒☒☐☐☐✓✗■"),
        "Wingdings 2" => ("RSTQ£*PO¢", "☑☒☒☒☐☐✓✗■"),
        "Symbol" => ("±´³£°m-Ö»", "±×≥≤°μ-√≈"),
        _ => return c,
    };
    // Such fonts are also mapped into the private area, from F000.
    let code = u32::from(c).checked_sub(0xF000).unwrap_or(c.into());
    let found = typed.chars().zip(drawn.chars()).find(|(typed, _)| u32::from(*typed) == code);
    found.map_or(if code == u32::from(c) { c } else { ' ' }, |(_, drawn)| drawn)
}
