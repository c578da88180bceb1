//! Having a model read a picture. Nothing can be masked on the way out, so the reply is masked
//! before it is kept.

use domain::task::Task;
use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::from_json;
use super::watcher::CardWatcher;
use super::{Guard, Question};
use crate::Result;
use crate::store::{decode, encode};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Transcript {
    markdown: String,
}

impl Guard {
    pub(crate) fn reads_pictures(&self) -> bool {
        self.model.picture_model().is_some()
    }

    /// The picture's words as Markdown, saved like any reply. `None` with no usable one.
    pub(crate) async fn transcribe(
        &self,
        task: &Task,
        question: Question,
    ) -> Result<Option<String>> {
        let Some(model) = self.model.picture_model() else { return Ok(None) };
        let asking = self.clear(task, model, question).await?;
        let path = asking.reply_path(task);
        if let Some(saved) = self.blobs.get(&path).await? {
            return decode(&saved).map(Some);
        }
        let card = CardWatcher { db: &self.db, task };
        let watcher = card.if_working();
        let Some((_, Transcript { mut markdown })) =
            self.call_twice(task, &*self.model, asking, watcher, from_json).await?
        else {
            return Ok(None);
        };
        self.vault.mask(&task.place.chat_id, vec![&mut markdown]).await?;
        self.blobs.put(&path, encode(&markdown).into_bytes()).await?;
        Ok(Some(markdown))
    }
}
