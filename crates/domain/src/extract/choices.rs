//! Decisions that are no figure: things chosen, proposed, argued for or ruled out.

use std::ops::Range;

use super::asks::Want;
use super::choosing::{Force, WHICH, floated, parse};
use super::contests::Heat;
use super::cue::cues;
use super::ledger::{Claim, ClaimId, Standing};
use super::reader::Reader;
use super::stance::{DEFERS, REJECTS, Stance};
use super::turn::Turn;
use super::wording::{Phrase, capitalized};
use super::words::Terms;
use super::{phrase, reasons};
use crate::facts::{Fact, Kind};

const RIVAL_TURNS: usize = 5;

cues! {
    RULED_OUT = r"(?:先|暂时?|这[期次版]|就|都|也)*(?<zh>不[做搞办加]了?|不考虑了?|砍掉|取消了?)$|\b(?<en>out of scope|off the table|cancelled|canceled|dropped)$";
}

impl<'a> Reader<'a> {
    /// Returns whether the clause states or proposes a decision.
    pub fn read_choice(&mut self, turn: &'a Turn<'a>, at: usize, has_figure: bool) -> bool {
        let clause = &turn.clauses[at];
        if DEFERS.is_match(&clause.shape) || self.read_ruled_out(turn, at) {
            return true;
        }
        let after_refusal = self.ledger.recent().take(3).any(|(_, claim)| {
            claim.is(Kind::Decision, Standing::Rejected) && turn.index - claim.turn <= 3
        });
        let Some((force, subject, value)) =
            parse(clause).or_else(|| floated(clause, after_refusal)).filter(|_| !has_figure)
        else {
            return false;
        };
        let terms = Terms::of(&clause.text[value.clone()]);
        if let Some(same) = self.same_choice(&terms) {
            self.restate(turn, at, same, force, subject);
            return true;
        }
        let rival = self.rival_choice(turn, subject.as_deref(), force);
        let asked = self.pending(turn).find(|(_, ask)| {
            matches!(ask.want, Want::Other | Want::Topic)
                && ask.turn.index < turn.index
                && WHICH.is_match(&ask.turn.clauses[ask.at].shape)
        });
        let asked = asked.and_then(|(_, ask)| ask.subject.clone());
        let answers = asked.is_some()
            || self.earlier(turn, 1).any(|last| last.says(&REJECTS))
            || rival.is_some_and(|id| self.ledger[id].standing == Standing::Rejected)
            || turn.says(&REJECTS);
        if force == Force::Named
            || force == Force::Told && (!answers || value.end + " then".len() < clause.text.len())
        {
            return false;
        }
        let inherited = rival.map(|id| self.ledger[id].fact.subject.clone());
        let in_own_words = subject.is_some() && force == Force::Decided;
        let subject = subject.or(asked).or(inherited).or_else(|| {
            phrase::heading(&turn.clauses[at.checked_sub(1)?]).filter(|_| !turn.says(&REJECTS))
        });
        let mut claim = decision(turn, at, subject.as_deref(), value);
        if let Some(statement) = phrase::statement(clause).filter(|_| in_own_words) {
            claim.fact.text = statement;
        }
        (claim.opinion, claim.rival, claim.standing) =
            (force == Force::Opinion, rival, Standing::Proposed);
        let id = self.ledger.add(claim);
        match (force, rival) {
            (Force::Decided | Force::Told, _) => self.decide(turn, at, id),
            (Force::Opinion, Some(rival))
                if self.ledger[rival].speaker != turn.speaker && self.ledger[rival].is_live() =>
            {
                self.open_contest(rival, id, Heat::Quiet)
            }
            _ => {}
        }
        true
    }

    fn decide(&mut self, turn: &Turn, at: usize, id: ClaimId) {
        let contest = self.contest_of(id).or_else(|| self.contest_of(self.ledger[id].rival?));
        self.ledger.accept(id);
        if let Some(contest) = contest {
            self.settle(contest, id);
        }
        // The ruling often names what the views before it were about.
        let subject = self.ledger[id].fact.subject.clone();
        for old in self.ledger[id].replaces.clone() {
            super::figures::rename(&mut self.ledger[old], &subject);
        }
        if self.ledger[id].turn == turn.index {
            reasons::attach(&mut self.ledger[id].fact, turn, at);
        }
    }

