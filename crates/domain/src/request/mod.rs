//! What a person asked for, read from their words.

pub(crate) mod extras;
mod forms;
pub(crate) mod pages;
mod sources;
mod title;
mod window;

use std::sync::LazyLock;

pub(crate) use extras::without_links;
pub use extras::{Angle, Extra, Extras, Panel, calls_a_role, is_bare_call};
use regex::Regex;
use serde::{Deserialize, Serialize};
pub use window::Window;

use crate::content::{Deliverable, Format, Theme};
use crate::language::patterns::{pattern, patterns};
use crate::language::{Language, excerpt, folded};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The words, masked.
    pub text: String,
    pub language: Language,
    pub deliverables: Vec<Deliverable>,
    /// The file extensions wanted. Empty means all.
    pub extensions: Vec<String>,
    /// The files end up in one folder, so the page can link to the others. In a chat they do not.
    pub into_folder: bool,
    pub shape: Shape,
    pub pages: Option<usize>,
    pub theme: Theme,
    pub window: Option<Window>,
    /// The name that the request gives the work.
    pub title: Option<String>,
    #[serde(default)]
    pub extras: Extras,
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

/// What follows is no part of the request, which bounds the time to read it.
pub(crate) const ASK_CHARS: usize = 1000;
/// A further line up to this long, with no colon, may still be an option: 8页, "dark theme".
const OPTION_CHARS: usize = 20;

/// Whole words where they are Latin; Chinese has no spaces to mark them.
fn words(alternatives: &str) -> Regex {
    pattern(&format!(r"(?:^|[^a-z])({alternatives})s?(?:$|[^a-z])"))
}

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
static THEMES: LazyLock<[(Regex, Theme); 5]> = LazyLock::new(|| {
    [
        (
            words(
                "(?:深色|暗色|黑色)(?:主题|风格|背景|的|ppt)|dark (?:theme|deck|slide|background)",
            ),
            Theme::Dark,
        ),
        (words("绿色(?:主题|风格|的|ppt)|(?:green|forest) (?:theme|deck|slide)"), Theme::Forest),
        (words("(?:藏青|商务)(?:主题|风格?)|navy (?:theme|deck|slide)"), Theme::Navy),
        (words("红色(?:主题|风格|的? ?ppt)|(?:red|crimson) theme"), Theme::Crimson),
        (words("(?:米色|暖色)(?:主题|风格)|paper theme"), Theme::Paper),
    ]
});

fn brand_in(plain: &str) -> Option<Theme> {
    static BRAND: LazyLock<Regex> =
        LazyLock::new(|| words("(?:品牌色|主题色|主色|colou?r)[^#]{0,6}(?<colour>#[0-9a-f]{6})"));
    Theme::named(&BRAND.captures(plain)?["colour"])
}

impl Request {
    pub fn parse(message: &str) -> Self {
        let (ask, material) = split(message);
        let options = material
            .lines()
            .take_while(|line| line.chars().count() <= OPTION_CHARS && !line.contains([':', '：']));
        let text = &excerpt(
            &std::iter::once(ask).chain(options).collect::<Vec<_>>().join("\n"),
            ASK_CHARS,
        );
        let plain = extras::without_call(&own_words(text)).to_owned();
        let mut deliverables = forms::named(&plain);
        if deliverables.is_empty() {
            deliverables.push(Deliverable::Document);
        }
        Self {
            text: text.to_owned(),
            // "PPT" is common in Chinese, so it must not count as English.
            language: language_named_in(&plain)
                .unwrap_or_else(|| Language::of(&plain.replace("ppt", ""))),
            pages: pages::named_in(&plain).filter(|_| deliverables.contains(&Deliverable::Deck)),
            deliverables,
            extensions: Vec::new(),
            into_folder: false,
            shape: first_match(&*SHAPES, &plain).unwrap_or(Shape::Report),
            theme: brand_in(&plain).or_else(|| first_match(&*THEMES, &plain)).unwrap_or_default(),
            window: Window::named_in(&plain),
            title: title::named_in(&without_links(text)),
            extras: Extras::named_in(&excerpt(ask, ASK_CHARS), material),
        }
    }

