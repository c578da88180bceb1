//! Two people's values for one thing: who gives way, or whether it stays open.

use super::cue::cues;
use super::ledger::ClaimId;
use super::reader::Reader;
use super::stance::{DEFERS, INSISTS, Stance};
use super::turn::Turn;
use super::words::Terms;
use crate::facts::{Kind, Source};

const RECENT_CONTESTS: usize = 12;
/// How many turns an argument stays the thing that "it" means.
pub const ARGUMENT_TURNS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heat {
    Settled,
    /// A second value that nobody has objected to, so it stands as a correction.
    Quiet,
    Argued,
    Deferred,
}

pub struct Contest {
    /// The earlier claim, then the later.
    pub sides: [ClaimId; 2],
    pub heat: Heat,
    pub touched: usize,
    pub decider: Option<String>,
    pub deferral: Option<Source>,
}

cues! {
    /// Takes back the agreement before it.
    YET = r"^(?:但|不过|可是|but\b)";
}

impl<'a> Reader<'a> {
    pub fn open_contest(&mut self, earlier: ClaimId, later: ClaimId, heat: Heat) {
        let touched = self.ledger[later].turn;
        self.contests.push(Contest {
            sides: [earlier, later],
            heat,
            touched,
            decider: None,
            deferral: None,
        });
    }

    pub fn recent_contests(&self) -> impl Iterator<Item = (usize, &Contest)> {
        self.contests.iter().enumerate().rev().take(RECENT_CONTESTS)
    }

    /// The unsettled contest in which this claim is a side.
    pub fn contest_of(&self, id: ClaimId) -> Option<usize> {
        let mut unsettled =
            self.recent_contests().filter(|(_, contest)| contest.heat > Heat::Settled);
        unsettled.find(|(_, contest)| contest.sides.contains(&id)).map(|(at, _)| at)
    }

    pub fn is_contested(&self, id: ClaimId) -> bool {
        self.contest_of(id).is_some_and(|at| self.contests[at].heat >= Heat::Argued)
    }

    pub fn argue(&mut self, contest: usize, turn: &Turn) {
        let contest = &mut self.contests[contest];
        (contest.heat, contest.touched) = (contest.heat.max(Heat::Argued), turn.index);
    }

    /// The winner may be a side, or a third value that replaces both.
    pub fn settle(&mut self, contest: usize, winner: ClaimId) {
        self.contests[contest].heat = Heat::Settled;
        for side in self.contests[contest].sides {
            self.ledger.supersede(winner, side);
        }
    }

    /// Talk of its subject keeps an argument in mind, and insisting heats it.
    pub fn follow_contests(&mut self, turn: &Turn) {
        let terms = turn.terms();
        let spoken_of = self.recent_contests().find(|(_, contest)| {
            contest.heat > Heat::Settled && terms.touches(&self.ledger[contest.sides[0]].terms)
        });
        let Some((at, contest)) = spoken_of else { return };
        let is_side = contest.sides.iter().any(|id| self.ledger[*id].speaker == turn.speaker);
        if contest.heat > Heat::Quiet || is_side && turn.says(&INSISTS) {
            self.argue(at, turn);
        }
    }

    /// Whoever answers a rival view without giving way keeps the argument going.
    pub fn read_pushback(&mut self, turn: &Turn, first_claim: ClaimId) {
        let Some((at, contest)) = self.recent_contests().next() else { return };
        let [first, second] = contest.sides.map(|id| &self.ledger[id]);
        let answers = first.speaker == turn.speaker
            && (1..=2).contains(&(turn.index - second.turn.min(turn.index)));
        let moves_on = self.ledger.claims[first_claim..]
            .iter()
            .any(|claim| claim.fact.kind == Kind::Action)
            || turn.work().all(|(_, clause)| clause.terms.is_empty() && clause.values.is_empty());
        let of_views = first.opinion
            || second.opinion
                && (second.touched == turn.index
                    || turn.terms().touches(&Terms::union([&first.context, &second.context])));
        if contest.heat == Heat::Quiet
            && answers
            && of_views
            && !moves_on
            && self.stance == Stance::Neutral
        {
            self.argue(at, turn);
        }
    }

    pub fn react_to_contest(&mut self, turn: &Turn) {
        let reach = if self.stance == Stance::Concedes { ARGUMENT_TURNS } else { 3 };
        let in_reach = self.recent_contests().find(|(_, contest)| {
            let replied =
                contest.sides.iter().any(|id| Some(self.ledger[*id].turn) == turn.replies_to);
            contest.heat > Heat::Settled && (replied || turn.index - contest.touched <= reach)
        });
        let Some((at, &Contest { sides, heat, touched, .. })) = in_reach else { return };
        let own = sides.iter().position(|id| self.ledger[*id].speaker == turn.speaker);
        let newest = self.ledger.claims.last().is_none_or(|claim| claim.turn <= touched);
        let yields = !turn.says(&DEFERS) && !turn.says(&YET) && heat != Heat::Deferred;
        match (self.stance, own) {
            (Stance::Rejects, Some(0)) if self.ledger[sides[1]].only_floated => {
                self.contests[at].heat = Heat::Settled
            }
            (Stance::Rejects, Some(_)) if newest => self.argue(at, turn),
            (Stance::Concedes, Some(own)) if yields => self.settle(at, sides[1 - own]),
            (Stance::Accepts, Some(0))
                if yields && newest && (heat == Heat::Quiet || turn.index - touched == 1) =>
            {
                self.settle(at, sides[1]);
            }
            _ => {}
        }
    }
}
