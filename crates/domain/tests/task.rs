use larkpilot_domain::chat::Place;
use std::collections::HashSet;

use larkpilot_domain::content::Deliverable;
use larkpilot_domain::request::Request;
use larkpilot_domain::revise;
use larkpilot_domain::stage::{Execution, Stage, TABLE};
use larkpilot_domain::task::*;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const PEOPLE: [&str; 3] = ["asker", "colleague", "admin"];
/// The first of the picks that revise.
const REVISING: usize = 53 + TABLE.len();

fn task() -> Task {
    let place = Place { chat_id: "oc_1".into(), message_id: "om_1".into(), thread_id: None };
    Task::new("t1".into(), "asker".into(), place, Request::parse("方案和流程图"), 0)
}

fn failed(execution: Execution) -> Event {
    Event::Failed { execution, failure: Failure { cause: Cause::Stalled, detail: String::new() } }
}

#[derive(Debug, Clone, Copy)]
struct Pick {
    event: usize,
    person: usize,
    other: usize,
    /// From an earlier card or execution.
    old: bool,
}

fn act(pick: Pick) -> Act {
    let charge = |part| Act::Assign(Charge { person: PEOPLE[pick.other].into(), part });
    let answers = Answers { deliverables: vec![Deliverable::Document], ..Answers::default() };
    [
        Act::Confirm(answers),
        Act::Proceed { choices: vec![Choice::Side(pick.other)], outline: None },
        Act::Add("预算70万".into()),
        charge(None),
        charge(Some(Deliverable::ALL[pick.other])),
        Act::Accept,
        Act::Decline,
        Act::Claim,
        Act::Allow,
        Act::Deny,
        Act::Pause,
        Act::Resume,
        Act::Cancel,
        Act::Ignore,
        Act::Archive,
        Act::MakeDeck,
        Act::Acknowledge,
        Act::Rule { subject: "x".into(), sides: vec!["1".into(); 2], value: "2".into() },
        Act::Revise("删掉第3页".into()),
        Act::Follow,
        Act::Dismiss,
        Act::Undo,
        Act::Publish,
    ][if pick.event >= REVISING { 18 + pick.event - REVISING } else { pick.event % 18 }]
    .clone()
}

fn event(task: &Task, pick: Pick) -> Event {
    let execution = Execution { attempt: task.attempt - u32::from(pick.old), ..task.execution() };
    let side = Side { value: "1".into(), speaker: String::new(), quote: String::new() };
    let dispute = Dispute { subject: "x".into(), sides: vec![side; 2] };
    let suggestion = Suggestion {
        owner: "asker".into(),
        deliverables: Vec::new(),
        offer: Offer::default(),
        gaps: vec![Gap::Form; pick.other / 2],
        voiced: None,
    };
    match pick.event {
        number if number < 34 || (REVISING..REVISING + 5).contains(&number) => {
            let standing = if pick.person == 2 { Standing::Admin } else { Standing::Member };
            let by = Actor { id: PEOPLE[pick.person].into(), standing };
            Event::Acted { by, turn: Some(task.turn.wrapping_sub(pick.old.into())), act: act(pick) }
        }
        34 => Event::Started,
        35 if pick.other == 0 && pick.person == 0 => Event::Recalled,
        35 if pick.other == 1 && pick.person < 2 => {
            Event::Overtaken { by: [Overtaking::Talk, Overtaking::Recall][pick.person] }
        }
        35..38 => {
            Event::Considered { execution, suggestion: (pick.person > 0).then_some(suggestion) }
        }
        38 => Event::Blocked { execution, gap: Gap::Material },
        39 => failed(execution),
        40..44 => {
            let preview = Preview { disputes: vec![dispute; pick.other / 2], ..Preview::default() };
            Event::Planned { execution, preview }
        }
        44..48 => Event::Delivered {
            execution,
            delivery: Delivery::default(),
            taken: Some(Taken { changes: pick.other, wishes: task.request.wishes() }),
        },
        48..50 => Event::Archived { execution },
        50..53 => Event::Reached { execution, stage: Stage::Review },
        number if number == REVISING + 5 => {
            Event::Unchanged { execution, changes: 1, notices: Vec::new() }
        }
        number if number == REVISING + 6 => {
            let (subject, old, by) =
                ("x".into(), "1".into(), revise::Cause::Recalled("om_2".into()));
            let found = vec![revise::Correction { subject, old, by, spots: Vec::new() }];
            Event::Corrected { found, lapsed: Vec::new() }
        }
        stage => Event::Reached { execution, stage: TABLE[stage - 53].stage },
    }
}