    fn same_choice(&self, value: &Terms) -> Option<ClaimId> {
        let mut choices =
            self.ledger.recent().filter(|(_, claim)| claim.fact.kind == Kind::Decision);
        let same = choices.find(|(_, claim)| {
            let other = Terms::of(&claim.fact.value);
            value.within(&other) || other.within(value)
        });
        same.map(|(id, _)| id)
    }

    fn restate(
        &mut self,
        turn: &Turn,
        at: usize,
        id: ClaimId,
        force: Force,
        subject: Option<String>,
    ) {
        self.ledger.confirm(id, turn, turn.quote(at, at));
        match (force, self.contest_of(id)) {
            (Force::Decided | Force::Told | Force::Named, _) => {
                if let Some(subject) = subject {
                    super::figures::rename(&mut self.ledger[id], &subject);
                }
                self.decide(turn, at, id);
            }
            (Force::Opinion, Some(contest)) => self.argue(contest, turn),
            _ => {}
        }
    }

    /// The choice with the same subject, or the one just put forward.
    fn rival_choice(&self, turn: &Turn, subject: Option<&str>, force: Force) -> Option<ClaimId> {
        let terms = Terms::of(subject.unwrap_or_default());
        let mut choices = self.ledger.about(Kind::Decision, &terms).filter(|(id, claim)| {
            claim.fact.kind == Kind::Decision
                && claim.standing != Standing::Superseded
                && claim.turn < turn.index
                && !self.is_shortlisted(*id)
        });
        let rival = choices.find(|(_, claim)| {
            let nearby =
                turn.index - claim.touched <= RIVAL_TURNS && claim.standing != Standing::Held;
            let opposed = force == Force::Opinion && claim.speaker != turn.speaker;
            terms.within(&claim.terms) || nearby && (terms.is_empty() || opposed)
        });
        rival.map(|(id, _)| id)
    }

    /// "付费的不做", or a plain 不做 in answer to a question.
    fn read_ruled_out(&mut self, turn: &'a Turn<'a>, at: usize) -> bool {
        let clause = &turn.clauses[at];
        let Some(found) =
            RULED_OUT.captures(&clause.shape).filter(|_| !clause.asks && !clause.has_figures())
        else {
            return false;
        };
        let Some((cue, verdict)) = found.get(0).zip(found.name("zh").or(found.name("en"))) else {
            return false;
        };
        let local = phrase::last(clause, 0..cue.start());
        let proposal = self.ledger.recent().find(|(_, claim)| {
            let named = local
                .as_ref()
                .is_none_or(|local| Terms::of(local).touches(&Terms::of(&claim.fact.value)));
            claim.fact.kind == Kind::Decision
                && claim.standing != Standing::Superseded
                && turn.index - claim.touched <= RIVAL_TURNS
                && named
                && (local.is_some() || claim.standing == Standing::Rejected)
        });
        let (refused, proposed) =
            proposal.map(|(id, claim)| (id, claim.fact.value.clone())).unzip();
        let asked = self
            .pending(turn)
            .next()
            .filter(|_| self.stance == Stance::Rejects)
            .and_then(|(_, ask)| ask.subject.clone());
        let Some(subject) = proposed.or(local).or(asked) else { return false };
        if let Some(refused) = refused {
            self.ledger[refused].standing = Standing::Rejected;
        }
        let mut claim = decision(turn, at, Some(&subject), verdict.range());
        reasons::attach(&mut claim.fact, turn, at);
        self.ledger.add(claim);
        true
    }
}

pub fn decision<'a>(
    turn: &Turn<'a>,
    at: usize,
    subject: Option<&str>,
    value: Range<usize>,
) -> Claim<'a> {
    let value = phrase::clipped(&turn.clauses[at].text[value]);
    let subject = subject.map_or_else(|| Phrase::Choice.say(turn.language), capitalized);
    let text = Phrase::Pair(&subject, value).say(turn.language);
    Claim::new(turn, Fact::new(Kind::Decision, &subject, value, &text), turn.quote(at, at))
}
