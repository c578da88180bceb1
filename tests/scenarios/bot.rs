//! The real bot in this process, with a store that can fail and a clock that can jump.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use api::site::Pace;
use app::guard::{Budget, Model};
use app::ports::{Blobs, Clock, Expect, Item, Key, Recogniser, Store, SystemClock, Write};
use app::settings::{Policy, Source, TaskDefaults};
use app::site::Site;
use app::store::Db;
use app::tasks::Tasks;
use app::vault::{DataKey, Vault};
use app::{Error, Result};
use async_trait::async_trait;
use domain::content::look::{Look, Unfit};
use domain::material::{Material, Unreadable};
use domain::task::{Cause, Task};
use domain::tools::{Edit, Fault, Table};
use feishu::callback::Verifier;
use local::{FileRenderer, Machine, MemoryBlobs, Parts, SqliteStore};
use sandbox::{App, Sandbox};
use serde_json::Value;
use support::{AGREED, Group, LAUNCH, ScriptedModel};
use tokio::sync::Notify;

use crate::leaks::Watch;

pub struct Setup {
    pub app: App,
    pub model: Option<ScriptedModel>,
    pub picture_model: Option<String>,
    pub recogniser: Option<Arc<dyn Recogniser>>,
    /// The settings for search, pages, embeddings and other models.
    pub web: HashMap<&'static str, String>,
    pub budget: Budget,
    pub database: SqliteStore,
    pub blobs: Arc<dyn Blobs>,
    pub key: DataKey,
    pub streaming: bool,
    pub has_site: bool,
    pub policy: Policy,
    pub clock: Arc<JumpingClock>,
    pub pause: Duration,
    /// The pause between the model's tries, and how soon a slow call is reported.
    pub model_pace: Option<Duration>,
}

pub struct TestBot {
    pub setup: Setup,
    pub sandbox: Sandbox,
    pub store: Arc<FrailStore>,
    pub clock: Arc<JumpingClock>,
    pub db: Db,
    pub origin: String,
    _machine: Machine,
    _watch: Watch,
}

pub struct FrailStore {
    database: SqliteStore,
    pub down: AtomicBool,
    /// When it reaches zero the process counts as dead: no call returns any more.
    pub commits_left: AtomicUsize,
    pub died: Notify,
    pub reads: AtomicUsize,
    audit: Arc<std::sync::Mutex<Vec<String>>>,
}

#[derive(Default)]
pub struct JumpingClock(pub AtomicI64);

impl Clock for JumpingClock {
    fn now(&self) -> i64 {
        SystemClock.now() + self.0.load(SeqCst)
    }
}

impl FrailStore {
    async fn alive(&self, commits: usize) -> Result<&SqliteStore> {
        if self
            .commits_left
            .fetch_update(SeqCst, SeqCst, |left| (left > 0).then(|| left - commits))
            .is_err()
        {
            self.died.notify_one();
            std::future::pending::<()>().await;
        }
        if self.down.load(SeqCst) {
            Err(Error::transient(Cause::Storage, "down"))
        } else {
            Ok(&self.database)
        }
    }
}

#[async_trait]
impl Store for FrailStore {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        self.reads.fetch_add(1, SeqCst);
        self.database.get(key).await
    }

    async fn list(&self, partition: &str, prefix: &str, limit: usize) -> Result<Vec<Item>> {
        self.reads.fetch_add(1, SeqCst);
        self.database.list(partition, prefix, limit).await
    }

    async fn range(&self, from: &Key, to: &str, limit: usize) -> Result<Vec<Item>> {
        self.reads.fetch_add(1, SeqCst);
        self.database.range(from, to, limit).await
    }

    async fn commit(&self, writes: Vec<Write>) -> Result<()> {
        for write in writes.iter().filter(|write| write.key().sort.starts_with("audit#")) {
            let Write::Put(entry, Expect::Absent) = write else { continue };
            self.audit.lock().unwrap().push(entry.body.clone());
        }
        self.alive(1).await?.commit(writes).await
    }

    async fn due(&self, by: i64) -> Result<Vec<Key>> {
        self.alive(0).await?.due(by).await
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            app: App::new(String::new()),
            model: None,
            picture_model: None,
            recogniser: None,
            web: HashMap::new(),
            budget: Budget { per_task: 1_000_000, per_day: 1_000_000, per_person: 1_000_000 },
            database: SqliteStore::in_memory().unwrap(),
            blobs: Arc::new(MemoryBlobs::default()),
            key: DataKey::random(),
            streaming: false,
            has_site: true,
            policy: Policy::default(),
            clock: Arc::default(),
            pause: Duration::ZERO,
            model_pace: None,
        }
    }
}

