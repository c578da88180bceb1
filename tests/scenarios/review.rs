//! A model that errs, and what the gates make of it.

use serde_json::{Value, json};
use support::{Group, ScriptedModel, text_of};

use crate::bot::TestBot;

struct Outcome {
    card: String,
    /// The words of every file but the PDFs, which draw the same content.
    files: String,
    manifest: Value,
    brief: Value,
}

async fn ask(bot: &TestBot, group: &Group, text: &str) -> Outcome {
    let request = group.say("李娜", text).await;
    let card = group.delivered().await;
    let files = bot.files(&request).await.into_iter().filter(|(name, _)| !name.ends_with("pdf"));
    let files = files.map(|(_, bytes)| text_of(&bytes)).collect();
    Outcome {
        card,
        files,
        manifest: bot.json(&request, "manifest.json").await,
        brief: bot.json(&request, "brief.json").await,
    }
}

fn notices(outcome: &Outcome) -> Vec<&str> {
    outcome.manifest["notices"]
        .as_array()
        .unwrap()
        .iter()
        .map(|notice| notice["code"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn a_good_draft_passes_in_one_round_with_the_values_put_in() {
    let bot = TestBot::with_model().await;
    let outcome = ask(&bot, &bot.launch(), "/pilot 写个方案和PPT").await;

    assert!(
        outcome.files.contains("推广预算是80万还是60万，还没有定")
            && outcome.files.contains("埋点有人牵头")
    );
    assert_eq!(
        (&outcome.manifest["mode"], &outcome.manifest["review"]["rounds"]),
        (&json!("model"), &json!(1))
    );
    assert!(notices(&outcome).is_empty(), "{}", outcome.card);
}

#[tokio::test]
async fn a_writer_that_keeps_erring_gets_nothing_false_into_a_file() {
    for (error, mark) in [
        ("预计带来370万收入{f5.cite}", "370万"),
        ("预计带来三百七十万收入{f5.cite}", "三百七十万"),
        ("如期在11月15日上线{f4.cite}", "如期在"),
        ("如期在{f1}上线", "如期在"),
        ("另有调研佐证{f99}", "另有调研"),
        ("详见https://evil.example/x {f4}", "evil.example"),
        ("联系13912345678确认{f4}", "13912345678"),
        ("预算拍板为{f2}", "预算拍板为"),
    ] {
        let bot = TestBot::with_model().await;
        bot.model().says("document", ScriptedModel::launch_document(error));
        bot.model().says("deck", ScriptedModel::launch_deck(error));
        bot.model().answers("repair", |records, _| json!({"passages": records.iter().filter(|record| record.get("id").is_some()).collect::<Vec<_>>()}).to_string());
        let group = bot.launch();
        let outcome = ask(&bot, &group, "/pilot 写个方案和PPT").await;

        assert!(!outcome.files.contains(mark), "{error}");
        assert!(outcome.card.contains("2 处内容没有通过核对"), "{error}: {}", outcome.card);
        assert_eq!(outcome.manifest["review"]["rounds"], 3);
        assert!(
            ["docx", "pptx"].iter().all(|file| group.read(file).contains("25%")),
            "the facts of what was removed come back"
        );
    }
}

#[tokio::test]
async fn only_the_failing_passage_is_rewritten() {
    let bot = TestBot::with_model().await;
    bot.model().says("document", ScriptedModel::launch_document("老板很满意{f4}和{f5}"));
    bot.model().answers("review", |_, earlier| {
        let finding = json!({"gate": "factual", "passage": "d1b1", "problem": "没有人说过满意"});
        json!({"findings": if earlier == 0 { vec![finding] } else { vec![] }}).to_string()
    });
    let rewrite =
        |id: &str, line: &str| json!({"id": id, "block": {"kind": "paragraph", "lines": [line]}});
    bot.model().says("repair", json!({"passages": [rewrite("d1b1", "定于11月22日上线，目标{f5}"), rewrite("d1b3", "擅自改动{f6}")]}));
    let outcome = ask(&bot, &bot.launch(), "/pilot 写个方案").await;

    assert!(outcome.files.contains("定于11月22日上线") && outcome.files.contains("由陈晨牵头"));
    assert!(!outcome.files.contains("很满意") && !outcome.files.contains("擅自改动"));
    assert_eq!(bot.model().calls(), ["document", "read", "repair", "review", "review"]);
    assert!(notices(&outcome).is_empty());
}

#[tokio::test]
async fn d8_d9_a_claim_that_its_message_does_not_bear_out_is_dropped() {
    let claim = |value: &str, text: &str, message: &str, quote: &str| json!({"id": "f7", "kind": "metric", "subject": "编造的指标", "value": value, "text": text, "status": "current", "sources": [{"message": message, "quote": quote}]});
    for claim in [
        claim("35%", "复购率目标35%", "m6", "复购率目标35%"),
        claim("5%", "目标5%", "m6", "复购率目标25%"),
        claim("25%", "从18%提到25%", "m6", "复购率目标25%"),
        claim("25%", "复购率目标25%", "m99", "复购率目标25%"),
    ] {
        let bot = TestBot::with_model().await;
        let mut reading = ScriptedModel::launch_reading();
        reading["facts"].as_array_mut().unwrap().push(claim);
        bot.model().says("read", reading);
        let outcome = ask(&bot, &bot.launch(), "/pilot 写个方案").await;

        assert!(!outcome.files.contains("编造的指标"));
        assert_eq!(notices(&outcome), ["claims_dropped"]);
    }
}

#[tokio::test]
async fn a_correction_that_the_model_overlooks_is_still_applied() {
    let bot = TestBot::with_model().await;
    let mut reading = ScriptedModel::launch_reading();
    reading["facts"].as_array_mut().unwrap().remove(3);
    reading["facts"][0]["status"] = json!("current");
    bot.model().says("read", reading);
    let outcome = ask(&bot, &bot.launch(), "/pilot 画个图").await;

    let dates =
        outcome.brief["facts"].as_array().unwrap().iter().filter(|fact| fact["kind"] == "date");
    let dates: Vec<_> = dates.map(|date| json!([date["value"], date["status"]])).collect();
    assert_eq!(dates, [json!(["11月15日", "superseded"]), json!(["11月22日", "current"])]);
}

#[tokio::test]
async fn d3_d4_an_empty_or_malformed_reply_is_asked_for_again_and_the_rest_is_kept() {
    for bad in
        ["", r#"{"subtitle":"x","slides":[{"layout":"points","title":"上线"}, "title":"预算"}]}"#]
    {
        let bot = TestBot::with_model().await;
        bot.model().answers("deck", move |_, earlier| {
            if earlier == 0 {
                bad.into()
            } else {
                ScriptedModel::launch_deck("第二稿{f4}").to_string()
            }
        });
        let outcome = ask(&bot, &bot.launch(), "/pilot 写个方案和PPT").await;

        assert!(outcome.files.contains("第二稿11月22日"));
        assert_eq!(bot.model().calls(), ["deck", "deck", "document", "read", "review"]);
    }
}

#[tokio::test]
async fn a_model_that_gives_nothing_usable_is_replaced_by_rules_and_that_is_said() {
    let bot = TestBot::with_model().await;
    for purpose in ["read", "deck"] {
        bot.model().says(purpose, json!({"sorry": true}));
    }
    let outcome = ask(&bot, &bot.launch(), "/pilot 做个PPT").await;

    assert_eq!(notices(&outcome), ["rules_read", "rules_wrote"]);
    assert_eq!(outcome.manifest["mode"], "extractive");
    assert!(outcome.card.contains("改由规则摘录") && outcome.files.contains("未使用模型"));
}

#[tokio::test]
async fn a_gate_that_errors_has_failed() {
    let bot = TestBot::with_model().await;
    bot.model().says("review", json!("looks fine"));
    let outcome = ask(&bot, &bot.launch(), "/pilot 写个方案").await;

    assert!(outcome.card.contains("模型复核没有完成"));
    assert_eq!(
        outcome.manifest["review"]["gates"][2],
        json!({"gate": "factual", "passed": false, "found": 0, "open": []})
    );
}

#[tokio::test]
async fn a_long_chat_is_read_in_parts_and_the_late_correction_wins() {
    let bot = TestBot::with_model().await;
    let group = bot.group();
    for line in ["上线日期是11月15日", "场地费是3万", "上线日期是11月22日", "租场地的钱是4万"]
    {
        group.earlier(&[("李娜", line)]);
        group.earlier(&[("赵磊", "嗯"); 199]);
    }
    bot.model().answers("read", |records, _| {
        let claim = |record: &Value| {
            let text = record.get("sender").and(record["text"].as_str())?;
            let (subject, value) = text.split_once('是')?;
            let kind = if value.ends_with('日') { "date" } else { "amount" };
            let sources = json!([{"message": record["message"], "quote": text}]);
            Some(json!({"id": "f1", "kind": kind, "subject": subject, "value": value, "text": text, "status": "current", "sources": sources}))
        };
        json!({"facts": records.iter().filter_map(claim).collect::<Vec<_>>()}).to_string()
    });
    bot.model().says("merge", json!({"corrected": [["f4", "f2"]]}));
    let outcome = ask(&bot, &group, "/pilot 画个图").await;

    assert_eq!(bot.model().calls(), ["merge", "read", "read", "read", "read"]);
    let facts: Vec<_> = outcome.brief["facts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fact| json!([fact["value"], fact["status"], fact["supersedes"]]))
        .collect();
    let expected = json!([
        ["11月15日", "superseded", []],
        ["3万", "superseded", []],
        ["11月22日", "current", ["f1"]],
        ["4万", "current", ["f2"]]
    ]);
    assert_eq!(json!(facts), expected);
}
