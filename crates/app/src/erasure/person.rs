//! Deleting all that is stored of one person's words, by following their traces. Any part can run twice.

use std::collections::BTreeSet;

use domain::id::{ChatId, PersonId, TaskId};
use domain::memory::notes::Note;
use domain::task::Task;

use super::holdings::{self, Holdings};
use crate::assistant::Records;
use crate::chats::Recent;
use crate::context::JobRun;
use crate::jobs::{self, Job};
use crate::memory::{Knowledge, Messages, Skills};
use crate::notes::SHARED;
use crate::people::Profiles;
use crate::ports::{Expect, Item, Key, MINUTE, Write};
use crate::store::{Db, memory_item, person_item, task_key, task_prefix, until_unraced};
use crate::tasks::{self, Tasks};
use crate::traces::ERASED;
use crate::wording::MemoryText;
use crate::writeups::{self, Removals, Subject};
use crate::{Result, focus, hash, vault};

/// A step that was under way has ended by then.
const STEPS_END: i64 = 20 * MINUTE;

async fn drop_notes(db: &Db, key: &Key, person: &PersonId) -> Result<()> {
    until_unraced(|| async {
        let Some(item) = db.get(key).await? else { return Ok(()) };
        let mut notes: Vec<Note> = item.value()?;
        match notes.extract_if(.., |note| note.by == person).count() {
            0 => Ok(()),
            _ => db.commit(vec![item.replaced_by(&notes)]).await,
        }
    })
    .await
}

/// All of theirs that one group's memory holds.
async fn forget_in(db: &Db, chat_id: &ChatId, person: &PersonId) -> Result<()> {
    Messages(db).forget(chat_id, (0, i64::MAX), |said| said.sender_id == person).await?;
    drop_notes(db, &memory_item(chat_id, "notes"), person).await?;
    if *chat_id != person.chat() {
        Records(db)
            .drop_entries(chat_id, |kept| kept.senders.iter().any(|sender| sender == person))
            .await?;
    }
    for document in
        Knowledge(db).documents(chat_id).await?.iter().filter(|document| document.by == person)
    {
        Knowledge(db).discard(chat_id, &document.id).await?;
    }
    until_unraced(|| async {
        let (mut stored, expect) = Skills(db).of(chat_id).await?;
        stored.precedents.retain(|precedent| precedent.by != person);
        stored.skills.retain(|skill| skill.authors.iter().all(|author| author != person));
        // Their next message must leave a new trace.
        let (mut tally, counted) = Messages(db).tally(chat_id).await?;
        tally.speakers.retain(|speaker| speaker != person);
        let writes = vec![
            stored.saved(chat_id, expect),
            tally.saved(chat_id, counted),
            Recent::forgotten(chat_id),
        ];
        db.commit(writes).await
    })
    .await
}

/// Only the group's drain may do this.
pub(crate) async fn forget_as_drain(
    db: &Db,
    chat_id: &ChatId,
    person: &PersonId,
) -> Result<Vec<Write>> {
    forget_in(db, chat_id, person).await?;
    let mut watchers = focus::watchers(db, chat_id).await?;
    watchers.0.remove(person);
    Ok(vec![watchers.saved(chat_id, db.now())])
}

async fn wipe(run: &JobRun<'_>, id: &TaskId) -> Result<()> {
    for path in run.services.blobs.list(&task_prefix(id)).await? {
        run.services.blobs.remove(&path).await?;
    }
    run.services.db.clear(&task_key(id).partition, |_| false).await
}

async fn delete_task(run: &JobRun<'_>, id: &TaskId) -> Result<()> {
    let db = &run.services.db;
    if let Some(task) = Tasks(db).get(id).await? {
        // With its state gone, no step of it can commit.
        let mut writes = tasks::list_removals(&task);
        writes.push(Write::delete(task_key(id)));
        let (prune, queue) = (Job::Prune { task: id.to_owned() }, &task.place.chat_id);
        writes.push(match task.state.is_running() {
            true => prune.at(queue, id, run.now() + STEPS_END),
            false => Job::call_off(queue, id),
        });
        db.commit(writes).await?;
    }
    wipe(run, id).await
}

