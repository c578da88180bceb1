//! A task's state, log, watch and cards, less what goes.

use domain::revise::{Erasure, Watch};
use domain::task::{Act, Answers, Change, Event, Task};
use serde_json::Value;

use super::Forgetting;
use super::records::{without_copies, without_echoes};
use super::survey::Survey;
use crate::ledger::{EVENT, task_item, task_key};
use crate::memory::memory_item;
use crate::outbox::Outbox;
use crate::pilot::summary::next_steps;
use crate::ports::{Expect, Item, Write};
use crate::records::{load, until_unraced};
use crate::{Error, LogEntry, Result, voice};

/// How many of the owner's errands may have judged later talk for this task within a day.
const ERRANDS: usize = 50;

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

impl Forgetting<'_> {
    async fn items(&self, prefix: &str) -> Result<Vec<Item>> {
        self.ports
            .ledger
            .store
            .list(&task_item(&self.task.id, "").partition, prefix, usize::MAX)
            .await
    }

    /// `changed` is whether a version has.
    pub(super) async fn in_items(&self, survey: &Survey, changed: bool) -> Result<()> {
        let (ledger, loss, mut writes) = (&self.ports.ledger, &survey.loss, Vec::new());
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
        if let Some(item) = ledger.store.get(&memory_item(self.task.scope(), "skills")).await? {
            let (old, mut new): (Value, Value) = (item.value()?, item.value()?);
            let precedents = new["precedents"].as_array_mut().into_iter().flatten();
            for own in precedents.filter(|precedent| precedent["task"] == self.task.id) {
                *own = without_echoes(&*own, loss)?;
                if survey.takes_request {
                    own["request"] = "".into();
                }
            }
            writes.extend((new != old).then(|| item.replaced_by(&new)));
        }
        let spoken = ledger.spoken(&self.task.place.chat_id).await?.into_keys();
        let spoken = spoken.filter(|id| loss.takes_id(id));
        writes.extend(
            spoken.map(|id| {
                Write::Delete(voice::key(&self.task.place.chat_id, &id), Expect::Anything)
            }),
        );
        ledger.commit_all(writes).await?;
        for errand in ledger.errands(&self.task.owner, ERRANDS).await? {
            ledger.drop_replies(&errand).await?;
        }
        until_unraced(|| self.in_state(survey, changed)).await?;
        if changed {
            let outbox = Outbox { store: &*ledger.store, chat: &*self.ports.chat };
            outbox.blank_earlier_cards(self.task).await?;
        }
        Ok(())
    }

    async fn in_state(&self, survey: &Survey, changed: bool) -> Result<()> {
        let ledger = &self.ports.ledger;
        let (old, expect) = load::<Task>(&*ledger.store, &task_key(&self.task.id)).await?;
        // A run that began meanwhile has read the old words, so the mark must stay for it.
        let is_as_it_was =
            |task: &Task| !task.state.is_running() && task.basis() == self.task.basis();
        let old = old.filter(is_as_it_was).ok_or(Error::Stale)?;
        let mut new = old.clone();
        blank_acts(&mut new, survey);
        let mut new = without_echoes(&new, &survey.loss)?;
        let mut writes = Vec::new();
        if let Some((brief, content)) = self.shelf().latest().await?.filter(|_| changed) {
            writes.extend(ledger.watching(&new, &Watch::of(&brief, &content)).await?);
            let today = self.ports.policy.day(ledger.clock.now());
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
        writes.extend(ledger.rewritten(&new, expect)?);
        ledger.store.commit(writes).await
    }

    /// What was noted of publishing in Feishu, once the document has been put right by it.
    pub(super) async fn in_receipts(&self, loss: &Erasure) -> Result<()> {
        let mut writes = Vec::new();
        for item in self.items("published#").await? {
            let old: Value = item.value()?;
            let new = without_copies(&old, loss)?;
            writes.extend((new != old).then(|| item.replaced_by(&new)));
        }
        self.ports.ledger.commit_all(writes).await
    }
}
