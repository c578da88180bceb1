use larkpilot_sandbox::{Fault, SCOPES};
use serde_json::{Value, json};

use crate::world::*;

#[tokio::test]
async fn a_token_is_reused_until_its_last_half_hour_and_then_expires() {
    let world = World::new().await;
    let first = world.sign_in().await;
    world.sandbox.tenant().advance(60 * MINUTE);
    let second = world.sign_in().await;
    assert_eq!(first["tenant_access_token"], second["tenant_access_token"]);
    assert!(second["expire"].as_i64().unwrap() <= 3600);

    world.sandbox.tenant().advance(61 * MINUTE);
    let refused = world.request("GET", "bot/v3/info").send().await.unwrap();
    assert_eq!(refused.status(), 400);
    assert_eq!(refused.json::<Value>().await.unwrap()["code"], 99_991_663);
    assert_ne!(world.sign_in().await["tenant_access_token"], first["tenant_access_token"]);
    assert_eq!(world.get("bot/v3/info").await["bot"]["app_name"], "LarkPilot");
}

#[tokio::test]
async fn a_withheld_scope_is_named_and_listed_as_not_granted() {
    let world = World::new().await;
    world.sandbox.tenant().withheld_scopes = vec!["docx:document", "im:message.group_msg"];

    let refused = world.post("docx/v1/documents", json!({})).await;
    assert_eq!(refused["code"], 99_991_672);
    assert!(text(&refused, "/msg").contains("[docx:document]"));
    let history = format!("im/v1/messages?container_id_type=chat&container_id={}", world.chat);
    assert_eq!(world.get(&history).await["code"], 230_027);
    let listed = world.get("application/v6/scopes").await;
    let granted = listed["data"]["scopes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|scope| scope["grant_status"] == 1 && scope["scope_type"] == "tenant");
    assert_eq!(granted.count(), SCOPES.len() - 2);
}

#[tokio::test]
async fn a_throttled_call_says_how_long_to_wait() {
    let world = World::new().await;
    world.sandbox.tenant().rate_limits = true;
    let poll = || world.request("GET", "drive/v1/import_tasks/1").send();
    for _ in 0..100 {
        assert_eq!(poll().await.unwrap().status(), 400);
    }
    let refused = poll().await.unwrap();
    assert_eq!(refused.status(), 429);
    assert_eq!(refused.headers()["x-ogw-ratelimit-limit"], "100");
    let seconds: i64 =
        refused.headers()["x-ogw-ratelimit-reset"].to_str().unwrap().parse().unwrap();
    assert!((1..=60).contains(&seconds));

    world.sandbox.tenant().advance(seconds * 1000);
    assert_eq!(poll().await.unwrap().status(), 400);
}

#[tokio::test]
async fn chats_and_documents_have_rates_of_their_own() {
    let world = World::new().await;
    world.sandbox.tenant().rate_limits = true;
    let (mut sends, mut documents) = (Vec::new(), Vec::new());
    for _ in 0..6 {
        // Back in time, so that no slowness can empty a window.
        world.sandbox.tenant().advance(-MINUTE);
        sends.push(world.send("text", &json!({"text": "hi"})).await["code"].take());
        documents.push(world.post("docx/v1/documents", json!({})).await["code"].take());
    }
    assert_eq!(sends, [0, 0, 0, 0, 0, 230_020]);
    assert_eq!(documents[2..4], [0, 99_991_400]);
}

#[tokio::test]
async fn a_fault_fails_a_call_before_or_after_its_effect() {
    let world = World::new().await;
    for (after_effect, made) in [(false, 0), (true, 1)] {
        world.sandbox.tenant().faults.push(Fault {
            call: "POST /docx".into(),
            times: 1,
            status: 500,
            code: 7,
            until: None,
            after_effect,
        });
        assert_eq!(world.post("docx/v1/documents", json!({})).await["code"], 7);
        assert_eq!(world.sandbox.tenant().documents.len(), made);
    }
    assert_eq!(world.post("docx/v1/documents", json!({})).await["code"], 0);
}

#[tokio::test]
async fn the_log_holds_every_request_and_no_secret_or_file() {
    let world = World::new().await;
    let log = format!("{}/requests-{}.jsonl", env!("CARGO_TARGET_TMPDIR"), world.chat);
    world.sandbox.tenant().log = Some(log.clone().into());
    world.sign_in().await;
    world
        .upload("im/v1/files", &[("file_type", "stream"), ("file_name", "季度.pptx")], b"PK")
        .await;
    for (method, path) in [("GET", "no/such/route?a=1"), ("DELETE", "bot/v3/info")] {
        assert_eq!(world.request(method, path).send().await.unwrap().status(), 404);
    }

    let lines: Vec<Value> =
        std::fs::read_to_string(&log).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    std::fs::remove_file(log).unwrap();
    assert_eq!(lines[0]["body"]["app_secret"], "[secret]");
    assert_eq!(
        lines[1]["body"],
        json!({"file_type": "stream", "file_name": "季度.pptx", "file": null})
    );
    assert_eq!(
        lines[2],
        json!({"method": "GET", "path": "/open-apis/no/such/route", "query": {"a": "1"}, "body": null})
    );
    assert_eq!(lines[3]["method"], "DELETE");
}

#[tokio::test]
async fn a_body_of_the_wrong_shape_is_refused_on_every_route() {
    let world = World::new().await;
    let (doc, message) = (world.document().await, world.said("hi").id);
    let blocks = format!("docx/v1/documents/{doc}/blocks/{doc}");
    for path in [
        "im/v1/messages?receive_id_type=chat_id",
        "im/v1/files",
        "cardkit/v1/cards",
        "docx/v1/documents/blocks/convert",
        "drive/v1/metas/batch_query",
        "drive/v1/medias/upload_all",
        "drive/v1/import_tasks",
        &format!("im/v1/messages/{message}/reply"),
        &format!("im/v1/messages/{message}/reactions"),
        &format!("{blocks}/children"),
        &format!("{blocks}/descendant"),
        &format!("drive/v1/permissions/{doc}/members?type=docx"),
    ] {
        for body in [
            json!(null),
            json!([1]),
            json!("text"),
            json!({"children": [7], "content": {}, "data": 1}),
        ] {
            assert_ne!(world.post(path, body).await["code"], 0, "{path}");
        }
        assert_eq!(world.request("POST", path).body("{").send().await.unwrap().status(), 400);
    }
}
