use std::sync::atomic::Ordering::SeqCst;

use std::sync::Arc;

use app::ports::{Clock, DAY, MINUTE, SystemClock};
use feishu::callback::Verifier;
use sandbox::{App, Sealed};
use serde_json::{Value, json};

use crate::bot::{JumpingClock, Setup, TestBot};

#[tokio::test]
async fn the_vectors_checked_against_the_official_sdk_come_out_right() {
    let file: Value = serde_json::from_str(include_str!("../cases/feishu-vectors.json")).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let app = App {
        id: text(&file["app_id"]),
        verification_token: text(&file["verification_token"]),
        encrypt_key: text(&file["encrypt_key"]),
        ..App::new(String::new())
    };
    let bot = Setup { app, ..Setup::default() }.start().await;
    // The vectors were made on 1 January 2026.
    let clock = Arc::new(JumpingClock((1_767_225_600_000 - SystemClock.now()).into()));
    let App { id: app_id, verification_token, encrypt_key, .. } = bot.setup.app.clone();
    let verifier = Verifier { app_id, verification_token, encrypt_key, clock };
    let origin = support::serve(api::router(verifier, bot.db.clone())).await;
    bot.sandbox.tenant().app.callback_url = format!("{origin}{}", api::CALLBACK_PATH);
    let mut written = bot.setup.database.stream();
    let vectors = file["vectors"].as_array().unwrap();
    assert_eq!(vectors.len(), 14);

    let mut read = Vec::new();
    for vector in vectors {
        let headers = vector["headers"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| (name.clone(), text(value)));
        let answer = bot
            .sandbox
            .post(Sealed { headers: headers.collect(), body: text(&vector["raw_body"]) })
            .await
            .unwrap();
        match (vector["accept"] == true, vector["name"].as_str().unwrap()) {
            (false, name) => assert_eq!(
                (answer.status, answer.body),
                (401, json!({"error": "not verified"})),
                "{name}"
            ),
            (true, "url_verification") => {
                assert_eq!(answer.body.to_string(), vector["sdk_result"]["body"])
            }
            (true, name) => assert_eq!(answer.status, 200, "{name}"),
        }
        while let Ok(item) = written.try_recv() {
            let job: Value = item.value().unwrap();
            read.extend(
                job["job"]["read"]["text"]
                    .as_str()
                    .filter(|text| !text.is_empty())
                    .map(str::to_owned),
            );
        }
    }
    let post = "发布计划\n@小助手 请做成 PPT\n1. [计划](https://example.com/plan)\nfn main() {}";
    assert_eq!(
        read,
        ["@小助手 把今天的讨论整理成方案，@周舟 周五前确认 ✅", post, "@all 下午三点开会", "hello"]
    );
}

#[tokio::test]
async fn a_forged_or_oversized_callback_stores_nothing() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let written = bot.setup.database.stream();
    let sealed = |text: &str, change: &dyn Fn(&mut Value)| {
        let message = group.typed("李娜", text);
        let mut event = bot.sandbox.tenant().message_event(&message);
        change(&mut event);
        bot.sandbox.tenant().seal(&event)
    };
    let honest = sealed("/pilot 做个PPT", &|_| {});
    let unencrypted = bot
        .sandbox
        .tenant()
        .message_event(&sandbox::Message { chat_id: group.id.clone(), ..Default::default() });
    for (callback, status) in [
        (sealed("/pilot 做个PPT", &|event| event["header"]["app_id"] = json!("cli_other")), 401),
        (Sealed { body: honest.body.replace('{', "{ "), ..honest.clone() }, 401),
        (Sealed { headers: Vec::new(), body: unencrypted.to_string() }, 401),
        (sealed(&"x".repeat(400 * 1024), &|_| {}), 413),
    ] {
        assert_eq!(bot.sandbox.post(callback).await.unwrap().status, status);
    }
    assert!(written.is_empty());
}

#[tokio::test]
async fn with_the_store_down_nothing_is_acknowledged_and_the_redelivery_runs() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let request = group.typed("李娜", "/pilot 写个纪要");
    bot.store.down.store(true, SeqCst);
    assert_eq!(bot.sandbox.send(&request).await.unwrap().status, 503);

    bot.store.down.store(false, SeqCst);
    assert_eq!(bot.sandbox.deliver(&request).await.unwrap().status, 200);
    group.delivered().await;
}

#[tokio::test]
async fn a_replay_after_the_dedupe_record_expired_still_makes_no_task() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let request = group.say("李娜", "/pilot 写个纪要").await;
    group.delivered().await;

    bot.setup.database.purge(i64::MAX).await.unwrap();
    assert_eq!(bot.sandbox.deliver(&request).await.unwrap().status, 200);
    assert_eq!(group.received().await, ["green", "doc"]);
}

#[tokio::test]
async fn an_event_older_than_feishus_last_redelivery_is_refused() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let (week, last_try) = (SystemClock.now() - 7 * DAY, SystemClock.now() - 430 * MINUTE);
    for (made_at, status) in
        [(week, 401), (week * 1000, 401), (last_try, 200), (last_try * 1000, 200)]
    {
        let message = group.typed("李娜", "/help");
        group.remember(message.clone());
        let mut event = bot.sandbox.tenant().message_event(&message);
        event["header"]["create_time"] = json!(made_at.to_string());
        let sealed = bot.sandbox.tenant().seal(&event);
        assert_eq!(bot.sandbox.post(sealed).await.unwrap().status, status, "{made_at}");
    }
    assert_eq!(group.transcript().await.len(), 2);
}
