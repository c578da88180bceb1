//! Feishu's unreliable post, the passing of time, and restarting the bot whenever it dies.

use std::sync::Arc;
use std::time::Duration;

use app::ports::{Key, MINUTE, Store};
use app::vault::DataKey;
use local::SqliteStore;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use sandbox::{Answer, App, Message, Sandbox};

use crate::chaos::{Chaos, Plan};
use crate::process::{Lasting, Process, Watch};

/// Longer than the last pause between a job's tries.
const FURTHEST_RETRY: i64 = 10 * MINUTE;
const LEASE: i64 = 2 * MINUTE;

pub struct World {
    pub lasting: Lasting,
    process: Option<Process>,
    /// With none, every event comes once and in order.
    post: Option<StdRng>,
    /// Copies of events, which come after the conversation has moved on.
    late: Vec<Message>,
    table_failures_waited_out: usize,
}

impl World {
    pub fn new(
        plan: Plan,
        mut post: Option<StdRng>,
        model_url: Option<String>,
        watch: Watch,
    ) -> Self {
        let sandbox = Sandbox::new(App::new(String::new())).unwrap();
        sandbox.tenant().log = None;
        let lasting = Lasting {
            sandbox,
            database: SqliteStore::in_memory().unwrap(),
            blobs: Arc::default(),
            key: DataKey::random(),
            model_url,
            streaming: post.as_mut().is_none_or(|random| random.random_bool(0.5)),
            connects: post.as_mut().is_some_and(|random| random.random_bool(0.5)),
            chaos: Arc::new(Chaos { plan: plan.into(), ..Chaos::default() }),
            watch,
            untruths: Arc::default(),
        };
        Self { lasting, process: None, post, late: Vec::new(), table_failures_waited_out: 0 }
    }

    /// `None` if the process died meanwhile.
    async fn while_alive<T>(&mut self, work: impl AsyncFnOnce(&Process) -> T) -> Option<T> {
        while self.process.as_ref().is_none_or(|process| *process.life.dead.borrow()) {
            self.process = None;
            self.process = self.lasting.start().await;
        }
        let process = self.process.as_ref()?;
        let mut dead = process.life.dead.subscribe();
        tokio::select! {
            biased;
            _ = dead.wait_for(|dead| *dead) => None,
            done = work(process) => Some(done),
        }
    }

    async fn is_answered(&mut self, event: impl Future<Output = reqwest::Result<Answer>>) -> bool {
        let answer = self.while_alive(async |_| event.await.unwrap()).await;
        answer.is_some_and(|answer| answer.status == 200)
    }

    fn chance(&mut self, of: f64) -> bool {
        self.post.as_mut().is_some_and(|random| random.random_bool(of))
    }

    /// Sends messages, and waits for the bot. An event that is answered may never come again.
    pub async fn hears(&mut self, messages: &[Message]) {
        self.is_sent(messages).await;
        self.settles().await;
    }

    /// Whatever the bot is doing just now.
    pub async fn recalls(&mut self, message: &Message) {
        let sandbox = self.lasting.sandbox.clone();
        self.late.retain(|late| late.id != message.id);
        while !self.is_answered(sandbox.recall(&message.id)).await {}
        self.settles().await;
    }

    /// Sends messages, and leaves the bot at work on them.
    pub async fn is_sent(&mut self, messages: &[Message]) {
        let sandbox = self.lasting.sandbox.clone();
        sandbox.tenant().messages.extend(messages.iter().cloned());
        let mut events = std::mem::take(&mut self.late);
        for message in messages {
            events.extend(vec![message.clone(); 1 + usize::from(self.chance(0.25))]);
            if self.chance(0.2) {
                self.late.push(message.clone());
            }
        }
        self.post.iter_mut().for_each(|random| events.shuffle(random));
        while !events.is_empty() {
            let event = events.remove(0);
            if !self.is_answered(sandbox.deliver(&event)).await {
                events.push(event);
            } else if self.chance(0.2) {
                self.settles().await;
            }
        }
    }

    /// The person clicks until it is answered, and sometimes once more.
    pub async fn clicks(&mut self, name: &str, card: &Message, label: &str) {
        let sandbox = self.lasting.sandbox.clone();
        let person = sandbox.tenant().person(name);
        for _ in 0..=usize::from(self.chance(0.3)) {
            while !self.is_answered(sandbox.click(&person, card, label)).await {}
        }
        self.settles().await;
    }

    /// Lets time pass until no job is left and no task is running.
    pub async fn settles(&mut self) {
        loop {
            let caught_up = async |process: &Process| {
                tokio::time::timeout(Duration::from_millis(200), process.machine.catch_up()).await
            };
            match self.while_alive(caught_up).await {
                Some(Ok(Ok(()))) => match self.next_due().await {
                    Some(wait) => self.lasting.sandbox.tenant().advance(wait.max(0)),
                    None => return,
                },
                Some(Err(_still_busy)) => self.wait_out_a_lost_lease(),
                _ => {}
            }
        }
    }

    /// A drain that could not reach the table has left its lease behind.
    fn wait_out_a_lost_lease(&mut self) {
        let failures = self.lasting.chaos.tally.lock().unwrap().table_failures;
        if std::mem::replace(&mut self.table_failures_waited_out, failures) < failures {
            self.lasting.sandbox.tenant().advance(LEASE);
        }
    }

    async fn next_due(&self) -> Option<i64> {
        let (database, now) = (&self.lasting.database, self.lasting.sandbox.tenant().now());
        let is_work = |key: &Key| key.sort.starts_with("job#") || key.sort == "state";
        let mut waits = Vec::new();
        for key in database.due(now + FURTHEST_RETRY).await.unwrap().into_iter().filter(is_work) {
            waits.push(
                database.get(&key).await.unwrap().and_then(|item| item.due).unwrap_or(0) - now,
            );
        }
        // A job that is overdue waits behind one that is not.
        waits.iter().copied().find(|wait| *wait > 0).or(waits.first().copied())
    }

    pub async fn items(&self, partition: &str, prefix: &str) -> Vec<String> {
        let items = self.lasting.database.list(partition, prefix, usize::MAX).await.unwrap();
        items.into_iter().map(|item| item.body).collect()
    }
}
