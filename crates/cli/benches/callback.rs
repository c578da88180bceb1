//! `larkpilot serve` under a steady stream of group talk. `docs/measurements.md` has the method.

use std::collections::HashSet;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use app::ports::Store;
use domain::guard::injection::{Verdict, screen};
use local::{DataFolder, SqliteStore};
use sandbox::{App, Sandbox, Sealed};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::task::JoinSet;
use tokio::time::Instant;

/// Events a second, seconds, groups, and long tasks that are asked for at the start.
const LOADS: [(u32, u32, usize, usize); 3] =
    [(500, 30, 50, 0), (500, 10, 50, 4), (5000, 5, 500, 0)];
/// A long task reads as much as 20,000 ordinary messages, in few enough to be fetched at once.
const LONG_TALK: (usize, usize) = (200, 100);
/// Feishu's deadline.
const TOO_LATE: Duration = Duration::from_secs(3);
/// Below the usual limit of 1,024 open files.
const CONNECTIONS: usize = 500;

struct Event {
    chat_id: String,
    message_id: String,
    sealed: Sealed,
}

/// The sample chats, less the few lines that the bot would not remember.
fn talk() -> Result<Vec<(String, String)>> {
    let mut lines = Vec::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/chats"))?
    {
        let chat: Value = serde_json::from_slice(&std::fs::read(entry?.path())?)?;
        let line = |said: &Value| {
            Some((said["sender"].as_str()?.to_owned(), said["text"].as_str()?.to_owned()))
        };
        lines.extend(chat["messages"].as_array().into_iter().flatten().filter_map(line));
    }
    lines.retain(|(_, text)| {
        !text.is_empty() && !text.starts_with(['/', '@']) && screen(text).verdict != Verdict::Block
    });
    Ok(lines)
}

fn events(sandbox: &Sandbox, count: usize, groups: usize) -> Result<Vec<Event>> {
    let (talk, mut tenant) = (talk()?, sandbox.tenant());
    let chats: Vec<_> = (0..groups).map(|_| tenant.open_chat(false)).collect();
    let event = |number: usize| {
        let (group, now) = (number % groups, tenant.now());
        let (sender, text) = &talk[(group * 37 + number / groups) % talk.len()];
        let message = tenant.typed(&chats[group], sender, text, now + number as i64);
        let sealed = tenant.seal(&tenant.message_event(&message));
        tenant.messages.push(message.clone());
        Event { chat_id: message.chat_id, message_id: message.id, sealed }
    };
    Ok((0..count).map(event).collect())
}

fn long_task(sandbox: &Sandbox) -> Result<Sealed> {
    let ((messages, lines), talk, mut tenant) = (LONG_TALK, talk()?, sandbox.tenant());
    let (chat_id, now) = (tenant.open_chat(false), tenant.now());
    let mut talk = talk.iter().cycle();
    for number in 0..messages {
        let text: Vec<_> = talk.by_ref().take(lines).map(|(_, text)| text.as_str()).collect();
        let time = now - (messages - number) as i64 * 1000;
        let message = tenant.typed(&chat_id, "王芳", &text.join("\n"), time);
        tenant.messages.push(message);
    }
    let request = tenant.typed(&chat_id, "李娜", "/pilot 整理成方案", now);
    tenant.messages.push(request.clone());
    Ok(tenant.seal(&tenant.message_event(&request)))
}

async fn serve(folder: &Path, sandbox: &Sandbox, feishu: &str) -> Result<Child> {
    let app = sandbox.tenant().app.clone();
    let mut command = Command::new(
        std::env::var("LARKPILOT_BINARY").unwrap_or(env!("CARGO_BIN_EXE_larkpilot").into()),
    );
    command.args(["serve", "--listen", "127.0.0.1:0", "--data", ".", "--base-url", feishu]);
    command.args(["--app-id", &app.id, "--app-secret", &app.secret]);
    command.args([
        "--verification-token",
        &app.verification_token,
        "--encrypt-key",
        &app.encrypt_key,
    ]);
    command.current_dir(folder).env_clear().stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn()?;
    let listening =
        BufReader::new(child.stdout.as_mut().context("no output")?).lines().next_line().await?;
    sandbox.tenant().app.callback_url =
        listening.context("it did not start")?.replace("Listening on ", "");
    Ok(child)
}

