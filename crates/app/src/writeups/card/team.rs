//! The part of a task's card that shows its owners and lets it change hands.

use domain::id::PersonId;
use domain::stage::Workflow;
use domain::task::State;

use super::TaskCard;
use crate::card::{ADDITION, ALL, Choice, Op, PART, PERSON, Part};
use crate::wording::Label;

impl TaskCard<'_> {
    pub fn team(&self) -> Vec<Part> {
        let team = &self.task.team;
        let about = |person: &PersonId, label: &Label| Part::Mention {
            open_id: person.clone(),
            text: self.label(label),
        };
        let mut parts: Vec<_> = team
            .parts
            .iter()
            .map(|charge| about(&charge.person, &Label::Owns(charge.part)))
            .collect();
        parts.extend(
            team.asked.iter().map(|charge| about(&charge.person, &Label::IsAsked(charge.part))),
        );
        if !team.asked.is_empty() {
            parts.push(self.buttons(&[Op::Accept, Op::Decline]));
        }
        if let Some(claimant) = &team.claimant {
            parts.extend([about(claimant, &Label::Claims), self.buttons(&[Op::Allow, Op::Deny])]);
        }
        // A card that is about to be redrawn would lose what someone was typing.
        if !self.task.state.is_running() {
            parts.extend(self.more());
        }
        parts
    }

    fn more(&self) -> Option<Part> {
        let task = self.task;
        let mut parts = Vec::new();
        if task.state != State::ContextPending && task.workflow != Workflow::Assist {
            parts.push(self.input(ADDITION, &Label::AdditionHint(task), true));
            let revise = (task.state == State::Delivered).then_some(Op::Revise);
            parts.push(Part::Buttons(
                revise.into_iter().chain([Op::Add]).map(|op| self.button(op)).collect(),
            ));
        }
        if !task.private {
            parts.push(Part::Person { name: PERSON.into(), hint: self.label(&Label::PersonHint) });
            if task.request.deliverables.len() > 1 {
                let whole = Choice { label: self.label(&Label::WholeTask), value: ALL.into() };
                let each = task.request.deliverables.iter().map(|part| self.choice_of(*part));
                let (hint, options) =
                    (whole.label.clone(), std::iter::once(whole).chain(each).collect());
                parts.push(Part::Select { name: PART.into(), hint, options });
            }
            parts.push(Part::Buttons(vec![self.button(Op::Assign), self.button(Op::Claim)]));
        }
        let title = self.label(&Label::More(task));
        (!parts.is_empty()).then(|| Part::Form(vec![Part::Panel { title, parts }]))
    }
}
