//! A debate: what it is on, who speaks, and what they said.

use serde::{Deserialize, Serialize};

use crate::content::Text;
use crate::facts::{Brief, FactId, Kind, Question};
use crate::language::folded;
use crate::request::Panel;
use crate::research::mentions;

const SEATS: usize = 3;
pub const POINTS: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Debate {
    pub panel: Panel,
    pub motion: Motion,
    pub views: Vec<View>,
    /// Advice, which changes no fact. Empty if the judge gave none that passed the checks.
    pub verdict: Text,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    /// An open dispute, by its sides.
    Dispute(Vec<FactId>),
    Decision(FactId),
    /// The question that the request puts.
    Asked,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Side(FactId),
    For,
    Against,
    Gain,
    Cost,
    Risk,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub stance: Stance,
    pub points: Vec<Text>,
}

impl Motion {
    /// The dispute that the `topic` names, or else the topic's own question. With no topic, the first
    /// dispute or decision.
    pub fn of(brief: &Brief, topic: Option<&str>) -> Option<Self> {
        let is_meant = |dispute: &&Question| {
            let sides = brief.sides(dispute);
            let said: String = sides.iter().map(|side| folded(&side.text)).collect();
            let names =
                |topic: &str| mentions(&said, topic) || mentions(&folded(topic), &sides[0].subject);
            (2..=SEATS).contains(&sides.len()) && topic.is_none_or(names)
        };
        let decision = || brief.current().find(|fact| fact.kind == Kind::Decision);
        match (brief.disputes().find(is_meant), topic) {
            (Some(dispute), _) => Some(Self::Dispute(dispute.facts.clone())),
            (None, Some(_)) => Some(Self::Asked),
            (None, None) => decision().map(|fact| Self::Decision(fact.id.clone())),
        }
    }

    pub fn stances(&self, panel: Panel) -> Vec<Stance> {
        match (panel, self) {
            (Panel::Swarm, _) => vec![Stance::Gain, Stance::Cost, Stance::Risk],
            (_, Self::Dispute(sides)) => sides.iter().cloned().map(Stance::Side).collect(),
            _ => vec![Stance::For, Stance::Against],
        }
    }

    pub fn facts(&self) -> &[FactId] {
        match self {
            Self::Dispute(sides) => sides,
            Self::Decision(fact) => std::slice::from_ref(fact),
            Self::Asked => &[],
        }
    }
}
