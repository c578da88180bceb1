//! `larkpilot sandbox`: an offline Feishu for any app to talk to.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use reqwest::Url;
use sandbox::{App, Sandbox};

use crate::bot::listen;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve Feishu's API, and print the settings that point an app at it
    Serve(ServeArgs),
}

#[derive(clap::Args)]
pub struct ServeArgs {
    /// Where to listen
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8788")]
    listen: SocketAddr,
    /// A JSON file of people, chats, messages, withheld scopes and faults to start with
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Where to send events and card clicks
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8787/feishu/callback")]
    callback_url: Url,
}

pub async fn run(Command::Serve(args): Command) -> Result<()> {
    ensure!(
        ["http", "https"].contains(&args.callback_url.scheme()),
        "--callback-url must start with http:// or https://"
    );
    let sandbox = Sandbox::new(App::new(args.callback_url.into()))?;
    if let Some(path) = &args.state {
        let named = || format!("the state file {}", path.display());
        let json = std::fs::read_to_string(path).with_context(named)?;
        sandbox.tenant().load(&json).map_err(|error| anyhow!(error)).with_context(named)?;
    }
    let listener = listen(args.listen).await?;
    let origin = format!("http://{}", listener.local_addr()?);
    let app = sandbox.tenant().app.clone();

    note!(
        "An offline Feishu is at {origin}, and calls back to {}. Its settings:",
        app.callback_url
    );
    show!("FEISHU_APP_ID={}", app.id);
    show!("FEISHU_APP_SECRET={}", app.secret);
    show!("FEISHU_VERIFICATION_TOKEN={}", app.verification_token);
    show!("FEISHU_ENCRYPT_KEY={}", app.encrypt_key);
    show!("FEISHU_BASE_URL={origin}");
    tokio::select! {
        served = axum::serve(listener, sandbox.router()).into_future() => Ok(served?),
        stopped = tokio::signal::ctrl_c() => Ok(stopped?),
    }
}
