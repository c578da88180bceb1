//! Taking back what was said outright, once other talk may have changed it. Rules cannot tell
//! whether it did, so both are quoted and the reader sees for themselves.

use std::collections::HashMap;
use std::ops::Range;

use super::record::{Claim, Record};
use super::sentence::Sentence;
use super::statement::Manner;
use crate::facts::{Kind, Status};
use crate::language::patterns::{cue, patterns};
use crate::language::terms::Terms;
use crate::language::values::{Form, Value};

/// How many messages later a remark may still be an answer.
const ANSWERS_WITHIN: usize = 2;
/// Two figures further apart than this are not of one thing, unless the words say so.
const SIZE_RATIO: f64 = 4.0;

patterns! { cue:
    pub UNSETTLES = r"[改换挪砍]|推迟|推到|延[期后到]|提前|取消|作废|暂停|搁置|再说|再议|待定|不[做要用定搞办]|算了|
        \b(?:mov(?:e|ed|ing)|push(?:ed)?|chang(?:e|ed|ing)|slip\w*|cancel\w*|scrap\w*|drop\w*|postpon\w+|instead|no longer|on hold|park|off)\b";
    pub OBJECTS = r"不行|不对|不同意|不够|不了|不住|不起|来不及|赶不上|太[贵高低多少早晚紧赶长短]|这么[贵多久]|悬|错了|^不[，, ]|
        ^(?:no|nope|nah|ouch|wait)\b|\b(?:too|can't|cannot|won't|disagree|wrong|no way)\b";
    CONCEDES = r"听.{1,4}的|就按|按.{1,6}[来办走]|那就|行吧|好吧|^(?:同意|可以|好|行)|批了|\b(?:fine|ok(?:ay)?|agreed?|deal|fair|go with|approved)\b";
    HANDS_OVER = r"顾不上|忙不过|没空|[做来去弄]不了|请假|出差|给我吧|我来吧|我接|接手|替[我你他她]|帮我|
        \b(?:can't|cannot|i'm (?:out|off|away)|tak(?:e|es|ing) (?:it|that|them|over)|swap|cover|hand(?:ing)? (?:it |that )?over)\b";
    SOMEONE = r"[我你\x01]|\b(?:i|you|me)\b";
}

/// The clauses, by sentence, that plainly give a value to a thing of their own.
type Claimed = HashMap<usize, Vec<Range<usize>>>;

pub fn withdraw_doubted(record: &mut Record, talk: &[Sentence]) {
    let Record { claims, things } = record;
    let mut claimed = Claimed::new();
    for claim in claims.iter() {
        // A change of nothing known may be a change of something under another name.
        if claim.manner != Manner::Changed || !claim.fact.supersedes.is_empty() {
            claimed.entry(claim.sentences.start).or_default().push(claim.clause.clone());
        }
    }
    let unsettling: Vec<bool> = talk.iter().map(|said| UNSETTLES.is_match(&said.shape)).collect();
    let evidence = Evidence { talk, claimed, unsettling };
    for thing in things.iter_mut().filter(|thing| !thing.withdrawn) {
        let all: Vec<&Claim> = thing.claims.iter().map(|at| &claims[*at]).collect();
        thing.withdrawn = evidence.doubts(&all);
    }
}

struct Evidence<'a> {
    talk: &'a [Sentence<'a>],
    claimed: Claimed,
    unsettling: Vec<bool>,
}

