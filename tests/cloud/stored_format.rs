//! The table and the bucket as each format version left them. The fixtures are never edited.
//! After raising `FORMAT`, `UPDATE=1 tests/cloud/run` writes the one that is missing.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use app::guard::Budget;
use app::ports::{Blobs, Clock, DAY, Expect, Item, Key, Store};
use app::settings::Source;
use app::store::{Db, FORMAT, task_id};
use app::tasks::LogEntry;
use app::vault::Vault;
use aws::{Account, DynamoStore, S3Blobs};
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use local::{FileRenderer, Machine, Parts, SqliteStore};
use reqwest::Method;
use sandbox::{App, Message, Person, Sandbox};
use serde_json::{Value, json};
use support::{AGREED, Group};

use crate::emulator::{Emulator, setting};

const CHAT: &str = "oc_fixture";
const REQUEST: &str = "om_fixture";
const DATA_KEY: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

fn fixture(format: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/aws-v{format}"))
}

/// Just too large for one row.
fn large() -> Item {
    Item::new(Key::new("large", "item"), &"字".repeat(117_000))
}

/// It starts at the group's time, so a fixture's timers ring alike in any year.
struct GroupClock(i64, Instant);

impl Clock for GroupClock {
    fn now(&self) -> i64 {
        self.0 + self.1.elapsed().as_millis() as i64
    }
}

/// A table and a bucket of one name, apart from the stack's.
struct Data {
    name: String,
    store: Arc<DynamoStore>,
    blobs: Arc<S3Blobs>,
}

impl Data {
    async fn create(name: String) -> Self {
        let types = [("pk", "S"), ("sk", "S"), ("pending", "S"), ("due", "N")];
        let keys = |hash, range| json!([{"AttributeName": hash, "KeyType": "HASH"}, {"AttributeName": range, "KeyType": "RANGE"}]);
        let table = json!({
            "BillingMode": "PAY_PER_REQUEST", "KeySchema": keys("pk", "sk"),
            "AttributeDefinitions": types.map(|(name, kind)| json!({"AttributeName": name, "AttributeType": kind})),
            "GlobalSecondaryIndexes": [{"IndexName": "due", "KeySchema": keys("pending", "due"), "Projection": {"ProjectionType": "KEYS_ONLY"}}],
        });
        let account = Account::new("test");
        let data = Self {
            store: Arc::new(DynamoStore::new(account.clone(), name.clone())),
            blobs: Arc::new(S3Blobs::new(&account, name.clone()).await),
            name,
        };
        data.table("CreateTable", table).await;
        data.bucket(Method::PUT).await;
        data
    }

    async fn table(&self, operation: &str, mut request: Value) -> Value {
        request["TableName"] = json!(self.name);
        Emulator::new().call(&format!("DynamoDB_20120810.{operation}"), request).await
    }

    async fn bucket(&self, method: Method) {
        let address = format!("{}/{}", setting("AWS_ENDPOINT_URL"), self.name);
        support::relay::send(method, &address).await.error_for_status().unwrap();
    }

    async fn export(&self, folder: &Path) {
        for path in self.blobs.list("").await.unwrap() {
            let file = folder.join("objects").join(&path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, self.blobs.get(&path).await.unwrap().unwrap()).unwrap();
        }
        let scan = self.table("Scan", json!({})).await;
        assert!(scan["LastEvaluatedKey"].is_null());
        let line = |item: &Value| format!("{}\n", json!({"Item": item}));
        let lines: String = scan["Items"].as_array().unwrap().iter().map(line).collect();
        fs::write(folder.join("items.jsonl"), lines).unwrap();
    }

