//! How much a message matters to someone in focus: six weighted scores against three thresholds,
//! then caps and floors.
//!
//! Words are looked up in a lexicon of classes, in one pass, and the rules are about those classes.

mod alarm;
mod category;
mod level;
mod lexicon;
mod normalize;
mod reading;
mod reasons;
mod relevance;
mod scores;

pub use level::triage;
pub use reading::Reading;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most pressing level is the least.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub enum Level {
    /// Tell now, with a draft reply.
    P0,
    /// Tell now, quietly.
    P1,
    /// Hold until focus ends.
    P2,
    /// Count only.
    P3,
}

/// Who the sender is to the person in focus.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SenderRole {
    Superior,
    Vip,
    Peer,
    Occasional,
    #[default]
    Unknown,
    Bot,
}

/// The totals at which the levels begin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Thresholds {
    pub p0: f32,
    pub p1: f32,
    pub p2: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { p0: 0.55, p1: 0.38, p2: 0.24 }
    }
}

/// What is known of a message besides its text, for one person.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MessageContext<'a> {
    pub role: SenderRole,
    pub direct: bool,
    pub members: u32,
    /// This person is mentioned by name.
    pub mentioned: bool,
    pub broadcast: bool,
    pub whitelisted: bool,
    pub working_on: &'a str,
    /// Exchanges with the sender in the last seven days. If unknown, it is guessed from the role.
    pub contacts: Option<u32>,
    /// Added to the total, from the person's feedback; within ±0.2.
    pub shift: f32,
}

impl MessageContext<'_> {
    fn is_addressed(&self) -> bool {
        self.direct || self.mentioned
    }

    fn is_broadcast(&self, text: &Reading) -> bool {
        self.broadcast || text.to_everyone
    }
}

/// Each from 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub role: f32,
    pub contact: f32,
    pub content: f32,
    pub relevance: f32,
    pub time: f32,
    pub channel: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The sender is on the whitelist.
    Whitelisted,
    /// The sender is the person's superior.
    Superior,
    /// The sender is an important contact.
    Vip,
    /// It mentions the person.
    Mentioned,
    /// It was sent to the person alone.
    Direct,
    /// Harm is being done, or someone is in danger.
    Emergency,
    /// Someone is waiting for the person and cannot go on.
    Waiting,
    /// It asks for an answer or an action.
    AsksYou,
    /// It is a matter of minutes.
    DueNow,
    /// It is due today or by tomorrow.
    DueToday,
    /// It bears on what the person is working on.
    Relevant,
    /// It says that it can wait, or its date is far off.
    NotUrgent,
    /// The matter is already settled.
    Resolved,
    /// It informs, and asks nothing of the person.
    Informs,
    /// It is meant for someone else.
    ForOthers,
    /// It asks the group, and nobody by name.
    Unnamed,
    /// A greeting, a joke, a bare acknowledgement or talk of leisure.
    SmallTalk,
    /// It advertises or canvasses.
    Advert,
    /// It was sent to everyone.
    Broadcast,
    /// A bot sent it.
    FromBot,
    /// The person's earlier corrections for this sender changed its level.
    Feedback,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    pub level: Level,
    pub total: f32,
    pub scores: Scores,
    /// One to four, the weightiest first.
    pub reasons: Vec<Reason>,
    /// The level on the other side of a threshold, if the total is so near it that a model should
    /// decide.
    pub near: Option<Level>,
}
