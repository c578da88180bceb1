//! What a task read: the masked messages of its chat and the excerpts of its sources.

use std::collections::HashSet;

use domain::chat::{Message, around};
use domain::material::Excerpt;
use domain::task::{Basis, Version};

use super::artifacts::{Artifacts, Chunk, Gathered, Slot};
use super::reader::TaskReader;
use crate::Result;
use crate::chats::recalls_of;

impl TaskReader<'_> {
    /// Each message once and in order, less those since recalled, erased or past the retention.
    /// A long source is several excerpts of one name. Both are empty before Gather.
    pub async fn material(&self) -> Result<(Vec<Message>, Vec<Excerpt>)> {
        for basis in self.bases() {
            let Some(gathered) = Artifacts::at(self.blobs, &basis).find_gathered().await? else {
                continue;
            };
            let holder = Artifacts::at(self.blobs, gathered.held_by.as_ref().unwrap_or(&basis));
            let (mut messages, excerpts) = read(&holder, gathered.chunks).await?;
            // An older pack does not say where it was copied from, so the search goes on.
            if gathered.held_by.is_some() || !messages.is_empty() || !excerpts.is_empty() {
                let recalled = self.recalls().await?;
                messages.retain(|message| !recalled.contains(&message.id));
                return Ok((messages, excerpts));
            }
        }
        Ok((Vec::new(), Vec::new()))
    }

    /// A message among its neighbours, or nothing if it is gone. For a pack from before recalls were
    /// recorded it is nothing too, since any of its messages may have been recalled.
    pub(crate) async fn neighbourhood(&self, message_id: &str) -> Result<Vec<Message>> {
        for basis in self.bases() {
            match Artifacts::at(self.blobs, &basis).find_gathered().await? {
                Some(Gathered { held_by: None, .. }) => return Ok(Vec::new()),
                Some(_) => break,
                None => {}
            }
        }
        let (messages, _) = self.material().await?;
        let position = messages.iter().position(|message| message.id == message_id);
        Ok(position.map(|at| messages[around(at, messages.len())].to_vec()).unwrap_or_default())
    }

    /// The attempts that may hold a pack, newest first.
    fn bases(&self) -> Vec<Basis> {
        let task = self.task;
        let delivered = task.versions.iter().rev().map(|&Version { revision, attempt, .. }| {
            Basis { task: task.id.clone(), revision, attempt }
        });
        [task.basis()].into_iter().chain(delivered).chain(task.sources.inherited.clone()).collect()
    }

    pub(super) async fn recalls(&self) -> Result<HashSet<String>> {
        let group = self.task.sources.group.as_ref().map(|group| &group.id);
        let mut ids = HashSet::new();
        for chat_id in [Some(&self.task.place.chat_id), group].into_iter().flatten() {
            let items = self.db.list(&recalls_of(chat_id), "", usize::MAX).await?;
            ids.extend(items.into_iter().map(|item| item.key.sort));
        }
        Ok(ids)
    }
}

async fn read(holder: &Artifacts<'_>, chunks: usize) -> Result<(Vec<Message>, Vec<Excerpt>)> {
    let (mut messages, mut excerpts) = (Vec::<Message>::new(), Vec::new());
    for number in 0..chunks {
        match holder.find(Slot::nth(number)).await? {
            Some(Chunk(more)) => messages.extend(more),
            None => excerpts.extend(holder.find::<Excerpt>(Slot::nth(number)).await?),
        }
    }
    // A chunk repeats the end of the one before.
    let mut seen = HashSet::new();
    messages.retain(|message| seen.insert(message.id.clone()));
    Ok((messages, excerpts))
}
