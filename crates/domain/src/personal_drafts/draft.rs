//! A message that someone is about to send.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::invents_no_number;
use crate::language::patterns::pattern;
use crate::language::values::scan;
use crate::language::{excerpt, folded};
use crate::limits::DRAFT_CHARS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reader {
    Superior,
    Peer,
    Report,
}

/// The four parts of a message that is easy to act on.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Element {
    Observation,
    Feeling,
    Need,
    Request,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Careful,
    Neutral,
    Direct,
}

/// A model's reply.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Versions {
    careful: String,
    neutral: String,
    direct: String,
}

/// A model's reply.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Review {
    #[serde(default)]
    pub missing: Vec<Element>,
    #[serde(flatten)]
    pub versions: Versions,
}

static CUES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"注意到|看到|发现|收到|显示|目前|已经|还没|[次遍]了|上次|刚才|\b(?:noticed?|saw|shows?|so far|currently|has(?:n't| not)|have(?:n't| not)|was|were|last time)\b",
        r"担心|着急|焦虑|压力|为难|抱歉|不好意思|高兴|开心|感谢|遗憾|失望|困惑|不安|吃力|没底|\b(?:worr\w+|concern\w*|feel\w*|sorry|glad|happy|grateful|frustrat\w+|confus\w+|anxious|stress\w*|afraid|appreciate)\b",
        r"因为|为了|需要|以便|这样[才我就]|否则|不然|才能|影响|希望|确保|\b(?:because|so that|so (?:i|we)|needs?|in order|otherwise|depends?|to make sure)\b",
        r"能否|能不能|可不可以|可以.{0,30}吗|能.{0,30}吗|是否可以|麻烦|请[^假客]|帮[我忙]|方便.{0,20}[吗么]|行吗|好吗|申请|\b(?:please|could (?:you|we|i)|can (?:you|we|i)|would you|will you|let me know|may i)\b",
    ]
    .map(|cues| pattern(&cues.replace(r"\b", r"(?-u:\b)")))
});
static HARSH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"总是|老是|从来[不没]|每次都|怎么[又还]|到底|根本|凭什么|搞什么|不靠谱|太[差烂慢]|都怪|你的错|做不了|不可能|(?-u:\b)(?:you always|you never|your fault|ridiculous|useless|obviously|impossible|why (?:can't|haven't|didn't) you)(?-u:\b)",
    )
});

impl Element {
    pub const ALL: [Self; 4] = [Self::Observation, Self::Feeling, Self::Need, Self::Request];

    pub fn missing_from(text: &str) -> Vec<Self> {
        let plain = folded(text).replace('’', "'");
        // A date or a figure is something observed, unless it is only the deadline of the request.
        let told = plain.split([',', '。', '.', ';', '?', '!', '\n']);
        let mut told = told.filter(|clause| !CUES[Self::Request as usize].is_match(clause));
        let has_figure = told.any(|clause| !scan(clause, None).is_empty());
        let is_there = |element: Self| {
            CUES[element as usize].is_match(&plain) || (element == Self::Observation && has_figure)
        };
        Self::ALL.into_iter().filter(|element| !is_there(*element)).collect()
    }
}

/// The words in it that read as blame or as a flat refusal.
pub fn is_harsh(text: &str) -> Vec<String> {
    let mut words: Vec<_> =
        HARSH.find_iter(&folded(text)).map(|word| word.as_str().into()).collect();
    words.dedup();
    words.truncate(3);
    words
}

impl Tone {
    pub const ALL: [Self; 3] = [Self::Careful, Self::Neutral, Self::Direct];
}

impl Versions {
    /// All three, or none if one is empty or has a number that `given` lacks.
    pub fn checked(self, given: &str) -> Option<[String; 3]> {
        let all = [self.careful, self.neutral, self.direct];
        let all = all.map(|version| excerpt(version.trim(), DRAFT_CHARS));
        let holds = |version: &String| !version.is_empty() && invents_no_number(version, given);
        all.iter().all(holds).then_some(all)
    }
}
