//! A later version in the same document, beside what people did to it.

use domain::notice::Notice;
use serde_json::json;

use super::scene::Scene;
use crate::bot::TestBot;

const PLAN: &str = "/pilot 写个方案";
const LATER: &str = "上线日期改到12月1日";
const EDITS: [&str; 3] = ["batch_update", "descendant", "batch_delete"];

#[tokio::test]
async fn a_later_version_updates_the_document_around_peoples_edits() {
    let bot = TestBot::start().await;
    support::documents::a_later_version_updates_the_document_around_peoples_edits(&bot.sandbox)
        .await;
}

#[tokio::test]
async fn a_new_value_rewrites_blocks_in_place_with_few_calls() {
    let scene = Scene::new().await;
    let (request, first) = scene.ask(PLAN).await;
    let (before, calls) = (scene.group.blocks(), scene.calls(&["/docx/", "/drive/"]));
    scene.add(LATER, 2).await;

    let second = scene.delivery(&request).await;
    assert_eq!((second.links, second.notices), (first.links, first.notices));
    scene.assert_reads_like_the_file(&request).await;
    let after = scene.group.blocks();
    assert!(
        before.iter().all(|(id, _)| after.iter().any(|(kept, _)| kept == id)),
        "{before:#?} {after:#?}"
    );
    // A read for people's edits, another before writing, and one rewrite.
    assert_eq!(scene.calls(&["/docx/", "/drive/"]) - calls, 3);
}

#[tokio::test]
async fn version_after_version_reads_like_its_file() {
    let scene = Scene::new().await;
    let (request, _) = scene.ask(PLAN).await;
    let additions = [
        "场地费用是3万元",
        "海报赵磊来做，11月2日前给",
        "有风险：支付通道可能不稳定",
        "推广预算改成95万",
        LATER,
    ];
    for (text, version) in additions.into_iter().zip(2..) {
        let card = scene.add(text, version).await;
        assert!(!card.replace("有人负责", "").contains("有人"), "{card}");
        scene.assert_reads_like_the_file(&request).await;
    }
    assert!(scene.calls(&["batch_delete"]) > 0);
}

#[tokio::test]
async fn sections_move_and_go_but_not_what_someone_worked_on() {
    let bot = TestBot::start().await;
    let scene = Scene { group: bot.agreed(), bot };
    let group = &scene.group;
    group.earlier(&[("王芳", "我担心退货率会超过三成")]);
    let request = group.say("李娜", "/plan 写个方案").await;
    group.delivered().await;
    let revise = async |version, pick: fn(&[String]) -> Vec<String>| {
        group.say("李娜", "/add 复购率目标25%").await;
        let card = group.card("提纲已拟好").await;
        let shown = scene.bot.task(&request).await.preview.unwrap().outline;
        group.submit("李娜", &card, "继续生成", &[("outline", &pick(&shown).join("\n"))]).await;
        scene.version(version).await
    };
    let mut headings = scene.only_document().headings();

    revise(2, |shown| [&shown[1..], &shown[..1]].concat()).await;
    headings[..3].rotate_left(1);
    assert_eq!(scene.only_document().headings(), headings);
    scene.assert_reads_like_the_file(&request).await;

    let theirs = group.edit_block(&headings[2], "数字（待财务确认）");
    let card = revise(3, |shown| shown[..2].to_vec()).await;
    assert_eq!(group.block("待财务确认"), theirs);
    assert!(card.contains("→ 数字（待财务确认）"), "{card}");
    assert!(!group.document().contains("25%"), "{}", group.document());
}

#[tokio::test]
async fn what_someone_deleted_or_styled_is_theirs_and_a_comment_keeps_its_place() {
    let scene = Scene::new().await;
    scene.ask(PLAN).await;
    let group = &scene.group;
    let blocks = group.blocks();
    let cell = blocks.iter().find(|block| block.1.contains("11月22日")).unwrap();
    let (byline, source) = (&blocks[0], &blocks[blocks.len() - 1]);
    let style = "/elements/0/text_run/text_element_style";
    group.edit_document(|document| {
        document.blocks.retain(|block| block.id != byline.0);
        for (id, key, value) in
            [(&cell.0, "comment_ids", json!(["7"])), (&source.0, "italic", json!(true))]
        {
            document.block_mut(id).unwrap().payload.pointer_mut(style).unwrap()[key] = value;
        }
    });
    let length = scene.only_document().blocks.len();
    let card = scene.add(LATER, 2).await;

    assert!(
        card.contains("有人删过一处，没有补回") && card.contains("“来源”一节有人改过"),
        "{card}"
    );
    assert_eq!(scene.only_document().blocks.len(), length);
    assert!(group.blocks().contains(source));
    let commented = group.edit_document(|document| document.block_mut(&cell.0).unwrap().clone());
    assert!(commented.text().contains("12月1日"));
    assert_eq!(commented.payload.pointer(style).unwrap()["comment_ids"], json!(["7"]));
}

