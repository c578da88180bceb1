//! Dates and numbers as facts: what each is about, and what it confirms or replaces.

mod condition;
mod dissent;
mod likeness;
mod mention;
mod naming;
mod referent;
mod revision;
mod subject;

use self::mention::{CHANGE, Mention};
pub use self::naming::{is_bare_attribute, rename, thing_of};
use super::contests::Heat;
use super::cue::cues;
use super::ledger::{Claim, ClaimId, Standing};
use super::reader::Reader;
use super::stance::{DEFERS, INSISTS, REJECTS, RULES, Stance};
use super::ties::Tie;
use super::turn::Turn;
use super::values::Form;
use super::{phrase, reasons};
use crate::facts::Kind;

cues! {
    DOUBTS = r"[不没太]|n't\b|\b(?:not|too|no)\b";
    /// "That one is the catalogue's": a doubted value belongs to something else.
    ANOTHER_THING = r"^(?:你说的|你那个|那个?)是|^(?:no )?(?:that's|that one's|that is|that was) (?:the|for|when)\b";
}

impl<'a> Reader<'a> {
    /// `action` is the action that this clause states or continues, whose deadline a date is.
    pub fn read_figures(&mut self, turn: &'a Turn<'a>, at: usize, action: Option<ClaimId>) {
        self.reassign_doubted(turn, at);
        let mut former = None;
        for mut mention in mention::all(turn, at) {
            if self.is_conditional(&mention) {
                mention.conditional = !turn.says(&condition::ASKS_ASSENT);
                mention.proposed |= !mention.conditional;
            }
            mention.proposed |= condition::is_hedged(&mention);
            mention.dissents = self.dissents(&mention);
            mention.opinion |= mention.dissents && !RULES.is_match(&mention.clause().shape);
            let action =
                action.filter(|_| mention.measure.is_date() && mention.reading.form != Form::Clock);
            if let Some(action) = action.or_else(|| self.action_due(&mention)) {
                self.set_due(&mention, action);
            } else if let Some(same) = self.same_value(&mention) {
                if !mention.conditional {
                    self.repeat(&mention, same);
                }
                former = mention.withdrawn.then_some(same).or(former);
            } else if mention.withdrawn {
                former = self.record_former(&mention);
            } else {
                self.record(&mention, former.take());
            }
        }
    }

    fn reassign_doubted(&mut self, turn: &Turn, at: usize) {
        let clause = &turn.clauses[at];
        let Some(cue) = ANOTHER_THING.find(&clause.shape).filter(|_| !clause.has_figures()) else {
            return;
        };
        let doubted = self.ledger.recent().next().filter(|(_, claim)| {
            claim.turn + 1 == turn.index && claim.measure.is_some() && claim.rival.is_some()
        });
        if let Some(((id, _), subject)) =
            doubted.zip(phrase::first(clause, cue.end()..clause.text.len()))
        {
            naming::rename(&mut self.ledger[id], &subject);
            (self.ledger[id].standing, self.ledger[id].rival) = (Standing::Held, None);
            self.ledger.confirm(id, turn, turn.quote(at, at));
        }
    }

    fn set_due(&mut self, mention: &Mention<'a>, action: ClaimId) {
        let old = self.ledger[action].due;
        let same = |id: &ClaimId| {
            self.ledger[*id].measure.as_ref().is_some_and(|due| due.equals(&mention.measure))
        };
        if let Some(due) = old.filter(same) {
            return self.ledger.confirm(due, mention.turn, mention.source());
        }
        if mention.withdrawn || mention.is_past() || mention.conditional && old.is_some() {
            return;
        }
        let due = self.ledger.add(naming::deadline(mention, &self.ledger[action]));
        self.ledger[action].due = Some(due);
        if let Some(old) = old {
            self.ledger.supersede(due, old);
        }
    }

    /// A value said again confirms its claim, revives it, or presses one side of an argument.
    fn repeat(&mut self, mention: &Mention<'a>, id: ClaimId) {
        let (turn, shape) = (mention.turn, &mention.clause().shape);
        self.ledger[id].touched = turn.index;
        let refused = mention.withdrawn || REJECTS.is_match(shape);
        let own = self.ledger[id].speaker == turn.speaker;
        let contest = self.contest_of(id);
        let troubled = mention.is_troubled();
        self.ledger[id].doubted |= refused || troubled || !own && DOUBTS.is_match(shape);
        self.ledger[id].stale |=
            (refused || troubled) && contest.is_none() && !mention.proposed && mention.is_blamed();
        if troubled && self.ledger[id].standing == Standing::Held {
            return;
        }
        if refused && self.ledger[id].standing == Standing::Proposed {
            self.ledger[id].standing = Standing::Rejected;
        }
        if refused || mention.proposed || troubled && mention.subject().is_some() {
            return;
        }
        let agrees = matches!(self.stance, Stance::Accepts | Stance::Concedes) && !own;
        let rules =
            (RULES.is_match(shape) || agrees) && !turn.says(&DEFERS) && !turn.says(&INSISTS);
        match (contest, self.ledger[id].standing) {
            (Some(contest), _) if rules => self.settle(contest, id),
            (Some(contest), standing) => {
                if turn.says(&INSISTS)
                    || own && standing == Standing::Superseded && !mention.is_aside()
                {
                    self.argue(contest, turn);
                }
                if !own {
                    return;
                }
            }
            (None, Standing::Proposed) => self.ledger.accept(id),
            (None, Standing::Superseded | Standing::Rejected) if mention.restores() => {
                let successor =
                    self.ledger.recent().find(|(_, claim)| claim.replaces.contains(&id));
                self.ledger[id].rival = successor.map(|(successor, _)| successor);
                self.ledger.accept(id);
            }
            (None, Standing::Superseded | Standing::Rejected) => return,
            (None, _) => {}
        }
        self.ledger.confirm(id, turn, mention.source());
    }

