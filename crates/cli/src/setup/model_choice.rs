//! Choosing a model, and proving it with a short write-up.

use std::sync::Arc;

use anyhow::{Context, Result};
use app::settings::Source;
use app::tasks::Tasks;
use domain::chat::Place;
use domain::id::PersonId;
use domain::request::Request;
use domain::task::{Addition, Task};
use model::Provider;

use super::{env_file, prompt};
use crate::chat_file::ChatFile;
use crate::run::offline;
use crate::settings::{ModelArgs, RuleArgs};
use crate::{doctor, progress};

const MODEL: &str = "LARKPILOT_MODEL";
const REQUEST: &str = "整理成简短的纪要";
const TALK: [&str; 3] =
    ["上线日期定在11月15日", "支付对接延期了，上线日期改到11月22日", "复购率目标25%"];

pub async fn choose(args: &mut ModelArgs) -> Result<()> {
    if Source(&|name| args.get(name)).optional(MODEL).is_none() {
        ask(args)?;
    }
    let unsaved = "the model was not saved; run `larkpilot setup` again once that is fixed";
    // A write-up waits out an outage for minutes, so one short call goes first.
    let Some(name) = doctor::probe_model(args).await.context(unsaved)? else {
        show!(
            "skip  Model: with none, results are digests of quotes; add one with --model-provider and --model"
        );
        return Ok(());
    };
    note!("Trying {name} on a short chat");
    let task = write_up(args).await.context(unsaved)?;
    progress::report_notices(&task);
    env_file::save(ModelArgs::NAMES, |name| args.get(name))?;
    show!(
        "ok    Model: {name} wrote “{}”, and .env has its settings",
        task.name().replace(char::is_control, " ")
    );
    Ok(())
}

fn ask(args: &mut ModelArgs) -> Result<()> {
    let question = format!(
        "A model provider ({}) or its URL, or Enter for none",
        Provider::names().join(", ")
    );
    let Some(provider) = prompt::line(&question)? else { return Ok(()) };
    args.set(
        if provider.contains("://") { "LARKPILOT_MODEL_URL" } else { "LARKPILOT_MODEL_PROVIDER" },
        provider,
    );
    args.set(MODEL, prompt::line("The model's name there")?.unwrap_or_default());
    if let Some(key) = prompt::secret("Its API key, or Enter for none")? {
        args.set("LARKPILOT_MODEL_KEY", key);
    }
    Ok(())
}

async fn write_up(args: &ModelArgs) -> Result<Task> {
    let (bot, mut stream) =
        offline(ChatFile::default(), Arc::default(), args, &RuleArgs::default()).await?;
    let now = bot.db.now();
    let place = Place { chat_id: "file".into(), message_id: "setup".into(), thread_id: None };
    let request =
        Request { extensions: vec!["md".into()], into_folder: true, ..Request::parse(REQUEST) };
    let mut task =
        Task::new(app::store::task_id(&place.message_id), PersonId::default(), place, request, now);
    task.sources.additions =
        TALK.map(|text| Addition { by: PersonId::default(), at: now, text: text.into() }).into();
    task.unattended = true;
    Tasks(&bot.db).open(&task).await?;
    progress::follow(&bot.db, &mut stream, &task.id).await
}
