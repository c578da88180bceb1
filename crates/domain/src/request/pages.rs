//! How many slides a request asks for.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::numerals;
use crate::language::numerals::ENGLISH;

const TENS: [&str; 4] = ["thirty", "forty", "fifty", "sixty"];

static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let (ones, tens) = (ENGLISH.join("|"), TENS.join("|"));
    let number = format!(
        r"[0-9]+|[一二两三四五六七八九十百]+|(?-u:\b)(?:(?:twenty|{tens})(?:[ -](?:{ones}))?|{ones})"
    );
    Regex::new(&format!(
        r"({number})[ -]?(?:页|slides?|pages?|张(?:$|[,;.。的左以就即]| ?ppt|幻灯))"
    ))
    .expect("valid")
});
/// Words that make it a place in the deck or a share of it: 最后一页, 每个议题一页, "one slide per topic".
static PART_BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?:第|最后|前|后|加|留|单独|各|每[^,;.。]{0,8}|(?:last|first|add|each [a-z ]{0,20}) )$",
    )
    .expect("valid")
});
static PART_AFTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:纸|r|图|流程|架构|的?(?:文档|报告)| (?:per|each|for each|doc|report))")
        .expect("valid")
});

pub(crate) fn named_in(plain: &str) -> Option<usize> {
    let whole = |found: &regex::Captures| {
        let span = found.get_match();
        !PART_BEFORE.is_match(&plain[..span.start()]) && !PART_AFTER.is_match(&plain[span.end()..])
    };
    Some(number(&COUNT.captures_iter(plain).find(whole)?[1])).filter(|pages| *pages > 0)
}

fn number(words: &str) -> usize {
    let tens = |word| TENS.iter().position(|known| *known == word).map(|at| 30 + 10 * at);
    let value = |word| tens(word).or_else(|| Some(numerals::parse(word)? as usize));
    words.split([' ', '-']).filter_map(value).sum()
}
