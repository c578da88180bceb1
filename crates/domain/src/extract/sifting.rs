//! What is still held when the talk ends, but has no right to stand.

use super::ledger::{Claim, ClaimId, Ledger, Standing};
use super::ties::Tie;
use super::values::Form;
use crate::facts::Kind;

/// How many claims on either side of a retired one may echo it.
const NEIGHBOURS: usize = 40;

pub fn sift(ledger: &mut Ledger, ties: &[Tie]) {
    for id in 0..ledger.claims.len() {
        let claim = &ledger[id];
        // Nobody turned it down, and the value that it would replace was found wanting.
        let fills_a_gap = claim.standing == Standing::Proposed
            && claim.measure.is_some()
            && !claim.one_of_two
            && !claim.queried
            && claim.rival.is_some_and(|old| {
                let old = &ledger[old];
                old.standing == Standing::Held && (old.doubted || old.queried)
            });
        if fills_a_gap {
            ledger.accept(id);
        }
    }
    for claim in ledger.claims.iter_mut().filter(|claim| claim.standing == Standing::Held) {
        if claim.stale || is_idle(claim, ties[claim.turn]) {
            claim.standing = Standing::Rejected;
        }
    }
    for (loser, until) in losers(ledger) {
        let near = loser.saturating_sub(NEIGHBOURS)..ledger.claims.len().min(loser + NEIGHBOURS);
        for id in near {
            let claim = &ledger[id];
            if claim.standing == Standing::Held
                && claim.replaces.is_empty()
                && claim.touched <= until
                && echoes(claim, &ledger[loser])
            {
                ledger[id].standing = Standing::Rejected;
            }
        }
    }
}

/// Said in passing, and taken up by nobody.
fn is_idle(claim: &Claim, tie: Tie) -> bool {
    let weakest_kept = match claim.fact.kind {
        Kind::Process | Kind::Action => Tie::Chatter,
        Kind::Requirement if claim.tentative => Tie::Work,
        _ if claim.is_deadline => Tie::Anecdote,
        _ => Tie::Apart,
    };
    let taken_up = claim.touched > claim.turn || claim.called_for || !claim.replaces.is_empty();
    tie < weakest_kept && !taken_up
}

/// Each replaced or refused claim, and the turn at which it fell.
fn losers(ledger: &Ledger) -> Vec<(ClaimId, usize)> {
    let replaced = ledger
        .claims
        .iter()
        .flat_map(|winner| winner.replaces.iter().map(|old| (*old, winner.touched)));
    let replaced = replaced.filter(|(old, _)| ledger[*old].standing == Standing::Superseded);
    let claims = ledger.claims.iter().enumerate();
    let refused = claims.filter(|(_, claim)| claim.is(Kind::Decision, Standing::Rejected));
    replaced.chain(refused.map(|(id, claim)| (id, claim.touched))).collect()
}

/// The same value under another name, or a fact about an option that lost.
fn echoes(claim: &Claim, loser: &Claim) -> bool {
    if let Some(old) = &loser.measure {
        return claim.turn != loser.turn
            && claim.measure.as_ref().is_some_and(|measure| {
                let related = claim.context.touches(&loser.terms)
                    || matches!(old.form, Form::Money | Form::Scaled) && claim.turn > loser.turn;
                measure.equals(old) && related
            });
    }
    let name = loser.fact.value.to_lowercase();
    let names = |text: &str| text.to_lowercase().contains(&name);
    loser.fact.kind == Kind::Decision
        && claim.turn >= loser.turn
        && match claim.fact.kind {
            Kind::Decision | Kind::Process => false,
            _ => names(&claim.fact.value) || names(&claim.fact.subject),
        }
}
