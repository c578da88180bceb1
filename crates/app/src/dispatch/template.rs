//! Setting and dropping a chat's template.

use domain::job::StepJob;
use domain::task::{Act, Event, Gap};

use super::commands;
use super::read::Turn;
use crate::Result;
use crate::chats::Chats;
use crate::context::Bot;
use crate::jobs::Adoption;
use crate::ports::Write;
use crate::tasks::Tasks;

/// How many uploads are remembered as templates.
const UPLOADS: usize = 20;

pub(super) async fn take_template(turn: &Turn<'_>) -> Result<Vec<Write>> {
    let db = &turn.bot.db;
    let mut writes = Tasks(db).opening(&crate::tasks::for_message(
        turn.message,
        "template",
        StepJob::AdoptTemplate,
        turn.language,
    ))?;
    // In private the upload opened a task that asks what to make of it, and this is the answer.
    let asking = turn.pending(|gap| *gap == Gap::Form).await?;
    if let Some(task) = asking.filter(|task| turn.message.private && task.sources.quoted.len() == 1)
    {
        let by = Tasks(db).actor(&task, turn.message.sender_id.clone()).await?;
        let cancelled = Event::Acted { by, turn: None, act: Act::Cancel };
        writes.extend(Tasks(db).decide(&task.id, &cancelled).await?.1.unwrap_or_default());
    }
    Ok(writes)
}

pub(super) async fn drop_template(turn: &Turn<'_>) -> Result<Vec<Write>> {
    commands::set(turn, |settings| {
        (settings.template, settings.template_at) = (None, turn.message.sent_at)
    })
    .await
}

pub(super) async fn adopt(bot: &Bot, adoption: Adoption) -> Result<Vec<Write>> {
    let mut settings = Chats(&bot.db).settings(&adoption.chat_id).await?;
    settings.template_uploads.insert(0, adoption.upload);
    settings.template_uploads.truncate(UPLOADS);
    // A later word may have come while the file was being read.
    if let Some(look) = adoption.look.filter(|_| adoption.asked_at >= settings.template_at) {
        (settings.template, settings.template_at) = (Some(*look), adoption.asked_at);
    }
    Ok(vec![settings.saved(&adoption.chat_id)])
}
