//! A public link is only as good as its maker's right to see the task.

use app::ports::MINUTE;
use serde_json::{Value, json};
use support::{Browser, Group};

use crate::bot::TestBot;

/// A delivered task's group and path, and its owner's link.
async fn shared(bot: &TestBot) -> (Group, String, String) {
    let group = bot.agreed();
    let request = group.say("李娜", "/pilot 写个方案").await;
    group.delivered().await;
    let task = format!("/api/tasks/{}", app::task_id(&request.id));
    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "李娜").await;
    let view = owner.post(&format!("{task}/share"), json!({"days": 1})).await.1;
    let link = view["share"]["url"].as_str().unwrap().to_owned();
    assert_eq!(Browser::new(&bot.origin).get(&link).await.status(), 200);
    (group, task, link)
}

#[tokio::test]
async fn a_link_ends_when_its_maker_leaves_the_chat() {
    let bot = TestBot::start().await;
    let (group, _, link) = shared(&bot).await;
    group.chat(|chat| chat.members.retain(|member| member.name != "李娜"));
    bot.jump(11 * MINUTE);
    assert_eq!(Browser::new(&bot.origin).get(&link).await.status(), 404);
}

#[tokio::test]
async fn a_link_outlasts_a_handover_and_still_depends_on_its_maker() {
    let bot = TestBot::start().await;
    let (group, task, link) = shared(&bot).await;
    group.member("陈晨");
    group.ask("李娜", "@LarkPilot 交给 @陈晨").await;
    group.ask("陈晨", "/accept").await;
    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "陈晨").await;
    assert_eq!(owner.json(&task).await["share"]["url"], link);

    group.chat(|chat| chat.members.retain(|member| member.name != "李娜"));
    bot.jump(11 * MINUTE);
    assert_eq!(owner.json(&task).await["share"], Value::Null);
    assert_eq!(Browser::new(&bot.origin).get(&link).await.status(), 404);
}
