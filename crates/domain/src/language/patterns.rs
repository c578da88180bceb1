//! Compiling the regular expressions that rules are written in.

use regex::Regex;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("patterns are constant and tested")
}

pub fn caseless(source: &str) -> Regex {
    pattern(&format!("(?i){source}"))
}

/// Declares patterns that are compiled on first use, by the function that is named first:
/// `patterns! { caseless: NAME = "…"; }`.
#[macro_export]
macro_rules! patterns {
    ($compile:ident: $($(#[$doc:meta])* $vis:vis $name:ident = $source:expr;)+) => {
        $($(#[$doc])* $vis static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $compile(&$source));)+
    };
}
pub use patterns;

/// Compiles a pattern for ASCII-lowercased text. Line breaks and the indentation after them are
/// dropped, and an apostrophe is optional. Where a sentence's names and values are masked, `<who>`
/// matches a name, `<when>` a date and `<figure>` any other value.
///
/// ASCII classes compile far faster than Unicode ones, and an ASCII word boundary also falls
/// between a Latin word and the Chinese around it. A counted repeat such as `.{0,30}` is compiled
/// once for each count, so patterns use one only where the bound matters.
pub(crate) fn cue(pattern: &str) -> Regex {
    let mut lines = pattern.lines();
    let first = lines.next().unwrap_or_default().to_owned();
    let pattern = lines
        .fold(first, |joined, line| joined + line.trim_start())
        .replace(r"\b", r"(?-u:\b)")
        .replace(r"\d", "[0-9]")
        .replace(r"\w", "[a-z0-9]")
        .replace("['’]", "[\\x27’]")
        .replace('\'', "['’]?")
        .replace("<who>", r"\x01+")
        .replace("<when>", r"\x02+")
        .replace("<figure>", r"\x03+");
    // Clauses are too short to gain from a literal prefilter, and building one is most of the
    // cost of compiling. A first branch that never matches keeps the engine from trying.
    let never = if pattern.starts_with('^') && !pattern.contains("|^") {
        ""
    } else {
        r"[\x10-\x1f]\A[\x10-\x1f]|"
    };
    self::pattern(&format!("{never}{pattern}"))
}
