//! Whoever answers a task's people: this bot, another program, or nobody.

use std::net::Ipv4Addr;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use app::ports::{Clock, SECOND};
use app::settings::Policy;
use reqwest::header::{COOKIE, LOCATION, SET_COOKIE};
use reqwest::{Response, Url};
use sandbox::Sandbox;
use sandbox::suite::Turn;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::task::JoinSet;

use super::methods::{ACTING, URL};
use crate::bot::{Ground, listen};
use crate::offline::Offline;
use crate::settings::ModelArgs;

/// How long, by the sandbox's clock, people wait for work that the bot has put off.
const PATIENCE: i64 = 20 * SECOND;

pub enum Agent<'a> {
    Bot(Box<Offline>),
    Program { words: &'a [String], url: String, _server: JoinSet<std::io::Result<()>> },
    Idle,
}

struct SandboxClock(Sandbox);

impl Clock for SandboxClock {
    fn now(&self) -> i64 {
        self.0.tenant().now()
    }
}

impl<'a> Agent<'a> {
    pub async fn bot(sandbox: &Sandbox, model: &ModelArgs) -> Result<Self> {
        let ground = Ground {
            clock: Arc::new(SandboxClock(sandbox.clone())),
            step_pause: Duration::ZERO,
            ..Ground::in_memory(Arc::default())?
        };
        let listener = listen((Ipv4Addr::LOCALHOST, 0).into()).await?;
        let offline = Offline::start(sandbox, listener, ground, model, Policy::default()).await?;
        let people = sandbox.tenant().logged_in.clone().unwrap_or_default();
        for name in people {
            let open_id = sandbox.tenant().person(&name).open_id;
            let done = log_in(&offline.site.origin, &open_id).await;
            done.with_context(|| format!("{name} could not log in"))?;
        }
        offline.bot.machine.catch_up().await?;
        Ok(Self::Bot(Box::new(offline)))
    }

    pub async fn program(sandbox: &Sandbox, words: &'a [String]) -> Result<Self> {
        let listener = listen((Ipv4Addr::LOCALHOST, 0).into()).await?;
        let (url, mut server) = (format!("http://{}", listener.local_addr()?), JoinSet::new());
        server.spawn(axum::serve(listener, sandbox.control()).into_future());
        Ok(Self::Program { words, url, _server: server })
    }

    /// Returns when the agent has done what it will about this turn.
    pub async fn answer(&self, sandbox: &Sandbox, turn: &Turn) -> Result<()> {
        match self {
            Self::Idle => Ok(()),
            Self::Program { words, url, .. } => run(words, url, turn).await,
            Self::Bot(offline) => {
                let (bot, end) = (&offline.bot, turn.now + PATIENCE);
                loop {
                    bot.machine.catch_up().await?;
                    if bot.db.now() > end || bot.db.due(end).await?.is_empty() {
                        return Ok(());
                    }
                    sandbox.tenant().advance(SECOND);
                }
            }
        }
    }
}

/// Follows the site's login as a browser does.
async fn log_in(origin: &str, open_id: &str) -> Result<()> {
    let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
    let http = http.build()?;
    let header = |response: &Response, name| -> Result<String> {
        let value = response.headers().get(name);
        Ok(value.with_context(|| format!("HTTP {}", response.status()))?.to_str()?.to_owned())
    };
    let begun = http.get(format!("{origin}/auth/login")).send().await?;
    let mut consent: Url = header(&begun, LOCATION)?.parse()?;
    consent.query_pairs_mut().append_pair("person", open_id);
    let back = header(&http.get(consent).send().await?, LOCATION)?;
    let cookie = header(&begun, SET_COOKIE)?;
    let request = http.get(back).header(COOKIE, cookie.split(';').next().unwrap_or_default());
    header(&request.send().await?, SET_COOKIE).map(drop)
}

async fn run(words: &[String], url: &str, turn: &Turn) -> Result<()> {
    let (program, arguments) = words.split_first().context("no program is named")?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env(URL, url)
        .env_remove(ACTING)
        .envs(turn.who.iter().map(|who| (ACTING, who)));
    // Standard output is the report's.
    command.stdin(Stdio::piped()).stdout(std::io::stderr()).kill_on_drop(true);
    let mut child = command.spawn().with_context(|| format!("cannot start {program}"))?;
    if let Some(mut input) = child.stdin.take() {
        // A program need not read it.
        let _ = input.write_all(format!("{}\n", serde_json::to_string(turn)?).as_bytes()).await;
    }
    let status = child.wait().await?;
    ensure!(status.success(), "{program} ended with {status}");
    Ok(())
}
