use sandbox::Fault;
use support::conversations;

use crate::bot::TestBot;

fn fault(call: &str, times: usize, status: u16, code: i64) -> Fault {
    Fault { call: call.into(), times, status, code, until: None, after_effect: false }
}

#[tokio::test]
async fn report_04_a_send_whose_answer_is_lost_is_not_doubled() {
    conversations::a_send_whose_answer_is_lost_is_not_doubled(&TestBot::start().await.sandbox)
        .await;
}

#[tokio::test]
async fn report_13_a_revoked_token_is_fetched_again_once_and_throttles_are_waited_out() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    group.transcript().await;
    bot.sandbox.tenant().tokens.clear();
    bot.sandbox.tenant().faults = vec![
        fault("members", 2, 400, 99_991_400),
        fault("docx", 1, 429, 99_991_400),
        fault("reply", 1, 400, 230_020),
    ];
    group.say("李娜", "/pilot 画个图").await;

    group.delivered().await;
    assert_eq!(bot.calls("tenant_access_token"), 2);
    assert_eq!(group.received().await, ["green", "doc"]);
}

#[tokio::test]
async fn a_missing_scope_is_named_and_never_reported_as_done() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    bot.sandbox.tenant().withheld_scopes.push("im:resource");
    group.say("李娜", "/pilot 做个PPT").await;

    assert!(group.outcome().await.shown().contains("im:resource"));
    assert_eq!(group.received().await, ["red"]);
    group.call_to("李娜", "没有完成").await;
}

#[tokio::test]
async fn report_14_a_spent_quota_is_not_tried_again() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    bot.sandbox.tenant().faults.push(fault("GET /im/v1/messages", usize::MAX, 429, 99_991_403));
    group.say("李娜", "/pilot 画个图").await;

    assert!(group.outcome().await.shown().contains("额度已用完"));
    assert_eq!(bot.calls("GET /im/v1/messages"), 1);
}

#[tokio::test]
async fn report_11_a_refused_card_gives_way_to_text_and_commands() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    bot.sandbox.tenant().faults.push(fault("PATCH /im", usize::MAX, 400, 230_099));
    group.say("李娜", "/pilot 写个方案").await;

    assert!(group.call_to("李娜", "/go").await.shown().contains("80万"));
    group.say("李娜", "/go").await;
    let outcome = group.call_to("李娜", "已交付").await;
    assert!(outcome.shown().contains(&group.documents()[0].url));
}

#[tokio::test]
async fn report_16_the_result_of_a_request_recalled_unannounced_goes_to_the_chat() {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    bot.model().holds(Some("read"));
    let request = group.say("李娜", "/pilot 画个图").await;
    bot.model().asked("read").await;
    bot.sandbox.tenant().message(&request.id).unwrap().recalled = true;
    bot.model().holds(None);

    group.delivered().await;
    assert_eq!(group.received().await, ["green", "doc"]);
}
