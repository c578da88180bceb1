//! How many slides a request asks for.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::numerals;
use crate::language::patterns::{pattern, patterns};
use crate::language::vocabulary::{ENGLISH_NUMBERS, ENGLISH_TENS, NUMERALS};

static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let (ones, tens) = (ENGLISH_NUMBERS.join("|"), ENGLISH_TENS.join("|"));
    let number =
        format!(r"[0-9]+|[{NUMERALS}百]+|(?-u:\b)(?:(?:twenty|{tens})(?:[ -](?:{ones}))?|{ones})");
    pattern(&format!(r"({number})[ -]?(?:页|slides?|pages?|张(?:$|[,;.。的左以就即]| ?ppt|幻灯))"))
});
patterns! { pattern:
    /// Words that make it a place in the deck or a share of it: 最后一页, 每个议题一页, "one slide per topic".
    PART_BEFORE = r"(?:第|最后|前|后|加|留|单独|各|每[^,;.。]{0,8}|(?:last|first|add|each [a-z ]{0,20}) )$";
    PART_AFTER = r"^(?:纸|r|图|流程|架构|的?(?:文档|报告)| (?:per|each|for each|doc|report))";
}

pub(crate) fn named_in(plain: &str) -> Option<usize> {
    let whole = |found: &regex::Captures| {
        let span = found.get_match();
        !PART_BEFORE.is_match(&plain[..span.start()]) && !PART_AFTER.is_match(&plain[span.end()..])
    };
    Some(numerals::count(&COUNT.captures_iter(plain).find(whole)?[1])).filter(|pages| *pages > 0)
}
