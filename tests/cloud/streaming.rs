//! The real `web` in its streaming mode. MiniStack buffers a stream and drops its cookies, so
//! `cargo lambda watch` plays the function URL, with the stack's table, files and secret behind it.

use std::process::Stdio;
use std::time::Duration;

use sandbox::Sandbox;
use support::{Browser, Events, Group, LAUNCH, eventually};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;
use tokio::task::JoinSet;

use crate::emulator::{output, setting};

pub async fn events_arrive_while_the_answer_is_open(sandbox: &Sandbox) {
    let address = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap();
    let _front = Command::new(setting("CARGO_LAMBDA"))
        .args(["lambda", "watch", "--only-lambda-apis", "--disable-cors", "--bin", "web"])
        .args(["--invoke-address", "127.0.0.1", "--invoke-port", &address.port().to_string()])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .env("DO_NOT_TRACK", "1")
        .stdout(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    eventually("cargo lambda watch", async {
        while TcpStream::connect(address).await.is_err() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    })
    .await;
    let mut web = Command::new(setting("WEB"));
    web.envs([
        ("AWS_LAMBDA_RUNTIME_API", format!("http://{address}/.rt")),
        ("LARKPILOT_TABLE", output("Table")),
        ("LARKPILOT_BUCKET", output("Files")),
        ("LARKPILOT_SECRET", format!("{}/settings", setting("STACK"))),
    ])
    .envs([
        ("AWS_LAMBDA_FUNCTION_NAME", "_"),
        ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
        ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "1024"),
        ("LARKPILOT_ANSWERS", "streamed"),
    ])
    .kill_on_drop(true);
    // The runtime exits when the emulator closes its connection. Lambda would start it again.
    let mut running = JoinSet::new();
    running.spawn(async move {
        while let Ok(status) = web.status().await {
            println!("web ended with {status}");
        }
    });

    let group = Group::new(sandbox);
    group.earlier(&LAUNCH);
    let request = group.say("李娜", "/pilot 写个方案").await;
    group.card("等你确认").await;
    // A login needs two cookies and two redirects to get through.
    let origin = format!("http://{address}");
    let member = eventually("a login", Browser::logged_in(&origin, sandbox, "赵磊")).await;
    let begun = member.get("/auth/login").await;
    assert_eq!(begun.text().await.unwrap(), "null", "no answer is empty");

    let stream =
        member.get(&format!("/api/tasks/{}/events", app::store::task_id(&request.id))).await;
    assert_eq!(stream.headers()["x-content-type-options"], "nosniff");
    let mut events = Events::new(stream);
    while events.next().await["kind"] != "planned" {}
    // The click comes only after those were read, and yet its event is in the same answer.
    group.go_on().await;
    while events.next().await["act"] != "proceed" {}
    group.delivered().await;
}
