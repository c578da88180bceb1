//! From the total to a level: the lines, then the caps and floors.

use super::gist::{self, Gist};
use super::reading::Reading;
use super::{Level, Lines, Role, Scores, Setting, Triage, reasons};

const MOST_SHIFT: f32 = 0.2;

/// The level of a message for one person.
pub fn triage(reading: &Reading, setting: &Setting, lines: Lines) -> Triage {
    let gist = gist::of(reading, setting);
    let scores = Scores::of(reading, setting, gist);
    let shift = if setting.shift.is_nan() { 0.0 } else { setting.shift };
    let total = (scores.total() + shift.clamp(-MOST_SHIFT, MOST_SHIFT)).clamp(0.0, 1.0);
    let (cap, floor) = bounds(reading, setting, gist);
    let level_at = |total: f32| lines.level(total).clamp(cap, floor);
    let level = level_at(total);
    let reach = reach(gist);
    let settled = level != lines.level(total);
    let near = [total + reach, total - reach]
        .into_iter()
        .map(level_at)
        .find(|across| *across != level && !settled);
    let shifted = level != level_at(scores.total());
    let reasons = reasons::of(reading, setting, gist, &scores, shifted);
    Triage { level, total, scores, reasons, near }
}

impl Lines {
    fn level(self, total: f32) -> Level {
        [(self.p0, Level::P0), (self.p1, Level::P1), (self.p2, Level::P2)]
            .into_iter()
            .find_map(|(line, level)| (total >= line).then_some(level))
            .unwrap_or(Level::P3)
    }
}

/// The most and the least pressing level that a message may have, whatever its total.
fn bounds(text: &Reading, setting: &Setting, gist: Gist) -> (Level, Level) {
    use Level::*;
    let impersonal = setting.role == Role::Bot || setting.is_broadcast(text);
    match gist {
        _ if setting.whitelisted => (P0, P0),
        Gist::Danger => (P0, P0),
        // Feedback can quieten someone who cries wolf, but never silence them.
        Gist::Emergency => (P0, P1),
        Gist::Chatter | Gist::Advert => (P3, P3),
        Gist::Worry | Gist::Concern | Gist::Request | Gist::Unclear if impersonal => (P1, P3),
        _ if impersonal => (P2, P3),
        _ => (P0, P3),
    }
}

/// How far from a line is near. A model is worth most where the words said least.
fn reach(gist: Gist) -> f32 {
    match gist {
        Gist::Worry | Gist::Concern => 0.06,
        Gist::Unclear => 0.045,
        Gist::Remark => 0.02,
        _ => 0.002,
    }
}
