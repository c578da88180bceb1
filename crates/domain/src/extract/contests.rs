//! Two people's values for one thing: who gives way, or whether it stays open.

use super::cue::cues;
use super::ledger::{ClaimId, Standing};
use super::phrase;
use super::reader::Reader;
use super::stance::{DEFERS, INSISTS, Stance};
use super::turn::Turn;
use super::wording::{Phrase, capitalized};
use super::words::Terms;
use crate::facts::{Kind, Question, Source};

const RECENT_CONTESTS: usize = 12;
/// How many turns an argument stays the thing that "it" means.
const ARGUMENT_TURNS: usize = 12;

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
    touched: usize,
    pub decider: Option<String>,
    pub deferral: Option<Source>,
}

cues! {
    DECIDER = r"[等让请找由给]到?(?<zh><who>|老板娘?|领导|[一-龥](?:总|院长|校长|主任|经理)|董事会|管理层|总部|甲方|客户)|(?<name><who>)(?:来|'s call| will| can| to| decides|拍板|定)|
        \b(?:to|for|until|ask|with|let) (?<en><who>|the (?:board|execs?|exec \w+|ceo|cfo|coo|cto|director|client|owners?|committee|trustees|partners))\b?";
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

    fn recent_contests(&self) -> impl Iterator<Item = (usize, &Contest)> {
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

    /// "Let's park it" leaves open the argument that it names, or else the last one.
    pub fn read_deferral(&mut self, turn: &'a Turn<'a>) {
        let Some((at, clause)) =
            turn.work().find(|(_, clause)| !clause.asks && DEFERS.is_match(&clause.shape))
        else {
            return;
        };
        let terms = turn.terms();
        let named = self.recent_contests().filter(|(_, contest)| {
            let sides = contest.sides.map(|id| &self.ledger[id]);
            let is_named = sides.iter().any(|side| {
                let value = Terms::of(&side.fact.value);
                clause.terms.touches(&side.terms)
                    || contest.heat > Heat::Settled
                        && (terms.touches(&side.terms) || terms.touches(&value))
            });
            is_named && sides.iter().any(|side| side.standing != Standing::Superseded)
        });
        let named = named.max_by_key(|(at, contest)| (contest.heat.min(Heat::Argued), *at));
        let last = self.recent_contests().find(|(_, contest)| {
            let reach =
                if contest.heat == Heat::Quiet { ARGUMENT_TURNS / 2 } else { ARGUMENT_TURNS };
            contest.heat > Heat::Settled && turn.index - contest.touched <= reach
        });
        let found = named.or(last).map(|(at, _)| at).or_else(|| self.unnoticed_contest(turn));
        let decider = turn.work().find_map(|(_, clause)| {
            let groups = DECIDER.captures(&clause.shape)?;
            let span = groups.iter().skip(1).flatten().next()?.range();
            let member = clause.names.iter().find(|(name, _)| name.start == span.start);
            Some(member.map_or(&clause.text[span], |(_, name)| name).to_owned())
        });
        match found {
            Some(found) => {
                let contest = &mut self.contests[found];
                (contest.heat, contest.touched) = (Heat::Deferred, turn.index);
                contest.decider = decider.or(contest.decider.take());
                contest.deferral.get_or_insert_with(|| turn.quote(at, at));
            }
            None => self.postpone(turn, at, decider),
        }
    }

    /// A deferral shows that there was an argument, even where the two subjects did not match.
    fn unnoticed_contest(&mut self, turn: &Turn) -> Option<usize> {
        let (earlier, later) = self.opposed_claims(turn)?;
        self.open_contest(earlier, later, Heat::Deferred);
        Some(self.contests.len() - 1)
    }

    fn opposed_claims(&self, turn: &Turn) -> Option<(ClaimId, ClaimId)> {
        let stated = self.ledger.recent().filter(|(_, claim)| {
            turn.index - claim.touched <= ARGUMENT_TURNS
                && claim.is_live()
                && (claim.measure.is_some() || claim.opinion || claim.fact.kind == Kind::Decision)
        });
        let pairs = stated.clone().flat_map(|(later, second)| {
            stated.clone().filter_map(move |(earlier, first)| {
                let alike = match (&first.measure, &second.measure) {
                    (Some(one), Some(other)) => {
                        one.comparable(other) && one.near(other, 4.0) && !one.equals(other)
                    }
                    _ => {
                        first.opinion && second.opinion
                            || first.measure.is_none() && second.measure.is_none()
                    }
                };
                let argued = first.opinion
                    || second.opinion
                    || first.terms.touches(&second.context)
                    || second.terms.touches(&first.context);
                let close = earlier < later
                    && second.turn - first.turn <= 5
                    && turn.index - second.touched <= 8;
                (alike && close && argued && first.speaker != second.speaker)
                    .then_some((earlier, later))
            })
        });
        let terms = turn.terms();
        pairs.take(RECENT_CONTESTS).max_by_key(|(earlier, later)| {
            let sides = [&self.ledger[*earlier], &self.ledger[*later]];
            let weight = sides
                .map(|side| usize::from(side.opinion) + usize::from(terms.touches(&side.context)));
            (weight[0] + weight[1], *later, *earlier)
        })
    }

    fn postpone(&mut self, turn: &Turn, at: usize, decider: Option<String>) {
        let clause = &turn.clauses[at];
        let Some(cue) = UNDECIDED.find(&clause.shape).map(|cue| cue.start()) else { return };
        if let Some(subject) =
            phrase::last(clause, 0..cue).filter(|_| phrase::statement(clause).is_some())
        {
            let text = Phrase::Undecided(&capitalized(&subject)).say(turn.language);
            let question =
                Question { text, facts: Vec::new(), decider, sources: vec![turn.quote(at, at)] };
            self.postponed.push((turn.index, question));
        }
    }
}

cues! {
    UNDECIDED = r"待定|待议|没定|未定|先不定|\b(?:unresolved|undecided|tbd|tbc|not (?:yet )?decided|still open)\b";
    /// Takes back the agreement before it.
    YET = r"^(?:但|不过|可是|but\b)";
}
