//! Lists of tasks, newest first: a person's, a chat's, and all.

use std::collections::BTreeSet;

use domain::id::{ChatId, PersonId, TaskId};
use domain::job::StepJob;
use domain::task::Task;

use super::acts::Tasks;
use crate::ports::{DAY, Expect, Item, Key, Write};
use crate::store::{newest_first, person_item};
use crate::{Result, jobs};

const ENTRY: &str = "task#";
const AUDITED_JOB: &str = "errand#";

#[derive(Debug, Clone, Copy)]
pub enum Listing<'a> {
    All,
    Chat(&'a ChatId),
    /// It may hold tasks that the person has since handed on.
    Person(&'a PersonId),
}

impl Listing<'_> {
    fn partition(self) -> String {
        match self {
            Self::All => "tasks".to_owned(),
            Self::Chat(id) => jobs::partition(id),
            Self::Person(id) => format!("person#{id}"),
        }
    }
}

fn sort_key(task: &Task) -> String {
    format!("{ENTRY}{}#{}", newest_first(task.asked_at), task.id)
}

/// An entry of someone who has handed the task on stays, and leads nowhere.
pub(crate) fn list_removals(task: &Task) -> Vec<Write> {
    let people: BTreeSet<_> = task.people().collect();
    let listings = people.into_iter().map(Listing::Person);
    let listings = listings.chain([Listing::All, Listing::Chat(&task.place.chat_id)]);
    let keys = listings.map(|listing| Key::new(listing.partition(), sort_key(task)));
    keys.filter(|_| task.is_visible()).map(Write::delete).collect()
}

/// Lists work that has an audit and no page.
pub(crate) fn audited(person: &PersonId, id: &str, at: i64) -> Item {
    let key = person_item(person, format!("{AUDITED_JOB}{}#{id}", newest_first(at)));
    Item::new(key, &id).expiring(at + 30 * DAY)
}

/// The entries that a change adds.
pub(super) fn entries(before: &Task, after: &Task) -> Vec<Write> {
    if !after.is_visible() {
        let is_audited = match after.job.as_deref() {
            Some(StepJob::Tools(case)) => case.id == after.id,
            Some(
                StepJob::Listen(_)
                | StepJob::AdoptTemplate
                | StepJob::Carry { .. }
                | StepJob::Calendar { .. }
                | StepJob::Prune { .. }
                | StepJob::Erase
                | StepJob::Recall(_)
                | StepJob::Forget { .. },
            )
            | None => false,
            Some(_) => true,
        };
        let entry = audited(&after.owner, &after.id, after.asked_at).put(Expect::Anything);
        return Vec::from_iter((is_audited && before.events == 0).then_some(entry));
    }
    let is_new = before.events == 0 || !before.is_visible();
    let mut people: Vec<_> = after
        .people()
        .filter(|person| is_new || before.people().all(|old| old != *person))
        .collect();
    people.sort();
    people.dedup();
    let general =
        [Listing::All, Listing::Chat(&after.place.chat_id)].into_iter().filter(|_| is_new);
    let sort = sort_key(after);
    let entry = |listing: Listing| {
        Item::new(Key::new(listing.partition(), &sort), &after.id).put(Expect::Anything)
    };
    general.chain(people.into_iter().map(Listing::Person)).map(entry).collect()
}

impl Tasks<'_> {
    /// The ids of a person's newest hidden tasks that may have an audit.
    pub(crate) async fn audited_jobs(
        &self,
        person: &PersonId,
        limit: usize,
    ) -> Result<Vec<TaskId>> {
        self.0
            .unexpired(&person_item(person, AUDITED_JOB), limit)
            .await?
            .iter()
            .map(Item::value)
            .collect()
    }

    pub(crate) async fn ids(&self, listing: Listing<'_>) -> Result<Vec<TaskId>> {
        self.0
            .list(&listing.partition(), ENTRY, usize::MAX)
            .await?
            .iter()
            .map(Item::value)
            .collect()
    }

    /// The first `limit` that are `wanted`, of the newest `within`.
    pub async fn list(
        &self,
        listing: Listing<'_>,
        (limit, within): (usize, usize),
        wanted: impl Fn(&Task) -> bool,
    ) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        for entry in self.0.list(&listing.partition(), ENTRY, within).await? {
            if tasks.len() == limit {
                break;
            }
            tasks.extend(self.get(&entry.value::<TaskId>()?).await?.filter(&wanted));
        }
        Ok(tasks)
    }
}
