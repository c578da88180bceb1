//! `larkpilot revise`: a new version of what `run` wrote into a folder.

use crate::chat_file::ChatFile;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use app::store::{decode_file, encode};
use app::tasks::Tasks;
use app::wording::Revision;
use app::writeups::{Bundle, TaskReader};
use domain::language::Language;
use domain::task::{Act, Task};

use crate::bot::{Bot, make_folder};
use crate::settings::{ModelArgs, RuleArgs};
use crate::{progress, run};

/// Beside the deliverables: the task, its facts and its versions.
const KEPT: &str = ".larkpilot-task.json";

#[derive(clap::Args)]
pub struct Args {
    /// A folder that `run` or `revise` wrote
    folder: PathBuf,
    /// What to change: "上线日期改到12月1日", "delete slide 3"
    #[arg(long, value_name = "TEXT", required_unless_present = "undo")]
    ask: Option<String>,
    /// The picture that the change speaks of: --ask "put this picture on slide 3"
    #[arg(long, value_name = "FILE", requires = "ask")]
    picture: Vec<PathBuf>,
    /// Take the last change back
    #[arg(long, conflicts_with = "ask")]
    undo: bool,
    /// The folder to write into [default: the same]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

pub async fn make(args: Args) -> Result<()> {
    let kept = args.folder.join(KEPT);
    let bytes = std::fs::read(&kept)
        .with_context(|| format!("cannot read {}, which `run` writes", kept.display()))?;
    let bundle: Bundle =
        decode_file(KEPT, &bytes).with_context(|| format!("cannot read {}", kept.display()))?;
    let out = args.out.as_ref().unwrap_or(&args.folder);
    if let Some(name) = bundle.altered(|name| std::fs::read(out.join(name)).ok()) {
        bail!(
            "{} is not as LarkPilot wrote it, and would be lost; give --out",
            out.join(name).display()
        );
    }
    let act = match &args.ask {
        Some(ask) => {
            // As it would be typed in a chat.
            let ask = ask.trim().trim_start_matches("/revise");
            let ask = run::cleared(ask, "\"delete slide 3\"", &args.rules)?;
            ensure!(
                !bundle.task.request.asks_for_another_language(&ask),
                "another language means reading the chat again; ask `run` for it"
            );
            Act::Revise(ask)
        }
        None => Act::Undo,
    };
    let (bot, mut stream) = run::offline(
        ChatFile::of_files("--picture", &args.picture)?,
        Default::default(),
        &args.model,
        &args.rules,
    )
    .await?;
    make_folder(out)?;
    bundle.unpack(&bot.db, &*bot.blobs).await?;
    Tasks(&bot.db).operate(&bundle.task.id, act).await?;
    let ended = progress::follow(&bot.db, &mut stream, &bundle.task.id).await;
    run::write_audit(
        &bot,
        &bundle.task.id,
        &out.join(format!("audit-{}.jsonl", bundle.task.revision + 1)),
    )
    .await?;
    let task = ended?;
    if let Some(why) = app::writeups::fruitless(&task, Language::En) {
        bail!(why);
    }
    for change in task.delivery.iter().flat_map(|delivery| &delivery.changes) {
        let words = |what: Revision| what.words(Language::En);
        note!(
            "Changed  {}: {}",
            words(Revision::Spot(&change.spot)),
            words(Revision::Difference(change))
        );
    }
    if let Some(more) =
        task.delivery.as_ref().map(|done| done.more_changes).filter(|more| *more > 0)
    {
        note!("         {}", Revision::MoreChanges(more).words(Language::En));
    }
    progress::report_notices(&task);
    let is_edited = |file: &Path| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        std::fs::read(file).is_ok_and(|bytes| !bundle.is_as_written(&name, &bytes))
    };
    write(&bot, &task, out, is_edited).await
}

/// The files, their drafts, and what a later `revise` needs. A draft that `is_theirs` is left as it is.
pub async fn write(
    bot: &Bot,
    task: &Task,
    folder: &Path,
    is_theirs: impl Fn(&Path) -> bool,
) -> Result<()> {
    let reader = TaskReader { db: &bot.db, blobs: &*bot.blobs, chat: &ChatFile::default(), task };
    let mut drafts = app::writeups::as_drafts(&reader).await?;
    drafts.retain(|(name, _)| !is_theirs(&folder.join(name)));
    // The bundle holds the whole chat, so it is gone before the files are read.
    let kept = {
        let mut bundle = Bundle::of(&*bot.blobs, task).await?;
        drafts.iter().for_each(|(name, markdown)| bundle.wrote(name, markdown.as_bytes()));
        encode(&bundle).into_bytes()
    };
    let mut files = bot.files(task, folder).await?;
    files.extend(drafts.into_iter().map(|(name, text)| (folder.join(name), text.into_bytes())));
    let listed = files.len();
    files.push((folder.join(KEPT), kept));
    crate::output::replace(&files)?;
    for (file, _) in &files[..listed] {
        show!("{}", file.display());
    }
    Ok(())
}
