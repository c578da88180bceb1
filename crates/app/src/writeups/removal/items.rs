//! A task's state, log, watch and cards, less what goes.

use domain::revise::{Erasure, Watch};
use domain::task::{Act, Answers, Change, Event, Task};
use serde_json::Value;

use super::Removal;
use super::records::{without_copies, without_echoes};
use super::survey::Survey;
use crate::chats::{self, Chats};
use crate::ports::{Item, Write};
use crate::store::{EVENT, memory_item, task_item, task_key, until_unraced};
use crate::tasks::{Followers, LogEntry, Tasks};
use crate::writeups::card;
use crate::writeups::summary::next_steps;
use crate::{Error, Result, guard};

/// How many of the owner's hidden tasks may have judged later messages for this task within a day.
const HIDDEN_TASKS: usize = 50;

/// Leaves each in its place, since additions and rulings are cited by position.
fn blank_acts(task: &mut Task, survey: &Survey) {
    let goes = |at: &i64| survey.acts.contains(at);
    for addition in task.sources.additions.iter_mut().filter(|addition| goes(&addition.at)) {
        addition.text.clear();
    }
    for ruling in task.decisions.rulings.iter_mut().filter(|ruling| goes(&ruling.at)) {
        ruling.value.take_if(|value| !ruling.sides.contains(value));
    }
    task.changes.queue.retain(|change| !matches!(change, Change::Words(said) if goes(&said.at)));
    if survey.takes_request {
        task.request.text.clear();
        task.request.extras.topic = None;
    }
    // A question must not offer a side that has gone.
    if let Some(preview) = &mut task.preview {
        for dispute in &mut preview.disputes {
            dispute.sides.retain(|side| !survey.loss.is_copied_in(&side.quote));
        }
        preview.disputes.retain(|dispute| dispute.sides.len() > 1);
    }
    task.last_delivered.iter_mut().for_each(|delivered| blank_acts(delivered, survey));
}

fn blank(act: &mut Act) {
    match act {
        Act::Confirm(answers) => *answers = Answers::default(),
        Act::Proceed { choices, .. } => choices.clear(),
        Act::Add(words) | Act::Revise(words) | Act::Rule { value: words, .. } => words.clear(),
        _ => {}
    }
}

impl Removal<'_> {
    async fn items(&self, prefix: &str) -> Result<Vec<Item>> {
        self.services.db.list(&task_item(&self.task.id, "").partition, prefix, usize::MAX).await
    }

    /// `changed` is whether a version has.
    pub(super) async fn in_items(&self, survey: &Survey, changed: bool) -> Result<()> {
        let (db, loss, mut writes) = (&self.services.db, &survey.loss, Vec::new());
        for item in self.items(EVENT).await? {
            let old: LogEntry = item.value()?;
            let mut new = without_echoes(&old, loss)?;
            match &mut new.event {
                Event::Acted { act, .. } if survey.acts.contains(&old.at) => blank(act),
                Event::Considered { suggestion, .. } if survey.takes_request => *suggestion = None,
                _ => {}
            }
            writes.extend((new.event != old.event).then(|| item.replaced_by(&new)));
        }
        if let Some(item) = db.get(&memory_item(&self.task.scope(), "skills")).await? {
            let (old, mut new): (Value, Value) = (item.value()?, item.value()?);
            let precedents = new["precedents"].as_array_mut().into_iter().flatten();
            for own in precedents.filter(|precedent| precedent["task"] == *self.task.id) {
                *own = without_echoes(&*own, loss)?;
                if survey.takes_request {
                    own["request"] = "".into();
                }
            }
            writes.extend((new != old).then(|| item.replaced_by(&new)));
        }
        let spoken = Chats(db).spoken(&self.task.place.chat_id).await?.into_keys();
        let spoken = spoken.filter(|id| loss.takes_id(id));
        writes.extend(
            spoken.map(|id| Write::delete(chats::spoken_key(&self.task.place.chat_id, &id))),
        );
        db.commit_all(writes).await?;
        for job in Tasks(db).audited_jobs(&self.task.owner, HIDDEN_TASKS).await? {
            guard::drop_replies(db, &job).await?;
        }
        until_unraced(|| self.in_state(survey, changed)).await?;
        if changed {
            let outbox = self.services.outbox();
            card::blank_earlier_cards(&outbox, self.task).await?;
        }
        Ok(())
    }

    async fn in_state(&self, survey: &Survey, changed: bool) -> Result<()> {
        let db = &self.services.db;
        let (old, expect) = db.load::<Task>(&task_key(&self.task.id)).await?;
        // A run that began meanwhile has read the old words, so the mark must stay for it.
        let is_as_it_was =
            |task: &Task| !task.state.is_running() && task.basis() == self.task.basis();
        let old = old.filter(is_as_it_was).ok_or(Error::Stale)?;
        let mut new = old.clone();
        blank_acts(&mut new, survey);
        let mut new = without_echoes(&new, &survey.loss)?;
        let mut writes = Vec::new();
        if let Some((brief, content)) = self.reader().latest().await?.filter(|_| changed) {
            writes.extend(Followers(db).watching(&new, &Watch::of(&brief, &content)).await?);
            let today = self.services.policy.day(db.now());
            if let Some(preview) = new
                .preview
                .as_mut()
                .filter(|own| Some(&own.title) != old.preview.as_ref().map(|was| &was.title))
            {
                preview.title.clone_from(&content.title);
            }
            if let Some(delivery) = &mut new.delivery {
                delivery.title = Some(content.title);
                (delivery.next_steps, delivery.disputes) =
                    (next_steps(&brief, Some(today)), brief.disputes().count());
            }
        } else if new == old {
            return Ok(());
        }
        // A click names a dispute by its place on the card.
        let disputes = |task: &Task| task.preview.as_ref().map(|preview| preview.disputes.clone());
        new.turn += u32::from(new.versions.is_empty() && disputes(&new) != disputes(&old));
        writes.extend(Tasks(db).rewritten(&new, expect)?);
        db.commit(writes).await
    }

    /// What was noted of publishing in Feishu, once the document has been put right by it.
    pub(super) async fn in_receipts(&self, loss: &Erasure) -> Result<()> {
        let mut writes = Vec::new();
        for item in self.items("published#").await? {
            let old: Value = item.value()?;
            let new = without_copies(&old, loss)?;
            writes.extend((new != old).then(|| item.replaced_by(&new)));
        }
        self.services.db.commit_all(writes).await
    }
}
