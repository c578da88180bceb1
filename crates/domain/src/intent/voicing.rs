//! The constructions that voice a wish, and what keeps one from being meant.

use super::lexicon::*;
use super::reading::{Clause, Line};

/// Beats between a verb and its object, which leave room for a description of the object.
const OBJECT_GAP: usize = 16;
const SERIOUS: Classes = MATTER | AUDIENCE | OCCASION | WORK | SOURCE;

/// A clause with the talk that leads up to it.
pub(super) struct Setting<'a> {
    pub clause: &'a Clause,
    /// The clause's index in its line.
    pub place: usize,
    pub line: &'a Line<'a>,
    pub earlier: &'a [Line<'a>],
}

impl Setting<'_> {
    /// How the clause voices a wish, or why it only looks like one.
    pub fn wish(&self) -> Option<Result<&'static str, &'static str>> {
        let reason = match () {
            () if self.lacks() => "a deliverable is due and not begun",
            () if self.makes() => "someone asks for a deliverable to be made",
            () if self.needs() => "a deliverable is needed",
            () if self.composes() => "someone wants it written up or drawn",
            () if self.goes_ahead() => "a deliverable that was named gets the go-ahead",
            () => return None,
        };
        Some(self.doubt().map_or(Ok(reason), Err))
    }

    /// The forms that are meant: by a noun, else by a verb, else by the talk around.
    pub fn forms(&self) -> Classes {
        let clause = self.clause;
        let start = clause.places(INTO).last().filter(|_| clause.follows(INTO, FORM, OBJECT_GAP));
        // In 复盘PPT and "a deck about the plan", one noun only says what the other is about.
        let heads = clause.places(NOUN | SHAPE).filter(|at| {
            *at >= start.unwrap_or(0)
                && !clause.is_at(at + 1, NOUN)
                && !(clause.has(ARTEFACT)
                    && clause.is_at(*at, LOOSE)
                    && !clause.is_at(*at, DIAGRAM)
                    && clause.classes_in(at.saturating_sub(2)..*at) & (FRESH | VERB) == 0)
        });
        let named = heads.fold(0, |all, at| all | clause.words[at].classes);
        let open = self.line.clauses.iter().filter(|clause| !clause.has(NOT));
        let in_line = open.fold(0, |all, clause| all | clause.classes);
        let before = self.earlier.iter().rev().filter(|line| !line.has(NOT));
        [named, clause.classes, in_line]
            .into_iter()
            .chain(before.map(|line| line.classes))
            .map(|classes| classes & FORM)
            .find(|forms| *forms != 0)
            .unwrap_or(0)
    }

    fn near(&self, any: Classes) -> bool {
        self.line.has(any) || self.earlier.iter().any(|line| line.has(any))
    }

    /// Whether the word at this place stands for a deliverable here.
    fn is_deliverable(&self, at: usize) -> bool {
        let (clause, line) = (self.clause, self.line);
        let has_purpose = line.has(USE | MATTER | OCCASION | SOURCE | SHAPE);
        clause.is_at(at, ARTEFACT | SHAPE)
            || clause.is_at(at, LOOSE) && (line.has(SERIOUS) || !self.near(LEISURE))
            || clause.is_at(at, THING)
                && !line.has(LEISURE | CHORE)
                && (has_purpose && self.near(SERIOUS) || line.has(AUDIENCE) && clause.has(VERB))
    }

    /// Whether the verb at this place is asked for, and not reported.
    fn is_asked(&self, verb: usize) -> bool {
        let clause = self.clause;
        let before = clause.classes_in(0..verb);
        let opens = clause.words[..verb].iter().all(|word| word.is(FILLER | TIME | SOURCE | US));
        let is_bounded = clause.is_at(verb + 1, FRESH | INTO | NUMBER) || clause.has(INTO);
        !clause.is_at(verb + 1, ASPECT | FINISH)
            && (before & WANT != 0
                || clause.has(URGE)
                || is_bounded
                || opens && self.line.has(WANT | URGE | AUDIENCE | SOURCE))
    }

    /// 得弄个PPT, 把片子攒出来, "can someone put together a deck".
    fn makes(&self) -> bool {
        let clause = self.clause;
        let objects = NOUN | THING | SHAPE;
        let after = clause.pairs(VERB, objects, OBJECT_GAP).filter(|(verb, noun)| {
            clause.classes_in(verb + 1..*noun) & (HANDLE | CHORE) == 0
                && !clause.is_at(noun + 1, CHORE)
        });
        let fronted = clause.pairs(NOUN, VERB, 8).filter(|(noun, verb)| {
            clause.classes_in(noun + 1..clause.words.len()) & CHORE == 0
                && clause.classes_in(noun + 1..*verb) & HANDLE == 0
        });
        after
            .chain(fronted.map(|(noun, verb)| (verb, noun)))
            .any(|(verb, noun)| self.is_deliverable(noun) && self.is_asked(verb))
    }

    /// 缺张图, 他要书面的, "a one-pager would help".
    fn needs(&self) -> bool {
        let clause = self.clause;
        let objects = NOUN | THING | SHAPE;
        let wanted = clause.pairs(WANT, objects, OBJECT_GAP).any(|(want, noun)| {
            let between = clause.classes_in(want + 1..noun);
            let is_new = between & FRESH != 0 || clause.is_at(noun, SHAPE | FRESH);
            between & (HANDLE | CHORE) == 0
                && !clause.is_at(noun + 1, HANDLE | CHORE)
                && (is_new || noun == want + 1 && !clause.is_at(noun, THING))
                && self.is_deliverable(noun)
        });
        let welcome = clause.pairs(FRESH, objects, 8).any(|(_, noun)| {
            self.is_deliverable(noun) && clause.has(URGE) && !clause.has(HANDLE | CHORE | KNOWN)
        });
        wanted || welcome
    }

    /// 纪要还没人写, "we pitch on Friday and have nothing to show".
    fn lacks(&self) -> bool {
        let clause = self.clause;
        let is_bare = clause.foreign_beats() <= 2;
        let is_due = self.near(NOUN | OCCASION | SHAPE) || self.near(AUDIENCE) && self.near(MATTER);
        let unbegun = clause
            .pairs(LACK, VERB | START, 5)
            .any(|(_, verb)| !clause.is_at(verb + 1, FINISH | HANDLE));
        let named = clause.places(NOUN).any(|at| self.is_deliverable(at));
        let absent = clause.follows(LACK, NOUN, 4) || clause.follows(NOUN, LACK, 2) && is_bare;
        !clause.has(CHORE)
            && (unbegun && (named || is_bare && is_due)
                || absent && named && !clause.has(HANDLE | USE | FINISH) && self.near(SERIOUS)
                || clause.has(EMPTY) && (named || self.near(OCCASION)))
    }

    /// 把结论汇总一下, 能画出来就好了, "can someone write this up".
    fn composes(&self) -> bool {
        let (clause, line) = (self.clause, self.line);
        let has_content = line.has(MATTER | SOURCE | AUDIENCE | OCCASION)
            || clause.foreign_beats() <= 2 && self.near(MATTER | SOURCE | OCCASION);
        has_content
            && !clause.has(CHORE | LEISURE)
            && clause.places(COMPOSE).any(|verb| self.is_asked(verb))
    }

    /// 那就写呗, after 没有prd不排期.
    fn goes_ahead(&self) -> bool {
        let clause = self.clause;
        let mut before = self.earlier.iter().rev().take(2);
        clause.foreign_beats() == 0
            && clause.has(URGE | WANT)
            && !clause.has(HANDLE | THING)
            && clause.places(VERB).any(|verb| self.is_asked(verb))
            && (self.line.has(NOUN) || before.any(|line| line.has(NOUN) && !line.has(LEISURE)))
    }

    fn doubt(&self) -> Option<&'static str> {
        let (clause, line) = (self.clause, self.line);
        let pivot = clause.places(VERB).next().or(clause.places(NOUN | THING | SHAPE).next());
        let lead = clause.classes_in(0..pivot.unwrap_or(clause.words.len()));
        let so_far = line.clauses[..self.place].iter().fold(lead, |all, one| all | one.classes);
        let is_request = clause.has(URGE | INTO) || clause.has(WANT) && clause.has(FRESH);
        let is_private = clause.has(LEISURE) || line.has(LEISURE) && !clause.has(ARTEFACT);
        Some(match () {
            () if line.has(JOKE) => "it is a joke",
            () if lead & NOT != 0 || clause.has(DROP) => "it is turned down",
            () if clause.has(LATER) => "it is put off",
            () if lead & DONE != 0 || clause.follows(VERB, FINISH, 0) => "it is done",
            () if lead & (BUSY | CLAIM) != 0 => "someone is making it",
            () if lead & IF != 0 && !clause.has(URGE) => "it is hypothetical",
            () if lead & HABIT != 0 || so_far & PAST != 0 && !is_request => {
                "it is about the past or a habit"
            }
            () if lead & OUTSIDER != 0 && !clause.has(US) => "it is someone else's work",
            () if lead & ASK != 0 => "it asks for information",
            () if is_private && !line.has(AUDIENCE | OCCASION | WORK) => "it is not about work",
            () => return None,
        })
    }
}
