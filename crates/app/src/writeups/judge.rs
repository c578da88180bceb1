//! The hidden tasks that find out whether new messages change what a task delivered.

use domain::chat::Message;
use domain::draft::Corpus;
use domain::id::{PersonId, TaskId};
use domain::revise::{Correction, Watch};
use domain::task::Task;
use serde_json::json;

use super::artifacts::Artifacts;
use super::corrections::corrected;
use super::gather;
use super::step::Step;
use crate::chats::Rosters;
use crate::context::JobRun;
use crate::guard::ReplyText;
use crate::prompts::Assignment;
use crate::store::until_unraced;
use crate::tasks::{Followers, Tasks};
use crate::{Error, Result};

/// Each message with its sender's id.
type Talk = [(PersonId, Message)];

pub(crate) async fn judge(run: &JobRun<'_>, id: &TaskId, talk: &Talk) -> Result<()> {
    let Some((task, watch)) = watcher(run, id).await? else {
        return run.end(Vec::new()).await;
    };
    let heard = hear(run, &task, &watch, talk, talk.len().saturating_sub(1)).await?;
    tell(run, id, heard, talk).await
}

pub(crate) async fn catch_up(run: &JobRun<'_>, id: &TaskId) -> Result<()> {
    let Some((task, watch)) = watcher(run, id).await? else {
        return run.end(Vec::new()).await;
    };
    let artifacts = Artifacts::new(&*run.services.blobs, &task);
    let step = Step { services: run.services, artifacts, task, model_name: None };
    let talk = gather::messages_since_reading(&step).await?;
    let mut heard = hear(run, &step.task, &watch, &talk, 0).await?;
    heard.0.extend(step.reader().recalls().await?.iter().flat_map(|id| watch.recalled(id)));
    tell(run, id, heard, &talk).await
}

async fn watcher(run: &JobRun<'_>, id: &TaskId) -> Result<Option<(Task, Watch)>> {
    let db = &run.services.db;
    Ok(Tasks(db).get(id).await?.zip(Followers(db).watch(id).await?))
}

/// Where the model gives no answer, rules hear what was said outright.
async fn hear(
    run: &JobRun<'_>,
    task: &Task,
    watch: &Watch,
    talk: &Talk,
    first_new: usize,
) -> Result<(Vec<Correction>, Vec<Correction>)> {
    let messages: Vec<_> = talk.iter().map(|(_, message)| message.clone()).collect();
    let bears = (first_new..messages.len()).any(|at| watch.may_be_changed_by(&messages[..=at]));
    if bears && !task.quotes_only {
        match ask_judge(run, watch, &messages, first_new).await {
            Ok(Some(reply)) => return Ok(watch.judged(&reply, &messages)),
            Ok(None) | Err(Error::Rejected(_) | Error::Transient(_)) => {}
            Err(error) => return Err(error),
        }
    }
    let names = Rosters(&run.services.db).stored(task.source_chat()).await?.names;
    Ok(watch.corrections_in(
        &messages,
        first_new,
        &names.values().map(String::as_str).collect::<Vec<_>>(),
    ))
}

async fn tell(
    run: &JobRun<'_>,
    id: &TaskId,
    heard: (Vec<Correction>, Vec<Correction>),
    talk: &Talk,
) -> Result<()> {
    let db = &run.services.db;
    until_unraced(|| async {
        let writes = match Tasks(db).get(id).await? {
            Some(task) => corrected(db, &task, heard.clone(), talk).await?,
            None => Vec::new(),
        };
        run.end(writes).await
    })
    .await
}

async fn ask_judge(
    run: &JobRun<'_>,
    watch: &Watch,
    talk: &[Message],
    first_new: usize,
) -> Result<Option<String>> {
    let Some(guard) = &run.services.guard else { return Ok(None) };
    let corpus = Corpus::new(talk, &[]);
    let mut records = watch.records();
    records.push(json!({"new_from": corpus.alias(&talk[first_new].id)}));
    let question = Assignment::Judge.question(run.language(), &[&corpus.listing()], records)?;
    let read = |said: &ReplyText| match said.text() {
        reply if reply.contains('|') || reply.to_lowercase().contains("ok") => Ok(reply.to_owned()),
        _ => Err("is neither OK nor a list of changes".to_owned()),
    };
    guard.ask_for(run.task, &run.task.audience(), question, read).await
}
