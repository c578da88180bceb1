//! Cutting an instruction into clauses, and recognising those that ask for no change.

use regex::{Captures, Regex};

use crate::language::patterns::{caseless, patterns};
use crate::language::vocabulary::{CHINESE_WEEK, NUMERALS};
use crate::language::{folded, narrow};

const SLIDE: &str = r"(?:第 ?(?:<n>)(?: ?(?:[-~、和与到至]|页[、和与到至]) ?第?(?:<n>))* ?[页张](?:ppt|幻灯片)?|最后一[页张]|封面|(?:slides?|pages?) [0-9]+(?: ?(?:-|,|and|to|&) ?[0-9]+)*|(?:the )?(?:last|first|second|third|final) (?:slide|page)|the cover)";
const BECOMES: &str = "(?:[改换调变][成为到]|调整[成为到]|更[正新改][成为到]|[推延][迟期后]?[到至]|提[前高]到|[增加减降涨砍扩缩]+[少低大小]?[到至]|[改]?定[为在到]|应该?[是为]|改叫|改)";
const PERIOD: &str =
    "(?:(?:<n>) ?个?(?:<week>|天)|(?:<n>) ?个月|[0-9a-z]+ (?:day|week|fortnight|month)s?)";
const DELETE: &str = "(?:删[掉除去了]?|去掉|拿掉|移除|不要了?)";

pub(super) fn pattern(source: &str) -> Regex {
    // A placeholder may use those after it.
    let placeholders = [
        ("<slide>", SLIDE),
        ("<period>", PERIOD),
        ("<becomes>", BECOMES),
        ("<delete>", DELETE),
        ("<n>", "[0-9]+|[<numerals>]+"),
        ("<numerals>", NUMERALS),
        ("<week>", CHINESE_WEEK),
    ];
    let expand = |source: String, (name, words): (&str, &str)| source.replace(name, words);
    caseless(&placeholders.into_iter().fold(source.to_owned(), expand))
}

patterns! { pattern:
    COURTESY = r"^(?:请|麻烦你?|帮我|帮忙|另外|然后|顺便|并且|还有|把|将|(?:ppt|演示文稿|文档)[的里中]*|please |pls |can you |could you |also |then |and |\s)+|(?:一下|吧|啊|谢谢|好吗|please|thanks|thank you|[\s.!！。~])+$";
    BREAK = r"(?<unbroken>[^，,；。;\n]不是[^，,。；;]+?[，,] ?(?:而|应该)?是)|[，；。;\n]|, ?(?<next>[^0-9 ])|\. (?<sentence>[^0-9])| and (?<verb>delete|remove|move|change|make|use|add|set|cut) ";
    pub(super) NAMES_A_PART = "<slide>|[那这]一?[页节段]";
    CONDITION = r"如果|要是|万一|假如|假设|除非|的话|\b(?:if|unless|suppose|in case)\b";
    HOLDS = r"(?:(?:^|部分|[^级类分性区识差])别|不要|不用|不必|不能|不许|先不|暂不|无需)再?(?:把.+?)?[删改换动调移挪去推]|(?:保持|维持)原|不[变动改删]了?$|^(?:而?不是|not) ?\W?[0-9]|\b(?:don.?t|do not|never|no need to) (?:change|delete|remove|drop|cut|touch|move|push|rename)\b|^(?:keep|leave) .+ (?:as is|as it is|alone|unchanged|the same)$|\b(?:stays?|remains?) (?:the same|unchanged)$";
    TITLES = "^(?:<slide>)?的?(?:标题|题目)<becomes>|^(?:change|set) the title|^re(?:name|title) ";
    /// What follows a heading's colon is the section's own text, commas and all.
    HEADED = "^[^，；。;]*(?:节|部分|段|section)[^，；。;]*[:：]";
    SENTENCE = r"[；。;\n]|\. ";
}

/// Whether the words set a condition.
pub(super) fn is_conditional(words: &str) -> bool {
    CONDITION.is_match(&folded(words))
}

/// Whether the clause asks that something be left alone, which doing nothing fulfils.
pub(super) fn holds_back(clause: &str) -> bool {
    !quotes_text(clause) && HOLDS.is_match(clause)
}

/// Whether the clause's last part is a title or a section's text, and so may say anything.
pub(super) fn quotes_text(clause: &str) -> bool {
    HEADED.is_match(clause) || TITLES.is_match(clause)
}

/// A sentence with a condition stays whole, since none of its parts holds alone.
pub(super) fn clauses(text: &str) -> Vec<String> {
    let plain = |c: char| match narrow(c) {
        narrow if narrow.is_ascii_alphanumeric() || narrow == ' ' => narrow,
        _ => c,
    };
    let text: String = text.chars().map(plain).collect();
    let cut = |words: &str| {
        let mark = |found: &Captures| match found.name("verb") {
            Some(verb) => format!("\n{} ", verb.as_str()),
            None if found.name("unbroken").is_some() => found[0].to_owned(),
            None => format!("\n{}{}", part(found, "next"), part(found, "sentence")),
        };
        BREAK.replace_all(words, mark).into_owned()
    };
    let marked = if HEADED.is_match(&text) {
        text.replace('\n', " ")
    } else if is_conditional(&text) {
        let each = |said: &str| if is_conditional(said) { said.to_owned() } else { cut(said) };
        SENTENCE.split(&text).map(each).collect::<Vec<_>>().join("\n")
    } else {
        cut(&text)
    };
    let bare = marked.lines().map(|clause| COURTESY.replace_all(clause, "").into_owned());
    bare.filter(|clause| !clause.is_empty()).collect()
}

pub(super) fn part<'a>(found: &Captures<'a>, name: &str) -> &'a str {
    let quotes: &[char] = &['“', '”', '「', '」', '《', '》', '"', '\'', ' '];
    found.name(name).map_or("", |part| part.as_str().trim_matches(quotes))
}
