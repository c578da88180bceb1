use sandbox::{App, Sandbox};
use serde_json::Value;
use support::{Group, LAUNCH, ScriptedModel};

use crate::serve::start;
use crate::{larkpilot, text};

#[tokio::test]
async fn the_console_steers_a_task_of_a_running_bot() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let feishu = support::serve(sandbox.router()).await;
    let model = ScriptedModel::start().await;
    model.knows_the_launch();
    let folder = tempfile::tempdir().unwrap();
    let _bot = start(folder.path(), &sandbox, &feishu, &model).await;
    let console = async |args: &[&str]| {
        let done = larkpilot(folder.path())
            .args(["task", "--data", "data"])
            .args(args)
            .output()
            .await
            .unwrap();
        text(&done.stdout) + &text(&done.stderr)
    };
    let group = Group::new(&sandbox);
    group.earlier(&LAUNCH);
    model.holds(Some("read"));
    let id = app::store::task_id(&group.say("李娜", "/pilot 写个方案\u{1b}[2J").await.id);
    model.asked("read").await;

    assert!(console(&["retry", &id]).await.contains("cannot be done"));
    assert!(console(&["interrupt", &id]).await.contains("paused"));
    group.card("已暂停").await;
    let listed = console(&["list", "--attention"]).await;
    assert!(listed.contains(&*id) && !listed.contains('\u{1b}'));
    console(&["ack", &id]).await;
    assert_eq!(console(&["list", "--attention"]).await, "No tasks.\n");

    console(&["retry", &id]).await;
    console(&["append", &id, "场地费用是3万元，找13800001234"]).await;
    model.holds(None);
    group.card("等你确认").await;
    group.delivered().await;
    let prompts = serde_json::json!(model.requests()).to_string();
    assert!(prompts.contains("3万元") && !prompts.contains("13800001234"));

    let shown = console(&["show", &id]).await;
    assert!(
        shown.contains("Pause    by operator") && shown.contains(&group.documents()[0].url),
        "{shown}"
    );
    let json: Value = serde_json::from_str(&console(&["show", &id, "--json"]).await).unwrap();
    assert_eq!(json["task"]["state"], "delivered");
    assert!(console(&["show", "t0"]).await.starts_with("error: no task t0"));
}

#[tokio::test]
async fn a_folder_with_no_data_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let done = larkpilot(folder.path()).args(["task", "list"]).output().await.unwrap();
    assert!(text(&done.stderr).contains("holds no LarkPilot data"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
