//! Written work is revised and corrected through the editor.

use support::{Group, ScriptedModel};

use crate::bot::TestBot;

const OPENING: &str = "«11月22日»上线，比原定的«11月15日»晚[7天](‹11月15日›,‹11月22日› \"2026-11-22-2026-11-15\")，所以仍在本月。";

async fn delivered() -> (TestBot, Group, sandbox::Message) {
    let bot = TestBot::with_model().await;
    bot.model().writes("document", &ScriptedModel::launch_document(OPENING));
    let group = bot.launch();
    let request = group.say("李娜", "/pilot 方案和PPT").await;
    group.delivered().await;
    (bot, group, request)
}

#[tokio::test]
async fn an_instruction_in_plain_words_changes_what_it_names() {
    let (bot, group, _) = delivered().await;
    bot.model()
        .writes("revise", "@@ after b2\n起因是支付对接延期。[](‹支付对接›)另加培训费[5万元](n1)。");

    group.ask("李娜", "/revise 补上背景，再写上培训费5万").await;
    group.version(2).await;

    assert!(
        bot.model().prompts("revise")[0].contains("支付对接延期了"),
        "the editor sees the chat"
    );
    let document = group.document();
    assert!(
        ["起因是支付对接延期。", "培训费5万元", "晚7天"]
            .iter()
            .all(|words| document.contains(words)),
        "{document}"
    );
    assert_eq!(bot.model().calls(), ["deck", "document", "edit", "read", "revise"]);
}

#[tokio::test]
async fn a_new_value_is_put_in_by_code_and_the_reasoning_is_mended() {
    let (bot, group, _) = delivered().await;
    bot.model().writes("revise", "@@ value f4 12月6号");
    bot.model().writes("edit", "@@ fix b3\n- 所以仍在本月\n+ 所以要跨月");

    group.ask("李娜", "/revise 上线改到12月6号").await;
    let card = group.version(2).await.shown();

    assert!(
        group.document().contains("12月6日上线，比原定的11月15日晚21天，所以要跨月。"),
        "{}",
        group.document()
    );
    assert!(group.latest_deck().contains("上线改到12月6日") && !card.contains("请核对"), "{card}");
}

#[tokio::test]
async fn what_cannot_be_done_is_refused_with_the_editors_reason() {
    let (bot, group, request) = delivered().await;
    bot.model().writes("revise", "@@ cannot 材料里没有各门店的数据，算不出占比。");

    group.ask("李娜", "/revise 算一下各门店的占比").await;

    group.call_to("李娜", "没有各门店的数据").await;
    assert_eq!(bot.task(&request).await.versions.len(), 1);
}

#[tokio::test]
async fn a_rewrite_with_a_figure_of_its_own_is_taken_back() {
    let (bot, group, _) = delivered().await;
    let before = group.document();
    bot.model().writes("revise", "@@ replace b3\n预计带来9000万收入。");

    group.ask("李娜", "@LarkPilot 开头那段写得更有气势一些").await;

    group.call_to("李娜", "没有通过核对").await;
    assert_eq!(group.document(), before);
}

#[tokio::test]
async fn the_model_judges_later_talk_and_one_click_follows_it() {
    let (bot, group, _) = delivered().await;
    bot.model().answers("judge", |records, _| {
        let last = records.iter().rfind(|record| record.get("id").is_some()).unwrap();
        let work = records.iter().find(|record| record["owner"] == "陈晨").unwrap();
        match last["text"].as_str().unwrap() {
            text if text.contains("一周") => {
                format!("f4 | +一周 | {}", last["id"].as_str().unwrap())
            }
            text if text.contains("接手") => format!(
                "{} | 王芳 | {}",
                work["fact"].as_str().unwrap(),
                last["id"].as_str().unwrap()
            ),
            _ => "OK".to_owned(),
        }
    });

    group.say("赵磊", "中午吃什么").await;
    bot.settled(&group).await;
    assert!(bot.model().prompts("judge").is_empty());
    group.say("赵磊", "支付还没好，上线得再推迟一周").await;
    group.card("11月22日 → 11月29日").await;
    group.say("王芳", "埋点方案我来接手").await;
    let card = group.card("陈晨 → 王芳").await;
    group.click("李娜", &card, "全部更新").await;
    group.version(2).await;

    let document = group.document();
    assert!(
        ["11月29日上线", "晚14天", "由王芳牵头"].iter().all(|words| document.contains(words)),
        "{document}"
    );
}

#[tokio::test]
async fn added_material_is_edited_in_and_what_people_typed_stays() {
    let (bot, group, request) = delivered().await;
    let owner = bot.browser("李娜").await;
    let editor =
        support::Editor::open(&owner, &format!("/api/tasks/{}", app::store::task_id(&request.id)))
            .await;
    editor.save(&editor.types("另备应急款37万。")).await;
    bot.model().writes("edit", "@@ after b3\n客服培训要«5万»。");

    group.ask("李娜", "/add 客服培训预算5万").await;
    group.version(2).await;

    let document = group.document();
    assert!(
        ["客服培训要5万", "另备应急款37万", "晚7天"].iter().all(|words| document.contains(words)),
        "{document}"
    );
    assert_eq!(bot.model().prompts("document").len(), 1, "nothing is written again");
}
