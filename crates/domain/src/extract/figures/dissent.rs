//! A value that comes with "I disagree" is a side of an argument, whatever words of change it has.

use super::mention::Mention;
use crate::extract::clause::Clause;
use crate::extract::cue::cues;
use crate::extract::reader::Reader;
use crate::extract::stance::{self, DIGRESSES};
use crate::extract::words::Terms;

cues! {
    /// In 问了老板，不同意 the dissent is only reported.
    THIRD_PARTY = r"问了|问过|老板|领导|客户|对方|甲方|供应商|房东|财务|法务|他们";
}

impl<'a> Reader<'a> {
    /// Whether the speaker puts this value against one that they say they disagree with.
    pub(super) fn dissents(&self, mention: &Mention<'a>) -> bool {
        let (turn, own) = (mention.turn, mention.clause());
        let is_about_it = |clause: &Clause| {
            let reported =
                clause.is_chinese() && !clause.shape.contains('我') && turn.says(&THIRD_PARTY);
            stance::disagreement(clause).filter(|_| !reported).is_some_and(|object| {
                let object = Terms::of(object);
                object.is_empty()
                    || mention.terms.is_empty()
                    || clause.has_figures()
                    || object.touches(&mention.terms)
            })
        };
        let moves_on = |clause: &Clause| {
            let other_sort = clause
                .values
                .iter()
                .any(|reading| !reading.slight && reading.value.kind != mention.reading.value.kind);
            DIGRESSES.is_match(&clause.shape) || other_sort && clause.span != own.span
        };
        // The disagreement is often sent first, as a message of its own.
        let opening = self.earlier(turn, 1).filter(|last| {
            last.speaker == turn.speaker && !last.clauses.iter().any(Clause::has_figures)
        });
        let said = opening.flat_map(|last| &last.clauses).chain(&turn.clauses[..=mention.at]);
        let said: Vec<_> = said.collect();
        let mut leading_up = said.into_iter().rev().take_while(|clause| !moves_on(clause));
        let next = turn.clauses.get(mention.at + 1).filter(|_| !own.ends_sentence);
        leading_up.any(is_about_it) || next.is_some_and(is_about_it)
    }
}
