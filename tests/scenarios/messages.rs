//! Messages of every shape: types, topics, quotations and recalls.

use sandbox::Message;
use serde_json::json;
use support::AGREED;

use crate::bot::TestBot;

#[tokio::test]
async fn every_type_is_read_or_counted_as_unread_and_none_is_a_command() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let words = |text: &str| json!([[{"tag": "text", "text": text}]]);
    for (kind, content) in [
        ("todo", json!({"task_id": "1", "summary": {"content": words("场地费用是3万元")}})),
        ("interactive", json!({"title": "通知", "elements": words("复购率目标25%")})),
        (
            "share_calendar_event",
            json!({"summary": "上线日期定在11月15日", "start_time": "1", "end_time": "2"}),
        ),
        ("vote", json!({"topic": "推广预算", "options": ["80万", "60万"]})),
        ("location", json!({"name": "/help", "longitude": "1", "latitude": "1"})),
        ("video_chat", json!({"topic": "周会", "start_time": "1"})),
        ("image", json!({"image_key": "i"})),
        ("file", json!({"file_key": "f", "file_name": "a.pdf"})),
        ("folder", json!({"file_key": "d", "file_name": "a"})),
        ("audio", json!({"file_key": "f", "duration": 1})),
        ("media", json!({"file_key": "v", "image_key": "i", "file_name": "a.mp4"})),
        ("sticker", json!({"file_key": "f"})),
        ("share_chat", json!({"chat_id": "oc_1"})),
        ("share_user", json!({"user_id": "ou_1"})),
        ("hongbao", json!({"text": "[红包]"})),
        ("system", json!({"template": "{from_user} 邀请了 {to_chatters}"})),
        ("hologram", json!([1, 2])),
    ] {
        group.send(Message { kind: kind.into(), content, ..group.typed("赵磊", "") }).await;
    }
    assert!(group.transcript().await.is_empty());
    group.say("李娜", "/pilot 写个纪要").await;

    // The three with a name are tried, and listed by it. The picture and the sound are counted.
    let card = group.delivered().await;
    for words in ["没有读取“a.pdf”", "没有读取“a”", "没有读取“a.mp4”", "2 条图片"]
    {
        assert!(card.contains(words), "{words}: {card}");
    }
    let document = group.document();
    assert!(["3万", "25%", "11月15日"].iter().all(|fact| document.contains(fact)), "{document}");
}

#[tokio::test]
async fn in_a_topic_group_a_new_topic_means_all_the_others() {
    let bot = TestBot::start().await;
    let group = bot.group();
    group.chat(|chat| chat.topics = true);
    group.earlier(&AGREED);
    let request = group.say("李娜", "@LarkPilot 做个PPT").await;

    group.delivered().await;
    assert!(group.read("pptx").contains("11月22日"));
    let in_topic = |text| Message {
        thread_id: request.thread_id.clone(),
        parent_id: Some(request.id.clone()),
        ..group.typed("李娜", text)
    };
    group.send(in_topic("收到")).await;
    group.send(in_topic("/add 场地费用是3万元")).await;
    assert!(
        group.card("第 2 版").await.shown().contains("1 处更正"),
        "the other topics are still read"
    );
    assert!(request.thread_id.is_some());
    assert!(
        bot.sandbox.tenant().sent_by_bot(&group.id).all(|sent| sent.thread_id == request.thread_id)
    );
}

#[tokio::test]
async fn a_quoted_message_is_read_however_old_it_is() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let old = group.say("王芳", "年会预算定了9万").await;
    group.time.fetch_add(20 * app::ports::DAY, std::sync::atomic::Ordering::SeqCst);
    group.earlier(&AGREED);
    group.reply(&old, "李娜", "@LarkPilot 整理成纪要").await;

    group.delivered().await;
    assert!(group.document().contains("9万") && group.document().contains("11月22日"));
}

#[tokio::test]
async fn without_the_scope_to_hear_it_says_so_and_works_from_a_forward_in_private() {
    let bot = TestBot::start().await;
    let group = bot.group();
    let talk = AGREED.map(|(sender, text)| group.typed(sender, text)).to_vec();
    bot.sandbox.tenant().withheld_scopes.push("im:message.group_msg");
    group.say("李娜", "@LarkPilot 整理成纪要").await;
    group.card("im:message.group_msg").await;

    let private = group.private("李娜");
    private.send(private.forward("李娜", talk)).await;
    private.say("李娜", "整理成纪要").await;
    private.delivered().await;
    assert!(private.document().contains("11月22日"));
    assert_eq!(bot.sandbox.tenant().sent_by_bot(&group.id).filter_map(Message::colour).count(), 1);
}

#[tokio::test]
async fn without_the_scope_pasted_notes_do_and_the_gap_is_named() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    bot.sandbox.tenant().withheld_scopes.push("im:message.group_msg");
    group.say("李娜", "@LarkPilot 整理成纪要\n场地费用是3万元").await;

    assert!(group.delivered().await.contains("没有读群聊"));
    assert!(group.document().contains("3万") && !group.document().contains("11月22日"));
}

#[tokio::test]
async fn a_recall_that_overtakes_its_message_keeps_it_from_being_read() {
    let bot = TestBot::start().await;
    let group = bot.agreed();
    let request = group.typed("李娜", "/pilot 做个PPT");
    group.remember(request.clone());
    bot.sandbox.recall(&request.id).await.unwrap();
    assert_eq!(bot.sandbox.deliver(&request).await.unwrap().status, 200);
    assert!(group.transcript().await.is_empty());
}