/// Past the retention, a task keeps its results and loses what it read.
pub(crate) async fn prune(run: &JobRun<'_>, id: &TaskId) -> Result<()> {
    let mut writes = Vec::new();
    match Tasks(&run.services.db).get(id).await?.filter(Task::is_visible) {
        Some(task) if task.state.is_running() => {
            let again = Job::Prune { task: id.to_owned() };
            writes.push(again.at(&task.place.chat_id, id, run.now() + STEPS_END));
        }
        Some(task) => writeups::drop_material(run.services, &task).await?,
        None => wipe(run, id).await?,
    }
    run.end(writes).await
}

/// Returns how many tasks are yet to lose the words, because they are running or Feishu is down.
async fn erase_from_tasks(run: &JobRun<'_>, holdings: &Holdings) -> Result<usize> {
    let (db, subject) = (&run.services.db, Subject::Person(run.task.owner.clone()));
    let mut marked = Vec::new();
    for task in &holdings.shared {
        Removals(db).add(task, &subject).await?;
        marked.push(task.id.clone());
    }
    for task in &holdings.own {
        marked.extend(writeups::mark_derived(run.services, task, &subject).await?);
        // Its document stays in the group.
        if !task.private {
            Removals(db).add(task, &subject).await?;
            writeups::remove_marked(run.services, &task.id).await;
        }
        delete_task(run, &task.id).await?;
    }
    for id in holdings.unseen.iter().filter(|id| **id != run.task.id) {
        delete_task(run, id).await?;
    }
    let mut waiting = 0;
    for id in BTreeSet::from_iter(marked) {
        writeups::remove_marked(run.services, &id).await;
        waiting += usize::from(Removals(db).are_pending(&id).await?);
    }
    Ok(waiting)
}

pub(crate) async fn erase(run: &JobRun<'_>) -> Result<()> {
    let (db, person) = (&run.services.db, &run.task.owner);
    let (own, profile) = (person_item(person, "").partition, Profiles(db).get(person).await?.0);
    let erased = Item::new(Key::new(ERASED, hash::sha256(person)), &run.now());
    db.commit(vec![erased.put(Expect::Anything)]).await?;
    let holdings = holdings::of(db, person).await?;
    let waiting = erase_from_tasks(run, &holdings).await?;
    let delete = |key: &Key| Write::delete(key.clone());
    db.commit_all(holdings.copies.iter().map(delete).collect()).await?;

    let mut groups = holdings.groups.clone();
    let watched = profile.sessions().flat_map(|session| &session.groups);
    groups.extend(watched.map(|group| group.id.clone()));
    let tasks = holdings.own.iter().chain(&holdings.shared);
    groups.extend(tasks.filter(|task| !task.private).map(|task| task.place.chat_id.clone()));
    for group in &groups {
        forget_in(db, group, person).await?;
        writeups::drop_unnamed_values(run.services, group).await?;
    }
    // Again in each group's queue, behind any message of theirs that is still being read.
    let again = |group: &ChatId| Job::Forget { person: person.clone() }.now(group, run.now());
    db.commit_all(groups.iter().map(again).collect()).await?;
    for item in db.list(SHARED, "", usize::MAX).await? {
        drop_notes(db, &item.key, person).await?;
    }

    let private = holdings.own.iter().filter(|task| task.private).map(|task| &task.place.chat_id);
    for chat_id in
        private.chain(&profile.private_chat).chain([&person.chat()]).collect::<BTreeSet<_>>()
    {
        // A timer that is named after a task will wipe what its last step leaves.
        let keeps =
            |sort: &str| sort.starts_with(jobs::PREFIX) || sort == jobs::LEASE || Job::prunes(sort);
        db.clear(&jobs::partition(chat_id), keeps).await?;
        db.clear(&vault::partition(chat_id), |_| false).await?;
    }
    db.clear(&memory_item(&person.chat(), "").partition, |_| false).await?;
    db.clear(&own, |_| false).await?;
    let (tasks, others) = (holdings.own.len(), holdings.shared.len());
    let done = MemoryText::Erased { tasks, others, waiting }.words(run.language());
    run.end(vec![run.say(format!("{done}\n{}", MemoryText::Remains.words(run.language())))]).await
}
