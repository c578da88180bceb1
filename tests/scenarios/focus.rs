//! Shield: what reaches someone in focus, and when.

use std::sync::atomic::Ordering::SeqCst;

use app::ports::MINUTE;
use app::settings::Policy;
use domain::triage::Thresholds;
use sandbox::{Appointment, Department};
use serde_json::json;
use support::desk::{self, CHATTER, NEWS, OUTAGE};
use support::{Browser, Group, SmallWeb};

use crate::bot::{Setup, TestBot};

/// A group, and the private chat of 林夏, who is in focus.
async fn in_focus(bot: &TestBot) -> (Group, Group) {
    let group = bot.team();
    let desk = group.private("林夏");
    desk.ask("林夏", "专注开").await;
    (group, desk)
}

#[tokio::test]
async fn a_p0_arrives_once_and_the_rest_at_the_end() {
    let bot = TestBot::start().await;
    let time_passes = async |_: &Group| bot.jump(MINUTE);
    desk::focus_tells_a_p0_once_and_brings_the_rest_at_its_end(&bot.sandbox, time_passes).await;
}

#[tokio::test]
async fn focus_ends_on_time_across_a_restart_and_no_held_message_is_lost() {
    let bot = TestBot::start().await;
    let (group, desk) = in_focus(&bot).await;
    let held: Vec<_> = (0..45).map(|n| format!("第{n}版排期表我放到共享盘了，有空看看")).collect();
    for text in &held[..30] {
        group.say("高远", text).await;
    }
    let bot = bot.restarted().await;
    for text in &held[30..] {
        group.say("高远", text).await;
    }
    group.transcript().await;
    bot.jump(29 * MINUTE);
    assert!(desk.answer("林夏", "状态").await.contains("还有 1 分钟"));

    bot.jump(MINUTE);
    desk.card("专注结束 (3)").await;
    let all = desk.all_shown().await;
    assert!(held.iter().all(|text| all.matches(text).count() == 1), "{all}");
    assert!(all.contains("你专注了 30 分钟") && all.contains("P2 有 45 条"));
    assert!(desk.answer("林夏", "状态").await.contains("没有在专注"));
}

#[tokio::test]
async fn a_crash_at_any_write_loses_no_message_and_doubles_no_alert() {
    for commits in 1.. {
        let bot = TestBot::start().await;
        let (group, desk) = in_focus(&bot).await;
        bot.settled(&group).await;
        bot.store.commits_left.store(commits, SeqCst);
        let messages = [group.typed("高远", &format!("@林夏 {OUTAGE}")), group.typed("高远", NEWS)];
        let whole = async {
            for message in &messages {
                bot.sandbox.deliver(message).await.unwrap();
            }
            desk.card("紧急 (P0)").await;
            bot.settled(&group).await;
            bot.jump(30 * MINUTE);
            desk.card("专注结束").await;
        };
        let crashed = tokio::select! {
            () = whole => false,
            () = bot.store.died.notified() => true,
        };
        let bot = bot.restarted().await;
        for message in &messages {
            bot.sandbox.deliver(message).await.unwrap();
        }
        group.transcript().await;
        bot.jump(30 * MINUTE);

        assert!(desk.card("专注结束").await.shown().contains(NEWS), "after {commits}");
        let all = desk.all_shown().await;
        let counts = ["紧急 (P0)", "专注结束"].map(|title| all.matches(title).count());
        assert_eq!(counts, [1, 1], "after {commits}: {all}");
        if !crashed {
            break;
        }
    }
}

#[tokio::test]
async fn the_whitelist_roles_and_feedback_change_a_level_and_why_says_how() {
    let bot = TestBot::start().await;
    let (group, desk) = in_focus(&bot).await;
    assert!(group.answer("林夏", "@LarkPilot 白名单 @周总").await.contains("单聊"));
    assert!(desk.card("白名单和身份").await.shown().contains(&group.member("周总").open_id));
    group.say("周总", "收到").await;
    assert!(desk.card("紧急 (P0) · 周总").await.shown().contains("来自白名单"));

    group.say("高远", NEWS).await;
    group.transcript().await;
    let why = desk.ask("林夏", "为什么：排期表").await;
    assert!(why.shown().contains("P2 · 高远") && why.shown().contains("× 0.25"), "{}", why.shown());
    desk.click("林夏", &why, "应该更要紧").await;
    desk.heard("总分 +0.1").await;
    group.say("高远", "第二版排期表我放到共享盘了，有空看看").await;
    group.transcript().await;
    assert!(desk.answer("林夏", "为什么：第二版").await.contains("按你的反馈调整过"));

    desk.ask("林夏", "移除白名单 @周总").await;
    desk.card("还没有人").await;
    group.say("周总", "好的").await;
    group.transcript().await;
    assert!(desk.answer("林夏", "为什么：好的").await.contains("P3 · 周总"));
    let digest = desk.answer("林夏", "日报").await;
    assert!(digest.contains("P0 有 1 条") && digest.contains(NEWS), "{digest}");
}

