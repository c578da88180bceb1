use sandbox::{App, Sandbox};
use support::{ScriptedModel, SmallWeb};

use crate::serve::{configured, start};
use crate::text;

#[tokio::test]
async fn each_fault_is_named_with_its_fix() {
    let sandbox = Sandbox::new(App::new(String::new())).unwrap();
    let feishu = support::serve(sandbox.router()).await;
    let (folder, model) = (tempfile::tempdir().unwrap(), ScriptedModel::start().await);
    model.knows_the_launch();
    let _bot = start(folder.path(), &sandbox, &feishu, &model).await;
    let url = sandbox.tenant().app.callback_url.clone();
    let web = SmallWeb::about_batteries().await;
    let doctor = async |setting: &str, value: &str| {
        let mut command = configured(folder.path(), &sandbox, &feishu, &model);
        let done = command
            .arg("doctor")
            .env("LARKPILOT_CALLBACK_URL", &url)
            .envs(web.settings("tavily"))
            .env(setting, value)
            .output()
            .await
            .unwrap();
        let faults: Vec<_> = text(&done.stdout)
            .lines()
            .filter(|line| !line.starts_with("ok"))
            .map(str::to_owned)
            .collect();
        assert_eq!(done.status.success(), faults.is_empty());
        faults.join("\n")
    };

    assert_eq!(doctor("UNUSED", "").await, "");
    assert!(
        doctor("FEISHU_APP_SECRET", "wrong")
            .await
            .starts_with("FAIL  Credentials: Feishu refused the app's credentials")
    );
    assert!(doctor("FEISHU_ENCRYPT_KEY", "wrong").await.starts_with("FAIL  Callback: refused"));
    assert!(doctor("LARKPILOT_CALLBACK_URL", &feishu).await.contains("end in /feishu/callback"));
    assert!(doctor("LARKPILOT_HOOKS", "[{").await.starts_with("FAIL  Settings: LARKPILOT_HOOKS"));
    assert!(doctor("LARKPILOT_SPEECH_MODEL", "whisper-1").await.starts_with("FAIL  Voice"));
    assert_eq!(
        doctor("LARKPILOT_SEARCH_KEY", "wrong").await,
        "FAIL  Search: Tavily: HTTP 401; check LARKPILOT_SEARCH_KEY"
    );
    assert!(doctor("LARKPILOT_SEARCH", "bing").await.contains("bocha, tavily or searxng"));
    sandbox.tenant().withheld_scopes.extend(["im:resource", "wiki:node:read"]);
    model.refuses(Some(401));
    let faults = doctor("UNUSED", "").await;
    assert!(
        faults.contains("Scopes: grant im:resource under")
            && faults.contains("Sources: grant the user scopes wiki:node:read under")
            && faults.contains("Check LARKPILOT_MODEL_KEY"),
        "{faults}"
    );
}

#[test]
fn the_set_up_guide_lists_every_scope() {
    let own = feishu::client::SCOPES.map(|(scope, _)| scope);
    for scope in own.into_iter().chain(feishu::client::READING_SCOPES) {
        assert!(
            include_str!("../../../../docs/admin-guide.md").contains(&format!("\"{scope}\"")),
            "{scope}"
        );
    }
}
