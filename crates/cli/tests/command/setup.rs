//! From an empty folder to a bot that answers, with no request to the bot from outside.

use std::process::Stdio;

use sandbox::{App, Sandbox};
use support::office::PLAN;
use support::{AGREED, Group, ScriptedModel, device, eventually};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use crate::{larkpilot, text};

struct Newcomer {
    folder: TempDir,
    sandbox: Sandbox,
    feishu: String,
}

struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// The last word of the next line that has these.
    async fn after(&mut self, words: &str) -> String {
        loop {
            let line = eventually(words, self.lines.next_line()).await.unwrap().expect(words);
            if line.contains(words) {
                return line.rsplit(' ').next().unwrap().to_owned();
            }
        }
    }

    /// The rest of what it prints, or its error.
    async fn end(mut self) -> Result<String, String> {
        let (done, mut said) =
            (eventually("the end", self.child.wait_with_output()).await.unwrap(), String::new());
        while let Some(line) = self.lines.next_line().await.unwrap() {
            said += &format!("{line}\n");
        }
        if done.status.success() { Ok(said) } else { Err(text(&done.stderr)) }
    }
}

impl Newcomer {
    async fn new() -> Self {
        let sandbox = Sandbox::new(App::new(String::new())).unwrap();
        Self {
            folder: tempfile::tempdir().unwrap(),
            feishu: support::serve(sandbox.router()).await,
            sandbox,
        }
    }

    fn setup(&self, arguments: &[&str]) -> Running {
        Running::start(
            larkpilot(self.folder.path())
                .args(["setup", "--base-url", &self.feishu])
                .args(arguments),
        )
    }

    async fn scans(&self, arguments: &[&str]) -> Result<String, String> {
        let mut setup = self.setup(arguments);
        device::agree(&self.sandbox, &setup.after("scan the code").await, "李娜").await;
        setup.end().await
    }

    /// With nothing but the `.env` that `setup` wrote.
    fn runs(&self, arguments: &[&str]) -> Running {
        assert!(self.env().contains(&format!("FEISHU_BASE_URL={}", self.feishu)));
        Running::start(larkpilot(self.folder.path()).args(arguments))
    }

    async fn serves(&self) -> Running {
        let mut bot = self.runs(&["serve", "--listen", "127.0.0.1:0"]);
        bot.after("Connected to Feishu").await;
        let alone = self.sandbox.wait_for(|tenant| (tenant.connections.open() == 1).then_some(()));
        eventually("one connection", alone).await;
        bot
    }

    fn env(&self) -> String {
        std::fs::read_to_string(self.folder.path().join(".env")).unwrap_or_default()
    }

    fn group(&self) -> Group {
        let group = Group::new(&self.sandbox);
        group.earlier(&AGREED);
        group
    }
}

#[tokio::test]
async fn setup_and_serve_lead_from_an_empty_folder_to_a_deck_and_a_linked_document() {
    let (new, model) = (Newcomer::new().await, ScriptedModel::start().await);
    model.only_copies();
    let said = new.scans(&["--model-url", &model.url, "--model", "scripted"]).await.unwrap();
    assert!(said.contains("scripted wrote") && !said.contains("Grant the"), "{said}");
    assert!(model.prompts("document")[0].contains("11月22日"));
    assert!(!said.contains(&new.sandbox.tenant().app.secret));
    assert!(new.sandbox.tenant().withheld_scopes.contains(&"task:task:write"));
    #[cfg(unix)]
    {
        let rights = std::fs::metadata(new.folder.path().join(".env")).unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&rights) & 0o777, 0o600);
    }

    model.knows_the_launch();
    let (_bot, group) = (new.serves().await, new.group());
    group.say("李娜", "@LarkPilot 做个PPT").await;
    assert!(!group.delivered().await.contains("127.0.0.1"));
    assert!(group.read("pptx").contains("11月22日"));

    model.only_copies();
    let other = new.group();
    let (document, private) = (other.written("李娜", PLAN), other.private("李娜"));
    other.say("李娜", &format!("/pilot 整理成方案，参考 {}", document.url)).await;
    device::agree(&new.sandbox, &private.login_link().await, "李娜").await;
    other.card("已交付").await;
    assert!(other.document().contains("3万"));
    assert_eq!(new.sandbox.tenant().app.callback_url, "");
}

#[tokio::test]
async fn after_a_kill_it_connects_again_and_delivers_once() {
    let (new, model) = (Newcomer::new().await, ScriptedModel::start().await);
    model.only_copies();
    new.scans(&["--model-url", &model.url, "--model", "scripted"]).await.unwrap();
    model.knows_the_launch();
    model.holds(Some("read"));
    let (mut first, group) = (new.serves().await, new.group());
    let request = group.say("李娜", "@LarkPilot 做个PPT").await;
    model.asked("read").await;
    first.child.kill().await.unwrap();
    model.holds(None);

    let _second = new.serves().await;
    assert_eq!(new.sandbox.deliver(&request).await.unwrap().status, 200);
    group.delivered().await;
    assert_eq!(group.received().await, ["green", "pptx"]);
}

