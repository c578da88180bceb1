//! What a fact borrows from the talk around it, so that it is clear on a slide.

use super::cue::cues;
use super::figures::{is_bare_attribute, rename, thing_of};
use super::ledger::{Claim, ClaimId, Ledger};
use super::ties::Tie;
use super::turn::Turn;
use super::wording::Phrase;
use super::words::Terms;
use crate::language::Language;

/// How many claims back a parallel fact is looked for.
const PARALLEL_CLAIMS: usize = 24;
/// The longest topic, in Chinese and in English, that still makes a short subject.
const TOPIC_TERMS: [usize; 2] = [6, 2];

cues! {
    PERIOD = r"^(?:[QqHh][1-4]|[上下]半年|[一二三四]季度) ?";
}

/// Says whose 时间, "Target" or "Q4" a subject is.
pub fn complete_subjects(ledger: &mut Ledger, topic: Option<&str>) {
    for id in 0..ledger.claims.len() {
        let claim = &ledger[id];
        let subject = &claim.fact.subject;
        let mut inherited = claim.replaces.iter().map(|old| &ledger[*old].fact.subject);
        let says = |word: &Phrase| word.say(claim.language).eq_ignore_ascii_case(subject);
        // The undertaking itself has a date or a target, but a cost may be that of anything.
        let of_the_whole = [
            Phrase::Date(""),
            Phrase::Time(""),
            Phrase::Target(""),
            Phrase::Headcount,
            Phrase::Total,
            Phrase::Size,
        ];
        let topic = topic.filter(|topic| {
            Terms::of(topic).len() <= TOPIC_TERMS[usize::from(topic.is_ascii())]
                && of_the_whole.iter().any(says)
        });
        let general = is_bare_attribute(subject) || says(&Phrase::Headcount);
        let completed = match () {
            () if claim.is_unnamed() || claim.fact.series.is_some() => None,
            () if PERIOD.replace(subject, "").is_empty() => {
                parallel(ledger, id).map(|thing| joined(claim, subject, &thing))
            }
            () if general => {
                let earlier = inherited.find(|old| {
                    old.len() > subject.len()
                        && old.to_lowercase().ends_with(&subject.to_lowercase())
                });
                earlier.cloned().or_else(|| {
                    let thing = sibling(ledger, id).or(topic.map(str::to_owned))?;
                    let repeats = Terms::of(&thing).touches(&Terms::of(subject));
                    (!repeats).then(|| joined(claim, &thing, subject))
                })
            }
            () => None,
        };
        if let Some(completed) = completed {
            rename(&mut ledger[id], &completed);
        }
    }
}

/// The thing that the figure before it in the same message is about.
fn sibling(ledger: &Ledger, id: ClaimId) -> Option<String> {
    let before = &ledger[id.checked_sub(1)?];
    let fits = before.turn == ledger[id].turn
        && before
            .measure
            .as_ref()
            .zip(ledger[id].measure.as_ref())
            .is_some_and(|(one, other)| !one.comparable(other));
    Some(thing_of(&before.fact.subject)).filter(|thing| fits && !thing.is_empty())
}

/// What a like figure of another period measures: the 目标 of Q3目标.
fn parallel(ledger: &Ledger, id: ClaimId) -> Option<String> {
    let claim = &ledger[id];
    let measure = claim.measure.as_ref()?;
    let mut earlier = ledger.claims[..id].iter().rev().take(PARALLEL_CLAIMS);
    earlier.find_map(|other| {
        let alike = other
            .measure
            .as_ref()
            .is_some_and(|old| old.comparable(measure) && old.near(measure, 2.0));
        let thing = &other.fact.subject[PERIOD.find(&other.fact.subject)?.end()..];
        let spoken_of = Terms::of(thing).touches(&claim.context) || claim.opinion;
        (alike && spoken_of && !thing.is_empty()).then(|| thing.to_owned())
    })
}

fn joined(claim: &Claim, first: &str, second: &str) -> String {
    match claim.language {
        Language::En => format!("{first} {}", second.to_lowercase()),
        Language::Zh => format!("{first}{second}"),
    }
}

/// Widens a quote that is only a value to the words beside it, which say what it is about.
pub fn complete_quotes(ledger: &mut Ledger, turns: &[Turn], ties: &[Tie]) {
    for claim in ledger.claims.iter_mut().filter(|claim| claim.measure.is_some()) {
        let (turn, source) = (&turns[claim.turn], &mut claim.fact.sources[0]);
        let bare =
            turn.work().find(|(_, clause)| clause.text == source.quote && clause.terms.is_empty());
        let Some((at, _)) = bare.filter(|_| ties[claim.turn] > Tie::Chatter) else { continue };
        let tells = |other: &usize| {
            turn.clauses
                .get(*other)
                .is_some_and(|clause| !clause.casual && !clause.text.contains('['))
        };
        let worded = |other: &usize| !turn.clauses[*other].terms.is_empty();
        let before = (0..at).rev().take(2).take_while(tells).find(worded);
        let after = (at + 1..).take(1).take_while(tells).find(worded);
        if let Some(other) = before.or(after).or(at.checked_sub(1).filter(tells)) {
            *source = turn.quote(at.min(other), at.max(other));
        }
    }
}
