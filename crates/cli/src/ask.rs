//! `larkpilot ask`: the bot's answer to a question about a chat file.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use app::card::{Card, Part};
use app::ports::Outgoing;
use app::tasks::Tasks;
use domain::chat::Place;
use domain::id::PersonId;
use domain::job::Opening;
use domain::task::Task;
use tokio::sync::mpsc;

use crate::chat_file::Input;
use crate::run;
use crate::settings::{ModelArgs, RuleArgs};

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// In Chinese or English: "上线定在哪天？", "What did I miss?"
    question: String,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

pub async fn answer(args: Args) -> Result<()> {
    anyhow::ensure!(
        !args.input.is_empty(),
        "give a <CHAT> file or --source FILE before the question"
    );
    anyhow::ensure!(!args.question.trim().is_empty(), "the question is empty");
    let question = run::cleared(&args.question, "\"When is the launch?\"", &args.rules)?;
    let (mut chat, (sender, mut replies)) = (args.input.read()?, mpsc::unbounded_channel());
    chat.replies = Some(sender);
    let (bot, _) = run::offline(chat, Arc::default(), &args.model, &args.rules).await?;
    let now = jiff::Timestamp::now().as_millisecond();
    let place = Place { chat_id: "file".into(), message_id: format!("ask-{now}"), thread_id: None };
    let task = app::assistant::conversation_task(
        place,
        &PersonId::default(),
        &question,
        Opening::Answer,
        now,
    );
    Tasks(&bot.db).open(&Task { unattended: true, private: false, ..task }).await?;
    match replies.recv().await.context("no answer came")? {
        Outgoing::Card(card) => print(&card),
        Outgoing::Text(why) => bail!(why),
        _ => bail!("no answer came"),
    }
    Ok(())
}

/// The answer and its sources go to standard output, and notes on it to standard error.
fn print(card: &Card) {
    for part in &card.parts {
        match part {
            Part::Text(words) => show!("{words}"),
            Part::Note(words) => note!("{words}"),
            Part::Panel { parts, .. } => {
                show!("");
                for source in parts {
                    if let Part::Cited { text, .. } = source {
                        show!("{text}");
                    }
                }
            }
            _ => {}
        }
    }
}
