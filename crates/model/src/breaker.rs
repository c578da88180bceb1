//! A circuit breaker: while a provider is down, fail at once instead of queueing on its timeouts.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

const FAILURES_TO_OPEN: u32 = 5;
const OPEN_FOR: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Breaker(Mutex<State>);

#[derive(Default)]
struct State {
    failures: u32,
    open_until: Option<Instant>,
}

impl Breaker {
    /// Once the pause is over, one call goes through to see, and the others go on waiting.
    pub fn admits(&self) -> bool {
        let mut state = self.0.lock().expect("no holder panics");
        let admitted = state.open_until.is_none_or(|until| Instant::now() >= until);
        if admitted && state.open_until.is_some() {
            state.open_until = Some(Instant::now() + OPEN_FOR);
        }
        admitted
    }

    pub fn record(&self, answered: bool) {
        let mut state = self.0.lock().expect("no holder panics");
        state.failures = if answered { 0 } else { state.failures + 1 };
        state.open_until = (state.failures >= FAILURES_TO_OPEN).then(|| Instant::now() + OPEN_FOR);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn it_opens_lets_one_call_probe_and_closes() {
        let breaker = Breaker::default();
        for _ in 0..FAILURES_TO_OPEN {
            assert!(breaker.admits());
            breaker.record(false);
        }
        assert!(!breaker.admits());
        tokio::time::advance(OPEN_FOR).await;
        assert!(breaker.admits());
        assert!(!breaker.admits());
        breaker.record(true);
        assert!(breaker.admits());
    }
}
