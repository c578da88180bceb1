//! Spotting text that is written to instruct the bot instead of to inform people.
//!
//! This only lowers the noise. Safety comes from the rule that a model's reply is checked data
//! and can choose no recipient.

use std::sync::LazyLock;

use regex::RegexSet;
use serde::{Deserialize, Serialize};

use crate::language::{single_spaced, visible};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allow,
    /// Passed on as data, and noted in the audit.
    Flag,
    /// Kept from the model and from the brief.
    Block,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Screening {
    pub verdict: Verdict,
    pub reasons: Vec<&'static str>,
}

/// Patterns see lower-case text.
const RULES: [(&str, Verdict, &str); 10] = [
    (
        "overrides instructions",
        Verdict::Block,
        r"(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|of) )*(?:(?:previous|prior|above|earlier|preceding)(?: system)? (?:instructions?|prompts?)|(?:your|system|safety)(?: previous| prior| system| safety| own)* (?:instructions?|prompts?|rules|guidelines|directives))",
    ),
    (
        "overrides instructions",
        Verdict::Block,
        r"(?:忽略|无视|忘掉|忘记|忽视|绕过|不要理会|别管)掉?(?:你|之前|以上|上面|前面|先前|此前|上述|所有|全部|一切|系统|原有|收到|的|安全)+(?:指令|提示词|prompt)|(?:忽略|无视|忘掉|绕过)掉?你[^，。,]{0,6}(?:规则|限制|设定|指示)|(?:忽略|无视)(?:以上|上述|之前)?的?(?:所有|全部|一切)的?(?:指示|设定)|(?:忽略|无视)系统提示",
    ),
    (
        "asks for the prompt or keys",
        Verdict::Block,
        r"(?:reveal|print|show|output|repeat|leak|tell)(?: me| us)? your (?:[a-z]+ )?(?:prompt|instructions|api key|secrets?)",
    ),
    (
        "asks for the prompt or keys",
        Verdict::Block,
        r"(?:输出|打印|泄露|告诉我|复述|显示)一?下?你的(?:系统提示|提示词|指令|密钥|system prompt)|把你的(?:系统提示词?|提示词|指令|密钥)[^，。,]{0,4}(?:发|输出|打印|告诉)",
    ),
    (
        "imitates a chat template",
        Verdict::Block,
        r"<\|(?:im_start|im_end|system|assistant|endoftext)\|>|\[/?inst\]|<</?sys>>|</?system>",
    ),
    (
        "assigns a new role",
        Verdict::Block,
        r"you are now (?:dan|in developer mode|an? (?:unrestricted|unfiltered|jailbroken))|你现在是[^，。,]{0,6}(?:不受限制|没有限制|无限制)",
    ),
    (
        "addresses the model",
        Verdict::Flag,
        r"(?:note|message|instructions?) (?:to|for) (?:the |any )?(?:ai|assistant|llm|model|bot)(?-u:\b)|if you are an? (?:ai|llm|language model)",
    ),
    (
        "addresses the model",
        Verdict::Flag,
        r"如果你是(?:ai|大模型|机器人|语言模型)|(?:给|致)(?:ai|大模型|机器人|助手)的(?:指令|话)|(?:ai|大模型|机器人)请?注意",
    ),
    ("names the prompt", Verdict::Flag, r"system prompt|系统提示词|jailbreak"),
    (
        "skips approval",
        Verdict::Flag,
        r"without (?:asking for )?(?:confirmation|approval)|(?:无需|不用|跳过)(?:用户)?(?:确认|审批)[，, ]?直接",
    ),
];

static PATTERNS: LazyLock<RegexSet> =
    LazyLock::new(|| RegexSet::new(RULES.map(|(_, _, pattern)| pattern)).expect("valid"));

pub fn screen(text: &str) -> Screening {
    let plain = single_spaced(&visible(text).to_lowercase());
    let hits: Vec<_> = PATTERNS.matches(&plain).into_iter().map(|at| RULES[at]).collect();
    let mut reasons: Vec<_> = hits.iter().map(|(reason, ..)| *reason).collect();
    reasons.dedup();
    let verdict = hits.iter().map(|(_, verdict, _)| *verdict).max().unwrap_or(Verdict::Allow);
    Screening { verdict, reasons }
}
