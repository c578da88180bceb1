use std::fs;
use std::path::Path;

use sandbox::{App, Sandbox};
use support::{AGREED, Group, ScriptedModel};

use crate::serve::start;
use crate::{larkpilot, text};

/// What it says, which begins with `error` if it failed.
async fn back_up(folder: &Path, out: &str) -> String {
    let done = larkpilot(folder).args(["backup", "--data", "data", "--out", out]).output().await;
    let done = done.unwrap();
    assert_eq!(done.status.success(), !done.stderr.starts_with(b"error"));
    text(&done.stderr)
}

#[tokio::test]
async fn a_running_bot_is_backed_up_lost_and_goes_on_from_the_copy() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let (feishu, model) = (support::serve(sandbox.router()).await, ScriptedModel::start().await);
    model.knows_the_launch();
    let folder = tempfile::tempdir().unwrap();
    let (data, copy) = (folder.path().join("data"), folder.path().join("copy"));
    let mut lost = start(folder.path(), &sandbox, &feishu, &model).await;
    let (delivered, midway) = (Group::new(&sandbox), Group::new(&sandbox));
    delivered.earlier(&AGREED);
    let task = app::store::task_id(&delivered.say("李娜", "/pilot 做个PPT").await.id);
    delivered.delivered().await;
    model.holds(Some("document"));
    midway.earlier(&AGREED);
    midway.say("李娜", "/pilot 写个方案").await;
    model.asked("document").await;
    // As if a revision and another task had begun just after the snapshot.
    let ahead = [format!("{task}/r2-a2/reviewed-0.json"), "t0/r1-a1/pack-0.json".into()];
    for file in ahead.iter().map(|path| data.join("blobs/tasks").join(path)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "not for this table").unwrap();
    }

    assert!(back_up(folder.path(), "copy").await.contains("holds the key"));
    assert!(back_up(folder.path(), "copy").await.contains("copy: it is not empty"));
    assert!(ahead.iter().all(|path| !copy.join("blobs/tasks").join(path).exists()));
    for file in ["data.key", "key.check"] {
        assert_eq!(fs::read(copy.join(file)).unwrap(), fs::read(data.join(file)).unwrap());
    }
    assert_eq!(copy.read_dir().unwrap().count(), 4);
    lost.kill().await.unwrap();
    fs::remove_dir_all(&data).unwrap();
    fs::rename(copy, data).unwrap();

    model.holds(None);
    model.answers("edit", |records, _| {
        let goal = records.iter().find(|record| record["value"] == "25%");
        goal.map_or("OK".into(), |goal| format!("@@ value {} 30%", goal["fact"].as_str().unwrap()))
    });
    let _restored = start(folder.path(), &sandbox, &feishu, &model).await;
    midway.delivered().await;
    assert_eq!(midway.received().await, ["green", "doc"]);
    delivered.ask("李娜", "@LarkPilot 复购率目标改成30%").await;
    delivered.version(2).await;
    let deck = delivered.latest_deck();
    assert!(deck.contains("30%") && deck.contains("11月22日"), "{deck}");
}

#[tokio::test]
async fn a_backup_that_was_cut_short_is_not_taken_for_a_new_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("data/blobs")).unwrap();
    let done = larkpilot(folder.path()).args(["relay-key", "--data", "data"]).output().await;
    assert!(text(&done.unwrap().stderr).contains("it has no larkpilot.db"));
}

#[tokio::test]
async fn a_folder_with_no_data_is_named_and_no_copy_is_begun() {
    let folder = tempfile::tempdir().unwrap();
    assert!(back_up(folder.path(), "copy").await.contains("data holds no LarkPilot data"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
