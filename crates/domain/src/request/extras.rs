//! The optional stages that a request turns on, and the topic and links that they work from.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::forms::is_refused;
use crate::language::patterns::{caseless, patterns};
use crate::language::vocabulary::{DECK, DOCUMENT};
use crate::language::{excerpt, folded, narrow};
use crate::limits::{LINKS, QUERY_CHARS};
use crate::link;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// Asked for or turned down. With `None` it depends on whether the chat covers the topic.
    pub research: Option<bool>,
    /// Several outlines are made apart and compared.
    pub outlines: bool,
    pub panel: Option<Panel>,
    /// What the request says it is about, in its own words.
    pub topic: Option<String>,
    /// It points at the group's chat, as "write up today's discussion" does.
    pub means_talk: bool,
    pub links: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    /// Sides that argue against each other.
    Debate,
    /// Several views of one question.
    Swarm,
}

/// What an outline is built around. Each planner is given one, so that they differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Angle {
    Decisions,
    Themes,
    Time,
}

impl Angle {
    pub const ALL: [Self; 3] = [Self::Decisions, Self::Themes, Self::Time];
}

/// An optional stage, as the card names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extra {
    Research,
    Outlines,
    Debate,
    Swarm,
}

/// How a role such as @researcher is addressed, at the start of folded text. The command table uses
/// these too.
pub(crate) const RESEARCHER: &str = r"^(?:@ ?(?:资料员|研究员|调研员)|[@/]research(?:er)?(?-u:\b)|(?:调研|搜索?|检索)一?下|(?:research|look up) )";
pub(crate) const WRITER: &str = r"^(?:@ ?(?:撰稿人|写手)|[@/]writer(?-u:\b))";
pub(crate) const REVIEWER: &str = r"^(?:@ ?(?:审稿人|审核员)|@reviewer(?-u:\b))";
pub(crate) const DEBATER: &str = r"^(?:@ ?辩手|[@/]debate(?:rs?)?(?-u:\b)|辩论一下|debate )";
pub(crate) const SWARM: &str = r"^(?:/swarm(?-u:\b)|从?多个?(?:角度|视角)(?:分析|评估|看)(?:一下|下|看)?|(?:get |give me )?several views on )";

/// Where an imperative can begin. Elsewhere 调研 and "research" are nouns.
const OPENING: &str =
    r"(?:^|[,;。!]|\. |请|帮我|帮忙|先|再|并|please |can you |could you |then ) ?";

static CALLS: LazyLock<[Regex; 4]> =
    LazyLock::new(|| [RESEARCHER, WRITER, DEBATER, SWARM].map(caseless));
patterns! { caseless:
    RESEARCH = format!(r"{OPENING}(?:(?:调研|搜索?|检索)一?下|research |look up )|(?:上网|联网|网上)(?:搜索|调研|[查搜找]+)一?[下些]?|[查搜找]一?[下些点]?(?:公开|网上的?)资料|(?:do (?:some )?|with |web |online )+research (?:on |into |about )|(?:with|using) (?:web|online) (?:research|search|sources)|search (?:the web|the internet|online)(?: for)?");
    /// After one of these, "research" or "debate" was a noun.
    COMPOUND = r"^(?:finding|result|note|summary|report|plan|proposal|update|team|meeting|budget|club|recap|minutes|deck|slide)s?(?-u:\b)";
    OFFLINE = r"(?:不要|不用|无需|别)(?:上网|联网|搜索)|(?:no|without) (?:web |online )?(?:research|search)";
    OUTLINES = r"(?:[几多两三23][个份版种套]|不同的?)[提大]纲|[提大]纲[^,。]{0,2}(?:对比|比较|比一比|比选)|(?:several|multiple|a few|two|three|[23]|different|alternative|compare(?: the)?) outlines";
    DEBATE = format!(r"辩论一下|[加做来]个?一?[场段节]?(?:正反方?)?辩论(?:$|[^赛队会])|正反(?:两|双)?方(?:辩论|论证)|{OPENING}debate |(?:with|include|add|hold|including) a debate(?: on | about )?|argue both sides(?: of )?");
    ABOUT = format!(r"(?:关于|有关|介绍)一?下?([^,。;]{{2,40}}?)(?:的[^,。;的]{{0,6}}?)? ?(?:{DECK}|{DOCUMENT}|三件套|[,。;]|$)|(?:{DECK}|{DOCUMENT}) (?:about|on|introducing) ([^,;]{{3,}})");
    /// Where a topic ends and the next part of the request begins.
    NEXT_PART = r"[,;。?!]|\.(?: |$)|并|然后|[写做]成|整理成| (?:and|then) (?:make|write|turn|put|create|draft|give)| in (?:chinese|english)| with an? | please";
    MEANS_CHAT = r"讨论|聊|群里|消息|纪要|复盘|刚才|上面|以上|我们|咱们|大家|(?-u:\b)(?:talk|discuss(?:ed|ion)?|chat|thread|conversation|minutes|above|our|we)(?-u:\b)";
    /// Only what has been said can be summed up, and "the" topic is one that the group knows.
    PRESUMES_CHAT = r"整理|总结|汇总|梳理|归纳|这[个次件]|本次|summari[sz]e|write (?:\w+ )?up|(?:about|on) (?:the|this|that|it|today)(?-u:\b)";
    LINK = r#"https?://(?:\[[a-z]+-[0-9]+\]|\[[0-9a-f:.]+\]|\([!-'*-~]*\)|[!-~&&[^"<>()\[\]]])+"#;
    LEAD_IN = "^(?:[ :,]|请|帮我|(?:调研|搜索?|查)一?下|查查|关于|please |about |look up )+";
    POINTS = r"^(?:[这那它]|(?:相关)?资料$|(?:this|that|it)(?-u:\b))";
    REVIEWS = REVIEWER;
}

