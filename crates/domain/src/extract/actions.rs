//! Actions and their owners, through volunteering, assignment and hand-over.

use super::cue::cues;
use super::ledger::{Claim, ClaimId, Standing};
use super::phrase;
use super::reader::Reader;
use super::stance::DEFERS;
use super::turn::Turn;
use super::wording::{Phrase, capitalized};
use super::words::Terms;
use super::work::{self, Actor, Commitment, Work};
use crate::facts::{Fact, Kind};

/// How many turns an offer of work stays open.
const OFFER_TURNS: usize = 6;

cues! {
    RELEASES = r"顾不[上过]|[做弄去搞干跟盯接来写跑办管]不[了完成动过]|排不开|忙不[过完]|没[空时]|抽不[出开]|走不开|来不及|分身|请假|出差|谁[能来]?[接替帮]|换个?人|
        \b(?:can't (?:do|take|make|cover|get to|manage|handle|finish)|won't (?:be able|have time|get to|make)|swamped|slammed|no (?:time|bandwidth|capacity)|
        on leave|off sick|take over|(?:someone|anyone) (?:else )?(?:take|cover|pick|grab)|have to drop|hand (?:off|over))\b";
}

impl<'a> Reader<'a> {
    /// The action that the clause creates, hands over or confirms.
    pub fn read_action(&mut self, turn: &'a Turn<'a>, at: usize) -> Option<ClaimId> {
        if RELEASES.is_match(&turn.clauses[at].shape) {
            let terms = turn.terms();
            let own = self
                .actions()
                .filter(|(_, action)| action.fact.owner.as_deref() == Some(turn.speaker));
            let meant = own.max_by_key(|(id, action)| (action.terms.shared(&terms), *id));
            self.released = meant.map(|(id, _)| (id, turn.index)).or(self.released);
            if turn.clauses[at].is_chinese() {
                return None;
            }
        }
        let commitment = work::commitment(turn, at)?;
        // "I'll ask the board" puts a matter off, and is no job.
        let beside = &turn.clauses
            [at..turn.clauses.len().min(at + 1 + usize::from(commitment.actor == Actor::Speaker))];
        if beside.iter().any(|clause| DEFERS.is_match(&clause.shape)) {
            return None;
        }
        let owner = match commitment.actor {
            Actor::Speaker => turn.speaker,
            Actor::Named(name) => name,
            Actor::Addressee => self.addressee(turn, at)?,
        };
        // After "I can't do the permit", a job with no name of its own is the permit.
        let just_released =
            self.released.is_some_and(|(_, when)| when == turn.index) && owner != turn.speaker;
        match commitment.work.as_ref().filter(|work| work.from == at || !just_released) {
            Some(work) => {
                Some(self.assign_named(turn, (turn, at), owner, work, commitment.takes_over))
            }
            None => self.assign_implied(turn, at, owner, &commitment),
        }
    }

    fn actions(&self) -> impl Iterator<Item = (ClaimId, &Claim<'a>)> {
        self.ledger.recent().filter(|(_, claim)| claim.is(Kind::Action, Standing::Held))
    }

