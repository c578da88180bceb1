//! `larkpilot doctor`: checks a set-up, and says how to fix each fault.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use app::Ledger;
use app::guard::{DataKey, Guard, Vault};
use app::ports::{Chat, SystemClock};
use app::settings::Source;
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use local::{MemoryBlobs, SqliteStore};
use serde_json::Value;

use crate::progress::explained;
use crate::settings::{FeishuArgs, ModelArgs};

/// What Feishu allows for the answer to its challenge.
const CHALLENGE_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The URL entered in the app's console, ending in /feishu/callback
    #[arg(long, env = "LARKPILOT_CALLBACK_URL", value_name = "URL")]
    callback_url: Option<String>,
    #[command(flatten)]
    feishu: FeishuArgs,
    #[command(flatten)]
    model: ModelArgs,
}

enum Health {
    Well(String),
    Unchecked(&'static str),
}

fn in_words(error: app::Error) -> anyhow::Error {
    match error {
        app::Error::Fatal(message) => anyhow!(message),
        error => anyhow!(explained(&error.into_failure())),
    }
}

pub async fn examine(args: Args) -> Result<()> {
    let given = |name: &str| {
        if name == "LARKPILOT_CALLBACK_URL" {
            args.callback_url.clone()
        } else {
            args.feishu.get(name)
        }
    };
    let client = signed_in(Source(&given)).await.map_err(in_words);
    let scopes = match &client {
        Ok(client) => scopes(client).await,
        Err(_) => Ok(Health::Unchecked("needs the credentials first")),
    };
    let checks = [
        ("Credentials", client.map(|_| Health::Well("Feishu knows the app and its bot".into()))),
        ("Scopes", scopes),
        ("Model", model(&args.model).await),
        ("Callback", callback(Source(&given)).await),
    ];
    for (name, health) in &checks {
        match health {
            Ok(Health::Well(what)) => show!("ok    {name}: {what}"),
            Ok(Health::Unchecked(why)) => show!("skip  {name}: {why}"),
            Err(error) => show!("FAIL  {name}: {error:#}"),
        }
    }
    let failed = checks.iter().filter(|(_, health)| health.is_err()).count();
    ensure!(
        failed == 0,
        "{failed} of {} checks failed; docs/feishu-setup.md has the steps",
        checks.len()
    );
    Ok(())
}

async fn signed_in(source: Source<'_>) -> app::Result<Client> {
    let client = Client::new(Settings::from_source(source)?)?;
    client.bot_id().await?;
    Ok(client)
}

async fn scopes(client: &Client) -> Result<Health> {
    let missing = client.missing_scopes().await.map_err(in_words)?;
    ensure!(
        missing.is_empty(),
        "grant {} under Permissions & Scopes, then publish a new version of the app",
        missing.join(", ")
    );
    Ok(Health::Well("all are granted".into()))
}

async fn model(args: &ModelArgs) -> Result<Health> {
    let Some(model) = args.client()? else {
        return Ok(Health::Unchecked("none is set, so rules will extract the text"));
    };
    let name = model.name().to_owned();
    let ledger =
        Ledger { store: Arc::new(SqliteStore::in_memory()?), clock: Arc::new(SystemClock) };
    let vault = Vault::new(ledger.store.clone(), DataKey::random());
    let guard = Guard::new(ledger, Arc::new(MemoryBlobs::default()), vault, model, args.budget()?);
    ensure!(
        guard.probe().await.map_err(in_words)?,
        "{name} answers, but not in the JSON asked for; choose a stronger model"
    );
    Ok(Health::Well(format!("{name} answers in JSON")))
}

async fn callback(source: Source<'_>) -> Result<Health> {
    let Some(url) = source.web_address("LARKPILOT_CALLBACK_URL")? else {
        return Ok(Health::Unchecked("give its URL with --callback-url"));
    };
    let challenge = Verifier::from_source(source)?.challenge("doctor");
    // Feishu follows no redirect, and comes through no proxy of ours.
    let http = reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .no_proxy()
        .timeout(Duration::from_secs(10))
        .build()?;
    let began = Instant::now();
    let response = http
        .post(url)
        .json(&challenge)
        .send()
        .await
        .context("no answer; start the bot, and check the host and port")?;
    let took = began.elapsed();
    match response.status().as_u16() {
        200 if response.json::<Value>().await.is_ok_and(|body| body["challenge"] == "doctor") => {}
        401 => bail!(
            "refused; the bot there has another FEISHU_VERIFICATION_TOKEN or FEISHU_ENCRYPT_KEY"
        ),
        status => bail!(
            "HTTP {status} without the challenge; the URL must reach the bot and end in {}",
            api::CALLBACK_PATH
        ),
    }
    let slow =
        if took > CHALLENGE_TIME { ", but Feishu waits only 1 s; deploy nearer to it" } else { "" };
    Ok(Health::Well(format!("answers the challenge in {} ms{slow}", took.as_millis())))
}
