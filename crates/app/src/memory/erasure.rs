//! Deleting all that is stored of one person's words, by following their traces. Any part can run twice.

use std::collections::BTreeSet;

use domain::memory::notes::Note;
use domain::task::Task;

use super::memory_item;
use super::notes::SHARED;
use super::trace::{HEIR, TRACE, Trace};
use crate::desk::{Chore, direct, person_item};
use crate::errand::Run;
use crate::jobs::{self, Work};
use crate::ledger::{task_item, task_key};
use crate::pilot::{drop_talk, task_prefix, uses_words_of};
use crate::ports::{Expect, Item, Key, MINUTE, Write};
use crate::records::until_unraced;
use crate::room::Recent;
use crate::wording::Recall;
use crate::{Ledger, Result, index};

/// A step that was under way has ended by then.
const STEPS_END: i64 = 20 * MINUTE;

impl Ledger {
    /// Deletes a partition's items, but for those that it `keeps`.
    async fn clear(&self, partition: &str, keeps: impl Fn(&str) -> bool) -> Result<()> {
        let items = self.store.list(partition, "", usize::MAX).await?.into_iter();
        let going = items.filter(|item| !keeps(&item.key.sort));
        self.commit_all(going.map(|item| Write::Delete(item.key, Expect::Anything)).collect()).await
    }

    async fn drop_notes(&self, key: &Key, person: &str) -> Result<()> {
        until_unraced(|| async {
            let Some(item) = self.store.get(key).await? else { return Ok(()) };
            let mut notes: Vec<Note> = item.value()?;
            match notes.extract_if(.., |note| note.by == person).count() {
                0 => Ok(()),
                _ => self.store.commit(vec![item.replaced_by(&notes)]).await,
            }
        })
        .await
    }

    /// All of theirs that one group's memory holds.
    pub(crate) async fn forget_in(&self, chat_id: &str, person: &str) -> Result<()> {
        self.forget_talk(chat_id, (0, i64::MAX), |said| said.sender_id == person).await?;
        self.drop_notes(&memory_item(chat_id, "notes"), person).await?;
        for document in
            self.documents(chat_id).await?.iter().filter(|document| document.by == person)
        {
            self.discard(chat_id, &document.id).await?;
        }
        until_unraced(|| async {
            let (mut repertoire, expect) = self.repertoire(chat_id).await?;
            repertoire.precedents.retain(|precedent| precedent.by != person);
            repertoire.skills.retain(|skill| skill.authors.iter().all(|author| author != person));
            // Their next message must leave a new trace.
            let (mut tally, counted) = self.tally(chat_id).await?;
            tally.speakers.retain(|speaker| speaker != person);
            let writes = vec![
                repertoire.saved(chat_id, expect),
                tally.saved(chat_id, counted),
                Recent::forgotten(chat_id),
            ];
            self.store.commit(writes).await
        })
        .await
    }

    /// Only the group's drain may do this.
    pub(crate) async fn forget_as_drain(&self, chat_id: &str, person: &str) -> Result<Vec<Write>> {
        self.forget_in(chat_id, person).await?;
        let mut watchers = self.watchers(chat_id).await?;
        watchers.0.remove(person);
        Ok(vec![watchers.saved(chat_id, self.clock.now())])
    }
}

