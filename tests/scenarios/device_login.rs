//! With no site, people log in from a card, and what they asked for goes on by itself.

use app::ports::MINUTE;
use sandbox::Made;
use serde_json::json;
use support::office::PLAN;
use support::tools::call;
use support::{Group, device};

use crate::bot::{Setup, TestBot};

async fn without_site(setup: Setup) -> TestBot {
    Setup { has_site: false, ..setup }.start().await
}

/// 李娜 asks in a group for a deck from her own document.
async fn asks_for_a_deck(bot: &TestBot) -> (Group, Made, Group) {
    let group = bot.agreed();
    let (document, private) = (group.written("李娜", PLAN), group.private("李娜"));
    group.say("李娜", &format!("@LarkPilot 做个PPT，参考 {}", document.url)).await;
    (group, document, private)
}

#[tokio::test]
async fn the_link_goes_to_the_asker_alone_and_the_task_goes_on_after_a_restart() {
    let bot = without_site(Setup::default()).await;
    let (group, document, private) = asks_for_a_deck(&bot).await;
    let link = private.login_link().await;
    assert!(!group.card("私聊发给你").await.content.to_string().contains("user_code"));
    assert_eq!(bot.calls(&document.token), 0);
    bot.settled(&group).await;

    let bot = bot.restarted().await;
    device::agree(&bot.sandbox, &link, "李娜").await;
    let card = group.card("已交付").await;
    assert!(group.read("pptx").contains("3万"));
    assert!(!card.content.to_string().contains("/#/"));
    assert!(!private.card("已登录").await.content.to_string().contains("user_code"));
}

#[tokio::test]
async fn another_persons_consent_is_not_kept() {
    let bot = without_site(Setup::default()).await;
    let (group, document, private) = asks_for_a_deck(&bot).await;
    device::agree(&bot.sandbox, &private.login_link().await, "陈晨").await;

    private.card("另一个账号").await;
    bot.settled(&group).await;
    assert_eq!(bot.calls(&document.token), 0);
    assert_eq!(group.received().await, ["red"]);
}

#[tokio::test]
async fn after_a_refusal_and_an_expiry_the_cards_button_brings_a_new_link() {
    let bot = without_site(Setup::default()).await;
    let (group, _, private) = asks_for_a_deck(&bot).await;
    device::refuse(&private.login_link().await).await;
    private.card("你拒绝了授权").await;

    let card = group.outcome().await;
    group.click("李娜", &card, "登录授权").await;
    private.login_link().await;
    bot.sandbox.tenant().advance(11 * MINUTE);
    private.card("链接已过期").await;

    group.click("李娜", &card, "登录授权").await;
    device::agree(&bot.sandbox, &private.login_link().await, "李娜").await;
    group.card("已交付").await;
}

#[tokio::test]
async fn a_colleague_who_logs_in_from_the_card_does_not_resume_the_owners_task() {
    let bot = without_site(Setup::default()).await;
    let (group, document, _) = asks_for_a_deck(&bot).await;
    let colleague = group.private("陈晨");
    group.click("陈晨", &group.outcome().await, "登录授权").await;
    device::agree(&bot.sandbox, &colleague.login_link().await, "陈晨").await;

    colleague.card("已登录").await;
    bot.settled(&group).await;
    assert_eq!(bot.calls(&document.token), 0);
}

#[tokio::test]
async fn someone_outside_the_apps_range_is_told_in_the_group_what_to_ask_for() {
    let bot = without_site(Setup::default()).await;
    let person = bot.sandbox.tenant().person("李娜");
    bot.sandbox.tenant().out_of_range.push(person.open_id);
    let (group, ..) = asks_for_a_deck(&bot).await;

    group.heard("availability range").await;
}

#[tokio::test]
async fn the_calendar_and_an_import_wait_for_one_login() {
    let bot = without_site(Setup::default()).await;
    let private = bot.team().private("林夏");
    let document = private.written("林夏", PLAN);
    for request in ["开启日历专注".to_owned(), format!("导入文档：{}", document.url)] {
        assert!(private.answer("林夏", &request).await.contains("登录链接"));
    }
    bot.settled(&private).await;
    device::agree(&bot.sandbox, &private.login_link().await, "林夏").await;

    private.heard("已开启日历专注").await;
    private.heard("年会筹备").await;
    assert_eq!(private.all_shown().await.matches("登录 LarkPilot").count(), 1);
}

#[tokio::test]
async fn a_tool_runs_after_the_login_and_a_scope_added_later_takes_another() {
    let bot = without_site(Setup::with_model().await).await;
    let private = bot.team().private("林夏");
    let sales = private.sales("林夏");
    let total = call("table_total", json!({"by": "地区", "sum": "销售额"}));
    bot.model().plays(&[total, json!({"answer": "好了"})]);
    bot.sandbox.tenant().withheld_scopes.push("sheets:spreadsheet:readonly");
    private.say("林夏", &format!("按地区汇总 {}", sales.url)).await;
    device::agree(&bot.sandbox, &private.login_link().await, "林夏").await;

    let card = private.card("larkpilot setup --with tools").await;
    bot.sandbox.tenant().withheld_scopes.clear();
    private.click("林夏", &card, "登录授权").await;
    device::agree(&bot.sandbox, &private.login_link().await, "林夏").await;
    private.heard("150.50").await;
}

#[tokio::test]
async fn a_question_about_a_link_is_answered_again_after_the_login() {
    let bot = without_site(Setup::with_model().await).await;
    bot.model().answers("respond", |records, _| {
        let said = records.iter().find(|record| record["text"].to_string().contains("3万"));
        said.map_or("读不到这份文档。".into(), |said| {
            format!("是[3万]({})元。", said["id"].as_str().unwrap())
        })
    });
    let private = bot.group().private("李娜");
    let document = private.written("李娜", PLAN);
    private.say("李娜", &format!("/ask 场地费用是多少？{}", document.url)).await;
    let card = private.card("登录授权").await;
    private.click("李娜", &card, "登录授权").await;
    device::agree(&bot.sandbox, &private.login_link().await, "李娜").await;

    private.heard("3万").await;
}
