//! Compiling the regular expressions that rules are written in.

use regex::Regex;

pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("valid")
}

pub(crate) fn caseless(source: &str) -> Regex {
    pattern(&format!("(?i){source}"))
}
