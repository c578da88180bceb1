//! `larkpilot serve`: the bot of a real Feishu or Lark app.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use api::site::Pace;
use app::ports::Item;
use app::relay::Relay;
use app::settings::{Source, TaskDefaults};
use app::site::Site;
use axum::Router;
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use local::DataFolder;
use notifier::Notifier;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use crate::bot::{Bot, Ground, listen};
use crate::settings::{FeishuArgs, ModelArgs, PolicyArgs, RuleArgs, ZoneArgs};
use crate::{assets, health, progress};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen. Feishu needs a public HTTPS address in front of it
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8787")]
    listen: SocketAddr,
    /// The folder that holds the database and the files
    #[arg(long, value_name = "DIR", default_value = ".larkpilot/data")]
    data: PathBuf,
    /// 64 hex digits that encrypt personal data [default: a key kept in the data folder]
    #[arg(long, env = "LARKPILOT_DATA_KEY", value_name = "HEX", hide_env_values = true)]
    data_key: Option<String>,
    #[command(flatten)]
    zone: ZoneArgs,
    #[command(flatten)]
    feishu: FeishuArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

pub async fn serve(args: Args) -> Result<()> {
    let given = |name: &str| {
        args.feishu
            .get(name)
            .or_else(|| args.zone.get(name))
            .or_else(|| args.policy.get(name))
            .or_else(|| args.rules.get(name))
    };
    let settings = Settings::from_source(Source(&given))?;
    let verifier = Verifier::from_source(Source(&given))?;
    let listener = listen(args.listen).await?;
    let folder = DataFolder::open(&args.data)?;
    let key =
        folder.checked_key(Source(&|_| args.data_key.clone()).parsed("LARKPILOT_DATA_KEY")?)?;
    tokio::spawn(progress::report_all(folder.store.stream()));
    let relay = Relay::from_source(Source(&given), &key)?;
    if let Some(relay) = relay.clone() {
        tokio::spawn(notify(Notifier::new(relay)?, folder.store.stream()));
    }
    let client = Arc::new(Client::new(settings)?);
    let bot = Bot::start(
        Ground::of(&folder, key),
        client.clone(),
        Some(client.clone()),
        &args.model,
        TaskDefaults::from_source(Source(&given))?,
    )
    .await?;

    let own = format!("http://{}", listener.local_addr()?);
    show!("Listening on {own}{}", api::CALLBACK_PATH);
    let site = Site { relay, ..bot.site(client, &own) };
    let site = api::site::router(site, Pace::ONE_MACHINE, assets::routes());
    let health = health::routes(bot.db.clone(), folder.blobs());
    answer_apart(listener, api::callbacks(verifier, bot.db.clone()).merge(health).merge(site)).await
}

/// Requests get threads of their own, because steps can hold all the others past Feishu's deadline.
async fn answer_apart(listener: TcpListener, routes: Router) -> Result<()> {
    let (listener, runtime) = (listener.into_std()?, Runtime::new()?);
    let serving =
        runtime.spawn(async move { axum::serve(TcpListener::from_std(listener)?, routes).await });
    let ended = tokio::select! {
        served = serving => served.unwrap_or_else(|panic| Err(panic.into())),
        stopped = tokio::signal::ctrl_c() => stopped,
    };
    // Open streams are not waited for. Whatever was answered is stored, and the rest comes again.
    runtime.shutdown_background();
    Ok(ended?)
}

/// Whatever was written during one round of notices to the relay makes the next.
async fn notify(notifier: Notifier, mut stream: Receiver<Item>) {
    loop {
        let mut written = match stream.recv().await {
            Ok(item) => vec![item.key],
            Err(RecvError::Lagged(_)) => continue,
            Err(RecvError::Closed) => return,
        };
        written.extend(std::iter::from_fn(|| stream.try_recv().ok()).map(|item| item.key));
        notifier.announce(&written).await;
    }
}
