//! Conversations that must go the same way on every back end, with a model or without.

use futures_util::future::join_all;
use sandbox::{Fault, Message, Sandbox};
use serde_json::json;

use crate::{Group, LAUNCH, ScriptedModel, toast};

pub async fn a_request_brings_a_card_and_cited_files(sandbox: &Sandbox) {
    let group = Group::new(sandbox);
    for (sender, text) in LAUNCH {
        group.say(sender, text).await;
    }
    group.say("李娜", "@LarkPilot 整理成《会员上线（终稿）》，三件套").await;

    let card = group.delivered().await;
    assert!(
        card.contains(&group.member("李娜").open_id)
            && card.contains("1 处更正")
            && card.contains("1 处分歧"),
        "{card}"
    );
    assert_eq!(group.received().await, ["green", "pptx", "doc"]);
    assert_eq!(group.files()[0].name, "会员上线（终稿）.pptx");
    assert!(card.contains(&group.documents()[0].url) && card.contains("埋点方案"), "{card}");
    group.call_to("李娜", "做好了").await;
    for text in [group.document(), group.read("pptx")] {
        for shown in ["11月22日", "80万", "60万", "陈晨"] {
            assert!(text.contains(shown), "{shown} is missing");
        }
        assert!(!text.contains("火锅") && !text.contains("13800001234"));
    }
}

pub async fn a_message_delivered_many_times_makes_one_task(sandbox: &Sandbox) {
    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    let request = group.typed("李娜", "/pilot 做个PPT");
    group.remember(request.clone());

    for answer in join_all((0..8).map(|_| sandbox.deliver(&request))).await {
        assert_eq!(answer.unwrap().status, 200);
    }
    group.delivered().await;
    assert_eq!(sandbox.deliver(&request).await.unwrap().status, 200);
    assert_eq!(group.received().await, ["green", "pptx"]);
}

pub async fn rich_text_in_a_thread_is_answered_in_that_thread(sandbox: &Sandbox) {
    let group = Group::new(sandbox);
    group.earlier(&[("王芳", "年会预算定了9万")]);
    let thread_id = Some(format!("omt_{}", group.id));
    let mut parent_id = None;
    for (sender, text) in LAUNCH {
        let message = Message {
            thread_id: thread_id.clone(),
            parent_id: parent_id.clone(),
            ..group.typed(sender, text)
        };
        parent_id.get_or_insert(message.id.clone());
        group.remember(message);
    }
    let content = json!({"title": "", "content": [[{"tag": "at", "user_id": "@_user_1"}, {"tag": "text", "text": " 请做成 PPT"}]]});
    group
        .send(Message {
            kind: "post".into(),
            content,
            thread_id: thread_id.clone(),
            parent_id,
            ..group.typed("李娜", "@LarkPilot")
        })
        .await;

    group.delivered().await;
    assert!(group.transcript().await.iter().all(|message| message.thread_id == thread_id));
    assert!(group.read("pptx").contains("11月22日") && !group.read("pptx").contains("年会"));
}

pub async fn a_send_whose_answer_is_lost_is_not_doubled(sandbox: &Sandbox) {
    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    let request = group.typed("李娜", "@LarkPilot 做个PPT");
    sandbox.tenant().faults.push(Fault {
        call: format!("{}/reply", request.id),
        times: 1,
        status: 502,
        code: 1,
        until: None,
        after_effect: true,
    });
    group.send(request).await;

    group.delivered().await;
    assert_eq!(group.received().await, ["green", "pptx"]);
}

pub async fn a_chat_whose_jobs_keep_failing_blocks_no_other(sandbox: &Sandbox) {
    let (stuck, other) = (Group::new(sandbox), Group::new(sandbox));
    let request = stuck.typed("李娜", "/pilot 做个PPT");
    let call = format!("{}/reply", request.id);
    sandbox.tenant().faults.push(Fault {
        call: call.clone(),
        times: usize::MAX,
        status: 500,
        code: 1,
        until: None,
        after_effect: false,
    });
    stuck.send(request).await;
    crate::eventually(
        "a failed send",
        sandbox
            .wait_for(|tenant| tenant.calls.iter().any(|made| made.contains(&call)).then_some(())),
    )
    .await;

    other.earlier(&LAUNCH);
    other.say("李娜", "/pilot 写个纪要").await;
    other.delivered().await;
    assert_eq!(sandbox.tenant().sent_by_bot(&stuck.id).count(), 0);
}

pub async fn a_wrong_model_key_fails_the_task_and_the_owner_can_retry(
    sandbox: &Sandbox,
    model: &ScriptedModel,
) {
    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    model.refuses(Some(401));
    group.say("李娜", "@LarkPilot 做个PPT").await;

    let card = group.outcome().await;
    assert!(
        card.shown().contains("LARKPILOT_MODEL_KEY") && card.shown().contains("401"),
        "{}",
        card.shown()
    );
    assert_eq!(group.received().await, ["red"]);

    model.refuses(None);
    assert!(toast(&group.click("赵磊", &card, "重试").await).starts_with("只有负责人李娜可以操作"));
    let clicks = join_all([(); 2].map(|()| group.click("李娜", &card, "重试"))).await;
    assert_eq!(clicks.iter().filter(|answer| answer.body.get("card").is_some()).count(), 1);

    group.delivered().await;
    assert_eq!(group.received().await, ["green", "pptx"]);
}
