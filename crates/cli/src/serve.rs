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
use app::store::Db;
use axum::Router;
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use feishu::connection::Connection;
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
    /// Where the site, /health and the webhook listen. Only the webhook needs a public address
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
    let verifier = Verifier::if_set(Source(&given))?;
    let connection = verifier.is_none().then(|| Connection::new(settings.clone())).transpose()?;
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
    let site = Site { relay, ..bot.site(client, &own) };
    let is_connected = connection.as_ref().map(Connection::is_open);
    let mut routes = api::site::router(site, Pace::ONE_MACHINE, assets::routes())
        .merge(health::routes(bot.db.clone(), folder.blobs(), is_connected));
    match verifier {
        Some(verifier) => {
            routes = routes.merge(api::callbacks(verifier, bot.db.clone()));
            show!("Listening on {own}{}", api::CALLBACK_PATH);
        }
        None => show!("The site and /health are at {own}"),
    }
    answer_apart(listener, routes, stay_connected(connection, bot.db.clone())).await
}

/// Ends only if Feishu refuses the app at the start.
async fn stay_connected(connection: Option<Connection>, db: Db) -> Result<()> {
    let Some(connection) = connection else { return std::future::pending().await };
    let mut is_open = connection.is_open();
    tokio::spawn(async move {
        while is_open.changed().await.is_ok() {
            if *is_open.borrow_and_update() {
                show!("Connected to Feishu");
            }
        }
    });
    let receive = |callback| {
        let db = db.clone();
        async move { api::receive(&db, callback).await }
    };
    let Err(refusal) = connection.run(receive).await;
    Err(progress::in_words(refusal))
}

/// Requests and events get threads of their own, because steps can hold all the others past Feishu's deadline.
async fn answer_apart(
    listener: TcpListener,
    routes: Router,
    connected: impl Future<Output = Result<()>> + Send + 'static,
) -> Result<()> {
    let (listener, runtime) = (listener.into_std()?, Runtime::new()?);
    let serving = runtime.spawn(async move {
        tokio::select! {
            served = axum::serve(TcpListener::from_std(listener)?, routes) => Ok(served?),
            refused = connected => refused,
        }
    });
    let ended = tokio::select! {
        served = serving => served.unwrap_or_else(|panic| Err(panic.into())),
        stopped = tokio::signal::ctrl_c() => stopped.map_err(Into::into),
    };
    // Open streams are not waited for. Whatever was answered is stored, and the rest comes again.
    runtime.shutdown_background();
    ended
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
