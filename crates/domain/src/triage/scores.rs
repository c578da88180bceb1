//! The six scores, and their weighted total.
//!
//! Who sends a message and where spans about one level. What it says spans the rest, so that a
//! superior's "no rush" is held and a stranger's "your desk is on fire" is not.

use super::category::Category;
use super::lexicon::*;
use super::reading::Reading;
use super::{MessageContext, Scores, SenderRole, relevance};

impl Scores {
    pub(super) fn of(text: &Reading, context: &MessageContext, category: Category) -> Self {
        // What can wait, can wait even if it is about the work in hand.
        let bearing = match category {
            Category::Danger | Category::Emergency | Category::Worry => 1.0,
            Category::Concern | Category::Request | Category::Unclear | Category::Remark => 0.4,
            Category::Note | Category::Chatter | Category::Advert => 0.2,
        };
        Self {
            role: role(context.role),
            contact: contact(context),
            content: content(category),
            relevance: bearing * relevance::of(&text.normalized, context.working_on),
            time: time(text, category),
            channel: channel(context),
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

fn role(role: SenderRole) -> f32 {
    match role {
        SenderRole::Superior => 0.6,
        SenderRole::Vip => 0.58,
        SenderRole::Peer => 0.48,
        SenderRole::Occasional => 0.46,
        SenderRole::Unknown | SenderRole::Bot => 0.42,
    }
}

/// The first few exchanges count most.
fn contact(context: &MessageContext) -> f32 {
    let exchanges = context.contacts.unwrap_or(match context.role {
        SenderRole::Superior | SenderRole::Peer => 5,
        SenderRole::Vip => 4,
        SenderRole::Occasional | SenderRole::Bot => 2,
        SenderRole::Unknown => 0,
    }) as f32;
    0.2 + 0.5 * exchanges / (exchanges + 7.0)
}

fn content(category: Category) -> f32 {
    match category {
        Category::Danger | Category::Emergency => 1.0,
        // These two lie on either side of the P0 threshold, where a model may decide.
        Category::Worry => 0.82,
        Category::Concern => 0.62,
        Category::Request | Category::Unclear => 0.55,
        Category::Note => 0.22,
        Category::Remark => 0.02,
        Category::Chatter | Category::Advert => 0.0,
    }
}

fn time(text: &Reading, category: Category) -> f32 {
    match category {
        Category::Danger | Category::Emergency => 1.0,
        Category::Worry => 0.9,
        Category::Concern => 0.7,
        Category::Request if text.has(TODAY | NOW | MINUTES) => 0.6,
        Category::Request => 0.5,
        Category::Unclear => 0.3,
        Category::Note if !text.has(CALM | FAR | DONE) => 0.1,
        Category::Note | Category::Remark | Category::Chatter | Category::Advert => 0.0,
    }
}

fn channel(context: &MessageContext) -> f32 {
    match context.members {
        _ if context.direct => 0.8,
        _ if context.mentioned => 0.75,
        ..=20 => 0.6,
        21..=100 => 0.55,
        _ => 0.5,
    }
}
