//! Assist: the small jobs that need a model or the files, and so cannot run in dispatch.

use domain::guard::Audience;
use domain::intent;
use domain::language::excerpt;
use domain::request::{Request, deliverables_in};
use domain::task::{Assessment, Event, State, Suggestion};

use super::{Step, delivered_files, prompts};
use crate::errand::Run;
use crate::outbox::Outbox;
use crate::ports::{Outgoing, Write};
use crate::room::as_messages;
use crate::wording::{Reply, Say};
use crate::{Error, Result};

const NAME_CHARS: usize = 60;

impl Step<'_> {
    pub(super) async fn assist(&self) -> Result<()> {
        if let Some(message) = &self.task.listens_to {
            return self.listen(message).await;
        }
        if self.task.takes_template {
            return self.adopt().await;
        }
        let execution = self.task.execution();
        if self.task.state == State::Noticed {
            let suggestion = self.consider().await?;
            self.commit(Event::Considered { execution, suggestion }).await
        } else {
            self.archive().await?;
            self.commit(Event::Archived { execution }).await
        }
    }

    pub(super) async fn end_errand(&self, writes: Vec<Write>) -> Result<()> {
        Run { ports: self.ports, task: &self.task }.end(writes).await
    }

    /// Judges the talk as it stands now, which may have withdrawn the wish.
    async fn consider(&self) -> Result<Option<Suggestion>> {
        let place = &self.task.place;
        let recent = self.ports.ledger.recent(&place.chat_id).await?;
        let talk = recent.within(place.thread_id.as_ref());
        let messages = as_messages(&talk);
        let Some(mut wish) = intent::judge(&messages).request else { return Ok(None) };
        let mut assessment: Option<Assessment> = None;
        if let Some(guard) = &self.ports.guard {
            let question = prompts::intent(&self.task.request, &messages)?;
            let audience = Audience::Chat(place.chat_id.clone());
            assessment = guard.ask(&self.task, &audience, question).await?;
            if assessment.is_none() {
                return Ok(None);
            }
        }
        let heard = talk[wish.message];
        // What the wish names outright comes before what it only implies.
        let named = deliverables_in(&heard.text);
        if !named.is_empty() && named.iter().all(|form| wish.deliverables.contains(form)) {
            wish.deliverables = named;
        }
        let mut request = Request::implied(&heard.text);
        request.apply_template(self.task.request.theme.look());
        let voiced = (heard.id != place.message_id).then(|| (heard.id.clone(), Box::new(request)));
        let suggestion = Suggestion::new(heard.sender_id.clone(), wish, assessment);
        Ok(suggestion.map(|suggestion| Suggestion { voiced, ..suggestion }))
    }

    async fn archive(&self) -> Result<()> {
        let (task, language) = (&self.task, self.task.request.language);
        let delivery =
            task.delivery.as_ref().ok_or_else(|| Error::fatal("nothing was delivered"))?;
        let files = delivered_files(&*self.ports.blobs, task).await?;
        let name = excerpt(task.name(), NAME_CHARS);
        let findings = Say::Findings(delivery).words(language);
        let summary =
            Reply::ArchiveSummary { name: &name, findings: &findings, files: files.len() }
                .words(language);
        let files = files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes));
        let files = files.chain(self.edited_files().await?).collect();
        let bytes = self.ports.renderer.archive(files).await?;

        let outbox = Outbox { store: &*self.ports.ledger.store, chat: &*self.ports.chat };
        outbox.send(task, "archive", Outgoing::File { name: format!("{name}.zip"), bytes }).await?;
        outbox.send(task, "archive-summary", Outgoing::Text(summary)).await
    }
}
