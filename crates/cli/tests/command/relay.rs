use std::path::Path;

use app::ports::{Clock, Key, MINUTE, SystemClock};
use app::relay::Relay;
use app::settings::Source;
use app::vault::DataKey;
use futures_util::future::join_all;
use reqwest::Method;
use sandbox::{App, Sandbox};
use serde_json::json;
use support::relay::{Worker, send, watch};
use support::{Group, LAUNCH, SITE, ScriptedModel, eventually};
use tokio::net::TcpListener;
use tokio::process::Child;

use crate::{larkpilot, serve, text};

/// `serve`, with its sandbox and its origin.
async fn serving(folder: &Path, relay: &str) -> (Child, Sandbox, String) {
    let settings = format!("LARKPILOT_SITE_URL={SITE}\nLARKPILOT_RELAY_URL={relay}\n");
    std::fs::write(folder.join(".env"), settings).unwrap();
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let feishu = support::serve(sandbox.router()).await;
    let model = ScriptedModel::start().await;
    model.knows_the_launch();
    let child = serve::start(folder, &sandbox, &feishu, &model).await;
    let origin = sandbox.tenant().app.callback_url.replace(api::CALLBACK_PATH, "");
    (child, sandbox, origin)
}

fn signer(origin: &str, key: &DataKey) -> Relay {
    Relay::from_source(Source(&|_| Some(origin.to_owned())), key).unwrap().unwrap()
}

fn started() -> (Worker, Relay) {
    let key = DataKey::random();
    let worker = Worker::start(&Relay::key(&key), "0");
    let relay = signer(&worker.origin, &key);
    (worker, relay)
}

fn notice(relay: &Relay, task: &str, sort: &str, now: i64) -> String {
    relay.notices(&[Key::new(format!("task#{task}"), sort)], now).remove(0)
}

#[tokio::test]
#[ignore = "needs the built relay; run tests/relay/run"]
async fn a_viewer_at_the_relay_hears_of_each_change() {
    let folder = tempfile::tempdir().unwrap();
    let key = larkpilot(folder.path()).args(["relay-key", "--data", "data"]).output().await;
    let worker = Worker::start(&text(&key.unwrap().stdout), "0");
    let (_serve, sandbox, origin) = serving(folder.path(), &worker.origin).await;
    support::relay::a_viewer_at_the_relay_hears_of_each_change(&sandbox, &origin).await;
}

#[tokio::test]
#[ignore = "needs the built relay; run tests/relay/run"]
async fn two_hundred_viewers_get_their_own_tasks_notices_and_no_others() {
    let ((_worker, relay), now) = (started(), SystemClock.now());
    let address = relay.address("t1", now);
    let mut viewers = join_all((0..200).map(|_| watch(&address))).await;
    drop(watch(&address).await);

    let written = [
        ("task#t0", "event#00000099"),
        ("task#t1", "event#00000012"),
        ("task#t1", "event#00000011"),
        ("task#t1", "state"),
        ("chat#t1", "live"),
        ("task#t1", "live"),
        ("task#t1", "presence"),
    ];
    for notice in relay.notices(&written.map(|(partition, sort)| Key::new(partition, sort)), now) {
        assert_eq!(send(Method::POST, &notice).await.status(), 204);
    }
    for viewer in &mut viewers {
        assert_eq!(
            json!([viewer.next().await, viewer.next().await, viewer.next().await]),
            json!([{"kind": "event", "number": 12}, {"kind": "live"}, {"kind": "presence"}])
        );
    }
}

#[tokio::test]
#[ignore = "needs the built relay; run tests/relay/run"]
async fn a_forged_stale_or_misplaced_signature_is_refused() {
    let ((worker, relay), now) = (started(), SystemClock.now());
    let forger = signer(&worker.origin, &DataKey::random());
    let (address, event) = (relay.address("t1", now), notice(&relay, "t1", "event#00000007", now));
    let mut viewer = watch(&address).await;

    for (method, address) in [
        (Method::GET, forger.address("t1", now)),
        (Method::GET, relay.address("t1", now - 20 * MINUTE)),
        (Method::GET, relay.address("t2", now).replace("/t2", "/t1")),
        (Method::GET, address.replace("until=", "until=9")),
        (Method::GET, address[..address.len() - 2].to_owned()),
        (Method::GET, format!("{}/tasks/t1", worker.origin)),
        (Method::GET, event.clone()),
        (Method::POST, address.clone()),
        (Method::POST, format!("{address}&kind=live")),
        (Method::POST, notice(&forger, "t1", "live", now)),
        (Method::POST, notice(&relay, "t1", "live", now - 2 * MINUTE)),
        (Method::POST, notice(&relay, "t2", "live", now).replace("/t2", "/t1")),
        (Method::POST, event.replace("number=7", "number=8")),
    ] {
        assert_eq!(send(method.clone(), &address).await.status(), 403, "{method} {address}");
    }
    send(Method::POST, &event).await;
    assert_eq!(viewer.next().await, json!({"kind": "event", "number": 7}));
}

#[tokio::test]
async fn a_relay_that_never_answers_stops_no_task() {
    let (folder, silent) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").await);
    let silent = silent.unwrap();
    let relay = format!("http://{}", silent.local_addr().unwrap());
    let (_serve, sandbox, _) = serving(folder.path(), &relay).await;
    let group = Group::new(&sandbox);
    group.earlier(&LAUNCH);
    group.say("李娜", "/pilot 做个PPT").await;

    let _unanswered = eventually("a notice", silent.accept()).await.unwrap();
    group.delivered().await;
    assert_eq!(group.received().await, ["green", "pptx"]);
}

#[test]
fn a_relay_address_with_a_path_is_refused_by_name() {
    let given = |_: &str| Some("https://relay.example/path".to_owned());
    let error = Relay::from_source(Source(&given), &DataKey::random()).err().unwrap();
    assert!(error.to_string().contains("LARKPILOT_RELAY_URL"), "{error}");
}
