//! The knowledge base: what goes in, who finds it, and the lines that draw on it.

use std::collections::HashMap;

use axum::{Json, Router};
use serde_json::{Value, json};
use support::office::PLAN;
use support::{Browser, Group};

use crate::bot::{Setup, TestBot};

const POLICY: &str = "@LarkPilot 导入文档：差旅制度\n## 住宿\n一线城市住宿上限是600元。\n## 交通\n高铁只报二等座，有事打13800001234。";

async fn search(group: &Group, words: &str) -> String {
    group.answer("林夏", &format!("@LarkPilot 查询知识：{words}")).await
}

#[tokio::test]
async fn a_document_is_imported_found_listed_and_deleted() {
    let bot = TestBot::start().await;
    let group = bot.team();
    assert!(group.answer("高远", POLICY).await.contains("已导入《差旅制度》"));
    let found = search(&group, "住宿上限是多少").await;
    assert!(
        found.contains("差旅制度 · 住宿") && found.contains("600元") && !found.contains("高铁")
    );
    assert!(!search(&group, "高铁").await.contains("13800001234"));
    assert!(search(&group, "年终奖怎么算").await.contains("没有找到"));
    assert!(search(&group.private("林夏"), "住宿上限").await.contains("600元"));
    let elsewhere = Group::of(&bot.sandbox, "别的群", &["林夏"]);
    assert!(search(&elsewhere, "住宿上限").await.contains("没有找到"));

    assert!(group.answer("林夏", "@LarkPilot 知识库列表").await.contains("差旅制度"));
    assert!(group.answer("林夏", "@LarkPilot 删除知识：差旅").await.contains("这是别人加的"));
    assert!(group.answer("高远", "@LarkPilot 删除知识：差旅").await.contains("已删除"));
    assert!(search(&group, "住宿上限").await.contains("没有找到"));
}

#[tokio::test]
async fn a_wiki_page_is_read_with_the_askers_rights_and_an_upload_by_reply() {
    let bot = TestBot::start().await;
    let group = bot.team();
    let document = group.written("高远", PLAN);
    let page = bot.sandbox.tenant().add_to_wiki("docx", &document);
    let order = format!("@LarkPilot 导入wiki：{}", page.url);
    assert!(group.answer("高远", &order).await.contains("登录"));
    for name in ["林夏", "高远"] {
        Browser::logged_in(&bot.origin, &bot.sandbox, name).await;
        assert_eq!(group.answer(name, &order).await.contains("已导入"), name == "高远");
    }
    group.ask("高远", &order).await;
    assert_eq!(search(&group, "场地费用").await.matches("3万元").count(), 1, "it was replaced");

    let csv = "供应商报价\n\n供应商;单价\n青禾印务;12元\n";
    for (name, bytes, answer) in [("报价.csv", csv, "已导入"), ("坏.docx", "?", "坏.docx")] {
        let upload = group.send(group.carrying("高远", "file", name, bytes.as_bytes())).await;
        let order = group.reply(&upload, "高远", "@LarkPilot 导入文档").await;
        assert!(group.answer_to(&order).await.shown().contains(answer));
    }
    assert!(search(&group, "青禾印务").await.contains("单价: 12元"));
}

#[tokio::test]
async fn one_knowledge_base_serves_pilot_mentor_and_shield() {
    let bot = TestBot::with_model().await;
    bot.model().only_copies();
    let group = bot.team();
    let desk = group.private("林夏");
    group.ask("高远", POLICY).await;
    let was_shown = |purpose: &str| {
        let mut requests = bot.model().requests().into_iter().map(|request| request.to_string());
        requests
            .any(|text| text.contains(&format!("\"name\":\"{purpose}\"")) && text.contains("600元"))
    };

    group.say("林夏", "/pilot 根据知识库写一份住宿上限的文档").await;
    group.delivered().await;
    assert!(group.document().contains("600元") && group.document().contains("差旅制度"));
    assert!(desk.answer("林夏", "帮我看老板：一线城市住宿上限不够用").await.contains("差旅制度"));
    desk.ask("林夏", "专注开").await;
    group.say("周总", "@林夏 客户在等，马上告诉我一线城市住宿上限，很急").await;
    bot.model().asked("reply").await;
    assert!(was_shown("draft") && was_shown("reply"));
}

#[tokio::test]
async fn a_models_answer_is_shown_only_if_its_passage_bears_it_out() {
    let bot = TestBot::with_model().await;
    let group = bot.team();
    group.ask("高远", POLICY).await;
    for (answer, shown) in [("每晚最多600元", true), ("每晚最多800元", false)] {
        bot.model().says("answer", json!({"answer": answer, "sources": [1]}));
        let found = search(&group, "住宿上限").await;
        assert!(found.contains(answer) == shown && found.contains("上限是600元"), "{found}");
    }
}

#[tokio::test]
async fn embeddings_find_other_words_and_words_alone_do_when_they_fail() {
    let embed = async |Json(request): Json<Value>| {
        let vector = |text: &Value| {
            let text = text.as_str().unwrap();
            assert!(!text.contains("13800001234"));
            let lodging = text.contains("住宿") || text.contains("酒店");
            json!({"embedding": if lodging { [1.0, -0.1] } else { [-0.1, 1.0] }})
        };
        let data = request["input"].as_array().unwrap().iter().map(vector);
        Json(json!({"data": data.collect::<Value>()}))
    };
    let origin =
        support::serve(Router::new().route("/v1/embeddings", axum::routing::post(embed))).await;
    for (path, works) in [("v1", true), ("gone", false)] {
        let web = HashMap::from([
            ("LARKPILOT_EMBEDDING_URL", format!("{origin}/{path}")),
            ("LARKPILOT_EMBEDDING_MODEL", "small".to_owned()),
        ]);
        let bot = Setup { web, ..Setup::default() }.start().await;
        let group = bot.team();
        assert_eq!(group.answer("高远", POLICY).await.contains("向量服务没有应答"), !works);
        assert_eq!(search(&group, "酒店能花多少").await.contains("600元"), works);
        assert!(search(&group, "住宿上限").await.contains("600元"));
    }
}

#[tokio::test]
async fn arks_embeddings_are_asked_for_one_text_at_a_time() {
    let embed = async |Json(request): Json<Value>| {
        let [input] = &request["input"].as_array().unwrap()[..] else { panic!("one input") };
        let is_lodging =
            ["酒店", "住宿"].iter().any(|word| input["text"].to_string().contains(word));
        Json(json!({"data": {"embedding": if is_lodging { [1.0, -1.0] } else { [-1.0, 1.0] }}}))
    };
    let routes = Router::new().route("/v3/embeddings/multimodal", axum::routing::post(embed));
    let web = HashMap::from([
        ("LARKPILOT_EMBEDDING_URL", format!("{}/v3", support::serve(routes).await)),
        ("LARKPILOT_EMBEDDING_MODEL", "doubao-embedding-vision-251215".to_owned()),
    ]);
    let bot = Setup { web, ..Setup::default() }.start().await;
    let group = bot.team();
    group.answer("高远", POLICY).await;
    assert!(search(&group, "酒店能花多少").await.contains("600元"));
}
