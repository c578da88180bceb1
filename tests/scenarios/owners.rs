//! Who may do what, and how a task changes hands.

use domain::id::PersonId;
use support::{colleague, toast};

use crate::bot::TestBot;

#[tokio::test(flavor = "multi_thread")]
async fn in_200_races_of_two_clicks_exactly_one_wins() {
    colleague::of_two_clicks_exactly_one_wins(&TestBot::start().await.sandbox, 200).await;
}

#[tokio::test]
async fn a_paused_task_resumes_where_it_stopped() {
    let bot = TestBot::with_model().await;
    colleague::a_paused_task_resumes_where_it_stopped(&bot.sandbox, bot.model()).await;
}

#[tokio::test]
async fn a_strangers_click_or_command_changes_nothing_and_says_who_can() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let request = group.say("李娜", "/pilot 写个方案").await;
    let card = group.card("等你确认").await;
    let before = bot.task(&request).await;

    let stranger = group.member("赵磊").open_id;
    for (label, values) in [
        ("继续生成", &[("side1", "0")][..]),
        ("取消", &[]),
        ("补充材料", &[("addition", "预算是80万")]),
        ("指派", &[("person", &stranger)]),
    ] {
        let answer = group.submit("赵磊", &card, label, values).await;
        assert!(toast(&answer).starts_with("只有负责人李娜可以操作"), "{label}");
    }
    assert!(group.ask("赵磊", "/cancel").await.shown().starts_with("只有负责人李娜"));
    assert_eq!(bot.task(&request).await, before);
}

#[tokio::test]
async fn a_declined_assignment_leaves_the_owner_as_it_was() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let request = group.say("李娜", "/plan 写个方案").await;
    group.card("等你确认").await;
    group.ask("李娜", "@LarkPilot 交给 @陈晨").await;
    group.click("陈晨", &group.card("还没有答复").await, "拒绝").await;

    let task = bot.task(&request).await;
    assert_eq!((task.owner, task.team.asked), (group.member("李娜").open_id.into(), Vec::new()));
}

#[tokio::test]
async fn taking_over_needs_the_owner_or_an_admin() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let admin = group.member("周总");
    group.chat(|chat| chat.managers.push(admin));
    let request = group.say("李娜", "/plan 写个方案").await;
    group.click("赵磊", &group.card("等你确认").await, "我来接手").await;
    group.call_to("李娜", "想接手").await;

    let card = group.card("想接手").await;
    for name in ["赵磊", "王芳"] {
        assert!(toast(&group.click(name, &card, "同意接手").await).contains("李娜或群管理员"));
    }
    group.click("周总", &card, "同意接手").await;
    assert_eq!(bot.task(&request).await.owner, PersonId::from(group.member("赵磊").open_id));
    assert!(group.ask("李娜", "/go").await.shown().starts_with("只有负责人赵磊"));

    group.ask("李娜", "@LarkPilot 我来接手").await;
    group.ask("赵磊", "/decline").await;
    let task = bot.task(&request).await;
    assert_eq!((task.owner, task.team.claimant), (group.member("赵磊").open_id.into(), None));
}

#[tokio::test]
async fn each_deliverable_can_have_its_own_owner() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    group.member("王芳");
    group.say("李娜", "/plan 写个方案和PPT").await;
    let card = group.card("等你确认").await;
    group
        .submit(
            "李娜",
            &card,
            "指派",
            &[("person", &group.member("陈晨").open_id), ("part", "document")],
        )
        .await;
    group.ask("李娜", "@LarkPilot 把PPT交给 @王芳").await;
    assert!(
        group.ask("李娜", "@LarkPilot 把流程图交给 @王芳").await.shown().contains("没有这一部分")
    );
    for name in ["陈晨", "王芳"] {
        group.ask(name, "/accept").await;
    }
    assert!(group.ask("王芳", "/go").await.shown().starts_with("只有负责人李娜"));
    assert!(group.ask("王芳", "/add 做4页").await.shown().starts_with("已补充"));

    let card = group.delivered().await;
    assert!(card.contains("负责文档") && card.contains("负责演示文稿"), "{card}");
    assert!(group.ask("王芳", "@LarkPilot 我的任务").await.shown().contains("已交付"));
    for name in ["李娜", "陈晨", "王芳"] {
        group.call_to(name, "做好了").await;
    }
}