    /// The old value in "from 15 to 22", where the chat had not stated it before.
    fn record_former(&mut self, mention: &Mention<'a>) -> Option<ClaimId> {
        let next = mention.turn.clauses.get(mention.at + 1).and_then(|next| next.values.first());
        let set_right_next = next.is_some_and(|next| next.value.kind == mention.reading.value.kind);
        let subject = mention.subject().filter(|_| mention.has_successor || set_right_next)?;
        let mut claim = naming::claim(mention, &naming::label(mention, &subject, None), false);
        claim.standing = Standing::Rejected;
        Some(self.ledger.add(claim))
    }

    fn record(&mut self, mention: &Mention<'a>, former: Option<ClaimId>) {
        let Some((mut claim, rival)) = self.interpret(mention, former) else { return };
        claim.rival = rival;
        if mention.reading.form == Form::Clock {
            self.put_on_its_day(mention, &mut claim);
        }
        let id = self.ledger.add(claim);
        let Some(rival) = rival.filter(|_| !mention.refused) else { return };
        reasons::attach(&mut self.ledger[id].fact, mention.turn, mention.at);
        let since = self.ledger[rival].turn;
        let before = self
            .earlier(mention.turn, 1)
            .find(|earlier| earlier.index > since && self.ties[earlier.index] > Tie::Chatter);
        if let Some(before) = before {
            reasons::borrow(&mut self.ledger[id].fact, before);
        }
        if mention.proposed && self.ledger[rival].speaker == mention.turn.speaker {
            return;
        }
        self.challenge(mention, id, rival);
    }

    /// The 21:07 of a post-mortem is on the 昨晚 that was named just before.
    fn put_on_its_day(&self, mention: &Mention, claim: &mut Claim) {
        let talk = std::iter::once(mention.turn).chain(self.earlier(mention.turn, 3));
        let mut values = talk.flat_map(|turn| turn.work().flat_map(|(_, clause)| &clause.values));
        let day = values.find(|reading| matches!(reading.form, Form::Day | Form::Relative));
        let day = day.and_then(|day| day.value.normalized.as_deref()?.split('T').next());
        let time = claim.fact.normalized.as_deref().and_then(|at| at.split_once('T'));
        if let Some((day, (_, time))) = day.zip(time) {
            claim.fact.normalized = Some(format!("{day}T{time}"));
        }
    }

    fn challenge(&mut self, mention: &Mention<'a>, id: ClaimId, rival: ClaimId) {
        let turn = mention.turn;
        let closes =
            turn.says(&RULES) && !turn.says(&DEFERS) && !mention.proposed && !mention.opinion;
        let corrects = closes || CHANGE.is_match(&mention.clause().shape) && !mention.opinion;
        if let Some(contest) = self.contest_of(rival).filter(|_| self.is_contested(rival) || closes)
        {
            let sides = self.contests[contest].sides;
            match sides.iter().position(|side| self.ledger[*side].speaker == turn.speaker) {
                _ if mention.proposed => return,
                // A side that only shifts its offer keeps the argument going.
                Some(own) if !corrects => {
                    self.ledger.supersede(id, sides[own]);
                    self.contests[contest].sides = [sides[1 - own], id];
                    self.argue(contest, turn);
                }
                // A third view settles nothing, and a dispute holds only two.
                None if mention.dissents && !closes => {
                    self.ledger[id].standing = Standing::Rejected
                }
                _ => self.settle(contest, id),
            }
            return;
        }
        let other: &Claim = &self.ledger[rival];
        let contested = other.speaker != turn.speaker && !closes;
        let answers_view = contested && (other.opinion || other.touched == turn.index);
        let both_opine =
            other.opinion && mention.opinion && other.standing == Standing::Held && !corrects;
        if let Some(contest) = self.contest_of(rival) {
            self.contests[contest].heat = Heat::Settled;
        }
        // Answering a view, without a word of correction, is taking a view.
        self.ledger[id].opinion |= answers_view && !mention.changes;
        if !mention.proposed {
            self.ledger.accept(id);
        }
        if contested {
            let argued = both_opine || mention.dissents;
            self.open_contest(rival, id, if argued { Heat::Argued } else { Heat::Quiet });
        }
    }

    /// The action whose deadline a date without an owner in its clause is: "need it by Friday".
    fn action_due(&self, mention: &Mention) -> Option<ClaimId> {
        if !mention.measure.is_date() || mention.proposed {
            return None;
        }
        let asked = self
            .pending(mention.turn)
            .any(|(_, ask)| ask.takes(&mention.measure) && ask.subject.is_none());
        let mut actions =
            self.ledger.recent().filter(|(_, claim)| claim.is(Kind::Action, Standing::Held));
        let found = match mention.subject().filter(|_| !mention.refers_back()) {
            Some(_) => actions.find(|(_, action)| {
                mention.terms.within(&action.terms)
                    && (mention.deadline || action.due.is_some() && mention.changes)
            }),
            None => actions.next().filter(|(_, action)| {
                let age = mention.turn.index - action.touched;
                age <= 2 && (mention.deadline || asked)
                    || age == 0 && action.due.is_none() && mention.clause().terms.is_empty()
            }),
        };
        found.map(|(id, _)| id)
    }
}
