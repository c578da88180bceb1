//! The live copy: what it takes, what it refuses, and that it lasts.

use serde_json::json;
use support::editing::{delivered, download};
use support::{Browser, Editor};
use yrs::{Map, Text, XmlElementPrelim, XmlFragment};

use crate::bot::TestBot;

#[tokio::test]
async fn two_people_edit_at_once_and_nothing_is_lost() {
    let bot = TestBot::start().await;
    support::editing::two_people_edit_at_once_and_nothing_is_lost(&bot.sandbox, &bot.origin).await;
}

#[tokio::test]
async fn a_refused_update_leaves_the_document_whole_and_a_restart_loses_nothing() {
    let bot = TestBot::start().await;
    let (_, task) = delivered(&bot.sandbox, "/pilot 写个方案和PPT").await;
    let owner = bot.browser("李娜").await;
    let editor = Editor::open(&owner, &task).await;
    let good = editor.types("先写一句");
    editor.save(&good).await;

    let fresh = async || Editor::open(&owner, &task).await;
    let (script, root, images) = (fresh().await, fresh().await, fresh().await);
    let document = script.doc.get_or_insert_xml_fragment("document");
    let (other, held) =
        (root.doc.get_or_insert_text("other"), images.doc.get_or_insert_map("images"));
    let mut picture = |id: usize| {
        images.change(|txn| _ = held.insert(txn, id.to_string(), "A".repeat(500 * 1024)))
    };
    for (update, status) in [
        (b"not an update".to_vec(), 400),
        (good[..good.len() / 2].to_vec(), 400),
        (script.change(|txn| _ = document.push_back(txn, XmlElementPrelim::empty("script"))), 400),
        (root.change(|txn| other.push(txn, "x")), 400),
        (fresh().await.sets("cover", "frame", "{}"), 400),
        (fresh().await.types(&"长".repeat(200_000)), 413),
    ] {
        let (answered, problem) = editor.post(&update).await;
        assert_eq!(answered, status, "{problem}");
    }
    assert_eq!(fresh().await.number, 2);
    for update in (0..8).map(&mut picture) {
        images.save(&update).await;
    }
    let (status, problem) = images.post(&picture(8)).await;
    assert!(status == 413 && problem["error"].as_str().unwrap().contains("4 MiB"), "{problem}");

    let before = editor.document();
    let bot = bot.restarted().await;
    let owner = bot.browser("李娜").await;
    assert_eq!(Editor::open(&owner, &task).await.document(), before);
}

#[tokio::test]
async fn a_view_link_cannot_write_and_an_archived_task_takes_no_edits() {
    let bot = TestBot::start().await;
    let (group, task) = delivered(&bot.sandbox, "/pilot 写个方案").await;
    let (owner, viewer) = (bot.browser("李娜").await, Browser::new(&bot.origin));
    let shared = owner.post(&format!("{task}/share"), json!({"days": 1})).await.1;
    let link = shared["share"]["url"].as_str().unwrap();
    assert_eq!(viewer.get(link).await.status(), 200);
    let update = json!({"update": "AAA="});
    assert_eq!(viewer.post(&format!("{task}/live"), update.clone()).await.0, 401);
    assert_eq!(viewer.post(link, update).await.0, 405);

    let editor = Editor::open(&owner, &task).await;
    group.ask("李娜", "/archive").await;
    assert_eq!(editor.post(&editor.types("晚了")).await.0, 409);
}

