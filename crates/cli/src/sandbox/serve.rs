//! `larkpilot sandbox serve`: an offline Feishu for any app to talk to.

use std::net::SocketAddr;

use anyhow::{Result, ensure};
use reqwest::Url;
use sandbox::CHAT_PATH;

use super::Start;
use crate::bot::listen;

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8788")]
    listen: SocketAddr,
    #[command(flatten)]
    start: Start,
    /// Where to send events and card clicks
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8787/feishu/callback")]
    callback_url: Url,
}

pub async fn serve(args: Args) -> Result<()> {
    ensure!(
        ["http", "https"].contains(&args.callback_url.scheme()),
        "--callback-url must start with http:// or https://"
    );
    let redirect = args.callback_url.join("/auth/callback")?;
    let sandbox = args.start.open(args.callback_url.into())?;
    let listener = listen(args.listen).await?;
    let origin = format!("http://{}", listener.local_addr()?);
    sandbox.tenant().login_redirects.push(redirect.into());
    let app = sandbox.tenant().app.clone();

    note!("Talk as the people of the state file at {origin}{CHAT_PATH}");
    note!(
        "An offline Feishu is at {origin}, and calls back to {}. Its settings:",
        app.callback_url
    );
    show!("FEISHU_APP_ID={}", app.id);
    show!("FEISHU_APP_SECRET={}", app.secret);
    show!("FEISHU_VERIFICATION_TOKEN={}", app.verification_token);
    show!("FEISHU_ENCRYPT_KEY={}", app.encrypt_key);
    show!("FEISHU_BASE_URL={origin}");
    let routes = sandbox.router().merge(sandbox.control()).merge(sandbox.page());
    tokio::select! {
        served = axum::serve(listener, routes).into_future() => Ok(served?),
        stopped = tokio::signal::ctrl_c() => Ok(stopped?),
    }
}