impl Setup {
    pub async fn with_model() -> Self {
        let model = ScriptedModel::start().await;
        model.knows_the_launch();
        Self { model: Some(model), ..Self::default() }
    }

    pub async fn start(self) -> TestBot {
        let sandbox = Sandbox::new(self.app.clone()).unwrap();
        self.start_in(sandbox).await
    }

    pub async fn start_in(self, sandbox: Sandbox) -> TestBot {
        let app = self.app.clone();
        let watch = Watch::new(self.model.clone());
        let store = Arc::new(FrailStore {
            audit: watch.audit.clone(),
            database: self.database.clone(),
            down: false.into(),
            commits_left: usize::MAX.into(),
            died: Notify::new(),
            reads: 0.into(),
        });
        let clock = self.clock.clone();
        let db = Db::new(store.clone(), clock.clone());
        let base_url = support::serve(sandbox.router()).await.parse().unwrap();
        let chat = feishu::client::Settings {
            base_url,
            app_id: app.id.clone(),
            app_secret: app.secret,
            utc_offset: jiff::tz::offset(8),
        };
        let model = self.model.as_ref().map(|scripted| {
            let (url, provider) = (scripted.url.parse().unwrap(), model::Provider::Other);
            let settings = model::Settings {
                url,
                model: "scripted".into(),
                picture_model: self.picture_model.clone(),
                key: None,
                provider,
                context_tokens: 64_000,
                deadline: Duration::from_mins(5),
                slow_after: self.model_pace.unwrap_or(Duration::from_mins(5)),
                pause: self.model_pace.unwrap_or_default(),
            };
            let others = Source(&|name| self.web.get(name).cloned());
            Arc::new(model::Client::new(settings).unwrap().with_others(others, &db).unwrap())
                as Arc<dyn Model>
        });
        let client = Arc::new(feishu::client::Client::new(chat).unwrap());
        let defaults = TaskDefaults {
            streaming: self.streaming,
            site: self.has_site.then(|| support::SITE.into()),
            policy: self.policy.clone(),
        };
        let site = Site {
            db: db.clone(),
            blobs: self.blobs.clone(),
            chat: client.clone(),
            identity: client.clone(),
            office: client.clone(),
            recogniser: self.recogniser.clone().unwrap_or_else(|| client.clone()),
            vault: Vault::new(db.clone(), self.key.clone()),
            defaults: defaults.clone(),
            origin: support::SITE.into(),
            relay: None,
        };
        let parts = Parts {
            db: db.clone(),
            database: self.database.clone(),
            blobs: self.blobs.clone(),
            chat: client.clone(),
            office: Some(client),
            recogniser: self.recogniser.clone(),
            renderer: Arc::new(FileRenderer),
            reader: Arc::new(InProcess),
            model,
            embedder: model::Embeddings::from_source(Source(&|name| self.web.get(name).cloned()))
                .unwrap(),
            web: search::Client::from_source(Source(&|name| self.web.get(name).cloned())).unwrap(),
            tools: Arc::new(::tools::Registry::new(&self.policy)),
            budget: self.budget,
            key: self.key.clone(),
            defaults: defaults.clone(),
            step_pause: self.pause,
        };
        let verifier = Verifier {
            app_id: app.id,
            verification_token: app.verification_token,
            encrypt_key: app.encrypt_key,
            // The sandbox's time does not jump with the bot's.
            clock: Arc::new(SystemClock),
        };
        let origin = support::serve(api::site::router(
            site,
            Pace::ONE_MACHINE,
            api::router(verifier, db.clone()),
        ))
        .await;
        sandbox.tenant().app.callback_url = format!("{origin}{}", api::CALLBACK_PATH);
        TestBot {
            _machine: Machine::start(parts).await.unwrap(),
            _watch: watch,
            setup: self,
            sandbox,
            store,
            clock,
            db,
            origin,
        }
    }
}

impl TestBot {
    pub async fn start() -> Self {
        Setup::default().start().await
    }

