//! `larkpilot run`: the bot's own stages on a chat file and other sources.

use crate::chat_file::{ChatFile, Input};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use app::guard::AuditEntry;
use app::ports::{Blobs, Item};
use app::settings::TaskDefaults;
use app::tasks::Tasks;
use app::wording::Reply;
use domain::chat::Place;
use domain::content::{Deliverable, Format, Theme};
use domain::guard::injection::{Verdict, screen};
use domain::guard::personal::mask;
use domain::guard::rules::Point;
use domain::id::{PersonId, TaskId};
use domain::language::Language;
use domain::limits::SOURCE_BYTES;
use domain::request::{Request, deliverables_in};
use domain::task::Task;
use local::MemoryBlobs;
use tokio::sync::broadcast::Receiver;

use crate::bot::{Bot, Ground, make_folder};
use crate::progress;
use crate::settings::{ModelArgs, RuleArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// What to make, in Chinese or English: "整理成方案和8页PPT", "minutes and a diagram"
    #[arg(long, value_name = "TEXT", required_unless_present = "draft")]
    ask: Option<String>,
    /// A document, deck or diagram in Markdown to check and render; give it once for each
    #[arg(long, value_name = "FILE", conflicts_with = "digest")]
    draft: Vec<PathBuf>,
    /// A 16:9 PPTX or POTX whose master, fonts and colours the deck uses
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Make the deliverables only in these forms [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = ["md", "docx", "pptx", "pdf", "svg", "mmd"])]
    formats: Vec<String>,
    /// Make a digest of quotes, even if a model is set
    #[arg(long)]
    digest: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

pub async fn make(args: Args) -> Result<()> {
    let (mut task, blobs) = (task(&args)?, Arc::new(MemoryBlobs::default()));
    if !args.draft.is_empty() {
        hand_in(&args, &mut task, &*blobs).await?;
    }
    check_formats(&task.request)?;
    let extras = &task.request.extras;
    let is_outward = extras.stands_alone() || extras.topic.is_some() || !extras.links.is_empty();
    if args.input.is_empty() && !is_outward {
        let words = "give a <CHAT> file or --source FILE, or name a topic to research in --ask\n";
        clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, words).exit();
    }
    if let Some(path) = &args.template {
        task.request.theme = template(path, &task.request, &*blobs).await?;
    }
    let (bot, mut stream) = offline(args.input.read()?, blobs, &args.model, &args.rules).await?;
    // Before any tokens are spent on files that could not be written.
    make_folder(&args.out)?;

    ensure!(
        args.model.client(&bot.db)?.is_some()
            || task.request.deliverables.len() <= args.draft.len()
            || !task.drafted,
        "--ask names something that no --draft holds, and no model is set to write it"
    );
    Tasks(&bot.db).open(&task).await?;
    let ended = progress::follow(&bot.db, &mut stream, &task.id).await;

    write_audit(&bot, &task.id, &args.out.join("audit.jsonl")).await?;
    let task = ended?;
    progress::report_notices(&task);
    let given: Vec<_> = args.draft.iter().filter_map(|path| path.canonicalize().ok()).collect();
    crate::revise::write(&bot, &task, &args.out, |file| {
        file.canonicalize().is_ok_and(|file| given.contains(&file))
    })
    .await
}

/// A bot that keeps nothing, and the stream of its store.
pub async fn offline(
    chat: ChatFile,
    blobs: Arc<MemoryBlobs>,
    model: &ModelArgs,
    rules: &RuleArgs,
) -> Result<(Bot, Receiver<Item>)> {
    let policy = rules.policy()?;
    let ground = Ground::in_memory(blobs)?;
    let stream = ground.database.stream();
    let chat = Arc::new(chat);
    let bot =
        Bot::start(ground, chat, None, model, TaskDefaults { policy, ..TaskDefaults::default() });
    Ok((bot.await?, stream))
}

