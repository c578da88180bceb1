use larkpilot_domain::request::Request;
use larkpilot_domain::stage::{Execution, TABLE};
use larkpilot_domain::task::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn task() -> Task {
    let place = Place { chat_id: "oc_1".into(), message_id: "om_1".into(), thread_id: None };
    Task::new("t1".into(), "owner".into(), place, Request::parse("三件套"), 0)
}

fn failed(execution: Execution) -> Event {
    Event::Failed { execution, failure: Failure { cause: Cause::Stalled, detail: String::new() } }
}

fn event(task: &Task, pick: usize, older: bool, stranger: bool) -> Event {
    let attempt = task.attempt - u32::from(older);
    let execution = Execution { attempt, ..task.execution() };
    let by = if stranger { "stranger" } else { "owner" }.to_owned();
    let delivery = Delivery {
        files: vec![],
        links: vec![],
        messages: 1,
        facts: 1,
        corrections: 0,
        disputes: 0,
        notices: vec![],
    };
    match pick {
        0 => Event::Started,
        1 => Event::Planned { execution },
        2 => Event::Delivered { execution, delivery },
        3 => failed(execution),
        4 => Event::Retried { by, attempt },
        5 => Event::Cancelled { by, attempt },
        stage => Event::Reached { execution, stage: TABLE[stage - 6].stage },
    }
}

#[test]
fn steps_of_an_older_attempt_cannot_commit() {
    let (first, _) = decide(&task(), &Event::Started, 1).unwrap();
    let (stopped, _) = decide(&first, &failed(first.execution()), 2).unwrap();
    let (second, effects) =
        decide(&stopped, &Event::Retried { by: "owner".into(), attempt: 1 }, 3).unwrap();
    assert!(
        matches!(&effects[1], Effect::Start(cursor) if cursor.execution.name() == "t1-r1-a2-prepare")
    );
    assert_eq!(
        decide(&second, &Event::Planned { execution: first.execution() }, 4),
        Err(Refusal::Stale)
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_events_make_only_legal_moves(
        picks in prop::collection::vec((0..14usize, prop::bool::weighted(0.1), prop::bool::weighted(0.5)), 0..80),
    ) {
        let mut task = task();
        let mut started = Vec::new();
        for (pick, older, stranger) in picks {
            let event = event(&task, pick, older, stranger);
            let Ok((next, effects)) = decide(&task, &event, 1) else { continue };
            prop_assert!(pick == 0 || !older);
            prop_assert!(!(stranger && matches!(pick, 4 | 5)));
            prop_assert!(next.state == task.state || task.state.moves().contains(&next.state));
            prop_assert_eq!(next.state != task.state, effects.contains(&Effect::ShowCard));
            prop_assert!(decide(&next, &event, 2).is_err(), "a repeat changed something");
            for effect in effects {
                if let Effect::Start(cursor) = effect {
                    prop_assert!(!started.contains(&cursor.execution));
                    started.push(cursor.execution);
                }
            }
            prop_assert!(!next.state.is_running() || started.contains(&next.execution()));
            prop_assert_eq!(next.state == State::Delivered, next.delivery.is_some());
            task = next;
        }
    }
}
