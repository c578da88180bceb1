//! The bot with no webhook: events and clicks come over the connection that it opens.

use std::sync::atomic::Ordering::SeqCst;

use feishu::client::Settings;
use feishu::connection::Connection;
use sandbox::Sandbox;
use support::{conversations, eventually};
use tokio::task::JoinSet;

use crate::bot::TestBot;

async fn opened(sandbox: &Sandbox, times: usize) {
    let is_open = |all: &sandbox::Connections| all.opened >= times && all.open() == 1;
    eventually(
        "a connection",
        sandbox.wait_for(|tenant| is_open(&tenant.connections).then_some(())),
    )
    .await
}

/// It closes when the result is dropped.
async fn connect(bot: &TestBot) -> JoinSet<()> {
    let app = bot.sandbox.tenant().app.clone();
    bot.sandbox.tenant().app.callback_url.clear();
    let connection = Connection::new(Settings {
        base_url: support::serve(bot.sandbox.router()).await.parse().unwrap(),
        app_id: app.id,
        app_secret: app.secret,
        utc_offset: jiff::tz::offset(8),
    });
    let db = bot.db.clone();
    let receive = move |callback| {
        let db = db.clone();
        async move { api::receive(&db, callback).await }
    };
    let mut running = JoinSet::new();
    running.spawn(async { panic!("{:?}", connection.unwrap().run(receive).await) });
    opened(&bot.sandbox, 1).await;
    running
}

#[tokio::test]
async fn the_shared_conversations_go_as_over_the_webhook_even_in_split_frames() {
    let bot = TestBot::start().await;
    bot.sandbox.tenant().connections.frame_bytes = 47;
    let _connection = connect(&bot).await;

    conversations::a_request_brings_a_card_and_cited_files(&bot.sandbox).await;
    conversations::a_message_delivered_many_times_makes_one_task(&bot.sandbox).await;
    conversations::rich_text_in_a_thread_is_answered_in_that_thread(&bot.sandbox).await;
    conversations::a_send_whose_answer_is_lost_is_not_doubled(&bot.sandbox).await;
    conversations::a_chat_whose_jobs_keep_failing_blocks_no_other(&bot.sandbox).await;
    assert_eq!(bot.sandbox.tenant().connections.opened, 1);
}

#[tokio::test]
async fn a_click_is_answered_with_its_toast_or_its_card() {
    let bot = TestBot::with_model().await;
    let _connection = connect(&bot).await;
    conversations::a_wrong_model_key_fails_the_task_and_the_owner_can_retry(
        &bot.sandbox,
        bot.model(),
    )
    .await;
}

#[tokio::test]
async fn an_event_that_is_not_stored_is_refused_and_its_redelivery_runs() {
    let bot = TestBot::start().await;
    let (_connection, group) = (connect(&bot).await, bot.agreed());
    let request = group.typed("李娜", "/pilot 做个PPT");
    bot.store.down.store(true, SeqCst);
    assert_eq!(bot.sandbox.send(&request).await.unwrap().status, 500);

    bot.store.down.store(false, SeqCst);
    assert_eq!(bot.sandbox.deliver(&request).await.unwrap().status, 200);
    group.delivered().await;
    assert_eq!(group.received().await, ["green", "pptx"]);
}

#[tokio::test]
async fn an_event_that_hangs_in_the_store_holds_up_no_click() {
    let bot = TestBot::start().await;
    let (_connection, group) = (connect(&bot).await, bot.agreed());
    let help = group.ask("李娜", "/help").await;
    bot.settled(&group).await;
    bot.store.commits_left.store(0, SeqCst);
    let (stuck, person) = (group.typed("李娜", "大家好"), group.member("李娜"));

    tokio::select! {
        biased;
        answer = bot.sandbox.send(&stuck) => panic!("it was not stored, yet got {answer:?}"),
        click = bot.sandbox.act(&person, &help, serde_json::json!({"tag": "button"})) => {
            assert!(!support::toast(&click.unwrap()).is_empty())
        }
    }
}

#[tokio::test]
async fn it_connects_again_after_a_drop_and_after_a_time_of_refusals() {
    let bot = TestBot::start().await;
    let (_connection, group) = (connect(&bot).await, bot.agreed());
    let secret = std::mem::take(&mut bot.sandbox.tenant().app.secret);
    bot.sandbox.tenant().connections.drop_all();
    let request = group.typed("李娜", "/pilot 做个PPT");
    assert_eq!(bot.sandbox.send(&request).await.unwrap().status, 503);
    let refusal = bot.sandbox.wait_for(|tenant| (tenant.connections.refused > 0).then_some(()));
    eventually("a refusal", refusal).await;
    bot.sandbox.tenant().app.secret = secret;

    opened(&bot.sandbox, 2).await;
    assert_eq!(bot.sandbox.deliver(&request).await.unwrap().status, 200);
    group.delivered().await;
}

#[tokio::test]
async fn a_connection_that_has_gone_silent_is_replaced() {
    let bot = TestBot::start().await;
    bot.sandbox.tenant().connections.ping_seconds = 1;
    let _connection = connect(&bot).await;
    let pinged = bot.sandbox.wait_for(|tenant| (tenant.connections.pings > 1).then_some(()));
    eventually("a second ping", pinged).await;
    bot.sandbox.tenant().connections.ping_seconds = 90;
    bot.sandbox.tenant().connections.silence_all();

    opened(&bot.sandbox, 2).await;
    bot.group().ask("李娜", "/help").await;
}
