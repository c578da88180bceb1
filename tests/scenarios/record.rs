//! A group's running record, and questions that are asked on the site.

use std::sync::atomic::Ordering;

use app::ports::MINUTE;
use serde_json::{Value, json};
use support::{Browser, Group};

use crate::bot::TestBot;

const FIRST: &str = "new | action | open | 陈晨 | 2020-10-30 | 出埋点方案[](‹埋点方案›)
new | decision | open | | | 上线改到«11月22日»
new | decision | open | | | 预算是93万[](‹11月22日›)";

async fn with_a_record() -> (TestBot, Group, String) {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    bot.model().writes("record", FIRST);
    let shown = group.ask("李娜", "/record").await.shown();
    (bot, group, shown)
}

/// Its talk was an hour ago, since the site asks at the bot's own time.
fn lately(bot: &TestBot) -> Group {
    let group = bot.group();
    group.time.store(bot.db.now() - 60 * MINUTE, Ordering::Relaxed);
    group.earlier(&support::LAUNCH);
    group
}

/// The route's answer, once it holds these words.
async fn until_it_holds(browser: &Browser, path: &str, words: &str) -> Value {
    let polling = async {
        loop {
            let answer = browser.json(path).await;
            if answer.to_string().contains(words) {
                return answer;
            }
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    support::eventually(words, polling).await
}

#[tokio::test]
async fn it_is_kept_as_on_every_back_end() {
    let bot = TestBot::with_model().await;
    support::colleague::a_question_is_answered_and_the_record_is_kept(
        &bot.sandbox,
        &bot.origin,
        bot.model(),
    )
    .await;
}

#[tokio::test]
async fn it_lists_what_the_chat_bears_out_and_reads_each_message_once() {
    let (bot, group, shown) = with_a_record().await;
    assert!(shown.contains("【逾期】出埋点方案 · 陈晨 · 2020-10-30"), "{shown}");
    assert!(shown.contains("上线改到11月22日") && !shown.contains("93万"), "{shown}");

    assert!(group.ask("王芳", "@LarkPilot 群台账").await.shown().contains("出埋点方案"));
    assert_eq!(bot.model().calls(), ["record"]);
}

#[tokio::test]
async fn it_reads_a_forward_of_messages_from_before_its_last_update() {
    let (bot, group, _) = with_a_record().await;
    let elsewhere = bot.group();
    let mut old = elsewhere.typed("赵磊", "场地定在西溪厅");
    old.time -= 600 * MINUTE;
    group.send(group.forward("赵磊", vec![old])).await;
    bot.model().writes("record", "new | decision | open | | | 用西溪厅[](‹西溪厅›)");

    assert!(group.ask("李娜", "/record").await.shown().contains("用西溪厅"));
}

#[tokio::test]
async fn work_is_marked_as_done_in_plain_words() {
    let (bot, group, _) = with_a_record().await;
    bot.model().writes("respond", "@@ act");
    bot.model().says("route", json!({"action": "command", "text": "/record 埋点那件事搞定了"}));
    bot.model().writes("record", "r1 | action | done | 陈晨 | | 出埋点方案[](‹搞定了›)");
    let shown = group.ask("陈晨", "@LarkPilot 埋点那件事搞定了，记一下").await.shown();
    assert!(shown.contains("【已完成】出埋点方案"), "{shown}");
    assert!(shown.contains("群台账已更新") && shown.matches('•').count() == 1, "{shown}");
}

#[tokio::test]
async fn an_entry_goes_with_its_message_or_its_speaker() {
    let (bot, group, _) = with_a_record().await;
    let said = group.say("赵磊", "场地定在西溪厅").await;
    bot.model().writes("record", "new | decision | open | | | 用西溪厅[](‹西溪厅›)");
    assert!(group.ask("李娜", "/record").await.shown().contains("用西溪厅"));

    bot.sandbox.recall(&said.id).await.unwrap();
    group.card("随之收回").await;
    let shown = group.ask("李娜", "/record").await.shown();
    assert!(!shown.contains("西溪厅") && shown.contains("出埋点方案"), "{shown}");

    let speaker = support::LAUNCH.iter().find(|(_, words)| words.contains("埋点方案")).unwrap().0;
    crate::forgetting::erase(&group, speaker).await;
    bot.model().writes("record", "OK");
    let shown = group.ask("周总", "/record").await.shown();
    assert!(!shown.contains("出埋点方案"), "{shown}");
}

#[tokio::test]
async fn a_question_after_much_talk_brings_it_up_to_date() {
    let bot = TestBot::with_model().await;
    let group = lately(&bot);
    group.earlier(&[("赵磊", "好的"); 30]);
    bot.model().writes("respond", "上线改到«11月22日»。");
    bot.model().writes("record", FIRST);
    group.ask("王芳", "@LarkPilot 上线定在哪天？").await;

    let browser = Browser::logged_in(&bot.origin, &bot.sandbox, "王芳").await;
    until_it_holds(&browser, &format!("/api/groups/{}/record", group.id), "出埋点方案").await;
    assert_eq!(group.transcript().await.len(), 1);
}

#[tokio::test]
async fn what_is_marked_on_the_site_stays_so_and_reaches_an_answer() {
    let (bot, group, _) = with_a_record().await;
    let (browser, path) = (
        Browser::logged_in(&bot.origin, &bot.sandbox, "陈晨").await,
        format!("/api/groups/{}/record", group.id),
    );
    let entry = browser.json(&path).await["entries"][0].clone();
    assert!(entry["overdue"] == true && entry["sources"][0].as_str().unwrap().contains("埋点方案"));
    assert_eq!(browser.post(&format!("{path}/1"), json!({"state": "done"})).await.0, 204);
    assert_eq!(browser.post(&format!("{path}/9"), json!({"state": "done"})).await.0, 404);

    group.say("赵磊", "好的").await;
    bot.model().writes("record", "r1 | action | open | 陈晨 | | 出埋点方案[](‹埋点方案›)");
    assert!(group.ask("李娜", "/record").await.shown().contains("【已完成】出埋点方案"));

    bot.model().writes("respond", "都做完了。");
    group.ask("王芳", "@LarkPilot 哪些事逾期了？").await;
    assert!(bot.model().prompts("respond")[0].contains("【已完成】出埋点方案"));
}

#[tokio::test]
async fn a_question_on_the_site_is_answered_there_and_the_group_hears_nothing() {
    let bot = TestBot::with_model().await;
    let (group, other) = (lately(&bot), bot.group());
    other.chat(|chat| chat.members.retain(|member| member.name != "王芳"));
    bot.model().writes("respond", "上线改到«11月22日»。");
    let browser = Browser::logged_in(&bot.origin, &bot.sandbox, "王芳").await;
    let path = |group: &Group| format!("/api/groups/{}/questions", group.id);
    let question = json!({"text": "悄悄问下，哪天上线？"});

    assert_eq!(browser.post(&path(&other), question.clone()).await.0, 404);
    assert_eq!(browser.post(&path(&group), question).await.0, 202);
    let answer = &until_it_holds(&browser, &path(&group), "11月22日").await["answers"][0];
    assert!(answer["text"] == "上线改到11月22日。[1]" && answer["sources"][0].is_string());

    group.ask("王芳", "@LarkPilot 那预算呢").await;
    assert!(!bot.model().prompts("respond")[1].contains("悄悄"));
    assert_eq!(group.transcript().await.len(), 1);
}

#[tokio::test]
async fn with_no_model_it_says_what_it_needs() {
    let bot = TestBot::start().await;
    let shown = bot.launch().ask("李娜", "/record").await.shown();
    assert!(shown.contains("需要模型") && shown.contains("/catchup"), "{shown}");
}

#[tokio::test]
async fn an_order_on_the_site_is_carried_out_in_the_group_once_it_is_confirmed() {
    let bot = TestBot::with_model().await;
    let (group, other) = (lately(&bot), bot.group());
    other.chat(|chat| chat.members.retain(|member| member.name != "王芳"));
    bot.model().writes("respond", "@@ act");
    bot.model()
        .says("route", json!({"action": "remind", "people": ["陈晨"], "text": "请交埋点方案"}));
    let browser = Browser::logged_in(&bot.origin, &bot.sandbox, "王芳").await;
    let path = |group: &Group, what: &str| format!("/api/groups/{}/{what}", group.id);
    let words = json!({"text": "催一下陈晨的埋点"});

    assert_eq!(browser.post(&path(&group, "questions"), words.clone()).await.0, 202);
    let answers = until_it_holds(&browser, &path(&group, "questions"), "还没有办").await;
    assert_eq!(answers["answers"][0]["is_an_order"], true);
    assert!(group.transcript().await.is_empty());

    let order = format!("questions/{}", answers["answers"][0]["id"].as_str().unwrap());
    assert_eq!(browser.post(&path(&other, &order), words.clone()).await.0, 404);
    assert_eq!(browser.post(&path(&group, &order), words.clone()).await.0, 202);
    assert_eq!(browser.post(&path(&group, &order), words).await.0, 409);
    assert_eq!(browser.json(&path(&group, "questions")).await["answers"][0]["is_an_order"], false);
    group.heard("王芳在网站上说：催一下陈晨的埋点").await;
    group.heard("王芳提醒：请交埋点方案").await;
}
