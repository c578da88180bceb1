//! Logging a person in from a card, where there is no site, and going on with what needed it.

use domain::chat::Place;
use domain::id::{PersonId, TaskId};
use domain::job::StepJob;
use domain::language::Language;
use domain::personal_command::PersonalCommand;
use domain::task::{Act, Cause, Event, Task};
use serde::{Deserialize, Serialize};

use crate::card::{Button, Card, Part, Tone};
use crate::context::Bot;
use crate::jobs::{Job, PersonalJob};
use crate::ports::{Expect, Grant, Identity, Item, Key, MINUTE, Polled, SECOND, Write};
use crate::store::person_item;
use crate::tasks::{self, Tasks};
use crate::tokens::Tokens;
use crate::vault::Sealed;
use crate::wording::LoginText;
use crate::{Error, Result, hash};

const TIMER: &str = "login";
const MOST_WAITING: usize = 10;
/// What the device flow adds to the interval when it is asked too often.
const SLOWER_BY: i64 = 5 * SECOND;

/// A person has one at a time, and only their own queue changes it.
#[derive(Serialize, Deserialize)]
struct Pending {
    code: Sealed,
    url: String,
    until: i64,
    interval: i64,
    language: Language,
    /// The message that shows the link, once it is sent.
    card: Option<String>,
    /// The ids of the tasks that need it.
    waiting: Vec<TaskId>,
}

fn key(person: &PersonId) -> Key {
    person_item(person, "login")
}

fn identity(bot: &Bot) -> Result<&dyn Identity> {
    bot.identity.as_deref().ok_or_else(|| Error::fatal("nobody can log in here"))
}

impl Pending {
    fn saved(&self, person: &PersonId) -> Write {
        Item::new(key(person), self).expiring(self.until + 60 * MINUTE).put(Expect::Anything)
    }

    fn invitation(&self) -> Card {
        let say = |text: LoginText| text.words(self.language);
        let button = Button::open(say(LoginText::Button), self.url.clone()).primary();
        let parts = vec![Part::Text(say(LoginText::Invitation)), Part::Buttons(vec![button])];
        Card { tone: Tone::Asking, ..Card::plain(say(LoginText::Title), parts) }
    }
}

pub(crate) async fn begin(bot: &Bot, person: &PersonId, task_id: TaskId) -> Result<Vec<Write>> {
    let (db, now) = (&bot.db, bot.db.now());
    let task = Tasks(db).get(&task_id).await?;
    let mut pending = match db.load::<Pending>(&key(person)).await?.0 {
        Some(pending) if pending.until > now => pending,
        _ => match identity(bot)?.begin_device_login().await {
            Ok(device) => Pending {
                code: bot.vault.seal(person, &device.code)?,
                url: device.url,
                until: now + device.seconds * SECOND,
                interval: device.interval_seconds * SECOND,
                language: task.as_ref().map(|task| task.request.language).unwrap_or_default(),
                card: None,
                waiting: Vec::new(),
            },
            Err(Error::Rejected(failure)) => {
                return Ok(Vec::from_iter(
                    task.map(|task| impossible(&task, &failure.detail, now)),
                ));
            }
            Err(error) => return Err(error),
        },
    };
    if !pending.waiting.contains(&task_id) && pending.waiting.len() < MOST_WAITING {
        pending.waiting.push(task_id);
    }
    // The link is stored before it is shown, so the one that is shown is the one that is watched.
    let show = pending.card.is_none().then(|| Job::AwaitLogin.now(&person.chat(), now));
    Ok([pending.saved(person)].into_iter().chain(show).collect())
}

/// Said where the task was asked, since the person may be out of the bot's reach.
fn impossible(task: &Task, detail: &str, now: i64) -> Write {
    tasks::reply_job(task, LoginText::Impossible(detail).words(task.request.language), now)
}

