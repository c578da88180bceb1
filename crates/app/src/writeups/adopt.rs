//! Taking in the upload that someone wants as the chat's template.

use domain::content::look::{Look, Unfit};
use domain::language::excerpt;
use domain::material::Unreadable;
use domain::request::Window;

use super::template;
use crate::context::JobRun;
use crate::jobs::{self, Adoption, Job};
use crate::ports::{Carried, HistoryQuery, Upload};
use crate::wording::Reply;
use crate::{Result, tasks};

const NAME_CHARS: usize = 60;

pub(crate) async fn adopt(run: &JobRun<'_>) -> Result<()> {
    let (task, language) = (run.task, run.task.request.language);
    let (chat_id, now) = (&task.place.chat_id, run.services.db.now());
    let Some((message_id, upload)) = meant_upload(run).await? else {
        let words = Reply::Unfit(Unfit::Missing).words(language);
        return run.end(vec![tasks::reply_job(task, words, now)]).await;
    };
    let look = take(run, &message_id, &upload).await?;
    let mut name = upload.name.unwrap_or_default();
    run.services.vault.mask(chat_id, vec![&mut name]).await?;
    let words = match look {
        Ok(_) => Reply::Adopted(&excerpt(&name, NAME_CHARS)).words(language),
        Err(why) => Reply::Unfit(why).words(language),
    };
    let adoption = Adoption {
        chat_id: chat_id.clone(),
        upload: message_id,
        look: look.ok().map(Box::new),
        asked_at: task.asked_at,
    };
    let noted =
        jobs::enqueue(chat_id, &format!("{}#look", task.id), Job::Adopt(adoption), now, now);
    run.end(vec![noted, tasks::reply_job(task, words, now)]).await
}

/// The one that was replied to, or else the last deck sent lately.
async fn meant_upload(run: &JobRun<'_>) -> Result<Option<(String, Upload)>> {
    let task = run.task;
    let query = HistoryQuery {
        quoted: &task.sources.quoted,
        ..HistoryQuery::until(&task.place, task.private, Window::JustNow, task.asked_at)
    };
    let carried = run.services.chat.history(&query).await?.carried;
    let first =
        |message: &Carried| Some((message.message_id.clone(), message.uploads.first()?.clone()));
    let uploads = || carried.iter().rev().filter_map(first);
    let is_deck = |upload: &Upload| {
        let name = upload.name.as_deref().unwrap_or_default().to_lowercase();
        [".pptx", ".potx", ".ppt"].iter().any(|ending| name.ends_with(ending))
    };
    let quoted = uploads().find(|(id, _)| task.sources.quoted.contains(id));
    Ok(quoted.or_else(|| uploads().find(|(_, upload)| is_deck(upload))))
}

async fn take(
    run: &JobRun<'_>,
    message_id: &str,
    upload: &Upload,
) -> Result<std::result::Result<Look, Unfit>> {
    let Some(office) = run.services.office.as_deref() else { return Ok(Err(Unfit::Unfetched)) };
    match office.download(message_id, upload).await? {
        Ok(bytes) => {
            template::keep_template(&*run.services.reader, &*run.services.blobs, bytes).await
        }
        Err(Unreadable::TooLarge) => Ok(Err(Unfit::TooLarge)),
        Err(_) => Ok(Err(Unfit::Unfetched)),
    }
}