impl Run<'_> {
    async fn wipe(&self, id: &str) -> Result<()> {
        for path in self.ports.blobs.list(&task_prefix(id)).await? {
            self.ports.blobs.remove(&path).await?;
        }
        self.ports.ledger.clear(&task_key(id).partition, |_| false).await
    }

    /// With every task that copied its brief. Returns those that people could see.
    async fn erase_task(&self, id: String) -> Result<Vec<Task>> {
        let (ledger, mut family, mut erased) = (&self.ports.ledger, vec![id], Vec::new());
        let mut at = 0;
        while let Some(id) = family.get(at) {
            for heir in ledger.store.list(&task_item(id, "").partition, HEIR, usize::MAX).await? {
                let heir = heir.value()?;
                family.extend((!family.contains(&heir)).then_some(heir));
            }
            at += 1;
        }
        for id in family.iter().rev() {
            if let Some(task) = ledger.task(id).await? {
                // With its state gone, no step of it can commit.
                let mut writes = index::removals(&task);
                writes.push(Write::Delete(task_key(id), Expect::Anything));
                let (prune, queue) = (Chore::Prune { task: id.clone() }, &task.place.chat_id);
                writes.push(match task.state.is_running() {
                    true => prune.at(queue, id, self.now() + STEPS_END),
                    false => Chore::call_off(queue, id),
                });
                if task.is_visible() && task.owner != self.task.owner && !task.is_unconfirmed() {
                    let place = if task.private { direct(&task.owner) } else { task.place.clone() };
                    let (queue, text) =
                        (place.chat_id.clone(), Recall::TaskErased.words(task.request.language));
                    writes.push(jobs::enqueue(
                        &queue,
                        id,
                        Work::Reply { place, text },
                        self.now(),
                        self.now(),
                    ));
                }
                ledger.store.commit(writes).await?;
                erased.extend(task.is_visible().then_some(task));
            }
            self.wipe(id).await?;
        }
        Ok(erased)
    }

    /// Past the retention, a task keeps its results and loses the talk that it read.
    pub async fn prune(&self, id: &str) -> Result<()> {
        match self.ports.ledger.task(id).await? {
            Some(task) if task.is_visible() => drop_talk(&*self.ports.blobs, id, None).await?,
            _ => self.wipe(id).await?,
        }
        self.end(Vec::new()).await
    }

    pub async fn erase(&self) -> Result<()> {
        let (ledger, blobs, person) = (&self.ports.ledger, &*self.ports.blobs, &self.task.owner);
        let (own, desk) = (person_item(person, "").partition, ledger.desk(person).await?.0);
        let traces = ledger.store.list(&own, TRACE, usize::MAX).await?;
        let mut groups: BTreeSet<_> = desk
            .sessions()
            .flat_map(|session| &session.groups)
            .map(|group| group.id.clone())
            .collect();
        let mut erased = Vec::new();
        for trace in traces.iter().map(Item::value) {
            match trace? {
                Trace::Wrote(id) if id == self.task.id => {}
                Trace::Spoke(id) if !uses_words_of(blobs, &id, person).await? => {
                    drop_talk(blobs, &id, Some(person)).await?
                }
                Trace::Wrote(id) | Trace::Spoke(id) => erased.extend(self.erase_task(id).await?),
                Trace::Chat(chat_id) => groups.extend((chat_id != *person).then_some(chat_id)),
                Trace::Copy(partition, sort) => {
                    ledger
                        .store
                        .commit(vec![Write::Delete(Key::new(partition, sort), Expect::Anything)])
                        .await?
                }
            }
        }
        for group in &groups {
            ledger.forget_in(group, person).await?;
        }
        // Again in each group's queue, behind any message of theirs that is still being read.
        let again =
            |group: &String| Chore::Forget { person: person.clone() }.now(group, self.now());
        ledger.commit_all(groups.iter().map(again).collect()).await?;
        for item in ledger.store.list(SHARED, "", usize::MAX).await? {
            ledger.drop_notes(&item.key, person).await?;
        }

        let private = erased
            .iter()
            .filter(|task| task.private && task.owner == *person)
            .map(|task| &task.place.chat_id);
        for chat_id in private.chain(&desk.private_chat).chain([person]).collect::<BTreeSet<_>>() {
            // A timer that is named after a task will wipe what its last step leaves.
            let keeps = |sort: &str| {
                sort.starts_with(jobs::PREFIX) || sort == jobs::LEASE || Chore::prunes(sort)
            };
            ledger.clear(&jobs::partition(chat_id), keeps).await?;
            ledger.clear(&crate::guard::vault_partition(chat_id), |_| false).await?;
        }
        ledger.clear(&memory_item(person, "").partition, |_| false).await?;
        ledger.clear(&own, |_| false).await?;
        let others = erased.iter().filter(|task| task.owner != *person).count();
        let done = Recall::Erased { tasks: erased.len() - others, others }.words(self.language());
        self.end(vec![self.say(format!("{done}\n{}", Recall::Remains.words(self.language())))])
            .await
    }
}
