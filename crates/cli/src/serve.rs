//! `larkpilot serve`: the bot of a real Feishu or Lark app.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use feishu::callback::Verifier;
use feishu::client::{Client, Settings};
use local::DataFolder;

use crate::bot::{Bot, listen};
use crate::progress;
use crate::settings::{ModelArgs, ZoneArgs, given, web_address};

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
}

#[derive(clap::Args)]
#[command(next_help_heading = "Feishu")]
struct FeishuArgs {
    /// From Credentials & Basic Info in the app's console
    #[arg(long, env = "FEISHU_APP_ID", value_name = "ID")]
    app_id: Option<String>,
    /// From the same page
    #[arg(long, env = "FEISHU_APP_SECRET", value_name = "SECRET", hide_env_values = true)]
    app_secret: Option<String>,
    /// From Events & Callbacks, Encryption Strategy
    #[arg(long, env = "FEISHU_VERIFICATION_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    verification_token: Option<String>,
    /// From the same page. Without one, callbacks are neither encrypted nor signed
    #[arg(long, env = "FEISHU_ENCRYPT_KEY", value_name = "KEY", hide_env_values = true)]
    encrypt_key: Option<String>,
    /// For Lark, https://open.larksuite.com [default: https://open.feishu.cn]
    #[arg(long, env = "FEISHU_BASE_URL", value_name = "URL")]
    base_url: Option<String>,
}

pub async fn serve(args: Args) -> Result<()> {
    let required = |setting, name: &str| {
        given(setting).map(str::to_owned).with_context(|| format!("{name} is not set; .env.example lists the settings, and `larkpilot demo` needs none"))
    };
    let feishu = &args.feishu;
    let settings = Settings {
        app_id: required(&feishu.app_id, "FEISHU_APP_ID")?,
        app_secret: required(&feishu.app_secret, "FEISHU_APP_SECRET")?,
        base_url: web_address(
            given(&feishu.base_url).unwrap_or("https://open.feishu.cn"),
            "FEISHU_BASE_URL",
        )?,
        utc_offset: args.zone.utc_offset,
    };
    let verifier = Verifier {
        app_id: settings.app_id.clone(),
        verification_token: required(&feishu.verification_token, "FEISHU_VERIFICATION_TOKEN")?,
        encrypt_key: given(&feishu.encrypt_key).map(str::to_owned),
    };
    let listener = listen(args.listen).await?;
    let folder = DataFolder::open(&args.data)?;
    let key = match given(&args.data_key) {
        Some(key) => key.parse().map_err(anyhow::Error::msg).context("LARKPILOT_DATA_KEY")?,
        None => folder.key()?,
    };
    tokio::spawn(progress::report_all(folder.store.stream()));
    let bot = Bot::start(
        &folder.store,
        Arc::new(folder.blobs()),
        key,
        Arc::new(Client::new(settings)?),
        &args.model,
    )
    .await?;

    println!("Listening on http://{}{}", listener.local_addr()?, api::CALLBACK_PATH);
    let stop = async { tokio::signal::ctrl_c().await.unwrap_or_default() };
    Ok(axum::serve(listener, api::router(verifier, bot.ledger.clone()))
        .with_graceful_shutdown(stop)
        .await?)
}
