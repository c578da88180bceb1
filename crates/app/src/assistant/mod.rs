//! What is said to the bot in a person's own words. One step answers it, or has dispatch act on it.

mod answer;
mod cards;
mod entries;
mod exchange;
mod polls;
mod reading;
mod record;
mod route;
mod sharing;
mod stream;

pub(crate) use cards::attributed;
pub(crate) use entries::Records;
pub(crate) use exchange::{order_sent, take_back_answers, turns_of};
pub(crate) use polls::{count_vote, open_poll, vote};
pub(crate) use stream::show_answer;

use domain::chat::{Incoming, Place};
use domain::conversation::Routed;
use domain::id::{ChatId, PersonId, TaskId};
use domain::job::{Opening, StepJob};
use domain::language::Language;
use domain::request::{Request, Window};
use domain::task::Task;

use self::answer::Answered;
use crate::chats::Rosters;
use crate::context::JobRun;
use crate::jobs::{self, Job};
use crate::ports::{Expect, Item, Write};
use crate::store::{decode, encode, task_item};
use crate::tasks::{self, Listing, Tasks};
use crate::vault::{Sealed, Vault};
use crate::{Error, Result, guard};

const MESSAGE: &str = "message";
/// How many tasks a prompt lists, among how many of the latest.
const TASKS: (usize, usize) = (6, 12);

/// The hidden task for these words, which are masked.
pub fn conversation_task(
    place: Place,
    owner: &PersonId,
    words: &str,
    opening: Opening,
    now: i64,
) -> Task {
    let name = format!("{}#{opening:?}", place.message_id);
    let mut task = tasks::for_job(&name, owner, place, StepJob::Converse(opening), now);
    // A nearer period is often a deadline, as in "what is due today".
    let window = Request::parse(words).window;
    task.request.window = window.filter(|far| matches!(far, Window::Month | Window::Everything));
    (task.request.text, task.request.language) = (words.to_owned(), Language::of(words));
    task
}

/// One about a group, of which nothing is posted there. `name` makes it unique.
pub(crate) fn silent_task(
    name: &str,
    group: &ChatId,
    owner: &PersonId,
    words: &str,
    opening: Opening,
    now: i64,
) -> Task {
    let place = Place { chat_id: group.to_owned(), message_id: name.to_owned(), thread_id: None };
    let mut task = conversation_task(place, owner, words, opening, now);
    (task.private, task.place.message_id) = (false, String::new());
    task
}

/// Keeps the message as it came, for dispatch to act on once it is routed.
pub(crate) fn save_message(vault: &Vault, job: &Task, message: &Incoming) -> Result<Write> {
    let sealed = vault.seal(&job.id, &encode(message))?;
    let item = Item::new(task_item(&job.id, MESSAGE), &sealed);
    Ok(item.expiring(job.asked_at + jobs::STEP_JOB_LASTS).put(Expect::Anything))
}

pub(crate) async fn converse(run: &JobRun<'_>, opening: Opening) -> Result<()> {
    let first = match opening {
        Opening::Route => Answered::AsksForAction,
        Opening::Record => Answered::With(Box::pin(record::keep_record(run)).await?),
        opening => answer::respond(run, opening == Opening::AnswerOrRoute).await?,
    };
    let writes = match first {
        Answered::With(writes) => writes,
        Answered::Unusable => hand_back(run, Routed::ByRules).await?,
        // The group would hear of it, so the asker confirms it first.
        Answered::AsksForAction if is_on_site(run) => exchange::remembered_as_an_order(run).await?,
        Answered::AsksForAction => route::route(run).await?,
    };
    let message = Write::delete(task_item(&run.task.id, MESSAGE));
    run.end([writes, vec![message]].concat()).await?;
    guard::drop_replies(&run.services.db, &run.task.id).await
}

fn is_on_site(run: &JobRun) -> bool {
    run.task.place.message_id.is_empty()
}

async fn message(run: &JobRun<'_>) -> Result<Incoming> {
    let key = task_item(&run.task.id, MESSAGE);
    let sealed: Sealed = run.services.db.load(&key).await?.0.ok_or(Error::Stale)?;
    decode(run.services.vault.open(&run.task.id, &sealed)?.as_bytes())
}

async fn hand_back(run: &JobRun<'_>, routed: Routed) -> Result<Vec<Write>> {
    let work = Job::Routed { message: Box::new(message(run).await?), routed };
    let (task, now) = (run.task, run.now());
    Ok(vec![jobs::enqueue(&task.place.chat_id, &task.id, work, now, now)])
}

async fn asker(run: &JobRun<'_>) -> Result<Option<String>> {
    let Task { place, owner, .. } = run.task;
    Ok(Rosters(&run.services.db)
        .fresh(&*run.services.chat, &place.chat_id)
        .await?
        .names
        .remove(owner))
}

/// The task that the words reply to, and then the chat's latest.
async fn tasks(run: &JobRun<'_>) -> Result<Vec<Task>> {
    let (db, listing) = (&run.services.db, Listing::Chat(&run.task.place.chat_id));
    let mut tasks = Tasks(db).list(listing, TASKS, |task| !task.is_unconfirmed()).await?;
    if let Some(id) = replied_to(run).await?.flatten() {
        tasks.retain(|task| task.id != id);
        tasks.splice(..0, Tasks(db).get(&id).await?);
    }
    Ok(tasks)
}

/// If the words reply to one of the bot's messages: the task that it is about, if any.
async fn replied_to(run: &JobRun<'_>) -> Result<Option<Option<TaskId>>> {
    let outbox = run.services.outbox();
    match run.task.sources.quoted.first() {
        Some(parent) => outbox.was_sent(parent).await,
        None => Ok(None),
    }
}

fn time_asked(run: &JobRun) -> Option<String> {
    Some(run.services.chat.wall_clock(run.task.asked_at)?.strftime("%F %A %R").to_string())
}
