//! Takes a quoted message out of the reply that repeats it, and links the two.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use domain::chat::Message;
use domain::language::patterns::pattern;
use regex::Regex;

use crate::pasted::line;
use crate::people::account_and_name;
use crate::wordless;

/// These three bound the search for a quote that is only a part of its message.
const SEARCHED_MESSAGES: usize = 200;
const SEARCHED_BYTES: usize = 2000;
const MOST_QUOTES: usize = 8;
/// Fewer characters could be in an earlier message by chance.
const SHORTEST_PART: usize = 6;

/// Each shape, and whether only a program writes it. People type the others too, so those count as
/// quotes only if they name a sender or repeat a message.
static SHAPES: LazyLock<Vec<(Regex, bool)>> = LazyLock::new(|| {
    let shapes = [
        // WeChat, then WeCom.
        (r"(?s)\A「(?<quote>.*)」\n(?:[-—] ?){5,}(?:\n|\z)", true),
        (
            r#"(?s)\A(?:(?:这是一条引用/回复消息：|This is a quote/reply:)\n)?["“](?<quote>[^\n]+[:：]\s.*)["”]\n-{5,}\n"#,
            true,
        ),
        // WeFlow, after the reply; QQ's exporters, before it.
        (r"\[(?:引用|回复) (?<quote>[^\[\]\n:：]+[:：](?:[^\[\]]|\[[^\[\]]*\])*)\]", true),
        (r"(?s)\[引用 (?<quote>[^\n:：]+：.*)\]\z", true),
        (r"\[引用 (?<quote>(?:[^\[\]]|\[[^\[\]]*\])+)\]", false),
        // WeChatMsg.
        (r"(?s)\n引用:(?<quote>未知\z|[^\n:]+:.*)", true),
        (r"(?s)\n引用[:：] ?(?<quote>.+)", false),
        // Zoom, then Feishu.
        (r#"\AReplying to ["“](?<quote>.*)["”]:?\n"#, true),
        (r"\A(?:\| ?)?(?:回复|Reply to) (?<reply>[^\n:：]+[:：].+)\n", false),
        (r"(?m)(?<quote>(?:^>.*(?:\n|\z))+)", false),
    ];
    let compile = |(shape, is_sure)| (pattern(shape), is_sure);
    shapes.into_iter().map(compile).collect()
});

/// Whether what looks like a speaker's name is the start of a quote.
pub(crate) fn opens_in(name: &str) -> bool {
    (name.starts_with('「') && !name.contains('」'))
        || ["[引用 ", "[回复 "].iter().any(|mark| name.contains(mark))
        || ["回复 ", "Reply to "].iter().any(|mark| name.starts_with(mark))
}

/// The messages so far, each without what it quotes.
pub(crate) struct Earlier {
    pub messages: Vec<Message>,
    /// Quotes of messages that the file does not hold.
    pub absent: usize,
    senders: HashSet<String>,
    /// The start of each message, as it is compared.
    keys: Vec<String>,
    by_key: HashMap<String, usize>,
}

struct Quote {
    span: Range<usize>,
    of: Option<usize>,
    has_words: bool,
}

impl Earlier {
    pub(crate) fn among(senders: impl Iterator<Item = String>) -> Self {
        let (messages, keys, by_key) = Default::default();
        Self { messages, absent: 0, senders: senders.collect(), keys, by_key }
    }

    /// A message that is all quote is left out.
    pub(crate) fn add(&mut self, mut message: Message) {
        for _ in 0..MOST_QUOTES {
            let Some(Quote { span, of, has_words }) = self.quote_in(&message.text) else { break };
            message.text.replace_range(span, "");
            message.text = message.text.trim().to_owned();
            self.absent += usize::from(of.is_none() && has_words);
            message.reply_to = message.reply_to.or(of.map(|at| self.messages[at].id.clone()));
        }
        if !message.text.is_empty() {
            let key = key(&message.text);
            self.by_key.insert(key.clone(), self.messages.len());
            self.keys.push(key);
            self.messages.push(message);
        }
    }

    fn quote_in(&self, text: &str) -> Option<Quote> {
        SHAPES.iter().find_map(|(shape, is_sure)| {
            shape.captures_iter(text).take(MOST_QUOTES).find_map(|found| {
                let span = found.get_match().range();
                let quoted = found.name("quote").or(found.name("reply"))?.as_str();
                let lines = quoted.lines().map(|line| line.trim_start_matches(['>', ' ']));
                let quoted = lines.collect::<Vec<_>>().join("\n");
                let (name, words) = self.speaker_and_words(&quoted, *is_sure);
                let of = self.find(name, words, *is_sure || name.is_some());
                // `回复 张三：…` may be the sender's own answer to 张三, and `> 300 people` a figure.
                let is_named = name.is_some() && found.name("reply").is_none();
                let is_quote = *is_sure || is_named || (of.is_some() && span.len() < text.len());
                let has_words = !wordless::is_placeholder(words.trim());
                is_quote.then_some(Quote { span, of, has_words })
            })
        })
    }

    fn speaker_and_words<'a>(&self, quoted: &'a str, is_sure: bool) -> (Option<&'a str>, &'a str) {
        let name = |written| account_and_name(written).1;
        if let Some((first, words)) = quoted.split_once('\n')
            && let Some(head) = line::name_and_time(first.trim_end_matches([':', '：']))
            && (self.senders.contains(name(head.name)) || name(head.name) != head.name)
        {
            return (Some(name(head.name)), words);
        }
        match quoted.split_once([':', '：']) {
            Some((head, words)) if is_sure || self.senders.contains(name(head)) => {
                (Some(name(head)), words)
            }
            _ => (None, quoted),
        }
    }

    /// The latest message that holds the words, by that person if there is one.
    fn find(&self, name: Option<&str>, words: &str, is_quote: bool) -> Option<usize> {
        let words = key(words);
        let is_long = words.chars().count() >= SHORTEST_PART;
        let holds = |at: &usize| {
            let key = &self.keys[*at];
            (is_long && key.contains(&words)) || (is_quote && key.starts_with(&words))
        };
        let recent = (0..self.keys.len()).rev().take(SEARCHED_MESSAGES).filter(holds);
        let mut found = self.by_key.get(&words).copied().into_iter().chain(recent).peekable();
        let first = *found.peek().filter(|_| !words.is_empty())?;
        let is_theirs = |at: &usize| name.is_none_or(|name| self.messages[*at].sender == name);
        found.find(is_theirs).or(Some(first))
    }
}

/// Without spacing, and without the dots that end a shortened quote.
fn key(text: &str) -> String {
    let start =
        text[..text.floor_char_boundary(SEARCHED_BYTES)].trim_end().trim_end_matches(['.', '…']);
    start.split_whitespace().collect()
}
