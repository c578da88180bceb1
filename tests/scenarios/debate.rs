//! Outlines compared, a debate, several views, and the roles by name.

use serde_json::{Value, json};

use crate::bot::TestBot;

fn field<'a>(records: &'a [Value], name: &str) -> &'a Value {
    records.iter().find_map(|record| record.get(name)).unwrap()
}

async fn debaters() -> TestBot {
    let bot = TestBot::with_model().await;
    bot.model().answers("argue", |records, _| {
        assert!(records.iter().all(|record| record.get("view").is_none()), "nobody hears another");
        let stance = field(records, "stance");
        let points = match stance["side"].as_str().or(stance.as_str()).unwrap() {
            "f2" => json!(["复购率要到{f5}，投入不能少", "能多赚370万{f2.cite}"]),
            "f3" => json!(["上线已推到{f4}，投放期变短", "留出余地更稳妥"]),
            "gain" => json!(["发货更快"]),
            "cost" => json!(["要长期承担租金", "每年要花200万"]),
            _ => json!(["淡季会闲置"]),
        };
        json!({"points": points}).to_string()
    });
    bot.model().answers("verdict", |records, _| {
        assert!(!json!(records).to_string().contains("370万"), "the judge sees only what stands");
        let asked = field(records, "motion").is_string();
        json!({"verdict": if asked { "先租后建" } else { "建议先按{f3}执行" }}).to_string()
    });
    bot
}

#[tokio::test]
async fn a_dispute_is_argued_apart_and_stays_the_owners_to_settle() {
    let bot = debaters().await;
    let group = bot.launch();
    let request = group.say("李娜", "@LarkPilot 写个方案和PPT，加一场辩论").await;

    let plan = group.card("等你确认").await.shown();
    assert!(
        plan.contains("80万：复购率要到25%") && plan.contains("评判：建议先按60万执行"),
        "{plan}"
    );
    assert!(group.delivered().await.contains("还有 1 处分歧"));
    for text in [group.document(), group.read("pptx")] {
        for words in ["投入不能少", "留出余地更稳妥（无来源）", "建议先按60万执行", "不是决定"]
        {
            assert!(text.contains(words), "{words}: {text}");
        }
        assert!(!text.contains("370万"));
    }
    let calls = ["argue", "argue", "deck", "document", "read", "review", "verdict"];
    assert_eq!(bot.model().calls(), calls);
    assert_eq!(bot.json(&request, "brief.json").await["facts"][2]["status"], "disputed");
}

#[tokio::test]
async fn a_ruling_against_the_verdict_keeps_the_debate_as_history() {
    let bot = debaters().await;
    let block = json!({"kind": "paragraph", "lines": ["上线改到{f4}。"]});
    bot.model().says("document", json!({"sections": [{"heading": "结论", "blocks": [block]}]}));
    let group = bot.launch();
    let request = group.say("李娜", "@辩手 推广预算").await;
    let card = group.card("等你确认").await;
    group.submit("李娜", &card, "继续生成", &[("side1", &card.options("side1")[0].1)]).await;

    assert!(!group.delivered().await.contains("60万"));
    assert!(group.document().contains("投放期变短"));
    assert_eq!(bot.json(&request, "manifest.json").await["review"]["rounds"], 1);
    let content = bot.json(&request, "content.json").await.to_string();
    assert!(
        content.contains(r#""f3","show":"was""#) && !content.contains(r#""f3","show":"value""#)
    );
}

#[tokio::test]
async fn a_swarm_needs_no_talk_and_marks_every_view_that_has_no_source() {
    let bot = debaters().await;
    let private = bot.group().private("李娜");
    private.say("李娜", "/swarm 要不要自建仓库").await;

    let card = private.delivered().await;
    let document = private.documents().pop().unwrap();
    assert!(document.text().starts_with("来源：无 · "), "{}", document.text());
    for text in [card, document.title.clone() + &document.text()] {
        for words in
            ["要不要自建仓库", "发货更快（无来源）", "淡季会闲置（无来源）", "先租后建（无来源）"]
        {
            assert!(text.contains(words), "{words}: {text}");
        }
        assert!(!text.contains("200万"));
    }
    assert_eq!(bot.model().calls(), ["argue", "argue", "argue", "review", "verdict"]);
}

#[tokio::test]
async fn outlines_are_made_apart_and_the_writer_gets_the_winner() {
    let bot = TestBot::with_model().await;
    bot.model().answers("outline", |records, _| {
        let heading = format!("By {}", field(records, "angle").as_str().unwrap());
        json!({"outline": [{"heading": heading, "facts": ["f4", "f5", "f99"]}]}).to_string()
    });
    bot.model().says("compare", json!({"winner": 3, "reason": "先后最清楚"}));
    let group = bot.launch();
    group.say("李娜", "/plan 写个方案，对比几个提纲").await;

    let plan = group.card("等你确认").await.shown();
    assert!(plan.contains("比较了 3 份提纲，选用按时间组织的一份：先后最清楚"), "{plan}");
    group.delivered().await;
    let asked = bot.model().requests();
    let named = |request: &&Value| request["response_format"]["json_schema"]["name"] == "document";
    let written = asked.iter().find(named).unwrap().to_string();
    assert!(
        written.contains("By time") && !written.contains("By themes") && !written.contains("f99")
    );
    let calls = ["compare", "document", "outline", "outline", "outline", "read", "review"];
    assert_eq!(bot.model().calls(), calls);
}

#[tokio::test]
async fn a_stage_that_cannot_run_says_why() {
    for (bot, why) in [
        (TestBot::start().await, "这需要模型"),
        (TestBot::with_model().await, "模型的回答无法使用"),
    ] {
        let (group, empty) = (bot.launch(), bot.group());
        group.say("李娜", "/pilot 写个方案，对比几个提纲，加一场辩论").await;
        let card = group.delivered().await;
        assert!(card.contains(&format!("没有比较提纲：{why}")), "{card}");
        assert!(card.contains(&format!("没有进行辩论：{why}")), "{card}");

        empty.say("李娜", "/swarm Should we open a warehouse?").await;
        assert!(empty.outcome().await.shown().contains("Views need a model"));
    }
}

#[tokio::test]
async fn the_writer_and_the_reviewer_answer_to_their_names() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    group.say("李娜", "@writer 写个方案").await;
    group.delivered().await;

    assert!(group.document().contains("11月22日"));
    assert!(group.ask("陈晨", "@审稿人 看一下").await.shown().contains("✓"));
}