#[tokio::test]
async fn slides_follow_their_order_and_a_deck_with_none_left_still_downloads() {
    let bot = TestBot::start().await;
    let (_, task) = delivered(&bot.sandbox, "/pilot 做个PPT").await;
    let owner = bot.browser("李娜").await;
    let ids = async || -> Vec<String> {
        let live = owner.json(&format!("{task}/versions/live")).await;
        live["slides"]
            .as_array()
            .unwrap()
            .iter()
            .map(|slide| slide["id"].as_str().unwrap().into())
            .collect()
    };
    let (mut order, editor) = (ids().await, Editor::open(&owner, &task).await);
    editor.save(&editor.sets(&order[1], "order", 99.0)).await;
    order[1..].rotate_left(1);
    assert_eq!(ids().await, order);

    for id in &order {
        editor.save(&editor.sets(id, "removed", true)).await;
    }
    assert_eq!(ids().await, ["cover"]);
    assert!(!download(&owner, &task, "live", "deck.pptx").await.is_empty());
}

#[tokio::test]
async fn words_typed_into_a_block_outlive_its_deletion_by_someone_who_never_saw_them() {
    let bot = TestBot::start().await;
    let (_, task) = delivered(&bot.sandbox, "/pilot 写个方案").await;
    let owner = bot.browser("李娜").await;
    let (online, offline) = (Editor::open(&owner, &task).await, Editor::open(&owner, &task).await);
    let document = offline.doc.get_or_insert_xml_fragment("document");
    let deletion = offline.change(|txn| document.remove(txn, 1));
    online.save(&online.types("先问法务😀再定")).await;
    offline.save(&deletion).await;
    offline.save(&deletion).await;

    let text = download(&owner, &task, "live", "document.md").await;
    assert_eq!(text.matches("\n先问法务😀再定\n").count(), 1, "{text}");
}

#[tokio::test]
async fn an_edited_slide_keeps_its_content_and_a_removed_one_stays_out_as_facts_come() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    group.earlier(&[
        ("王芳", "收货流程：先过秤，再查检疫票，然后入冷库，最后库管签字"),
        ("王芳", "退货流程：先登记，再质检，然后退款"),
        ("王芳", "报销流程：先填单，再审批，然后打款"),
    ]);
    let request = group.say("李娜", "/pilot 做个PPT").await;
    group.delivered().await;
    let (owner, task) =
        (bot.browser("李娜").await, format!("/api/tasks/{}", app::store::task_id(&request.id)));
    let slides = async |about: &str| -> Vec<serde_json::Value> {
        let live = owner.json(&format!("{task}/versions/live")).await;
        let all = live["slides"].as_array().unwrap().iter();
        all.filter(|slide| slide["notes"].as_str().unwrap().contains(about)).cloned().collect()
    };
    let id = async |about| slides(about).await[0]["id"].as_str().unwrap().to_owned();
    let editor = Editor::open(&owner, &task).await;
    editor.save(&editor.types_in_title(&id("质检").await, "（待客服确认）")).await;
    editor.save(&editor.sets(&id("填单").await, "removed", true)).await;

    for (version, said) in [(2, "场地费用是3万元"), (3, "物料费用是2万元")] {
        // Said before the rest, so a new reading numbers every fact anew.
        let mut early = group.typed("赵磊", said);
        early.time -= 3_600_000;
        bot.sandbox.tenant().messages.insert(0, early);
        group.say("李娜", &format!("/add 第{version}次补充")).await;
        group.version(version).await;

        let [edited] = &slides("质检").await[..] else { panic!("{:?}", slides("").await) };
        assert!(edited["title"].as_str().unwrap().ends_with("（待客服确认）"), "{edited}");
        assert_eq!((slides("填单").await.len(), slides("过秤").await.len()), (0, 1));
        assert!(!slides("过秤").await[0].to_string().contains("客服"));
    }
}

#[tokio::test]
async fn a_long_title_and_its_emoji_reach_the_pptx_whole() {
    let bot = TestBot::start().await;
    let (_, task) = delivered(&bot.sandbox, "/pilot 做个PPT").await;
    let owner = bot.browser("李娜").await;
    let (editor, typed) = (Editor::open(&owner, &task).await, "会员项目复盘与展望🚀".repeat(7));
    editor.save(&editor.types_in_title("cover", &typed)).await;
    assert!(download(&owner, &task, "live", "deck.pptx").await.contains(&typed));
}
