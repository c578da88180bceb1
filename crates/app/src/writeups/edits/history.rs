//! What the edit log knows of the past: who typed what, and words that have since been deleted.

use std::collections::BTreeMap;

use domain::id::{PersonId, TaskId};
use live::Live;

use super::{EDIT, EditLog, HEAD, Head, KEPT_BEHIND, Update, open};
use crate::ports::{Expect, Item, Write};
use crate::store::{Db, encode, task_item, task_prefix, until_unraced};
use crate::{Error, Result, hash};

const TYPIST: &str = "typist#";

/// The editors, one for each page that they had open, of everyone who has typed in a task.
pub(crate) async fn typists(db: &Db, task: &TaskId) -> Result<BTreeMap<PersonId, Vec<u64>>> {
    let mut typists = BTreeMap::<_, Vec<_>>::new();
    for item in db.list(&task_item(task, "").partition, TYPIST, usize::MAX).await? {
        let (person, editor): (PersonId, u64) = item.value()?;
        typists.entry(person).or_default().push(editor);
    }
    Ok(typists)
}

/// Each version has one update of its own, so any more were typed.
pub(crate) async fn has_more_updates_than(db: &Db, task: &TaskId, versions: usize) -> Result<bool> {
    let head = db.load::<Head>(&task_item(task, HEAD)).await?.0;
    Ok(head.is_some_and(|head| head.number > versions as u64))
}

impl EditLog<'_> {
    /// Before their update is stored. An editor stays with whoever first used it.
    pub async fn note_typist(&self, person: &PersonId, update: &Update) -> Result<()> {
        let Some(editor) = update.bytes().ok().and_then(|bytes| live::typist_of(&bytes)) else {
            return Ok(());
        };
        let (db, key) = (&self.db, task_item(self.task, format!("{TYPIST}{editor}")));
        if db.get(&key).await?.is_some() {
            return Ok(());
        }
        match db.commit(vec![Item::new(key, &(person, editor)).put(Expect::Absent)]).await {
            Err(Error::Conflict) => Ok(()),
            noted => noted,
        }
    }

    /// What stands of each person's typing.
    pub(crate) async fn typed(&self) -> Result<BTreeMap<PersonId, Vec<String>>> {
        let typists = typists(self.db, self.task).await?;
        if typists.is_empty() {
            return Ok(BTreeMap::new());
        }
        let live = open(&self.after(0).await?.updates)?;
        Ok(typists.into_iter().map(|(person, own)| (person, live.typed_by(&own))).collect())
    }

    /// Changes the live copy, and keeps only a snapshot of the result, which holds no deleted words.
    /// Open pages get it as one more update.
    pub(crate) async fn rewrite(&self, change: impl Fn(&Live) -> Result<()> + Sync) -> Result<()> {
        let (db, folder) = (&self.db, format!("{}live/", task_prefix(self.task)));
        until_unraced(|| async {
            let (head, expect) = self.head().await?;
            if head.number == 0 {
                return Ok(());
            }
            let rows = db.list(&self.row(0).partition, EDIT, usize::MAX).await?;
            let snapshots = self.blobs.list(&folder).await?;
            let updates = self.read(&head, 0).await?;
            let snapshot = {
                let live = open(&updates)?;
                change(&live)?;
                encode(&Update::of(&live.state()))
            };
            // So far ahead that no reader asks for rows.
            let number = head.number + KEPT_BEHIND + 1;
            let path = format!("{folder}{number}-{}.json", hash::short(&snapshot));
            self.blobs.put(&path, snapshot.into_bytes()).await?;
            let head = Head { number, compacted: number, snapshot: Some(path.clone()), bytes: 0 };
            db.commit(vec![Item::new(task_item(self.task, HEAD), &head).put(expect)]).await?;
            for old in snapshots.iter().filter(|old| **old != path) {
                self.blobs.remove(old).await?;
            }
            let delete = |row: Item| Write::delete(row.key);
            self.db.commit_all(rows.into_iter().map(delete).collect()).await
        })
        .await
    }
}
