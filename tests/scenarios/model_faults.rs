//! What the asker sees when the model is slow, down for a while, or down for good.

use std::time::Duration;

use app::tasks::Tasks;
use support::Group;

use crate::bot::{Setup, TestBot};

async fn quick_to_report() -> TestBot {
    Setup { model_pace: Some(Duration::from_millis(100)), ..Setup::with_model().await }
        .start()
        .await
}

async fn assert_digest_follows(bot: &TestBot, group: &Group, request: &sandbox::Message) {
    group.go_on().await;
    group.card("已交付").await;
    let manifest = bot.json(request, "manifest.json").await;
    assert_eq!(manifest["mode"], "extractive");
    assert!(group.document().contains("11月22日"));
}

#[tokio::test]
async fn a_slow_model_shows_on_the_card_until_it_answers() {
    let bot = quick_to_report().await;
    let group = bot.launch();
    bot.model().holds(Some("read"));
    group.say("李娜", "/pilot 写个方案").await;

    group.card("模型响应较慢").await;
    assert!(group.ask("李娜", "/status").await.shown().contains("模型响应较慢"));
    bot.model().holds(None);
    assert!(!group.delivered().await.contains("模型响应较慢"));
}

#[tokio::test]
async fn a_passing_outage_shows_on_the_card_and_is_waited_out() {
    let bot = quick_to_report().await;
    let group = bot.launch();
    bot.model().refuses(Some(503));
    group.say("李娜", "/pilot Write a plan").await;

    group.card("The model service is busy or down").await;
    bot.model().refuses(None);
    assert!(!group.delivered().await.contains("busy or down"));
}

#[tokio::test]
async fn a_model_that_stays_down_leaves_a_choice_of_retry_or_digest() {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    bot.model().refuses(Some(503));
    let request = group.say("李娜", "/pilot 写个方案").await;

    let card = group.outcome().await;
    assert_eq!(card.buttons()[..3], ["重试", "改用原话摘录", "取消"]);
    let asked = bot.model().requests().len();
    let by_another = group.click("赵磊", &card, "改用原话摘录").await;
    assert!(support::toast(&by_another).starts_with("只有负责人"));
    group.click("李娜", &card, "改用原话摘录").await;

    assert_digest_follows(&bot, &group, &request).await;
    assert_eq!(bot.model().requests().len(), asked);
}

#[tokio::test]
async fn the_owner_can_ask_in_words_for_the_digest_while_the_model_hangs() {
    let bot = quick_to_report().await;
    let group = bot.launch();
    bot.model().holds(Some("read"));
    let request = group.say("李娜", "/pilot 写个方案").await;

    group.card("模型响应较慢").await;
    group.say("李娜", "@LarkPilot 改用原话摘录吧").await;
    assert_digest_follows(&bot, &group, &request).await;
}

#[tokio::test]
async fn a_delivered_write_up_is_not_replaced_by_a_digest() {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    let request = group.say("李娜", "/pilot 写个方案").await;
    group.delivered().await;
    bot.model().refuses(Some(401));
    group.say("李娜", "/add 预算改为70万").await;

    let card = group.card("LARKPILOT_MODEL_KEY").await;
    assert!(!card.shown().contains("原话摘录"));
    group.ask("李娜", "/quotes").await;
    let task = Tasks(&bot.db).get(&app::store::task_id(&request.id)).await.unwrap().unwrap();
    assert!(task.failure.is_some() && !task.quotes_only);
}
