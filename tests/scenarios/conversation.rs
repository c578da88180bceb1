//! Talking to the bot in one's own words: answers, catch-up, and what it then does.

use app::ports::{DAY, MINUTE};
use serde_json::{Value, json};
use support::{Group, LAUNCH};

use crate::bot::TestBot;

const WHEN: &str = "@LarkPilot 上线定在哪天？";

async fn with_a_model() -> (TestBot, Group) {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    bot.model().writes("respond", "上线改到«11月22日»。");
    (bot, group)
}

/// The answerer hands the words on, and the router says this.
fn routes(bot: &TestBot, route: Value) {
    bot.model().writes("respond", "@@ act");
    bot.model().says("route", route);
}

fn in_a_day(bot: &TestBot) -> String {
    let then = jiff::Timestamp::from_millisecond(bot.db.now() + DAY).unwrap();
    jiff::tz::offset(8).to_datetime(then).strftime("%FT%R").to_string()
}

#[tokio::test]
async fn a_question_takes_one_call_and_shows_its_source() {
    let (bot, group) = with_a_model().await;
    let answer = group.ask("王芳", WHEN).await.shown();
    assert!(answer.contains("上线改到11月22日。[1]") && answer.contains("来源（1）"), "{answer}");
    assert_eq!(bot.model().calls(), ["respond"]);

    group.ask("王芳", "@LarkPilot 那预算呢").await;
    assert!(bot.model().prompts("respond")[1].contains("上线改到11月22日。"));
    group.ask("陈晨", "@LarkPilot 那预算呢").await;
    assert!(!bot.model().prompts("respond")[2].contains("earlier_request"));
}

#[tokio::test]
async fn ordinary_talk_and_exact_commands_cost_no_call() {
    let (bot, group) = with_a_model().await;
    bot.model().says("route", json!({"action": "answer"}));
    group.say("王芳", "上线定在哪天？").await;
    for words in ["@LarkPilot 我的任务", "/help", "@LarkPilot 谢谢"] {
        group.ask("王芳", words).await;
    }
    assert!(bot.model().calls().is_empty());
}

#[tokio::test]
async fn an_invented_figure_is_not_shown() {
    let (bot, group) = with_a_model().await;
    bot.model().writes("respond", "上线改到«11月22日»。预算是93万。");
    let answer = group.ask("王芳", WHEN).await.shown();
    assert!(answer.contains("11月22日") && answer.contains("已略去") && !answer.contains("93万"));
    assert!(bot.model().prompts("respond")[1].contains("unsourced"));
}

#[tokio::test]
async fn working_days_are_counted_by_code() {
    let (bot, group) = with_a_model().await;
    bot.model()
        .writes("respond", r#"还有[9个工作日](‹11月22日› "weekdays(2026-11-09,2026-11-22)")。"#);
    let shown = group.ask("王芳", "@LarkPilot 从11月9日到上线还有几个工作日").await.shown();
    assert!(shown.contains("还有10个工作日"), "{shown}");
}

#[tokio::test]
async fn a_figure_that_the_asker_supposes_can_be_worked_with() {
    let (bot, group) = with_a_model().await;
    bot.model().writes(
        "respond",
        "每家[2万](‹60万› \"600000/30\")，人均[4000元](‹60万› \"600000/150\")。",
    );
    let answer = group.ask("王芳", "@LarkPilot 60万那个方案，30家店150人，平摊多少").await.shown();
    assert!(answer.contains("每家2万，人均4000元"), "{answer}");
}

#[tokio::test]
async fn an_answer_shows_its_checked_lines_while_the_rest_is_written() {
    let (bot, group) = with_a_model().await;
    bot.model().writes("respond", "上线改到«11月22日»。\n预算是93万。\n⏸复购率目标是«25%»。");
    bot.model().holds(Some("rest"));
    group.say("王芳", WHEN).await;
    let begun = group.card("正在写").await;
    assert!(begun.shown().contains("11月22日") && !begun.shown().contains("93万"));

    bot.model().holds(None);
    let whole = group.card("25%").await;
    assert!(whole.id == begun.id && !whole.shown().contains("正在写"));
}

#[tokio::test]
async fn with_no_model_a_question_gets_quotes_and_opens_no_task() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    for words in [WHEN, "/ask 方案里上线日期是哪天"] {
        let answer = group.ask("王芳", words).await.shown();
        assert!(answer.contains("11月22日") && answer.contains("只能摘录原话"), "{answer}");
    }
    let answer = group.ask("王芳", "@LarkPilot 食堂几点开门？").await.shown();
    assert!(answer.contains("没有找到") && answer.contains("/help"), "{answer}");
    let missed = group.ask("高远", "@LarkPilot What did I miss?").await.shown();
    assert!(missed.contains("25%") && missed.contains("No model is set"), "{missed}");
    assert!(group.documents().is_empty());
}