    /// Whom 你 or "you" means.
    fn addressee(&self, turn: &'a Turn<'a>, at: usize) -> Option<&'a str> {
        let nearest_first =
            turn.clauses[..=at].iter().rev().chain(turn.clauses[at + 1..].iter().take(1));
        let called = nearest_first.filter_map(|clause| {
            let (span, name) = clause.names.first()?;
            let vocative = phrase::trimmed(clause).start >= span.start
                || span.end == clause.text.len()
                || clause.text[span.clone()].starts_with('@');
            vocative.then_some(*name)
        });
        let answered = turn.replies_to.map(|index| self.turns[index].speaker);
        let last = self
            .earlier(turn, 4)
            .filter(|earlier| !earlier.is_casual())
            .map(|earlier| earlier.speaker);
        called.chain(answered).chain(last).find(|name| *name != turn.speaker)
    }

    /// `said` is the turn and clause that name the work, which may come before `turn`.
    fn assign_named(
        &mut self,
        turn: &Turn,
        (said, at): (&'a Turn<'a>, usize),
        owner: &str,
        work: &Work,
        takes_over: bool,
    ) -> ClaimId {
        let terms = Terms::of(&work.subject);
        let released =
            self.released.filter(|(_, when)| turn.index - when <= OFFER_TURNS).map(|(id, _)| id);
        let same_job = self.ledger.about(Kind::Action, &terms).filter(|(id, action)| {
            let up_for_it = takes_over || released == Some(*id);
            let same_owner = action.fact.owner.as_deref() == Some(owner);
            action.is(Kind::Action, Standing::Held)
                && (action.turn < turn.index || same_owner)
                && (terms.within(&action.terms)
                    || (up_for_it || same_owner) && terms.resembles(&action.terms)
                    || up_for_it && abbreviates(&work.subject, &action.fact.subject))
        });
        if let Some((id, _)) =
            same_job.max_by_key(|(id, action)| (terms.shared(&action.terms), *id))
            && !self.give_up_part(id, owner, &terms)
        {
            return self.hand_over(said, at, owner, id);
        }
        let offer = self.pending(turn).find(|(_, ask)| {
            !ask.answered
                && ask
                    .work
                    .as_ref()
                    .is_some_and(|offered| Terms::of(&offered.subject).touches(&terms))
        });
        if let Some((offer, _)) = offer {
            self.asks[offer].answered = true;
        }
        self.ledger.add(action(said, work.from, at, owner, work))
    }

    /// When someone takes one half of 问卷和招募页, the other half stays with its owner.
    fn give_up_part(&mut self, id: ClaimId, taker: &str, taken: &Terms) -> bool {
        let action = &mut self.ledger[id];
        let whole = action.fact.value.clone();
        let Some((first, second)) = whole.split_once('和').or_else(|| whole.split_once(" and "))
        else {
            return false;
        };
        let kept = match [first, second].map(|part| Terms::of(part).touches(taken)) {
            _ if action.fact.owner.as_deref() == Some(taker) => return false,
            [true, false] => second,
            [false, true] => first,
            _ => return false,
        };
        action.fact.text = action.fact.text.replace(&whole, kept);
        (action.fact.subject, action.fact.value, action.terms) =
            (capitalized(kept), kept.to_owned(), Terms::of(kept));
        true
    }

    /// 我来 answers the latest offer of work, or takes over what someone has let go.
    fn assign_implied(
        &mut self,
        turn: &'a Turn<'a>,
        at: usize,
        owner: &str,
        commitment: &Commitment,
    ) -> Option<ClaimId> {
        let offer = self.pending(turn).find(|(_, ask)| ask.work.is_some() && !ask.answered);
        let released = self.released.filter(|(id, when)| {
            let action = &self.ledger[*id];
            turn.index - when <= OFFER_TURNS
                && action.is_live()
                && action.fact.owner.as_deref() != Some(owner)
        });
        if let Some((id, when)) = released
            && offer.is_none_or(|(_, ask)| ask.turn.index <= when)
        {
            if let Some((offer, _)) = offer.filter(|(_, ask)| ask.turn.index == when) {
                self.asks[offer].answered = true;
            }
            return Some(self.hand_over(turn, at, owner, id));
        }
        if let Some((offer, ask)) = offer {
            let (asked, asked_at, work) = (ask.turn, ask.at, ask.work.clone()?);
            self.asks[offer].answered = true;
            let id = self.assign_named(turn, (asked, asked_at), owner, &work, false);
            self.ledger.confirm(id, turn, turn.quote(at, at));
            return Some(id);
        }
        let Some((id, last)) = self.actions().max_by_key(|(id, action)| (action.touched, *id))
        else {
            return self.assign_mentioned(turn, at, owner);
        };
        let same_owner = last.fact.owner.as_deref() == Some(owner);
        if turn.index - last.touched <= 2
            && (same_owner || commitment.takes_over && last.turn < turn.index)
        {
            return Some(self.hand_over(turn, at, owner, id));
        }
        self.assign_mentioned(turn, at, owner)
    }

    /// "The permit still needs filing." "I'll do it."
    fn assign_mentioned(&mut self, turn: &'a Turn<'a>, at: usize, owner: &str) -> Option<ClaimId> {
        let here =
            turn.work().rev().filter(|(before, _)| *before < at).map(|(before, _)| (turn, before));
        let previous = self
            .earlier(turn, 2)
            .flat_map(|earlier| earlier.work().rev().map(move |(at, _)| (earlier, at)));
        let (said, said_at, subject) = here.chain(previous).find_map(|(said, at)| {
            let clause = &said.clauses[at];
            let need = NEEDED.find(&clause.shape)?;
            let subject = phrase::last(clause, 0..need.start())
                .or_else(|| phrase::first(clause, need.end()..clause.text.len()));
            Some((said, at, subject?))
        })?;
        let id =
            self.assign_named(turn, (said, said_at), owner, &Work::named(subject, said_at), false);
        self.ledger.confirm(id, turn, turn.quote(at, at));
        Some(id)
    }

    /// Gives an action to `owner`, with its deadline. For its present owner that only confirms it.
    fn hand_over(&mut self, turn: &'a Turn<'a>, at: usize, owner: &str, id: ClaimId) -> ClaimId {
        if self.ledger[id].fact.owner.as_deref() == Some(owner) {
            self.ledger.confirm(id, turn, turn.quote(at, at));
            return id;
        }
        let old = &self.ledger[id];
        let mut fact = old.fact.clone();
        fact.text = fact.text.replacen(fact.owner.as_deref().unwrap_or_default(), owner, 1);
        fact.owner = Some(owner.to_owned());
        fact.sources.truncate(1);
        let mut claim = Claim::new(turn, fact, turn.quote(at, at));
        (claim.due, claim.language) = (old.due, old.language);
        let new = self.ledger.add(claim);
        self.ledger.supersede(new, id);
        self.released = None;
        new
    }
}

cues! {
    NEEDED = r"还没|需要|还[得要差缺]|得|要|\b(?:still )?(?:needs?|ha(?:s|ve) to)\b(?: to)?";
}

fn action<'a>(turn: &Turn<'a>, from: usize, at: usize, owner: &str, work: &Work) -> Claim<'a> {
    let source = turn.quote(from, at);
    let text = match &work.doing {
        Some(doing) => Phrase::Will(owner, doing),
        None => Phrase::Owns(owner, &work.thing),
    };
    let clause = &turn.clauses[at];
    let typed = Some(work.thing.as_str()).filter(|thing| source.quote.contains(thing));
    let value = phrase::clipped(typed.unwrap_or(clause.text));
    let mut fact =
        Fact::new(Kind::Action, &capitalized(&work.subject), value, &text.say(turn.language));
    fact.owner = Some(owner.to_owned());
    Claim::new(turn, fact, source)
}

/// JDs for "job descriptions".
fn abbreviates(short: &str, long: &str) -> bool {
    let initials: String = long.split(' ').filter_map(|word| word.chars().next()).collect();
    let short = short.trim_end_matches('s');
    short.len() >= 2 && initials.to_lowercase().contains(&short.to_lowercase())
}
