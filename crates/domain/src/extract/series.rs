//! Figures that compare, named so that they can be charted together.

use std::collections::HashSet;

use super::cue::cues;
use super::ledger::{Claim, ClaimId, Ledger, Standing};
use super::measure::Role;
use super::phrase;
use super::turn::Turn;
use super::values::Form;
use super::wording::capitalized;

const FEWEST_BARS: usize = 3;
/// People report one after another, with this many turns between them at most.
const REPORT_GAP: usize = 3;

cues! {
    WHOLE = r"合计|总|一共|全国|整体|目标|\b(?:total|overall|altogether|target|all in)\b";
    BREAKDOWN = r"[各按分每][一-龥]{1,3}?(?:[呢的先都看来报]|$)|\b(?:by|per) [a-z]+";
}

pub fn assign(ledger: &mut Ledger, turns: &[Turn]) {
    let mut names = HashSet::new();
    for run in runs(ledger) {
        let Some(name) = name(ledger, &run, turns) else { continue };
        if names.insert(name.clone()) {
            run.iter().for_each(|id| ledger[*id].fact.series = Some(name.clone()));
        }
    }
    for id in 0..ledger.claims.len() {
        let inherited = ledger[id].replaces.iter().find_map(|old| ledger[*old].fact.series.clone());
        ledger[id].fact.series = ledger[id].fact.series.take().or(inherited);
    }
}

/// Lists within one message, and like figures reported by several people in turn.
fn runs(ledger: &Ledger) -> Vec<Vec<ClaimId>> {
    let is_part = |claim: &Claim| {
        let figure = claim
            .measure
            .as_ref()
            .is_some_and(|measure| !measure.is_date() && measure.role == Role::Plain);
        figure
            && claim.fact.number().is_some()
            && claim.replaces.is_empty()
            && !claim.opinion
            && !claim.is_unnamed()
            && matches!(claim.standing, Standing::Held | Standing::Superseded)
            && !WHOLE.is_match(&claim.fact.sources[0].quote.to_ascii_lowercase())
    };
    let parts: Vec<ClaimId> = (0..ledger.claims.len()).filter(|id| is_part(&ledger[*id])).collect();
    let by_turn: Vec<&[ClaimId]> =
        parts.chunk_by(|a, b| ledger[*a].turn == ledger[*b].turn).collect();
    let lists =
        by_turn.iter().flat_map(|turn| turn.chunk_by(|a, b| alike(&ledger[*a], &ledger[*b])));
    let reports = by_turn.chunk_by(|a, b| match (a, b) {
        ([a], [b]) => {
            let (a, b) = (&ledger[*a], &ledger[*b]);
            let parallel = a.fact.subject.chars().count().abs_diff(b.fact.subject.chars().count())
                <= if a.fact.subject.is_ascii() { 6 } else { 1 };
            b.turn.saturating_sub(a.turn) <= REPORT_GAP
                && alike(a, b)
                && parallel
                && a.speaker != b.speaker
        }
        _ => false,
    });
    let reports = reports.filter(|turns| turns.len() > 1).map(<[&[ClaimId]]>::concat);
    lists.map(<[ClaimId]>::to_vec).chain(reports).filter(|run| run.len() >= FEWEST_BARS).collect()
}

fn alike(a: &Claim, b: &Claim) -> bool {
    let Some((one, other)) = a.measure.as_ref().zip(b.measure.as_ref()) else { return false };
    let nouns = [one, other].iter().all(|measure| measure.form == Form::Count)
        && a.fact.value.to_lowercase().ends_with(&a.fact.subject.to_lowercase());
    a.fact.subject != b.fact.subject
        && (nouns
            || one.comparable(other) && one.form == other.form && one.near(other, 50.0)
            || one.is_money() && other.is_money())
}

/// What introduces the figures: the words before them, or the request that they answer.
fn name(ledger: &Ledger, run: &[ClaimId], turns: &[Turn]) -> Option<String> {
    let first = &ledger[run[0]];
    let turn = &turns[first.turn];
    let opening = turn
        .work()
        .map(|(_, clause)| clause)
        .take_while(|clause| !clause.text.contains(&first.fact.value));
    let labelled = turn
        .work()
        .find_map(|(_, clause)| phrase::last(clause, 0..clause.shape.find([':', '：'])?));
    let introduced = || {
        opening
            .filter_map(|clause| {
                phrase::first(clause, clause.whole()).or_else(|| {
                    clause.values.first()?.value.unit.clone().filter(|unit| unit.len() > 3)
                })
            })
            .last()
    };
    let before = || {
        turns[..first.turn]
            .iter()
            .rev()
            .take(REPORT_GAP)
            .flat_map(|turn| turn.work().map(|(_, clause)| clause))
    };
    let requested = || {
        before().find_map(|clause| match BREAKDOWN.find(&clause.shape) {
            Some(cue) => Some(
                clause.text[cue.range()]
                    .trim_end_matches(['呢', '的', '先', '都', '看', '来', '报'])
                    .to_owned(),
            ),
            None => phrase::first(clause, clause.whole()).filter(|_| clause.asks).or_else(|| {
                clause
                    .asks
                    .then(|| clause.text.to_owned())
                    .filter(|text| !text.contains(' ') && text.is_ascii())
            }),
        })
    };
    let listed = || {
        run.iter()
            .take(3)
            .map(|id| ledger[*id].fact.subject.as_str())
            .collect::<Vec<_>>()
            .join(" / ")
    };
    let name = labelled
        .filter(|name| !name.eq_ignore_ascii_case(&first.fact.subject))
        .or_else(introduced)
        .or_else(requested)
        .unwrap_or_else(listed);
    Some(capitalized(&name))
}
