//! Feishu or the store is down for a while, a job can never be done, or a task keeps ending the process.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use app::ports::{Clock, Expect, Item, Key, MINUTE, SECOND, Store};
use local::FolderBlobs;
use sandbox::Fault;
use serde_json::json;
use support::{Group, eventually};

use crate::bot::{Setup, TestBot};

fn down(bot: &TestBot, call: &str) {
    bot.sandbox.tenant().faults.push(Fault { call: call.into(), ..Fault::default() });
}

/// How long until the oldest job's next try, once it waits for one. `None` if no job is left.
async fn next_try(bot: &TestBot, group: &Group) -> Option<i64> {
    eventually("a pause", async {
        loop {
            let job =
                bot.store.list(&format!("chat#{}", group.id), "job#", 1).await.unwrap().pop()?;
            match job.due? - bot.clock.now() {
                wait if wait > 0 => return Some(wait),
                _ => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    })
    .await
}

#[tokio::test]
async fn however_long_feishu_was_down_nothing_is_lost_and_the_next_try_is_near() {
    let bot = TestBot::start().await;
    let group = bot.group();
    down(&bot, "/");
    let asked = group.say("李娜", "/help").await;
    for _ in 0..12 {
        assert!(next_try(&bot, &group).await.unwrap() < 30 * SECOND);
        bot.jump(9 * MINUTE);
    }
    let later = group.say("赵磊", "/tasks").await;

    bot.sandbox.tenant().faults.clear();
    bot.jump(30 * SECOND);
    assert!(group.answer_to(&asked).await.shown().contains("/pilot"));
    assert!(group.answer_to(&later).await.shown().contains("我的任务"));
}

#[tokio::test]
async fn a_hiccup_of_the_store_stalls_no_chat() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let mut written = bot.setup.database.stream();
    let hiccup = async {
        while written.recv().await.unwrap().key.sort != "lease" {}
        bot.store.down.store(true, SeqCst);
        tokio::time::sleep(Duration::from_millis(300)).await;
        bot.store.down.store(false, SeqCst);
    };
    let (asked, ()) = tokio::join!(group.say("李娜", "/help"), hiccup);

    assert!(group.answer_to(&asked).await.shown().contains("/pilot"));
}

#[tokio::test]
async fn the_sender_hears_of_an_answer_that_was_given_up() {
    let bot = TestBot::start().await;
    let group = bot.group();
    bot.fail("/reply", 1, 230_001);
    let asked = group.say("李娜", "/status").await;

    assert!(group.answer_to(&asked).await.shown().contains("没能答复你"));
    assert_eq!(app::dispatch::jobs_given_up(&bot.db).await.unwrap(), 1);
}

#[tokio::test]
async fn one_answer_that_feishu_never_takes_does_not_hold_its_chat_for_good() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let stuck = group.typed("李娜", "/status");
    down(&bot, &format!("{}/reply", stuck.id));
    group.send(stuck).await;
    let later = group.say("赵磊", "/tasks").await;
    while next_try(&bot, &group).await.is_some() {
        bot.jump(16 * MINUTE);
    }

    assert!(group.answer_to(&later).await.shown().contains("我的任务"));
}

#[tokio::test]
async fn a_job_in_which_process_after_process_died_is_given_up() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let lease = json!({"until": i64::MAX, "holder": "the fourth to die", "deaths": 3});
    let lease = Item::new(Key::new(format!("chat#{}", group.id), "lease"), &lease);
    bot.store.commit(vec![lease.put(Expect::Absent)]).await.unwrap();

    assert!(group.ask("李娜", "/help").await.shown().contains("/status"));
    assert_eq!(app::dispatch::jobs_given_up(&bot.db).await.unwrap(), 1);
    assert!(group.ask("李娜", "/help").await.shown().contains("/pilot"));
}

#[tokio::test]
async fn a_task_that_keeps_ending_the_process_fails_alone() {
    let mut bot = TestBot::with_model().await;
    let groups = [bot.launch(), bot.launch()];
    let asked = async |bot: &TestBot, calls: usize| {
        eventually("the calls", async {
            while bot.model().prompts("read").len() < calls {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        })
        .await;
    };
    bot.model().holds(Some("read"));
    for group in &groups {
        group.say("李娜", "/pilot 写个方案").await;
    }
    // Both are under way at the first two deaths, and only one at the third.
    for calls in [2, 4, 5] {
        asked(&bot, calls).await;
        bot = bot.restarted().await;
    }
    bot.model().holds(None);

    let mut stopped = Vec::new();
    for group in &groups {
        let card = group.outcome().await;
        if card.shown().contains("多次意外中断") {
            group.click("李娜", &card, "重试").await;
            group.card("继续生成").await;
            stopped.push(card);
        }
    }
    assert_eq!(stopped.len(), 1);
}

#[tokio::test]
async fn a_card_shows_no_path_of_the_server() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let blobs = Arc::new(FolderBlobs(file.path().join("blobs")));
    let bot = Setup { blobs, ..Setup::default() }.start().await;
    let group = bot.agreed();
    group.say("李娜", "/pilot 写个方案").await;

    let card = group.outcome().await.shown();
    assert!(card.contains("存储暂时无法读写") && !card.contains("os error"), "{card}");
}
