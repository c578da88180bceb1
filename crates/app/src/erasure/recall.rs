//! A recalled message leaves the memory at once, and a hidden task takes it out of the tasks that
//! read it.

use std::collections::BTreeSet;

use domain::id::ChatId;
use domain::job::{Recalled, StepJob};

use crate::context::JobRun;
use crate::jobs::Job;
use crate::memory::Messages;
use crate::ports::{DAY, Key, Write};
use crate::store::{Db, task_id};
use crate::tasks::{Listing, Tasks};
use crate::traces::{self, Trace};
use crate::writeups::{self, Removals, Subject};
use crate::{Result, chats, guard};

/// A task can read a message in the history before Feishu's last redelivery of its event.
const SLACK: i64 = DAY;

/// For the chat's drain. Returns what to commit.
pub(crate) async fn forget_recalled(
    db: &Db,
    chat_id: &ChatId,
    message_id: &str,
) -> Result<Vec<Write>> {
    let said = Messages(db).forget_message(chat_id, message_id).await?;
    let order = db.load(&traces::command_key(chat_id, message_id)).await?.0;
    let mut writes = vec![Write::delete(chats::spoken_key(chat_id, message_id))];
    if let Some(said) = &said {
        for draft in
            db.list(&traces::drafts_of(chat_id), &format!("{}#", said.stamp), usize::MAX).await?
        {
            if let Trace::Copy(partition, sort) = draft.value()? {
                writes.push(Write::delete(Key::new(partition, sort)));
            }
        }
    }
    let recalled = Recalled {
        message_id: message_id.to_owned(),
        order,
        may_be_masked: said.as_ref().is_none_or(|said| said.text.contains('[')),
        heard: said.map(|said| (said.sender_id, said.stamp)),
    };
    writes.push(Job::Run(Box::new(StepJob::Recall(recalled))).now(chat_id, db.now()));
    Ok(writes)
}

pub(crate) async fn recall(run: &JobRun<'_>, recalled: &Recalled) -> Result<()> {
    let (db, chat_id) = (&run.services.db, &run.task.place.chat_id);
    let mut ids = BTreeSet::from_iter(Tasks(db).ids(Listing::Chat(chat_id)).await?);
    ids.insert(task_id(&recalled.message_id));
    for reader in db.list(&traces::readers_of(chat_id), "", usize::MAX).await? {
        ids.insert(reader.value()?);
    }
    if let Some((sender, _)) = &recalled.heard {
        for item in traces::of(db, sender).await? {
            match item.value()? {
                Trace::Spoke(id) => drop(ids.insert(id)),
                // Only a hidden task's trace expires.
                Trace::Wrote(id) if item.expires.is_some() => guard::drop_replies(db, &id).await?,
                _ => {}
            }
        }
    }
    let subject =
        Subject::Message { id: recalled.message_id.clone(), order: recalled.order.clone() };
    let since = recalled.heard.as_ref().map_or(0, |(_, stamp)| *stamp - SLACK);
    let mut marked = Vec::new();
    for id in ids {
        let task = Tasks(db).get(&id).await?.filter(|task| task.is_visible());
        if let Some(task) = task.filter(|task| task.state.is_running() || task.updated_at >= since)
        {
            Removals(db).add(&task, &subject).await?;
            marked.push(id);
        }
    }
    for id in marked {
        writeups::remove_marked(run.services, &id).await;
    }
    if recalled.may_be_masked {
        writeups::drop_unnamed_values(run.services, chat_id).await?;
    }
    run.end(Vec::new()).await
}
