//! Pictures and logos on slides.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use support::{Group, ScriptedModel, searchable};

use crate::bot::TestBot;

/// Red, 2 by 2.
const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR4nGP4z8AARAwQCgAf7gP9i18U1AAAAABJRU5ErkJggg==";

async fn share(group: &Group, sender: &str) -> sandbox::Message {
    group.send(group.carrying(sender, "image", "", &BASE64_STANDARD.decode(PNG).unwrap())).await
}

fn last_deck(group: &Group) -> Vec<u8> {
    group.files().into_iter().rfind(|file| file.name.ends_with("pptx")).unwrap().bytes.to_vec()
}

/// The numbers of the slides that have a picture.
fn pictured(pptx: &[u8]) -> Vec<usize> {
    let mut zip = zip::ZipArchive::new(Cursor::new(pptx)).unwrap();
    let slide = |number| {
        let part = zip.by_name(&format!("ppt/slides/slide{number}.xml")).ok()?;
        Some((number, std::io::read_to_string(part).unwrap()))
    };
    (1..)
        .map_while(slide)
        .filter(|(_, xml)| xml.contains("<p:pic>"))
        .map(|(number, _)| number)
        .collect()
}

async fn writing_with_a_picture() -> (TestBot, Group) {
    let bot = TestBot::with_model().await;
    let slide = "## 新首页已经定稿 {picture}\n![改版后的会员首页](img1)\n- 入口 | 会员入口在首屏";
    bot.model().writes("deck", &format!("{}\n\n{slide}", ScriptedModel::launch_deck("日期已定")));
    let group = bot.agreed();
    (bot, group)
}

#[tokio::test]
async fn a_writer_uses_a_picture_from_the_chat_and_a_recall_takes_it_out() {
    let (bot, group) = writing_with_a_picture().await;
    let picture = share(&group, "赵磊").await;
    let request = group.say("李娜", "/pilot 做个PPT").await;
    group.delivered().await;
    assert!(bot.model().prompts("deck")[0].contains(r#""picture":"img1""#));
    assert!(!serde_json::json!(bot.model().requests()).to_string().contains("base64"));
    assert_eq!(pictured(&last_deck(&group)), [4]);
    assert!(searchable(&last_deck(&group)).contains(r#"descr="改版后的会员首页""#));

    group.say("李娜", "/revise 复购率目标改成30%").await;
    group.version(2).await;
    assert_eq!(pictured(&last_deck(&group)), [4]);

    bot.sandbox.recall(&picture.id).await.unwrap();
    bot.settled(&group).await;
    let (owner, task) = (bot.browser("李娜").await, app::store::task_id(&request.id));
    for version in ["1", "2", "live"] {
        let deck =
            owner.download(&format!("/api/tasks/{task}/versions/{version}/files/deck.pptx")).await;
        assert!(
            pictured(&deck).is_empty() && searchable(&deck).contains("会员入口在首屏"),
            "{version}"
        );
    }
    for path in bot.setup.blobs.list(&app::store::task_prefix(&task)).await.unwrap() {
        let blob = bot.setup.blobs.get(&path).await.unwrap().unwrap_or_default();
        assert!(!searchable(&blob).contains("data:image/png"), "{path}");
    }
}

#[tokio::test]
async fn a_damaged_picture_leaves_its_points_and_a_notice() {
    let (_bot, group) = writing_with_a_picture().await;
    group.send(group.carrying("赵磊", "image", "", b"\x89PNG\r\n\x1a\n")).await;
    group.say("李娜", "/pilot 做个PPT").await;
    assert!(group.delivered().await.contains("没有读取“图片”"));
    assert!(
        pictured(&last_deck(&group)).is_empty() && group.latest_deck().contains("会员入口在首屏")
    );
}

#[tokio::test]
async fn with_no_model_a_quoted_picture_is_inserted_and_undone() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    let picture = share(&group, "赵磊").await;
    group.say("李娜", "@LarkPilot 做个PPT和方案").await;
    group.delivered().await;
    assert!(pictured(&last_deck(&group)).is_empty());
    let document = group.document();

    group.reply(&picture, "李娜", "@LarkPilot 把这张图插到第1页后面").await;
    group.version(2).await;
    assert_eq!(pictured(&last_deck(&group)), [2]);
    assert_eq!(group.document(), document);

    share(&group, "李娜").await;
    group.say("李娜", "/revise 复购率目标改成30%，图片不要再加了").await;
    group.version(3).await;
    assert_eq!(pictured(&last_deck(&group)), [2]);
    for version in [4, 5] {
        group.say("李娜", "/undo").await;
        group.version(version).await;
    }
    assert!(pictured(&last_deck(&group)).is_empty());
}

#[tokio::test]
async fn this_picture_is_the_last_that_one_sent_and_the_editor_writes_its_slide() {
    let bot = TestBot::with_model().await;
    let group = bot.agreed();
    group.say("李娜", "/pilot 做个PPT").await;
    group.delivered().await;

    share(&group, "李娜").await;
    bot.model().writes("revise", "@@ after p2\n## 首页长这样 {picture}\n![新首页](img1)");
    group.say("李娜", "/revise 插入这张图").await;
    group.version(2).await;
    assert_eq!(pictured(&last_deck(&group)), [3]);
    assert!(group.latest_deck().contains("首页长这样"));
}

#[tokio::test]
async fn a_logo_is_on_every_slide_in_the_brands_colour() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    let logo = share(&group, "李娜").await;
    let card = group.reply(&logo, "李娜", "@LarkPilot 做个PPT，用这个logo，品牌色 #B3261E").await;
    assert!(!group.delivered().await.contains("没有读取“图片”"));
    let slides = bot.json(&card, "content.json").await["deck"]["slides"].as_array().unwrap().len();
    assert_eq!(pictured(&last_deck(&group)), Vec::from_iter(1..=slides));
    assert!(searchable(&last_deck(&group)).contains("B3261E"));
}
