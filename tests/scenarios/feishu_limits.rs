//! What Feishu sends in an unexpected shape, holds back, or is slow to give.

use std::sync::atomic::Ordering::SeqCst;

use app::ports::DAY;
use sandbox::Message;
use serde_json::json;
use support::{AGREED, Group};

use crate::bot::TestBot;

const VENUE: (&str, &str) = ("场地.txt", "场地费用是3万元。");
const REHEARSAL: (&str, &str) = ("彩排.txt", "彩排日期定在12月3日。");

/// Files as the client sends several at once, or one with a caption.
fn with_files(group: &Group, caption: &str, files: &[(&str, &str)]) -> Message {
    let upload =
        |(name, text): &(&str, &str)| group.carrying("李娜", "file", name, text.as_bytes());
    let files: Vec<_> = files.iter().map(|file| upload(file).content).collect();
    let typed = group.typed("李娜", caption);
    let words = if caption.is_empty() {
        json!([])
    } else {
        json!([{"tag": "text", "text": typed.content["text"]}])
    };
    Message { kind: "post".into(), content: json!({"content": [words], "files": files}), ..typed }
}

fn reply_in(thread: &Message, message: Message) -> Message {
    Message { thread_id: thread.thread_id.clone(), parent_id: Some(thread.id.clone()), ..message }
}

fn opens_thread(group: &Group, text: &str) -> Message {
    let root = group.typed("王芳", text);
    let root = Message { thread_id: Some(format!("omt_{}", root.id)), ..root };
    group.remember(root.clone());
    root
}

#[tokio::test]
async fn a_file_sent_with_a_caption_is_read() {
    let bot = TestBot::start().await;
    let group = bot.group();
    group.send(with_files(&group, "@LarkPilot 整理成方案", &[VENUE])).await;

    group.delivered().await;
    assert!(group.document().contains("3万"));
}

#[tokio::test]
async fn two_files_sent_at_once_in_private_are_both_read() {
    let bot = TestBot::start().await;
    let private = bot.group().private("李娜");
    private.send(with_files(&private, "", &[VENUE, REHEARSAL])).await;
    private.say("李娜", "整理成方案").await;

    private.delivered().await;
    assert!(private.document().contains("3万") && private.document().contains("12月3日"));
}

#[tokio::test]
async fn a_file_and_a_card_deep_in_a_forward_are_read() {
    let bot = TestBot::start().await;
    let private = bot.group().private("李娜");
    let other = bot.group();
    let file = other.carrying("王芳", "file", VENUE.0, VENUE.1.as_bytes());
    let body = json!({"elements": [{"tag": "markdown", "content": REHEARSAL.1}]});
    let card = Message {
        kind: "interactive".into(),
        content: json!({"schema": "2.0", "body": body}),
        ..other.typed("王芳", "")
    };
    let inner = other.forward("王芳", vec![file, card]);
    private.send(private.forward("李娜", vec![other.typed("陈晨", AGREED[0].1), inner])).await;
    private.say("李娜", "整理成方案").await;

    private.delivered().await;
    let document = private.document();
    assert!(
        ["3万", "12月3日", "11月15日"].iter().all(|fact| document.contains(fact)),
        "{document}"
    );
    assert!(!document.contains("升级"));
}

#[tokio::test]
async fn a_whiteboard_that_is_not_ready_is_waited_for() {
    let bot = TestBot::start().await;
    bot.sandbox.tenant().slow_boards = true;
    let group = bot.agreed();
    group.say("李娜", "/pilot 画个图").await;

    group.delivered().await;
    assert_eq!(group.received().await, ["green", "doc"]);
    assert!(!bot.sandbox.tenant().boards[0].nodes.is_empty());
}

#[tokio::test]
async fn a_hidden_thread_is_left_out_and_counted() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    let root = opens_thread(&group, "说说场地");
    group.remember(reply_in(&root, group.typed("王芳", VENUE.1)));
    group.chat(|chat| chat.hidden_threads.extend(root.thread_id));
    group.say("李娜", "/pilot 写个纪要").await;

    assert!(group.delivered().await.contains("没能取到"));
    assert!(group.document().contains("11月22日") && !group.document().contains("3万"));
}

#[tokio::test]
async fn todays_reply_in_an_old_thread_is_read_and_its_old_replies_are_not() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let root = opens_thread(&group, "说说年会");
    group.remember(reply_in(&root, group.typed("王芳", REHEARSAL.1)));
    group.time.fetch_add(20 * DAY, SeqCst);
    group.remember(reply_in(&root, group.typed("王芳", VENUE.1)));
    group.say("李娜", "/pilot 写个纪要").await;

    group.delivered().await;
    assert!(group.document().contains("3万") && !group.document().contains("12月3日"));
}

#[tokio::test]
async fn a_closed_group_says_why_and_blames_no_scope() {
    let bot = TestBot::start().await;
    let (restricted, external) = (bot.agreed(), bot.agreed());
    restricted.chat(|chat| chat.restricted = true);
    external.chat(|chat| chat.closed_to_the_app = true);
    for (group, cause) in [(restricted, "forbids copying"), (external, "external sharing")] {
        group.say("李娜", "/pilot 写个纪要").await;
        let card = group.outcome().await.shown();
        assert!(card.contains(cause) && !card.contains("group_msg"), "{card}");
    }
}

#[tokio::test]
async fn in_a_restricted_group_pasted_notes_do() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    group.chat(|chat| chat.restricted = true);
    group.say("李娜", &format!("@LarkPilot 整理成纪要\n{}", VENUE.1)).await;

    group.delivered().await;
    assert!(group.document().contains("3万"));
}

#[tokio::test]
async fn an_answer_to_a_message_that_takes_no_reply_goes_to_the_chat() {
    let bot = TestBot::start().await;
    for code in [230_019, 230_050, 230_054, 230_111, 231_003] {
        let group = bot.group();
        let asked = group.typed("李娜", "/help");
        bot.fail(&format!("{}/reply", asked.id), usize::MAX, code);
        group.send(asked).await;
        group.bot_message("the help", |answer| answer.parent_id.is_none()).await;
    }
}
