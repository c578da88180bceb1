//! The six scores, and their weighted total.
//!
//! Who sends a message and where spans about one level. What it says spans the rest, so that a
//! superior's "no rush" is held and a stranger's "your desk is on fire" is not.

use super::gist::Gist;
use super::lexicon::*;
use super::reading::Reading;
use super::{Role, Scores, Setting, relevance};

impl Scores {
    pub(super) fn of(text: &Reading, setting: &Setting, gist: Gist) -> Self {
        // What can wait, can wait even if it is about the work in hand.
        let bearing = match gist {
            Gist::Danger | Gist::Emergency | Gist::Worry => 1.0,
            Gist::Concern | Gist::Request | Gist::Unclear | Gist::Remark => 0.4,
            Gist::Note | Gist::Chatter | Gist::Advert => 0.2,
        };
        Self {
            role: role(setting.role),
            contact: contact(setting),
            content: content(gist),
            relevance: bearing * relevance::of(&text.spelled, setting.working_on),
            time: time(text, gist),
            channel: channel(setting),
        }
    }

    pub(super) fn total(&self) -> f32 {
        0.25 * self.role
            + 0.10 * self.contact
            + 0.30 * self.content
            + 0.15 * self.relevance
            + 0.10 * self.time
            + 0.10 * self.channel
    }
}

fn role(role: Role) -> f32 {
    match role {
        Role::Superior => 0.6,
        Role::Vip => 0.58,
        Role::Peer => 0.48,
        Role::Occasional => 0.46,
        Role::Unknown | Role::Bot => 0.42,
    }
}

/// The first few exchanges count most.
fn contact(setting: &Setting) -> f32 {
    let exchanges = setting.contacts.unwrap_or(match setting.role {
        Role::Superior | Role::Peer => 5,
        Role::Vip => 4,
        Role::Occasional | Role::Bot => 2,
        Role::Unknown => 0,
    }) as f32;
    0.2 + 0.5 * exchanges / (exchanges + 7.0)
}

fn content(gist: Gist) -> f32 {
    match gist {
        Gist::Danger | Gist::Emergency => 1.0,
        // These two lie on either side of the top line, where a model may decide.
        Gist::Worry => 0.82,
        Gist::Concern => 0.62,
        Gist::Request | Gist::Unclear => 0.55,
        Gist::Note => 0.22,
        Gist::Remark => 0.02,
        Gist::Chatter | Gist::Advert => 0.0,
    }
}

fn time(text: &Reading, gist: Gist) -> f32 {
    match gist {
        Gist::Danger | Gist::Emergency => 1.0,
        Gist::Worry => 0.9,
        Gist::Concern => 0.7,
        Gist::Request if text.has(TODAY | NOW | MINUTES) => 0.6,
        Gist::Request => 0.5,
        Gist::Unclear => 0.3,
        Gist::Note if !text.has(CALM | FAR | DONE) => 0.1,
        Gist::Note | Gist::Remark | Gist::Chatter | Gist::Advert => 0.0,
    }
}

fn channel(setting: &Setting) -> f32 {
    match setting.members {
        _ if setting.direct => 0.8,
        _ if setting.mentioned => 0.75,
        ..=20 => 0.6,
        21..=100 => 0.55,
        _ => 0.5,
    }
}