#[tokio::test]
async fn a_change_that_an_edit_is_in_the_way_of_is_offered() {
    let scene = Scene::new().await;
    let (request, _) = scene.ask(PLAN).await;
    scene.group.edit_block("11月22日", "日期再议");
    let offers = async || -> Vec<String> {
        let notices = scene.delivery(&request).await.notices.into_iter();
        let offered =
            |notice| if let Notice::EditKept { offered, .. } = notice { offered } else { None };
        notices.filter_map(offered).collect()
    };
    scene.add(LATER, 2).await;
    let [offered] = &offers().await[..] else { panic!("one offer") };

    scene.group.edit_block("日期再议", offered.split(" · ").nth(1).unwrap());
    scene.add("晚上吃烤肉", 3).await;
    assert!(offers().await.is_empty());
    scene.assert_reads_like_the_file(&request).await;
}

#[tokio::test]
async fn an_edited_cell_never_ends_up_in_another_row() {
    for (addition, new) in
        [("上线日期改到10月20日", "10月20日"), ("发布会定在10月25日", "10月25日")]
    {
        let scene = Scene::new().await;
        scene.group.earlier(&[("王芳", "内测日期定在11月5日")]);
        scene.ask(PLAN).await;
        let table = || {
            let is_dated = |block: &&sandbox::Block| {
                block.kind == "table"
                    && block.walk().iter().any(|cell| cell.text().contains("11月5日"))
            };
            let table = scene.only_document().blocks.iter().find(is_dated).cloned().unwrap();
            table
                .children
                .iter()
                .map(|cell| (cell.children[0].id.clone(), cell.children[0].text()))
                .collect::<Vec<_>>()
        };
        let row = table().iter().position(|cell| cell.1.contains("11月5日")).unwrap();
        let cell = table()[row + 1].0.clone();
        scene
            .group
            .edit_document(|document| document.block_mut(&cell).unwrap().retype("内测（仅员工）"));
        let before = table();
        let card = scene.add(addition, 2).await;

        let around = |cells: Vec<(String, String)>| {
            let at = cells.iter().position(|cell| cell.1.contains("11月5日")).unwrap();
            [cells[at - 1].1.clone(), cells[at + 1].1.clone()]
        };
        assert_eq!(around(table()), around(before));
        assert!(card.contains(new), "{card}");
    }
}

#[tokio::test]
async fn a_deleted_document_is_made_anew_and_the_card_says_so() {
    let scene = Scene::new().await;
    let (request, _) = scene.ask(PLAN).await;
    scene.bot.sandbox.tenant().documents.clear();
    let card = scene.add(LATER, 2).await;

    assert!(card.contains("已被删除") && card.contains(&scene.group.documents()[0].url), "{card}");
    scene.assert_reads_like_the_file(&request).await;
    assert!(!scene.add("场地费用是3万元", 3).await.contains("已被删除"));
}

#[tokio::test]
async fn a_refused_update_sends_the_file_and_the_next_version_catches_up() {
    let scene = Scene::new().await;
    let (request, _) = scene.ask(PLAN).await;
    scene.fail("batch_update", 1, 403, 1_770_032);
    let card = scene.add(LATER, 2).await;
    assert!(card.contains("没能更新飞书文档") && card.contains("1770032"), "{card}");
    assert!(scene.group.read("docx").contains("12月1日"));

    scene.add("场地费用是3万元", 3).await;
    scene.assert_reads_like_the_file(&request).await;
}

#[tokio::test]
async fn an_update_that_is_cut_short_doubles_and_loses_nothing() {
    for (call, dies) in EDITS.into_iter().flat_map(|call| [(call, false), (call, true)]) {
        let mut scene = Scene::new().await;
        let (request, first) = scene.ask(PLAN).await;
        let before = scene.calls(&[call]);
        if !dies {
            scene.lose_answer(call);
        }
        scene.group.say("李娜", "/add 场地费用是3万元").await;
        if dies {
            scene = scene.restarted_after(call, before).await;
        }
        scene.version(2).await;

        assert!(scene.calls(&[call]) > before, "{call}");
        assert_eq!(scene.delivery(&request).await.notices, first.notices, "{call}");
        scene.assert_reads_like_the_file(&request).await;
    }
}
