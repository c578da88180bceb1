//! Which earlier claim a value repeats or replaces.

use super::likeness::{NEARBY_TURNS, PRICE, RECENT_TURNS, Setting, by_size, by_words};
use super::mention::{self, CHANGE, Mention};
use crate::extract::cue::cues;
use crate::extract::ledger::{Claim, ClaimId, Standing};
use crate::extract::measure::{Measure, Role};
use crate::extract::reader::Reader;
use crate::extract::reasons::OBSTACLE;
use crate::extract::stance::{RULES, Stance};
use crate::extract::values::Form;
use crate::extract::words::Terms;
use crate::facts::Kind;

/// The evidence that it takes to read a value as replacing another. No one sign reaches it,
/// except the very same subject.
const ENOUGH: i32 = 7;

cues! {
    UNCHANGED = r"不[变动改]|照旧|\b(?:unchanged|stays?|same)\b";
    LIMIT = r"只[够能]|\bonly (?:fit|room|have|take)";
    MOVED = r"(?:[改推挪延]|提前|推迟)[到至成为]|\b(?:moved|pushed|brought forward|slipped|changed)(?: \w+){0,3} to (?:<when>|<figure>)";
    HEADCOUNT = r"人数|名额|\b(?:headcount|numbers)\b";
    /// Takes someone else's figure for one's own: 我们也79.
    ADOPTS = r"也[按用做卖定]? ?<figure>|\bmatch\b";
}

impl<'a> Reader<'a> {
    /// The claim that already holds this value for this subject.
    pub(super) fn same_value(&self, mention: &Mention) -> Option<ClaimId> {
        let troubled = mention.is_troubled();
        let adopts = ADOPTS.is_match(&mention.clause().shape);
        let candidates =
            self.ledger.about(mention.reading.value.kind, &mention.terms).filter(|(id, claim)| {
                if !claim.measure.as_ref().is_some_and(|measure| measure.equals(&mention.measure)) {
                    return false;
                }
                let age = mention.turn.index - claim.touched;
                let unnamed = mention.left.is_none()
                    && (mention.right.is_none() || !mention.measure.is_date());
                let listed_beside = claim.turn == mention.turn.index && !mention.terms.is_empty();
                let named = mention.terms.touches(&claim.terms)
                    && (mention.terms.resembles(&claim.terms) || age <= RECENT_TURNS)
                    || !listed_beside && age > 0 && mention.terms.touches(&claim.context);
                let alluded_to = self.contest_of(*id).is_some()
                    || mention.withdrawn
                    || troubled
                    || mention.measure.is_date() && age <= 1 && mention.left.is_none()
                    || claim.standing == Standing::Proposed
                    || claim.standing == Standing::Superseded
                        && age <= RECENT_TURNS
                        && !mention.is_named();
                let distinctive =
                    matches!(mention.reading.form, Form::Money | Form::Scaled | Form::Day)
                        || age <= RECENT_TURNS
                        || claim.fact.kind == Kind::Amount;
                named || !listed_beside && (alluded_to || unnamed && distinctive && !adopts)
            });
        let best = candidates
            .max_by_key(|(id, claim)| (mention.terms.shared(&claim.terms), claim.is_live(), *id));
        best.map(|(id, _)| id)
    }

    /// The claim that this value is a new version of. `subject` is what it is said to be about.
    pub(super) fn rival(
        &self,
        mention: &Mention<'a>,
        subject: Terms,
        asked: bool,
    ) -> Option<ClaimId> {
        if let Some(named_wrong) = self.withdrawn_beside(mention) {
            return Some(named_wrong);
        }
        let turn = mention.turn;
        // A clause with a value of its own is about something else.
        let others = turn.work().filter(|(at, clause)| {
            *at == mention.at
                || !UNCHANGED.is_match(&clause.shape)
                    && (!clause.has_figures() || mention.changes && mention.terms.is_empty())
        });
        let before: Vec<_> = self.earlier(turn, 2).map(|earlier| earlier.terms()).collect();
        let change = match () {
            () if CHANGE.is_match(&mention.clause().shape) => 4,
            () if mention.changes || mention.terms.is_empty() && turn.says(&RULES) => 3,
            () if turn.says(&OBSTACLE)
                || self
                    .earlier(turn, 1)
                    .any(|last| last.says(&OBSTACLE) || asked && last.says(&CHANGE)) =>
            {
                2
            }
            () => 0,
        };
        let continues_a_list = self.ledger.recent().next().is_some_and(|(_, last)| {
            last.turn == turn.index
                && last.measure.as_ref().is_some_and(|last| last.form == mention.measure.form)
        });
        let heading = Terms::of(&self.heading(mention).unwrap_or_default());
        let setting = Setting {
            message: Terms::union(others.map(|(_, clause)| &clause.terms)),
            talk_before: Terms::union(&before),
            about_price: self.earlier(turn, 1).chain([turn]).any(|turn| turn.says(&PRICE)),
            own_footing: (!heading.is_empty() || continues_a_list)
                && change < 3
                && !mention.refers_back(),
            asked,
            moved: MOVED.is_match(&mention.clause().shape),
            of_people: turn.says(&HEADCOUNT),
            heading,
            subject,
            change,
        };
        let weighed = self.ledger.about(mention.reading.value.kind, &setting.subject).filter_map(
            |(id, claim)| {
                let measure = claim
                    .measure
                    .as_ref()
                    .filter(|measure| self.can_replace(mention, id, measure))?;
                let evidence = by_words(mention, &setting, claim)
                    + by_size(mention, measure)
                    + self.by_dialogue(mention, &setting, claim);
                Some((evidence, claim.is_live(), claim.touched, id))
            },
        );
        weighed.max().filter(|(evidence, ..)| *evidence >= ENOUGH).map(|(.., id)| id)
    }

