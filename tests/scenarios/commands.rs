//! The commands that only answer, and the bot's arrival.

use domain::command::TABLE;

use crate::bot::TestBot;

#[tokio::test]
async fn the_help_lists_every_command_in_the_askers_language() {
    let bot = TestBot::start().await;
    let group = bot.group();
    for (language, ask) in ["/help", "@LarkPilot What can you do?"].into_iter().enumerate() {
        let help = group.ask("李娜", ask).await.shown();
        for row in TABLE {
            assert!(
                help.contains(&format!("/{}", row.slashes[0]))
                    && help.contains(row.examples[language]),
                "{help}"
            );
        }
    }
}

#[tokio::test]
async fn progress_and_quality_tell_how_the_task_really_stands() {
    let bot = TestBot::with_model().await;
    bot.model().writes("deck", &support::ScriptedModel::launch_deck("收入将达370万"));
    let group = bot.launch();
    assert!(group.ask("赵磊", "/status").await.shown().contains("还没有任务"));
    group.say("李娜", "/pilot 做个PPT").await;
    group.card("等你确认").await;
    assert!(group.ask("赵磊", "@LarkPilot PPT做好了吗").await.shown().contains("等你确认"));
    assert!(group.ask("赵磊", "/quality").await.shown().contains("还没有核对结果"));

    group.delivered().await;
    assert!(group.ask("赵磊", "@LarkPilot is it done?").await.shown().contains("Delivered"));
    let quality = group.ask("赵磊", "/quality").await.shown();
    assert!(
        quality.contains("✓ 有据：通过，核对中发现") && quality.contains("这个数没有出处"),
        "{quality}"
    );
}

#[tokio::test]
async fn a_command_in_reply_to_a_card_is_about_that_task() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let first = group.say("李娜", "/plan 写个方案").await;
    let card = group.card("等你确认").await;
    let second = group.say("李娜", "/plan 做个PPT").await;
    group.answer_to(&group.reply(&card, "李娜", "取消吧").await).await;

    assert!(bot.task(&first).await.state.is_final());
    assert!(!bot.task(&second).await.state.is_final());
}

#[tokio::test]
async fn the_list_has_the_last_eight_and_a_group_sees_only_its_own() {
    let bot = TestBot::start().await;
    let (group, other) = (bot.group(), bot.group());
    for number in 1..=9 {
        group.ask("李娜", &format!("/pilot 写《方案{number}》")).await;
    }
    other.time.store(
        group.time.load(std::sync::atomic::Ordering::SeqCst),
        std::sync::atomic::Ordering::SeqCst,
    );
    other.ask("李娜", "/pilot 写《裁员方案》").await;

    let listed = group.ask("李娜", "/tasks").await.shown();
    assert!(listed.contains("方案9") && listed.contains("方案2"), "{listed}");
    assert!(!listed.contains("方案1") && !listed.contains("裁员"), "{listed}");
    assert!(group.private("李娜").ask("李娜", "我的任务").await.shown().contains("裁员方案"));
    assert!(group.ask("赵磊", "/tasks").await.shown().contains("还没有任务"));
}

#[tokio::test]
async fn the_bot_says_hello_and_names_what_it_lacks() {
    let bot = TestBot::start().await;
    let (group, english) = (bot.group(), bot.group());
    group.chat(|chat| chat.name = "会员项目".into());
    bot.sandbox.add_bot(&group.id, &group.member("李娜")).await.unwrap();
    assert!(!group.card("我是 LarkPilot").await.shown().contains("缺少"));

    english.chat(|chat| chat.name = "Launch team".into());
    bot.sandbox.tenant().withheld_scopes.push("im:message.group_msg");
    bot.sandbox.add_bot(&english.id, &english.member("Maren")).await.unwrap();
    assert!(
        english.card("I am LarkPilot").await.shown().contains("The app lacks im:message.group_msg")
    );

    let private = group.private("李娜");
    bot.sandbox.enter_private(&private.id, &group.member("李娜")).await.unwrap();
    private.card("结果只发给你").await;
}

#[test]
fn the_manual_has_every_command() {
    let manual = include_str!("../../docs/commands.md");
    for domain::personal_command::Row { slash, examples: [chinese, english], .. } in
        domain::personal_command::TABLE
    {
        assert!(manual.contains(&format!("| `/{slash}` | {chinese}; {english} |")), "{slash}");
    }
    for row in TABLE {
        let line =
            manual.lines().find(|line| line.starts_with(&format!("| `/{}`", row.slashes[0])));
        assert!(
            line.is_some_and(|line| row.examples.iter().all(|example| line.contains(example))),
            "{}",
            row.slashes[0]
        );
    }
}
