use serde_json::{Value, json};

use crate::world::*;

pub async fn entity(world: &World) -> String {
    let mut card =
        card(json!([{"tag": "markdown", "element_id": "words", "content": "…"}, button("Stop")]));
    card["config"]["streaming_mode"] = json!(true);
    text(
        &world
            .post("cardkit/v1/cards", json!({"type": "card_json", "data": card.to_string()}))
            .await,
        "/data/card_id",
    )
}

async fn sent(world: &World) -> (String, String) {
    let id = entity(world).await;
    let message = world.send_card(&json!({"type": "card", "data": {"card_id": id}})).await;
    (id, message.id)
}

async fn stream(world: &World, id: &str, body: Value) -> Value {
    world.call("PUT", &format!("cardkit/v1/cards/{id}/elements/words/content"), body).await["code"]
        .take()
}

async fn replace(world: &World, id: &str, sequence: i64, elements: Value) -> Value {
    let body = json!({"card": {"type": "card_json", "data": card(elements).to_string()}, "sequence": sequence});
    world.call("PUT", &format!("cardkit/v1/cards/{id}"), body).await["code"].take()
}

#[tokio::test]
async fn an_entity_is_sent_once_and_changed_only_through_cardkit_in_sequence() {
    let world = World::new().await;
    let (id, message) = sent(&world).await;
    assert_eq!(
        world.send("interactive", &json!({"type": "card", "data": {"card_id": id}})).await["code"],
        230_099
    );
    assert_eq!(world.patch(&message, &card(json!([]))).await["code"], 230_001);
    for (body, code) in [
        (json!({"content": "Reading", "sequence": 2, "uuid": "u"}), 0),
        (json!({"content": "b", "sequence": 2}), 300_317),
        (json!({"content": "b", "sequence": 3, "uuid": "u"}), 200_770),
        (json!({"content": "", "sequence": 3}), INVALID),
        (json!({"content": "b", "sequence": 1_i64 << 31}), INVALID),
        (json!({"content": "b".repeat(31 * 1024), "sequence": 3}), 200_860),
    ] {
        assert_eq!(stream(&world, &id, body).await, code);
    }
    assert_eq!(world.message(&message).shown(), "Reading\nStop");

    let off = json!({"settings": r#"{"config":{"streaming_mode":false}}"#, "sequence": 3});
    assert_eq!(
        world.call("PATCH", &format!("cardkit/v1/cards/{id}/settings"), off).await["code"],
        0
    );
    assert_eq!(stream(&world, &id, json!({"content": "b", "sequence": 4})).await, 300_309);
    assert_eq!(replace(&world, &id, 3, json!([])).await, 300_317);
    assert_eq!(replace(&world, &id, 4, json!(vec![markdown("a"); 201])).await, 300_305);
}

#[tokio::test]
async fn a_stream_ends_after_ten_minutes_however_busy_and_a_full_update_still_works() {
    let world = World::new().await;
    let (id, message) = sent(&world).await;
    for (sequence, code) in [(1, 0), (2, 200_850), (3, 300_309)] {
        world.advance(5 * MINUTE).await;
        assert_eq!(stream(&world, &id, json!({"content": "a", "sequence": sequence})).await, code);
    }
    assert_eq!(replace(&world, &id, 4, json!([markdown("Done")])).await, 0);
    assert_eq!(world.message(&message).shown(), "Done");
}

#[tokio::test]
async fn an_entity_is_locked_while_a_click_is_unanswered() {
    let world = World::new().await;
    let (id, message) = sent(&world).await;
    let app = world.clone();
    world
        .answers_after(move || {
            let (app, id) = (app.clone(), id.clone());
            async move { json!({"code": replace(&app, &id, 1, json!([])).await}) }
        })
        .await;
    assert_eq!(
        world.sandbox.click(&world.ann, &world.message(&message), "Stop").await.unwrap().body["code"],
        200_810
    );
}
