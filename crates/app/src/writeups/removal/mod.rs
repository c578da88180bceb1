//! Taking recalled or erased words out of a task, and keeping the rest of it.
//!
//! A mark on the task says what must go, and stays until it has gone, so any part can run twice.
//! A task that is running cleans what it is about to publish, and the rest when it stops.

mod blobs;
mod items;
mod records;
mod sealed;
mod survey;

pub(crate) use blobs::drop_material;
pub(crate) use sealed::drop_unnamed_values;

use domain::chat::Place;
use domain::id::{PersonId, TaskId};
use domain::job::StepJob;
use domain::task::Task;
use serde::{Deserialize, Serialize};

use self::survey::Survey;
use super::publish;
use super::reader::TaskReader;
use super::speakers::Typed;
use super::step::Step;
use crate::context::Services;
use crate::jobs::{self, Job};
use crate::ports::{Expect, Item, MINUTE, Write};
use crate::store::{Db, task_item};
use crate::tasks::Tasks;
use crate::traces::DERIVED;
use crate::wording::MemoryText;
use crate::writeups::artifacts::Slot;
use crate::{Error, Result, hash};

const MARK: &str = "forget#";
/// Held by whoever rewrites the task's blobs, for as long as a step can last.
const LEASE: (&str, i64) = ("forgetting", 15 * MINUTE);
/// There until the Feishu document has caught up with the versions.
const DOCUMENT_BEHIND: &str = "document-behind";

/// Whose words go.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    /// `order` is a hash of its words, if it was a command.
    Message {
        id: String,
        order: Option<String>,
    },
    Person(PersonId),
    /// What went from a task that this one drew on.
    Copied(Copied),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Copied {
    /// The other task's name, under which it is a source of this one.
    name: String,
    ids: Vec<String>,
    files: Vec<String>,
    statements: Vec<String>,
    is_retracted: bool,
}

/// The task, and all that is needed to rewrite it.
struct Removal<'a> {
    services: &'a Services,
    task: &'a Task,
}

fn try_again(task: &Task, at: i64) -> Write {
    let job = Job::Run(Box::new(StepJob::Forget { task: task.id.clone() }));
    job.at(&task.place.chat_id, &format!("{MARK}{}", task.id), at)
}

/// The words that each task has yet to lose.
pub(crate) struct Removals<'a>(pub &'a Db);

impl Removals<'_> {
    async fn pending(&self, task: &TaskId) -> Result<Vec<Item>> {
        self.0.list(&task_item(task, "").partition, MARK, usize::MAX).await
    }

    pub(crate) async fn are_pending(&self, task: &TaskId) -> Result<bool> {
        Ok(!self.pending(task).await?.is_empty())
    }

    /// From here on the words go, whatever becomes of the caller.
    pub(crate) async fn add(&self, task: &Task, subject: &Subject) -> Result<()> {
        let key = task_item(&task.id, format!("{MARK}{}", hash::short(hash::text_of(subject))));
        let mark = Item::new(key, subject).put(Expect::Anything);
        self.0.commit(vec![mark, try_again(task, self.0.now() + MINUTE)]).await
    }
}

/// Does what a task is marked for, and then the same for those that drew on it. Whatever
/// cannot be done now is left to a timer.
pub(crate) async fn remove_marked(services: &Services, task: &TaskId) {
    let mut waiting = vec![task.to_owned()];
    while let Some(task) = waiting.pop() {
        match Box::pin(under_lease(services, &task)).await {
            Ok(derived_ids) => waiting.extend(derived_ids),
            Err(error) => tracing::warn!(%task, %error, "words could not be taken out yet"),
        }
    }
}

/// For a task that is about to be deleted. Returns the tasks that drew on it, which are marked.
pub(crate) async fn mark_derived(
    services: &Services,
    task: &Task,
    subject: &Subject,
) -> Result<Vec<TaskId>> {
    let forgetting = Removal { services, task };
    match forgetting.survey(subject).await? {
        Some(survey) => forgetting.pass_on(&survey).await,
        None => Ok(Vec::new()),
    }
}

async fn under_lease(services: &Services, id: &TaskId) -> Result<Vec<TaskId>> {
    let (db, now) = (&services.db, services.db.now());
    if !Removals(db).are_pending(id).await? {
        return Ok(Vec::new());
    }
    let Some(task) = Tasks(db).get(id).await? else { return Ok(Vec::new()) };
    db.commit(vec![try_again(&task, now + MINUTE)]).await?;
    let (key, until) = (task_item(id, LEASE.0), now + LEASE.1);
    let (held, expect) = db.load::<i64>(&key).await?;
    if task.state.is_running() || held > Some(now) {
        return Ok(Vec::new());
    }
    match db.commit(vec![Item::new(key.clone(), &until).expiring(until).put(expect)]).await {
        Err(Error::Conflict) => return Ok(Vec::new()),
        taken => taken?,
    }
    let derived_ids = work_off_marks(services, id).await;
    db.commit(vec![Write::delete(key)]).await.and(derived_ids)
}

