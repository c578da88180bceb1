//! The second and third gates of an offer: a model's view of an implied request, and whether work
//! could start.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Gap, Offer};
use crate::content::Deliverable;
use crate::id::PersonId;
use crate::intent::ImpliedRequest;
use crate::language::excerpt;
use crate::limits::VALUE_CHARS;
use crate::request::Request;

/// Below this the bot asks what is wanted instead of offering it.
const SURE: f32 = 0.55;
const LINE_CHARS: usize = 80;
const MATERIALS: usize = 5;

/// A model's reply.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Assessment {
    pub task: bool,
    #[serde(default)]
    pub deliverables: Vec<Deliverable>,
    pub topic: Option<String>,
    pub goal: Option<String>,
    #[serde(default)]
    pub materials: Vec<String>,
    pub next_step: Option<String>,
    #[schemars(range(min = 0.0, max = 1.0))]
    pub confidence: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub owner: PersonId,
    pub deliverables: Vec<Deliverable>,
    pub offer: Offer,
    /// At most two.
    pub gaps: Vec<Gap>,
    /// The implied request's message and words, if a later one has taken the place of the first.
    pub voiced: Option<(String, Box<Request>)>,
}

fn line(text: Option<String>, chars: usize) -> Option<String> {
    text.map(|text| excerpt(text.trim(), chars)).filter(|text| !text.is_empty())
}

impl Suggestion {
    /// `None` when the model finds no task.
    pub fn new(
        owner: PersonId,
        implied: ImpliedRequest,
        assessment: Option<Assessment>,
    ) -> Option<Self> {
        let ImpliedRequest { mut deliverables, topic, mut has_source, .. } = implied;
        let mut offer = Offer { topic, ..Offer::default() };
        let mut sure = true;
        if let Some(view) = assessment {
            if !view.task {
                return None;
            }
            if !view.deliverables.is_empty() {
                let named = |form: &Deliverable| view.deliverables.contains(form);
                deliverables = Deliverable::ALL.into_iter().filter(named).collect();
            }
            let materials = view.materials.into_iter().filter_map(|m| line(Some(m), LINE_CHARS));
            offer = Offer {
                topic: offer.topic.clone().or(line(view.topic, VALUE_CHARS)),
                goal: line(view.goal, LINE_CHARS),
                materials: materials.take(MATERIALS).collect(),
                next_step: line(view.next_step, LINE_CHARS),
                confidence: Some((view.confidence.clamp(0.0, 1.0) * 100.0).round() as u8),
                ..offer
            };
            has_source |= !offer.materials.is_empty();
            sure = view.confidence >= SURE;
        }
        let vague = offer.topic.is_none() && !has_source;
        let gaps = [
            (deliverables.is_empty() || !sure).then_some(Gap::Form),
            (vague || !sure).then_some(Gap::Topic),
            vague.then_some(Gap::Material),
        ];
        Some(Self {
            owner,
            deliverables,
            offer,
            gaps: gaps.into_iter().flatten().take(2).collect(),
            voiced: None,
        })
    }
}
