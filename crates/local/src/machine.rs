//! The background half of the bot in one process: the stream's wake-ups, the sweep and the runner.

use app::context::Bot;
use app::steps::Steps;
use std::sync::Arc;
use std::time::Duration;

use app::Result;
use app::context::Services;
use app::dispatch::{Dispatcher, Process};
use app::guard::{Budget, Embedder, Guard, Model, Web};
use app::jobs::chat_to_wake;
use app::ports::{Blobs, Chat, Item, Office, Reader, Recogniser, Renderer};
use app::settings::TaskDefaults;
use app::store::Db;
use app::tools::Toolbox;
use app::vault::{DataKey, Vault};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::task::JoinSet;

use crate::SqliteStore;
use crate::drains::Drains;
use crate::runner::Runner;

const SWEEP_EVERY: Duration = Duration::from_millis(500);
const LOOK_EVERY: Duration = Duration::from_millis(5);
const PURGE_EVERY: Duration = Duration::from_mins(1);

pub struct Parts {
    pub db: Db,
    /// The database behind the database's store, for its stream and its upkeep.
    pub database: SqliteStore,
    pub blobs: Arc<dyn Blobs>,
    pub chat: Arc<dyn Chat>,
    pub office: Option<Arc<dyn Office>>,
    pub recogniser: Option<Arc<dyn Recogniser>>,
    pub renderer: Arc<dyn Renderer>,
    pub reader: Arc<dyn Reader>,
    pub model: Option<Arc<dyn Model>>,
    pub embedder: Option<Arc<dyn Embedder>>,
    pub web: Arc<dyn Web>,
    pub tools: Arc<dyn Toolbox>,
    pub budget: Budget,
    pub key: DataKey,
    pub defaults: TaskDefaults,
    /// The first pause before a step is tried again. A workflow's waits keep the same pace.
    pub step_pause: Duration,
}

/// Takes no more jobs once it is dropped.
pub struct Machine {
    drains: Arc<Drains>,
    runner: Runner,
    _loops: JoinSet<()>,
}

impl Machine {
    /// Goes on with whatever an earlier process left. No other may be using the store.
    pub async fn start(parts: Parts) -> Result<Self> {
        let Parts {
            db,
            database,
            blobs,
            chat,
            office,
            recogniser,
            renderer,
            reader,
            model,
            embedder,
            web,
            tools,
            budget,
            key,
            mut defaults,
            step_pause,
        } = parts;
        let identity = office.clone().map(|office| office as _);
        let vault = Vault::new(db.clone(), key);
        defaults.policy.has_model = model.is_some();
        defaults.policy.models =
            model.iter().flat_map(|model| model.others().keys()).cloned().collect();
        let guard = model.map(|model| {
            Guard::new(db.clone(), blobs.clone(), vault.clone(), model, budget)
                .under(defaults.policy.rules.clone())
        });
        let services = Services {
            db: db.clone(),
            blobs,
            chat: chat.clone(),
            office,
            recogniser,
            renderer,
            reader,
            web,
            vault: vault.clone(),
            guard,
            embedder: embedder.map(|embedder| (embedder, budget)),
            policy: defaults.policy.clone(),
        };
        let runner = Runner {
            steps: Arc::new(Steps { services, tools }),
            pause: step_pause,
            walking: Arc::default(),
            suspects: Arc::default(),
        };
        let drains = Drains::new(Dispatcher {
            bot: Bot { db: db.clone(), chat, identity, vault, defaults },
            workflows: Arc::new(runner.clone()),
            process: Process::alone(),
        });

        let stream = database.stream();
        runner.resume().await?;
        let mut loops = JoinSet::new();
        loops.spawn(wake(drains.clone(), stream));
        let sweeper = drains.clone();
        loops.spawn(every(SWEEP_EVERY, move || sweep(sweeper.clone())));
        loops.spawn(every(PURGE_EVERY, move || {
            let (database, now) = (database.clone(), db.now());
            async move { database.purge(now).await }
        }));
        Ok(Self { drains, runner, _loops: loops })
    }

    /// Those that it was given, with what it knows of its model.
    pub fn defaults(&self) -> &TaskDefaults {
        &self.drains.dispatcher.bot.defaults
    }

    /// Does all that is due by the database's clock, and returns when nothing is under way.
    pub async fn catch_up(&self) -> Result<()> {
        // A job starts an execution and an execution leaves a job, so one quiet look proves nothing.
        let (dispatcher, mut quiet_looks) = (&self.drains.dispatcher, 0);
        while quiet_looks < 2 {
            let mut busy = false;
            for chat in dispatcher.sweep().await? {
                if dispatcher.next_due_in(&chat).await?.is_some_and(|wait| wait <= 0) {
                    busy = true;
                    self.drains.wake(&chat);
                }
            }
            if busy || self.runner.is_busy() {
                quiet_looks = 0;
                tokio::time::sleep(LOOK_EVERY).await;
            } else {
                quiet_looks += 1;
            }
        }
        Ok(())
    }
}

async fn wake(drains: Arc<Drains>, mut stream: Receiver<Item>) {
    loop {
        match stream.recv().await {
            Ok(item) => chat_to_wake(&item.key).iter().for_each(|chat| drains.wake(chat)),
            Err(RecvError::Lagged(_)) => {}
            Err(RecvError::Closed) => return,
        }
    }
}

async fn sweep(drains: Arc<Drains>) -> Result<()> {
    drains.dispatcher.sweep().await?.iter().for_each(|chat| drains.wake(chat));
    Ok(())
}

async fn every<F: Future<Output = Result<()>>>(period: Duration, work: impl Fn() -> F) {
    loop {
        if let Err(error) = work().await {
            tracing::warn!(%error, "upkeep failed");
        }
        tokio::time::sleep(period).await;
    }
}
