//! `larkpilot sandbox`: an offline Feishu for any app or agent, and the suite that scores one.

mod agents;
mod methods;
mod serve;
mod verify;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use sandbox::{App, Fault, Journal, Sandbox};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve Feishu's API, and print the settings that point an app at it
    Serve(serve::Args),
    /// List the methods that `call` and `mcp` offer
    Catalog(methods::CatalogArgs),
    /// Call one method, and print Feishu's answer
    Call(methods::CallArgs),
    /// Offer the methods as an MCP server on standard input and output
    Mcp(methods::Target),
    /// Play the task suite to an agent, and score it
    Verify(Box<verify::Args>),
}

#[derive(clap::Args)]
struct Start {
    /// A JSON file of people, chats, documents, tables, calendars and faults to start with
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Fail calls, as in docx.create=2 (the first two) or docx.create=until:FLAG
    #[arg(long, value_name = "CALL=END")]
    fault: Vec<Fault>,
}

impl Start {
    fn open(&self, callback_url: String) -> Result<Sandbox> {
        let sandbox = Sandbox::new(App::new(callback_url))?;
        if let Some(path) = &self.state {
            let named = || format!("the state file {}", path.display());
            let json = std::fs::read_to_string(path).with_context(named)?;
            sandbox.tenant().load(&json).map_err(|error| anyhow!(error)).with_context(named)?;
        }
        sandbox.tenant().faults.extend(self.fault.clone());
        sandbox.tenant().journal = Some(Journal::default());
        Ok(sandbox)
    }
}

pub async fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve(args) => serve::serve(args).await,
        Command::Catalog(args) => methods::list(&args),
        Command::Call(args) => methods::call(args).await,
        Command::Mcp(target) => methods::serve(target).await,
        Command::Verify(args) => verify::verify(*args).await,
    }
}