    pub(super) fn can_replace(&self, mention: &Mention, id: ClaimId, old: &Measure) -> bool {
        let (claim, new) = (&self.ledger[id], &mention.measure);
        let just_refused = claim.standing == Standing::Rejected
            && mention.turn.index - claim.touched <= NEARBY_TURNS;
        let corrects_itself = mention.terms.is_empty() && CHANGE.is_match(&mention.clause().shape)
            || caps(mention, claim);
        let echoes = mention.turn.index - claim.touched <= NEARBY_TURNS
            && claim.turn < mention.turn.index
            && mention.terms.is_empty();
        let retargets = mention.changes
            || mention.left.is_none()
            || mention.opinion && old.role == Role::Target;
        old.comparable(new)
            && !old.equals(new)
            && !is_total_over(mention, claim)
            && (new.omitted_scale(old).is_none() || echoes)
            && (new.near(old, 20.0)
                || mention.terms == claim.terms
                    && !claim.terms.is_empty()
                    && (mention.changes || old.form == new.form))
            && (!mention.reading.slight || old.same_unit(new))
            && (claim.turn < mention.turn.index || corrects_itself)
            && (claim.is_live() || just_refused || self.contest_of(id).is_some())
            && (old.role == new.role
                || old.role != Role::Past && new.role != Role::Past && retargets)
    }

    fn by_dialogue(&self, mention: &Mention, setting: &Setting, claim: &Claim) -> i32 {
        let turn = mention.turn;
        let age = turn.index - claim.touched;
        let answers = turn
            .replies_to
            .is_some_and(|answered| answered == claim.turn || answered == claim.touched);
        let recency = match age {
            _ if answers => 5,
            0..=1 => 3,
            2..=NEARBY_TURNS => 2,
            4..=RECENT_TURNS => 1,
            _ => 0,
        };
        let opposable = claim.speaker != turn.speaker && (answers || age <= NEARBY_TURNS);
        let in_play = claim.opinion || claim.standing != Standing::Held;
        let opposition = match (mention.opinion, self.stance == Stance::Rejects) {
            _ if caps(mention, claim) => 8,
            _ if !opposable => 0,
            (true, _) if in_play => 8,
            // Its own value is quoted back at it, or it is a view that is answered at once.
            _ if mention.left.is_none()
                && (age == 0 && claim.turn < turn.index || claim.opinion && age <= 1) =>
            {
                8
            }
            (true, _) => 6,
            (false, true) => 3,
            (false, false) => 2 * i32::from(in_play),
        };
        let rough = claim.measure.as_ref().is_some_and(|measure| measure.rough);
        recency + opposition + setting.change + i32::from(rough) + 2 * i32::from(claim.doubted)
    }

    /// "It's 40, not 60": the value that this message names as wrong.
    fn withdrawn_beside(&self, mention: &Mention<'a>) -> Option<ClaimId> {
        let near = mention.at.saturating_sub(2)..mention.turn.clauses.len().min(mention.at + 2);
        let mut withdrawn = near
            .filter(|at| !mention.turn.clauses[*at].values.is_empty())
            .flat_map(|at| mention::all(mention.turn, at))
            .filter(|other| other.withdrawn && other.measure.comparable(&mention.measure));
        let old = withdrawn.find_map(|other| self.same_value(&other))?;
        (self.ledger[old].standing != Standing::Superseded).then_some(old)
    }
}

/// "We want 10, but there is only room for 8", in one message.
fn caps(mention: &Mention, claim: &Claim) -> bool {
    let counts_the_same =
        |old: &Measure| old.form == Form::Count && old.same_unit(&mention.measure);
    claim.turn == mention.turn.index
        && LIMIT.is_match(&mention.clause().shape)
        && claim.measure.as_ref().is_some_and(counts_the_same)
}

/// 总预算 may be 预算 again, but it is not 研发预算.
fn is_total_over(mention: &Mention, claim: &Claim) -> bool {
    let is_total =
        |words: &str| ["总", "合计", "total", "overall"].iter().any(|w| words.contains(w));
    let part = claim.fact.subject.to_lowercase();
    mention.left.as_ref().map(|left| left.to_lowercase()).is_some_and(|whole| {
        is_total(&whole) && !is_total(&part) && !whole.contains(&part) && !claim.terms.is_empty()
    })
}
