//! What goes wrong in one run, and when.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rand::RngExt;
use rand::rngs::StdRng;
use tokio::sync::{RwLock, watch};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Service {
    Table,
    Blobs,
    Feishu,
    Model,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trouble {
    Down,
    Throttled,
    /// The call takes effect, and its caller is told that it failed.
    AnswerLost,
}

#[derive(Debug, Clone)]
pub struct Outage {
    service: Service,
    trouble: Trouble,
    from_point: usize,
    calls: usize,
}

/// There is a point before and a point after each write and each outside call.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub crashes: Vec<usize>,
    pub outages: Vec<Outage>,
}

#[derive(Default)]
pub struct Chaos {
    pub plan: Mutex<Plan>,
    pub tally: Mutex<Tally>,
    /// Held by every call under way, so that none of a dead process lands after its successor starts.
    pub under_way: RwLock<()>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub points: usize,
    pub crashes: usize,
    pub failed_calls: usize,
    pub table_failures: usize,
}

/// One process. Once it is dead, none of its calls starts or returns.
#[derive(Clone)]
pub struct Life {
    chaos: Arc<Chaos>,
    pub dead: watch::Sender<bool>,
}

impl Plan {
    pub fn drawn(random: &mut StdRng, points: Range<usize>) -> Self {
        let crashes = (0..random.random_range(0..=3)).map(|_| random.random_range(points.clone()));
        let crashes = crashes.collect();
        let outages = (0..random.random_range(0..=2)).map(|_| {
            use {Service::*, Trouble::*};
            let service =
                [Table, Table, Blobs, Feishu, Feishu, Feishu, Model][random.random_range(0..7)];
            Outage {
                service,
                trouble: [Down, Throttled, AnswerLost][random.random_range(0..3)],
                from_point: random.random_range(points.clone()),
                // A job is given up at its eleventh failure. No job waits on the model.
                calls: random.random_range(1..=if service == Model { 30 } else { 5 }),
            }
        });
        Self { crashes, outages: outages.collect() }
    }
}

impl Life {
    pub fn new(chaos: Arc<Chaos>) -> Self {
        Self { chaos, dead: watch::Sender::new(false) }
    }

    fn is_alive(&self) -> bool {
        !*self.dead.borrow()
    }

    fn pass_point(&self) {
        let mut tally = self.chaos.tally.lock().unwrap();
        if self.is_alive() {
            tally.points += 1;
            if self.chaos.plan.lock().unwrap().crashes.contains(&tally.points) {
                tally.crashes += 1;
                self.dead.send_replace(true);
            }
        }
    }

    fn trouble(&self, service: Service) -> Option<Trouble> {
        let mut tally = self.chaos.tally.lock().unwrap();
        let mut plan = self.chaos.plan.lock().unwrap();
        let outage = plan.outages.iter_mut().find(|outage| {
            outage.service == service && outage.from_point <= tally.points && outage.calls > 0
        })?;
        outage.calls -= 1;
        tally.failed_calls += 1;
        tally.table_failures += usize::from(service == Service::Table);
        Some(outage.trouble)
    }

    /// Makes a call, unless the process dies or the service is in trouble.
    pub async fn call<T>(
        &self,
        service: Service,
        has_points: bool,
        work: impl Future<Output = T>,
    ) -> Result<T, Trouble> {
        let point = || has_points.then(|| self.pass_point());
        let under_way = self.chaos.under_way.read().await;
        point();
        if self.is_alive() {
            let outcome = match self.trouble(service) {
                None => Ok(work.await),
                Some(Trouble::AnswerLost) => {
                    work.await;
                    Err(Trouble::AnswerLost)
                }
                Some(trouble) => Err(trouble),
            };
            point();
            if self.is_alive() {
                return outcome;
            }
        }
        drop(under_way);
        std::future::pending().await
    }
}
