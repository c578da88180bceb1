//! Files and pictures sent to a chat.

use domain::limits::{SHARED_SOURCES, SOURCE_BYTES};
use support::office::{self, PLAN};

use crate::bot::TestBot;

#[tokio::test]
async fn a_corrupt_upload_is_listed_and_the_task_goes_on() {
    office::a_corrupt_upload_is_listed_and_the_task_goes_on(&TestBot::start().await.sandbox).await;
}

#[tokio::test]
async fn a_quoted_file_is_read_without_the_talk() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    let file = group.send(group.carrying("赵磊", "file", "年会.md", PLAN.as_bytes())).await;
    group.reply(&file, "李娜", "@LarkPilot 做成PPT").await;

    assert!(group.delivered().await.contains("从 1 份资料中"));
    let deck = group.read("pptx");
    assert!(deck.contains("3万") && !deck.contains("11月22日"), "{deck}");
}

#[tokio::test]
async fn uploads_in_private_wait_for_the_request_that_follows() {
    let bot = TestBot::start().await;
    let private = bot.agreed().private("李娜");
    private.send(private.carrying("李娜", "file", "年会.md", PLAN.as_bytes())).await;
    private.send(private.carrying("李娜", "file", "录像.pdf", &vec![0; SOURCE_BYTES + 1])).await;
    private.send(private.carrying("李娜", "image", "", b"\x89PNG\r\n\x1a\n")).await;
    private.say("李娜", "做成PPT").await;

    let card = private.delivered().await;
    assert!(card.contains("“录像.pdf”：超过了") && card.contains("没有读取“图片”"), "{card}");
    assert!(private.read("pptx").contains("3万"));
}

#[tokio::test]
async fn of_many_files_in_the_talk_the_newest_are_read_and_the_rest_counted() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    for number in 0..SHARED_SOURCES + 2 {
        let text = format!("第{number}批物料已经到货。");
        group.remember(group.carrying("赵磊", "file", &format!("{number}.md"), text.as_bytes()));
    }
    group.say("李娜", "@LarkPilot 整理成方案").await;

    let card = group.delivered().await;
    assert!(card.contains("5 份资料") && card.contains("有 2 条图片、文件"), "{card}");
    assert!(group.document().contains("第6批") && !group.document().contains("第1批"));
}
