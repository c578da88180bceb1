//! Finding personal data and secrets in text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::language::patterns::{pattern, patterns};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Phone,
    Id,
    Card,
    Email,
    User,
    Secret,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub span: Range<usize>,
    pub class: Class,
    /// The value without its spelling, so that `139 0000 6352` and `13900006352` are one.
    pub canonical: String,
    /// As it should be written again: a number keeps its plus and its dashes.
    pub spelling: String,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Phone => "phone",
            Self::Id => "id",
            Self::Card => "card",
            Self::Email => "email",
            Self::User => "user",
            Self::Secret => "secret",
        }
    }

    pub fn placeholder(self, number: u32) -> String {
        format!("[{}-{number}]", self.name())
    }
}

struct Rule {
    class: Class,
    /// Group 1, where there is one, is the value and the rest its context.
    pattern: Regex,
    holds: fn(value: &str, before: &str, after: &str) -> bool,
}

/// In order of precedence: an earlier rule keeps the text that it claims.
static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |class, pattern: &str, holds| Rule {
        class,
        pattern: Regex::new(pattern).expect("valid"),
        holds,
    };
    vec![
        rule(
            Class::Secret,
            r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*-----)?",
            always,
        ),
        rule(Class::Secret, r"[a-z]://[^ /:@]+:([!-.0-?A-~]+)@", always),
        rule(
            Class::Secret,
            r#"(?:(?i-u:passw(?:or)?d|pwd)["']? *(?:[:=]|是|为| is ?:)|(?:密码|口令) *(?:[:=]|是|为|改成了?)) *["']?([!#-&(-+\--:<-~]{4,})"#,
            |value, _, _| !PLACEHOLDER.is_match(value),
        ),
        rule(
            Class::Secret,
            r#"(?:(?i-u:secret|token|passw(?:or)?d|pwd|(?:api|access|secret|private|encrypt)[_ -]?key)["']? *(?:[:=]|是|为| is )|(?:密码|密钥|秘钥|口令|令牌) *(?:[:=]|是|为|改成了?)?) *["']?([!#-&(-+\--:<-~]{6,})"#,
            |value, before, after| {
                // Tokens are also counted and budgeted.
                let is_count = value.len() < 16
                    && value.bytes().all(|c| c.is_ascii_digit())
                    && !before.contains("密码");
                !PLACEHOLDER.is_match(value)
                    && !is_count
                    && has_digit_or_mixed_case(value, before, after)
            },
        ),
        rule(
            Class::Email,
            r"[A-Za-z0-9][A-Za-z0-9._%+-]*@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}",
            always,
        ),
        rule(Class::User, r"o[un]_[0-9a-f]{16,}", always),
        rule(
            Class::Secret,
            r"(?i-u:bearer|basic) +([A-Za-z0-9._~+/=-]{16,})",
            has_digit_or_mixed_case,
        ),
        rule(
            Class::Secret,
            r"(?:(?:sk|pk|rk|ak)[-_]|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|ASIA|LTAI|AKLT|AIza|eyJ)[A-Za-z0-9_.-]{14,}[A-Za-z0-9]",
            |value, before, after| {
                starts_word(before) && has_digit_or_mixed_case(value, before, after)
            },
        ),
        rule(
            Class::Id,
            r"[1-8][0-9]{5}[ -]?(?:19|20)[0-9]{2} ?(?:0[1-9]|1[0-2]) ?(?:[0-2][0-9]|3[01])[ -]?[0-9]{3}[0-9Xx]",
            stands_alone,
        ),
        rule(
            Class::Id,
            r"(?:(?:护照|身份证|证件)号?码?|(?i-u:passport(?: no\.?| number)?|ssn))(?:[ :是为]| is )*([A-Za-z]{1,2}[0-9]{7,8}|[0-9]{3}-[0-9]{2}-[0-9]{4}|[0-9]{15}(?-u:\b))",
            always,
        ),
        rule(
            Class::Card,
            r"[3-6][0-9]{14,18}|[3-6][0-9]{3}(?:[ -][0-9]{4}){3}(?:[ -]?[0-9]{1,3}(?-u:\b))?|3[47][0-9]{2}[ -][0-9]{6}[ -][0-9]{5}",
            is_card,
        ),
        rule(
            Class::Phone,
            r"(?:\(?(?:\+|00)86\)?[ -]?|86[ -]?)?1[3-9][0-9][ .-]?[0-9]{4}[ .-]?[0-9]{4}",
            is_phone,
        ),
        rule(
            Class::Phone,
            r"\+[1-9][0-9]{0,2}(?:[ .-]?\(?[0-9]{1,4}\)?){2,5}",
            |value, before, after| {
                (10..=15).contains(&digits(value).len()) && is_phone(value, before, after)
            },
        ),
        rule(
            Class::Phone,
            r"(?:\(0[1-9][0-9]{1,2}\) ?|0[1-9][0-9]{1,2}[ -])[2-9][0-9]{2,3}[ -]?[0-9]{4}",
            is_phone,
        ),
        rule(
            Class::Phone,
            r"(?:1[ -])?(?:\([2-9][0-9]{2}\) ?|[2-9][0-9]{2}[.-])[0-9]{3}[.-][0-9]{4}",
            is_phone,
        ),
        rule(
            Class::Phone,
            r"0[1-9][0-9]{3} ?[0-9]{3} ?[0-9]{3}|0[1-9][0-9]{1,2} [0-9]{3,4} [0-9]{3,4}",
            is_phone,
        ),
        // Any other spelling counts where a word announces it.
        rule(
            Class::Phone,
            r"(?:电话|座机|手机号?|致电|(?-u:\b)(?i-u:call|text|phone|tel|mobile|cell|whatsapp)(?: me| us)?(?: at| on)?)[ :是]*(\+?[0-9][0-9 -]{5,14}[0-9])",
            |value, before, after| {
                digits(value).len() >= 8 && !DATE.is_match(value) && is_phone(value, before, after)
            },
        ),
    ]
});

