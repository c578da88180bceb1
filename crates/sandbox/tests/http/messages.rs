use larkpilot_sandbox::Message;
use serde_json::{Value, json};

use crate::world::*;

fn words(extra: Value) -> Value {
    let mut body = json!({"msg_type": "text", "content": r#"{"text":"hi"}"#});
    body.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    body
}

#[tokio::test]
async fn history_is_paged_oldest_first_with_recalls_blanked() {
    let world = World::new().await;
    let ids = ["a", "b", "c"].map(|words| world.said(words).id);
    world.sandbox.recall(&ids[2]).await.unwrap();
    let path = format!("im/v1/messages?container_id_type=chat&container_id={}", world.chat);

    let first = world.get(&format!("{path}&page_size=2")).await;
    assert_eq!(column(&first["data"]["items"], "/message_id"), ids[..2]);
    let last = world.get(&format!("{path}&page_token={}", text(&first, "/data/page_token"))).await;
    assert_eq!(column(&last["data"]["items"], "/body/content"), ["This message was recalled"]);
    assert_eq!(last["data"]["has_more"], false);
    let newest = world.get(&format!("{path}&sort_type=ByCreateTimeDesc&end_time=1791784801")).await;
    assert_eq!(column(&newest["data"]["items"], "/message_id"), [&*ids[1], &*ids[0]]);
    for bad in ["page_size=51", "sort_type=desc", "page_token=x", "start_time=today"] {
        assert_eq!(world.get(&format!("{path}&{bad}")).await["code"], INVALID, "{bad}");
    }
}

#[tokio::test]
async fn a_forward_is_listed_flat_and_its_children_keep_their_origin() {
    let world = World::new().await;
    let (outer, inner, elsewhere) = {
        let mut tenant = world.sandbox.tenant();
        let elsewhere = tenant.open_chat(false);
        let [one, two] =
            [("Cy", 1), ("Di", 2)].map(|(name, time)| tenant.typed(&elsewhere, name, "mine", time));
        let inner = tenant.forward(&elsewhere, "Cy", vec![one], 3);
        let outer = tenant.forward(&world.chat, "Ann", vec![inner.clone(), two], 4);
        tenant.messages.push(outer.clone());
        (outer.id, inner.id, elsewhere)
    };
    let answer = world.get(&format!("im/v1/messages/{outer}?with_sender_name=true")).await;
    let children = json!(answer["data"]["items"].as_array().unwrap()[1..]);
    assert_eq!(column(&children, "/upper_message_id"), [&*outer, &*outer, &*inner]);
    assert_eq!(column(&children, "/create_time"), ["3", "2", "1"]);
    assert_eq!(column(&children, "/sender/sender_name"), ["Cy", "Di", "Cy"]);
    assert_eq!(column(&children, "/chat_id"), [&*elsewhere; 3]);
}

#[tokio::test]
async fn a_send_needs_a_valid_receiver_and_an_open_id_opens_one_chat() {
    let world = World::new().await;
    let send = async |kind: &str, id: &str| {
        world
            .post(
                &format!("im/v1/messages?receive_id_type={kind}"),
                words(json!({"receive_id": id})),
            )
            .await
    };
    assert_eq!(send("thread_id", "omt_1").await["code"], INVALID);
    assert_eq!(send("open_id", "ou_nobody").await["code"], 99_992_361);
    let private = text(&send("open_id", &world.ann.open_id).await, "/data/chat_id");
    assert_eq!(send("open_id", &world.ann.open_id).await["data"]["chat_id"], private);
    assert!(world.sandbox.tenant().chats[&private].private);

    world.sandbox.remove_bot(&world.chat, &world.ann).await.unwrap();
    assert_eq!(send("chat_id", &world.chat).await["code"], 230_002);
}

#[tokio::test]
async fn a_uuid_makes_one_message_an_hour() {
    let world = World::new().await;
    let path = format!("im/v1/messages/{}/reply", world.said("hi").id);
    let reply = async |uuid: &str| world.post(&path, words(json!({"uuid": uuid}))).await;
    assert_eq!(reply(&"x".repeat(51)).await["code"], INVALID);
    let first = text(&reply("u").await, "/data/message_id");
    assert_eq!(text(&reply("u").await, "/data/message_id"), first);
    world.advance(60 * MINUTE).await;
    assert_ne!(text(&reply("u").await, "/data/message_id"), first);
}

#[tokio::test]
async fn replies_keep_to_their_thread_which_the_chat_lists_by_its_root() {
    let world = World::new().await;
    let root = world.said("hi").id;
    let reply = async |id: &str, extra| {
        world.post(&format!("im/v1/messages/{id}/reply"), words(extra)).await
    };
    let first = reply(&root, json!({"reply_in_thread": true})).await;
    let second = reply(&text(&first, "/data/message_id"), json!({})).await;
    let thread = text(&first, "/data/thread_id");
    assert_eq!(
        (text(&second, "/data/thread_id"), text(&second, "/data/parent_id")),
        (thread.clone(), root.clone())
    );

    let list = async |kind: &str, id: &str| {
        world.get(&format!("im/v1/messages?container_id_type={kind}&container_id={id}")).await
    };
    assert_eq!(column(&list("chat", &world.chat).await["data"]["items"], "/thread_id"), [&*thread]);
    assert_eq!(
        column(&list("thread", &thread).await["data"]["items"], "/sender/sender_type"),
        ["user", "app", "app"]
    );
    assert_eq!(list("thread", &format!("{thread}&start_time=1")).await["code"], INVALID);
    world.sandbox.recall(&root).await.unwrap();
    assert_eq!(reply(&root, json!({})).await["code"], 230_011);
}

#[tokio::test]
async fn content_is_refused_for_its_size_its_form_or_a_phone_number() {
    let world = World::new().await;
    let phone = json!({"text": "有事打13800001234。"});
    assert_eq!(world.send("text", &phone).await["code"], 0);
    world.sandbox.tenant().leak_check = true;
    let post = |nodes: Value| json!({"zh_cn": {"content": [nodes]}});
    let md = json!({"tag": "md", "text": "a"});
    for (kind, content, code) in [
        ("text", phone, 230_028),
        ("text", json!({"text": "138****1234, ou_a13800001234"}), 0),
        ("text", json!({"text": "x".repeat(150 * 1024)}), 230_025),
        ("interactive", card(json!([markdown(&"x".repeat(30 * 1024))])), 230_025),
        ("post", post(json!([md])), 0),
        ("post", post(json!([md, md])), 230_001),
        ("file", json!({"file_key": "boxcn1"}), 230_001),
    ] {
        assert_eq!(world.send(kind, &content).await["code"], code, "{kind}");
    }
}

#[tokio::test]
async fn a_card_is_patched_for_14_days_and_never_put() {
    let world = World::new().await;
    let (id, new) = (world.send_card(&card(json!([]))).await.id, card(json!([markdown("new")])));
    let put = json!({"msg_type": "interactive", "content": new.to_string()});
    assert_eq!(world.call("PUT", &format!("im/v1/messages/{id}"), put).await["code"], 230_054);
    assert_eq!(world.patch(&id, &json!({"schema": "2.0", "body": {}})).await["code"], 230_001);
    assert_eq!(world.patch(&world.said("hi").id, &new).await["code"], 230_001);
    assert_eq!(world.patch(&id, &new).await["code"], 0);
    assert_eq!(world.message(&id).shown(), "new");
    world.advance(14 * DAY + 1).await;
    assert_eq!(world.patch(&id, &new).await["code"], 230_031);
}

#[tokio::test]
async fn reactions_and_uploads_take_only_known_types() {
    let world = World::new().await;
    let Message { id, .. } = world.said("hi");
    for (emoji, code) in [("ONIT", 231_001), ("OnIt", 0)] {
        let body = json!({"reaction_type": {"emoji_type": emoji}});
        assert_eq!(world.post(&format!("im/v1/messages/{id}/reactions"), body).await["code"], code);
    }
    assert_eq!(world.sandbox.tenant().reactions, [(id, "OnIt".into())]);
    for (kind, bytes, code) in
        [("pptx", "PK", 234_001), ("stream", "", 234_010), ("stream", "PK", 0)]
    {
        let fields = [("file_type", kind), ("file_name", "a.pptx")];
        assert_eq!(world.upload("im/v1/files", &fields, bytes.as_bytes()).await["code"], code);
    }
}

#[tokio::test]
async fn the_bot_lists_only_its_groups_and_reads_who_runs_them() {
    let world = World::new().await;
    let topics = {
        let mut tenant = world.sandbox.tenant();
        let [_, left, topics] = [true, false, false].map(|private| tenant.open_chat(private));
        tenant.chats.get_mut(&left).unwrap().without_bot = true;
        let chat = tenant.chats.get_mut(&topics).unwrap();
        (chat.topics, chat.owner, chat.managers) =
            (true, Some(world.ann.clone()), vec![world.ann.clone()]);
        let message = tenant.typed(&topics, "Ann", "hi", 1);
        assert!(message.thread_id.is_some());
        tenant.messages.push(message);
        topics
    };
    let list = async |query: &str| {
        column(&world.get(&format!("im/v1/chats?{query}")).await["data"]["items"], "/chat_id")
    };
    assert_eq!(list("").await, [&*world.chat, &*topics]);
    assert_eq!(list("sort_type=ByActiveTimeDesc&page_size=1").await, [&*topics]);
    let chat = world.get(&format!("im/v1/chats/{topics}")).await["data"].take();
    assert_eq!(
        json!([chat["chat_mode"], chat["owner_id"], chat["user_manager_id_list"][0]]),
        json!(["topic", world.ann.open_id, world.ann.open_id])
    );
    assert_eq!(world.get("im/v1/chats/oc_other/members").await["code"], 232_011);
}
