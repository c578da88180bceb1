//! Limits that hold across processes, each of which is a client here.

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::SeqCst};

use app::ports::{Clock, MINUTE};
use futures_util::future::join_all;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::*;

#[derive(Default)]
struct SetClock(AtomicI64);

impl Clock for SetClock {
    fn now(&self) -> i64 {
        self.0.load(SeqCst)
    }
}

/// Two processes that call one provider.
async fn two(provider: Provider, settings: &[(&str, &str)]) -> ([Limits; 2], Arc<SetClock>) {
    let (first, mut db, clock) = (serve(provider, []).await.0, db(), Arc::<SetClock>::default());
    db.clock = clock.clone();
    let process = |()| {
        set(Client::new(first.settings.clone()).unwrap(), &db, settings).unwrap().limits.unwrap()
    };
    ([(); 2].map(process), clock)
}

async fn is_held_back(limits: &Limits) -> bool {
    timeout(Duration::from_millis(200), limits.hold(async {})).await.is_err()
}

#[tokio::test]
async fn kimi_gets_one_call_at_a_time_from_all_processes() {
    let (processes, _) = two(Provider::Kimi, &[]).await;
    let running = AtomicUsize::new(0);
    let call = async || {
        running.fetch_add(1, SeqCst);
        sleep(Duration::from_millis(20)).await;
        running.fetch_sub(1, SeqCst)
    };
    let at_once = join_all((0..4).map(|at| processes[at % 2].hold(call()))).await;
    assert_eq!(at_once, [Ok(1), Ok(1), Ok(1), Ok(1)]);
}

#[tokio::test]
async fn a_call_over_the_minutes_share_waits_for_the_next() {
    let ([first, second], clock) = two(Provider::Other, &[("LARKPILOT_MODEL_RPM", "2")]).await;
    for process in [&first, &second] {
        process.hold(async {}).await.unwrap();
    }
    assert!(is_held_back(&first).await);
    clock.0.store(MINUTE, SeqCst);
    first.hold(async {}).await.unwrap();
}

#[tokio::test]
async fn the_place_of_a_process_that_died_lapses() {
    let ([first, second], clock) = two(Provider::Kimi, &[]).await;
    let (begin, begun) = oneshot::channel();
    let endless = async {
        begin.send(()).unwrap();
        std::future::pending::<()>().await
    };
    tokio::select! {
        _ = first.hold(endless) => unreachable!("the call has no end"),
        _ = begun => {}
    }
    assert!(is_held_back(&second).await);
    clock.0.store(MINUTE, SeqCst);
    second.hold(async {}).await.unwrap();
}
