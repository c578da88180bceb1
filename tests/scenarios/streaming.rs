//! Streamed progress, its fallbacks, and what a task costs in Feishu calls.

use app::ports::SECOND;
use support::{LAUNCH, toast};

use crate::bot::{Setup, TestBot};

async fn streaming() -> TestBot {
    Setup { streaming: true, ..Setup::with_model().await }.start().await
}

/// All three deliverables from 140 messages with a dispute, by a process that has just started.
async fn calls_of_a_task(streaming: bool) -> Vec<String> {
    let bot = Setup { streaming, ..Setup::default() }.start().await;
    let group = bot.launch();
    group.earlier(&vec![("赵磊", "好的"); 140 - LAUNCH.len()]);
    group.say("李娜", "@LarkPilot 三件套").await;
    group.delivered().await;
    bot.settled(&group).await;
    bot.sandbox.tenant().calls.clone()
}

#[tokio::test]
async fn a_task_makes_at_most_27_calls_and_34_when_it_streams() {
    for (streaming, most) in [(false, 27), (true, 34)] {
        let calls = calls_of_a_task(streaming).await;
        println!("streaming {streaming}: {} calls", calls.len());
        assert!(calls.len() <= most, "{calls:#?}");
    }
}

#[tokio::test]
async fn progress_streams_role_by_role_and_ends_before_the_result() {
    let bot = streaming().await;
    let group = bot.launch();
    bot.model().holds(Some("edit"));
    group.say("李娜", "/pilot 做个PPT").await;
    group.go_on().await;
    let working = group.card("审稿人").await;
    assert!(working.shown().contains("撰稿人：撰写 ✓") && !working.shown().contains("发布"));
    assert_eq!(working.content["config"]["streaming_mode"], true);
    bot.model().holds(None);

    let done = group.outcome().await;
    assert!(done.content["config"]["streaming_mode"].is_null() && done.id == working.id);
    assert!(bot.calls("/elements/") > 0 && bot.calls("PATCH /im") == 0);
}

#[tokio::test]
async fn a_click_on_a_streaming_card_is_answered_by_toast_and_drawn_after() {
    let bot = streaming().await;
    let group = bot.launch();
    bot.model().holds(Some("read"));
    group.say("李娜", "/pilot 做个PPT").await;

    assert_eq!(toast(&group.click("李娜", &group.card("资料员").await, "取消").await), "已取消");
    assert!(group.card("已取消").await.content["config"]["streaming_mode"].is_null());
}

#[tokio::test]
async fn report_15_a_stream_that_expires_is_given_up_and_the_result_arrives() {
    let bot = streaming().await;
    let group = bot.launch();
    bot.model().holds(Some("deck"));
    group.say("李娜", "/plan 做个PPT").await;
    group.go_on().await;
    bot.model().asked("deck").await;
    group.card("撰稿人").await;
    group.transcript().await;
    let streamed = bot.calls("/elements/");
    bot.sandbox.tenant().advance(601 * SECOND);
    bot.model().holds(Some("edit"));

    assert!(group.card("审稿人").await.content["config"]["streaming_mode"].is_null());
    bot.model().holds(None);
    group.delivered().await;
    assert_eq!(bot.calls("/elements/"), streamed + 1, "one refusal, and no flood");
}

#[tokio::test]
async fn without_cardkit_the_card_is_redrawn_instead() {
    let bot = streaming().await;
    bot.sandbox
        .tenant()
        .withheld_scopes
        .extend(["cardkit:card:write", "im:message.reactions:write_only"]);
    let group = bot.launch();
    group.say("李娜", "/pilot 做个PPT").await;

    group.delivered().await;
    assert_eq!(
        (group.received().await, bot.calls("cardkit")),
        (vec!["green".into(), "pptx".into()], 1)
    );
}

#[tokio::test]
async fn under_feishus_rate_limits_several_tasks_in_one_group_all_arrive() {
    let bot = Setup { streaming: true, ..Setup::default() }.start().await;
    bot.sandbox.tenant().rate_limits = true;
    let group = bot.agreed();
    let mut requests = Vec::new();
    for _ in 0..4 {
        requests.push(group.say("李娜", "/pilot 写个方案").await);
    }
    for request in requests {
        let own = |card: &sandbox::Message| {
            card.parent_id == Some(request.id.clone()) && card.colour() == Some("green")
        };
        group.bot_message("a delivery", own).await;
    }
    assert_eq!(group.documents().len(), 4);
}
