//! The `larkpilot` command.

#[macro_use]
mod terminal;

mod ask;
mod assets;
mod backup;
mod bot;
mod chat_file;
mod demo;
mod doctor;
mod explain;
mod health;
mod ids;
mod mcp;
mod offline;
mod output;
mod progress;
mod relay;
mod revise;
mod run;
mod sandbox;
mod serve;
mod settings;
mod setup;
mod task;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use tracing::level_filters::LevelFilter;

/// Turns a Feishu group's conversation into a document, a deck and a diagram, with every fact
/// traced to its message.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "\
Examples:
  larkpilot                                     play a sample chat; needs no account or key
  larkpilot run chat.txt --ask \"做一份8页的PPT\" --out result
  larkpilot ask chat.txt \"When is the launch?\"
  larkpilot run --source plan.docx --ask \"a deck\" --out result
  larkpilot setup                               make a Feishu app, and choose a model
  larkpilot serve --data /var/lib/larkpilot     be the bot of a Feishu app

Settings come from flags, the environment, or a .env file in the current folder.
With a model set, it writes the text and code checks it. With none, the result is a digest of quotes."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    demo: demo::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Play a sample chat through the real callback, against an offline Feishu (the default)
    Demo(demo::Args),
    /// Make the deliverables from a chat file, from documents, or from both
    Run(run::Args),
    /// Answer a question about a chat file or documents
    Ask(ask::Args),
    /// List a chat and its sources with the ids that a draft cites
    Ids(ids::Args),
    /// Change what `run` made, by an instruction in plain words
    Revise(revise::Args),
    /// Make the Feishu app by QR code, choose a model, and write .env
    Setup(Box<setup::Args>),
    /// Be the bot of a Feishu or Lark app, on this machine
    Serve(Box<serve::Args>),
    /// List and steer the tasks in a data folder, or in a stack on AWS
    Task(task::Args),
    /// Copy a data folder, also while `serve` is using it
    Backup(backup::Args),
    /// Check the Feishu app, the model and the callback URL, and say how to fix each
    Doctor(doctor::Args),
    /// Print the secret that the relay needs to work with `serve`
    RelayKey(relay::Args),
    /// Be an MCP server on standard input and output, for a running bot
    Mcp(mcp::Args),
    /// Run an offline Feishu, call its methods, or score an agent in it
    #[command(subcommand)]
    Sandbox(sandbox::Command),
    /// Show how a rule judges each line of JSON on standard input
    #[command(subcommand)]
    Explain(explain::Topic),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
}

fn show_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "larkpilot", &mut script);
    show!("{}", String::from_utf8(script)?);
    Ok(())
}

fn main() -> ExitCode {
    if let Some(exit) = ingest::read_if_child() {
        return exit;
    }
    match start() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn start() -> Result<()> {
    match dotenvy::from_path(".env") {
        // Its own message would repeat the line, which may hold a secret.
        Err(dotenvy::Error::LineParse(line, _)) => {
            anyhow::bail!(
                ".env: cannot read the line of {}; quote a value that has spaces",
                line.split('=').next().unwrap_or_default()
            )
        }
        Err(error) if !error.not_found() => return Err(error).context(".env"),
        _ => {}
    }
    let cli = Cli::parse();
    let logged = match cli.command {
        // Its faults are meant, and their warnings would bury the scores.
        Some(Command::Sandbox(sandbox::Command::Verify(_))) => LevelFilter::OFF,
        _ => LevelFilter::WARN,
    };
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(logged)
        .with_target(false)
        .init();
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    // Steps give way to the threads that answer Feishu. Only Linux has a priority for each thread.
    #[cfg(target_os = "linux")]
    if matches!(cli.command, Some(Command::Serve(_))) {
        builder.on_thread_start(|| _ = rustix::process::setpriority_process(None, 10));
    }
    let runtime = builder.enable_all().build()?;
    let done = runtime.block_on(async {
        match cli.command.unwrap_or(Command::Demo(cli.demo)) {
            Command::Demo(args) => demo::play(args).await,
            Command::Run(args) => run::make(args).await,
            Command::Ask(args) => ask::answer(args).await,
            Command::Ids(args) => ids::list(args).await,
            Command::Revise(args) => revise::make(args).await,
            Command::Setup(args) => setup::set_up(*args).await,
            Command::Serve(args) => serve::serve(*args).await,
            Command::Task(args) => task::operate(args).await,
            Command::Backup(args) => backup::make(args).await,
            Command::Doctor(args) => doctor::examine(args).await,
            Command::RelayKey(args) => relay::show_key(&args),
            Command::Mcp(args) => mcp::serve(args).await,
            Command::Sandbox(command) => sandbox::run(command).await,
            Command::Explain(topic) => explain::answer(topic),
            Command::Completions { shell } => show_completions(shell),
        }
    });
    // Work that is cut short here goes on at the next start.
    runtime.shutdown_background();
    done
}