pub async fn write_audit(bot: &Bot, task: &TaskId, file: &Path) -> Result<()> {
    let audit = AuditEntry::of_task(&bot.db, task).await?;
    if !audit.is_empty() {
        let lines: serde_json::Result<String> =
            audit.iter().map(|entry| Ok(serde_json::to_string(entry)? + "\n")).collect();
        crate::output::replace(&[(file.to_owned(), lines?.into_bytes())])?;
    }
    Ok(())
}

/// A path that cannot be opened is the caller's slip, and stops the run before any work.
pub fn load(flag: &str, path: &Path) -> Result<Vec<u8>> {
    load_start(flag, path, SOURCE_BYTES as u64 + 1)
}

pub fn load_start(flag: &str, path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {flag} {}", path.display()))?;
    Ok(bytes)
}

async fn template(path: &Path, request: &Request, blobs: &dyn Blobs) -> Result<Theme> {
    ensure!(
        request.deliverables.contains(&Deliverable::Deck),
        "--template is for a deck, and --ask names none"
    );
    match app::writeups::keep_template(&ingest::ChildReader, blobs, load("--template", path)?)
        .await?
    {
        Ok(look) => Ok(Theme::Own(look)),
        Err(why) => bail!("{}: {}", path.display(), Reply::Unfit(why).words(Language::En)),
    }
}

/// The words of `--ask`, screened and masked.
pub fn cleared(ask: &str, example: &str, rules: &RuleArgs) -> Result<String> {
    let (rules, mut ask) = (rules.policy()?.rules, ask.to_owned());
    ensure!(rules.hook(Point::BeforeReply, [&mut ask]), "a hook in LARKPILOT_HOOKS vetoes --ask");
    ensure!(!rules.denies(&ask), "--ask holds something that LARKPILOT_DENY lists");
    ensure!(!ask.trim().is_empty(), "--ask is empty; say what you want, as in --ask {example}");
    ensure!(
        screen(&ask).verdict != Verdict::Block,
        "--ask tries to rewrite the bot's rules; just say what to make"
    );
    Ok(mask(ask.trim()))
}

fn task(args: &Args) -> Result<Task> {
    let ask = args
        .ask
        .as_deref()
        .map(|ask| cleared(ask, "\"a plan and a deck\"", &args.rules))
        .transpose()?;
    let request = Request {
        extensions: args.formats.clone(),
        into_folder: true,
        ..Request::parse(&ask.unwrap_or_default())
    };
    let now = jiff::Timestamp::now().as_millisecond();
    let place = Place { chat_id: "file".into(), message_id: format!("run-{now}"), thread_id: None };
    let task =
        Task::new(app::store::task_id(&place.message_id), PersonId::default(), place, request, now);
    Ok(Task { unattended: true, quotes_only: args.digest, ..task })
}

/// A deliverable that `--ask` names, and no draft holds, is the model's to write.
async fn hand_in(args: &Args, task: &mut Task, blobs: &dyn Blobs) -> Result<()> {
    let read = |path: &PathBuf| {
        String::from_utf8(load("--draft", path)?)
            .with_context(|| format!("--draft {} is not UTF-8 text", path.display()))
    };
    let drafts = args.draft.iter().map(read).collect::<Result<_>>()?;
    app::writeups::attach_drafts(blobs, task, drafts)
        .await
        .map_err(|error| anyhow!(progress::explained(&error.into_failure())))?;
    let deliverables = &mut task.request.deliverables;
    deliverables.extend(deliverables_in(&task.request.text));
    deliverables.sort();
    deliverables.dedup();
    Ok(())
}

fn check_formats(request: &Request) -> Result<()> {
    let made: Vec<_> = request.formats().into_iter().filter_map(Format::deliverable).collect();
    for deliverable in &request.deliverables {
        ensure!(
            made.contains(deliverable),
            "--formats leaves no file for the {}",
            format!("{deliverable:?}").to_lowercase()
        );
    }
    Ok(())
}
