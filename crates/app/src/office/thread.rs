//! What a person's last request to the tools was about, for the words that follow it.

use domain::guard::personal::redact;
use domain::office::{Case, Object, Topic};
use serde::{Deserialize, Serialize};

use crate::desk::{Caller, person_item};
use crate::ports::{Expect, Item, MINUTE};
use crate::{Ledger, Result};

const THREAD: &str = "tools-thread";
const LASTS: i64 = 30 * MINUTE;

#[derive(Serialize, Deserialize)]
pub(crate) struct Thread {
    /// Where it was answered. `None` is in private.
    group: Option<String>,
    pub at: i64,
    pub words: String,
    pub topics: Vec<Topic>,
    pub objects: Vec<Object>,
}

impl Ledger {
    pub(crate) async fn thread(&self, person: &str, group: Option<&str>) -> Result<Option<Thread>> {
        let item = self.unexpired(&person_item(person, THREAD), 1).await?.pop();
        let thread = item.map(|item| item.value::<Thread>()).transpose()?;
        Ok(thread.filter(|thread| thread.group.as_deref() == group))
    }
}

impl Caller<'_> {
    pub fn keep_thread(&mut self, case: &Case, typed: &str) {
        let at = self.bot.ledger.clock.now();
        let thread = Thread {
            group: self.in_group.then(|| self.place.chat_id.clone()),
            at,
            words: redact(typed),
            topics: case.topics.clone(),
            objects: case.objects.clone(),
        };
        let item = Item::new(person_item(self.person, THREAD), &thread).expiring(at + LASTS);
        self.writes.push(item.put(Expect::Anything));
    }
}
