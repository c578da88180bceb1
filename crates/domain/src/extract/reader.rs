//! One pass over the turns. Each kind of fact has its rules in a module of its own.

use super::asks::Ask;
use super::contests::Contest;
use super::cue::cues;
use super::ledger::{ClaimId, Ledger, Standing};
use super::options::Shortlist;
use super::stance::{self, RETRACTS, Stance};
use super::ties::{self, Tie};
use super::turn::Turn;
use super::vocabulary::Vocabulary;
use super::words::Terms;
use crate::facts::{Kind, Question};

/// How many turns a yes or a no reaches back.
const REACTION_TURNS: usize = 4;

cues! {
    /// Turns a question on what was just said.
    ABOUT_THAT = r"[这那]|算[了上进]|含|便宜|\b(?:that|it|those|include\w*|sure|did you|cheaper)\b";
}

pub struct Reader<'a> {
    pub turns: &'a [Turn<'a>],
    pub vocabulary: Vocabulary,
    /// How each turn is tied to the work.
    pub ties: Vec<Tie>,
    pub ledger: Ledger<'a>,
    pub asks: Vec<Ask<'a>>,
    pub contests: Vec<Contest>,
    pub shortlist: Option<Shortlist>,
    /// An action that its owner has asked to be rid of, and when.
    pub released: Option<(ClaimId, usize)>,
    /// Matters put off with no sides taken.
    pub postponed: Vec<(usize, Question)>,
    /// The stance of the turn being read.
    pub stance: Stance,
}

impl<'a> Reader<'a> {
    pub fn read(turns: &'a [Turn<'a>]) -> Self {
        let vocabulary = Vocabulary::of(turns);
        let mut reader = Self {
            turns,
            ties: ties::all(turns, &vocabulary),
            vocabulary,
            ledger: Ledger::default(),
            asks: Vec::new(),
            contests: Vec::new(),
            shortlist: None,
            released: None,
            postponed: Vec::new(),
            stance: Stance::Neutral,
        };
        turns.iter().for_each(|turn| reader.read_turn(turn));
        reader
    }

    fn read_turn(&mut self, turn: &'a Turn<'a>) {
        self.stance = stance::of(turn);
        self.react(turn);
        self.query(turn);
        self.follow_contests(turn);
        if turn.says(&RETRACTS) {
            self.retract(turn);
        }
        let first_claim = self.ledger.claims.len();
        let process = self.read_process(turn);
        let mut action = None;
        for (at, clause) in turn.work() {
            let before = self.ledger.claims.len();
            if process.contains(&at) {
                continue;
            }
            let assigned = self.read_action(turn, at);
            action = assigned.or(action.filter(|_| {
                clause.terms.len() <= 2
                    || clause.shape.starts_with('\x02') && clause.shape.contains('前')
            }));
            self.read_figures(turn, at, action);
            if !self.read_pick(turn, at) && assigned.is_none() {
                let has_figure = self.ledger.claims.len() > before;
                if !self.read_choice(turn, at, has_figure) && !has_figure {
                    self.read_note(turn, at);
                }
            }
            self.read_ask(turn, at);
        }
        self.read_shortlist(turn, first_claim);
        self.read_pushback(turn, first_claim);
        self.read_deferral(turn);
        self.note_answers(turn);
    }

    /// Applies a yes or a no to what it answers.
    fn react(&mut self, turn: &'a Turn<'a>) {
        if self.stance == Stance::Neutral {
            return;
        }
        self.react_to_contest(turn);
        let by_others = self.ledger.recent().filter(|(_, claim)| {
            let in_reach = match turn.replies_to {
                Some(answered) => claim.touched == answered || claim.turn == answered,
                None => turn.index - claim.touched <= REACTION_TURNS,
            };
            in_reach && claim.speaker != turn.speaker && claim.fact.kind != Kind::Action
        });
        let Some(latest) = by_others.clone().map(|(_, claim)| claim.touched).max() else { return };
        let answered =
            by_others.filter(|(id, claim)| claim.touched == latest && !self.is_shortlisted(*id));
        let answered: Vec<_> = answered.map(|(id, _)| id).collect();
        let terms = turn.terms();
        for id in answered {
            let contested = self.is_contested(id);
            let claim = &mut self.ledger[id];
            let at_once = turn.index - latest <= 2 || turn.replies_to.is_some();
            let direct = at_once || terms.touches(&claim.context);
            let proposed = claim.standing == Standing::Proposed;
            match self.stance {
                // A view that meets a no has started an argument, and is not over yet.
                Stance::Rejects if claim.opinion => claim.doubted = true,
                Stance::Rejects
                    if proposed || claim.tentative && at_once && claim.replaces.is_empty() =>
                {
                    claim.standing = Standing::Rejected
                }
                Stance::Rejects => claim.doubted |= at_once,
                _ if proposed && direct && !contested && !claim.one_of_two => {
                    self.ledger.accept(id)
                }
                _ => {}
            }
        }
    }

    /// A complaint or a question in reply unsettles a figure, and lends it words by which later
    /// talk may come back to it.
    fn query(&mut self, turn: &Turn) {
        let puzzled = turn.message.text.starts_with(['?', '？'])
            || turn.work().any(|(_, clause)| clause.asks && ABOUT_THAT.is_match(&clause.shape));
        let objects = self.stance != Stance::Accepts && (puzzled || stance::finds_fault(turn));
        if !objects || turn.work().any(|(_, clause)| clause.has_figures()) {
            return;
        }
        let answered = turn.replies_to.or(turn.index.checked_sub(1));
        let figures = self.ledger.recent().filter(|(_, claim)| {
            Some(claim.touched) == answered
                && claim.speaker != turn.speaker
                && claim.measure.is_some()
        });
        for id in figures.map(|(id, _)| id).collect::<Vec<_>>() {
            let claim = &mut self.ledger[id];
            claim.queried = true;
            claim.context = Terms::union([&claim.context, &turn.terms()]);
        }
    }

    /// "Never mind" drops what the speaker has just put forward.
    fn retract(&mut self, turn: &Turn) {
        let own = self.ledger.recent().filter(|(_, claim)| {
            let light = claim.tentative || claim.opinion || claim.standing == Standing::Proposed;
            claim.speaker == turn.speaker
                && turn.index - claim.turn <= REACTION_TURNS
                && light
                && claim.is_live()
        });
        for id in own.map(|(id, _)| id).collect::<Vec<_>>() {
            self.ledger[id].standing = Standing::Rejected;
        }
    }

    /// The turns before this one, nearest first.
    pub fn earlier(
        &self,
        turn: &Turn,
        count: usize,
    ) -> impl Iterator<Item = &'a Turn<'a>> + use<'a> {
        self.turns[..turn.index].iter().rev().take(count)
    }
}
