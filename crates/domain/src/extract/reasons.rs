//! Why something was decided or changed.

use super::cue::cues;
use super::phrase;
use super::turn::Turn;
use crate::facts::Fact;

cues! {
    BECAUSE = r"(?:因为|由于|原因是|\b(?:because of|because|since|due to|cos)\b) ?";
    LACK = r".不[上下了动完开到]|还没|根本没|暴雨|台风|\b(?:stuck|stalled|full|\w+n['’]t)\b";
    pub OBSTACLE = r"延期|延误|推迟|来不及|赶不上|排不[开上]|不够|不足|缺货?|涨价|超了|冲突|撞|故障|坏了|没[到货空过批]|检修|停[电工产]|封|满了|卡在|多做|重[写做]|[开来做办到交上]不了|不行|没空|有事|被占|订满|
        \b(?:delay\w*|late|behind|slipped|backorder\w*|shortage|clash\w*|conflicts?|unavailable|fully booked|closed|broke\w*|failed|out of stock|went up|dropped out|pulled out|not ready|can't|won't|no longer|fell through|taken|double-?booked)\b";
}

/// Looks in the clause at `at` and its neighbours, and widens the first quote to hold the reason.
pub fn attach(fact: &mut Fact, turn: &Turn, at: usize) {
    let found =
        turn.work().filter(|(other, _)| other.abs_diff(at) <= 2).find_map(|(other, clause)| {
            let stated = BECAUSE.find(&clause.shape).map(|cue| &clause.text[cue.end()..]);
            let implied = || {
                let fits = other != at
                    && !clause.asks
                    && clause.terms.len() >= 2
                    && OBSTACLE.is_match(&clause.shape);
                (fits && phrase::statement(clause).is_some())
                    .then(|| &clause.text[phrase::trimmed(clause)])
            };
            Some((other, stated.or_else(implied).filter(|reason| !reason.is_empty())?))
        });
    let Some((other, reason)) = found else { return };
    let (first, last) = (other.min(at), other.max(at));
    if turn.clauses[first..=last].iter().all(|clause| !clause.casual) {
        fact.reason = Some(reason.to_owned());
        fact.sources[0] = turn.quote(first, last);
    }
}

/// A change often answers a problem that the message before it raised. A long message, or one
/// with a figure of its own, is about something else.
pub fn borrow(fact: &mut Fact, before: &Turn) {
    const REMARK_CLAUSES: usize = 3;
    let remark = before.clauses.len() <= REMARK_CLAUSES
        && !before.work().any(|(_, clause)| clause.has_figures());
    let problem = before.work().find(|(_, clause)| {
        let amiss = OBSTACLE.is_match(&clause.shape) || LACK.is_match(&clause.shape);
        amiss && !clause.asks && clause.terms.len() >= 2 && phrase::statement(clause).is_some()
    });
    if let Some((at, clause)) = problem.filter(|_| remark && fact.reason.is_none()) {
        fact.reason = Some(clause.text[phrase::trimmed(clause)].to_owned());
        fact.sources.push(before.quote(at, at));
    }
}