    pub async fn with_model() -> Self {
        Setup::with_model().await.start().await
    }

    /// A new process on the same data.
    pub async fn restarted(self) -> Self {
        self.store.commits_left.store(0, SeqCst);
        drop(self._machine);
        self.setup.start_in(self.sandbox).await
    }

    pub fn model(&self) -> &ScriptedModel {
        self.setup.model.as_ref().unwrap()
    }

    pub fn group(&self) -> Group {
        Group::new(&self.sandbox)
    }

    /// A group of three whose messages are sent now.
    pub fn team(&self) -> Group {
        Group::of(&self.sandbox, "支付项目", &["林夏", "高远", "周总"])
    }

    pub fn jump(&self, millis: i64) {
        self.clock.0.fetch_add(millis, SeqCst);
    }

    /// A group that has had the talk in [`LAUNCH`].
    pub fn launch(&self) -> Group {
        let group = self.group();
        group.earlier(&LAUNCH);
        group
    }

    /// A group that has had the talk in [`AGREED`].
    pub fn agreed(&self) -> Group {
        let group = self.group();
        group.earlier(&AGREED);
        group
    }

    pub async fn task(&self, request: &sandbox::Message) -> Task {
        Tasks(&self.db).get(&app::store::task_id(&request.id)).await.unwrap().unwrap()
    }

    /// Waits until no execution is left, and no job of the group's or of any person's.
    pub async fn settled(&self, group: &Group) {
        let (store, own) = (&self.setup.database, format!("chat#{}", group.id));
        let is_job = |key: &Key| {
            key.sort.starts_with("job#")
                && (key.partition == own || key.partition.starts_with("chat#ou_"))
        };
        let has_jobs = async || store.due(i64::MAX).await.unwrap().iter().any(is_job);
        support::eventually("quiet", async {
            // A job starts an execution and an execution leaves a job, so look at both twice.
            while has_jobs().await
                || !store.list("executions", "", 1).await.unwrap().is_empty()
                || has_jobs().await
            {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        })
        .await;
    }

    pub fn calls(&self, part: &str) -> usize {
        self.sandbox.tenant().calls.iter().filter(|call| call.contains(part)).count()
    }

    pub fn fail(&self, call: &str, times: usize, code: i64) {
        let fault = sandbox::Fault {
            call: call.into(),
            times,
            status: 400,
            code,
            until: None,
            after_effect: false,
        };
        self.sandbox.tenant().faults.push(fault);
    }

    /// Every file of the task that this message opened.
    pub async fn files(&self, request: &sandbox::Message) -> Vec<(&'static str, Vec<u8>)> {
        let task = Tasks(&self.db).get(&app::store::task_id(&request.id)).await.unwrap().unwrap();
        app::writeups::delivered_files(&*self.setup.blobs, &task).await.unwrap()
    }

    pub async fn json(&self, request: &sandbox::Message, name: &str) -> Value {
        serde_json::from_slice(
            &self.files(request).await.into_iter().find(|(file, _)| *file == name).unwrap().1,
        )
        .unwrap()
    }
}

/// A test binary cannot run itself as a reader. The command's tests cover the child process.
struct InProcess;

#[async_trait::async_trait]
impl app::ports::Reader for InProcess {
    async fn read(&self, name: &str, bytes: Vec<u8>) -> std::result::Result<Material, Unreadable> {
        ingest::read_material(name, &bytes)
    }

    async fn pictures(
        &self,
        bytes: Vec<u8>,
    ) -> std::result::Result<domain::material::Pictures, Unreadable> {
        ingest::read_pictures(&bytes)
    }

    async fn slide_picture(&self, bytes: Vec<u8>) -> std::result::Result<Vec<u8>, Unreadable> {
        ingest::slide_picture(&bytes)
    }

    async fn template(&self, bytes: Vec<u8>) -> std::result::Result<(Look, Vec<u8>), Unfit> {
        ingest::read_template(&bytes)
    }

    async fn tables(
        &self,
        name: &str,
        bytes: Vec<u8>,
    ) -> std::result::Result<Vec<Table>, Unreadable> {
        ingest::read_tables(name, &bytes)
    }

    async fn edit(&self, bytes: Vec<u8>, edits: &[Edit]) -> std::result::Result<Vec<u8>, Fault> {
        ingest::edit_table(&bytes, edits)
    }
}
