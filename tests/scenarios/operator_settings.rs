//! What an operator's settings change: the models on offer, and the hooks.

use serde_json::json;
use support::tools::call;
use support::{ScriptedModel, desk};

use crate::bot::Setup;
use crate::tools::done;
use crate::workplace::Workplace;

#[tokio::test]
async fn a_chat_switches_to_another_model_and_back() {
    let other = ScriptedModel::start().await;
    let models = json!({"Kimi": {"model": "other", "url": other.url}}).to_string();
    let place = Workplace::with(Setup::with_model().await, &[("LARKPILOT_MODELS", &models)]).await;
    assert!(place.desk.answer("林夏", "/model gpt").await.contains("没有这个模型"));
    assert!(place.desk.answer("林夏", "/model kimi").await.contains("现在用的是 kimi"));
    other.plays(&[json!({"answer": "另一个"})]);
    assert!(place.asks("我明天有什么会", &[done()]).await.shown().contains("另一个"));
    assert!(place.group.answer("林夏", "/model").await.contains("默认模型"));
    place.desk.ask("林夏", "/model default").await;
    assert!(place.asks("我明天有什么会", &[done()]).await.shown().contains("好了"));
}

#[tokio::test]
async fn each_hook_amends_or_vetoes() {
    let hooks = json!([
        {"at": "before_reply", "match": "并购", "veto": true},
        {"at": "after_reply", "match": "好了", "replace": "办妥了"},
        {"at": "before_model", "match": "北极星", "replace": "某项目"},
        {"at": "after_model", "match": "胡说", "veto": true},
        {"at": "before_tool", "match": "^table_add$", "veto": true},
        {"at": "after_tool", "match": "青禾", "replace": "客户甲"},
        {"at": "before_classify", "match": "演练", "veto": true},
        {"at": "after_classify", "match": "^P. (.*排期表)", "replace": "P0 $1"},
        {"at": "before_urgent", "match": "排期表", "veto": true},
    ]);
    let place =
        Workplace::with(Setup::with_model().await, &[("LARKPILOT_HOOKS", &hooks.to_string())])
            .await;
    let add = call("table_add", json!({"values": [{"column": "客户", "value": "白鹭"}]}));
    for (words, moves, shown) in [
        ("查一下并购的邮件", vec![done()], "LARKPILOT_HOOKS"),
        ("北极星的金额是多少 <orders>", vec![call("table_read", json!({})), done()], "办妥了"),
        ("金额是多少 <orders>", vec![json!({"answer": "胡说"})], "没有给出可用的做法"),
        ("加一条 <orders>", vec![add], "LARKPILOT_HOOKS"),
    ] {
        let answer = place.asks(words, &moves).await.shown();
        assert!(answer.contains(shown), "{words}: {answer}");
    }
    let prompts = json!(place.bot.model().requests()).to_string();
    assert!(
        prompts.contains("某项目")
            && prompts.contains("客户甲")
            && ["北极星", "青禾", "并购"].iter().all(|word| !prompts.contains(word))
    );

    place.desk.ask("林夏", "开启加急").await;
    place.desk.ask("林夏", "专注开").await;
    place.group.say("高远", &format!("@林夏 演练 {}", desk::OUTAGE)).await;
    place.group.say("高远", desk::NEWS).await;
    assert!(place.desk.card("紧急 (P0)").await.shown().contains(desk::NEWS));
    place.desk.transcript().await;
    assert!(place.bot.sandbox.tenant().buzzes.is_empty());
}
