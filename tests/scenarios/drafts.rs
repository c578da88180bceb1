//! Mentor: drafts, questions, reports and reminders, all for one person alone.

use app::ports::{DAY, MINUTE};
use serde_json::json;
use support::desk::{self, links_in};
use support::{Browser, Group};

use crate::bot::TestBot;

const BLUNT: &str = "你怎么又没给数据，每次都这样";

#[tokio::test]
async fn with_no_model_a_draft_is_checked_by_rules_and_says_so() {
    let bot = TestBot::start().await;
    let desk = bot.team().private("林夏");
    let card = desk.answer("林夏", &format!("帮我看老板：{BLUNT}")).await;
    for shown in ["发给上级之前", "感受", "请求", "每次都", "没有配置模型", "不会替你发出"]
    {
        assert!(card.contains(shown), "{shown} in {card}");
    }
    assert!(!card.contains("委婉"), "no rewrite is made up");
    assert!(desk.answer("林夏", "帮我看看：").await.contains("还缺内容"));
    assert!(
        desk.answer("林夏", &format!("帮我看看：{}", "字".repeat(2001))).await.contains("2000")
    );
}

#[tokio::test]
async fn a_model_gives_three_tones_unless_it_invents_a_figure() {
    let bot = TestBot::with_model().await;
    let desk = bot.team().private("林夏");
    let review = |direct| json!({"missing": ["request"], "careful": "方便给下数据吗", "neutral": "请给数据", "direct": direct});
    bot.model().says("draft", review("给数据"));
    let card = desk.answer("林夏", &format!("帮我看同事：{BLUNT}")).await;
    assert!(card.contains("委婉**\n方便给下数据吗") && card.contains("直接**\n给数据"), "{card}");

    bot.model().says("draft", review("17点前给数据"));
    let card = desk.answer("林夏", &format!("帮我看同事：{BLUNT}")).await;
    assert!(card.contains("模型的回答不能用") && !card.contains("17点"), "{card}");
    bot.model().refuses(Some(401));
    assert!(desk.answer("林夏", &format!("帮我看看：{BLUNT}")).await.contains("模型没有回答"));
}

#[tokio::test]
async fn a_private_note_or_draft_reaches_no_group_and_no_other_person() {
    let bot = TestBot::with_model().await;
    bot.model().only_copies();
    let group = bot.team();
    group.earlier(&support::AGREED);
    let (desk, other) = (group.private("林夏"), group.private("高远"));
    desk.ask("林夏", "记住：秘密甲，我想转岗").await;
    desk.ask("林夏", "导入文档：秘密乙\n秘密乙写着上线日期和转岗的安排。").await;
    desk.ask("林夏", "帮我看老板：秘密丙，上线日期和转岗的安排想和你谈谈").await;
    let own = json!(bot.model().requests()).to_string();
    assert!(own.contains("秘密甲") && own.contains("秘密乙"), "her own draft draws on both");
    let before = bot.model().requests().len();

    group.say("林夏", "/pilot 结合知识库写个上线日期的方案").await;
    group.delivered().await;
    for order in ["记忆", "知识库列表", "查询知识：转岗的安排"] {
        group.ask("林夏", &format!("@LarkPilot {order}")).await;
        other.ask("高远", order).await;
    }
    other.ask("高远", "帮我看看：上线日期和转岗的安排想谈谈").await;
    let browser = Browser::logged_in(&bot.origin, &bot.sandbox, "高远").await;
    let mut seen = vec![group.all_shown().await, group.document(), other.all_shown().await];
    seen.push(json!(bot.model().requests()[before..]).to_string());
    for path in ["drafts?", "memory?", "knowledge?", "knowledge/search?query=转岗&"] {
        seen.push(browser.json(&format!("/api/{path}")).await.to_string());
        seen.push(browser.json(&format!("/api/{path}group={}", group.id)).await.to_string());
    }
    assert!(seen.iter().all(|text| !text.contains("秘密")), "{seen:#?}");
    let as_her = format!("/api/memory?group={}", group.member("林夏").open_id);
    assert_eq!(browser.get(&as_her).await.status(), 404);

    // Asked in the group, it is still answered in private.
    assert!(!group.answer("林夏", "@LarkPilot 帮我看看：周五再说吧").await.contains("请求"));
    desk.card("发出去之前").await;
}

#[tokio::test]
async fn a_vague_task_gets_two_questions_and_a_clear_one_none() {
    let bot = TestBot::start().await;
    let desk = bot.team().private("林夏");
    let vague = desk.answer("林夏", "任务确认：把那个方案优化一下").await;
    assert!(vague.contains("模糊度 1.00") && vague.contains("最晚什么时候要"), "{vague}");
    assert!(!vague.contains("由谁确认"), "only the best two");
    let clear = "任务确认：周五前和王芳一起出5页竞品分析，只看国内三家，以周总签字为准";
    assert!(desk.answer("林夏", clear).await.contains("模糊度 0.00（0 到 1）。可以开始了"));
}

