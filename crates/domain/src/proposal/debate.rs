//! A debate: what it is on, who speaks, and which of their arguments stand.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::compose::Composer;
use crate::content::{Run, Show, Text};
use crate::facts::{FactId, Kind, Status};
use crate::language::folded;
use crate::request::Panel;
use crate::research::mentions;

/// With the verdict, as many as fit one slide.
const SEATS: usize = 3;
const POINTS: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Debate {
    pub panel: Panel,
    pub motion: Motion,
    pub views: Vec<View>,
    /// Advice, which changes no fact. Empty if the judge gave none that stands.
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

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Argument {
    #[schemars(length(max = 3))]
    pub points: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Judgement {
    pub verdict: String,
}

impl Motion {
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

impl Composer<'_> {
    /// The dispute that the request names, or else its own question. Where it names nothing, the
    /// first dispute or the weightiest decision.
    pub fn motion(&self) -> Option<Motion> {
        let topic = self.request.extras.topic.as_deref();
        let named = self.digest.disputes.iter().find(|dispute| {
            let said: String = dispute.sides.iter().map(|side| folded(&side.text)).collect();
            let is_meant = |topic: &str| {
                mentions(&said, topic) || mentions(&folded(topic), &dispute.sides[0].subject)
            };
            (2..=SEATS).contains(&dispute.sides.len()) && topic.is_none_or(is_meant)
        });
        let decision = || self.digest.ranked.iter().find(|fact| fact.kind == Kind::Decision);
        match (named, topic) {
            (Some(dispute), _) => Some(Motion::Dispute(dispute.question.facts.clone())),
            (None, Some(_)) => Some(Motion::Asked),
            (None, None) => decision().map(|fact| Motion::Decision(fact.id.clone())),
        }
    }

    /// The points that pass the gates of review, each cited or else marked as having no source.
    pub fn points_from(&self, motion: &Motion, lines: &[String]) -> Vec<Text> {
        let points = lines.iter().take(POINTS).map(|line| self.bound(line));
        let marked = points.filter(|point| !point.is_empty()).map(|point| self.marked(point));
        marked.filter(|point| self.stands(motion, point)).collect()
    }

    /// Text under the brief as it is now, which its owner may have ruled on since the debate.
    pub(crate) fn brought_up_to_date(&self, text: &Text) -> Option<Text> {
        let mut updated = Text::default();
        for run in &text.0 {
            let Run::Fact { fact, show } = run else {
                updated.0.push(run.clone());
                continue;
            };
            let fact = self.brief.fact(fact)?;
            let is_old = fact.status == Status::Superseded && *show == Show::Value;
            updated = updated.then(Text::of(fact, if is_old { Show::Was } else { *show }));
            let successors = self.brief.current().filter(|new| new.supersedes.contains(&fact.id));
            updated = successors.fold(updated, |text, new| text.then(Text::of(new, Show::Cite)));
        }
        Some(updated)
    }

    /// A point is checked beside every side of the motion, as it will be shown.
    pub(crate) fn stands(&self, motion: &Motion, point: &Text) -> bool {
        self.passes_review(std::iter::once(point.clone()).chain(self.sides_of(motion)).collect())
    }
}
