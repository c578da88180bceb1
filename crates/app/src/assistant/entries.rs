//! A group's running record in the store: an item for each entry, and a bookmark in the chat.

use domain::conversation::{Entry, EntryState};
use domain::id::{ChatId, PersonId};
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::ports::{Expect, Item, Key, Write};
use crate::store::{Db, until_unraced};
use crate::{Result, jobs};

const ENTRY: &str = "record#";

/// Every change to the record also writes this, so that an update from older messages fails.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    /// The id and arrival of the last message that was read.
    pub read_to: Option<(String, Option<DateTime>)>,
    pub last_number: u32,
    /// When it last read to the end of the chat.
    pub updated_at: Option<i64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Kept {
    pub entry: Entry,
    /// The open id of each source's sender.
    pub senders: Vec<PersonId>,
}

fn bookmark_key(chat_id: &ChatId) -> Key {
    Key::new(jobs::partition(chat_id), "bookmark")
}

fn entry_key(chat_id: &ChatId, number: u32) -> Key {
    Key::new(jobs::partition(chat_id), format!("{ENTRY}{number:08}"))
}

impl Bookmark {
    pub fn item(&self, chat_id: &ChatId) -> Item {
        Item::new(bookmark_key(chat_id), self)
    }
}

impl Kept {
    pub fn saved(&self, chat_id: &ChatId, until: i64) -> Write {
        Item::new(entry_key(chat_id, self.entry.number), self).expiring(until).put(Expect::Anything)
    }
}

/// Each group's running record.
pub(crate) struct Records<'a>(pub &'a Db);

impl Records<'_> {
    pub(crate) async fn bookmark(&self, chat_id: &ChatId) -> Result<(Bookmark, Expect)> {
        let (bookmark, expect) = self.0.load(&bookmark_key(chat_id)).await?;
        Ok((bookmark.unwrap_or_default(), expect))
    }

    /// In the order in which it is shown.
    pub(crate) async fn entries(&self, chat_id: &ChatId) -> Result<Vec<Kept>> {
        let items =
            self.0.unexpired(&Key::new(jobs::partition(chat_id), ENTRY), usize::MAX).await?;
        let mut all = items.iter().map(Item::value).collect::<Result<Vec<Kept>>>()?;
        all.sort_by_key(|kept| kept.entry.order());
        Ok(all)
    }

    /// Whether there is such an entry.
    pub(crate) async fn mark(
        &self,
        chat_id: &ChatId,
        number: u32,
        state: EntryState,
    ) -> Result<bool> {
        until_unraced(|| async {
            let (bookmark, expect) = self.bookmark(chat_id).await?;
            let Some(item) = self.0.get(&entry_key(chat_id, number)).await? else {
                return Ok(false);
            };
            let mut kept: Kept = item.value()?;
            (kept.entry.state, kept.entry.is_marked) = (state, true);
            let entry = kept.saved(chat_id, item.expires.unwrap_or_default());
            self.0.commit(vec![entry, bookmark.item(chat_id).put(expect)]).await.map(|()| true)
        })
        .await
    }

    /// What other people said of those entries comes back, since the next update reads the chat anew.
    pub(crate) async fn drop_entries(
        &self,
        chat_id: &ChatId,
        goes: impl Fn(&Kept) -> bool,
    ) -> Result<()> {
        self.touch_bookmark(chat_id, false).await?;
        let mut going = Vec::new();
        for item in self.0.list(&jobs::partition(chat_id), ENTRY, usize::MAX).await? {
            going.extend(goes(&item.value()?).then_some(Write::delete(item.key)));
        }
        if !going.is_empty() {
            self.touch_bookmark(chat_id, true).await?;
            self.0.commit_all(going).await?;
        }
        Ok(())
    }

    async fn touch_bookmark(&self, chat_id: &ChatId, rewinds: bool) -> Result<()> {
        until_unraced(|| async {
            let (mut bookmark, expect) = self.bookmark(chat_id).await?;
            bookmark.read_to = bookmark.read_to.filter(|_| !rewinds);
            self.0.commit(vec![bookmark.item(chat_id).put(expect)]).await
        })
        .await
    }
}
