use std::path::Path;
use std::process::Stdio;

use domain::stage::{Stage, TABLE, Workflow};
use sandbox::{App, Sandbox};
use support::{Browser, Group, LAUNCH, SITE, ScriptedModel, SmallWeb, eventually};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::{larkpilot, text};

/// The binary with the settings of the sandbox's app and of the model.
pub fn configured(
    folder: &Path,
    sandbox: &Sandbox,
    feishu: &str,
    model: &ScriptedModel,
) -> Command {
    let mut command = larkpilot(folder);
    as_app(&mut command, sandbox, feishu)
        .envs([("LARKPILOT_MODEL_URL", &*model.url), ("LARKPILOT_MODEL", "scripted")]);
    command
}

pub fn as_app<'a>(command: &'a mut Command, sandbox: &Sandbox, feishu: &str) -> &'a mut Command {
    let app = sandbox.tenant().app.clone();
    command
        .envs([
            ("FEISHU_APP_ID", app.id),
            ("FEISHU_APP_SECRET", app.secret),
            ("FEISHU_ENCRYPT_KEY", app.encrypt_key),
        ])
        .envs([
            ("FEISHU_VERIFICATION_TOKEN", &*app.verification_token),
            ("FEISHU_BASE_URL", feishu),
        ])
}

pub async fn start(folder: &Path, sandbox: &Sandbox, feishu: &str, model: &ScriptedModel) -> Child {
    listening(&mut configured(folder, sandbox, feishu, model), sandbox).await
}

/// Starts `serve`, and points the sandbox's callbacks at it.
pub async fn listening(command: &mut Command, sandbox: &Sandbox) -> Child {
    listening_with(command, sandbox, &[]).await
}

async fn listening_with(command: &mut Command, sandbox: &Sandbox, flags: &[&str]) -> Child {
    let mut child = command
        .args(["serve", "--listen", "127.0.0.1:0", "--data", "data"])
        .args(flags)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let listening =
        BufReader::new(child.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    sandbox.tenant().app.callback_url = listening.replace("Listening on ", "");
    child
}

#[tokio::test]
async fn after_kill_9_at_any_stage_a_restart_delivers_once() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let feishu = support::serve(sandbox.router()).await;
    let model = ScriptedModel::start().await;
    model.knows_the_launch();
    let web = SmallWeb::about_batteries().await;
    let settings =
        web.settings("searxng").into_iter().map(|(name, value)| format!("{name}={value}\n"));
    let settings: String = settings.collect();

    let stages = TABLE
        .iter()
        .filter(|row| row.workflow != Workflow::Assist && row.stage != Stage::Background);
    for row in stages {
        let stage = format!("{:?}", row.stage);
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(".env"), &settings).unwrap();
        let ask = match row.stage {
            Stage::Research => "/pilot 做个关于固态电池的PPT",
            Stage::Outline | Stage::Compare => "/pilot 做个PPT，对比几个提纲",
            Stage::Debate | Stage::Verdict => "/pilot 做个PPT，加一场辩论",
            _ => "/pilot 做个PPT",
        };
        let deck = match row.stage {
            Stage::Research => {
                "# 固态电池\n\n## 现状 {points}\n\n- 安全 | 不易燃\n- 成本 | 仍然偏高".into()
            }
            _ => ScriptedModel::launch_deck("上线改到«11月22日»"),
        };
        model.writes("deck", &deck);
        let mut first = start(folder.path(), &sandbox, &feishu, &model).await;
        let group = Group::new(&sandbox);
        group.earlier(&LAUNCH);
        group.say("李娜", ask).await;
        if row.workflow == Workflow::Produce {
            group.go_on().await;
        }
        let mut progress = BufReader::new(first.stderr.take().unwrap()).lines();
        while !eventually(&stage, progress.next_line()).await.unwrap().unwrap().contains(&stage) {}
        first.kill().await.unwrap();

        let _second = start(folder.path(), &sandbox, &feishu, &model).await;
        group.delivered().await;
        assert_eq!(group.received().await, ["green", "pptx"], "killed at {stage}");
    }
}

#[tokio::test]
async fn a_missing_setting_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let done =
        larkpilot(folder.path()).arg("serve").env("FEISHU_APP_ID", "cli_1").output().await.unwrap();
    assert!(text(&done.stderr).starts_with("error: FEISHU_APP_SECRET is not set"));
}

#[tokio::test]
async fn another_data_key_is_refused_and_the_folder_is_its_owners_alone() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let feishu = support::serve(sandbox.router()).await;
    let (folder, model) = (tempfile::tempdir().unwrap(), ScriptedModel::start().await);
    start(folder.path(), &sandbox, &feishu, &model).await.kill().await.unwrap();

    let mut again = configured(folder.path(), &sandbox, &feishu, &model);
    again.args([
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--data",
        "data",
        "--data-key",
        &"ab".repeat(32),
    ]);
    assert!(text(&again.output().await.unwrap().stderr).contains("sealed with another data key"));
    let rights = std::fs::metadata(folder.path().join("data")).unwrap().permissions();
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&rights) & 0o777, 0o700);
}

#[tokio::test]
async fn with_no_encrypt_key_it_does_not_start_and_says_where_to_get_one() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let (feishu, folder) = (support::serve(sandbox.router()).await, tempfile::tempdir().unwrap());
    let mut command = larkpilot(folder.path());
    as_app(&mut command, &sandbox, &feishu).env("FEISHU_ENCRYPT_KEY", "");
    let done = eventually("a refusal", command.args(["serve", "--listen", "127.0.0.1:0"]).output());
    let said = text(&done.await.unwrap().stderr);
    assert!(said.contains("FEISHU_ENCRYPT_KEY") && said.contains("Encryption Strategy"), "{said}");
}

#[tokio::test]
async fn health_fails_for_as_long_as_no_file_can_be_written() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let feishu = support::serve(sandbox.router()).await;
    let (folder, model) = (tempfile::tempdir().unwrap(), ScriptedModel::start().await);
    let _bot = start(folder.path(), &sandbox, &feishu, &model).await;
    let address = sandbox.tenant().app.callback_url.replace(api::CALLBACK_PATH, "/health");
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let health = async || {
        let answer = http.get(&address).send().await.unwrap();
        (answer.status().as_u16(), answer.text().await.unwrap())
    };
    let blobs = folder.path().join("data/blobs");

    std::fs::write(&blobs, "in the way").unwrap();
    assert_eq!(health().await, (503, r#"{"status":"failing","cause":"storage"}"#.to_owned()));
    std::fs::remove_file(&blobs).unwrap();
    assert_eq!(health().await, (200, r#"{"status":"ok"}"#.to_owned()));
}

#[tokio::test]
async fn the_site_knows_of_a_model_that_is_set_by_flags() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let (feishu, model) = (support::serve(sandbox.router()).await, ScriptedModel::start().await);
    let (folder, group) = (tempfile::tempdir().unwrap(), Group::new(&sandbox));
    group.earlier(&LAUNCH);
    let mut command = larkpilot(folder.path());
    as_app(&mut command, &sandbox, &feishu).env("LARKPILOT_SITE_URL", SITE);
    let flags = ["--model", "scripted", "--model-url", &model.url];
    let _bot = listening_with(&mut command, &sandbox, &flags).await;

    let origin = sandbox.tenant().app.callback_url.replace(api::CALLBACK_PATH, "");
    let browser = Browser::logged_in(&origin, &sandbox, "李娜").await;
    assert_eq!(browser.json(&format!("/api/groups/{}/record", group.id)).await["is_kept"], true);
}
