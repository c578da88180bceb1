//! Wiring the bot to this machine's adapters.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use app::ports::{Blobs, Chat, Clock, Office, Recogniser, SystemClock};
use app::settings::TaskDefaults;
use app::site::Site;
use app::store::Db;
use app::vault::{DataKey, Vault};
use domain::stage::STEP_PAUSE_SECONDS;
use domain::task::Task;
use feishu::client::Client;
use local::{DataFolder, Machine, MemoryBlobs, Parts, SqliteStore};
use tokio::net::TcpListener;

use crate::settings::ModelArgs;

pub struct Bot {
    pub db: Db,
    pub blobs: Arc<dyn Blobs>,
    recogniser: Option<Arc<dyn Recogniser>>,
    key: DataKey,
    defaults: TaskDefaults,
    pub machine: Machine,
}

/// Where a bot keeps things, and how its time passes.
pub struct Ground {
    pub database: SqliteStore,
    pub blobs: Arc<dyn Blobs>,
    pub key: DataKey,
    pub clock: Arc<dyn Clock>,
    pub step_pause: Duration,
}

impl Ground {
    pub fn of(folder: &DataFolder, key: DataKey) -> Self {
        Self::new(folder.store.clone(), Arc::new(folder.blobs()), key)
    }

    pub fn in_memory(blobs: Arc<MemoryBlobs>) -> Result<Self> {
        Ok(Self::new(SqliteStore::in_memory()?, blobs, DataKey::random()))
    }

    fn new(database: SqliteStore, blobs: Arc<dyn Blobs>, key: DataKey) -> Self {
        let step_pause = Duration::from_secs(STEP_PAUSE_SECONDS);
        Self { database, blobs, key, clock: Arc::new(SystemClock), step_pause }
    }
}

impl Bot {
    pub async fn start(
        Ground { database, blobs, key, clock, step_pause }: Ground,
        chat: Arc<dyn Chat>,
        office: Option<Arc<dyn Office>>,
        model: &ModelArgs,
        defaults: TaskDefaults,
    ) -> Result<Self> {
        let db = Db::new(Arc::new(database.clone()), clock);
        let recogniser = model.recogniser()?;
        let parts = Parts {
            db: db.clone(),
            database,
            blobs: blobs.clone(),
            chat,
            office,
            recogniser: recogniser.clone(),
            renderer: Arc::new(local::FileRenderer),
            reader: Arc::new(ingest::ChildReader),
            model: model.client(&db)?,
            embedder: model.embedder()?,
            web: model.web()?,
            tools: Arc::new(tools::Registry::new(&defaults.policy)),
            budget: model.budget()?,
            key: key.clone(),
            defaults,
            step_pause,
        };
        let machine = Machine::start(parts).await?;
        let defaults = machine.defaults().clone();
        Ok(Self { machine, db, blobs, recogniser, key, defaults })
    }

    /// With no public address set, the site is at `own`.
    pub fn site(&self, client: Arc<Client>, own: &str) -> Site {
        Site {
            db: self.db.clone(),
            blobs: self.blobs.clone(),
            chat: client.clone(),
            recogniser: self.recogniser.clone().unwrap_or_else(|| client.clone()),
            office: client.clone(),
            identity: client,
            vault: Vault::new(self.db.clone(), self.key.clone()),
            relay: None,
            origin: self.defaults.site.clone().unwrap_or_else(|| own.to_owned()),
            defaults: self.defaults.clone(),
        }
    }

    /// Writes a delivered task's files into a folder, and lists them on standard output.
    pub async fn export(&self, task: &Task, folder: &Path) -> Result<()> {
        make_folder(folder)?;
        let files = self.files(task, folder).await?;
        crate::output::replace(&files)?;
        for (file, _) in &files {
            show!("{}", file.display());
        }
        Ok(())
    }

    /// A delivered task's files, each with its path in the folder.
    pub async fn files(&self, task: &Task, folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let files = app::writeups::delivered_files(&*self.blobs, task).await?;
        Ok(files.into_iter().map(|(name, bytes)| (folder.join(name), bytes)).collect())
    }
}

pub fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))
}

pub async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}
