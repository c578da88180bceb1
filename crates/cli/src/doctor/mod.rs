//! `larkpilot doctor`: checks a set-up, and says how to fix each fault.

mod live;

use app::ports::Directory;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use app::guard::{Guard, probe_search};
use app::ports::{Chat, Recogniser, SystemClock};
use app::settings::Source;
use app::store::Db;
use app::vault::{DataKey, Vault};
use domain::speech::{Recording, SAMPLE_RATE};
use domain::task::Cause;
use feishu::callback::Verifier;
use feishu::client::{Client, READING_SCOPES, Settings};
use feishu::connection::Connection;
use local::{MemoryBlobs, SqliteStore};
use serde_json::Value;

use crate::progress::in_words;
use crate::settings::{FeishuArgs, ModelArgs, PolicyArgs, RuleArgs};

/// What Feishu allows for the answer to its challenge.
const CHALLENGE_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The URL entered in the app's console, ending in /feishu/callback
    #[arg(long, env = "LARKPILOT_CALLBACK_URL", value_name = "URL")]
    callback_url: Option<String>,
    /// Try cards, a document, a whiteboard and Slides in this test group, by its name or id, and clean up
    #[arg(long, value_name = "CHAT")]
    live: Option<String>,
    #[command(flatten)]
    feishu: FeishuArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

enum Health {
    Well(String),
    Unchecked(&'static str),
}

/// Those that would stop `serve`, and that no other check reads.
fn settings(args: &Args) -> app::Result<Health> {
    let given = |name: &str| {
        args.feishu.get(name).or_else(|| args.policy.get(name)).or_else(|| args.rules.get(name))
    };
    app::settings::TaskDefaults::from_source(Source(&given))?;
    args.model.embedder()?;
    Ok(Health::Well("those of the site, focus, memory and the tools can be read".into()))
}

pub async fn examine(args: Args) -> Result<()> {
    let given = |name: &str| {
        if name == "LARKPILOT_CALLBACK_URL" {
            args.callback_url.clone()
        } else {
            args.feishu.get(name)
        }
    };
    if let Some(chat) = &args.live {
        return live::try_in(chat, Settings::from_source(Source(&given))?).await;
    }
    let client = signed_in(Source(&given)).await.map_err(in_words);
    let (scopes, sources, voice) = match &client {
        Ok(client) => {
            (scopes(client).await, sources(client).await, voice(client, &args.model).await)
        }
        Err(_) => [(); 3].map(|()| Ok(Health::Unchecked("needs the credentials first"))).into(),
    };
    let checks = [
        ("Credentials", client.map(|_| Health::Well("Feishu knows the app and its bot".into()))),
        ("Scopes", scopes),
        ("Sources", sources),
        ("Voice", voice),
        ("Model", model(&args.model).await),
        ("Search", search(&args.model).await),
        ("Settings", settings(&args).map_err(in_words)),
        match Verifier::if_set(Source(&given)) {
            Ok(None) if args.callback_url.is_none() => {
                ("Connection", connection(Source(&given)).await)
            }
            _ => ("Callback", callback(Source(&given)).await),
        },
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
        "{failed} of {} checks failed; docs/admin-guide.md has the steps",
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
    Ok(Health::Well("all that the core needs are granted".into()))
}

async fn sources(client: &Client) -> Result<Health> {
    let granted = client.reading_scopes().await.map_err(in_words)?;
    let missing: Vec<_> =
        READING_SCOPES.into_iter().filter(|scope| !granted.contains(scope)).collect();
    ensure!(
        missing.is_empty(),
        "grant the user scopes {} under Permissions & Scopes, then publish a new version of the app",
        missing.join(", ")
    );
    Ok(Health::Well("people can let the bot read their documents".into()))
}

/// Only a call shows whether the tenant's plan includes the recogniser.
async fn voice(client: &Client, args: &ModelArgs) -> Result<Health> {
    let tone = (0..SAMPLE_RATE).map(|at| if at % 40 < 20 { 3000 } else { -3000 }).collect();
    let tone = Recording::new(tone).expect("a second of sound");
    let detail = |error: app::Error| anyhow!(error.into_failure().detail);
    if let Some(endpoint) = args.recogniser()? {
        let answer = endpoint.recognise(&tone).await.map_err(detail);
        answer.context(
            "check LARKPILOT_SPEECH_URL, LARKPILOT_SPEECH_MODEL and LARKPILOT_SPEECH_KEY",
        )?;
        return Ok(Health::Well("the transcription endpoint answers".into()));
    }
    match client.recognise(&tone).await {
        Ok(_) => Ok(Health::Well("Feishu's recogniser answers".into())),
        Err(app::Error::Rejected(failure)) if failure.cause == Cause::FeishuScope => {
            Ok(Health::Unchecked(
                "for voice, grant speech_to_text:speech with `larkpilot setup --with voice`, or set LARKPILOT_SPEECH_URL",
            ))
        }
        Err(error) => Err(detail(error)
            .context("Feishu's recogniser needs a paid plan; or set LARKPILOT_SPEECH_URL")),
    }
}

async fn model(args: &ModelArgs) -> Result<Health> {
    Ok(match probe_model(args).await? {
        Some(name) => Health::Well(format!("{name} answers in JSON")),
        None => Health::Unchecked("none is set, so rules will extract the text"),
    })
}

/// One short call. Returns the model's name, if one is set.
pub async fn probe_model(args: &ModelArgs) -> Result<Option<String>> {
    let db = Db::new(Arc::new(SqliteStore::in_memory()?), Arc::new(SystemClock));
    let Some(model) = args.client(&db)? else {
        return Ok(None);
    };
    let name = model.name().to_owned();
    let vault = Vault::new(db.clone(), DataKey::random());
    let guard = Guard::new(db, Arc::new(MemoryBlobs::default()), vault, model, args.budget()?);
    let answers = app::prompts::probe(&guard).await.map_err(|error| match error {
        app::Error::Transient(failure) => anyhow!(
            "{name} cannot be reached ({}); check LARKPILOT_MODEL_URL or LARKPILOT_MODEL_PROVIDER, and the network",
            failure.detail
        ),
        error => in_words(error),
    });
    ensure!(answers?, "{name} answers, but not in the JSON asked for; choose a stronger model");
    Ok(Some(name))
}

async fn search(args: &ModelArgs) -> Result<Health> {
    let web = args.web()?;
    let Some(name) = web.engine() else {
        return Ok(Health::Unchecked("none is set, so nothing will be looked up on the web"));
    };
    let results = probe_search(&*web).await.map_err(|fault| anyhow!(fault))?;
    ensure!(results > 0, "{name} answers, but finds nothing; check which engines it asks");
    Ok(Health::Well(format!("{name} answers with results")))
}

async fn connection(source: Source<'_>) -> Result<Health> {
    let Ok(settings) = Settings::from_source(source) else {
        return Ok(Health::Unchecked("needs the credentials first"));
    };
    Connection::new(settings)?.check().await.map_err(in_words)?;
    Ok(Health::Well("Feishu offers the app a long connection".into()))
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