impl Extras {
    /// `ask` is the request, and `under` what is pasted below it.
    pub(super) fn named_in(ask: &str, under: &str) -> Self {
        // Lines further down may be a pasted chat, which must never become a query.
        let first = without_links(ask.lines().next().unwrap_or_default());
        let line: String = first.trim().chars().map(narrow).collect();
        let line = line.trim_start_matches(['请', ' ']).trim_start_matches("帮我");
        let plain = folded(&without_links(ask));
        let [researcher, writer, debater, swarm] = CALLS.each_ref().map(|call| order(call, line));
        let wanted = |cue: &Regex| order(cue, &plain).is_some();
        let research = match researcher.is_some() || wanted(&RESEARCH) {
            _ if writer.is_some() || OFFLINE.is_match(&plain) => Some(false),
            asked => asked.then_some(true),
        };
        let debate = (debater.is_some() || wanted(&DEBATE)).then_some(Panel::Debate);
        let called = researcher.or(debater).or(swarm);
        let cued = called.or_else(|| order(&RESEARCH, line)).or_else(|| order(&DEBATE, line));
        let about = ABOUT.captures(line).and_then(|found| found.get(1).or(found.get(2)));
        let topic = cued.and_then(topic_at);
        let presumed = topic.is_none() && PRESUMES_CHAT.is_match(&plain);
        let linked = under.lines().take_while(|line| without_links(line).trim().is_empty());
        let mut links: Vec<String> = Vec::new();
        // What Feishu keeps is read there, and not as a web page.
        let lines: Vec<_> = std::iter::once(ask).chain(linked).map(link::without_links).collect();
        for link in lines.iter().flat_map(|text| LINK.find_iter(text)) {
            let link = link.as_str().trim_end_matches(['.', ',', ';', ':', '!', '?']).to_owned();
            if links.len() < LINKS && !links.contains(&link) {
                links.push(link);
            }
        }
        Self {
            research,
            outlines: wanted(&OUTLINES),
            panel: swarm.map(|_| Panel::Swarm).or(debate),
            topic: topic.or_else(|| topic_at(about?.as_str())),
            means_talk: presumed || MEANS_CHAT.is_match(&plain),
            links,
        }
    }

    /// The stages that it asks for outright.
    pub fn stages(&self) -> Vec<Extra> {
        let research = (self.research == Some(true)).then_some(Extra::Research);
        let outlines = self.outlines.then_some(Extra::Outlines);
        [research, outlines, self.panel.map(Panel::extra)].into_iter().flatten().collect()
    }

    /// Whether it needs more than a delivered brief can give.
    pub fn needs_new_reading(&self) -> bool {
        !self.stages().is_empty() || !self.links.is_empty()
    }

    /// It makes sense with no group's chat behind it.
    pub fn stands_alone(&self) -> bool {
        let outward = self.research == Some(true) || self.panel == Some(Panel::Swarm);
        outward && !self.means_talk
    }
}

impl Panel {
    pub fn extra(self) -> Extra {
        match self {
            Self::Debate => Extra::Debate,
            Self::Swarm => Extra::Swarm,
        }
    }
}

/// What follows the cue, where that is an imperative and is not negated.
fn order<'a>(cue: &Regex, words: &'a str) -> Option<&'a str> {
    cue.find_iter(words).find_map(|found| {
        let (before, after) = (&words[..found.start()], &words[found.end()..]);
        let is_noun = found.as_str().ends_with(' ') && COMPOUND.is_match(after);
        (!is_noun && !is_refused(before, after)).then_some(after)
    })
}

/// A word such as 这个 points at the chat, and would mean nothing to a search service.
fn topic_at(words: &str) -> Option<String> {
    let words = LEAD_IN.replace(words, "");
    let topic = NEXT_PART.split(&words).next()?.trim();
    (topic.chars().count() > 1 && !POINTS.is_match(topic)).then(|| excerpt(topic, QUERY_CHARS))
}

/// An address says nothing of the language or the form that is wanted.
pub(crate) fn without_links(text: &str) -> String {
    LINK.replace_all(&link::without_links(text), " ").into_owned()
}

/// What follows a role's name or a slash, if folded words begin with one.
fn after_call(plain: &str) -> Option<&str> {
    if !plain.starts_with(['@', '/']) {
        return None;
    }
    let call = CALLS.iter().chain([&*REVIEWS]).find_map(|call| call.find(plain))?;
    Some(&plain[call.end()..])
}

pub fn calls_a_role(text: &str) -> bool {
    after_call(&folded(&excerpt(text.trim(), QUERY_CHARS))).is_some()
}

/// Whether the text only addresses a role, and so shows no language.
pub fn is_bare_call(text: &str) -> bool {
    text.is_ascii() && after_call(&folded(text.trim())).is_some_and(str::is_empty)
}

/// A role's English name says nothing of the language that is wanted.
pub(crate) fn without_call(plain: &str) -> &str {
    after_call(plain).filter(|rest| !rest.trim().is_empty()).unwrap_or(plain)
}

pub(super) fn asks_for_a_stage(plain: &str) -> bool {
    CALLS.iter().chain([&*RESEARCH, &*DEBATE]).any(|cue| order(cue, plain).is_some())
}
