//! A job that fails: trying it again, or giving it up and saying so.

use domain::chat::Place;
use domain::id::ChatId;
use domain::language::Language;
use domain::task::Cause;

use crate::context::Bot;
use crate::jobs::{self, DEAD, Job, PersonalJob, Queued};
use crate::people::Profiles;
use crate::ports::{DAY, Expect, Item, Key, MINUTE, SECOND, Write};
use crate::store::Db;
use crate::tasks::Tasks;
use crate::{Error, Result, hash};

/// The pause between tries doubles from a second this many times, so an outage's end is soon noticed.
const DOUBLINGS: u32 = 3;
pub const LONGEST_PAUSE: i64 = SECOND << DOUBLINGS;
/// How long one job may hold up its chat.
const PATIENCE: i64 = 15 * MINUTE;
/// While Feishu is down altogether, the jobs behind it would fare no better.
const LONGEST_OUTAGE: i64 = DAY;
const KEEP_DEAD_JOBS: i64 = 14 * DAY;
/// The partition that counts the last day's dead jobs of all chats.
const GIVEN_UP: &str = "given-up";
const MOST_COUNTED: usize = 1000;

/// In the last day.
pub async fn jobs_given_up(db: &Db) -> Result<usize> {
    Ok(db.list(GIVEN_UP, "", MOST_COUNTED).await?.len())
}

pub(super) async fn after_failure(
    bot: &Bot,
    chat_id: &ChatId,
    item: &Item,
    error: Error,
) -> Result<Vec<Write>> {
    let (now, mut writes) = (bot.db.now(), Vec::new());
    if let Ok(queued) = item.value::<Queued>() {
        let since = queued.failing_since.unwrap_or(now);
        let in_outage = is_an_outage(bot, chat_id, &error, now - since).await;
        // An outage may have ended between the try and that look, so it earns one more.
        if in_outage || error.is_passing() && (now - since < PATIENCE || queued.in_outage) {
            if queued.failures <= DOUBLINGS {
                tracing::warn!(job = item.key.sort, %error, "job will be tried again");
            }
            let due = now + (SECOND << queued.failures.min(DOUBLINGS));
            let queued = Queued {
                failures: queued.failures + 1,
                failing_since: Some(since),
                in_outage,
                ..queued
            };
            return Ok(vec![
                Item::new(item.key.clone(), &queued).due_at(due).put(Expect::Anything),
            ]);
        }
        if let Job::Start(cursor) = &queued.job {
            Tasks(&bot.db).fail(&cursor.execution, error.clone().into_failure()).await?;
        }
        if let Some((place, language)) = who_waits(bot, chat_id, queued.job).await {
            let name = format!("apology#{}", hash::short(&item.key.sort));
            writes.push(jobs::enqueue(
                chat_id,
                &name,
                Job::Apologise { place, language },
                now,
                now,
            ));
        }
    }
    tracing::error!(job = item.key.sort, %error, "job given up");
    // Only its name and the error are kept: the job itself may hold unmasked text.
    let dead = Key::new(&item.key.partition, format!("{DEAD}{}", item.key.sort));
    let counted = Key::new(GIVEN_UP, hash::short(&item.key.sort));
    writes.extend([
        Write::delete(item.key.clone()),
        Item::new(dead, &error.to_string()).expiring(now + KEEP_DEAD_JOBS).put(Expect::Anything),
        Item::new(counted, &()).expiring(now + DAY).put(Expect::Anything),
    ]);
    Ok(writes)
}

/// Asked only once a job has run out of patience.
async fn is_an_outage(bot: &Bot, chat_id: &ChatId, error: &Error, failing_for: i64) -> bool {
    matches!(error, Error::Transient(failure) if failure.cause == Cause::FeishuUnavailable)
        && (PATIENCE..LONGEST_OUTAGE).contains(&failing_for)
        && bot.chat.name(chat_id).await.is_err_and(|error| error.is_passing())
}

/// Where someone expects to hear of this work. Talk that was only overheard is not answered.
async fn who_waits(bot: &Bot, chat_id: &ChatId, job: Job) -> Option<(Place, Language)> {
    match job {
        Job::Read(message) => {
            let is_for_the_bot = message.private
                || !message.possible_bots.is_empty()
                || message.text.starts_with(['/', '／']);
            is_for_the_bot.then(|| (message.place, Language::of(&message.text)))
        }
        Job::Reply { place, text } => Some((place, Language::of(&text))),
        Job::Show { place, card } => Some((place, Language::of(&card.title))),
        Job::ShowCard { task } => {
            let task = Tasks(&bot.db).get(&task).await.ok()??;
            // A task that runs has more cards to come.
            (!task.state.is_running()).then_some((task.place, task.request.language))
        }
        Job::Personal(job) => match *job {
            PersonalJob::Command { language, .. } => {
                Some((Place::of_chat(chat_id), language.unwrap_or_default()))
            }
            PersonalJob::Approval(..) | PersonalJob::Tools(_) => Some((
                Place::of_chat(chat_id),
                Profiles(&bot.db).get(&chat_id.person()).await.ok()?.0.language,
            )),
            _ => None,
        },
        _ => None,
    }
}
