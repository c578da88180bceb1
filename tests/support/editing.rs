//! Editing together, which must go the same way on every back end.

use sandbox::Sandbox;
use serde_json::json;

use crate::{AGREED, Browser, Editor, Group, text_of};

/// A delivered task with nothing in dispute, and its path in the API.
pub async fn delivered(sandbox: &Sandbox, ask: &str) -> (Group, String) {
    let group = Group::new(sandbox);
    group.earlier(&AGREED);
    let request = group.say("李娜", ask).await;
    group.delivered().await;
    (group, format!("/api/tasks/{}", app::store::task_id(&request.id)))
}

pub async fn download(browser: &Browser, task: &str, version: &str, name: &str) -> String {
    text_of(&browser.download(&format!("{task}/versions/{version}/files/{name}")).await)
}

pub async fn two_people_edit_at_once_and_nothing_is_lost(sandbox: &Sandbox, origin: &str) {
    let (_, task) = delivered(sandbox, "/pilot 三件套").await;
    let owner = Browser::logged_in(origin, sandbox, "李娜").await;
    let member = Browser::logged_in(origin, sandbox, "陈晨").await;
    let (mut first, mut second) =
        tokio::join!(Editor::open(&owner, &task), Editor::open(&member, &task));
    assert_eq!((first.number, first.document()), (1, second.document()), "it is seeded once");

    // The second is offline for long enough that the log is compacted.
    let offline = [second.types("离线写的<b>"), second.types_in_title("cover", "待审")];
    for word in 0..70 {
        first.save(&first.types(&format!("字{word}"))).await;
    }
    assert_eq!(second.post(&second.types("。")).await.0, 409, "it builds on what was not sent");
    assert_eq!(second.post(&offline[1]).await.0, 409, "it overtook an earlier edit");
    let late = first.types("同时");
    let returning = async {
        second.save(&offline[0]).await;
        second.save(&offline[1]).await;
    };
    tokio::join!(returning, first.save(&late));
    second.save(&offline[0]).await;
    first.pull().await;
    second.pull().await;
    assert_eq!((first.number, second.number), (74, 74), "a repeat adds nothing");
    assert_eq!(first.document(), Editor::open(&member, &task).await.document());
    assert_eq!(first.document().replace('。', ""), second.document().replace('。', ""));

    let document = download(&owner, &task, "live", "document.docx").await;
    assert!(["离线写的&", "字0字1字2", "字69同时"].iter().all(|words| document.contains(words)));
    assert!(download(&owner, &task, "live", "deck.pptx").await.contains("待审"));
    assert!(!download(&owner, &task, "1", "document.docx").await.contains("离线"));

    let here = json!({"client": 7, "state": {"view": "deck"}});
    assert_eq!(member.post(&format!("{task}/presence"), here).await.0, 204);
    let present = &owner.json(&format!("{task}/live?after=74")).await["present"];
    assert_eq!(*present, json!([{"client": 7, "name": "陈晨", "state": {"view": "deck"}}]));
}
