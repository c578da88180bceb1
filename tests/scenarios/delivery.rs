use std::sync::atomic::Ordering::Relaxed;

use sandbox::Message;
use serde_json::json;
use support::conversations;

use crate::bot::TestBot;

#[tokio::test]
async fn a_request_brings_a_card_and_cited_files() {
    conversations::a_request_brings_a_card_and_cited_files(&TestBot::start().await.sandbox).await;
}

#[tokio::test]
async fn a_wrong_model_key_fails_the_task_and_the_owner_can_retry() {
    let bot = TestBot::with_model().await;
    conversations::a_wrong_model_key_fails_the_task_and_the_owner_can_retry(
        &bot.sandbox,
        bot.model(),
    )
    .await;
}

#[tokio::test]
async fn with_no_model_the_card_the_manifest_and_the_files_say_so() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let request = group.say("李娜", "@LarkPilot 写个方案和PPT").await;

    assert!(group.delivered().await.contains("未配置模型"));
    assert!([group.document(), group.read("pptx")].iter().all(|text| text.contains("未使用模型")));
    let manifest = bot.json(&request, "manifest.json").await;
    assert_eq!(
        (&manifest["mode"], &manifest["notices"][0]["code"]),
        (&json!("extractive"), &json!("no_model"))
    );
    assert!(
        manifest["review"]["gates"].as_array().unwrap().iter().all(|gate| gate["passed"] == true)
    );
}

#[tokio::test]
async fn history_is_read_across_pages_and_threads_within_the_window() {
    let bot = TestBot::start().await;
    let group = bot.group();
    group.earlier(&[("王芳", "年会预算定了9万")]);
    group.time.fetch_add(2 * app::ports::DAY, Relaxed);
    group.earlier(&[("赵磊", "哈哈"); 120]);
    let root = Message {
        thread_id: Some("omt_1".into()),
        ..group.typed("李娜", "上线日期定在11月15日")
    };
    group.remember(root.clone());
    group.remember(Message {
        thread_id: root.thread_id,
        parent_id: Some(root.id),
        ..group.typed("陈晨", "上线日期改到11月22日")
    });
    group.remember(Message { recalled: true, ..group.typed("赵磊", "推广预算是99万") });
    group.remember(Message {
        kind: "image".into(),
        content: json!({"image_key": "img_1"}),
        ..group.typed("赵磊", "")
    });
    let request = group.say("李娜", "@LarkPilot 总结今天的讨论").await;

    let card = group.delivered().await;
    assert!(card.contains("122 条消息") && card.contains("1 条图片"), "{card}");
    let facts = bot.json(&request, "brief.json").await["facts"].take();
    let seen: Vec<_> = facts
        .as_array()
        .unwrap()
        .iter()
        .map(|fact| json!([fact["normalized"], fact["status"], fact["sources"][0]["sender"]]))
        .collect();
    assert_eq!(
        seen,
        [json!(["2026-11-15", "superseded", "李娜"]), json!(["2026-11-22", "current", "陈晨"])]
    );
}

#[tokio::test]
async fn in_private_a_greeting_gets_a_line_and_pasted_notes_get_a_document() {
    let bot = TestBot::start().await;
    let chat = bot.group().private("Maren");
    assert!(chat.ask("Maren", "hello").await.shown().starts_with("Hello! Ask me"));

    chat.say("Maren", "Write this up as minutes\nThe budget is $40k\nLaunch is on Nov 25").await;
    assert!(chat.delivered().await.starts_with("Delivered"));
    assert!(chat.document().contains("$40k"));
}

#[tokio::test]
async fn talk_with_nothing_in_it_gives_no_files() {
    let bot = TestBot::start().await;
    let group = bot.group();
    group.earlier(&[("赵磊", "早"), ("李娜", "哈哈哈")]);
    group.say("李娜", "@LarkPilot 做个PPT").await;

    assert!(group.outcome().await.shown().contains("没有找到"));
    assert_eq!(group.received().await, ["red"]);
}

#[tokio::test]
async fn a_cancelled_task_sends_nothing_more() {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    bot.model().holds(Some("deck"));
    let request = group.say("李娜", "/plan 做个PPT").await;
    group.go_on().await;
    bot.model().asked("deck").await;

    let card = group.transcript().await.remove(0);
    let answer = bot.sandbox.click(&group.member("李娜"), &card, "取消").await.unwrap();
    assert_eq!(answer.body["card"]["data"]["header"]["title"]["content"], "已取消");
    bot.model().holds(None);
    support::eventually("the execution's end", async {
        while !app::ports::Store::list(
            &*bot.store,
            "executions",
            &app::store::task_id(&request.id),
            1,
        )
        .await
        .unwrap()
        .is_empty()
        {
            tokio::task::yield_now().await;
        }
    })
    .await;
    assert_eq!(group.received().await, ["grey"]);
    assert_eq!(bot.model().calls(), ["deck", "read"]);
}

#[tokio::test]
async fn a_page_count_is_met_or_explained() {
    let bot = TestBot::start().await;
    for (pages, explained) in [(3, false), (5, false), (30, true)] {
        let group = bot.launch();
        let request = group.say("李娜", &format!("/pilot 做{pages}页PPT")).await;
        assert_eq!(group.delivered().await.contains("没有凑页"), explained);
        assert_eq!(bot.json(&request, "manifest.json").await["slides"] == pages, !explained);
    }
}

#[tokio::test]
async fn a_second_request_in_a_thread_of_requests_reads_the_chat_and_the_pasted_notes() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    let thread_id = Some("omt_1".to_owned());
    group.earlier(&[("王芳", "/pilot 写个纪要\n场地费用是3万元")]);
    let first = Message {
        thread_id: thread_id.clone(),
        ..group.typed("李娜", "@LarkPilot 整理成方案")
    };
    group.remember(first.clone());
    group
        .send(Message {
            thread_id,
            parent_id: Some(first.id),
            ..group.typed("李娜", "@LarkPilot 再写个文档")
        })
        .await;

    group.delivered().await;
    assert!(group.document().contains("11月22日") && group.document().contains("3万"));
}

#[tokio::test]
async fn a_chart_split_over_pages_crowns_no_false_highest() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let bars = domain::content::Layout::Chart.capacity().end() + 2;
    let shops: Vec<_> = (1..=bars).map(|shop| format!("{shop}号店,{}万", shop * 10)).collect();
    let table = format!("门店,收入\n{}", shops.join("\n"));
    group.remember(group.carrying("温蕾", "file", "收入.csv", table.as_bytes()));
    group.say("李娜", "/pilot 做个PPT").await;

    group.delivered().await;
    let deck = support::templates::Package::open(&group.files()[0].bytes);
    assert_eq!(deck.text("ppt/charts/chart").matches("<c:barChart>").count(), 2);
    let words = group.read("pptx");
    assert!(words.contains(&format!("{}万", bars * 10)) && !words.contains("最高"), "{words}");
}
