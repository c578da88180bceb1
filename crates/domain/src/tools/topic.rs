//! Which kinds of tools a request is about. A model is shown no others.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::language::excerpt;
use crate::language::patterns::pattern;
use crate::link::{Target, links_in};
use crate::request::{ASK_CHARS, deliverables_in, own_words};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Table,
    /// A document, a wiki page or minutes, by its link.
    Document,
    Wiki,
    Calendar,
    Tasks,
    Mail,
    Web,
    /// An MCP server, by its name in the settings.
    Server(String),
}

fn cues(source: &str) -> Regex {
    pattern(&source.replace(r"\b", r"(?-u:\b)"))
}

/// Each asks for something to be done, where the bare noun could be a deliverable's subject.
static ORDERS: LazyLock<[(Topic, Regex); 5]> = LazyLock::new(|| {
    [
        (Topic::Mail, r"(?:发送?|写|回复?|查看?|看看?|读|搜索?|找)一?[个封下]?(?:[^,。]{0,12}的)?(?:未读|新)?邮件|邮件(?:发?给|通知|告诉|回复)|收件箱|(?:未读|^新|有新|我的新?|什么新?|哪些新?)邮件|\b(?:send|write|reply to|answer|check|read|find|search|any|unread|my)\b(?:[^,.]|\.[a-z]){0,50}\b(?:e-?mails?|mail)\b|^new (?:e-?)?mails?\W*$|^e-?mail |\b(?:and|then) e-?mail |\binbox\b"),
        (Topic::Calendar, r"(?:[我天周月年一二三四五六日]的?|什么|哪些|[查看建加个下])日[程历]|有没?有?空|忙闲|什么安排|(?:什么|哪些|几[个场])会|有会议?[吗么]|(?:约(?:[^定,。][^,。]{0,23})?|(?:安排|邀请|[订定建]一?个)[^,。]{0,24})(?:会议?|评审|面试|1 ?on ?1)(?:$|[^员])|\b(?:my (?:calendar|schedule|agenda|meetings)|(?:what|which|any) meetings|create an? (?:meeting|event) (?:with|at|on|for|today|tomorrow)|(?:schedule|book|set up|arrange)\b.{0,30}\b(?:meeting|call|review|interview|sync)|(?:am|is|are) .{1,30} (?:free|busy|available (?:at|on|today|tomorrow|this|next)))\b"),
        (Topic::Tasks, r"飞书任务|我的待办|\b(?:feishu|lark) tasks?\b|\bmy to-?dos?\b"),
        (Topic::Wiki, r"wiki ?[里中上]? ?[搜查找]|[搜查找]索?一?下? ?wiki|\b(?:search|find|look up)\b.{0,40}\bwiki\b"),
        (Topic::Web, r"^(?:请|帮我)?(?:搜一?下|搜索一?下?网)|网上搜|\bsearch (?:the web|online)\b"),
    ]
    .map(|(topic, source)| (topic, cues(source)))
});
static ON_A_TABLE: LazyLock<Regex> = LazyLock::new(|| {
    cues(
        r"按.{1,16}(?:汇总|统计|合计|分组|求和)|[改设][成为]|更新|修改|新增|添加|加一[条行]|查一?[下查]|查询|多少|哪[些个几]|列出|几[条行个]|\b(?:total|sum|count|group|update|change|set|add|list|look up|how (?:many|much)|which|what)\b",
    )
});
static TABLE: LazyLock<Regex> = LazyLock::new(|| {
    cues(
        r"按.{1,16}(?:汇总|统计|合计|分组|求和)|(?:这[个张份]|刚才的?|上面的?)表|表格?[里中]|excel|xlsx|csv|\b(?:(?:the|this) (?:spread)?sheet|(?:total|sum|count)\b.{0,30}\bby)\b",
    )
});
static INTO_A_DELIVERABLE: LazyLock<Regex> = LazyLock::new(|| {
    cues(
        r"(?:整理|汇总|总结|[做写画])成|[做写画出](?:一?[个份张]|一下)|生成|(?:给我|要|来)一?[个份张]|删[掉除]|去掉|\b(?:make|draw|create|write|turn|need|want|prepare|build)\b",
    )
});
/// The conversation and the parts of a deliverable are out of every tool's reach.
static OF_WRITE_UP: LazyLock<Regex> = LazyLock::new(|| {
    cues(
        r"加一[节页段章]|第.{1,3}页|\bslide [0-9]|(?:总结|整理|汇总).{0,30}(?:讨论|聊天|大家)|\bsummari[sz]e\b.{0,30}\b(?:discussion|chat|talk|conversation)\b",
    )
});
static INTO_TASKS: LazyLock<Regex> = LazyLock::new(|| {
    cues(
        r"(?:[建转变生]成?|添加|同步).{0,4}飞书任务|\b(?:create|make|add|turn)\b.{0,40}\b(?:feishu|lark) tasks\b",
    )
});
static REPLY: LazyLock<Regex> =
    LazyLock::new(|| cues(r"回复|回信|答复|回一?[个封下]|\b(?:reply|respond|answer|write back)\b"));

/// [`Topic::Table`] is a guess until a table is found in or around the request.
pub fn topics(text: &str) -> Vec<Topic> {
    let plain = own_words(&excerpt(text, ASK_CHARS));
    // What a mail is to say can name anything.
    let order = plain.split([':', '\n']).next().unwrap_or_default();
    let first =
        ORDERS.iter().filter_map(|(_, cues)| cues.find(&plain)).map(|cue| cue.start()).min();
    let makes = INTO_A_DELIVERABLE.find(order).filter(|_| !deliverables_in(order).is_empty());
    let makes = makes.or_else(|| OF_WRITE_UP.find(order));
    let is_mail = || {
        ORDERS[0].1.find(order).is_some_and(|cue| {
            Some(cue.start()) == first && cue.start() <= makes.map_or(0, |makes| makes.start())
        })
    };
    if makes.is_some() && !is_mail() {
        return Vec::new();
    }
    let named = ORDERS.iter().filter(|(_, cues)| cues.is_match(&plain));
    let mut topics: Vec<_> = named.map(|(topic, _)| topic.clone()).collect();
    topics.extend(ON_A_TABLE.is_match(&plain).then_some(Topic::Table));
    let is_text = |target| matches!(target, Target::Document | Target::Wiki | Target::Minutes);
    let with_text = !topics.is_empty() && links_in(text).any(|link| is_text(link.target));
    topics.extend((with_text || topics.contains(&Topic::Wiki)).then_some(Topic::Document));
    topics
}

/// Whether it means a table even though it links to none, as in 按地区汇总销售额.
pub fn names_a_table(text: &str) -> bool {
    TABLE.is_match(&own_words(&excerpt(text, ASK_CHARS)))
}

/// Whether it asks for what the button under a delivery does.
pub fn asks_for_tasks(text: &str) -> bool {
    INTO_TASKS.is_match(&own_words(&excerpt(text, ASK_CHARS)))
}

pub fn asks_for_a_reply(text: &str) -> bool {
    REPLY.is_match(&own_words(text))
}

impl Topic {
    /// As the router is shown them.
    pub const OWN: [(&str, Self); 7] = [
        ("table", Self::Table),
        ("document", Self::Document),
        ("wiki", Self::Wiki),
        ("calendar", Self::Calendar),
        ("tasks", Self::Tasks),
        ("mail", Self::Mail),
        ("web", Self::Web),
    ];

    /// Whether what it finds is for the asker alone, wherever they asked.
    pub fn is_personal(&self) -> bool {
        !matches!(self, Self::Table | Self::Document | Self::Web)
    }
}
