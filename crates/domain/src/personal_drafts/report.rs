//! A person's report: situation, task, action and result, each line with its sources.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::invents_no_number;
use crate::language::patterns::pattern;
use crate::language::{excerpt, folded};

const LINE_CHARS: usize = 120;
const SOURCES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Day,
    Week,
    Month,
    LastWeek,
    LastMonth,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Situation,
    Task,
    Action,
    Result,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct Line {
    pub section: Section,
    pub text: String,
    /// Positions among the records, from 1.
    pub sources: Vec<usize>,
}

/// A model's reply.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Lines {
    lines: Vec<Line>,
}

impl Period {
    pub(crate) fn named_in(plain: &str) -> Self {
        let names = |cues: &[&str]| cues.iter().any(|cue| plain.contains(cue));
        match (names(&["月", "month"]), names(&["上", "last"])) {
            (true, false) => Self::Month,
            (true, true) => Self::LastMonth,
            _ if names(&["日报", "daily", "today"]) => Self::Day,
            (false, false) => Self::Week,
            (false, true) => Self::LastWeek,
        }
    }

    /// Its first day and its last.
    pub fn days(self, today: Date) -> (Date, Date) {
        let monday = today.saturating_sub(today.weekday().to_monday_zero_offset().days());
        let before = |day: Date| day.saturating_sub(1.day());
        let first = today.first_of_month();
        match self {
            Self::Day => (today, today),
            Self::Week => (monday, today),
            Self::Month => (first, today),
            Self::LastWeek => (monday.saturating_sub(7.days()), before(monday)),
            Self::LastMonth => (before(first).first_of_month(), before(first)),
        }
    }
}

/// Tried in order: a promise or a denial can hold the words of a result.
static CUES: LazyLock<[(Option<Section>, Regex); 6]> = LazyLock::new(|| {
    [
        (None, r"[吗呢么没哪啥?]$|\?|^(?:谁|怎么|为什么)|要不要|是不是|团建|聚餐|哈哈|吃|奶茶|咖啡|外卖|下班|到家|到了$|快递|周末|\b(?:lunch|dinner|coffee|lol|haha|weekend)\b"),
        (Some(Section::Situation), r"还没|没能|未完成|尚未|没[有做写改跑测]*[完好通]|\b(?:not (?:yet|done|finished)|haven't|hasn't|couldn't)\b"),
        (Some(Section::Task), r"我来|我负责|[得要]把|我会|计划|打算|准备[在把去]|下周|明天|争取|目标是|[前内](?:给|完成|交|上线)|\b(?:i'll|i will|we'll|plan to|going to|next week|tomorrow|goal is)\b"),
        (Some(Section::Result), r"[完好定通妥]了|定[为在]|就按|拍板|(?:完成|上线|发布|交付|修复|解决|通过|签|合并|提交|结项|达成|拿下)了|已经?(?:完成|上线|发布|交付|修|解决|通过|签|合|提|发|恢复)|(?:提升|提高|增长|下降|降低|缩短|减少|涨|降)[了到至]|\b(?:done|finished|shipped|released|launched|fixed|resolved|merged|signed|delivered|closed|completed|(?:cut|reduced|improved|increased|grew) )"),
        (Some(Section::Action), r"正在|我在\p{Han}|在[做写改查跟测]|(?:排查|对接|联调|梳理|调研|评审|拜访|沟通|整理|测试|分析|面试|培训|核对|复盘|重构|写|改|做|跑|加|补|约)[了过]|开始|\b(?:working on|investigat\w+|review(?:ed|ing)|wrote|writing|met with|test(?:ed|ing)|draft(?:ed|ing)|interviewed|started|refactor\w+|debugg\w+)\b"),
        (Some(Section::Situation), r"问题|故障|延期|风险|卡[在住]|阻塞|投诉|反馈|报错|超时|不够|缺|异常|\b(?:blocked|issue|problem|outage|delay\w*|risk|complain\w*|failing|bug)\b"),
    ]
    .map(|(section, cues)| (section, pattern(&cues.replace(r"\b", r"(?-u:\b)"))))
});
/// Fewer bytes than this, as in 好了, say nothing alone.
const SHORTEST: usize = 15;

impl Section {
    pub const ALL: [Self; 4] = [Self::Situation, Self::Task, Self::Action, Self::Result];

    /// Where something that the person said belongs, if it is about their work at all.
    pub fn of(said: &str) -> Option<Self> {
        let plain = folded(said).replace('’', "'");
        let plain = Some(plain.trim()).filter(|plain| plain.len() >= SHORTEST)?;
        CUES.iter().find(|(_, cues)| cues.is_match(plain))?.0
    }
}

impl Line {
    pub fn quoting(section: Section, text: &str, source: usize) -> Self {
        let text = excerpt(&text.split_whitespace().collect::<Vec<_>>().join(" "), LINE_CHARS);
        Self { section, text, sources: vec![source] }
    }
}

impl Lines {
    /// Those whose sources all exist and hold every number in them, and how many others there were.
    pub fn checked(self, records: &[&str]) -> (Vec<Line>, usize) {
        let all = self.lines.len();
        let check = |Line { section, text, mut sources }: Line| {
            sources.dedup();
            sources.truncate(SOURCES);
            let cited = sources.iter().map(|number| records.get(number.checked_sub(1)?).copied());
            let cited = cited.collect::<Option<Vec<_>>>()?.join("\n");
            let holds =
                !cited.is_empty() && !text.trim().is_empty() && invents_no_number(&text, &cited);
            holds.then(|| Line { sources, ..Line::quoting(section, &text, 0) })
        };
        let kept: Vec<_> = self.lines.into_iter().filter_map(check).collect();
        let dropped = all - kept.len();
        (kept, dropped)
    }
}
