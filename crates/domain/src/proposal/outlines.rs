//! Outlines that were made apart, and a judge's choice among them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::support::{Evidence, Names, hazard, invents};
use crate::compose::{Composer, Topic};
use crate::facts::Status;
use crate::language::excerpt;

const REASON_CHARS: usize = 200;

/// What an outline is built around. Each planner is given one, so that they differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Angle {
    Decisions,
    Themes,
    Time,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct OutlineDraft {
    #[schemars(length(min = 1, max = 10))]
    pub outline: Vec<Topic>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Pick {
    /// From 1.
    pub winner: usize,
    pub reason: String,
}

impl Angle {
    pub const ALL: [Self; 3] = [Self::Decisions, Self::Themes, Self::Time];
}

impl Composer<'_> {
    /// `None` if no section of it stands.
    pub fn outline_from(&self, draft: OutlineDraft) -> Option<Vec<Topic>> {
        let mut outline = draft.outline;
        for topic in &mut outline {
            topic.facts.retain(|id| self.brief.fact(id).is_some());
        }
        outline.retain(|topic| !topic.facts.is_empty() && self.may_say(&topic.heading));
        (!outline.is_empty()).then_some(outline)
    }

    /// The winner's position and the reason, if the pick names an outline and invents nothing.
    pub fn pick_from(&self, pick: &Pick, outlines: usize) -> Option<(usize, String)> {
        let winner = pick.winner.checked_sub(1).filter(|at| *at < outlines)?;
        self.may_say(&pick.reason).then(|| (winner, excerpt(pick.reason.trim(), REASON_CHARS)))
    }

    fn may_say(&self, words: &str) -> bool {
        let standing = self.brief.facts.iter().filter(|fact| fact.status != Status::Superseded);
        let quotes = standing.flat_map(|fact| &fact.sources);
        let evidence: Vec<Evidence> = quotes.map(|source| (&*source.quote, source.time)).collect();
        let names = Names::of(evidence.iter().map(|(quote, _)| *quote));
        !words.trim().is_empty()
            && !invents(words, &evidence, &names)
            && hazard(words, &evidence).is_none()
    }
}