patterns! { pattern:
    pub PLACEHOLDER = r"\[(?:phone|id|card|email|user|secret)-[0-9]+\]";
}

/// `[phone-1]` as `[phone]`, for text that leaves the chat whose numbers they are.
pub fn unnumbered(text: &str) -> String {
    let class =
        |found: &regex::Captures| found[0].replace(|c: char| c == '-' || c.is_ascii_digit(), "");
    PLACEHOLDER.replace_all(text, class).into_owned()
}

patterns! { pattern:
    /// A draft cites these, and some hold a run of digits that looks like a phone or a card.
    MESSAGE_ID = r"om_(?:[0-9a-f]{32}|x[0-9a-f]{31})";
    DATE = r"^20[0-9]{2}-[0-9]{1,2}-[0-9]";
    /// Words that make the number after them a reference, not a person's.
    REFERENCE_LABEL = r"(?:单号|订单|流水号?|编号|编码|条码|批号|时间戳|(?i-u:order|invoice|tracking|sku)(?: no\.?| number| id)?)[ :#是为]*$";
}

fn always(_: &str, _: &str, _: &str) -> bool {
    true
}

fn has_digit_or_mixed_case(value: &str, _: &str, _: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().skip(1).any(test);
    has(u8::is_ascii_digit) || (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
}

fn starts_word(before: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

fn stands_alone(_: &str, before: &str, after: &str) -> bool {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let letters = &before[stem.len()..];
    let in_code = before.ends_with(|c: char| c.is_ascii_digit())
        || (letters.len() >= 2 && !["TEL", "ID", "VX", "WX", "QQ", "HR"].contains(&letters));
    // "1." also opens an item of a list, so only "0." or several digits make a decimal.
    let whole_part = before
        .strip_suffix('.')
        .map_or("", |rest| &rest[rest.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]);
    !in_code
        && whole_part != "0"
        && whole_part.len() <= 2
        && !after.starts_with(|c: char| c.is_ascii_digit())
}

/// An amount or a reference. Seven closing zeros make a round figure, not a person's number.
fn is_plain_number(value: &str, before: &str, after: &str) -> bool {
    let nearby = &before[before.floor_char_boundary(before.len().saturating_sub(32))..];
    let has_unit = after.starts_with(['元', '块', '%'])
        && !after.starts_with("元旦")
        && !after.starts_with("元宵");
    before.ends_with(['$', '¥', '￥', '€', '£'])
        || has_unit
        || value.ends_with("0000000")
        || REFERENCE_LABEL.is_match(nearby)
}

fn is_phone(value: &str, before: &str, after: &str) -> bool {
    stands_alone(value, before, after) && !is_plain_number(value, before, after)
}

/// People mistype card numbers, so the check digit is not required.
fn is_card(value: &str, before: &str, after: &str) -> bool {
    (15..=19).contains(&digits(value).len()) && is_phone(value, before, after)
}

fn digits(value: &str) -> String {
    value.chars().filter(char::is_ascii_digit).collect()
}

fn canonical(class: Class, value: &str) -> String {
    match class {
        Class::Phone => {
            let number = digits(value);
            let national = number.trim_start_matches("00").strip_prefix("86");
            national.filter(|rest| rest.len() == 11).unwrap_or(&number).to_owned()
        }
        Class::Card => digits(value),
        Class::Id | Class::Email => value.replace(' ', "").to_lowercase(),
        Class::User | Class::Secret => value.to_owned(),
    }
}

/// The text with full-width forms narrowed, and for each of its bytes the original's position.
fn narrowed(text: &str) -> (String, Vec<usize>) {
    let mut narrow = String::with_capacity(text.len());
    let mut origin = Vec::with_capacity(text.len() + 1);
    for (at, c) in text.char_indices() {
        // Chinese punctuation ends a secret; its ASCII twin might be part of one.
        let c = match c {
            '，' | '；' | '！' | '？' => c,
            '\u{2010}'..='\u{2015}' => '-',
            _ => crate::language::narrow(c),
        };
        narrow.push(c);
        origin.resize(narrow.len(), at);
    }
    origin.push(text.len());
    (narrow, origin)
}

/// Everything personal in the text, in order and without overlaps.
pub fn find(text: &str) -> Vec<Found> {
    let (narrow, origin) = narrowed(text);
    let mut claimed = vec![false; narrow.len()];
    let mut in_an_id = claimed.clone();
    MESSAGE_ID.find_iter(&narrow).for_each(|id| in_an_id[id.range()].fill(true));
    let mut found = Vec::new();
    for rule in RULES.iter() {
        for groups in rule.pattern.captures_iter(&narrow) {
            let value = groups.get(1).unwrap_or_else(|| groups.get_match());
            let (before, after) = (&narrow[..value.start()], &narrow[value.end()..]);
            if claimed[value.range()].contains(&true)
                || !in_an_id[value.range()].contains(&false)
                || !(rule.holds)(value.as_str(), before, after)
            {
                continue;
            }
            claimed[value.range()].fill(true);
            found.push(Found {
                span: origin[value.start()]..origin[value.end()],
                class: rule.class,
                canonical: canonical(rule.class, value.as_str()),
                spelling: match rule.class {
                    Class::Email => value.as_str().replace(' ', ""),
                    _ => value.as_str().to_owned(),
                },
            });
        }
    }
    found.sort_by_key(|found| found.span.start);
    found
}

/// The text with each find replaced.
pub fn replace(
    text: &str,
    found: &[Found],
    mut placeholder: impl FnMut(&Found) -> String,
) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut end = 0;
    for item in found {
        masked.push_str(&text[end..item.span.start]);
        masked.push_str(&placeholder(item));
        end = item.span.end;
    }
    masked + &text[end..]
}

/// Masks text that belongs to no chat, numbering its placeholders from 1.
pub fn mask(text: &str) -> String {
    let mut seen: HashMap<Class, HashMap<String, u32>> = HashMap::new();
    replace(text, &find(text), |found| {
        let numbers = seen.entry(found.class).or_default();
        let next = numbers.len() as u32 + 1;
        found.class.placeholder(*numbers.entry(found.canonical.clone()).or_insert(next))
    })
}

/// Masks text where the chat's placeholder numbers are not available. These placeholders have no
/// number, so they cannot be mistaken for the chat's own.
pub fn redact(text: &str) -> String {
    replace(text, &find(text), |found| format!("[{}]", found.class.name()))
}

/// For what a person keeps for themselves. The guard masks the rest on its way to a model.
pub fn redact_but_contacts(text: &str) -> String {
    let mut found = find(text);
    found.retain(|found| !matches!(found.class, Class::Phone | Class::Email));
    replace(text, &found, |found| format!("[{}]", found.class.name()))
}
