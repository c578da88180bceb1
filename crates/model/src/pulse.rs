//! How a call is going: what the model has said and when, and whether it is failing.

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use app::guard::Watcher;
use app::{Error, Result};
use domain::task::Delay;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use crate::text;

/// A reply that ends this soon after its first words is only shown whole.
const SETTLE: Duration = Duration::from_millis(20);
/// Feishu limits how often a card may change.
const PACE: Duration = Duration::from_millis(600);

pub(crate) struct Pulse {
    state: Mutex<(Delay, Instant)>,
    /// What can be checked so far: up to the last line break or citation.
    lines: watch::Sender<String>,
}

impl Pulse {
    pub fn new() -> Self {
        Self { state: Mutex::new((Delay::Silent, Instant::now())), lines: watch::Sender::default() }
    }

    fn last(&self) -> (Delay, Instant) {
        *self.state.lock().expect("no holder panics")
    }

    pub fn heard_words(&self, so_far: &str) {
        *self.state.lock().expect("no holder panics") = (Delay::Writing, Instant::now());
        let cited = so_far.rfind(')').filter(|end| {
            so_far[..*end].rsplit_once("](").is_some_and(|(_, ids)| !ids.contains(['(', ')']))
        });
        let whole = &so_far[..so_far.rfind('\n').max(cited.map(|end| end + 1)).unwrap_or(0)];
        if whole.len() > self.lines.borrow().len() {
            self.lines.send_replace(whole.to_owned());
        }
    }

    /// Passes the lines on as they come, for as long as it is polled.
    pub async fn relay(&self, watcher: &dyn Watcher) -> Infallible {
        let mut lines = self.lines.subscribe();
        while lines.changed().await.is_ok() {
            sleep(SETTLE).await;
            let whole = lines.borrow_and_update().clone();
            watcher.written(text::unfenced(text::without_reasoning(&whole))).await;
            sleep(PACE).await;
        }
        std::future::pending().await
    }

    pub fn failed(&self) {
        self.state.lock().expect("no holder panics").0 = Delay::Failing;
    }

    /// Ends once no word has come for this long, counted from now at the earliest.
    pub async fn silence(&self, length: Duration) {
        sleep(length).await;
        while self.last().1.elapsed() < length {
            sleep_until(self.last().1 + length).await;
        }
    }

    /// Runs a call, and once it has taken `slow_after` keeps the watcher told of why.
    pub async fn report<T>(
        &self,
        watcher: &dyn Watcher,
        slow_after: Duration,
        call: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut call = std::pin::pin!(call);
        let (mut told, mut wait) = (None, slow_after);
        let answer = loop {
            if let Ok(answer) = tokio::time::timeout(wait, &mut call).await {
                break answer?;
            }
            let delay = match self.last() {
                (Delay::Writing, at) if at.elapsed() > slow_after => Delay::Silent,
                (delay, _) => delay,
            };
            // A task shows the worst delay of its calls, so one that eases is first taken back.
            if Some(delay) < told {
                watcher.delayed(None).await;
            }
            // A reply on its way is worth having, since a task that resumes finds it saved.
            if !watcher.delayed(Some(delay)).await && delay != Delay::Writing {
                return Err(Error::Stale);
            }
            (told, wait) = (Some(delay), slow_after / 4);
        };
        if told.is_some() {
            watcher.delayed(None).await;
        }
        Ok(answer)
    }
}
