//! Withdrawing a claim that other messages may have changed. Rules cannot tell whether they did, so
//! both are quoted for the reader to judge.

use std::collections::HashMap;
use std::ops::Range;

use super::claims::{Claim, Claims};
use super::sentence::Sentence;
use super::statement::Manner;
use crate::facts::{Kind, Status};
use crate::language::patterns::{cue, patterns};
use crate::language::terms::Terms;
use crate::language::values::{Form, Value};

/// How many messages later a remark may still be an answer.
const ANSWERS_WITHIN: usize = 2;
/// Figures that differ by more than this factor have different subjects, unless the words say
/// otherwise.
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

/// For each sentence, the clauses that are claims of their own.
type Claimed = HashMap<usize, Vec<Range<usize>>>;

pub fn withdraw_doubted(record: &mut Claims, sentences: &[Sentence]) {
    let Claims { claims, subjects } = record;
    let mut claimed = Claimed::new();
    for claim in claims.iter() {
        // A change that matched no known subject may be about one under another name.
        if claim.manner != Manner::Changed || !claim.fact.supersedes.is_empty() {
            claimed.entry(claim.positions.start).or_default().push(claim.clause.clone());
        }
    }
    let unsettling: Vec<bool> =
        sentences.iter().map(|said| UNSETTLES.is_match(&said.shape)).collect();
    let evidence = Evidence { sentences, claimed, unsettling };
    for subject in subjects.iter_mut().filter(|subject| !subject.withdrawn) {
        let all: Vec<&Claim> = subject.claims.iter().map(|at| &claims[*at]).collect();
        subject.withdrawn = evidence.doubts(&all);
    }
}

struct Evidence<'a> {
    sentences: &'a [Sentence<'a>],
    claimed: Claimed,
    unsettling: Vec<bool>,
}

impl Evidence<'_> {
    /// Whether any other sentence casts doubt on these claims, which are one subject's, in order.
    fn doubts(&self, claims: &[&Claim]) -> bool {
        let (first, last) = (claims[0], claims[claims.len() - 1]);
        let (said, name) = (&self.sentences[last.positions.start], Terms::of(&first.fact.subject));
        let is_disputed = last.fact.status == Status::Disputed;
        let standing: Vec<&Claim> = claims.iter().copied().filter(|claim| claim.stands()).collect();
        let rival_in = |at: usize, known: &[&Claim]| {
            let is_near = self.unsettling[at] || self.sentences[at].terms.touches(&name);
            self.loose_values(at).any(|value| {
                known.iter().all(|claim| !claim.fact.is_stated_by(self.sentences[at].text, value))
                    && rivals(last, value, is_near)
            })
        };
        let doubts = |at: usize| {
            let other = &self.sentences[at];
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
                    let is_other_subject =
                        self.claimed.contains_key(&at) && !name.within(&other.terms);
                    objects
                        || rival_in(at, &standing)
                        || names() && self.unsettling[at] && !is_other_subject
                }
            }
        };
        // A value may itself be one side of an argument that began a moment before.
        let mut before = (0..first.positions.start)
            .rev()
            .take_while(|at| self.sentences[*at].turn + ANSWERS_WITHIN >= said.turn);
        let answers_a_rival = first.fact.kind != Kind::Action
            && last.manner == Manner::Plain
            && before
                .any(|at| self.sentences[at].speaker() != said.speaker() && rival_in(at, claims));
        answers_a_rival
            || rival_in(last.positions.start, claims)
            || (last.positions.end..self.sentences.len()).any(doubts)
    }

    fn loose_values(&self, at: usize) -> impl Iterator<Item = &Value> {
        let claimed = self.claimed.get(&at).map_or(&[][..], Vec::as_slice);
        let is_loose =
            move |value: &&Value| claimed.iter().all(|clause| !clause.contains(&value.span.start));
        self.sentences[at].values.iter().filter(is_loose)
    }
}

/// Whether the value could be a replacement for the claim's. `is_near` says that its sentence
/// suggests so.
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