#[tokio::test]
async fn a_missing_scope_is_named_with_its_link_and_another_run_adds_it() {
    let new = Newcomer::new().await;
    std::fs::write(
        new.folder.path().join(".env"),
        "# ours\nFEISHU_APP_ID=\nLARKPILOT_KEEP_DAYS=7\n",
    )
    .unwrap();
    new.sandbox.tenant().withheld_scopes.push("im:message.group_msg");
    let said = new.scans(&[]).await.unwrap();
    let link = format!(
        "/app/{}/auth?token_type=tenant&q=im:message.group_msg\n",
        new.sandbox.tenant().app.id
    );
    assert!(said.contains(&link) && said.contains("availability range"), "{said}");
    let written = new.env();
    assert!(written.starts_with("# ours\nFEISHU_APP_ID=cli_") && written.contains("KEEP_DAYS=7"));

    assert!(new.setup(&[]).end().await.unwrap().contains(&link));
    assert!(!new.scans(&["--with", "all"]).await.unwrap().contains("Grant the"));
    assert!(!new.sandbox.tenant().withheld_scopes.contains(&"task:task:write"));
    assert_eq!(new.env(), written);
    assert!(new.runs(&["doctor"]).end().await.unwrap().contains("ok    Connection"));
}

#[tokio::test]
async fn a_refused_or_expired_code_says_what_to_do() {
    let new = Newcomer::new().await;
    let mut setup = new.setup(&[]);
    device::refuse(&setup.after("scan the code").await).await;
    assert!(
        setup.end().await.unwrap_err().contains("refused in Feishu; run `larkpilot setup` again")
    );

    let mut setup = new.setup(&[]);
    setup.after("scan the code").await;
    new.sandbox.tenant().advance(app::ports::DAY);
    assert!(setup.end().await.unwrap_err().contains("expired; run `larkpilot setup` again"));
    assert_eq!(new.env(), "");
}

#[tokio::test]
async fn a_wrong_secret_is_not_saved_and_stops_serve_with_its_fix() {
    let new = Newcomer::new().await;
    let id = new.sandbox.tenant().app.id.clone();
    let wrong = ["--app-id", &id, "--app-secret", "not-the-secret"];
    let setup = new.setup(&wrong).end().await.unwrap_err();
    assert_eq!(new.env(), "");

    let mut serve = larkpilot(new.folder.path());
    serve.args(["serve", "--listen", "127.0.0.1:0", "--base-url", &new.feishu]).args(wrong);
    for said in [setup, Running::start(&mut serve).end().await.unwrap_err()] {
        assert!(said.contains("FEISHU_APP_SECRET") && !said.contains("not-the-secret"), "{said}");
    }
}

#[tokio::test]
async fn an_unreachable_model_is_named_and_the_app_is_kept() {
    let (new, model) = (Newcomer::new().await, ScriptedModel::start().await);
    model.refuses(Some(503));
    let said = new.scans(&["--model-url", &model.url, "--model", "scripted"]).await.unwrap_err();

    assert!(
        said.contains("cannot be reached") && said.contains("check LARKPILOT_MODEL_URL"),
        "{said}"
    );
    assert!(new.env().contains("FEISHU_APP_SECRET=") && !new.env().contains("MODEL"));
}

#[tokio::test]
async fn health_fails_while_there_is_no_connection() {
    let new = Newcomer::new().await;
    new.scans(&[]).await.unwrap();
    let mut bot = new.runs(&["serve", "--listen", "127.0.0.1:0"]);
    let health = format!("{}/health", bot.after("/health").await);
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    bot.after("Connected to Feishu").await;
    assert_eq!(http.get(&health).send().await.unwrap().status(), 200);

    new.sandbox.tenant().app.secret.clear();
    new.sandbox.tenant().connections.drop_all();
    let refusal = new.sandbox.wait_for(|tenant| (tenant.connections.refused > 0).then_some(()));
    eventually("a refusal", refusal).await;
    let answer = http.get(&health).send().await.unwrap().text().await.unwrap();
    assert_eq!(answer, r#"{"status":"failing","cause":"connection"}"#);
}

#[tokio::test]
async fn a_live_trial_reports_each_area_and_leaves_nothing_behind() {
    let new = Newcomer::new().await;
    new.scans(&["--with", "doctor"]).await.unwrap();
    let group = new.group();
    group.chat(|chat| chat.name = "测试群".into());

    let report = new.runs(&["doctor", "--live", "测试群"]).end().await.unwrap();
    for area in ["Task", "History", "Messages", "Cards", "Document", "Whiteboard", "Slides"] {
        assert!(report.contains(&format!("ok    {area}: ")), "{area}: {report}");
    }
    {
        let tenant = new.sandbox.tenant();
        assert!(tenant.documents.is_empty() && tenant.slides.is_empty());
        assert!(tenant.sent_by_bot(&group.id).all(|message| message.recalled));
    }

    new.sandbox
        .tenant()
        .withheld_scopes
        .extend(["board:whiteboard:node:create", "space:document:delete"]);
    let done =
        larkpilot(new.folder.path()).args(["doctor", "--live", &group.id]).output().await.unwrap();
    let report = text(&done.stdout);
    assert!(!done.status.success());
    assert!(
        report.contains("FAIL  Whiteboard: POST board/v1/whiteboards/:id/nodes: 99991672"),
        "{report}"
    );
    assert!(report.contains("left  Clean-up: one docx"), "{report}");
    for private in [&*group.id, &new.sandbox.tenant().app.secret, "陈晨", "11月"] {
        assert!(!report.contains(private), "{private}: {report}");
    }
}