#[tokio::test]
async fn the_directory_names_the_superior() {
    let bot = TestBot::start().await;
    let group = bot.team();
    let (leader, members) = (group.member("周总"), vec![group.member("林夏")]);
    let department = Department { id: "od_1".into(), name: "支付部".into(), leader, members };
    bot.sandbox.tenant().departments.push(department);
    let desk = group.private("林夏");
    desk.ask("林夏", "专注开").await;
    group.say("周总", "@林夏 方案今天能给我吗").await;
    desk.card("来自你的上级").await;
}

#[tokio::test]
async fn three_p0_in_two_minutes_suggest_ending_focus() {
    let bot = TestBot::start().await;
    let (group, desk) = in_focus(&bot).await;
    for system in ["支付", "订单", "登录"] {
        group.say("高远", &format!("@林夏 线上{system}全挂了，马上看一下")).await;
    }
    let third = desk.card("要不要结束专注").await;
    assert!(third.shown().contains("登录"));
    desk.click("林夏", &third, "结束专注").await;
    assert!(desk.card("专注结束").await.shown().contains("P0 有 3 条"));
}

#[tokio::test]
async fn a_model_decides_only_near_a_line_and_the_rule_stands_if_it_fails() {
    let text = "帮忙看下排期";
    for (ruling, expected) in [(Some("P2"), "P2"), (Some("P0"), "P1"), (None, "P1")] {
        let policy =
            Policy { lines: Thresholds { p1: 0.42, ..Thresholds::default() }, ..Policy::default() };
        let bot = Setup { policy, ..Setup::with_model().await }.start().await;
        match ruling {
            Some(level) => bot.model().says("triage", json!({"level": level})),
            None => bot.model().refuses(Some(401)),
        }
        let (group, desk) = in_focus(&bot).await;
        for text in [CHATTER, NEWS, &format!("@林夏 {text}")] {
            group.say("高远", text).await;
        }
        bot.settled(&group).await;

        let why = desk.answer("林夏", &format!("为什么：{text}")).await;
        assert!(why.contains(&format!("{expected} · 高远")), "{ruling:?}: {why}");
        assert_eq!(why.contains("由模型定级"), expected == "P2");
        if expected == "P1" {
            desk.card("尽快看 (P1)").await;
        }
        assert_eq!(bot.model().calls(), ["triage"]);
    }
}

#[tokio::test]
async fn a_model_drafts_unasked_three_times_a_day_and_sends_nothing() {
    let bot = TestBot::with_model().await;
    let drafts =
        json!({"careful": "抱歉，我这就排查", "neutral": "我来排查支付", "direct": "在查"});
    bot.model().says("reply", drafts);
    let (group, desk) = in_focus(&bot).await;
    for n in 0..4 {
        group.say("高远", &format!("@林夏 {n}区{OUTAGE}，打13800001234")).await;
    }
    desk.card("3区").await;
    bot.settled(&group).await;
    let all = desk.all_shown().await;
    assert_eq!((all.matches("我来排查支付").count(), all.matches("通用话术").count()), (3, 1));
    assert!(!json!(bot.model().requests()).to_string().contains("13800001234"));

    desk.say("林夏", "专注关").await;
    desk.card("抱歉，我这就排查").await;
    assert!(group.transcript().await.is_empty());
}

#[tokio::test]
async fn a_p0_buzzes_and_is_pushed_and_a_refusal_of_either_is_said() {
    let web = SmallWeb::start().await;
    let bot = Setup { web: web.settings("searxng"), ..Setup::default() }.start().await;
    let (group, desk) = in_focus(&bot).await;
    desk.ask("林夏", "开启加急").await;
    desk.ask("林夏", &format!("推送到 {}", web.page("/device-key", "", ""))).await;
    group.say("高远", NEWS).await;
    group.say("高远", &format!("@林夏 {OUTAGE}")).await;
    let alert = desk.card("紧急 (P0)").await;
    desk.transcript().await;
    support::eventually("a push", web.pushed()).await;
    let buzz = (alert.id, group.member("林夏").open_id);
    assert_eq!(bot.sandbox.tenant().buzzes, [buzz]);
    assert_eq!(web.visits(), ["/device-key"]);

    bot.sandbox.tenant().withheld_scopes.push("im:message.urgent");
    desk.ask("林夏", &format!("推送到 {}/unknown", web.origin)).await;
    group.say("高远", "@林夏 线上订单全挂了，马上看一下").await;
    desk.heard("im:message.urgent").await;
    desk.heard("没有推送出去").await;
}

