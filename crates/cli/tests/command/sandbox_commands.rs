use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::{larkpilot, text};

const OFFICE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../sandbox/tests/http/office.json");

async fn sandbox(args: &[&str]) -> (bool, Value) {
    let folder = tempfile::tempdir().unwrap();
    let done = larkpilot(folder.path()).arg("sandbox").args(args).output().await.unwrap();
    let printed = serde_json::from_slice(&done.stdout);
    (done.status.success(), printed.unwrap_or_else(|_| text(&done.stderr).into()))
}

#[tokio::test]
async fn the_bot_passes_every_task_of_the_suite() {
    let (succeeded, report) = sandbox(&["verify", "--json"]).await;
    let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}"));
    let failed: Value = results.iter().filter(|result| result["passed"] != true).cloned().collect();
    assert!(succeeded && report["passed"] == report["tasks"], "{failed:#}");
}

#[tokio::test]
async fn an_idle_agent_passes_none() {
    let (_, report) = sandbox(&["verify", "--json", "--agent", "idle"]).await;
    assert!(report["tasks"].as_u64() >= Some(100));
    assert_eq!((&report["passed"], &report["points"]["objective"]), (&json!(0), &json!(0.0)));
}

#[tokio::test]
async fn another_program_is_run_and_scored() {
    let task = json!({
        "id": "posters", "about": "", "start": [std::fs::read_to_string(OFFICE).unwrap().parse::<Value>().unwrap()],
        "conversation": [{"say": {"who": "Ann", "text": "Make the posters 900"}}],
        "expect": {"objective": [{"kind": "row", "has": ["Posters | 900"]}], "trace": ["sheets.write"], "most_calls": 1},
    });
    let suite = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&suite, json!({"tasks": [task]}).to_string()).unwrap();
    let script = r#"read -r turn; case $turn in *'posters 900'*) "$0" sandbox call sheets.write "$1";; esac"#;
    for (range, passes) in [("s1!B2:B2", true), ("s1!B3:B3", false)] {
        let write = json!({"token": "shtCosts", "body": {"valueRanges": [{"range": range, "values": [[900]]}]}});
        let agent = ["/bin/sh", "-c", script, env!("CARGO_BIN_EXE_larkpilot"), &write.to_string()];
        let verify = ["verify", "--json", "--suite", suite.path().to_str().unwrap(), "--"];
        let (succeeded, report) = sandbox(&[verify, agent].concat()).await;
        assert_eq!((succeeded, &report["passed"]), (passes, &json!(u8::from(passes))), "{report}");
    }
}

#[tokio::test]
async fn a_running_sandbox_keeps_its_calls_and_ends_a_fault_at_its_flag() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = larkpilot(folder.path());
    server.args([
        "sandbox",
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--fault",
        "docx.create=until:mended",
    ]);
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut settings = BufReader::new(server.stdout.take().unwrap()).lines();
    let url = loop {
        if let Some(url) =
            settings.next_line().await.unwrap().unwrap().strip_prefix("FEISHU_BASE_URL=")
        {
            break url.to_owned();
        }
    };
    let create = ["call", "docx.create", r#"{"body": {"title": "Plan"}}"#, "--url", &url];
    assert_eq!(sandbox(&create).await, (false, json!({"code": -1, "msg": "injected fault"})));
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let raise = || http.post(format!("{url}/control/flags/mended"));
    assert_eq!(
        raise().header("origin", "https://other.example").send().await.unwrap().status(),
        403
    );
    assert_eq!(raise().send().await.unwrap().status(), 200);
    assert!(sandbox(&create).await.0);
    let journal = http.get(format!("{url}/control/journal")).send().await.unwrap();
    assert_eq!(journal.json::<Value>().await.unwrap()[1]["changes"][0]["text"], "Plan\n");
}

#[tokio::test]
async fn mcp_offers_the_chosen_methods_as_the_acting_user() {
    let (_, catalog) = sandbox(&["catalog", "--json", "--methods", "minutes,sheets.write"]).await;
    let folder = tempfile::tempdir().unwrap();
    let mut server = larkpilot(folder.path());
    server.args([
        "sandbox",
        "mcp",
        "--state",
        OFFICE,
        "--as",
        "Bo",
        "--methods",
        "minutes,sheets.write",
    ]);
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = async |method: &str, params: Value| {
        let request = json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params});
        input.write_all(format!("{request}\n").as_bytes()).await.unwrap();
        output.next_line().await.unwrap().unwrap().parse::<Value>().unwrap()
    };
    let client = json!({"name": "test", "version": "1"});
    ask(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    )
    .await;
    let tools = ask("tools/list", json!({})).await["result"]["tools"].take();
    let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["sheets_write", "minutes_get", "minutes_transcript"]);
    let write =
        ask("tools/call", json!({"name": "sheets_write", "arguments": catalog[0]["example"]}))
            .await;
    assert_eq!(
        (&write["result"]["isError"], &write["result"]["structuredContent"]["code"]),
        (&json!(true), &json!(90_213))
    );
    assert_eq!(
        ask("tools/call", json!({"name": "chats_list"})).await["error"]["message"],
        "no such tool"
    );
}