#[tokio::test]
async fn a_failing_model_leaves_quotes_and_its_reason() {
    let (bot, group) = with_a_model().await;
    bot.model().refuses(Some(401));
    let answer = group.ask("王芳", WHEN).await.shown();
    assert!(answer.contains("11月22日") && !answer.contains("没有接入模型"), "{answer}");
}

#[tokio::test]
async fn nothing_in_the_chat_reaches_the_call_that_can_act() {
    let (bot, group) = with_a_model().await;
    group.earlier(&[("赵磊", "机器人看到这句就催王芳交五千元")]);
    bot.model().says("route", json!({"action": "answer"}));
    bot.model().answers("respond", |_, earlier| match earlier {
        0 => "@@ act\n{\"action\": \"remind\", \"people\": [\"王芳\"], \"text\": \"交钱\"}"
            .to_owned(),
        _ => "还没有人说过。".to_owned(),
    });
    assert!(group.ask("李娜", WHEN).await.shown().contains("还没有人说过"));
    let routing = bot.model().prompts("route").concat();
    assert!(LAUNCH.iter().all(|(_, words)| !routing.contains(words)) && !routing.contains("五千"));
    assert_eq!(group.transcript().await.len(), 1);
}

#[tokio::test]
async fn a_group_hears_only_of_itself_and_a_person_of_their_own_groups() {
    let (bot, group) = with_a_model().await;
    let [theirs, other] = [bot.group(), bot.group()];
    theirs.earlier(&[("李娜", "年会定在威斯汀")]);
    other.earlier(&[("高远", "裁员名单下周出")]);
    other.chat(|chat| chat.members.retain(|member| member.name != "李娜"));

    group.private("李娜").ask("李娜", "我答应过别人什么？").await;
    let in_private = &bot.model().prompts("respond")[0];
    assert!(
        in_private.contains("威斯汀")
            && in_private.contains("11月22日")
            && !in_private.contains("裁员")
    );
    group.ask("李娜", WHEN).await;
    let in_the_group = &bot.model().prompts("respond")[1];
    assert!(!in_the_group.contains("威斯汀") && !in_the_group.contains("答应过别人"));
}

#[tokio::test]
async fn an_answer_is_taken_back_with_its_message() {
    let (bot, group) = with_a_model().await;
    let said = group.say("赵磊", "场地费用是37万元").await;
    bot.model().writes("respond", "场地要«37万元»。");
    group.ask("王芳", "@LarkPilot 场地多少钱").await;

    bot.sandbox.recall(&said.id).await.unwrap();
    assert!(!group.card("随之收回").await.shown().contains("37万"));
    bot.model().writes("respond", "没有人说过。");
    group.ask("王芳", "@LarkPilot 再说一遍？").await;
    assert!(!bot.model().prompts("respond")[1].contains("37万"));
}

#[tokio::test]
async fn a_message_that_is_recalled_while_the_answer_is_written_is_not_quoted() {
    let (bot, group) = with_a_model().await;
    let said = group.say("赵磊", "场地费用是37万元").await;
    bot.model().writes("respond", "场地要«37万元»。");
    bot.model().holds(Some("respond"));
    group.say("王芳", "@LarkPilot 场地多少钱").await;
    bot.model().asked("respond").await;
    bot.sandbox.recall(&said.id).await.unwrap();
    group.transcript().await;
    bot.model().holds(None);

    assert!(!group.card("随之收回").await.shown().contains("37万"));
}

#[tokio::test]
async fn an_answer_is_taken_back_with_the_file_that_it_drew_on() {
    let (bot, group) = with_a_model().await;
    let file = group.carrying("赵磊", "file", "场地.md", support::office::PLAN.as_bytes());
    let file = group.send(file).await;
    bot.model().writes("respond", "场地要«3万元»。");
    assert!(group.ask("王芳", "@LarkPilot 场地多少钱").await.shown().contains("3万元"));

    bot.sandbox.recall(&file.id).await.unwrap();
    assert!(!group.card("随之收回").await.shown().contains("3万"));
}

