//! What an audience is likely to ask, with answers from the brief.

use super::{Composer, Phrase};
use crate::content::{Show, Text};
use crate::facts::{Fact, Kind};

const OF_A_KIND: usize = 3;

impl Composer<'_> {
    /// People ask about what is still open, what changed, what could go wrong and who does what.
    pub fn likely_questions(&self) -> Vec<(String, Text)> {
        let open = self.digest.disputes.iter().take(OF_A_KIND);
        let open = open.map(|dispute| (Phrase::AskOpen(dispute.sides[0]), self.dispute(dispute)));
        let changed = self.digest.ranked.iter().filter(|fact| self.brief.former(fact).is_some());
        let changed =
            changed.take(OF_A_KIND).map(|fact| (Phrase::AskChange(fact), self.statement(fact)));
        let risks = self.digest.of_kind(Kind::Risk).into_iter().take(OF_A_KIND);
        let risks = self.joined(risks.map(|risk| Text::of(risk, Show::Text)), super::Word::Stop);
        let owned =
            self.digest.of_kind(Kind::Action).into_iter().filter(|action| action.owner.is_some());
        let work =
            owned.take(OF_A_KIND).map(|action| (Phrase::AskWho(action), self.who_and_when(action)));
        let all = open.chain(changed).chain([(Phrase::AskRisks, risks)]).chain(work);
        all.filter(|(_, answer)| !answer.is_empty())
            .map(|(question, answer)| (self.label(&question), answer))
            .collect()
    }

    fn who_and_when(&self, action: &Fact) -> Text {
        let due = self.digest.deadline_of(action).map(|date| Text::of(date, Show::Value));
        self.joined([self.text(&Phrase::Owns(action))].into_iter().chain(due), super::Word::Comma)
    }
}
