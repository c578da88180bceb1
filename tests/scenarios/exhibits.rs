//! Charts in a deck, a document and an answer.

use support::{Browser, Group};

use crate::bot::TestBot;

const ROWS: &str = "|-|-|\n| 华东 | «312万» |\n| **华南** | «268万» |\n| 华北 | «154万» |";

async fn with_sales() -> (TestBot, Group) {
    let bot = TestBot::with_model().await;
    let group = bot.agreed();
    group.earlier(&[
        ("赵磊", "华东卖了312万"),
        ("赵磊", "华南卖了268万"),
        ("赵磊", "华北卖了154万"),
    ]);
    (bot, group)
}

#[tokio::test]
async fn a_documents_chart_is_on_the_site_and_in_feishu_and_a_correction_redraws_it() {
    let (bot, group) = with_sales().await;
    bot.model().writes("read", "amount | 华南销售额 | 268万 | ‹268万›");
    bot.model().writes(
        "document",
        &format!("# 销售\n\n华南落后。\n\n| 区域 {{columns}} | 销售额 |\n{ROWS}"),
    );
    let request = group.say("李娜", "/pilot 写个方案").await;
    group.delivered().await;
    let drawn = || {
        let tenant = bot.sandbox.tenant();
        let nodes = tenant.boards.iter().flat_map(|board| &board.nodes);
        nodes.filter_map(|node| node["text"]["text"].as_str()).collect::<Vec<_>>().join(" ")
    };
    assert!(drawn().contains("268万") && group.document().contains("268万"), "{}", drawn());

    group.edit_block("华南落后", "华南要加把劲。");
    group.say("李娜", "/revise 华南销售额改成280万").await;
    group.version(2).await;
    assert!(drawn().contains("280万") && !drawn().contains("268万"), "{}", drawn());
    assert!(group.document().contains("加把劲"));

    let owner = Browser::logged_in(&bot.origin, &bot.sandbox, "李娜").await;
    let version =
        owner.json(&format!("/api/tasks/{}/versions/2", app::store::task_id(&request.id))).await;
    let mut blocks = version["blocks"].as_array().unwrap().iter();
    let picture = blocks.find_map(|block| block["chart"].as_str()).unwrap();
    assert!(owner.get(picture).await.text().await.unwrap().contains(">280万<"));
}

#[tokio::test]
async fn the_editor_is_told_of_data_that_does_not_suit_and_failing_that_it_is_a_table() {
    let (bot, group) = with_sales().await;
    let deck = format!("# 销售\n\n## 华南落后 {{waterfall}}\n| 区域 | 销售额 |\n{ROWS}");
    bot.model().writes("deck", &deck);
    let request = group.say("李娜", "/pilot 做个PPT").await;
    group.delivered().await;
    assert!(bot.model().prompts("edit")[0].contains("does_not_sum"));
    assert!(!bot.model().prompts("edit")[0].contains(r#""finding":"sparse""#));
    let layout =
        async || bot.json(&request, "content.json").await["deck"]["slides"][1]["layout"].clone();
    assert_eq!(layout().await, "table");

    let calls = bot.model().calls();
    group.say("李娜", "/revise 第2页换成环形图").await;
    group.version(2).await;
    assert_eq!((layout().await, bot.model().calls()), ("donut".into(), calls));
}

#[tokio::test]
async fn an_answer_that_compares_numbers_has_a_chart_of_those_that_are_traced() {
    let (bot, group) = with_sales().await;
    bot.model()
        .writes("respond", "@@ chart\n华东最高。\n- 华东：«312万»\n- 华南：«268万»\n- 西南：999万");
    let card = group.ask("王芳", "@LarkPilot 各区卖了多少？").await.content.to_string();
    assert!(
        card.contains("chart_spec") && card.contains("268.0") && !card.contains("999"),
        "{card}"
    );
}

#[tokio::test]
async fn a_gantt_chart_is_in_every_form_and_a_correction_moves_its_bar() {
    let bot = TestBot::with_model().await;
    let chart = "gantt\nsection 陈晨\n埋点方案 : «10月30日»\n支付对接 : «10月30日» – «11月22日»";
    bot.model().writes("diagram", &format!("# 排期\n\n## 上线排期\n\n```mermaid\n{chart}\n```"));
    let group = bot.agreed();
    let request = group.say("李娜", "/pilot 画个甘特图").await;
    group.delivered().await;
    let (owner, task) =
        (bot.browser("李娜").await, format!("/api/tasks/{}", app::store::task_id(&request.id)));
    let file = async |name: &str| {
        String::from_utf8(owner.download(&format!("{task}/versions/live/files/{name}")).await)
            .unwrap()
    };
    let mermaid = file("diagram.mmd").await;
    assert!(mermaid.starts_with("gantt") && mermaid.contains("section 陈晨"), "{mermaid}");
    assert!(mermaid.contains("埋点方案 :milestone") && mermaid.contains("-11-23\n"), "{mermaid}");
    let shapes = bot.sandbox.tenant().boards.iter().map(|board| board.nodes.len()).sum::<usize>();
    assert!(shapes >= 5, "two tasks, their marks and a lane: {shapes}");

    let drawn = file("diagram.svg").await;
    support::Editor::open(&owner, &task).await;
    assert_eq!(file("diagram.svg").await, drawn, "opening the canvas changes nothing");
    group.say("李娜", "/revise 上线日期改到12月6日").await;
    group.version(2).await;
    assert!(file("diagram.mmd").await.contains("-12-07\n"));
    assert!(file("diagram.svg").await.contains("12月6日"));
}

#[tokio::test]
async fn the_editor_is_told_of_a_half_empty_slide() {
    let (bot, group) = with_sales().await;
    bot.model().writes("deck", "# 销售\n\n## 华南落后 {points}\n- 华南 | 卖了«268万»");
    group.say("李娜", "/pilot 做个PPT").await;
    group.delivered().await;
    assert!(bot.model().prompts("edit")[0].contains(r#""finding":"sparse","in":"p2""#));
}
