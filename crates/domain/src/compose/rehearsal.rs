//! What an audience is likely to ask, with answers from the brief.

use super::digest::Digest;
use super::wording::Wording;
use super::{Phrase, document};
use crate::content::{Show, Text};
use crate::facts::{Fact, Kind};

const OF_A_KIND: usize = 3;

/// People ask about what is still open, what changed, what could go wrong and who does what.
pub(super) fn likely_questions(wording: Wording, digest: &Digest) -> Vec<(String, Text)> {
    let open = digest.disputes.iter().take(OF_A_KIND);
    let open = open
        .map(|dispute| (Phrase::AskOpen(dispute.sides[0]), document::dispute(wording, dispute)));
    let changed = digest.ranked.iter().filter(|fact| wording.brief.former(fact).is_some());
    let changed = changed
        .take(OF_A_KIND)
        .map(|fact| (Phrase::AskChange(fact), document::statement(wording, fact)));
    let risks = digest.of_kind(Kind::Risk).into_iter().take(OF_A_KIND);
    let risks = wording.joined(risks.map(|risk| Text::of(risk, Show::Text)), super::Word::Stop);
    let owned = digest.of_kind(Kind::Action).into_iter().filter(|action| action.owner.is_some());
    let work = owned
        .take(OF_A_KIND)
        .map(|action| (Phrase::AskWho(action), who_and_when(wording, digest, action)));
    let all = open.chain(changed).chain([(Phrase::AskRisks, risks)]).chain(work);
    all.filter(|(_, answer)| !answer.is_empty())
        .map(|(question, answer)| (wording.label(&question), answer))
        .collect()
}

fn who_and_when(wording: Wording, digest: &Digest, action: &Fact) -> Text {
    let due = digest.deadline_of(action).map(|date| Text::of(date, Show::Value));
    wording.joined([wording.text(&Phrase::Owns(action))].into_iter().chain(due), super::Word::Comma)
}
