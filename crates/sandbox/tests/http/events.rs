use larkpilot_sandbox::Message;

use crate::world::*;

#[tokio::test]
async fn scopes_decide_which_messages_arrive() {
    let world = World::new().await;
    for (withheld, arrive) in [
        (vec![], [true, true]),
        (vec!["im:message.group_msg"], [false, true]),
        (vec!["im:message.group_msg", "im:message.group_at_msg:readonly"], [false, false]),
    ] {
        world.sandbox.tenant().withheld_scopes = withheld;
        for (words, arrives) in ["@Bo lunch?", "@LarkPilot help"].into_iter().zip(arrive) {
            assert_eq!(world.sandbox.send(&world.typed(words)).await.unwrap().delivered, arrives);
        }
    }
    assert_eq!(world.heard.lock().unwrap().len(), 3);
    assert_eq!(world.sandbox.tenant().messages.len(), 6);
}

#[tokio::test]
async fn a_quoted_reply_names_its_parent_its_root_and_its_mentions() {
    let world = World::new().await;
    world.sandbox.tenant().member(&world.chat, "Bob");
    let root = world.said("first");
    let parent = Message { parent_id: Some(root.id.clone()), ..world.typed("second") };
    let reply = Message { parent_id: Some(parent.id.clone()), ..world.typed("@Bob third") };
    world.sandbox.send(&parent).await.unwrap();
    world.sandbox.send(&reply).await.unwrap();

    let message = world.last_heard()["event"]["message"].take();
    assert_eq!((text(&message, "/parent_id"), text(&message, "/root_id")), (parent.id, root.id));
    assert_eq!(column(&message["mentions"], "/name"), ["Bob"]);
    assert_eq!(message["content"], r#"{"text":"@_user_1 third"}"#);
}

#[tokio::test]
async fn the_app_hears_of_recalls_visits_and_its_own_moves_but_not_of_a_group_it_left() {
    let world = World::new().await;
    let (sandbox, ann) = (&world.sandbox, &world.ann);
    let private = sandbox.tenant().private_chat(ann);
    sandbox.recall(&world.said("oops").id).await.unwrap();
    sandbox.enter_private(&private, ann).await.unwrap();
    sandbox.remove_bot(&world.chat, ann).await.unwrap();
    sandbox.send(&world.typed("@LarkPilot hello?")).await.unwrap();
    sandbox.add_bot(&world.chat, ann).await.unwrap();

    assert_eq!(world.last_heard()["event"]["operator_id"]["open_id"], ann.open_id);
    assert_eq!(
        column(&world.heard.lock().unwrap().clone().into(), "/header/event_type"),
        [
            "im.message.recalled_v1",
            "im.chat.access_event.bot_p2p_chat_entered_v1",
            "im.chat.member.bot.deleted_v1",
            "im.chat.member.bot.added_v1"
        ]
    );
}
