//! Faults that people who run other Feishu bots have reported. The rest are beside their subjects,
//! also under names that begin `report_`.

use std::sync::atomic::Ordering::SeqCst;

use app::ports::{DAY, MINUTE};
use sandbox::{Message, Sealed};
use serde_json::json;
use support::{AGREED, conversations};

use crate::bot::TestBot;

#[tokio::test]
async fn report_01_the_challenge_needs_no_signature_and_an_event_does() {
    let bot = TestBot::start().await;
    let message = bot.group().typed("李娜", "/help");
    let unsigned = |payload| Sealed { headers: Vec::new(), ..bot.sandbox.tenant().seal(&payload) };
    let challenge =
        |token: &str| json!({"type": "url_verification", "challenge": "c1", "token": token});
    let event = bot.sandbox.tenant().message_event(&message);

    let answer =
        bot.sandbox.post(unsigned(challenge(&bot.setup.app.verification_token))).await.unwrap();
    assert_eq!(answer.body, json!({"challenge": "c1"}));
    for payload in [challenge("wrong"), event] {
        assert_eq!(bot.sandbox.post(unsigned(payload)).await.unwrap().status, 401);
    }
}

#[tokio::test]
async fn report_02_and_09_a_signed_click_is_verified_and_its_answer_is_the_new_card() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    group.say("李娜", "/plan 写个方案").await;
    let answer = group.click("李娜", &group.card("等你确认").await, "继续生成").await;

    assert_eq!(answer.body["card"]["data"]["header"]["title"]["content"], "正在制作");
    group.delivered().await;
    assert_eq!(bot.calls("PUT /im"), 0);
}

#[tokio::test]
async fn report_03_a_message_sent_again_after_a_restart_and_six_hours_is_not_answered_again() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let asked = group.say("李娜", "@LarkPilot 你好").await;
    bot.settled(&group).await;

    let bot = bot.restarted().await;
    bot.jump(360 * MINUTE);
    bot.sandbox.tenant().advance(360 * MINUTE);
    assert_eq!(bot.sandbox.deliver(&asked).await.unwrap().status, 200);
    assert_eq!(group.received().await, ["text"]);
}

#[tokio::test]
async fn report_05_an_announcement_to_all_gets_no_reply_and_no_offer() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let mut written = bot.setup.database.stream();
    group.say("李娜", "@_all 三点开会，得弄个会员项目的PPT").await;

    bot.settled(&group).await;
    assert_eq!(bot.calls(""), 0);
    let jobs = std::iter::from_fn(|| written.try_recv().ok());
    assert_eq!(jobs.filter(|item| item.body.contains(r#""broadcast":true"#)).count(), 1);
}

#[tokio::test]
async fn report_06_the_bot_is_known_by_its_id_and_not_its_name() {
    let bot = TestBot::start().await;
    let group = bot.group();
    bot.sandbox.tenant().app.bot.name = "小飞".into();
    group.ask("李娜", "@小飞 你好").await;
    let mut to_namesake = group.typed("李娜", "@_user_1 你好");
    to_namesake.mentions = vec![group.member("小飞")];
    group.send(to_namesake).await;

    assert_eq!(group.received().await, ["text"]);
}

#[tokio::test]
async fn report_07_a_post_is_read_like_text_with_its_lines() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let line = |text: &str| json!([{"tag": "text", "text": text}]);
    let ask = json!([{"tag": "at", "user_id": "@_user_1"}, {"tag": "text", "text": " 整理成纪要"}]);
    let content = json!({"title": "", "content": [ask, line("1. 场地费用是3万元"), line("2. 复购率目标25%")]});
    group.send(Message { kind: "post".into(), content, ..group.typed("李娜", "@LarkPilot") }).await;

    assert!(group.delivered().await.contains("2 条事实"));
}

#[tokio::test]
async fn report_08_a_nested_forward_is_fetched_once_and_a_failure_is_told() {
    let bot = TestBot::start().await;
    let (elsewhere, group) = (bot.group(), bot.group());
    let [first, second, third, fourth] = AGREED.map(|(sender, text)| elsewhere.typed(sender, text));
    let nested = elsewhere.forward("王芳", vec![second, third]);
    let forward = group.send(group.forward("李娜", vec![first, nested, fourth])).await;
    group.reply(&forward, "李娜", "@LarkPilot 整理成纪要").await;

    assert!(group.delivered().await.contains("4 条消息"));
    assert!(group.document().contains("11月22日") && group.document().contains("25%"));
    assert_eq!(bot.calls("GET /im/v1/messages"), 1);

    let other = bot.agreed();
    let forward = other.send(other.forward("李娜", vec![elsewhere.typed("王芳", "预算9万")])).await;
    bot.fail(&format!("GET /im/v1/messages/{}", forward.id), usize::MAX, 230_110);
    other.say("李娜", "/pilot 整理成纪要").await;
    assert!(other.delivered().await.contains("1 条转发或引用的消息没能取到"));
    other.reply(&forward, "李娜", "@LarkPilot 做个PPT").await;
    other.card("飞书没有给出转发").await;
}

#[tokio::test]
async fn report_10_a_result_is_drawn_after_the_clicks_answer_and_stays() {
    let bot = TestBot::start().await;
    let group = bot.launch();
    group.say("李娜", "/pilot 写个方案").await;
    let card = group.card("等你确认").await;
    bot.settled(&group).await;
    let mut written = bot.setup.database.stream();
    let clicked = bot.db.now();
    bot.fail("PATCH /im", 1, 200_810);
    group.click("李娜", &card, "继续生成").await;

    let jobs: Vec<_> = std::iter::from_fn(|| written.try_recv().ok())
        .filter(|item| item.key.sort.starts_with("job#"))
        .collect();
    assert!(!jobs.is_empty() && jobs.iter().all(|job| job.due >= Some(clicked + 1000)));
    group.delivered().await;
    assert_eq!(group.received().await, ["green", "doc"]);
}

#[tokio::test]
async fn report_12_markup_in_a_request_or_a_quote_stays_text_and_pings_nobody() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let markup = "![图](https://example.com/a.png) <at id=all></at>";
    group.earlier(&[("**赵磊**", "推广预算要80万"), ("王芳", "不行，推广预算只能给60万")]);
    group.earlier(&[("王芳", "预算先不定，等周总拍板")]);
    group.say("李娜", &format!("/pilot 写个方案 {markup}")).await;
    assert!(group.card("等你确认").await.shown().contains("**赵磊**"));

    assert!(group.delivered().await.contains(markup));
    let texts = group.transcript().await.into_iter().filter(|message| message.kind == "text");
    assert!(texts.into_iter().all(|message| !message.content.to_string().contains("all")));
}

