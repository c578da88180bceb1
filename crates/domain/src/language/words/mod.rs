//! Runs of content words, found by cutting text at its function words. Chinese needs no
//! dictionary for that, only the compounds that hide a function character. A segmenter's
//! dictionary would add megabytes to every binary, and load on every cold start.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use crate::language::{capitalized, is_han};

/// Chinese pronouns, particles, adverbs, modals and light verbs.
const CHINESE_FUNCTION: &str = include_str!("chinese-function.txt");
/// Chinese content words that hold a function word and must not be cut there.
const CHINESE_CONTENT: &str = include_str!("chinese-compounds.txt");
/// English function words, and the verbs that tie a thing to its value.
const ENGLISH_FUNCTION: &str = include_str!("english-function.txt");
/// Function words that are nouns after an article.
const ENGLISH_VERB_NOUNS: &str =
    "move change update run stand set lock drop raise rise check cut pay costs quotes land";

const LONGEST_WORD: usize = 4;
/// About 12 Chinese characters, or five English words.
const NAME_BYTES: usize = 36;

/// Whether each listed word is a function word.
static WORDS: LazyLock<HashMap<&str, bool>> = LazyLock::new(|| {
    let function = CHINESE_FUNCTION.split_whitespace().chain(ENGLISH_FUNCTION.split_whitespace());
    let content = CHINESE_CONTENT.split_whitespace();
    function.map(|word| (word, true)).chain(content.map(|word| (word, false))).collect()
});

pub fn is_function_word(word: &str) -> bool {
    let bare: String =
        word.chars().filter(|c| !"'’".contains(*c)).map(|c| c.to_ascii_lowercase()).collect();
    let contracted =
        || word.split_once(['\'', '’']).is_some_and(|(stem, _)| is_function_word(stem));
    WORDS.get(bare.as_str()) == Some(&true) || contracted()
}

/// The runs of content words in a text, in order. A lone Chinese character is left out.
pub fn chunks(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let (length, content) = match c {
            _ if is_han(c) => chinese_word(&text[at..]),
            _ if c.is_alphanumeric() => latin_word(&text[..at], &text[at..]),
            '[' => (text[at..].bytes().take(48).position(|b| b == b']').unwrap_or(0) + 1, false),
            '@' => (text[at..].find(' ').unwrap_or(1), false),
            _ => (c.len_utf8(), false),
        };
        match runs.last_mut() {
            Some(run) if content && matches!(&text[run.end..at], "" | " " | "/" | " & ") => {
                run.end = at + length;
            }
            _ if content => runs.push(at..at + length),
            _ => {}
        }
        at += length;
    }
    runs.retain(|run| text[run.clone()].chars().nth(1).is_some());
    runs
}

/// The words as a thing's name, if they are one short run of content words and nothing else.
pub fn name(words: &str) -> Option<String> {
    let is_one_run = chunks(&format!("{words} is ")).first() == Some(&(0..words.len()));
    // iOS keeps its spelling.
    let is_plain = !words.split(' ').next()?.contains(char::is_uppercase) && words.is_ascii();
    (is_one_run && words.len() <= NAME_BYTES)
        .then(|| if is_plain { capitalized(words) } else { words.to_owned() })
}

/// The longest listed word here, unless a compound starts at its last character.
fn chinese_word(text: &str) -> (usize, bool) {
    let first = text.chars().next().map_or(0, char::len_utf8);
    let Some((length, function)) = listed(text) else { return (first, true) };
    let last = text.floor_char_boundary(length - 1);
    // 包体现在 is 包体 and 现在, not 体现.
    if last > 0 && text[last..].starts_with("现在") {
        return (last, true);
    }
    let compound_follows = matches!(listed(&text[last..]), Some((_, false)));
    let stands_alone = WORDS.get(&text[..last]) == Some(&true);
    if function && compound_follows && stands_alone { (last, false) } else { (length, !function) }
}

fn listed(text: &str) -> Option<(usize, bool)> {
    let ends = text.char_indices().take(LONGEST_WORD).map(|(at, c)| at + c.len_utf8());
    ends.filter_map(|end| Some((end, *WORDS.get(&text[..end])?))).last()
}

fn latin_word(before: &str, text: &str) -> (usize, bool) {
    let mid_sentence = before.len() > 1;
    let letter = |c: char| c.is_alphanumeric() && !is_han(c);
    let inner =
        |at: usize, c: char| "-'’._&".contains(c) && text[at + c.len_utf8()..].starts_with(letter);
    let end = text.char_indices().find(|(at, c)| !letter(*c) && !inner(*at, *c));
    let word = &text[..end.map_or(text.len(), |(at, _)| at)];
    // Plan A, IT and Quick Entry are names.
    let initials = word.len() <= 2
        && word.chars().all(char::is_uppercase)
        && (mid_sentence || word.len() == 2);
    let titled = mid_sentence
        && word.len() > 3
        && word.starts_with(char::is_uppercase)
        && word.ends_with(char::is_lowercase);
    let name = (initials || titled) && word != "OK" && !word.starts_with("I'") && word != "I";
    let determined = ["the ", "The ", "our ", "first ", "final "]
        .iter()
        .any(|article| before.ends_with(article))
        || [" is ", " date ", " will ", ":"]
            .iter()
            .any(|next| text[word.len()..].starts_with(next));
    let noun = determined && ENGLISH_VERB_NOUNS.split(' ').any(|noun| noun == word);
    // In "casting trimmed extras", the past tense parts two phrases.
    let after_noun = before
        .strip_suffix(' ')
        .and_then(|before| before.rsplit(' ').next())
        .is_some_and(|last| last.ends_with(char::is_alphabetic) && !is_function_word(last));
    let past = after_noun && word.len() > 5 && word.ends_with("ed") && !word.ends_with("eed");
    (word.len(), name || noun || !past && !is_function_word(word))
}
