//! What the chat is told of a result, beyond where it is.

use domain::content::Content;
use domain::facts::{Brief, Kind};
use domain::language::excerpt;
use domain::notice::Notice;
use domain::review::Gate;
use domain::revise::{Difference, condensed, differences};
use domain::task::{GateResult, NextStep};
use jiff::civil::Date;

use super::artifacts::Final;

const NEXT_STEPS: usize = 3;
const FINDINGS: usize = 3;
const LINE_CHARS: usize = 80;

/// The brief's actions that are due first.
pub(super) fn next_steps(brief: &Brief, today: Option<Date>) -> Vec<NextStep> {
    let actions = brief.current().filter(|fact| fact.kind == Kind::Action);
    let mut dated: Vec<_> = actions
        .map(|action| (action, action.due.as_deref().and_then(|id| brief.fact(id))))
        .collect();
    dated.sort_by_key(|(_, due)| due.and_then(|due| due.normalized.as_deref()).unwrap_or("~"));
    let steps = dated.into_iter().take(NEXT_STEPS).map(|(action, due)| NextStep {
        work: excerpt(&action.subject, LINE_CHARS),
        owner: action.owner.clone(),
        due: due.map(|due| due.shown().to_owned()),
        is_overdue: due
            .and_then(|due| due.normalized.as_ref()?.parse::<Date>().ok())
            .is_some_and(|day| Some(day) < today),
    });
    steps.collect()
}

pub(super) fn gates(result: &Final) -> Vec<GateResult> {
    let edition = &result.edition;
    let outcome = |gate| {
        let open = result.open.iter().filter(|finding| finding.gate == gate).take(FINDINGS);
        let open: Vec<_> = open
            .map(|finding| {
                excerpt(&format!("{}: {}", finding.passage, finding.problem), LINE_CHARS)
            })
            .collect();
        let errored = gate == Gate::Factual && edition.notices.contains(&Notice::ReviewIncomplete);
        let found = edition.reviews.iter().flatten().filter(|finding| finding.gate == gate).count();
        GateResult { gate, passed: open.is_empty() && !errored, found, open }
    };
    Gate::ALL.map(outcome).into()
}

/// What differs from the version before, with the speaker's notes last.
pub(super) fn changes(last: Option<(Brief, Content)>, result: &Final) -> Vec<Difference> {
    let Some((brief, content)) = last else { return Vec::new() };
    let all = differences((&brief, &content), (&result.brief, &result.edition.content));
    condensed(all).into_iter().map(|difference| difference.brief(LINE_CHARS / 2)).collect()
}
