//! A task that someone has been given.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::facts::Kind;
use crate::language::folded;
use crate::language::patterns::pattern;
use crate::language::values::scan;

/// Above this, questions are worth asking.
const VAGUE: f32 = 0.5;
const QUESTIONS: usize = 2;

/// In the order of what it costs to leave one open.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Scope,
    Deadline,
    Acceptance,
    People,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Clarity {
    pub missing: Vec<Aspect>,
}

/// A model's reply.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Queries {
    #[serde(default)]
    pub missing: Vec<Aspect>,
    #[serde(default)]
    pub questions: Vec<String>,
}

static CUES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"包[括含]|范围|涵盖|覆盖|只[做要需看改]|仅|不[含包]|针对|、|[0-9一二两三四五六七八九十]+ ?[个份页家条张项款篇]\p{Han}|\b(?:includ\w+|cover\w*|only|except|exclud\w+|scope|limited to|[0-9]+ (?:pages?|slides?|items?))\b",
        r"下班前|会前|上线前|[0-9一二两三四五六七八九十]+个?(?:天|周|小时|工作日)之?内|\b(?:eod|within [0-9a-z]+ (?:hours?|days?|weeks?)|by noon)\b",
        r"验收|标准|达到|不[低高少多超]|[降提升压控制]+[到至在]|以[内下上]|为准|通过|签字|格式|输出|交付|%|\b(?:at least|at most|under|below|above|no more than|criteria|sign[- ]?off|approv\w+|pass\w*|done when|format|target)\b",
        r"@|[请让由]\p{Han}{2,3}[在把来去做]|[和跟找与同].{1,8}(?:一起|对接|确认|沟通|对齐|合作|要)|[发交抄]送?给|汇报给|负责|配合|协助|牵头|[总经]理|\p{Han}[总姐哥]|团队|\b(?:with|send (?:it )?to|report to|owner|cc|team|ask)\b",
    ]
    .map(|cues| pattern(&cues.replace(r"\b", r"(?-u:\b)")))
});
/// Work with no edges.
static LOOSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[搞弄看跟理想]一?下|优化|完善|推进|跟进|研究|看着办|那个|相关|之类|(?-u:\b)(?:look into|improve|handle|deal with|sort out|stuff|things?|something|follow up|work on)(?-u:\b)",
    )
});
/// A task of this many bytes with no loose word has said what it is.
const SPELT_OUT: usize = 45;

impl Aspect {
    pub const ALL: [Self; 4] = [Self::Scope, Self::Deadline, Self::Acceptance, Self::People];

    fn weight(self) -> u8 {
        [30, 30, 25, 15][self as usize]
    }
}

impl Clarity {
    pub fn of(text: &str) -> Self {
        let plain = folded(text);
        let is_given = |aspect: &Aspect| {
            CUES[*aspect as usize].is_match(&plain)
                || match aspect {
                    Aspect::Scope => plain.len() >= SPELT_OUT && !LOOSE.is_match(&plain),
                    Aspect::Deadline => {
                        scan(text, None).iter().any(|value| value.kind == Kind::Date)
                    }
                    _ => false,
                }
        };
        Self { missing: Aspect::ALL.into_iter().filter(|aspect| !is_given(aspect)).collect() }
    }

    pub fn lacking(named: &[Aspect]) -> Self {
        Self { missing: Aspect::ALL.into_iter().filter(|aspect| named.contains(aspect)).collect() }
    }

    /// From 0 to 1.
    pub fn vagueness(&self) -> f32 {
        f32::from(self.missing.iter().map(|aspect| aspect.weight()).sum::<u8>()) / 100.0
    }

    /// What to ask about: nothing, unless it is vague.
    pub fn to_ask(&self) -> &[Aspect] {
        if self.vagueness() > VAGUE {
            &self.missing[..QUESTIONS.min(self.missing.len())]
        } else {
            &[]
        }
    }
}
