//! A write runs once, as it was shown, and only for its asker.

use std::sync::atomic::Ordering::SeqCst;

use app::ports::MINUTE;
use futures_util::future::join_all;
use serde_json::json;
use support::tools::{self, call, update};
use support::{Browser, toast};

use crate::bot::{Setup, TestBot};
use crate::workplace::Workplace;

const RAISE: &str = "把远山的销售额改成95 <sales>";
const LETTER: &str = "给 gaoyuan@corp.example 发邮件说周五交付";

fn letter() -> serde_json::Value {
    call("mail_send", json!({"to": ["[email-1]"], "subject": "交付", "body": "周五交付"}))
}

#[tokio::test]
async fn a_table_is_totalled_and_changed_under_approval() {
    let bot = TestBot::with_model().await;
    tools::a_table_is_totalled_and_changed_under_approval(&bot.sandbox, &bot.origin, bot.model())
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn in_200_races_of_two_approvals_the_write_runs_once() {
    let bot = TestBot::with_model().await;
    bot.model()
        .plays(&[call("table_add", json!({"values": [{"column": "客户", "value": "白鹭"}]}))]);
    // Logins share one counter, so of twenty at once some may be told to try again.
    let mut people = Vec::new();
    for name in (0..20).map(|n| format!("同事{n}")) {
        people.push((bot.team(), Browser::logged_in(&bot.origin, &bot.sandbox, &name).await, name));
    }
    let races = async |(group, browser, name): (support::Group, Browser, String)| {
        let (orders, desk) = (group.orders(&name), group.private(&name));
        for round in 0..10 {
            let card = desk.ask(&name, &format!("加一条白鹭 {}", orders.url)).await;
            let id = browser.json("/api/approvals").await["approvals"][0]["id"].take();
            let path = format!("/api/approvals/{}", id.as_str().unwrap());
            let on_site = || browser.post(&path, json!({"approve": true}));
            let on_card = || desk.click(&name, &card, "批准");
            match round % 3 {
                0 => drop(tokio::join!(on_card(), on_site())),
                1 => drop(tokio::join!(on_site(), on_site())),
                _ => drop(tokio::join!(on_card(), on_card())),
            }
            desk.becomes(&card, "已完成").await;
        }
        desk.ask(&name, "待审批").await;
        bot.sandbox.tenant().library.bases[&orders.token].tables[0].records.len()
    };
    assert_eq!(join_all(people.into_iter().map(races)).await, [2 + 10; 20]);
}

#[tokio::test]
async fn a_crash_at_any_write_never_doubles_the_change_or_misreports_it() {
    for commits in 1.. {
        let place = Workplace::start().await;
        let card = place
            .asks(
                "加一条白鹭 <orders>",
                &[call("table_add", json!({"values": [{"column": "客户", "value": "白鹭"}]}))],
            )
            .await;
        let id = place.browser.json("/api/approvals").await["approvals"][0]["id"].take();
        place.bot.store.commits_left.store(commits + 2, SeqCst);
        let (path, Workplace { bot, desk, orders, browser, .. }) =
            (format!("/api/approvals/{}", id.as_str().unwrap()), place);
        let whole = async {
            browser.post(&path, json!({"approve": true})).await;
            desk.becomes(&card, "已完成").await;
        };
        let crashed = tokio::select! {
            () = whole => false,
            () = bot.store.died.notified() => true,
        };
        let bot = bot.restarted().await;
        desk.click("林夏", &card, "批准").await;
        let has_ended = |now: &sandbox::Message| {
            now.id == card.id
                && ["已完成", "结果不确定"].iter().any(|title| now.shown().starts_with(title))
        };
        let is_done = desk.bot_message("its end", has_ended).await.colour() == Some("green");
        let added = bot.sandbox.tenant().library.bases[&orders.token].tables[0].records.len() - 2;
        assert!(added == 1 || (added == 0 && !is_done), "{added} after {commits}");
        if !crashed {
            break;
        }
    }
}

#[tokio::test]
async fn an_approval_of_data_that_has_changed_is_void() {
    let place = Workplace::start().await;
    let moves: [fn(&mut Vec<Vec<serde_json::Value>>); 3] = [
        |rows| rows[3][2] = json!(81),
        |rows| rows[3][0] = json!("西南"),
        |rows| rows.insert(2, vec![json!("华北"), json!("新客"), json!(5)]),
    ];
    for change in moves {
        let card = place.asks(RAISE, &[update("远山", "销售额", "95")]).await;
        change(
            &mut place
                .bot
                .sandbox
                .tenant()
                .library
                .spreadsheets
                .get_mut(&place.sales.token)
                .unwrap()
                .sheets[0]
                .rows,
        );
        let before = place.world();
        assert!(place.approves(&card, "已作废").await.contains("数据在这期间变了"));
        assert_eq!(place.world(), before);
    }
}

#[tokio::test]
async fn a_mail_that_was_cut_off_is_uncertain_and_not_sent_again() {
    let place = Workplace::start().await;
    place.mail.state.lock().unwrap().cuts_off = true;
    let card = place.asks(LETTER, &[letter()]).await;
    assert!(place.approves(&card, "结果不确定").await.contains("我不会再试"));

    assert_eq!(toast(&place.desk.click("林夏", &card, "批准").await), "结果不确定");
    let bot = place.bot.restarted().await;
    bot.jump(60 * MINUTE);
    place.desk.transcript().await;
    assert_eq!(place.mail.sent().len(), 1);
}

#[tokio::test]
async fn a_write_that_feishu_refuses_fails_and_one_whose_answer_is_lost_is_uncertain() {
    let place = Workplace::start().await;
    for (status, after_effect, title) in [(400, false, "没有做成"), (502, true, "结果不确定")]
    {
        let card = place.asks(RAISE, &[update("远山", "销售额", "95")]).await;
        let fault = sandbox::Fault {
            call: "values_batch_update".into(),
            times: 1,
            status,
            code: 90_204,
            until: None,
            after_effect,
        };
        place.bot.sandbox.tenant().faults.push(fault);
        place.approves(&card, title).await;
        assert_eq!(place.group.cell(&place.sales, 4, 3) == 80, !after_effect);
    }
    assert_eq!(place.bot.calls("values_batch_update"), 2);
}

#[tokio::test]
async fn it_waits_inline_then_in_the_queue_and_lapses_at_thirty_minutes() {
    let place = Workplace::start().await;
    let (desk, mut first) = (&place.desk, update("远山", "销售额", "95"));
    first["more"] = json!(true);
    let both = "把远山的销售额改成95 <sales> 然后给 gaoyuan@corp.example 发邮件";
    let card = place.asks(both, &[first.clone(), letter()]).await;
    place.approves(&card, "已完成").await;
    let second = desk.card("等你批准 · 发送邮件").await;
    desk.click("林夏", &second, "拒绝").await;
    desk.becomes(&second, "已拒绝").await;

    first["arguments"]["set"][0]["value"] = json!("96");
    let queued = place.asks(both, &[first, letter()]).await;
    let forgotten = place.asks(LETTER, &[letter()]).await;
    place.bot.jump(5 * MINUTE);
    desk.card("已转入你的待审批").await;
    assert!(desk.answer("林夏", "待审批").await.starts_with("等你批准"));
    let asked = place.bot.model().requests().len();
    place.approves(&queued, "已完成").await;
    place.bot.jump(25 * MINUTE);
    desk.becomes(&forgotten, "已过期").await;
    assert_eq!(toast(&desk.click("林夏", &forgotten, "批准").await), "已过期");
    assert_eq!((place.group.cell(&place.sales, 4, 3), place.mail.sent().len()), (json!(96.0), 0));
    assert_eq!(
        place.bot.model().requests().len(),
        asked,
        "a queued approval makes its change and no more"
    );
}

#[tokio::test]
async fn the_permission_decides_what_runs_what_waits_and_what_is_refused() {
    for (permission, change, mail) in [
        ("read", "已拦下", "已拦下"),
        ("draft", "仅供查看", "仅供查看"),
        ("act", "已完成", "等你批准"),
    ] {
        let place =
            Workplace::with(Setup::with_model().await, &[("LARKPILOT_PERMISSION", permission)])
                .await;
        let card = place.asks(RAISE, &[update("远山", "销售额", "95")]).await;
        assert!(place.desk.becomes(&card, change).await.buttons().is_empty());
        assert!(place.asks(LETTER, &[letter()]).await.shown().starts_with(mail));
        assert_eq!(
            (place.group.cell(&place.sales, 4, 3) != 80, place.mail.sent().len()),
            (permission == "act", 0)
        );
    }
}

#[tokio::test]
async fn a_change_is_approved_in_the_other_language_and_the_audit_leads_to_it() {
    let place = Workplace::start().await;
    let card = place.asks(RAISE, &[update("远山", "销售额", "95")]).await;
    let listed = place.browser.json("/api/approvals?language=en").await["approvals"][0].take();
    assert_eq!(listed["diff"][0]["old"], listed["diff"][0]["new"], "the row is not new");
    let path = format!("/api/approvals/{}?language=en", listed["id"].as_str().unwrap());
    assert_eq!(place.browser.post(&path, json!({"approve": true})).await.0, 202);
    place.desk.becomes(&card, "已完成").await;
    assert_eq!(place.group.cell(&place.sales, 4, 3), 95.0);

    let audit = place.browser.json("/api/audit").await;
    let entries = audit["entries"].as_array().unwrap().iter();
    let changes: Vec<_> = entries.filter(|entry| entry["purpose"] == "table_update").collect();
    assert_eq!(changes.len(), 2);
    for entry in changes {
        assert_eq!(
            (&entry["title"], &entry["approval"]),
            (&json!("修改表格 · 销售表 · 明细"), &listed["id"])
        );
    }
}

#[tokio::test]
async fn a_row_is_still_picked_after_the_asker_has_used_the_other_language() {
    let place = Workplace::start().await;
    let asked = place.asks("把华东的销售额改成99 <sales>", &[update("华东", "销售额", "99")]).await;
    place.browser.post("/api/focus?language=en", json!({"minutes": 30})).await;
    place.desk.submit("林夏", &asked, "回答", &[("answer", "2")]).await;
    place.approves(&place.desk.card("30 → 99").await, "已完成").await;
}
