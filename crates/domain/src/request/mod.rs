//! What a person asked for, read from their words.

mod command;
mod title;
mod window;

use std::sync::LazyLock;

pub use command::Command;
use regex::Regex;
use serde::{Deserialize, Serialize};
pub use window::Window;

use crate::content::{Deliverable, Format, Theme};
use crate::language::{Language, folded};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The words, masked.
    pub text: String,
    pub language: Language,
    pub deliverables: Vec<Deliverable>,
    /// The file extensions wanted. Empty means all.
    pub extensions: Vec<String>,
    pub shape: Shape,
    pub pages: Option<usize>,
    pub theme: Theme,
    pub window: Option<Window>,
    /// The name that the request gives the work.
    pub title: Option<String>,
}

/// The kind of document, which sets its headings and their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Report,
    Plan,
    Minutes,
    PostMortem,
    OnePager,
}

const DECK: &str =
    r"pptx?|幻灯片?|演示文稿|演示稿|胶片|powerpoint|keynote|slide ?deck|slides?|deck|presentation";
const DIAGRAM: &str = r"(?:流程|架构|路线|示意|关系|结构|泳道|甘特|分工|时间线|时间轴|导)图|画布|白板|diagram|flow ?chart|画[^，。,;；]{0,8}?(?:图|flow|流程|时间线|时间轴)|draw(?-u:\b)";
const DOCUMENT: &str = r"文档|方案|纪要|报告|简报|总结|复盘|计划书?|要点|材料|备忘录?|一页纸|提案|周报|清单|docx?|document|brief|plan|minutes|memo|report|summary|recap|notes|write-?up|proposal|one[- ]?pager|post-?mortem";

/// Whole words where they are Latin; Chinese has no spaces to mark them.
fn words(alternatives: &str) -> Regex {
    Regex::new(&format!(r"(?:^|[^a-z])({alternatives})s?(?:$|[^a-z])")).expect("valid")
}

static FORMS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("(?<deck>{DECK})|(?<diagram>{DIAGRAM})|(?<document>{DOCUMENT})s?"))
        .expect("valid")
});
static ALL_THREE: LazyLock<Regex> = LazyLock::new(|| words("三件套|all three|全套"));
static NEGATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:不要|不用|不需要|无需|别|no|not|without|skip|don't need)(?:做|写|画|出|带| a| an| the)? ?$").expect("valid")
});
static PAGES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(第?)([0-9]+|[一二两三四五六七八九十]+|(?-u:\b)(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))[ -]?(?:页|张|slides?|pages?)(纸|r|图|流程|架构)?")
        .expect("valid")
});
static SHAPES: LazyLock<[(Regex, Shape); 4]> = LazyLock::new(|| {
    [
        (words("一页纸|one[- ]?pager?|1[- ]pager"), Shape::OnePager),
        (
            words("(?:故障|事故|事件|问题)(?:复盘|报告|总结|分析)|post-?mortem|incident|rca"),
            Shape::PostMortem,
        ),
        (words("纪要|会议记录|minutes|meeting notes"), Shape::Minutes),
        (words("方案|计划|规划|筹备|plan|proposal"), Shape::Plan),
    ]
});
static THEMES: LazyLock<[(Regex, Theme); 2]> = LazyLock::new(|| {
    [
        (
            words(
                "(?:深色|暗色|黑色)(?:主题|风格|背景|的|ppt)|dark (?:theme|deck|slide|background)",
            ),
            Theme::Dark,
        ),
        (words("绿色(?:主题|风格|的|ppt)|(?:green|forest) (?:theme|deck|slide)"), Theme::Forest),
    ]
});

impl Request {
    pub fn parse(text: &str) -> Self {
        let plain = folded(text);
        let mut deliverables = named(&plain);
        if deliverables.is_empty() {
            deliverables.push(Deliverable::Document);
        }
        Self {
            text: text.to_owned(),
            language: language(text, &plain),
            pages: pages(&plain).filter(|_| deliverables.contains(&Deliverable::Deck)),
            deliverables,
            extensions: Vec::new(),
            shape: first_match(&*SHAPES, &plain).unwrap_or(Shape::Report),
            theme: first_match(&*THEMES, &plain).unwrap_or_default(),
            window: Window::named_in(&plain),
            title: title::named_in(text),
        }
    }

