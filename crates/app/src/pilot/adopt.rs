//! Taking in the upload that someone wants as the chat's template.

use domain::content::look::{Look, Unfit};
use domain::language::excerpt;
use domain::material::Unreadable;
use domain::request::Window;

use super::Step;
use crate::jobs::{self, Work};
use crate::ports::{Carried, HistoryQuery, Upload};
use crate::template::{self, Adoption};
use crate::wording::Reply;
use crate::{Result, errand};

const NAME_CHARS: usize = 60;

impl Step<'_> {
    pub(super) async fn adopt(&self) -> Result<()> {
        let (task, language) = (&self.task, self.task.request.language);
        let (chat_id, now) = (&task.place.chat_id, self.ports.ledger.clock.now());
        let Some((message_id, upload)) = self.meant_upload().await? else {
            let words = Reply::Unfit(Unfit::Missing).words(language);
            return self.end_errand(vec![errand::answer(task, words, now)]).await;
        };
        let look = self.take(&message_id, &upload).await?;
        let mut name = upload.name.unwrap_or_default();
        self.ports.vault.mask(chat_id, vec![&mut name]).await?;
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
            jobs::enqueue(chat_id, &format!("{}#look", task.id), Work::Adopt(adoption), now, now);
        self.end_errand(vec![noted, errand::answer(task, words, now)]).await
    }

    /// The one that was replied to, or else the last deck sent lately.
    async fn meant_upload(&self) -> Result<Option<(String, Upload)>> {
        let task = &self.task;
        let query = HistoryQuery {
            place: &task.place,
            private: task.private,
            window: Some(Window::JustNow),
            asked_at: task.asked_at,
            until: task.asked_at,
            quoted: &task.sources.quoted,
            names: &Default::default(),
            spoken: &Default::default(),
        };
        let carried = self.ports.chat.history(&query).await?.carried;
        let first = |message: &Carried| {
            Some((message.message_id.clone(), message.uploads.first()?.clone()))
        };
        let uploads = || carried.iter().rev().filter_map(first);
        let is_deck = |upload: &Upload| {
            let name = upload.name.as_deref().unwrap_or_default().to_lowercase();
            [".pptx", ".potx", ".ppt"].iter().any(|ending| name.ends_with(ending))
        };
        let quoted = uploads().find(|(id, _)| task.sources.quoted.contains(id));
        Ok(quoted.or_else(|| uploads().find(|(_, upload)| is_deck(upload))))
    }

    async fn take(
        &self,
        message_id: &str,
        upload: &Upload,
    ) -> Result<std::result::Result<Look, Unfit>> {
        let Some(office) = self.ports.office.as_deref() else { return Ok(Err(Unfit::Unfetched)) };
        match office.download(message_id, upload).await? {
            Ok(bytes) => template::keep(&*self.ports.reader, &*self.ports.blobs, bytes).await,
            Err(Unreadable::TooLarge) => Ok(Err(Unfit::TooLarge)),
            Err(_) => Ok(Err(Unfit::Unfetched)),
        }
    }
}
