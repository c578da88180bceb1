//! A clause with the messages around it.

use super::lexicon::*;
use super::parse::{Clause, ParsedMessage};

pub(super) struct ClauseContext<'a> {
    pub clause: &'a Clause,
    /// The clause's index in its message.
    pub index: usize,
    pub message: &'a ParsedMessage<'a>,
    pub earlier: &'a [ParsedMessage<'a>],
    pub later: &'a [ParsedMessage<'a>],
}

impl ClauseContext<'_> {
    pub fn near(&self, any: Classes) -> bool {
        self.message.has(any)
            || self.earlier.iter().chain(self.later).any(|message| message.has(any))
    }

    /// The clauses before this one, nearest first.
    pub fn preceding(&self) -> impl Iterator<Item = &Clause> {
        let earlier = self.earlier.iter().flat_map(|message| &message.clauses);
        earlier.chain(&self.message.clauses[..self.index]).rev()
    }

    /// Whether the word at this place stands for a deliverable here.
    pub fn is_deliverable(&self, at: usize) -> bool {
        let (clause, message) = (self.clause, self.message);
        let is_formal = clause.is_at(at, FORMAL) || clause.has(COMPOSE);
        clause.is_at(at, ARTEFACT)
            || clause.is_at(at, LOOSE | SHAPE)
                && (message.has(SERIOUS)
                    || !self.near(LEISURE) && (is_formal || self.near(SERIOUS)))
    }

    /// Whether the verb at this place is asked for, and not reported.
    pub fn is_asked(&self, verb: usize) -> bool {
        let clause = self.clause;
        let opens =
            clause.words[..verb].iter().all(|word| word.is(FILLER | TIME | SOURCE | US | AUDIENCE));
        let is_bounded = clause.is_at(verb, SOFTENER | INDEFINITE)
            || clause.is_at(verb + 1, INDEFINITE | INTO | NUMBER | SOFTENER | COMPOSE)
            || clause.classes_in(clause.after(verb)) & INTO != 0;
        // In 该写了 the particle marks the moment, and no past act.
        let is_high_time = clause.classes_in(0..verb) & WANT != 0 && verb + 2 == clause.words.len();
        let is_reported = clause.is_at(verb + 1, ASPECT | FINISH) && !is_high_time
            || clause.is_at(verb + 1, INTO | SOFTENER)
                && clause.is_at(verb + 2, ASPECT)
                && !clause.has(WANT);
        !is_reported
            && (clause.classes_in(0..verb) & (WANT | PLEASE | MODAL) != 0
                || clause.has(URGE)
                || is_bounded
                || opens && self.message.has(WANT | PLEASE | URGE | AUDIENCE | SOURCE | USE))
    }

    /// How strongly the messages around suggest a deliverable, whatever the clause says.
    pub fn demand(&self) -> usize {
        let signs =
            [OCCASION, OCCASION, NOUN | SHAPE, AUDIENCE, USE, CONTENT, SOURCE, CONFUSION, WORK];
        signs.into_iter().filter(|sign| self.near(*sign)).count()
    }

    /// The forms that are meant: by a noun, else by a verb, else by the messages around.
    pub fn forms(&self) -> Classes {
        let clause = self.clause;
        let result = clause.pairs(INTO, FORM, 12).last().map_or(0, |(into, _)| into);
        let heads = clause.positions(NOUN | SHAPE).filter(|at| *at >= result && self.is_head(*at));
        let named = heads.fold(0, |all, at| all | clause.words[at].classes);
        let around = self.message.clauses[self.index..].iter().chain(self.preceding());
        let around = around.filter(|other| !other.has(NOT | DROP)).map(|other| other.classes);
        let mut forms = [named].into_iter().chain(around).map(|classes| classes & FORM);
        forms.find(|forms| *forms != 0).unwrap_or(0)
    }

    /// In 复盘PPT and "a deck about the plan", one noun only says what the other is about.
    fn is_head(&self, at: usize) -> bool {
        let clause = self.clause;
        let is_subject = clause.pairs(NOUN, ABOUT, 0).any(|(_, about)| about < at);
        let is_new = clause.classes_in(at.saturating_sub(2)..at) & (INDEFINITE | VERB) != 0;
        let modifies = clause.is_at(at + 1, NOUN)
            || clause.is_at(at + 1, ASPECT) && clause.is_at(at + 2, NOUN);
        !is_subject && !modifies && (clause.is_at(at, ARTEFACT) || is_new || !clause.has(ARTEFACT))
    }
}