    /// The title, unless it is only a guess at what the request is about.
    pub fn given_title(&self) -> Option<&str> {
        self.title.as_deref().filter(|name| !title::is_inferred(&without_links(&self.text), name))
    }

    /// Takes the chat's template, unless the request names a theme.
    pub fn apply_template(&mut self, template: Option<&crate::content::look::Look>) {
        if matches!(self.theme, Theme::Indigo | Theme::Own(_)) {
            self.theme = template.copied().map_or(Theme::Indigo, Theme::Own);
        }
    }

    /// A request that was only implied in a chat. There 今天 is more likely a deadline than a span of
    /// messages, and no optional stage is turned on, since the offer would not show it.
    pub fn implied(words: &str) -> Self {
        Self { window: None, extras: Extras::default(), ..Self::parse(words) }
    }

    /// Applies the length, theme or language that a later message asks for.
    pub fn amend(&mut self, later: &str) {
        let plain = own_words(&excerpt(later, ASK_CHARS));
        if self.deliverables.contains(&Deliverable::Deck) {
            self.pages = pages::named_in(&plain).or(self.pages);
        }
        self.theme = first_match(&*THEMES, &plain).unwrap_or(self.theme);
        self.language = language_named_in(&plain).unwrap_or(self.language);
    }

    pub fn asks_for_another_language(&self, later: &str) -> bool {
        let named = language_named_in(&own_words(&excerpt(later, ASK_CHARS)));
        named.is_some_and(|language| language != self.language)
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

/// The deliverables that the words name, with no default.
pub fn deliverables_in(text: &str) -> Vec<Deliverable> {
    forms::named(&own_words(&excerpt(text, ASK_CHARS)))
}

/// What a request adds to the chat: a correction made in passing, and what is pasted under it.
pub fn material_in(message: &str) -> String {
    patterns! { pattern:
        CORRECTS = "改[到为成]|定[了在为]|推迟到|提前到|moved to|changed to|is now";
    }
    let (ask, pasted) = split(message);
    let corrects = |clause: &&str| {
        let plain = folded(clause);
        CORRECTS.is_match(&plain) && !wants_work(&plain) && pages::named_in(&plain).is_none()
    };
    let clauses = ask.split(['，', '；', '。', ';']).flat_map(|part| part.split(", "));
    let lines =
        clauses.filter(corrects).chain([pasted]).map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

pub(crate) fn wants_work(plain: &str) -> bool {
    patterns! { pattern:
        ASKS_FOR_WORK = "整理|总结|汇总|梳理|归纳|summari[sz]e|write (?:this |it )?up";
    }
    !forms::named(plain).is_empty()
        || ASKS_FOR_WORK.is_match(plain)
        || extras::asks_for_a_stage(plain)
}

/// A message to the bot as what it asks, and the material pasted under that.
pub fn split(message: &str) -> (&str, &str) {
    let ends = message.match_indices('\n').map(|(at, _)| at).take_while(|at| *at <= ASK_CHARS * 3);
    let asks = |end: &usize| wants_work(&own_words(&message[..*end]));
    match ends.take(10).find(asks) {
        Some(end) => (&message[..end], &message[end + 1..]),
        None => (message, ""),
    }
}

/// Folded, and without links.
pub(crate) fn own_words(text: &str) -> String {
    folded(&without_links(text))
}

fn first_match<T: Copy>(table: &[(Regex, T)], plain: &str) -> Option<T> {
    let wanted =
        |word: regex::Match| !forms::is_refused(&plain[..word.start()], &plain[word.end()..]);
    let named =
        |pattern: &Regex| pattern.captures_iter(plain).filter_map(|found| found.get(1)).any(wanted);
    table.iter().find(|(pattern, _)| named(pattern)).map(|(_, value)| *value)
}

fn language_named_in(plain: &str) -> Option<Language> {
    let named = |cues: &[&str]| cues.iter().any(|cue| plain.contains(cue));
    let english =
        named(&["用英文", "英文版", "英文的", "成英文", "为英文", "in english", "to english"]);
    let chinese = named(&["用中文", "中文版", "成中文", "为中文", "in chinese", "to chinese"]);
    english.then_some(Language::En).or(chinese.then_some(Language::Zh))
}
