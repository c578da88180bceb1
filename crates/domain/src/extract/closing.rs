//! From the ledger at the end of the talk to a brief.

use super::contests::{Contest, Heat};
use super::figures::rename;
use super::ledger::{ClaimId, Ledger, Standing};
use super::reader::Reader;
use super::wording::Phrase;
use super::words::Terms;
use super::{context, series, sifting, topic};
use crate::facts::{Brief, Fact, FactId, Kind, Question, Status};

pub fn brief(mut reader: Reader) -> Brief {
    let disputes: Vec<Contest> =
        reader.contests.into_iter().filter(|contest| contest.heat >= Heat::Argued).collect();
    let ledger = &mut reader.ledger;
    disputes.iter().for_each(|dispute| mark_disputed(ledger, dispute.sides));
    sifting::sift(ledger, &reader.ties);
    series::assign(ledger, reader.turns);
    link_deadlines(ledger);
    let topic = topic::of(reader.turns, &reader.vocabulary);
    context::complete_subjects(ledger, topic.as_deref());
    context::complete_quotes(ledger, reader.turns, &reader.ties);
    // A subject completed on one side only would part the two.
    disputes.iter().for_each(|dispute| mark_disputed(ledger, dispute.sides));

    let mut count = 0;
    let ids: Vec<Option<FactId>> = ledger
        .claims
        .iter()
        .map(|claim| {
            status(claim.standing).filter(|status| {
                !(claim.is_unnamed() || claim.only_floated && *status == Status::Superseded)
            })?;
            count += 1;
            Some(Fact::id_at(count - 1))
        })
        .collect();

    let mut questions: Vec<Question> =
        disputes.iter().map(|dispute| question(ledger, dispute, &ids)).collect();
    let unanswered = reader
        .asks
        .iter()
        .filter_map(|ask| Some((ask.turn.index, ask.left_open(reader.ties[ask.turn.index])?)));
    let mut open: Vec<_> = unanswered.chain(reader.postponed).collect();
    open.sort_by_key(|(turn, _)| *turn);
    let mut seen = std::collections::HashSet::new();
    questions.extend(
        open.into_iter()
            .map(|(_, question)| question)
            .filter(|question| seen.insert(question.text.clone())),
    );

    let retired: Vec<bool> =
        ledger.claims.iter().map(|claim| claim.standing == Standing::Superseded).collect();
    let facts = reader.ledger.claims.into_iter().zip(&ids).filter_map(|(claim, id)| {
        Some(Fact {
            id: id.clone()?,
            status: status(claim.standing)?,
            supersedes: claim
                .replaces
                .iter()
                .filter(|old| retired[**old])
                .filter_map(|old| ids[*old].clone())
                .collect(),
            due: claim.due.and_then(|due| ids[due].clone()),
            ..claim.fact
        })
    });
    Brief { topic, ..Brief::new(facts.collect(), questions) }
}

fn status(standing: Standing) -> Option<Status> {
    match standing {
        Standing::Held => Some(Status::Current),
        Standing::Disputed => Some(Status::Disputed),
        Standing::Superseded => Some(Status::Superseded),
        Standing::Proposed | Standing::Rejected => None,
    }
}

/// Both sides go under one subject.
fn mark_disputed(ledger: &mut Ledger, sides: [ClaimId; 2]) {
    let named = sides.iter().find(|side| !ledger[**side].is_unnamed());
    let subject = named.map_or_else(
        || Phrase::Choice.say(ledger[sides[0]].language),
        |side| ledger[*side].fact.subject.clone(),
    );
    for side in sides {
        let claim = &mut ledger[side];
        claim.standing = Standing::Disputed;
        claim.fact.reason = None;
        if claim.fact.subject != subject {
            rename(claim, &subject);
        }
    }
}

/// Points each action at the latest version of its deadline, or at a date about the same work.
fn link_deadlines(ledger: &mut Ledger) {
    const NEIGHBOURS: usize = 20;
    let mut latest: Vec<ClaimId> = (0..ledger.claims.len()).collect();
    for (id, claim) in ledger.claims.iter().enumerate().rev() {
        claim.replaces.iter().for_each(|old| latest[*old] = latest[id]);
    }
    for id in 0..ledger.claims.len() {
        let action = &ledger[id];
        if action.fact.kind != Kind::Action {
            continue;
        }
        let work = Terms::of(&action.fact.subject);
        let mut near = id.saturating_sub(NEIGHBOURS)..ledger.claims.len().min(id + NEIGHBOURS);
        let named = || {
            near.find(|date| {
                ledger[*date].is(Kind::Date, Standing::Held) && work.within(&ledger[*date].terms)
            })
        };
        ledger[id].due = action.due.map(|due| latest[due]).or_else(named);
    }
}

fn question(ledger: &Ledger, dispute: &Contest, ids: &[Option<FactId>]) -> Question {
    let [first, second] = dispute.sides.map(|side| &ledger[side]);
    let sources = [first, second].map(|side| side.fact.sources[0].clone());
    Question {
        text: Phrase::Dispute(&first.fact.subject, &first.fact.value, &second.fact.value)
            .say(first.language),
        facts: dispute.sides.iter().filter_map(|side| ids[*side].clone()).collect(),
        decider: dispute.decider.clone(),
        sources: sources.into_iter().chain(dispute.deferral.clone()).collect(),
    }
}
