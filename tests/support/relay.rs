//! The real relay under miniflare, and a viewer who waits there.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use sandbox::Sandbox;
use serde_json::{Value, json};

use crate::{Browser, Events, Group, LAUNCH};

pub struct Worker {
    pub origin: String,
    node: Child,
}

impl Worker {
    /// `tests/relay/build` must have run. Port 0 is any free one.
    pub fn start(key: &str, port: &str) -> Self {
        let mut node = Command::new("node")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/relay/start.js"))
            .envs([("RELAY_KEY", key), ("RELAY_PORT", port)])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(node.stdout.as_mut().unwrap()).lines();
        Self { origin: lines.next().expect("the relay did not start").unwrap(), node }
    }
}

impl Drop for Worker {
    /// Waiting closes its input first.
    fn drop(&mut self) {
        self.node.wait().unwrap();
    }
}

/// As another site's page would send it: with no cookie.
pub async fn send(method: reqwest::Method, address: &str) -> reqwest::Response {
    assert!(address.starts_with("http://127.0.0.1:"), "{address}");
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    http.request(method, address).send().await.unwrap()
}

pub async fn watch(address: &str) -> Events {
    let response = send(reqwest::Method::GET, address).await;
    assert_eq!(response.headers()["access-control-allow-origin"], "*");
    Events::new(response)
}

pub async fn a_viewer_at_the_relay_hears_of_each_change(sandbox: &Sandbox, origin: &str) {
    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    let request = group.say("李娜", "/pilot 写个方案").await;
    group.card("等你确认").await;
    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    let member = Browser::logged_in(origin, sandbox, "赵磊").await;
    let view = member.get(&task).await;
    let policy = view.headers()["content-security-policy"].to_str().unwrap().to_owned();
    let view: Value = view.json().await.unwrap();
    let address = view["relay"].as_str().unwrap();
    let relay = address.split("/tasks/").next().unwrap();
    assert!(policy.contains(&format!("connect-src 'self' {relay}")), "{policy}");

    let mut notices = watch(address).await;
    group.delivered().await;
    let last = json!({"kind": "event", "number": member.json(&task).await["events"]});
    while notices.next().await != last {}
}