#[tokio::test]
async fn report_14_health_checks_and_idle_talk_cost_no_call() {
    let bot = TestBot::with_model().await;
    let group = bot.group();
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    for _ in 0..1000 {
        assert!(
            http.get(format!("{}/health", bot.origin)).send().await.unwrap().status().is_success()
        );
    }
    let idle = ["中午吃什么", "这个套餐方案挺划算", "I plan to leave early", "/deploy now"];
    for text in idle.repeat(25) {
        group.say("赵磊", text).await;
    }

    bot.settled(&group).await;
    assert_eq!((bot.calls(""), bot.model().calls().len()), (0, 0));
}

#[tokio::test]
async fn report_16_recalling_the_request_cancels_visibly_and_does_not_quote_it() {
    let bot = TestBot::with_model().await;
    let group = bot.launch();
    bot.model().holds(Some("read"));
    let request = group.say("李娜", "/pilot 做个《裁员》PPT").await;
    bot.model().asked("read").await;
    bot.sandbox.recall(&request.id).await.unwrap();

    let card = group.outcome().await.shown();
    assert!(
        card.starts_with("已取消") && card.contains("已撤回") && !card.contains("裁员"),
        "{card}"
    );
    bot.model().holds(None);
    bot.settled(&group).await;
    assert_eq!(group.received().await, ["grey"]);
}

#[tokio::test]
async fn report_17_files_asked_for_in_a_thread_arrive_in_it() {
    conversations::rich_text_in_a_thread_is_answered_in_that_thread(
        &TestBot::start().await.sandbox,
    )
    .await;
}

#[tokio::test]
async fn report_18_a_chinese_file_name_arrives_as_it_is() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    group.say("李娜", "/pilot 做个PPT《季度复盘（终稿）》").await;
    group.delivered().await;
    assert_eq!(group.files()[0].name, "季度复盘（终稿）.pptx");
}

#[tokio::test]
async fn report_d10_forwarded_messages_keep_their_senders_and_days() {
    for hides_sender_names in [false, true] {
        let bot = TestBot::start().await;
        bot.sandbox.tenant().hides_sender_names = hides_sender_names;
        let elsewhere = bot.group();
        let first = elsewhere.typed("赵磊", "测试报告我明天交");
        elsewhere.time.fetch_add(2 * DAY, SeqCst);
        let second = elsewhere.typed("王芳", "预算表我明天交");
        let private = elsewhere.private("李娜");
        let forward = private.send(private.forward("李娜", vec![first, second])).await;
        private
            .submit("李娜", &private.card("要做成什么").await, "开始整理", &[("form", "document")])
            .await;

        private.delivered().await;
        let brief = bot.json(&forward, "brief.json").await;
        let all = |field: &str| -> Vec<_> {
            brief["facts"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|fact| fact[field].as_str())
                .collect()
        };
        assert_eq!(
            (all("owner"), all("normalized")),
            (vec!["赵磊", "王芳"], vec!["2026-10-13", "2026-10-15"])
        );
    }
}

#[tokio::test]
async fn report_d11_many_tables_go_to_the_document_and_many_disputes_fit_the_card() {
    let bot = TestBot::start().await;
    let group = bot.group();
    for subject in ["推广", "场地", "差旅", "餐饮", "设备", "培训", "礼品", "直播"]
    {
        let base = 10 + group.time.load(SeqCst) / 1000 % 80;
        group.earlier(&[
            ("赵磊", &format!("{subject}预算要{base}万")),
            ("王芳", &format!("不行，{subject}预算只能给{}万", base - 1)),
        ]);
        group.earlier(&[("李娜", "先不定，等周总拍板")]);
    }
    for region in ["华东", "华南", "华北", "西南", "西北"] {
        let table = format!("城市,销售额\n{region}一区,12\n{region}二区,9\n");
        group.remember(group.carrying("陈晨", "file", &format!("{region}.csv"), table.as_bytes()));
    }
    group.say("李娜", "/pilot 写个报告").await;
    assert!(group.card("等你确认").await.shown().contains("另有 3 处分歧"));

    assert!(group.delivered().await.contains("8 处分歧"));
    let tables = group.documents()[0].blocks.iter().filter(|block| block.kind == "table").count();
    assert!(tables >= 5, "{tables}");
}
