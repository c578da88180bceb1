//! Showing an answer as it comes. Each part is checked first, and the whole answer replaces them.

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use domain::chat::Place;
use domain::draft::{Answer, Corpus, Manner};
use domain::id::TaskId;
use domain::task::Delay;
use serde::{Deserialize, Serialize};

use super::{answer, cards};
use crate::Result;
use crate::card::Card;
use crate::context::{Bot, JobRun};
use crate::guard::Watcher;
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::store::task_item;

/// For as long as Feishu lets a card be changed.
pub(super) const CARD_LASTS: i64 = 14 * DAY;

#[derive(Serialize, Deserialize)]
pub(super) struct AnswerCard {
    /// `None` if the answer was taken back before it was sent.
    pub message_id: Option<String>,
    /// No later card may take its place.
    is_final: bool,
}

impl AnswerCard {
    pub fn saved(task: &TaskId, message_id: Option<String>, is_final: bool, now: i64) -> Write {
        let item = Item::new(card_key(task), &Self { message_id, is_final });
        item.expiring(now + CARD_LASTS).put(Expect::Anything)
    }
}

pub(super) fn card_key(task: &TaskId) -> Key {
    task_item(task, "answer-card")
}

pub(super) struct Stream<'a> {
    pub run: &'a JobRun<'a>,
    pub corpus: &'a Corpus,
    /// Set once any line has been shown.
    pub has_begun: &'a AtomicBool,
}

#[async_trait]
impl Watcher for Stream<'_> {
    fn is_patient(&self) -> bool {
        false
    }

    async fn written(&self, lines: &str) {
        // Some servers do not mark where reasoning begins, and it neither cites nor has a heading.
        let is_an_answer =
            |answer: &Answer| !answer.sources.is_empty() || answer.manner != Manner::Cited;
        let answer = Answer::check(lines, self.corpus)
            .filter(|answer| !answer.lines.is_empty() && is_an_answer(answer));
        let Some(card) = answer.map(|answer| cards::unfinished_card(self.run, &answer)) else {
            return;
        };
        self.has_begun.store(true, Ordering::Relaxed);
        let job = answer::answer_job(self.run, card, false);
        if let Err(error) = self.run.services.db.commit(vec![job]).await {
            tracing::warn!(task = %self.run.task.id, %error, "could not show the start of an answer");
        }
    }

    async fn delayed(&self, _: Option<Delay>) -> bool {
        true
    }
}

/// A hidden task's first card is sent, and each later one takes its place.
pub(crate) async fn show_answer(
    bot: &Bot,
    place: &Place,
    card: &Card,
    (task, is_whole): (&TaskId, bool),
    job_key: &str,
) -> Result<Vec<Write>> {
    let now = bot.db.now();
    let noted = |message_id| AnswerCard::saved(task, Some(message_id), is_whole, now);
    if let Some(shown) = bot.db.load::<AnswerCard>(&card_key(task)).await?.0 {
        let Some(id) = shown.message_id.filter(|_| !shown.is_final) else {
            return Ok(Vec::new());
        };
        match bot.chat.update_card(&id, card).await {
            Ok(()) => return Ok(vec![noted(id)]),
            Err(_) if !is_whole => return Ok(Vec::new()),
            Err(error) if error.is_passing() => return Err(error),
            Err(_) => {}
        }
    }
    let (id, sent) = bot.outbox().answer_by_card(place, card.clone(), job_key, now).await?;
    Ok(vec![sent, noted(id)])
}
