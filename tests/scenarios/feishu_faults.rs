use sandbox::Fault;
use support::conversations;

use crate::bot::TestBot;

fn fault(call: &str, times: usize, status: u16, code: i64) -> Fault {
    Fault { call: call.into(), times, status, code, after_effect: false }
}

fn calls(bot: &TestBot, part: &str) -> usize {
    bot.sandbox.tenant().calls.iter().filter(|call| call.contains(part)).count()
}

#[tokio::test]
async fn a_send_whose_answer_is_lost_is_not_doubled() {
    conversations::a_send_whose_answer_is_lost_is_not_doubled(&TestBot::start().await.sandbox)
        .await;
}

#[tokio::test]
async fn a_revoked_token_is_fetched_again_once_and_throttles_are_waited_out() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    group.transcript().await;
    bot.sandbox.tenant().tokens.clear();
    bot.sandbox.tenant().faults = vec![
        fault("members", 2, 400, 99_991_400),
        fault("files", 1, 429, 99_991_400),
        fault("reply", 1, 400, 230_020),
    ];
    group.say("李娜", "/pilot 画个图").await;

    group.delivered().await;
    assert_eq!(calls(&bot, "tenant_access_token"), 2);
    assert_eq!(group.received().await, ["green", "svg", "html"]);
}

#[tokio::test]
async fn a_missing_scope_is_named_and_never_reported_as_done() {
    for scope in ["im:message.group_msg", "im:resource"] {
        let bot = TestBot::start().await;
        let group = bot.launch();
        bot.sandbox.tenant().withheld_scopes.push(scope);
        group.say("李娜", "/pilot 画个图").await;

        assert!(group.outcome().await.shown().contains(scope));
        assert_eq!(group.received().await, ["red"]);
    }
}

#[tokio::test]
async fn a_spent_quota_is_not_tried_again() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    bot.sandbox.tenant().faults.push(fault("members", usize::MAX, 429, 99_991_403));
    group.say("李娜", "/pilot 画个图").await;

    assert!(group.outcome().await.shown().contains("额度已用完"));
    assert_eq!(calls(&bot, "members"), 1);
}

#[tokio::test]
async fn a_refused_card_gives_way_to_text() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    bot.sandbox.tenant().faults.push(fault("PATCH", usize::MAX, 400, 230_099));
    group.say("李娜", "/pilot 画个图").await;

    assert!(
        group
            .bot_message("the outcome", |message| message.kind == "text")
            .await
            .shown()
            .starts_with("已交付")
    );
}

#[tokio::test]
async fn the_result_of_a_recalled_request_goes_to_the_chat() {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    bot.model().holds(Some("read"));
    let request = group.say("李娜", "/pilot 画个图").await;
    bot.model().asked("read").await;
    bot.sandbox.tenant().message(&request.id).unwrap().recalled = true;
    bot.model().holds(None);

    group.delivered().await;
    assert_eq!(group.received().await, ["green", "svg", "html"]);
}