#[tokio::test]
async fn every_line_of_a_weekly_report_opens_its_source() {
    let bot = TestBot::start().await;
    desk::every_line_of_a_weekly_report_opens_its_source(&bot.sandbox, &bot.origin).await;
}

#[tokio::test]
async fn a_models_report_line_without_a_true_source_is_dropped() {
    let bot = TestBot::with_model().await;
    let group = bot.team();
    let desk = group.private("林夏");
    assert!(desk.answer("林夏", "月报").await.contains("没有记下你的工作"));
    group.say("林夏", "对账耗时从40秒降到了6秒").await;
    group.transcript().await;
    let line = |text, sources| json!({"section": "result", "text": text, "sources": sources});
    let lines = [
        line("对账提速到6秒", json!([1])),
        line("对账提速90%", json!([1])),
        line("拿下大客户", json!([2])),
        line("表现优异", json!([])),
    ];
    bot.model().says("report", json!({"lines": lines}));

    let report = desk.answer("林夏", "写周报").await;
    assert!(report.contains("对账提速到6秒") && report.contains("有 3 条和出处对不上"), "{report}");
    assert_eq!(links_in(&report).len(), 1);
}

#[tokio::test]
async fn onboarding_answers_are_used_from_then_on() {
    let bot = TestBot::with_model().await;
    let group = bot.team();
    let desk = group.private("林夏");
    let form = desk.ask("林夏", "开启新人模式").await;
    let contact = group.member("高远").open_id;
    let answers = [("department", "支付部"), ("contact", &*contact), ("style", "先说结论")];
    desk.submit("林夏", &form, "保存", &answers).await;
    assert!(desk.heard("记下了").await.shown().contains("主要对接人：高远"));

    desk.ask("林夏", "帮我看看：方案要晚两天").await;
    assert!(bot.model().requests()[0].to_string().contains("写作风格：先说结论"));
    assert!(desk.answer("林夏", "白名单列表").await.contains("重要联系人"));
}

#[tokio::test]
async fn the_growth_record_is_a_document_that_only_its_owner_opens() {
    let bot = TestBot::start().await;
    let group = bot.team();
    let desk = group.private("林夏");
    assert!(desk.answer("林夏", "成长档案").await.contains("还没有可写的记录"));
    desk.ask("林夏", &format!("帮我看看：{BLUNT}")).await;
    desk.ask("林夏", "任务确认：把方案弄一下").await;

    let answer = desk.answer("林夏", "成长档案").await;
    assert!(answer.contains(&desk.documents()[0].url) && group.documents().is_empty());
    assert!(desk.document().contains("1 份里有 1 份"), "{}", desk.document());
}

#[tokio::test]
async fn a_reminder_rings_once_and_a_schedule_until_it_is_cancelled() {
    let bot = TestBot::start().await;
    let desk = bot.team().private("林夏");
    assert!(desk.answer("林夏", "提醒我交报销").await.contains("没看出时间"));
    desk.ask("林夏", "30分钟后提醒我交报销").await;
    assert!(desk.answer("林夏", "每天 18:00 写日报").await.contains("取消定时 2"));
    let bot = bot.restarted().await;

    // Three days' outage brings each once.
    bot.jump(3 * DAY);
    desk.heard("提醒：交报销").await;
    desk.heard("没有记下你的工作").await;
    let list = desk.answer("林夏", "定时列表").await;
    assert!(list.contains("每天 18:00") && !list.contains("交报销"), "{list}");
    assert!(desk.answer("林夏", "取消定时 2").await.contains("已取消"));
    desk.ask("林夏", "2天后提醒我喝水").await;
    bot.jump(2 * DAY + MINUTE);
    desk.heard("提醒：喝水").await;
    let all = desk.all_shown().await;
    assert_eq!(["提醒：交报销", "没有记下"].map(|words| all.matches(words).count()), [1, 1]);
}

#[tokio::test]
async fn an_overdue_action_is_brought_up_until_it_is_marked_done() {
    let bot = TestBot::start().await;
    let group = Group::of(&bot.sandbox, "会员", &["林夏", "高远"]);
    group.earlier(&[("高远", "场地费用是3万元"), ("林夏", "埋点方案我来写，明天给")]);
    group.say("高远", "/pilot 写个方案").await;
    group.delivered().await;
    let desk = group.private("林夏");
    assert!(desk.answer("林夏", "逾期事项").await.contains("没有逾期"));
    desk.ask("林夏", "每天 9:00 提醒逾期").await;

    bot.jump(3 * DAY);
    let card = desk.card("埋点方案").await;
    assert!(group.private("高远").answer("高远", "逾期事项").await.contains("没有逾期"));
    desk.click("林夏", &card, "已完成").await;
    bot.settled(&group).await;
    assert!(desk.answer("林夏", "逾期事项").await.contains("没有逾期"));
}
