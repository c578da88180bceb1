//! Gather: the talk that the request means, masked, screened and cut into chunks.

use domain::chat::Message;
use domain::guard::Audience;
use domain::guard::injection::{Verdict, screen};
use domain::task::Notice;

use super::Step;
use super::artifacts::{Chunk, Pack};
use crate::Result;
use crate::ports::HistoryQuery;

/// What one model call reads. The limit is the reply, which quotes much of it.
const CHUNK_MESSAGES: usize = 200;
const CHUNK_BYTES: usize = 24_000;
/// Messages that a chunk repeats from the one before, so that an answer keeps its question.
const OVERLAP: usize = 8;

impl Step<'_> {
    /// Returns the number of chunks.
    pub(super) async fn gather(&self) -> Result<usize> {
        Ok(self.artifacts.once(0, self.pack()).await?.chunks)
    }

    async fn pack(&self) -> Result<Pack> {
        let task = &self.task;
        let until = if task.attempt > 1 { self.ports.ledger.clock.now() } else { task.asked_at };
        let query = HistoryQuery {
            place: &task.place,
            window: task.request.window,
            asked_at: task.asked_at,
            until,
        };
        let history = self.ports.chat.history(&query).await?;
        let mut messages = history.messages;
        let texts =
            messages.iter_mut().flat_map(|message| [&mut message.sender, &mut message.text]);
        self.ports.vault.mask(&task.place.chat_id, texts.collect()).await?;

        let gathered = messages.len();
        messages.retain(|message| screen(&message.text).verdict != Verdict::Block);
        let notices = [
            self.ports.guard.is_none().then_some(Notice::NoModel),
            (messages.len() < gathered)
                .then(|| Notice::Withheld { messages: gathered - messages.len() }),
            (history.unread > 0).then_some(Notice::Unread { messages: history.unread }),
        ];
        let days = || messages.iter().filter_map(|message| Some(message.time?.date()));
        // Rules read any length in one pass, and see more that way.
        let chunks =
            if self.ports.guard.is_some() { chunks(&messages) } else { vec![&messages[..]] };
        for (number, chunk) in chunks.iter().enumerate() {
            self.artifacts.save(number, &Chunk(chunk.to_vec())).await?;
        }
        Ok(Pack {
            audience: Audience::Chat(task.place.chat_id.clone()),
            messages: messages.len(),
            chunks: chunks.len(),
            period: days().min().zip(days().max()),
            notices: notices.into_iter().flatten().collect(),
        })
    }
}

fn chunks(messages: &[Message]) -> Vec<&[Message]> {
    let mut chunks = Vec::new();
    let mut start = 0;
    while start < messages.len() {
        let mut bytes = 0;
        let fits = |message: &&Message| {
            bytes += message.text.len();
            bytes <= CHUNK_BYTES
        };
        let end =
            start + messages[start..].iter().take(CHUNK_MESSAGES).take_while(fits).count().max(1);
        let repeated = messages[..start]
            .iter()
            .rev()
            .take(OVERLAP)
            .take_while(|message| message.text.len() < CHUNK_BYTES / OVERLAP / 4);
        chunks.push(&messages[start - repeated.count()..end]);
        start = end;
    }
    chunks
}
