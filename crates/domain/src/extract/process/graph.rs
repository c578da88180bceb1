//! Moves joined into a flow with branches and loops.

use super::moves::{Case, Move};
use crate::extract::cue::cues;
use crate::extract::wording::{Phrase, capitalized};
use crate::extract::words::Terms;
use crate::facts::{Flow, Link, Step};
use crate::language::Language;
use crate::limits::DIAGRAM_NODES;

cues! {
    /// "Back on the shelf" and 当场退回 end the way; these start it again.
    REPEATS = r"重|再|继续|打回|驳回|返工|改|补|\b(?:again|re[a-z]+|start over|back (?:to|for))\b";
}

/// A way out of a step that leads nowhere yet.
type Exit = (usize, Option<String>);

struct Builder {
    flow: Flow,
    language: Language,
    exits: Vec<Exit>,
    /// The decision whose cases are being told.
    decision: Option<usize>,
    /// Where its finished cases ended.
    waiting: Vec<Exit>,
    /// Whether it has had a positive case, and a negative one.
    answered: [bool; 2],
}

pub fn build(moves: Vec<Move>, language: Language) -> Flow {
    let flow = Flow { architecture: false, steps: Vec::new(), links: Vec::new() };
    let mut builder = Builder {
        flow,
        language,
        exits: Vec::new(),
        decision: None,
        waiting: Vec::new(),
        answered: [false; 2],
    };
    for next in moves {
        match next {
            // One step past the limit shows that the process is too long to draw.
            _ if builder.flow.steps.len() > DIAGRAM_NODES => break,
            Move::Step(label) => builder.add(label, false),
            Move::Check(label) => builder.check(&label),
            Move::Case(case) => builder.case(case),
            Move::Join => builder.join(),
            Move::Back(label) => builder.back(label),
        }
    }
    builder.finish()
}

impl Builder {
    fn add(&mut self, label: String, decision: bool) {
        let to = self.flow.steps.len();
        self.flow.steps.push(Step { label, decision });
        self.link_to(to);
        self.exits.push((to, None));
    }

    fn link_to(&mut self, to: usize) {
        self.flow.links.extend(self.exits.drain(..).map(|(from, label)| Link { from, to, label }));
    }

    fn check(&mut self, question: &str) {
        self.join();
        self.add(Phrase::Asks(&capitalized(question)).say(self.language), true);
        (self.decision, self.answered) = (Some(self.flow.steps.len() - 1), [false; 2]);
    }

    fn case(&mut self, case: Case) {
        let asked = self.decision.map(|at| Terms::of(&self.flow.steps[at].label));
        let same_question = case.condition.is_empty()
            || self.answered == [false; 2]
            || !self.answered[usize::from(case.negative)]
            || case.condition.contains(|c: char| c.is_ascii_digit() || "折万千".contains(c))
            || asked.is_some_and(|asked| asked.touches(&Terms::of(&case.condition)));
        let mut label = Some(case.condition.clone()).filter(|condition| !condition.is_empty());
        let mut negative = case.negative;
        if self.decision.is_none() || !same_question {
            let Some(condition) = label.take().filter(|_| !self.flow.steps.is_empty()) else {
                return;
            };
            self.check(&condition);
            // The question is the condition itself, so this case is its yes.
            negative = false;
        }
        let Some(decision) = self.decision else { return };
        let second = self.answered != [false; 2];
        self.waiting.extend(self.exits.drain(..).filter(|(from, _)| *from != decision));
        self.answered[usize::from(negative || second && self.answered[0])] = true;
        self.exits.push((
            decision,
            Some(label.map_or_else(|| self.answer(negative), |label| capitalized(&label))),
        ));
    }

    fn answer(&self, negative: bool) -> String {
        if negative { Phrase::No } else { Phrase::Yes }.say(self.language)
    }

    /// After a lone case that loops back, the flow goes on by the other answer.
    fn join(&mut self) {
        self.exits.append(&mut self.waiting);
        if let Some(decision) = self.decision.filter(|_| self.exits.is_empty()) {
            self.exits.push((decision, Some(self.answer(self.answered[0]))));
        }
    }

    fn back(&mut self, label: String) {
        let Some(decision) = self.decision.filter(|_| self.answered != [false; 2]) else {
            return self.add(label, false);
        };
        let terms = Terms::of(&label);
        let earlier =
            self.flow.steps[..decision].iter().enumerate().filter(|(_, step)| !step.decision);
        let shared_chars = |step: &Step| {
            step.label.chars().filter(|c| !c.is_ascii() && label.contains(*c)).count()
        };
        let target = earlier
            .rev()
            .max_by_key(|(_, step)| (terms.shared(&Terms::of(&step.label)), shared_chars(step)));
        let named = target.filter(|(_, step)| terms.touches(&Terms::of(&step.label)));
        let refuses = ["退回", "驳回", "打回"].iter().any(|word| label.contains(word));
        let repeats = REPEATS.is_match(&label.to_ascii_lowercase());
        let target = named.or(target.filter(|_| repeats)).map(|(at, _)| at);
        self.add(label, false);
        if let Some(target) = target {
            self.link_to(target);
        } else if refuses {
            self.exits.clear();
        }
    }

    /// A decision with one way out asks nothing, so it reads as a step.
    fn finish(mut self) -> Flow {
        let Flow { steps, links, .. } = &mut self.flow;
        for (at, step) in steps.iter_mut().enumerate().filter(|(_, step)| step.decision) {
            if links.iter().filter(|link| link.from == at).count() < 2 {
                step.decision = false;
                step.label.truncate(step.label.trim_end_matches(['?', '？']).len());
                links.iter_mut().filter(|link| link.from == at).for_each(|link| link.label = None);
            }
        }
        self.flow
    }
}