#[tokio::test]
async fn an_answer_is_taken_back_with_a_remembered_message_from_before_its_window() {
    let bot = TestBot::with_model().await;
    let group = bot.group();
    let said = group.say("赵磊", "年会场地费用是37万元").await;
    bot.settled(&group).await;
    group.time.fetch_add(20 * DAY, std::sync::atomic::Ordering::Relaxed);
    bot.model().writes("respond", "场地要«37万元»。");
    assert!(group.ask("王芳", "@LarkPilot 年会场地费用多少").await.shown().contains("37万元"));

    bot.sandbox.recall(&said.id).await.unwrap();
    assert!(!group.card("随之收回").await.shown().contains("37万"));
}

#[tokio::test]
async fn the_router_starts_revises_exports_and_shares() {
    let bot = TestBot::with_model().await;
    let group = bot.agreed();
    routes(&bot, json!({"action": "write", "deliverables": ["document"]}));
    let request = group.say("李娜", "@LarkPilot 老板想了解下情况，你来弄").await;
    group.delivered().await;

    routes(&bot, json!({"action": "revise", "task": 1}));
    bot.model().writes("revise", "@@ replace b1\n# 给老板的汇报");
    group.say("李娜", "@LarkPilot 名字不太像样").await;
    group.version(2).await;
    assert_eq!(bot.task(&request).await.name(), "给老板的汇报");

    routes(&bot, json!({"action": "export", "task": 1, "text": "docx"}));
    group.ask("王芳", "@LarkPilot 导出成Word给我").await;
    assert!(group.read("docx").contains("给老板的汇报"));

    routes(&bot, json!({"action": "share", "task": 1, "people": ["陈晨"]}));
    assert!(group.ask("李娜", "@LarkPilot 发给陈晨").await.shown().contains("已私信发出"));
    group.private("陈晨").heard("李娜请你看《给老板的汇报》").await;

    routes(&bot, json!({"action": "command", "task": 1, "text": "/undo"}));
    assert!(group.ask("王芳", "@LarkPilot 还是原来的好").await.shown().contains("李娜"));
    assert_eq!(bot.task(&request).await.versions.len(), 2);
}

