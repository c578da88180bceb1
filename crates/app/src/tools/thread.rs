//! What a person's last request to the tools was about, for the words that follow it.

use domain::guard::personal::redact;
use domain::id::{ChatId, PersonId};
use domain::tools::{Object, ToolRequest, Topic};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::context::Caller;
use crate::ports::{Expect, Item, MINUTE};
use crate::store::{Db, person_item};

const THREAD: &str = "tools-thread";
const LASTS: i64 = 30 * MINUTE;

#[derive(Serialize, Deserialize)]
pub(crate) struct Thread {
    /// Where it was answered. `None` is in private.
    group: Option<ChatId>,
    pub at: i64,
    pub words: String,
    pub topics: Vec<Topic>,
    pub objects: Vec<Object>,
}

pub(crate) async fn thread(
    db: &Db,
    person: &PersonId,
    group: Option<&ChatId>,
) -> Result<Option<Thread>> {
    let item = db.unexpired(&person_item(person, THREAD), 1).await?.pop();
    let thread = item.map(|item| item.value::<Thread>()).transpose()?;
    Ok(thread.filter(|thread| thread.group.as_ref() == group))
}

pub(crate) fn keep_thread(caller: &mut Caller, request: &ToolRequest, typed: &str) {
    let at = caller.bot.db.now();
    let thread = Thread {
        group: caller.in_group.then(|| caller.place.chat_id.clone()),
        at,
        words: redact(typed),
        topics: request.topics.clone(),
        objects: request.objects.clone(),
    };
    let item = Item::new(person_item(caller.person, THREAD), &thread).expiring(at + LASTS);
    caller.writes.push(item.put(Expect::Anything));
}
