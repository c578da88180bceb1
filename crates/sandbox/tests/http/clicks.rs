use serde_json::{Value, json};

use crate::world::*;

fn raw(card: Value) -> Value {
    json!({"card": {"type": "raw", "data": card}})
}

#[tokio::test]
async fn only_a_good_answer_changes_the_card() {
    let world = World::new().await;
    let sent = world.send_card(&card(json!([panel(button("Go"))]))).await;
    for (answer, code) in [
        (json!({"toast": {"type": "fine", "content": "a"}}), "200672"),
        (json!({"card": card(json!([]))}), "200672"),
        (raw(card(json!([{"tag": "note"}]))), "200673"),
        (raw(json!({"elements": []})), "200830"),
    ] {
        world.answers(answer).await;
        assert!(
            world
                .sandbox
                .click(&world.ann, &sent, "Go")
                .await
                .unwrap()
                .problem
                .unwrap()
                .starts_with(code)
        );
        assert_eq!(world.message(&sent.id).content, sent.content);
    }
    world.answers(raw(card(json!([markdown("Gone")])))).await;
    assert_eq!(world.sandbox.click(&world.ann, &sent, "Go").await.unwrap().problem, None);
    assert_eq!(world.last_heard()["event"]["action"]["value"], json!({"op": "Go"}));
    assert_eq!(world.message(&sent.id).shown(), "Gone");
}

#[tokio::test]
async fn an_update_that_overtakes_the_answer_is_refused() {
    let world = World::new().await;
    let sent = world.send_card(&card(json!([button("Go")]))).await;
    let (app, id) = (world.clone(), sent.id.clone());
    world.answers_after(move || {
        let (app, id) = (app.clone(), id.clone());
        async move { json!({"toast": {"type": "info", "content": app.patch(&id, &card(json!([]))).await["msg"]}}) }
    }).await;

    let answer = world.sandbox.click(&world.ann, &sent, "Go").await.unwrap();
    assert!(text(&answer.body, "/toast/content").contains("card action is lock"));
    assert_eq!(world.message(&sent.id).buttons(), ["Go"]);
    assert_eq!(world.patch(&sent.id, &card(json!([]))).await["code"], 0);
}

#[tokio::test]
async fn an_answer_cannot_change_a_streaming_card() {
    let world = World::new().await;
    let sent = world
        .send_card(
            &json!({"type": "card", "data": {"card_id": crate::streaming::entity(&world).await}}),
        )
        .await;
    world.answers(raw(card(json!([markdown("Stopped")])))).await;
    assert!(
        world
            .sandbox
            .click(&world.ann, &sent, "Stop")
            .await
            .unwrap()
            .problem
            .unwrap()
            .contains("streaming")
    );
    world.advance(10 * MINUTE).await;
    world.sandbox.click(&world.ann, &sent, "Stop").await.unwrap();
    assert_eq!(world.message(&sent.id).shown(), "Stopped");
}

#[tokio::test]
async fn a_form_submits_its_defaults_under_what_was_filled_in() {
    let world = World::new().await;
    let sizes = ["s", "l"].map(|size| json!({"text": plain(size), "value": size}));
    let controls = vec![
        json!({"tag": "input", "name": "title", "default_value": "Plan", "max_length": 5}),
        json!({"tag": "select_static", "name": "size", "options": sizes, "initial_index": 2}),
        json!({"tag": "select_person", "name": "owner", "required": true}),
    ];
    let sent = world.send_card(&card(json!([form(controls)]))).await;
    let owner = ("owner", world.ann.open_id.as_str());
    for values in [
        vec![],
        vec![("owner", "ou_x")],
        vec![owner, ("size", "m")],
        vec![owner, ("title", "Longer")],
        vec![owner, ("typo", "")],
    ] {
        let stopped = world.sandbox.submit(&world.ann, &sent, "Save", &values).await.unwrap();
        assert!(!stopped.delivered && stopped.problem.is_some(), "{values:?}");
    }

    world.sandbox.submit(&world.ann, &sent, "Save", &[owner]).await.unwrap();
    let form_value = json!({"title": "Plan", "size": "l", "owner": owner.1});
    assert_eq!(
        world.last_heard()["event"]["action"],
        json!({"tag": "button", "name": "save", "form_value": form_value, "timezone": "Asia/Shanghai"})
    );
}