#[tokio::test]
async fn a_calendar_event_starts_focus_and_ends_it() {
    let bot = TestBot::start().await;
    let group = bot.team();
    let desk = group.private("林夏");
    assert!(desk.answer("林夏", "开启日历专注").await.contains("请先登录"));

    Browser::logged_in(&bot.origin, &bot.sandbox, "林夏").await;
    let (person, now) = (group.member("林夏"), bot.sandbox.tenant().now());
    for (title, from) in [("周会", 5), ("深度工作：写方案", 10)] {
        let (person, from) = (person.clone(), now + from * MINUTE);
        let event = Appointment { person, title: title.into(), from, until: from + 15 * MINUTE };
        bot.sandbox.tenant().appointments.push(event);
    }
    assert!(desk.answer("林夏", "开启日历专注").await.contains("已开启日历专注"));
    bot.jump(10 * MINUTE);
    assert!(desk.heard("日程开始了").await.shown().contains("写方案"));
    bot.jump(15 * MINUTE);
    desk.card("专注结束").await;
}

#[tokio::test]
async fn the_recovery_card_carries_the_list_the_drafts_and_pilots_offer() {
    let bot = TestBot::start().await;
    let (group, desk) = in_focus(&bot).await;
    group.earlier(&support::AGREED);
    group.say("高远", NEWS).await;
    group.say("周总", "下周要给老板汇报会员上线的进展，得做个PPT").await;
    group.card("需要我来整理吗").await;
    desk.say("林夏", "专注关").await;

    let card = desk.card("专注结束").await.shown();
    for shown in [NEWS, "可以这样回", "Pilot 注意到", "支付项目里有人需要一份材料"]
    {
        assert!(card.contains(shown), "{shown} in {card}");
    }
}

#[tokio::test]
async fn a_recalled_message_and_a_group_that_they_left_are_not_brought() {
    let bot = TestBot::start().await;
    let left = Group::of(&bot.sandbox, "旧项目", &["林夏", "高远", "周总"]);
    let (group, desk) = in_focus(&bot).await;
    let recalled = group.say("高远", "发错群的排期表我放到共享盘了，有空看看").await;
    bot.sandbox.recall(&recalled.id).await.unwrap();
    group.say("高远", NEWS).await;
    left.chat(|chat| chat.members.retain(|member| member.name != "林夏"));
    left.say("高远", "裁员名单我放到共享盘了，有空看看").await;
    bot.settled(&group).await;
    bot.settled(&left).await;
    bot.jump(30 * MINUTE);

    let card = desk.card("专注结束").await.shown();
    assert!(card.contains(NEWS) && !card.contains("发错群") && !card.contains("裁员"), "{card}");
}

#[tokio::test]
async fn a_message_costs_the_same_reads_however_many_are_in_focus() {
    let bot = TestBot::start().await;
    let names: Vec<_> = (0..500).map(|n| format!("成员{n:03}")).collect();
    let group = Group::of(&bot.sandbox, "全员", &Vec::from_iter(names.iter().map(String::as_str)));
    let reads_of = async |text| {
        bot.settled(&group).await;
        let before = bot.store.reads.load(SeqCst);
        group.say("成员499", text).await;
        bot.settled(&group).await;
        bot.store.reads.load(SeqCst) - before
    };
    reads_of("早").await;
    let alone = reads_of(NEWS).await;
    for name in &names[..50] {
        group.private(name).ask(name, "专注开").await;
    }
    let among_fifty = reads_of("第二版排期表我放到共享盘了，有空看看").await;
    println!("reads for one message: {alone} with nobody in focus, {among_fifty} with 50");
    assert!(among_fifty < 20);

    // More people than one commit can tell.
    group.say("成员499", "机房着火了，所有人马上撤离").await;
    for name in &names[..50] {
        group.private(name).card("着火").await;
    }
}

#[tokio::test]
async fn focus_speaks_english_and_refuses_a_length_past_the_limit() {
    let bot = TestBot::start().await;
    let group = bot.team();
    let desk = group.private("林夏");
    assert!(desk.answer("林夏", "Focus for 13 hours").await.contains("720"));
    assert!(desk.answer("林夏", "Focus for 90 minutes on the plan").await.contains("the plan"));
    group.say("高远", "@林夏 prod is down, customers can't pay, need you now").await;
    let alert = desk.card("prod is down").await.shown().replace(['高', '远', '林', '夏'], "");
    assert!(alert.contains("P0") && !alert.contains("紧急"), "{alert}");
}