/// Each event leaves on time whatever became of the last, and is timed from when it was due.
async fn post(sandbox: &Sandbox, events: Vec<Event>, rate: u32) -> Vec<(Event, Option<Duration>)> {
    let connections = std::sync::Arc::new(tokio::sync::Semaphore::new(CONNECTIONS));
    let (start, mut posts) = (Instant::now(), JoinSet::new());
    for (event, number) in events.into_iter().zip(0..) {
        let due = start + Duration::from_secs(1) * number / rate;
        tokio::time::sleep_until(due).await;
        let (sandbox, connections) = (sandbox.clone(), connections.clone());
        posts.spawn(async move {
            let _connection = connections.acquire().await;
            let answer = sandbox.post(event.sealed.clone()).await;
            (event, answer.is_ok_and(|answer| answer.status == 200).then(|| due.elapsed()))
        });
    }
    posts.join_all().await
}

async fn jobs(store: &SqliteStore) -> Result<usize> {
    Ok(store.due(i64::MAX).await?.iter().filter(|key| key.sort.starts_with("job#")).count())
}

async fn lost(store: &SqliteStore, answered: &[&Event]) -> Result<usize> {
    let mut remembered = HashSet::new();
    for chat_id in answered.iter().map(|event| &event.chat_id).collect::<HashSet<_>>() {
        for item in store.list(&format!("memory#{chat_id}"), "said#", usize::MAX).await? {
            remembered.extend(item.value::<Value>()?["id"].as_str().map(str::to_owned));
        }
    }
    Ok(answered.iter().filter(|event| !remembered.contains(&event.message_id)).count())
}

async fn measure(rate: u32, seconds: u32, groups: usize, tasks: usize) -> Result<()> {
    let sandbox = Sandbox::new(App::new(String::new()))?;
    let feishu = support::serve(sandbox.router()).await;
    let events = events(&sandbox, (rate * seconds) as usize, groups)?;
    // Not the system's temporary folder, which may be in memory.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let mut bot = serve(folder.path(), &sandbox, &feishu).await?;
    for request in (0..tasks).map(|_| long_task(&sandbox)).collect::<Result<Vec<_>>>()? {
        ensure!(sandbox.post(request).await?.status == 200, "a request was refused");
    }
    let posted = post(&sandbox, events, rate).await;
    bot.kill().await?;

    let mut times: Vec<_> = posted.iter().filter_map(|(_, time)| *time).collect();
    times.sort();
    let under = |share: usize| times[(times.len() - 1) * share / 100].as_secs_f64() * 1000.0;
    let late = times.iter().filter(|time| **time > TOO_LATE).count();
    println!(
        "{rate} events a second for {seconds} s, in {groups} groups, beside {tasks} long tasks"
    );
    println!("  {} of {} answered, {late} after 3 s", times.len(), posted.len());
    println!(
        "  median {:.1} ms, 99% under {:.1} ms, slowest {:.0} ms",
        under(50),
        under(99),
        under(100)
    );

    let store = DataFolder::visit(folder.path())?;
    let (backlog, restarted) = (jobs(&store).await?, Instant::now());
    let _bot = serve(folder.path(), &sandbox, &feishu).await?;
    while jobs(&store).await? > 0 {
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    let (took, answered) =
        (restarted.elapsed().as_secs_f64(), posted.iter().filter(|(_, time)| time.is_some()));
    let lost = lost(&store, &answered.map(|(event, _)| event).collect::<Vec<_>>()).await?;
    println!(
        "  killed with {backlog} jobs waiting, done {took:.1} s after the restart; {lost} lost"
    );
    ensure!(lost == 0, "answered events were lost");
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    for (rate, seconds, groups, tasks) in LOADS {
        measure(rate, seconds, groups, tasks).await?;
    }
    Ok(())
}
