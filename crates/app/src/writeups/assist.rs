//! Checking an implied request, and archiving a task. Step jobs branch off earlier, in `steps`.

use domain::intent;
use domain::language::excerpt;
use domain::request::{Request, deliverables_in};
use domain::task::{Assessment, Event, State, Suggestion};

use super::artifacts::delivered_files;
use super::step::Step;
use super::{live_copy, prompts};
use crate::chats::{Chats, as_messages};
use crate::ports::Outgoing;
use crate::wording::{Reply, Say};
use crate::{Error, Result};

const NAME_CHARS: usize = 60;

pub(super) async fn assist(step: &Step<'_>) -> Result<()> {
    let execution = step.task.execution();
    if step.task.state == State::Noticed {
        let suggestion = consider(step).await?;
        step.commit(Event::Considered { execution, suggestion }).await
    } else {
        archive(step).await?;
        step.commit(Event::Archived { execution }).await
    }
}

/// Judges the conversation as it stands now, which may have withdrawn the implied request.
async fn consider(step: &Step<'_>) -> Result<Option<Suggestion>> {
    let place = &step.task.place;
    let recent = Chats(&step.services.db).recent(&place.chat_id).await?;
    let talk = recent.within(place.thread_id.as_ref());
    let messages = as_messages(&talk);
    let Some(mut implied) = intent::judge(&messages).request else { return Ok(None) };
    let mut assessment: Option<Assessment> = None;
    if let Some(guard) = &step.services.guard {
        let question = prompts::intent(&step.task.request, &messages)?;
        let audience = step.task.audience();
        assessment = guard.ask(&step.task, &audience, question).await?;
        if assessment.is_none() {
            return Ok(None);
        }
    }
    let heard = talk[implied.message];
    // What the implied request names outright comes before what it only implies.
    let named = deliverables_in(&heard.text);
    if !named.is_empty() && named.iter().all(|form| implied.deliverables.contains(form)) {
        implied.deliverables = named;
    }
    let mut request = Request::implied(&heard.text);
    request.apply_template(step.task.request.theme.look());
    let voiced = (heard.id != place.message_id).then(|| (heard.id.clone(), Box::new(request)));
    let suggestion = Suggestion::new(heard.sender_id.clone(), implied, assessment);
    Ok(suggestion.map(|suggestion| Suggestion { voiced, ..suggestion }))
}

async fn archive(step: &Step<'_>) -> Result<()> {
    let (task, language) = (&step.task, step.task.request.language);
    let delivery = task.delivery.as_ref().ok_or_else(|| Error::fatal("nothing was delivered"))?;
    let files = delivered_files(&*step.services.blobs, task).await?;
    let name = excerpt(task.name(), NAME_CHARS);
    let findings = Say::Findings(delivery).words(language);
    let summary = Reply::ArchiveSummary { name: &name, findings: &findings, files: files.len() }
        .words(language);
    let files = files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes));
    let files = files.chain(live_copy::edited_files(step).await?).collect();
    let bytes = step.services.renderer.archive(files).await?;

    let outbox = step.services.outbox();
    outbox.send(task, "archive", Outgoing::File { name: format!("{name}.zip"), bytes }).await?;
    outbox.send(task, "archive-summary", Outgoing::Text(summary)).await
}