    async fn import(&self, folder: &Path) {
        for line in fs::read_to_string(folder.join("items.jsonl")).unwrap().lines() {
            self.table("PutItem", serde_json::from_str(line).unwrap()).await;
        }
        let objects = folder.join("objects");
        for entry in walkdir::WalkDir::new(&objects).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let path = entry.path().strip_prefix(&objects).unwrap().to_str().unwrap();
                self.blobs.put(path, fs::read(entry.path()).unwrap()).await.unwrap();
            }
        }
    }

    async fn delete(self) {
        for path in self.blobs.list("").await.unwrap() {
            self.blobs.remove(&path).await.unwrap();
        }
        self.bucket(Method::DELETE).await;
        self.table("DeleteTable", json!({})).await;
    }

    /// The bot in this process, some days after the talk. With no stream, the sweep finds its jobs.
    async fn bot(&self, days: i64) -> (Machine, Group, Message) {
        let (app, none) = (App::new(String::new()), Source(&|_| None));
        let sandbox = Sandbox::new(app.clone()).unwrap();
        let group = Group { id: CHAT.into(), ..Group::new(&sandbox) };
        sandbox.tenant().people.push(Person { open_id: "ou_owner".into(), name: "李娜".into() });
        group.earlier(&AGREED);
        let request = Message { id: REQUEST.into(), ..group.typed("李娜", "/pilot 做个PPT") };
        group.remember(request.clone());
        let now = group.time.fetch_add(days * DAY, Relaxed) + days * DAY;
        let clock = Arc::new(GroupClock(now, Instant::now()));
        let db = Db::new(self.store.clone(), clock);
        let settings = Settings {
            base_url: support::serve(sandbox.router()).await.parse().unwrap(),
            app_id: app.id.clone(),
            app_secret: app.secret,
            utc_offset: jiff::tz::offset(8),
        };
        let verifier = Verifier {
            app_id: app.id,
            verification_token: app.verification_token,
            encrypt_key: app.encrypt_key,
            clock: db.clock.clone(),
        };
        let origin = support::serve(api::router(verifier, db.clone())).await;
        sandbox.tenant().app.callback_url = origin + api::CALLBACK_PATH;
        let parts = Parts {
            db,
            database: SqliteStore::in_memory().unwrap(),
            blobs: self.blobs.clone(),
            chat: Arc::new(Client::new(settings).unwrap()),
            office: None,
            recogniser: None,
            renderer: Arc::new(FileRenderer),
            reader: Arc::new(ingest::ChildReader),
            model: None,
            embedder: None,
            web: search::Client::from_source(none).unwrap(),
            tools: Arc::new(tools::Registry::new(&Default::default())),
            budget: Budget::from_source(none).unwrap(),
            key: DATA_KEY.parse().unwrap(),
            defaults: Default::default(),
            step_pause: Duration::ZERO,
        };
        (Machine::start(parts).await.unwrap(), group, request)
    }

    /// Waits until the chat has no job, and nothing runs.
    async fn settled(&self) {
        let holds = async |partition: &str, prefix| {
            !self.store.list(partition, prefix, 1).await.unwrap().is_empty()
        };
        let chat = format!("chat#{CHAT}");
        support::eventually("quiet", async {
            while holds("executions", "").await || holds(&chat, "job#").await {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        })
        .await;
    }
}

async fn write_fixture(folder: &Path) {
    let data = Data::create("fixture".into()).await;
    let (bot, group, request) = data.bot(0).await;
    group.sandbox.deliver(&request).await.unwrap();
    group.delivered().await;
    data.settled().await;
    drop(bot);
    data.store.commit(vec![large().put(Expect::Absent)]).await.unwrap();
    data.export(folder).await;
    data.delete().await;
}

#[tokio::test]
#[ignore = "needs the emulator; run tests/cloud/run"]
async fn a_task_exported_in_any_format_is_imported_and_revised() {
    if std::env::var_os("UPDATE").is_some() && !fixture(FORMAT).exists() {
        write_fixture(&fixture(FORMAT)).await;
    }
    for format in 1..=FORMAT {
        let data = Data::create(format!("format-{format}")).await;
        data.import(&fixture(format)).await;

        let stored = data.store.get(&large().key).await.unwrap().unwrap();
        assert!(stored.value::<String>().unwrap() == large().value::<String>().unwrap());
        let log = data.store.list(&format!("task#{}", task_id(REQUEST)), "event#", 100).await;
        let log = log.unwrap();
        assert!(log.len() > 5 && log.iter().all(|item| LogEntry::of(item).is_some()));
        let vault = Vault::new(
            Db::new(data.store.clone(), Arc::new(app::ports::SystemClock)),
            DATA_KEY.parse().unwrap(),
        );
        assert_eq!(vault.reveal(&CHAT.into(), "[phone-1]").await.unwrap().unwrap(), "13800001234");
        assert!(!data.store.due(i64::MAX).await.unwrap().is_empty(), "its timers are in the index");

        let (bot, group, _) = data.bot(1).await;
        group.say("李娜", "@LarkPilot 复购率目标改成30%").await;
        group.bot_message("a deck", |message| message.kind == "file").await;
        let deck = group.latest_deck();
        assert!(deck.contains("30%") && deck.contains("11月22日"), "{deck}");
        data.settled().await;
        drop(bot);
        data.delete().await;
    }
}