/// Shows the link the first time, and afterwards asks whether the person has answered.
pub(crate) async fn look(bot: &Bot, person: &PersonId) -> Result<Vec<Write>> {
    let (db, now) = (&bot.db, bot.db.now());
    let Some(mut pending) = db.load::<Pending>(&key(person)).await?.0 else {
        return Ok(Vec::new());
    };
    let again =
        |pending: &Pending| Job::AwaitLogin.at(&person.chat(), TIMER, now + pending.interval);
    let Some(card) = pending.card.clone() else {
        let (place, name) =
            (Place::of_person(person), format!("login-{}", hash::short(&pending.url)));
        return match bot.outbox().answer_by_card(&place, pending.invitation(), &name, now).await {
            Ok((id, sent)) => {
                pending.card = Some(id);
                Ok(vec![sent, pending.saved(person), again(&pending)])
            }
            Err(Error::Rejected(failure)) => {
                let mut writes = vec![Write::delete(key(person))];
                for id in &pending.waiting {
                    writes.extend(
                        Tasks(db)
                            .get(id)
                            .await?
                            .map(|task| impossible(&task, &failure.detail, now)),
                    );
                }
                Ok(writes)
            }
            Err(error) => Err(error),
        };
    };
    let polled = identity(bot)?.poll_device_login(&bot.vault.open(person, &pending.code)?).await;
    let mut writes = vec![Write::delete(key(person))];
    let outcome = match &polled {
        Ok(Polled::Granted(grant)) => match keep(bot, person, grant).await? {
            Some(tokens) => {
                let resume =
                    |task: &TaskId| Job::AfterLogin { task: task.clone() }.now(&person.chat(), now);
                writes.extend([tokens].into_iter().chain(pending.waiting.iter().map(resume)));
                LoginText::Done
            }
            None => LoginText::SomeoneElse,
        },
        Ok(Polled::Refused) => LoginText::Refused,
        Err(Error::Rejected(failure)) => LoginText::Impossible(&failure.detail),
        Ok(Polled::Pending) | Err(_) if now < pending.until => return Ok(vec![again(&pending)]),
        Ok(Polled::SlowDown) if now < pending.until => {
            pending.interval += SLOWER_BY;
            return Ok(vec![pending.saved(person), again(&pending)]);
        }
        Ok(Polled::Expired | Polled::Pending | Polled::SlowDown) | Err(_) => LoginText::Expired,
    };
    let words = Part::Text(outcome.words(pending.language));
    let ended = Card::plain(LoginText::Title.words(pending.language), vec![words]);
    // The tokens are given once, so a card that cannot be changed must not lose them.
    bot.chat.update_card(&card, &ended).await.unwrap_or_default();
    Ok(writes)
}

/// Anyone who holds the link can agree, so the tokens count only if they are this person's.
async fn keep(bot: &Bot, person: &PersonId, grant: &Grant) -> Result<Option<Write>> {
    let identity = identity(bot)?;
    let (agreed, _) = identity.person(&grant.access_token).await?;
    let tokens = Tokens { db: &bot.db, vault: &bot.vault, identity };
    (agreed == person).then(|| tokens.keep(person, grant)).transpose()
}

/// `name` is the same each time that this job is tried.
pub(crate) async fn go_on(
    bot: &Bot,
    person: &PersonId,
    task_id: &TaskId,
    name: &str,
) -> Result<Vec<Write>> {
    let tasks = Tasks(&bot.db);
    let Some(task) = tasks.get(task_id).await?.filter(|task| task.owner == person) else {
        return Ok(Vec::new());
    };
    match task.job.as_deref() {
        Some(StepJob::Calendar { .. }) => {
            let command = PersonalCommand::Calendar(true);
            Ok(vec![
                PersonalJob::Command { command, language: None, group: None }
                    .job()
                    .now(&person.chat(), bot.db.now()),
            ])
        }
        Some(job @ (StepJob::Tools(_) | StepJob::Import { .. } | StepJob::Converse(_))) => {
            let again =
                tasks::for_job(name, person, task.place.clone(), job.clone(), task.asked_at);
            tasks.opening(&Task {
                request: task.request,
                private: task.private,
                sources: task.sources,
                ..again
            })
        }
        None if task.failure.as_ref().is_some_and(|failure| failure.cause == Cause::NeedsLogin) => {
            let by = tasks.actor(&task, person.to_owned()).await?;
            let resumed = Event::Acted { by, turn: None, act: Act::Resume };
            Ok(tasks.decide(task_id, &resumed).await?.1.unwrap_or_default())
        }
        _ => Ok(Vec::new()),
    }
}
