//! Setting and dropping a chat's template.

use domain::task::{Act, Event, Gap};

use super::Dispatcher;
use super::read::Turn;
use crate::Result;
use crate::ports::Write;
use crate::template::{self, Adoption};

/// How many uploads are remembered as templates.
const UPLOADS: usize = 20;

impl Turn<'_> {
    pub async fn take_template(&self) -> Result<Vec<Write>> {
        let ledger = &self.bot.ledger;
        let mut writes = ledger.opening(&template::adopter(self.message, self.language))?;
        // In private the upload opened a task that asks what to make of it, and this is the answer.
        let asking = self.pending(|gap| *gap == Gap::Form).await?;
        if let Some(task) =
            asking.filter(|task| self.message.private && task.sources.quoted.len() == 1)
        {
            let by = ledger.actor(&task, self.message.sender_id.clone()).await?;
            let cancelled = Event::Acted { by, turn: None, act: Act::Cancel };
            writes.extend(ledger.decision(&task.id, &cancelled).await?.1.unwrap_or_default());
        }
        Ok(writes)
    }

    pub async fn drop_template(&self) -> Result<Vec<Write>> {
        self.set(|room| (room.template, room.template_at) = (None, self.message.sent_at)).await
    }
}

impl Dispatcher {
    pub(super) async fn adopt(&self, adoption: Adoption) -> Result<Vec<Write>> {
        let mut room = self.ledger.room(&adoption.chat_id).await?;
        room.template_uploads.insert(0, adoption.upload);
        room.template_uploads.truncate(UPLOADS);
        // A later word may have come while the file was being read.
        if let Some(look) = adoption.look.filter(|_| adoption.asked_at >= room.template_at) {
            (room.template, room.template_at) = (Some(*look), adoption.asked_at);
        }
        Ok(vec![room.saved(&adoption.chat_id)])
    }
}
