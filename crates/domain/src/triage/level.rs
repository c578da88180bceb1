//! From the total to a level: the thresholds, then the caps and floors.

use super::category::{self, Category};
use super::reading::Reading;
use super::{Level, MessageContext, Scores, SenderRole, Thresholds, Triage, reasons};

const MOST_SHIFT: f32 = 0.2;

/// The level of a message for one person.
pub fn triage(reading: &Reading, context: &MessageContext, thresholds: Thresholds) -> Triage {
    let category = category::of(reading, context);
    let scores = Scores::of(reading, context, category);
    let shift = if context.shift.is_nan() { 0.0 } else { context.shift };
    let total = (scores.total() + shift.clamp(-MOST_SHIFT, MOST_SHIFT)).clamp(0.0, 1.0);
    let (cap, floor) = bounds(reading, context, category);
    let level_at = |total: f32| thresholds.level(total).clamp(cap, floor);
    let level = level_at(total);
    let reach = reach(category);
    let settled = level != thresholds.level(total);
    let near = [total + reach, total - reach]
        .into_iter()
        .map(level_at)
        .find(|across| *across != level && !settled);
    let shifted = level != level_at(scores.total());
    let reasons = reasons::of(reading, context, category, &scores, shifted);
    Triage { level, total, scores, reasons, near }
}

impl Thresholds {
    fn level(self, total: f32) -> Level {
        [(self.p0, Level::P0), (self.p1, Level::P1), (self.p2, Level::P2)]
            .into_iter()
            .find_map(|(threshold, level)| (total >= threshold).then_some(level))
            .unwrap_or(Level::P3)
    }
}

/// The most and the least pressing level that a message may have, whatever its total.
fn bounds(text: &Reading, context: &MessageContext, category: Category) -> (Level, Level) {
    use Level::*;
    let impersonal = context.role == SenderRole::Bot || context.is_broadcast(text);
    match category {
        _ if context.whitelisted => (P0, P0),
        Category::Danger => (P0, P0),
        // Feedback can lower a sender's false alarms to P1, but no further.
        Category::Emergency => (P0, P1),
        Category::Chatter | Category::Advert => (P3, P3),
        Category::Worry | Category::Concern | Category::Request | Category::Unclear
            if impersonal =>
        {
            (P1, P3)
        }
        _ if impersonal => (P2, P3),
        _ => (P0, P3),
    }
}

/// How close to a threshold a model is asked. It helps most where the words said least.
fn reach(category: Category) -> f32 {
    match category {
        Category::Worry | Category::Concern => 0.06,
        Category::Unclear => 0.045,
        Category::Remark => 0.02,
        _ => 0.002,
    }
}