fn check(before: &Task, event: &Event, after: &Task, effects: &[Effect]) {
    assert!(after.state == before.state || before.state.moves().contains(&after.state));
    // Each recall is of another message, and starts a run again.
    let restarts =
        *event == Event::Overtaken { by: Overtaking::Recall } && after.state.is_working();
    assert!(
        restarts || decide(after, event, 2).is_err(),
        "a repeat of {event:?} changed something"
    );

    let shown = effects.contains(&Effect::ShowCard);
    let quiet = !after.is_visible() || matches!(event, Event::Reached { .. });
    assert!(shown || quiet || after.state == before.state);
    // No task is lost: it is running, or over, or its owner has a way on.
    let ways = [0, 1, 11, 14].map(|event| act(Pick { event, person: 0, other: 0, old: false }));
    let works = |act| {
        decide(after, &Event::Acted { by: Actor::member(after.owner.clone()), turn: None, act }, 2)
            .is_ok()
    };
    assert!(
        after.state.is_running() || after.state.is_final() || ways.into_iter().any(works),
        "{after:?}"
    );

    // A change is dropped only by a version, by the word that none came of it, or by cancelling.
    assert!(after.state != State::Delivered || after.changes.queue.is_empty(), "{after:?}");
    assert!(
        after.changes.queue.starts_with(&before.changes.queue)
            || matches!(
                event,
                Event::Delivered { .. }
                    | Event::Unchanged { .. }
                    | Event::Recalled
                    | Event::Acted { act: Act::Cancel, .. }
            ),
        "{event:?}"
    );
    assert!(!after.changes.in_place || !after.versions.is_empty());

    let parts: HashSet<_> =
        after.team.parts.iter().map(|charge| charge.part.unwrap() as u8).collect();
    assert_eq!(parts.len(), after.team.parts.len(), "one owner for each part");
    let Event::Acted { by, act, .. } = event else { return assert_eq!(after.owner, before.owner) };
    if after.owner != before.owner {
        let accepted = before.team.asked.contains(&Charge { person: by.id.clone(), part: None });
        let consents = by.id == before.owner || by.standing == Standing::Admin;
        match act {
            Act::Accept => assert!(accepted && after.owner == by.id),
            _ => assert!(
                *act == Act::Allow && consents && before.team.claimant == Some(after.owner.clone())
            ),
        }
    }
    if before.people().all(|person| *person != by.id) {
        assert!(
            matches!(act, Act::Claim | Act::Ignore | Act::Allow | Act::Deny),
            "a stranger did {act:?}"
        );
    }
    assert!(
        !(before.is_unconfirmed() && after.state.is_working())
            || matches!(act, Act::Confirm(_) | Act::Accept)
    );
}

#[test]
fn random_events_make_no_illegal_move_lose_no_task_and_keep_one_owner() {
    let pick = (0..REVISING + 7, 0..3usize, 0..3usize, prop::bool::weighted(0.1))
        .prop_map(|(event, person, other, old)| Pick { event, person, other, old });
    let walks = (0..3, prop::collection::vec(pick, 150));
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(3), ..Config::default() });
    let mut moves = HashSet::new();
    for _ in 0..2000 {
        let (start, picks) = walks.new_tree(&mut runner).unwrap().current();
        let first = match start {
            0 => task(),
            1 => Task { gaps: vec![Gap::Form], ..task() },
            _ => task().overheard(),
        };
        let (mut task, mut started) = (first, Vec::new());
        for pick in
            std::iter::once(Pick { event: 34, person: 0, other: 0, old: false }).chain(picks)
        {
            let event = event(&task, pick);
            let Ok((next, effects)) = decide(&task, &event, 1) else { continue };
            assert!(
                !pick.old
                    || matches!(
                        event,
                        Event::Recalled | Event::Corrected { .. } | Event::Overtaken { .. }
                    ),
                "{event:?} was out of date"
            );
            check(&task, &event, &next, &effects);
            for effect in effects {
                if let Effect::Start(cursor) = effect {
                    assert!(!started.contains(&cursor.execution));
                    started.push(cursor.execution);
                }
            }
            assert!(!next.state.is_running() || started.contains(&next.execution()));
            moves.insert((task.state, next.state));
            task = next;
        }
    }
    for (_, state) in &moves {
        for to in state.moves() {
            assert!(moves.contains(&(*state, *to)), "no walk went from {state:?} to {to:?}");
        }
    }
}

#[test]
fn steps_of_an_older_attempt_cannot_commit() {
    let (first, _) = decide(&task(), &Event::Started, 1).unwrap();
    let (stopped, _) = decide(&first, &failed(first.execution()), 2).unwrap();
    let retry = Event::Acted { by: Actor::member("asker".into()), turn: Some(0), act: Act::Resume };
    let (second, effects) = decide(&stopped, &retry, 3).unwrap();
    assert!(
        matches!(&effects[1], Effect::Start(cursor) if cursor.execution.name() == "t1-r1-a2-prepare")
    );
    let planned = Event::Planned { execution: first.execution(), preview: Preview::default() };
    assert_eq!(decide(&second, &planned, 4), Err(Refusal::Stale));
}