impl Evidence<'_> {
    /// The claims are one thing's, in order.
    fn doubts(&self, claims: &[&Claim]) -> bool {
        let (first, last) = (claims[0], claims[claims.len() - 1]);
        let (said, name) = (&self.talk[last.sentences.start], Terms::of(&first.fact.subject));
        let is_disputed = last.fact.status == Status::Disputed;
        let standing: Vec<&Claim> = claims.iter().copied().filter(|claim| claim.stands()).collect();
        let rival_in = |at: usize, known: &[&Claim]| {
            let is_near = self.unsettling[at] || self.talk[at].terms.touches(&name);
            self.loose_values(at).any(|value| {
                known.iter().all(|claim| !claim.fact.is_stated_by(self.talk[at].text, value))
                    && rivals(last, value, is_near)
            })
        };
        let doubts = |at: usize| {
            let other = &self.talk[at];
            let names = || other.terms.resembles(&name);
            let answers = other.follows(said, ANSWERS_WITHIN) && !self.claimed.contains_key(&at);
            let objects = (answers || other.turn == said.turn) && OBJECTS.is_match(&other.shape);
            match first.fact.kind {
                Kind::Process => objects || names() && self.unsettling[at],
                Kind::Action => {
                    let by_owner = first.fact.owner.as_deref() == Some(other.speaker());
                    let touches = other.terms.touches(&name);
                    objects
                        || (by_owner || answers) && HANDS_OVER.is_match(&other.shape)
                        || touches
                            && (self.unsettling[at] || SOMEONE.is_match(&other.shape))
                            && (names() || !self.claimed.contains_key(&at))
                        || (touches || answers && other.terms.is_empty()) && rival_in(at, &standing)
                }
                _ if is_disputed => {
                    let takes_a_side = || {
                        let mut values = other.values.iter();
                        values.any(|value| {
                            standing.iter().any(|side| side.fact.is_stated_by(other.text, value))
                        })
                    };
                    let is_about_it =
                        other.turn <= said.turn + ANSWERS_WITHIN || names() || takes_a_side();
                    rival_in(at, &standing) || is_about_it && CONCEDES.is_match(&other.shape)
                }
                _ => {
                    let is_other_thing =
                        self.claimed.contains_key(&at) && !name.within(&other.terms);
                    objects
                        || rival_in(at, &standing)
                        || names() && self.unsettling[at] && !is_other_thing
                }
            }
        };
        // A value may itself be one side of an argument that began a moment before.
        let mut before = (0..first.sentences.start)
            .rev()
            .take_while(|at| self.talk[*at].turn + ANSWERS_WITHIN >= said.turn);
        let answers_a_rival = first.fact.kind != Kind::Action
            && last.manner == Manner::Plain
            && before.any(|at| self.talk[at].speaker() != said.speaker() && rival_in(at, claims));
        answers_a_rival
            || rival_in(last.sentences.start, claims)
            || (last.sentences.end..self.talk.len()).any(doubts)
    }

    fn loose_values(&self, at: usize) -> impl Iterator<Item = &Value> {
        let claimed = self.claimed.get(&at).map_or(&[][..], Vec::as_slice);
        let is_loose =
            move |value: &&Value| claimed.iter().all(|clause| !clause.contains(&value.span.start));
        self.talk[at].values.iter().filter(is_loose)
    }
}

/// Whether the value could stand in the claim's place. `is_near` says that its words suggest so.
fn rivals(claim: &Claim, other: &Value, is_near: bool) -> bool {
    let size = other.normalized.as_deref().and_then(|size| size.parse::<f64>().ok());
    let is_alike = |scale: f64| match claim.fact.number().zip(size) {
        Some((own, size)) => (1.0 / SIZE_RATIO..=SIZE_RATIO).contains(&(size * scale / own)),
        None => true,
    };
    let Some(form) = claim.form else { return false };
    match (claim.fact.kind == Kind::Date, other.form) {
        (true, Form::Day) => form != Form::Clock || is_near,
        (true, Form::Clock) => form == Form::Clock || is_near,
        (true, Form::Relative | Form::Month | Form::Duration) => is_near || form == other.form,
        (true, _) => false,
        (false, _) if other.kind == Kind::Date => false,
        // "Make it 60" may mean 60万.
        (false, Form::Bare) => [1.0, 1e3, 1e4].into_iter().any(is_alike),
        (false, Form::Money | Form::Scaled) => {
            is_alike(1.0) && form != Form::Percent || is_near && claim.fact.kind == Kind::Amount
        }
        (false, Form::Count) => {
            claim.fact.unit == other.unit && is_near
                || is_alike(1.0) && form != Form::Percent && form != Form::Money
        }
        (false, _) => form == other.form,
    }
}
