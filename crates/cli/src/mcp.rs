//! `larkpilot mcp`: the MCP server on standard input and output. It passes each call to a running bot.

use std::sync::Arc;

use anyhow::Result;
use api::site::McpServer;
use app::settings::{Server, Source};
use rmcp::ServiceExt;
use rmcp::model::{CallToolResult, ContentBlock};

#[derive(clap::Args)]
pub struct Args {
    /// The address of the bot's site
    #[arg(long, env = "LARKPILOT_SITE_URL", value_name = "URL")]
    site_url: Option<String>,
    /// Your own token, from Connections on the workbench
    #[arg(long, env = "LARKPILOT_MCP_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub async fn serve(args: Args) -> Result<()> {
    let site = Source(&|_| args.site_url.clone()).web_address("LARKPILOT_SITE_URL")?;
    let url = site.map(|site| format!("{}/api/mcp", site.origin().ascii_serialization()));
    let bot = Arc::new(Server { url, token: args.token, ..Server::default() });
    let server = McpServer(Arc::new(move |call| {
        let bot = bot.clone();
        Box::pin(async move {
            let why = match (&bot.url, &bot.token) {
                (Some(url), Some(_)) => match tools::call_server(&bot, call).await {
                    Ok(result) => return result,
                    Err(_) => format!("{url} did not answer, or refused the token"),
                },
                _ => "set LARKPILOT_SITE_URL and LARKPILOT_MCP_TOKEN; Connections on the workbench has both".to_owned(),
            };
            CallToolResult::error(vec![ContentBlock::text(why)])
        })
    }));
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
