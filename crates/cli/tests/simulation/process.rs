//! One life of the bot, on what outlasts it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use app::guard::{Budget, Model};
use app::settings::{Policy, Source, TaskDefaults};
use app::store::Db;
use app::vault::DataKey;
use axum::middleware::from_fn;
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use feishu::connection::Connection;
use local::{Machine, MemoryBlobs, Parts, SqliteStore};
use sandbox::{Sandbox, Tenant};

use crate::chaos::{Chaos, Life};
use crate::ports::{self, Frail, SandboxClock, Sketcher};

/// What is wrong with what people can see at this moment, if anything.
pub type Watch = fn(&Tenant) -> Result<(), String>;

pub struct Lasting {
    pub sandbox: Sandbox,
    pub database: SqliteStore,
    pub blobs: Arc<MemoryBlobs>,
    pub key: DataKey,
    pub model_url: Option<String>,
    pub streaming: bool,
    /// Events come over the long connection, in split frames.
    pub connects: bool,
    pub chaos: Arc<Chaos>,
    pub watch: Watch,
    pub untruths: Arc<Mutex<Vec<String>>>,
}

pub struct Process {
    pub life: Life,
    pub machine: Machine,
}

impl Lasting {
    async fn feishu(&self, life: &Life) -> Arc<Client> {
        let life = life.clone();
        let (sandbox, watch, untruths) = (self.sandbox.clone(), self.watch, self.untruths.clone());
        let routes = self.sandbox.router().layer(axum::middleware::map_response(move |response| {
            untruths.lock().unwrap().extend(watch(&sandbox.tenant()).err());
            std::future::ready::<axum::response::Response>(response)
        }));
        let routes =
            routes.layer(from_fn(move |request, next| ports::feishu(life.clone(), request, next)));
        Arc::new(Client::new(self.settings(routes).await).unwrap())
    }

    async fn settings(&self, routes: axum::Router) -> Settings {
        let app = self.sandbox.tenant().app.clone();
        Settings {
            base_url: support::serve(routes).await.parse().unwrap(),
            app_id: app.id,
            app_secret: app.secret,
            utc_offset: jiff::tz::offset(8),
        }
    }

    /// The connection ends with the life.
    async fn connect(&self, life: &Life, db: Db) {
        self.sandbox.tenant().connections.drop_all();
        self.sandbox.tenant().connections.frame_bytes = 300;
        let connection = Connection::new(self.settings(self.sandbox.router()).await).unwrap();
        let (mut is_open, mut dead) = (connection.is_open(), life.dead.subscribe());
        let receive = move |callback| {
            let db = db.clone();
            async move { api::receive(&db, callback).await }
        };
        tokio::spawn(async move {
            tokio::select! {
                Err(refusal) = connection.run(receive) => panic!("{refusal}"),
                _ = dead.wait_for(|dead| *dead) => {}
            }
        });
        // The life may end first.
        is_open.wait_for(|is_open| *is_open).await.ok();
    }

    fn model(&self, life: &Life) -> Option<Arc<dyn Model>> {
        let settings = model::Settings {
            url: self.model_url.as_ref()?.parse().unwrap(),
            model: "scripted".into(),
            picture_model: None,
            key: None,
            provider: model::Provider::Other,
            context_tokens: 64_000,
            slow_after: Duration::from_mins(5),
            deadline: Duration::from_mins(5),
            pause: Duration::ZERO,
        };
        Some(Arc::new(Frail(life.clone(), model::Client::new(settings).unwrap())))
    }

    /// `None` if it could not start, as when the table is down.
    pub async fn start(&self) -> Option<Process> {
        drop(self.chaos.under_way.write().await);
        let life = Life::new(self.chaos.clone());
        let db = Db::new(
            Arc::new(Frail(life.clone(), self.database.clone())),
            Arc::new(SandboxClock(self.sandbox.clone())),
        );
        let (client, app) = (self.feishu(&life).await, self.sandbox.tenant().app.clone());
        let verifier = Verifier {
            app_id: app.id,
            verification_token: app.verification_token,
            encrypt_key: app.encrypt_key,
            clock: db.clock.clone(),
        };
        let origin = support::serve(api::router(verifier, db.clone())).await;
        self.sandbox.tenant().app.callback_url = format!("{origin}{}", api::CALLBACK_PATH);
        let parts = Parts {
            db: db.clone(),
            database: self.database.clone(),
            blobs: Arc::new(Frail(life.clone(), self.blobs.clone())),
            chat: client.clone(),
            office: Some(client),
            recogniser: None,
            renderer: Arc::new(Sketcher),
            reader: Arc::new(ingest::ChildReader),
            model: self.model(&life),
            embedder: None,
            web: search::Client::from_source(Source(&|_| None)).unwrap(),
            tools: Arc::new(tools::Registry::new(&Policy::default())),
            budget: Budget { per_task: 1_000_000, per_day: 1_000_000, per_person: 1_000_000 },
            key: self.key.clone(),
            defaults: TaskDefaults { streaming: self.streaming, ..TaskDefaults::default() },
            step_pause: Duration::ZERO,
        };
        let machine = Machine::start(parts).await.ok()?;
        if self.connects {
            self.connect(&life, db).await;
        }
        Some(Process { machine, life })
    }
}
