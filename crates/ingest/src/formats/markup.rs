//! The `*bold*` and `~struck~` that Slack and WhatsApp show as styles.

use std::sync::LazyLock;

use domain::language::patterns::pattern;
use regex::Regex;

/// A mark counts only at the edge of a word, so `3~5 days` and `2*3*4` stay.
fn styled(mark: &str) -> Regex {
    let source = r"(?<before>^|[\s(])MARK(?<inner>[^\sMARK](?:[^MARK\n]*[^\sMARK])?)MARK(?<after>$|[\s.,;:!?)，。])";
    pattern(&source.replace("MARK", mark))
}

static STRUCK: LazyLock<Regex> = LazyLock::new(|| styled("~"));
static BOLD: LazyLock<Regex> = LazyLock::new(|| styled(r"\*"));

/// Without what is struck out, and without the marks of bold.
pub(super) fn plain(text: &str) -> String {
    let mut text = text.to_owned();
    // Twice, since neighbours share the space between them.
    for _ in 0..2 {
        let standing = STRUCK.replace_all(&text, |found: &regex::Captures| {
            let after = if &found["after"] == " " { "" } else { &found["after"] };
            format!("{}{after}", &found["before"])
        });
        text = BOLD.replace_all(&standing, "$before$inner$after").into_owned();
    }
    text
}
