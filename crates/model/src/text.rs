//! The answer within a reply's text, and the joining of a reply that came in parts.

use askama::Template;
use domain::language::Language;

#[derive(Template)]
#[template(path = "prompts/zh/continue.txt")]
struct ContinueInChinese;

#[derive(Template)]
#[template(path = "prompts/en/continue.txt")]
struct ContinueInEnglish;

pub(crate) fn request_to_continue(language: Language) -> String {
    match language {
        Language::Zh => ContinueInChinese.to_string(),
        Language::En => ContinueInEnglish.to_string(),
    }
}

/// Some models put their reasoning in the text, and some servers drop its opening tag.
pub(crate) fn without_reasoning(content: &str) -> &str {
    let start = content.trim_start();
    match start.split_once("</think>") {
        Some((_, answer)) if !start.starts_with(['{', '#']) => answer,
        None if start.starts_with("<think>") => "",
        _ => content,
    }
}

/// What lies between the outer braces. Nothing inside is ever fixed.
pub(crate) fn json_part(answer: &str) -> Option<&str> {
    answer.get(answer.find('{')?..=answer.rfind('}')?)
}

/// Without a Markdown code fence around the whole.
pub(crate) fn unfenced(text: &str) -> &str {
    let Some((first, rest)) = text.trim_start().split_once('\n') else { return text };
    let closed = rest.trim_end().strip_suffix("\n```");
    match (first.trim_end(), closed) {
        ("```markdown" | "```md" | "```", Some(inside)) => inside,
        ("```markdown" | "```md", None) => rest,
        _ => text,
    }
}

/// All but the last line with words, which may be unfinished and is written again.
pub(crate) fn whole_lines(text: &str) -> &str {
    text.trim_end().rfind('\n').map_or("", |end| &text[..=end])
}

/// A model that is asked to go on may repeat its last lines, or begin again.
pub(crate) fn joined(start: &str, more: &str) -> String {
    if start.is_empty() {
        return more.trim_start().to_owned();
    }
    let more = unfenced(more).trim_start_matches(['\r', '\n']);
    let written = unfenced(start);
    if more.lines().next() == written.lines().next() && more.len() > written.len() {
        return more.to_owned();
    }
    let mut lines = written.match_indices('\n').map(|(end, _)| &written[end + 1..]);
    let repeated = lines.find(|tail| more.starts_with(tail)).unwrap_or_default();
    format!("{start}{}", &more[repeated.len()..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), ..ProptestConfig::default() })]

        #[test]
        fn a_text_is_whole_again_wherever_it_was_cut_and_however_much_is_repeated(
            lines in prop::collection::vec(("[a-c预算|# ]{0,6}", "\n{1,2}"), 1..8),
            cut: prop::sample::Index,
            again: prop::sample::Index,
        ) {
            let numbered = |(at, (words, end)): (usize, &(String, String))| format!("{at}{words}.{end}");
            let text: String = lines.iter().enumerate().map(numbered).collect();
            let start = whole_lines(&text[..text.floor_char_boundary(cut.index(text.len()))]);
            let ends = start.match_indices('\n').map(|(end, _)| end + 1);
            let places: Vec<_> = ends.chain([0]).collect();
            prop_assert_eq!(&joined(start, &text[*again.get(&places)..]), &text);
        }
    }
}