    /// The files to make.
    pub fn formats(&self) -> Vec<Format> {
        let wanted = |format: &Format| {
            format.deliverable().is_none_or(|deliverable| {
                self.deliverables.contains(&deliverable)
                    && (self.extensions.is_empty()
                        || self.extensions.iter().any(|e| e == format.extension()))
            })
        };
        Format::ALL.into_iter().filter(wanted).collect()
    }
}

fn first_match<T: Copy>(table: &[(Regex, T)], plain: &str) -> Option<T> {
    table.iter().find(|(pattern, _)| pattern.is_match(plain)).map(|(_, value)| *value)
}

fn language(text: &str, plain: &str) -> Language {
    if ["用英文", "英文版", "英文的", "in english"].iter().any(|cue| plain.contains(cue)) {
        Language::En
    } else if ["用中文", "中文版", "in chinese"].iter().any(|cue| plain.contains(cue)) {
        Language::Zh
    } else {
        Language::of(text)
    }
}

/// The deliverables that the words name. In 销售复盘PPT and "a deck about the plan", the document
/// word only says what the deck is about.
fn named(plain: &str) -> Vec<Deliverable> {
    if ALL_THREE.is_match(plain) {
        return Deliverable::ALL.to_vec();
    }
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let mut found = Vec::new();
    for form in FORMS.captures_iter(plain) {
        let word = form.get_match();
        let (before, after) = (&plain[..word.start()], &plain[word.end()..]);
        let inside_word = (word.as_str().starts_with(is_letter) && before.ends_with(is_letter))
            || (word.as_str().ends_with(is_letter)
                && after.strip_prefix('s').unwrap_or(after).starts_with(is_letter));
        if inside_word
            || NEGATION
                .is_match(&before[before.floor_char_boundary(before.len().saturating_sub(24))..])
        {
            continue;
        }
        if form.name("deck").is_some() {
            found.push(Deliverable::Deck);
        } else if form.name("diagram").is_some() {
            found.push(Deliverable::Diagram);
        } else if !is_topic(before, after) {
            found.push(Deliverable::Document);
            if word.as_str() == "材料" && before.ends_with("汇报") {
                found.push(Deliverable::Deck);
            }
        }
    }
    found.sort();
    found.dedup();
    found
}

fn is_topic(before: &str, after: &str) -> bool {
    static FOLLOWS: LazyLock<Regex> = LazyLock::new(|| {
        let form = format!("(?:{DECK}|{DIAGRAM}|{DOCUMENT})");
        Regex::new(&format!(r"^ ?(?:(?:的|汇报|评审|会|用的|review )* ?{form}|(?:一下)?(?:做成|整理成|转成|变成|画成|改成|成|into |as an? ))")).expect("valid")
    });
    static ANOTHER_WISH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[,;.。]| (?:and|with|plus|into|as|then) ").expect("valid"));
    let wish = ANOTHER_WISH.split(before).last().unwrap_or_default();
    let introduces_topic =
        [" about ", " on ", " of ", " for ", " from "].iter().any(|word| wish.contains(word));
    FOLLOWS.is_match(after) || (introduces_topic && FORMS.is_match(wish))
}

fn pages(plain: &str) -> Option<usize> {
    let found =
        PAGES.captures_iter(plain).find(|found| found[1].is_empty() && found.get(3).is_none())?;
    let count = &found[2];
    let english = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
        "twelve",
    ];
    let digit = |text: &str| {
        "一二三四五六七八九"
            .chars()
            .position(|c| text.replace('两', "二").starts_with(c))
            .map(|at| at + 1)
    };
    let chinese = || match count.split_once('十') {
        Some((tens, ones)) => Some(digit(tens).unwrap_or(1) * 10 + digit(ones).unwrap_or(0)),
        None => digit(count),
    };
    let number = if count.starts_with(|c: char| c.is_ascii_digit()) {
        Some(count.parse().unwrap_or(usize::MAX))
    } else {
        english.iter().position(|word| *word == count).map(|at| at + 1).or_else(chinese)
    };
    number.filter(|pages| *pages > 0)
}
