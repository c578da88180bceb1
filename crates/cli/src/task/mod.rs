//! `larkpilot task`: the operator's console. It works beside a running bot, which takes up its changes.

mod stack;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use app::operator::{Answer, Request};
use app::ports::SystemClock;
use app::store::Db;
use app::tasks::LogEntry;
use app::wording::Label;
use domain::guard::injection::{Verdict, screen};
use domain::guard::personal;
use domain::id::TaskId;
use domain::language::{Language, excerpt};
use domain::limits::ADDITION_CHARS;
use domain::task::{Act, Task};
use jiff::Timestamp;
use local::DataFolder;
use serde_json::json;

use crate::progress;

const NAME_CHARS: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// The bot's data folder
    #[arg(long, global = true, value_name = "DIR", default_value = ".larkpilot/data")]
    data: PathBuf,
    /// A stack on AWS, in place of the folder. It needs the AWS CLI, and the right to invoke the stack's dispatch
    #[arg(long, global = true, value_name = "NAME", conflicts_with = "data")]
    stack: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List tasks, newest first
    List {
        /// Only those that have failed or wait for someone, and are not acknowledged
        #[arg(long)]
        attention: bool,
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
    },
    /// Show a task and its log
    Show { id: TaskId },
    /// Add material. A task that has started reads everything again
    Append { id: TaskId, text: String },
    /// Pause a running task
    Interrupt {
        id: TaskId,
        /// End it for good instead
        #[arg(long)]
        cancel: bool,
    },
    /// Go on with a failed or paused task
    Retry {
        id: TaskId,
        /// Give up on a failing model, and make a digest of quotes
        #[arg(long)]
        digest: bool,
    },
    /// Mark a task as seen, until its state next changes
    Ack { id: TaskId },
}

fn time(at: i64) -> String {
    Timestamp::from_millisecond(at).map(|at| format!("{at:.0}")).unwrap_or_default()
}

/// People's words must not move the cursor or recolour the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn line(task: &Task) -> String {
    let state = json!(task.state);
    let mark = if task.needs_attention() { '!' } else { ' ' };
    let name = printable(&excerpt(task.name(), NAME_CHARS));
    format!(
        "{} {mark} {:<16} {}  {name}",
        task.id,
        state.as_str().unwrap_or_default(),
        time(task.asked_at)
    )
}

async fn ask(args: &Args, request: Request) -> Result<Answer> {
    match &args.stack {
        Some(name) => stack::ask(name, &request).await,
        None => {
            let db = Db::new(Arc::new(DataFolder::visit(&args.data)?), Arc::new(SystemClock));
            Ok(app::operator::answer(&db, request).await?)
        }
    }
}

async fn ask_about_one(args: &Args, request: Request) -> Result<(Task, Vec<LogEntry>)> {
    let Answer { mut tasks, log } = ask(args, request).await?;
    Ok((tasks.pop().context("the answer has no task")?, log))
}

pub async fn operate(args: Args) -> Result<()> {
    let (id, act) = match &args.action {
        &Action::List { attention, limit } => {
            let tasks = ask(&args, Request::List { attention, limit }).await?.tasks;
            if args.json {
                show!("{:#}", json!(tasks));
            } else if tasks.is_empty() {
                note!("No tasks.");
            } else {
                tasks.iter().for_each(|task| show!("{}", line(task)));
            }
            return Ok(());
        }
        Action::Show { id } => {
            let (task, log) = ask_about_one(&args, Request::Show { id: id.clone() }).await?;
            describe(&task, log, args.json);
            return Ok(());
        }
        Action::Append { id, text } => (id, Act::Add(material(text)?)),
        Action::Interrupt { id, cancel } => (id, if *cancel { Act::Cancel } else { Act::Pause }),
        Action::Retry { id, digest } => (id, if *digest { Act::Digest } else { Act::Resume }),
        Action::Ack { id } => (id, Act::Acknowledge),
    };
    let (before, _) = ask_about_one(&args, Request::Show { id: id.clone() }).await?;
    let acted = ask_about_one(&args, Request::Act { id: id.clone(), act }).await;
    let (task, _) = acted.with_context(|| line(&before))?;
    show!("{}", if args.json { format!("{:#}", json!(task)) } else { line(&task) });
    Ok(())
}

fn material(text: &str) -> Result<String> {
    ensure!(
        text.chars().count() <= ADDITION_CHARS,
        "the text is over the limit of {ADDITION_CHARS} characters"
    );
    ensure!(screen(text).verdict != Verdict::Block, "the text tries to rewrite the bot's rules");
    Ok(personal::redact(text))
}

fn describe(task: &Task, log: Vec<LogEntry>, as_json: bool) {
    if as_json {
        show!("{:#}", json!({"task": task, "log": log}));
        return;
    }
    show!("{}", line(task));
    show!("State    {}", Label::Title(task).words(Language::En));
    show!("Request  {}", printable(&task.request.text));
    show!("Owner    {} in {}", task.owner, task.place.chat_id);
    for link in task.delivery.iter().flat_map(|delivery| &delivery.links) {
        show!("Link     {}", printable(&link.url));
    }
    for entry in log {
        if let Some(line) = progress::line(&entry.event) {
            show!("  {} {}", time(entry.at), printable(&line));
        }
    }
}
