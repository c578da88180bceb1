//! Who has the live copy open, and where they are in it.

use domain::id::PersonId;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::EditLog;
use crate::Result;
use crate::ports::{DAY, Expect, Item, Key, SECOND};
use crate::store::{task_item, until_unraced};

const LAPSES: i64 = 30 * SECOND;
/// Others can still edit, but have no caret.
const MOST: usize = 50;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Present {
    /// The browser's Yjs client.
    pub client: u64,
    pub person: PersonId,
    pub name: String,
    /// The editor's own. Null means that it has left.
    pub state: Value,
    pub at: i64,
}

impl EditLog<'_> {
    fn presence(&self) -> Key {
        task_item(self.task, "presence")
    }

    async fn unlapsed(&self) -> Result<(Vec<Present>, Expect)> {
        let (all, expect) = self.db.load::<Vec<Present>>(&self.presence()).await?;
        let now = self.db.now();
        Ok((all.into_iter().flatten().filter(|one| now - one.at < LAPSES).collect(), expect))
    }

    pub async fn present(&self) -> Result<Vec<Present>> {
        Ok(self.unlapsed().await?.0)
    }

    pub async fn appear(&self, one: &Present) -> Result<()> {
        until_unraced(|| async {
            let (mut all, expect) = self.unlapsed().await?;
            all.retain(|other| (other.client, &other.person) != (one.client, &one.person));
            if !one.state.is_null()
                && all.len() < MOST
                && all.iter().all(|other| other.client != one.client)
            {
                all.push(one.clone());
            }
            all.sort_by_key(|other| other.client);
            let item = Item::new(self.presence(), &all).expiring(one.at + DAY);
            self.db.commit(vec![item.put(expect)]).await
        })
        .await
    }
}