async fn work_off_marks(services: &Services, id: &TaskId) -> Result<Vec<TaskId>> {
    let (db, mut derived_ids) = (&services.db, Vec::new());
    while let Some(mark) = Removals(db).pending(id).await?.pop()
        && let Some(task) = Tasks(db).get(id).await?.filter(|task| !task.state.is_running())
    {
        let (forgetting, subject) = (Removal { services, task: &task }, mark.value()?);
        let mut writes = vec![Write::delete(mark.key)];
        if let Some(survey) = forgetting.survey(&subject).await? {
            derived_ids.extend(forgetting.pass_on(&survey).await?);
            let changed = forgetting.everywhere(&survey).await?;
            writes.extend(forgetting.notice(&subject).filter(|_| changed));
        }
        db.commit(writes).await?;
    }
    Ok(derived_ids)
}

impl Removal<'_> {
    fn reader(&self) -> TaskReader<'_> {
        TaskReader::of(self.services, self.task)
    }

    async fn pass_on(&self, survey: &Survey) -> Result<Vec<TaskId>> {
        let (db, mut derived_ids) = (&self.services.db, Vec::new());
        let copied = Subject::Copied(survey.copied(self.task));
        for derived in db.list(&task_item(&self.task.id, "").partition, DERIVED, usize::MAX).await?
        {
            if let Some(derived) = Tasks(db).get(&derived.value::<TaskId>()?).await? {
                Removals(db).add(&derived, &copied).await?;
                derived_ids.push(derived.id);
            }
        }
        Ok(derived_ids)
    }

    /// What was gathered goes last, since a second try learns the words from it. Returns whether
    /// a version has changed.
    async fn everywhere(&self, survey: &Survey) -> Result<bool> {
        let (db, loss) = (&self.services.db, &survey.loss);
        let behind = task_item(&self.task.id, DOCUMENT_BEHIND);
        self.in_live_copy(loss).await?;
        let versions = self.versions_without(loss, false).await?;
        if !versions.is_empty() {
            db.commit(vec![Item::new(behind.clone(), &()).put(Expect::Anything)]).await?;
        }
        self.replace_versions(versions, survey).await?;
        let changed = db.get(&behind).await?.is_some();
        self.in_items(survey, changed).await?;
        if changed {
            publish::retract(self.services, &self.reader(), loss).await?;
            self.in_receipts(loss).await?;
            db.commit(vec![Write::delete(behind)]).await?;
        }
        self.in_working_files(survey).await?;
        if survey.names_sealed_values {
            sealed::drop_unnamed_values(self.services, &self.task.place.chat_id).await?;
        }
        Ok(changed)
    }

    /// A recall is told on the task's card.
    fn notice(&self, subject: &Subject) -> Option<Write> {
        let (task, now) = (self.task, self.services.db.now());
        let say = match subject {
            Subject::Person(person) if *person != task.owner => MemoryText::WordsErased,
            Subject::Copied(_) => MemoryText::CopyErased,
            _ => return None,
        };
        let place = if task.private { Place::of_person(&task.owner) } else { task.place.clone() };
        let (queue, text) = (place.chat_id.clone(), say.words(task.request.language));
        Some(jobs::enqueue(&queue, &task.id, Job::Reply { place, text }, now, now))
    }
}

/// Before Publish: what goes out holds nothing that was recalled or erased during the run, and
/// what it holds can be found again.
pub(super) async fn clear_for_publishing(step: &Step<'_>) -> Result<()> {
    let (task, db) = (&step.task, &step.services.db);
    if !task.versions.is_empty() && !task.unattended {
        let typed = step.reader().edits().typed().await?;
        if !typed.is_empty() {
            step.artifacts.save(Slot::ONLY, &Typed(typed)).await?;
        }
        // The model's replies to a revision may come after those of the first run have gone.
        let until = step.services.policy.kept_until(db.now());
        let prune = Job::Prune { task: task.id.clone() };
        let name = format!("{}#{}", task.id, task.revision);
        db.commit(vec![prune.at(&task.place.chat_id, &name, until)]).await?;
    }
    let forgetting = Removal { services: step.services, task };
    for mark in Removals(db).pending(&task.id).await? {
        if let Some(survey) = forgetting.survey(&mark.value()?).await? {
            let versions = forgetting.versions_without(&survey.loss, true).await?;
            if !versions.is_empty() {
                let behind = Item::new(task_item(&task.id, DOCUMENT_BEHIND), &());
                db.commit(vec![behind.put(Expect::Anything)]).await?;
            }
            forgetting.replace_versions(versions, &survey).await?;
        }
    }
    Ok(())
}
