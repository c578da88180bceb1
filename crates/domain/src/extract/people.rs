//! The chat's members, under the names that colleagues call them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::chat::Message;
use crate::language::is_han;
use crate::language::words::is_function_word;

const LONGEST_NAME: usize = 24;
const PREFIXES: [&str; 3] = ["小", "老", "阿"];
const TITLES: [&str; 16] = [
    "总", "姐", "哥", "工", "老师", "经理", "主任", "师傅", "医生", "律师", "会计", "店长", "院长",
    "校长", "导", "叔",
];

/// Departments and jobs that people put beside their name. In a message they name the work: 营销方案.
const ROLES: [&str; 32] = [
    "营销", "运营", "财务", "工程", "技术", "产品", "设计", "销售", "市场", "客服", "人事", "行政",
    "采购", "法务", "研发", "测试", "策划", "发行", "美术", "物业", "仓库", "物流", "生产", "品控",
    "商务", "公关", "前端", "后端", "培训", "项目", "电商", "后勤",
];

pub struct People<'a> {
    /// `None` where a nickname fits two members.
    by_alias: HashMap<String, Option<&'a str>>,
    initials: HashSet<char>,
}

impl<'a> People<'a> {
    pub fn of(messages: &'a [Message]) -> Self {
        Self::named(messages.iter().map(|message| message.sender.as_str()))
    }

    pub fn named(names: impl Iterator<Item = &'a str>) -> Self {
        let names: HashSet<&str> = names.collect();
        let mut by_alias = HashMap::new();
        for name in &names {
            for alias in nicknames(name) {
                by_alias.entry(alias).and_modify(|member| *member = None).or_insert(Some(*name));
            }
        }
        let whole = names.iter().filter(|name| name.chars().nth(1).is_some());
        let whole = whole.filter(|name| !is_function_word(name) || name.is_ascii());
        by_alias.extend(whole.map(|name| (name.to_ascii_lowercase(), Some(*name))));
        let initials = by_alias.keys().filter_map(|alias| alias.chars().next()).collect();
        Self { by_alias, initials }
    }

    /// Each mention with its `@`, and the display name that it means.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, &'a str)> {
        let low = text.to_ascii_lowercase();
        let letter_at = |at: usize| low.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let inside_word = |at: usize| at > 0 && letter_at(at - 1) && letter_at(at);
        let mut found: Vec<(Range<usize>, &str)> = Vec::new();
        for (start, first) in low.char_indices() {
            let taken = found.last().is_some_and(|(span, _)| start < span.end);
            if taken || !self.initials.contains(&first) || inside_word(start) {
                continue;
            }
            let chars = low[start..].char_indices().take(LONGEST_NAME);
            let ends = chars.map(|(at, c)| start + at + c.len_utf8());
            let longest = ends
                .filter(|end| !inside_word(*end))
                .filter_map(|end| Some((end, (*self.by_alias.get(&low[start..end])?)?)))
                .last();
            let Some((end, name)) = longest else { continue };
            let mentioned = low[..start].ends_with('@');
            // Will and May are names only with their capital.
            let typed = &text[start..end];
            if mentioned || !is_function_word(typed) || typed.starts_with(char::is_uppercase) {
                found.push((start - usize::from(mentioned)..end, name));
            }
        }
        found
    }
}

fn nicknames(name: &str) -> HashSet<String> {
    let mut aliases = HashSet::new();
    let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let is_role = |part: &str| ROLES.contains(&part.trim_end_matches(['部', '组']));
    for (position, part) in parts.filter(|part| !is_role(part)).enumerate() {
        let chars: Vec<char> = part.chars().collect();
        match chars[..] {
            [surname, .., last] if chars.len() <= 4 && chars.iter().all(|c| is_han(*c)) => {
                aliases.insert(part.to_owned());
                if chars.len() > 2 && !TITLES.iter().any(|title| part.ends_with(title)) {
                    aliases.insert(chars[chars.len() - 2..].iter().collect());
                }
                aliases.extend(PREFIXES.map(|prefix| format!("{prefix}{surname}")));
                aliases.extend(TITLES.map(|title| format!("{surname}{title}")));
                aliases.extend([format!("{last}姐"), format!("{last}哥"), format!("阿{last}")]);
            }
            // A role and then a name: 花艺师青青.
            [.., before, last] if is_han(before) && is_han(last) => {
                aliases.extend([2, 3].map(|count| {
                    chars[chars.len().saturating_sub(count)..].iter().collect::<String>()
                }));
            }
            [_, _, ..] if position == 0 || chars.len() > 2 && name.starts_with("Dr") => {
                aliases.insert(part.to_ascii_lowercase());
            }
            _ => {}
        }
    }
    aliases
}