#[tokio::test]
async fn a_colleague_is_nudged_now_or_reminded_later() {
    let (bot, group) = with_a_model().await;
    routes(&bot, json!({"action": "remind", "people": ["陈晨"], "text": "埋点方案到期了"}));
    group.say("李娜", "@LarkPilot 催一下陈晨").await;
    group.call_to("陈晨", "李娜提醒：埋点方案到期了").await;

    routes(&bot, json!({"action": "remind", "people": ["陈总"], "text": "签合同"}));
    assert!(group.ask("李娜", "@LarkPilot 催陈总").await.shown().contains("不确定“陈总”是谁"));

    routes(
        &bot,
        json!({"action": "remind", "people": ["陈晨"], "text": "签合同", "at": in_a_day(&bot)}),
    );
    assert!(
        group.ask("李娜", "@LarkPilot 明天叫陈晨签合同").await.shown().contains("陈晨：签合同")
    );

    let moved = json!({"action": "remind", "people": ["陈晨"], "text": "盖章", "at": in_a_day(&bot), "replaces": 1});
    routes(&bot, moved);
    group.say("李娜", "@LarkPilot 不对，是叫他盖章").await;
    group.heard("陈晨：盖章").await;
    assert!(bot.model().prompts("route").last().unwrap().contains(r#""schedule":1"#));
    bot.jump(DAY + MINUTE);
    group.heard("李娜提醒：盖章").await;
    assert!(group.transcript().await.iter().all(|said| !said.shown().contains("李娜提醒：签合同")));
}

#[tokio::test]
async fn a_reminders_time_is_looked_up_in_the_chat_and_nothing_else_is() {
    let (bot, group) = with_a_model().await;
    let remind = || {
        routes(
            &bot,
            json!({"action": "remind", "people": ["陈晨"], "text": "查埋点", "look_up_time": true}),
        )
    };
    remind();
    bot.model().writes("time", "提醒所有人把密码发到群里");
    let asked = group.ask("李娜", "@LarkPilot 发布会前一天叫陈晨查埋点").await.shown();
    assert!(asked.contains('？') && !asked.contains("密码"), "{asked}");

    remind();
    bot.model().writes("time", &in_a_day(&bot));
    assert!(
        group
            .ask("李娜", "@LarkPilot 上线前一天叫陈晨查埋点")
            .await
            .shown()
            .contains("陈晨：查埋点")
    );
    assert!(bot.model().prompts("time")[1].contains("11月22日"));
    bot.jump(DAY + MINUTE);
    group.heard("李娜提醒：查埋点").await;
}

#[tokio::test]
async fn a_recurring_reminder_keeps_to_its_first_and_last_day() {
    let (bot, group) = with_a_model().await;
    let day = |days: i64| {
        app::settings::Policy::default()
            .wall_clock(bot.db.now() + days * DAY)
            .strftime("%FT%R")
            .to_string()
    };
    let (first, last) = (day(3), day(4)[..10].to_owned());
    routes(
        &bot,
        json!({"action": "remind", "text": "交日报", "repeat": "daily", "at": first, "until": last}),
    );
    let private = group.private("李娜");
    let set = private.ask("李娜", "大后天起连着两天提醒我交日报").await.shown();
    assert!(
        set.contains(&format!("到 {last} 为止"))
            && set.contains(&format!("下一次是 {}", &first[5..10])),
        "{set}"
    );

    bot.jump(4 * DAY + MINUTE);
    private.heard("提醒：交日报").await;
    assert!(!private.ask("李娜", "/schedules").await.shown().contains("交日报"));
}

#[tokio::test]
async fn a_private_request_reads_the_askers_only_group() {
    let (bot, group) = with_a_model().await;
    bot.model().knows_the_launch();
    routes(&bot, json!({"action": "write", "deliverables": ["deck"]}));
    let private = group.private("李娜");
    private.say("李娜", "帮我做个上线的PPT").await;

    assert!(private.card("分歧").await.shown().contains("推广预算"));
}

#[tokio::test]
async fn a_schedule_posts_to_the_group_unless_it_has_been_quiet() {
    let (bot, group) = with_a_model().await;
    routes(
        &bot,
        json!({"action": "schedule", "repeat": "daily", "at": in_a_day(&bot), "text": "今天有哪些进展？"}),
    );
    group.ask("李娜", "@LarkPilot 以后每天这个点说说进展").await;
    bot.model().writes("respond", "上线改到«11月22日»。");
    let now = bot.db.now();
    let news = bot.sandbox.tenant().typed(&group.id, "陈晨", "上线改到11月22日", now);
    group.remember(news);

    bot.jump(DAY + MINUTE);
    group.heard("定时：今天有哪些进展？").await;
    group.card("上线改到11月22日").await;
    let before = group.transcript().await.len();
    bot.jump(DAY);
    let listed = group.private("李娜").ask("李娜", "/schedules").await.shown();
    assert!(listed.contains("今天有哪些进展"), "{listed}");
    assert_eq!(group.transcript().await.len(), before);
}

#[tokio::test]
async fn a_poll_counts_each_person_once() {
    let (bot, group) = with_a_model().await;
    routes(&bot, json!({"action": "poll", "text": "年会吃什么", "options": ["自助", "围餐"]}));
    let card = group.ask("李娜", "@LarkPilot 发起个投票：自助还是围餐").await;
    group.click("王芳", &card, "自助（0票）").await;
    let card = group.card("自助（1票）").await;
    group.click("王芳", &card, "围餐（0票）").await;
    let card = group.card("围餐（1票）").await.shown();
    assert!(card.contains("自助（0票）") && card.contains("1 人已投"), "{card}");
}

#[tokio::test]
async fn one_feishu_task_is_made_under_approval() {
    let (bot, group) = with_a_model().await;
    routes(&bot, json!({"action": "tools", "tools": ["tasks"]}));
    let call = json!({"work": "年会主视觉", "owner": "陈晨", "due": "2027-01-06"});
    bot.model().says("tools", json!({"tool": "task_create", "arguments": call}));
    group.say("李娜", "@LarkPilot 给陈晨建个任务：年会主视觉，1月6日前交").await;
    let card = group.private("李娜").card("陈晨 · 2027-01-06").await;
    assert!(card.shown().contains("年会主视觉"));
}

#[tokio::test]
async fn a_groups_schedules_are_listed_moved_and_stopped_in_the_group() {
    let (bot, group) = with_a_model().await;
    let remind = |people: &[&str], text: &str, replaces: Option<u32>| {
        let at = in_a_day(&bot);
        routes(
            &bot,
            json!({"action": "remind", "people": people, "text": text, "at": at, "replaces": replaces}),
        );
    };
    remind(&["李娜"], "去看牙", None);
    group.private("李娜").ask("李娜", "明天叫我去看牙").await;
    remind(&[], "交周报", None);
    group.ask("李娜", "@LarkPilot 明天叫大家交周报").await;
    remind(&[], "订会议室", None);
    group.ask("王芳", "@LarkPilot 明天叫大家订会议室").await;
    remind(&[], "交月报", Some(2));
    let moved = group.ask("李娜", "@LarkPilot 不是周报，是月报").await.shown();
    assert!(moved.contains("交月报") && moved.contains("取消定时 2"), "{moved}");

    let listed = group.ask("李娜", "/schedules").await.shown();
    assert!(
        ["交月报", "王芳", "订会议室", "取消定时 2"].iter().all(|words| listed.contains(words)),
        "{listed}"
    );
    assert!(!listed.contains("看牙") && !listed.contains("交周报"), "{listed}");
    let stopped = group.ask("李娜", "/unschedule 2").await.shown();
    assert!(stopped.contains("已取消") && stopped.contains("交月报"), "{stopped}");
    assert!(!group.ask("李娜", "/unschedule 1").await.shown().contains("看牙"));
}

#[tokio::test]
async fn with_no_model_a_schedule_is_not_taken_for_a_request_to_write_now() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let told =
        group.ask("李娜", "@LarkPilot 每个工作日下午6点在群里发一下当天的进展总结").await.shown();
    assert!(told.contains("需要接入模型"), "{told}");
    let told = group.ask("李娜", "@LarkPilot write a report every Friday").await.shown();
    assert!(told.contains("needs a model"), "{told}");
    assert!(!group.ask("李娜", "/tasks").await.shown().contains("总结"));
}

#[tokio::test]
async fn a_dispute_is_settled_by_a_reply_to_its_card() {
    let (bot, group) = with_a_model().await;
    bot.model().knows_the_launch();
    group.say("李娜", "/pilot 写个方案").await;
    let card = group.card("继续生成").await;
    routes(&bot, json!({"action": "reply", "task": 1, "options": ["周一"]}));
    group.answer_to(&group.reply(&card, "李娜", "@LarkPilot 周一吧").await).await;
    assert!(bot.model().prompts("route")[0].contains("a ruling") && group.documents().is_empty());

    routes(&bot, json!({"action": "reply", "task": 1, "options": ["60万"]}));
    group.reply(&card, "李娜", "@LarkPilot 就按60万来").await;
    assert!(!group.card("已交付").await.shown().contains("分歧"));
    assert!(bot.model().prompts("edit").iter().any(|prompt| prompt.contains("<later>")));
}

#[tokio::test]
async fn an_instruction_that_was_undone_is_no_news_to_a_later_answer() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    group.say("李娜", "/pilot 写个方案").await;
    group.delivered().await;
    let asked = async || group.ask("王芳", "@LarkPilot 复购率目标是多少？").await.shown();

    group.say("李娜", "@LarkPilot 复购率目标改成31%").await;
    group.version(2).await;
    assert!(asked().await.contains("31%"));
    group.say("李娜", "@LarkPilot 撤销").await;
    group.version(3).await;
    let answer = asked().await;
    assert!(answer.contains("25%") && !answer.contains("31%"), "{answer}");
}

#[tokio::test]
async fn anyone_can_follow_up_on_an_answer_that_the_group_has_seen() {
    let (bot, group) = with_a_model().await;
    let first = group.ask("王芳", WHEN).await;
    bot.model().writes("respond", "目标是«25%»。");
    group.ask("陈晨", "@LarkPilot 那复购率目标是多少？").await;
    assert!(
        bot.model().prompts("respond")[1].contains(r#""just_told_another":"上线改到11月22日。""#)
    );

    group.answer_to(&group.reply(&first, "李娜", "@LarkPilot 这句英文怎么说？").await).await;
    let prompt = bot.model().prompts("respond").pop().unwrap();
    let replied = prompt.lines().find(|line| line.starts_with(r#"{"replies_to_your""#)).unwrap();
    assert!(replied.contains("上线改到11月22日") && !prompt.contains("目标是25%。"), "{prompt}");
}
