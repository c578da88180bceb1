//! A visit to the site, which must go the same way on every back end.

use reqwest::Method;
use sandbox::Sandbox;
use serde_json::{Value, json};

use crate::{Browser, Group, LAUNCH, eventually, text_of};

pub fn fact<'a>(brief: &'a Value, value: &str) -> &'a Value {
    brief["facts"].as_array().unwrap().iter().find(|fact| fact["value"] == value).unwrap()
}

pub async fn a_task_is_started_followed_settled_and_shared(sandbox: &Sandbox, origin: &str) {
    let group = Group::new(sandbox);
    let now = sandbox.tenant().now();
    group.time.store(now - 60_000, std::sync::atomic::Ordering::SeqCst);
    group.earlier(&LAUNCH);
    let owner = Browser::logged_in(origin, sandbox, "李娜").await;
    let (status, started) =
        owner.post("/api/tasks", json!({"group": group.id, "text": "写个方案和PPT"})).await;
    assert_eq!(status, 201, "{started}");
    let task = format!("/api/tasks/{}", started["id"].as_str().unwrap());

    let mut events = eventually("the plan", owner.follow(&task, 0, "planned")).await;
    let side = fact(&owner.json(&format!("{task}/brief")).await, "60万")["id"].clone();
    for act in [
        json!({"act": "rule", "turn": 0, "fact": side, "text": "60万"}),
        json!({"act": "proceed", "turn": 1}),
    ] {
        let (status, view) = owner.post(&format!("{task}/acts"), act).await;
        assert_eq!(status, 200, "{view}");
    }
    events.extend(
        eventually("the delivery", owner.follow(&task, events.len() as u64, "delivered")).await,
    );
    assert_eq!(json!(events), owner.json(&format!("{task}/log")).await, "no gap and no repeat");
    assert!(group.card("已交付").await.shown().contains(&task.replace("/api/tasks", "/#/t")));

    let version = owner.json(&format!("{task}/versions/1")).await;
    assert_eq!(
        (&fact(&version, "80万")["status"], &version["disputes"]),
        (&json!("superseded"), &json!([]))
    );
    let picture =
        owner.get(version["slides"][0]["picture"].as_str().unwrap()).await.text().await.unwrap();
    assert!(picture.contains("<svg"));
    let deck = owner.download(&format!("{task}/versions/1/files/deck.pptx")).await;
    assert_eq!(deck, group.files()[0].bytes);

    let link =
        owner.post(&format!("{task}/share"), json!({"days": 1})).await.1["share"]["url"].clone();
    let (link, anyone) = (link.as_str().unwrap(), Browser::new(origin));
    let page = anyone.get(link).await.bytes().await.unwrap();
    let page = text_of(&page);
    assert!(page.contains("11月22日") && !page.contains("只能给"), "{page}");
    owner.send(owner.request(Method::DELETE, &format!("{task}/share"))).await;
    assert_eq!(anyone.get(link).await.status(), 404);

    let outsider = Browser::logged_in(origin, sandbox, "路人").await;
    assert_eq!(outsider.get(&task).await.status(), 404);
    assert_eq!(outsider.get(&format!("{task}/versions/1/files/deck.pptx")).await.status(), 404);
    assert_eq!(outsider.json("/api/tasks").await["tasks"], json!([]));
}
