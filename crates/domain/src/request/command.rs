//! Telling a request from other words addressed to the bot.

use std::sync::LazyLock;

use regex::Regex;

use super::{ASK_CHARS, Request, excerpt, folded, forms, split};

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    Make(Request),
    /// A greeting, `/help`, or anything else that is no request.
    Help,
}

static SLASH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^[/／]([A-Za-zＡ-Ｚａ-ｚ]+)[ :：\n\u{3000}]*(.*)").expect("valid")
});
static ASKS_FOR_WORK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("整理|总结|汇总|梳理|归纳|summari[sz]e|write (?:this |it )?up").expect("valid")
});
/// Thanks and questions about a deliverable name it too.
static ONLY_COMMENTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:谢谢|多谢|感谢|辛苦了|收到|thanks|thank you|thx|where|is |did )|好了[吗没]|在哪|怎么样了|不错|很好|收到了").expect("valid")
});
static ASKS_AGAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("再|帮我|请|麻烦|please|can you|could you|now make").expect("valid")
});

pub(super) fn wants_work(plain: &str) -> bool {
    !forms::named(plain).is_empty() || ASKS_FOR_WORK.is_match(plain)
}

impl Command {
    /// `text` is without the bot's mention. A message that is not `addressed` to the bot, by a
    /// mention or in private, needs a slash. `None` is ordinary talk.
    pub fn parse(text: &str, addressed: bool) -> Option<Self> {
        let text = text.trim();
        if let Some(slash) = SLASH.captures(text) {
            return match (folded(&slash[1]).as_str(), slash[2].trim()) {
                ("help", _) | ("pilot", "") => Some(Self::Help),
                ("pilot", request) => Some(Self::Make(Request::parse(request))),
                // Another bot in the group may own it.
                _ => addressed.then_some(Self::Help),
            };
        }
        if !addressed {
            return None;
        }
        let plain = folded(&excerpt(split(text).0, ASK_CHARS));
        let comments = ONLY_COMMENTS.is_match(&plain) && !ASKS_AGAIN.is_match(&plain);
        Some(if wants_work(&plain) && !comments {
            Self::Make(Request::parse(text))
        } else {
            Self::Help
        })
    }
}
